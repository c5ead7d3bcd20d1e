# SPDX-License-Identifier: GPL-2.0
#
# Compares a capture with another run of the same program, under qemu-user. What is known of
# FILE comes from binutils. It prints each difference, and then how many things agree.
#
#   truth.pl calls FILE PATTERN CAPTURE COMMAND...   each function's calls, by qemu's log
#   truth.pl stacks FILE PATTERN CAPTURE COMMAND...  the stacks of some calls, by gdb
#   truth.pl branches FILE . CAPTURE COMMAND...      where each branch went, by qemu's log
#
# Only functions whose names match PATTERN count. $QEMU_LD_PREFIX has the libraries.
use strict;
use warnings;
use File::Basename;
use Time::HiRes qw(sleep);

no warnings qw(portable); ## no critic (ProhibitNoWarnings)

my ($mode, $file, $pattern, $capture, @command) = @ARGV;
my $SAMPLES = 40;
my $most_skipped = 100;
my ($tools, $emulator) = ('aarch64-linux-gnu', 'qemu-aarch64');
my $CONDITION = qr/(?:\.?(?:eq|ne|cs|cc|mi|pl|vs|vc|hi|ls|ge|lt|gt|le))?(?:\.[nw])?/;

# By address: where each function ends, its name, and each instruction's function and text.
my (%end, %name, %function, %text);
# By any of a function's names.
my %name_for;

sub output_of {
	my @words = @_;

	open(my $pipe, '-|', @words) or die "@words: $!\n";
	my @lines = <$pipe>;
	close($pipe) or die "@words failed\n";
	return @lines;
}

sub read_file {
	($tools, $emulator) = ('arm-linux-gnueabihf', 'qemu-arm')
		if grep { /Class: +ELF32/ } output_of('readelf', '-h', $file);
	for (output_of("$tools-readelf", '--debug-dump=frames,no-follow-links', $file)) {
		$end{hex $1} = hex $2 if / FDE .* pc=(\w+)\.\.(\w+)/;
	}
	for (output_of("$tools-readelf", '-Ws', $file)) {
		my ($value, $symbol) = /^ *\d+: (\w+) +\w+ FUNC +\w+ +\w+ +\d+ +([^@\n]+)/ or next;
		my $address = hex($value) & ~1;

		$name_for{$symbol} = $name{$address} //= $symbol if $end{$address};
	}
	for my $start (keys %end) {
		$name{$start} //= sprintf('%s+0x%x', basename($file), $start);
		$name_for{$name{$start}} //= $name{$start};
		for (my $at = $start; $at < $end{$start}; $at += 2) {
			$function{$at} = $start;
		}
	}
	for (output_of("$tools-objdump", '-d', '--no-show-raw-insn', $file)) {
		$text{hex $1} = $2 if /^ *([0-9a-f]+):\t(.*)/;
	}
	return;
}

sub block_ends_in_call {
	my ($at) = @_;

	$at += 2 while $function{$at} &&
		($text{$at} // '') !~ /^(?:b|bl|bx|blx|br|blr|[ct]bn?z|tb[bh]|ret)$CONDITION\s|^ret$|pc}/;
	return ($text{$at} // '') =~ /^bl[rx]?\s/;
}

# Returns how far FILE was moved, and by address: calls, and all runs of the first instruction.
sub run_with_log {
	my (%calls, %runs, %last);
	my $said = join('', output_of('sh', '-c', '"$@" 2>&1', 'sh', $emulator, '-d', 'exec,nochain',
				      '-D', 'log', '-E', 'LD_DEBUG=files', @command));
	my $base = basename($file);
	my $bias = $said =~ /file=\Q$base\E .*generating link map\n.* base: (\w+)/ ? hex $1 : 0;

	open(my $log, '<', 'log') or die "log: $!\n";
	while (<$log>) {
		my ($thread, $pc) = /^Trace (\d+): \S+ \[\w+\/(\w+)/ or next;
		my $at = hex($pc) - $bias;
		my $before = $last{$thread} // 0;

		$last{$thread} = $at;
		next unless $end{$at};
		$runs{$at}++;
		$calls{$at}++ if ($function{$before} // 0) != $at || block_ends_in_call($before);
	}
	close($log);
	# qemu's gdb server loses its way if it is sent on from many breakpoints in several threads.
	$most_skipped = 1 if keys %last > 1;
	return ($bias, \%calls, \%runs);
}

sub is_counted {
	my ($symbol) = @_;

	# Every file has some of the same names.
	return defined $symbol && $symbol =~ $pattern && $symbol !~ /^_(start|init|fini)$/;
}

sub compare_calls {
	my ($calls) = @_;
	my (%theirs, %ours);
	my $agreed = 0;

	$theirs{$name{$_}} += $calls->{$_} for keys %$calls;
	for (output_of(qw(etmctl decode --no-times --no-demangle --top 1000000), $capture)) {
		$ours{$name_for{$2}} += $1 if /^ +\d+ +(\d+)  (.*)/ && $name_for{$2};
	}
	for my $symbol (grep { is_counted($_) } sort keys %{ { %theirs, %ours } }) {
		my ($logged, $decoded) = ($theirs{$symbol} // 0, $ours{$symbol} // 0);

		print "$symbol: $logged calls in the log, $decoded decoded\n" if $logged != $decoded;
		$agreed += $logged == $decoded;
	}
	return $agreed;
}

# Each is a function's address, and which call of it. They are spread over the file.
sub choose_samples {
	my ($calls, $runs) = @_;
	my (%same_name, %samples);

	$same_name{$name{$_}}++ for keys %end;
	my @all = grep { is_counted($name{$_}) && $same_name{$name{$_}} == 1 && $calls->{$_} == $runs->{$_} }
		sort { $a <=> $b } keys %$calls;
	for my $i (0 .. $SAMPLES - 1) {
		my $at = $all[$i * @all / $SAMPLES];

		$samples{$at} = $calls->{$at} > $most_skipped ? $most_skipped : $calls->{$at};
	}
	return \%samples;
}

# By address: the names of FILE's functions on the stack, the outermost first.
sub ask_gdb {
	my ($bias, $samples) = @_;
	my (@script, %stacks, %seen, $stack);

	# A library is there only once the program has begun.
	push @script, 'set breakpoint pending on', 'tbreak __libc_start_main', 'continue' if $bias;
	for my $at (keys %$samples) {
		push @script, sprintf('tbreak *0x%x', $at + $bias), 'ignore $bpnum ' . ($samples->{$at} - 1);
	}
	push @script, ('continue', 'echo stack\n', 'frame apply all -q printf "frame %lx %lx\n", $pc, $sp')
		x keys %$samples;

	my $qemu = fork // die "fork: $!\n";
	if (!$qemu) {
		open(STDOUT, '>', '/dev/null') or die "/dev/null: $!\n";
		exec($emulator, '-g', 'socket', @command) or die "qemu: $!\n";
	}
	sleep(0.05) until -S 'socket';
	for (output_of(qw(timeout -s KILL 120 gdb-multiarch -nx -batch), $command[0],
		       map { ('-ex', $_) } "set sysroot $ENV{QEMU_LD_PREFIX}", 'set solib-search-path lib',
		       'set backtrace past-main on',
		       'target remote socket', @script, 'kill')) {
		undef $stack if /^stack$/;
		my ($pc, $sp) = /^frame (\w+) (\w+)/ or next;
		my $at = hex($pc) - $bias;

		if (!$stack) {
			$stack = $stacks{$at} = [$name{$at}];
			%seen = ();
		} elsif (!$seen{"$pc $sp"} && $function{$at - 2}) {
			unshift @$stack, $name{$function{$at - 2}};
		}
		# An inlined function's frame has the same two as the next.
		$seen{"$pc $sp"} = 1;
	}
	waitpid($qemu, 0);
	unlink('socket');
	return \%stacks;
}

sub decoded_stacks {
	my ($samples) = @_;
	my %wanted = map { $name{$_} => $_ } keys %$samples;
	my (%count, %stacks);

	output_of(qw(etmctl decode --format calls --no-demangle -o calls), $capture);
	for (output_of('perl', dirname($0) . '/../host/call-paths.pl', 'calls')) {
		my ($callee) = /.* > (.*)/;
		my $at = $wanted{$name_for{$callee} // ''} or next;

		next if ++$count{$at} != $samples->{$at};
		chomp;
		$stacks{$at} = [map { $name_for{s/^\[in (.*)\]$/$1/r} // () } split / > /];
	}
	return \%stacks;
}

# A function that has jumped away is in our stack, and not in gdb's.
sub can_jump_away {
	my ($symbol) = @_;

	for my $start (grep { $name{$_} eq $symbol } keys %end) {
		for my $at (grep { $text{$_} } $start .. $end{$start} - 1) {
			return 1 if $text{$at} =~ /^(?:br|bx)\s+(?!lr)/;
			return 1 if $text{$at} =~ /^(?:b$CONDITION|[ct]bn?z)\s.*?(\w+) </ &&
				($function{hex $1} // 0) != $start;
		}
	}
	return 0;
}

sub compare_stacks {
	my ($bias, $samples) = @_;
	my $theirs = ask_gdb($bias, $samples);
	my $ours = decoded_stacks($samples);
	my $agreed = 0;

	for my $at (keys %$samples) {
		my @gdb = grep { is_counted($_) } @{ $theirs->{$at} // ['nothing'] };
		my @decoded = grep { is_counted($_) } @{ $ours->{$at} // [] };
		my @left = @gdb;
		my $extra = 0;

		for my $frame (@decoded) {
			if (@left && $left[0] eq $frame) {
				shift @left;
			} else {
				$extra++ unless can_jump_away($frame);
			}
		}
		if (!@gdb || @left || $extra) {
			print "call $samples->{$at} of $name{$at}: gdb has @gdb; decoded @decoded\n";
		} else {
			$agreed++;
		}
	}
	return $agreed;
}

# FILE must run where it was linked.
sub compare_branches {
	my (%ways, %surplus);
	my ($before, $agreed) = (0, 0);

	output_of(qw(qemu-aarch64 -singlestep -d), 'exec,nochain', '-D', 'log', @command);
	open(my $log, '<', 'log') or die "log: $!\n";
	while (<$log>) {
		my ($pc) = /^Trace \d+: \S+ \[\w+\/(\w+)/ or next;

		$ways{$before}[hex($pc) == $before + 4 ? 1 : 0]++
			if ($text{$before} // '') =~ /^(b\.\w+|[ct]bn?z)\s/;
		$before = hex $pc;
	}
	close($log);

	my @addresses = keys %ways;
	for (output_of('aarch64-linux-gnu-addr2line', '-e', $file, map { sprintf('%x', $_) } @addresses)) {
		my ($taken, $not_taken) = @{ $ways{shift @addresses} };
		my ($line) = /:([1-9]\d*)/ or next;

		$surplus{join(' ', $line, $taken // 0, $not_taken // 0)}++;
		$agreed++;
	}
	my $info = join('', output_of(qw(etmctl decode --format lcov --binary), $file, $capture));
	$surplus{"$1 $2 $3"}-- while $info =~ /^BRDA:(\d+),\d+,0,(\d+)\nBRDA:\1,\d+,1,(\d+)$/gm;
	print "line, taken, not taken $_: $surplus{$_} more in the log\n" for grep { $surplus{$_} } keys %surplus;
	return $agreed;
}

read_file();
if ($mode eq 'branches') {
	print compare_branches(), " agree\n";
	exit;
}
my ($bias, $calls, $runs) = run_with_log();
print $mode eq 'calls' ? compare_calls($calls) : compare_stacks($bias, choose_samples($calls, $runs)),
	" agree\n";
