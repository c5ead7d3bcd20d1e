# SPDX-License-Identifier: GPL-2.0
#
# branches.pl PERF FILE SYMFS: compares the taken branches in `etmctl decode --format events` with
# those of `PERF script --itrace=b`. It prints each difference, and then how many agree.
#
# A branch counts if both of its ends are traced with no exception between them, and it does not
# lead to the next instruction. perf may lack those in the last frame of an AUX record: when a
# timestamp or a full queue makes OpenCSD pause there, perf takes the record as read.
use strict;
use warnings;
use Cwd qw(abs_path);
use File::Temp qw(tempdir);
use List::Util qw(min);

no warnings qw(portable); ## no critic (ProhibitNoWarnings)

my ($perf, $file, $symfs) = @ARGV;
my ($RECORD_AUX, $RECORD_AUXTRACE, $FRAME_SIZE) = (11, 71, 16);

sub lines_of {
	my @words = @_;

	open(my $pipe, '-|', 'sh', '-c', '"$@" 2>/dev/null', 'sh', @words) or die "@words: $!\n";
	my @lines = <$pipe>;
	close($pipe) or die "@words failed\n";
	return @lines;
}

# By "THREAD FROM TO".
sub count {
	my ($counts, $thread, $from, $to) = @_;

	$counts->{sprintf('%d %x %x', $thread, $from, $to)}++ if $from && $to && $to != $from + 4;
	return;
}

sub branches_in {
	my ($input) = @_;
	my ($thread, $from, %counts) = (0, 0);

	for (lines_of('etmctl', 'decode', '--format', 'events', '--symfs', $symfs, $input)) {
		if (/^range 0x(\w+) 0x(\w+)/) {
			count(\%counts, $thread, $from, hex $1);
			$from = hex($2) - 4;
		} elsif (/^context .*thread=(\d+)/) {
			$thread = $1;
		} elsif (!/^(timestamp|cycles|context)/) {
			$from = 0;
		}
	}
	return %counts;
}

# A copy of the file, or of the folder that --kcore writes, in which each PERF_RECORD_AUX is one frame shorter.
sub without_last_frames {
	my $folder = tempdir(CLEANUP => 1);
	my $data = -d $file ? "$file/data" : $file;

	open(my $original, '<:raw', $data) or die "$data: $!\n";
	read($original, my $bytes, -s $data) or die "$data: $!\n";
	close($original) or die "$data: $!\n";

	my ($at, $size) = unpack('@40 Q2', $bytes);
	my $end = $at + $size;
	while ($at < $end) {
		my ($type, $length, $trace_size, $aux_size) = unpack("\@$at L x2 S Q2", $bytes);

		if ($type == $RECORD_AUX && $aux_size >= $FRAME_SIZE) {
			substr($bytes, $at + 16, 8, pack('Q', $aux_size - $FRAME_SIZE));
		}
		$at += $length + ($type == $RECORD_AUXTRACE ? $trace_size : 0);
	}
	open(my $copy, '>:raw', "$folder/data") or die "$folder: $!\n";
	print {$copy} $bytes;
	close($copy) or die "$folder: $!\n";
	return "$folder/data" if !-d $file;
	symlink(abs_path("$file/kcore_dir"), "$folder/kcore_dir") or die "$folder: $!\n";
	return $folder;
}

my %ours = branches_in($file);
my %early = branches_in(without_last_frames());
my %theirs;
for (lines_of($perf, 'script', '--itrace=b', '-F', 'tid,flags,ip,addr', '--symfs', $symfs, '-i', $file)) {
	count(\%theirs, $1, hex $2, hex $3) if /^ *(\d+) +(?:call|return|jcc|jmp|iret) +(\w+) => +(\w+)/;
}

my $agreed = 0;
for my $branch (sort keys %{{ %ours, %theirs }}) {
	my ($here, $there) = ($ours{$branch} // 0, $theirs{$branch} // 0);
	my $least = min($here, $early{$branch} // 0);

	print "$branch: $here here, $there in perf\n" if $there > $here || $there < $least;
	$agreed += min($here, $there);
}
print "$agreed agree\n";
