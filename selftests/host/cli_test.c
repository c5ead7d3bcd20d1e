// SPDX-License-Identifier: GPL-2.0
/* What etmctl does with no board: plans, presets, help, and reading files. */
#include "lib/host-test.h"

#define PLAN "etmctl set --dry-run --core cortex-a53 "

static const char *plan_with(const char *preset)
{
	write_file("my.preset", preset);
	return sh(PLAN "--preset ./my.preset");
}

CASE(dry_run_needs_no_hardware)
{
	EXPECT_STREQ(
		"echo 1 > /sys/bus/coresight/devices/etm2/reset  # CPU 2: back to the default\n"
		"echo 0x800 > /sys/bus/coresight/devices/etm2/regs/trcconfigr  # adds timestamps (--timestamps)\n"
		"echo 0x6b0201 > /sys/bus/coresight/devices/etm2/regs/trcvictlr  # traces user code (EL0)",
		sh(PLAN "-C 2 --user --timestamps"));
	EXPECT_HAS(sh("etmctl set --dry-run --core a55 --stall=4"), "echo 0x104 >");
	EXPECT_REFUSAL(1, "cannot do --stall 4",
		       "etmctl set --dry-run --core cortex-a57 --stall=4");
	EXPECT_REFUSAL(2, "use cortex-a53, cortex-a55, cortex-a57, cortex-a7",
		       "etmctl set --dry-run --core m4 --user");
}

CASE(bad_usage_exits_with_2_and_the_nearest_match)
{
	EXPECT_REFUSAL(2, "did you mean --timestamps?", PLAN "--timestamp");
	EXPECT_REFUSAL(2, "did you mean --function?", PLAN "--fucntion f");
	EXPECT_REFUSAL(2, "did you mean record?", "etmctl recrod");
	EXPECT_REFUSAL(2, "did you mean timing?", PLAN "--preset timming");
	EXPECT_REFUSAL(2, "--range: it needs a value", PLAN "--range --user");
	EXPECT_REFUSAL(2, "not a list of CPUs", PLAN "--user -C 3-1");
	EXPECT_REFUSAL(2, "-o DIR", "etmctl record true");
	EXPECT_REFUSAL(2, "something is missing", "etmctl decode");
	EXPECT_REFUSAL(2, "name a command", "etmctl");
}

CASE(record_and_mark_check_their_words_first)
{
	EXPECT_REFUSAL(2, "either a command or --pid", "etmctl record -o c --pid 1 true");
	EXPECT_REFUSAL(2, "--duration takes seconds", "etmctl record -o c --duration 0");
	EXPECT_REFUSAL(2, "--duration takes seconds", "etmctl record -o c --duration 5m");
	EXPECT_REFUSAL(2, "not a 64-bit integer", "etmctl mark m 9223372036854775808");
	EXPECT_REFUSAL(2, "at most two integers", "etmctl mark m 1 2 3");
	EXPECT_REFUSAL(2, "1 to 180 bytes", "etmctl mark %0181d", 0);
	sh("etmctl mark m -9223372036854775808 0x7fffffffffffffff");
}

CASE(record_checks_what_it_is_to_stop_at)
{
	static const char *const cases[][2] = {
		{ "--slower-than 5ms", "name it with --function" },
		{ "--function f --slower-than soon", "--slower-than: 'soon' is not a time" },
		{ "--function f --slower-than 0", "use --stop-on f" },
		{ "--function f --slower-than 5ms --nth 2", "leave out --nth and --once" },
		{ "--function f --slower-than 5ms --whole", "--slower-than only its end" },
		{ "--stop-on crash --nth 2", "--nth counts the calls of a function" },
		{ "--stop-on f --once", "--once needs something that ends" },
		{ "--keep 2", "add --stop-on or --slower-than" },
		{ "--stop-on crash --keep 0", "--keep" },
	};

	for (size_t i = 0; i < ARRAY_SIZE(cases); i++)
		EXPECT_REFUSAL(2, cases[i][1], "etmctl record -o c %s", cases[i][0]);
}

CASE(the_mark_header_needs_nothing_else_in_c_or_cxx)
{
	write_file(
		"m.c",
		"#include <etmctl-mark.h>\n"
		"int main(void) { errno = 7; return etmctl_mark(\"m\", 1, 2) || errno != 7; }\n");
	sh("for compiler in 'gcc -std=c99' 'g++ -x c++'; do\n"
	   "$compiler -Wall -Wextra -Wpedantic -Werror -I$TOP/tools/etmctl/include m.c; ./a.out; done");
}

CASE(every_form_of_location)
{
	u64 fib;

	sh("ln -s \"$WORKLOADS/workload\" my-program");
	fib = strtoull(sh("aarch64-linux-gnu-nm my-program | awk '$3 == \"fib\" { print $1 }'"),
		       NULL, 16);
	EXPECT_HAS(sh(PLAN "--start fib@my-program"), format("starts at 0x%llx\n", fib));
	EXPECT_HAS(sh(PLAN "--start fib+16@my-program"), format("starts at 0x%llx\n", fib + 16));
	EXPECT_HAS(sh(PLAN "--range fib-fib+0x10@my-program"),
		   format("only 0x%llx-0x%llx\n", fib, fib + 16));
	EXPECT_HAS(sh(PLAN "--exclude 4096-0x2000"), "leaves out 0x1000-0x2000\n");
	EXPECT_REFUSAL(1, "did you mean filler?", PLAN "--start filer@my-program");
	EXPECT_REFUSAL(1, "write SYMBOL@FILE", PLAN "--start fib");
	EXPECT_REFUSAL(2, "multiple of 4", PLAN "--start 0x1002");
	EXPECT_REFUSAL(2, "lower address comes first", PLAN "--range 0x2000-0x1000");
	EXPECT_REFUSAL(2, "a function's name, or LOW-HIGH", PLAN "--range 0x2000");
	EXPECT_REFUSAL(1, "position-independent", PLAN "--start fib@$WORKLOADS/workload-pie");
	EXPECT_REFUSAL(1, "not an ELF file", PLAN "--start fib@$TOP/Makefile");
}

CASE(function_finds_every_return_and_refuses_the_rest_by_name)
{
	const char *plan = PLAN "--function %s@$WORKLOADS/workload";

	EXPECT_HAS(sh(plan, "target"),
		   "echo 0xe0001 > /sys/bus/coresight/devices/etm0/regs/trcvissctlr");
	EXPECT_REFUSAL(1, "fib is recursive, so", plan, "fib");
	EXPECT_REFUSAL(1, "ping is recursive (through pong)", plan, "ping");
	EXPECT_REFUSAL(1, "tail_caller makes a tail call to wanted", plan, "tail_caller");
	EXPECT_REFUSAL(1, "never returns", plan, "_exit");
}

#define KERNEL_SPAN "0xffff800080001000-0xffff800080002000"

CASE(what_can_never_trace_is_refused)
{
	EXPECT_REFUSAL(1, "that is kernel code, and --user leaves it out, so nothing can be traced",
		       PLAN "--user --range " KERNEL_SPAN);
	EXPECT_REFUSAL(1, "and --user, from preset coverage, leaves it out",
		       PLAN "--preset coverage --range " KERNEL_SPAN);
	EXPECT_REFUSAL(1, "that is user code, and --kernel leaves it out",
		       PLAN "--kernel --range fib@$WORKLOADS/workload --range 0x10-0x20");
	write_file("p", "kernel\nrange = 0x10-0x20\n");
	EXPECT_REFUSAL(1, "as in SYMBOL@kernel, or use --user", PLAN "--preset ./p");
	EXPECT_REFUSAL(1, "CPU 0 would never trace: what it includes is also excluded",
		       PLAN "--range 0x20-0x30 --exclude 0x10-0x40");
}

CASE(what_can_trace_is_kept_whatever_its_level)
{
	static const char *const requests[] = {
		"--kernel --function target@$WORKLOADS/workload",
		"--kernel --start 0x1000 --stop 0x2000 --event 0x3000",
		"--user --after 0xffff800080001000",
		"--user --range 0x1000-0xffff800080001000",
		"--kernel --range 0x1000-0xffff800080001000",
		"--user --kernel --range " KERNEL_SPAN,
		"--preset user --kernel --range " KERNEL_SPAN,
	};

	for (size_t i = 0; i < ARRAY_SIZE(requests); i++)
		EXPECT_STREQ("", sh(PLAN "%s 2>&1 >/dev/null", requests[i]));
	EXPECT_REFUSAL(0, "--user leaves it out, so the option has no effect",
		       PLAN "--user --range 0x10-0x20 --range " KERNEL_SPAN);
	EXPECT_REFUSAL(0, "--kernel leaves it out, so the option has no effect",
		       PLAN "--kernel --exclude 0x10-0x20");
	EXPECT_REFUSAL(0, "will never trace",
		       PLAN "--range 0x20-0x30 --exclude 0x10-0x40 --event 0x20");
}

CASE(a_preset_reads_the_same_however_it_was_saved)
{
	static const char *const variants[] = {
		"user\r\ncycles = 64\r\nstrobe = 100:10\r\nrange = 0x1000-0x2000\r\n",
		"\xef\xbb\xbfuser\ncycles = 64\nstrobe = 100:10\nrange = 0x1000-0x2000",
		"USER = Yes\nCycles=64\nSTROBE: 100:10\nRange = \"0X1000-0X2000\"\n",
		"\n# why\n  user  ; because\n\n\tcycles = 64 # and\n; more\nstrobe = 100:10\nrange = 0x1000-0x2000\nreturn_stack = off\n",
		"--user\n--cycles=64\n--strobe 100:10\n--range 0x1000-0x2000\n",
	};
	const char *clean = sh(PLAN "--user --cycles=64 --strobe 100:10 --range 0x1000-0x2000");

	for (size_t i = 0; i < ARRAY_SIZE(variants); i++)
		EXPECT_STREQ(clean, plan_with(variants[i]));
}

CASE(a_mistake_in_a_preset_names_the_file_and_line)
{
	write_file("a.preset", "description = Mine\n\ntimestmaps\n");
	EXPECT_REFUSAL(1, "./a.preset:3: there is no option 'timestmaps'; did you mean timestamps?",
		       PLAN "--preset ./a.preset");
	write_file("cr.preset", "description = Mine\ruser\r");
	EXPECT_REFUSAL(1, "cr.preset:1: lines end in CR alone", PLAN "--preset ./cr.preset");
	write_file("empty.preset", "");
	EXPECT_REFUSAL(1, "empty.preset has no settings in it", PLAN "--preset ./empty.preset");
	write_file("b.preset", "user\r\nsync = lots\r\n");
	EXPECT_REFUSAL(1, "./b.preset:2: --sync: 'lots' is not a number",
		       PLAN "--preset ./b.preset");
	EXPECT_REFUSAL(1,
		       "c.preset:1: the line is too long, or is not text; save the file as UTF-8",
		       "printf 'user\\nvmid\\n' | iconv -t UTF-16 > c.preset; " PLAN
		       "--preset ./c.preset");
}

CASE(the_users_presets_come_first_and_options_override)
{
	const char *listing = sh("etmctl presets | awk '/^[^ ]/ { printf \"%%s \", $1 }'");

	EXPECT_STREQ("all autofdo coverage kernel timing user ", listing);
	sh("mkdir -p etmctl/presets");
	write_file("etmctl/presets/timing.preset",
		   "description = My \033own\nkernel\nsync = 1K\nvmid\nrange = 0x10-0x20\n");
	EXPECT_HAS(sh("etmctl presets"), "timing     My \\x1bown\n");
	EXPECT_STREQ(sh(PLAN "--user --sync 2K --range 0x30-0x40"),
		     sh(PLAN "--user --preset timing --sync 2K --no-vmid --range 0x30-0x40"));
}

CASE(every_command_and_option_is_in_the_help_the_man_page_and_completion)
{
	struct strings commands = split(sh("etmctl --help | awk '/^  [a-z]/ { print $1 }'"), "\n");
	const char *manual = sh("sed 's/\\\\-/-/g' $TOP/Documentation/etmctl.1");
	const char *complete =
		"bash -c '. $TOP/tools/etmctl/system/completion.bash; COMP_WORDS=(etmctl %s); COMP_CWORD=$((${#COMP_WORDS[@]} - 1)); _etmctl etmctl; echo ${COMPREPLY[*]}'";

	EXPECT_EQ(18, commands.count);
	list_for_each(command, &commands) {
		struct strings options = split(sh(complete, format("%s --", *command)), " ");

		EXPECT_HAS(sh("etmctl %s --help", *command),
			   format("Examples:\n  etmctl %s", *command));
		EXPECT_HAS(manual, format(".SS %s", *command));
		EXPECT_LE(1, options.count);
		list_for_each(option, &options)
			EXPECT_HAS(manual, *option);
	}
	EXPECT_STREQ("reset record recover replay restore", sh(complete, "re"));
	EXPECT_STREQ("timing", sh(complete, "set --preset ti"));
	EXPECT_STREQ("--nth", sh(complete, "record --nt"));
}

CASE(a_damaged_state_file_is_refused_before_anything_else)
{
	const char *sample = "$TOP/selftests/samples/v1.state";

	EXPECT_REFUSAL(1, "cut short", "head -n 20 %s > s; etmctl restore s", sample);
	EXPECT_REFUSAL(1, "s:2: this state has format 2; use a newer etmctl",
		       "sed 's/version = 1/version = 2/' %s > s; etmctl restore s", sample);
	EXPECT_REFUSAL(1, "there is no register called 'trcoops'",
		       "sed 's/trcvictlr/trcoops/' %s > s; etmctl restore s", sample);
	write_file("s",
		   "[etmctl state]\nversion=1\n[sink a]\nactivated=0\n[SINK a]\nactivated=1\n");
	EXPECT_REFUSAL(1, "s:6: sink a appears twice", "etmctl restore s");
	EXPECT_REFUSAL(1, "not a file that 'etmctl save' wrote", "echo user > s; etmctl restore s");
}

/* A made-up /sys with one A53 unit that leads to a funnel. */
static void make_sysfs(void)
{
	sh("mkdir -p sys/bus/coresight/devices sys/etm0/trcidr sys/etm0/connections sys/funnel0/connections sys/tpiu0\n"
	   "cd sys; ln -s $PWD/etm0 $PWD/funnel0 $PWD/tpiu0 bus/coresight/devices\n"
	   "ln -s $PWD/funnel0 etm0/connections/out:0; echo 0 > etm0/cpu; echo 0 > tpiu0/enable_sink\n"
	   "n=0; for id in 0x28000ea1 0x4100f403 0x488 0xd7b0004 0x11170004 0x28c7081e; do\n"
	   "echo $id > etm0/trcidr/trcidr$n; n=$((n + 1)); done");
}

CASE(doctor_names_what_the_device_tree_lacks)
{
	setenv("SYSFS_PATH", "sys", true);
	EXPECT_HAS(run("etmctl doctor").out, "there is no ETM node in the device tree");
	make_sysfs();
	EXPECT_HAS(run("etmctl doctor").out, "the path is broken after funnel0");
	sh("ln -s $PWD/sys/tpiu0 sys/funnel0/connections/out:0");
	EXPECT_HAS(run("etmctl doctor").out, "there is no on-chip sink: trace goes only to tpiu0");
	EXPECT_EQ(1, run("etmctl doctor").status);
}

CASE(a_system_memory_buffer_is_a_sink)
{
	setenv("SYSFS_PATH", "sys", true);
	make_sysfs();
	sh("cd sys; mkdir -p ultra_smb0/mgmt; echo 0 > ultra_smb0/enable_sink; echo 0x10000 > ultra_smb0/mgmt/buf_size\n"
	   "ln -s $PWD/ultra_smb0 bus/coresight/devices; ln -s $PWD/ultra_smb0 funnel0/connections/out:0");
	EXPECT_HAS(sh("etmctl doctor"), "CPU 0 reaches ultra_smb0");
	EXPECT_HAS(sh("etmctl list"), "ultra_smb0");
	EXPECT_LACKS(sh("etmctl list"), "off chip");
}

TEST_HARNESS_MAIN
