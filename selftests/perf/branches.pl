# SPDX-License-Identifier: GPL-2.0
#
# branches.pl PERF FILE SYMFS: compares the taken branches in `etmctl decode --format events` with
# those of `PERF script --itrace=b`. It prints each difference, and then how many agree.
#
# A branch counts if both of its ends are traced with no exception between them, and it does not
# lead to the next instruction.
use strict;
use warnings;

no warnings qw(portable); ## no critic (ProhibitNoWarnings)

my ($perf, $file, $symfs) = @ARGV;
# By "THREAD FROM TO".
my (%ours, %theirs);

sub lines_of {
	my @words = @_;

	open(my $pipe, '-|', 'sh', '-c', '"$@" 2>/dev/null', 'sh', @words) or die "@words: $!\n";
	my @lines = <$pipe>;
	close($pipe) or die "@words failed\n";
	return @lines;
}

sub count {
	my ($counts, $thread, $from, $to) = @_;

	$counts->{sprintf('%d %x %x', $thread, $from, $to)}++ if $from && $to && $to != $from + 4;
	return;
}

my ($thread, $from) = (0, 0);
for (lines_of('etmctl', 'decode', '--format', 'events', '--symfs', $symfs, $file)) {
	if (/^range 0x(\w+) 0x(\w+)/) {
		count(\%ours, $thread, $from, hex $1);
		$from = hex($2) - 4;
	} elsif (/^context .*thread=(\d+)/) {
		$thread = $1;
	} elsif (!/^(timestamp|cycles|context)/) {
		$from = 0;
	}
}
for (lines_of($perf, 'script', '--itrace=b', '-F', 'tid,flags,ip,addr', '--symfs', $symfs, '-i', $file)) {
	count(\%theirs, $1, hex $2, hex $3) if /^ *(\d+) +(?:call|return|jcc|jmp|iret) +(\w+) => +(\w+)/;
}

my $agreed = 0;
for my $branch (sort keys %{{ %ours, %theirs }}) {
	my ($here, $there) = ($ours{$branch} // 0, $theirs{$branch} // 0);

	print "$branch: $here here, $there in perf\n" if $here != $there;
	$agreed += $here < $there ? $here : $there;
}
print "$agreed agree\n";
