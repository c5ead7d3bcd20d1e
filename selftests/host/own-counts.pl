# SPDX-License-Identifier: GPL-2.0
#
# own-counts.pl CAPTURE: prints each function whose own instructions differ between two formats.
use strict;
use warnings;
no warnings qw(portable); ## no critic (ProhibitNoWarnings)

my ($capture) = @ARGV;

# @count takes a line of output, and returns a name and a number, or nothing.
sub counts_by {
	my ($count, @options) = @_;
	my %counts;

	open(my $output, '-|', qw(etmctl decode), @options, $capture) or die "etmctl: $!\n";
	while (<$output>) {
		my ($name, $number) = $count->() or next;

		$counts{$name} += $number;
	}
	close($output) or die "etmctl decode @options failed\n";
	die "nothing in etmctl decode @options\n" unless %counts;
	return \%counts;
}

sub summary {
	my @options = @_;

	return counts_by(sub { /^ +(\d+) +(?:\d+|-)  (.*)/ ? ($2, $1) : () }, qw(--top 1000000), @options);
}

sub compare {
	my ($what, $ours, $theirs) = @_;

	for my $name (sort keys %$theirs) {
		print "$name: $theirs->{$name} in $what, ", $ours->{$name} // 0, " in summary\n"
			if $theirs->{$name} != ($ours->{$name} // 0);
	}
	return;
}

for my $view ([], ['--plt'], ['--inlines']) {
	my $summary = summary('--no-times', @$view);

	compare("timed summary @$view", $summary, summary(@$view));
	compare("folded @$view", $summary,
		counts_by(sub { /([^;]*) (\d+)$/ ? ($1, $2) : () }, qw(--format folded), @$view));
}

# This format names only what has a symbol, and by that name.
my $linked = summary(qw(--no-times --plt --no-demangle));
my $events = counts_by(sub { /^range 0x(\w+) 0x(\w+) (.*)\+\d+$/ ? ($3, (oct("0x$2") - oct("0x$1")) / 4) : () },
		       qw(--format events));
delete $events->{$_} for '_PROCEDURE_LINKAGE_TABLE_', map { /(.*) \(resolver\)$/ } keys %$linked;
compare('events', $linked, $events);
