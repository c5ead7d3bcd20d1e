# SPDX-License-Identifier: GPL-2.0
#
# Prints each line of `decode --format calls` after the lines of its thread that it is inside.
use strict;
use warnings;

my ($thread, %stacks) = (0);

while (<>) {
	my ($indent, $text) = /^ *[0-9]+\.[0-9]+  ( *)(.*)/ or next;

	if ($text =~ /^\[thread ([0-9]+)/) {
		$thread = $1;
		next;
	}
	my $stack = $stacks{$thread} //= [];
	$#$stack = length($indent) / 2 - 1;
	push @$stack, $text;
	print map(" > " . ($_ // "?"), @$stack), "\n";
}
