// SPDX-License-Identifier: GPL-2.0
/* The driver on a PTM or an ETMv3: its files, power-down, perf, and faults. It needs the model. */
#include <fcntl.h>

#include "lib/board-test.h"

#define CPU 1
/* Only the static workloads lie so low. */
#define IN_WORKLOAD "mode=0; addr_idx=0; addr_range=10000 80000"
#define PERF \
	"perf record -q -N -B --no-bpf-event -m,256 -o capture --per-thread -e cs_etm/@tmc_etr0"
/* Those of `workload naps 20`. */
#define NAP_CALLS    300
#define FIB_10_CALLS 177

static bool is_ptm(void)
{
	return get_number(CPU, "mgmt/etmidr") >> 8 & 1;
}

/* Runs the loop's body on the board's own core, and then on a Cortex-A9 if that has a PTM. */
#define for_each_core(turn) for (int turn = 0; take_turn(turn); (turn)++)

static bool take_turn(int turn)
{
	for (int cpu = 0; turn && is_ptm() && cpu < cpu_count(); cpu++)
		become(cpu, turn == 1 ? "a9" : "a15");
	return turn <= is_ptm();
}

/* Returns how many calls of fib() the trace has, from before, between and after power-downs. */
static int trace_through_dormant_mode(int cpu, const char *program)
{
	allow_deep_idle(false);
	sh("etmctl set --user --range fib@%s", program);
	begin_trace(cpu);
	sh("taskset %x ./%s fib 10", 1 << cpu, program);
	allow_deep_idle(true);
	power_down(cpu, 20);
	sh("taskset %1$x ./%2$s fib 15; taskset %1$x ./%2$s naps 20", 1 << cpu, program);
	sh("etmctl stop -o capture --image %s", program);
	keep_to(ANY_CPU);
	return count_lines(decoded("calls"), "fib");
}

CASE(thumb_and_arm_code_decode_whole_on_each_cpu_across_dormant_mode)
{
	for_each_core(turn) {
		for (int cpu = 0; cpu < 2; cpu++) {
			EXPECT_EQ(FIB_10_CALLS + FIB_15_CALLS + NAP_CALLS,
				  trace_through_dormant_mode(cpu, "workload"));
			EXPECT_EQ(FIB_10_CALLS + FIB_15_CALLS + NAP_CALLS,
				  trace_through_dormant_mode(cpu, "workload-arm"));
			EXPECT_LE(20, number_after(decoded("summary"), "calls, "));
			EXPECT_EQ(0, get_number(cpu, "stats/power_losses"));
		}
	}
}

CASE(under_mainline_the_same_run_loses_trace)
{
	int calls;

	allow_deep_idle(false);
	load_driver(MAINLINE);
	calls = trace_through_dormant_mode(CPU, "workload");
	EXPECT_LT(0, calls);
	EXPECT_GE(FIB_10_CALLS, calls);
}

CASE(a_half_run_counter_survives_dormant_mode)
{
	for_each_core(turn) {
		set_files(
			CPU,
			IN_WORKLOAD
			"; addr_idx=2; addr_single=%llx; addr_acctype=99; cntr_rld_val=5; cntr_val=5; cntr_event=2; enable_event=40",
			address_of("step_a"));
		begin_trace(CPU);
		run_on(CPU, "steps ababa");
		power_down(CPU, 20);
		EXPECT_EQ(2, get_number(CPU, "live/cntr_val1"));
		EXPECT_EQ(2, get_number(CPU, "cntr_val"));
		run_on(CPU, "steps aca..de");
		EXPECT_STREQ("de", strchrnul(steps_in(end_trace()), 'd'));
		EXPECT_LACKS(steps_in(decoded("calls")), "c");
		EXPECT_EQ(0, get_number(CPU, "cntr_val"));
	}
}

CASE(a_half_advanced_sequencer_and_an_open_window_survive_dormant_mode)
{
	for_each_core(turn) {
		set_files(
			CPU,
			IN_WORKLOAD
			"; addr_idx=2; addr_single=%llx; addr_idx=3; addr_single=%llx; addr_idx=4; addr_start=%llx; addr_idx=5; addr_stop=%llx; seq_12_event=2; seq_23_event=3; enable_event=52",
			address_of("step_a"), address_of("step_b"), address_of("step_g"),
			address_of("step_h"));
		begin_trace(CPU);
		run_on(CPU, "steps bgcad");
		power_down(CPU, 20);
		EXPECT_EQ(1, get_number(CPU, "seq_curr_state"));
		EXPECT_EQ(1, get_number(CPU, "live/started"));
		run_on(CPU, "steps cb..efhd");
		EXPECT_STREQ("efh", strchrnul(steps_in(end_trace()), 'e'));
		EXPECT_LACKS(steps_in(decoded("calls")), "c");
	}
}

CASE(the_manuals_recipe_traces_from_the_tenth_time)
{
	sh("sed -n '/^    cd .sys/,/^    etmctl show/ { s/0x10440/0x%llx/; p }' data/armv7.rst | sh -e",
	   address_of("step_a"));
	EXPECT_STREQ("cd", strchrnul(steps_in(trace(0, "steps aaaaaaaaabacd")), 'c'));
	EXPECT_LACKS(steps_in(decoded("calls")), "b");
}

CASE(a_trigger_fires_once_however_often_the_unit_is_restored)
{
	set_files(CPU, IN_WORKLOAD "; addr_idx=2; addr_single=%llx; trigger_event=2",
		  address_of("step_a"));
	begin_trace(CPU);
	run_on(CPU, "steps a");
	power_down(CPU, 3);
	run_on(CPU, "steps a");
	EXPECT_STREQ("aa", steps_in(end_trace()));
	EXPECT_STREQ("1", sh("etmctl decode --format packets capture | grep -c TRIGGER"));
}

CASE(a_run_outlasts_hotplug_and_suspend_to_idle)
{
	sh("etmctl set --user --start step_a@workload --stop step_d@workload");
	begin_trace(CPU);
	run_on(CPU, "steps hab");
	set_online(CPU, false);
	set_online(CPU, true);
	suspend("s2idle");
	run_on(CPU, "steps cde");
	EXPECT_STREQ("abcd", steps_in(end_trace()));
}

static const char *registers_after(const char *driver, const char *script)
{
	allow_deep_idle(false);
	load_driver(NULL);
	sh("vboard-set %d lose-power", CPU);
	load_driver(driver);
	activate_a_sink();
	set_files(CPU, "reset=1; %s; enable_source=1", script);
	/* Mainline never writes ETMTECR2, and gives a level to one security state only. */
	return sh(
		"vboard-regs %d used | grep -v ETMTECR2 | sed -E '/ETMACTR/s/0x[23][4c]..$/level/; s/0x30..$/level/'",
		CPU);
}

CASE(mainlines_scripts_program_what_they_do_under_mainline)
{
	static const char *const scripts[] = {
		"sync_freq=200",
		"mode=1b; timestamp_event=40; cntr_idx=0; cntr_rld_val=10; cntr_event=6f; cntr_rld_event=40; cntr_val=3",
		"mode=20; addr_idx=2; addr_range=1000 2000; addr_acctype=119; addr_idx=3; addr_acctype=119; ctxid_pid=1200; ctxid_mask=ff",
		"addr_range=1000 2000; addr_idx=2; addr_start=3000; addr_idx=3; addr_stop=4000",
		"addr_idx=7; addr_single=1000; seq_12_event=7; seq_21_event=8051; seq_23_event=406f; seq_31_event=6f; seq_32_event=5f; seq_13_event=60; seq_curr_state=2; enable_event=51; trigger_event=52",
		"mode=40000010",
		"mode=80000000",
		"mode=40000000; addr_range=1000 2000",
	};

	for (size_t i = 0; i < ARRAY_SIZE(scripts); i++) {
		const char *theirs = registers_after(MAINLINE, scripts[i]);

		EXPECT_HAS(theirs, "ETMTEEVR=");
		EXPECT_STREQ(theirs, registers_after(OURS, scripts[i]))
		TH_LOG("for %s", scripts[i]);
	}
}

CASE(every_file_of_mainlines_is_there_and_every_file_is_in_the_manual)
{
	const char *list = "cd " DEVICES "/etm0; stat -c '%n %a' * mgmt/* | grep -v ' 7'";
	struct strings ours = split(sh("%s", list), "\n"), theirs;

	list_for_each(file, &ours) {
		const char *name = basename(split(*file, " ").at[0]);

		if (!strstr("uevent enable_source waiting_for_supplier", name))
			sh("grep -qw %s data/sysfs-*-armv7", name);
	}
	load_driver(MAINLINE);
	theirs = split(sh("%s", list), "\n");
	EXPECT_LT(40, theirs.count);
	list_for_each(file, &theirs) {
		EXPECT_HAS(format("\n%s\n", join(&ours, "\n", "\n")), format("\n%s\n", *file));
	}
}

static const char *refusal(const char *file, const char *value)
{
	return set_file(CPU, file, value) ? get_file(CPU, "last_error") : "it was taken";
}

CASE(what_the_unit_forbids_is_refused_with_its_reason)
{
	const char *before = all_files(CPU);

	EXPECT_HAS(refusal("enable_event", "42"),
		   "ETMTEEVR selects counter 3, but this unit has 2");
	EXPECT_HAS(refusal("cntr_event", "7f"), "ETMCNTENR1 selects resource 0x7f");
	EXPECT_HAS(refusal("addr_acctype", "200"), "context ID comparator 2, but this unit has 1");
	EXPECT_HAS(refusal("seq_curr_state", "3"), "ETMSQR is reserved");
	EXPECT_HAS(refusal("addr_range", "2000 1000"), "the lower address comes first");
	EXPECT_HAS(refusal("addr_range", "1000 100000000"), "has no bit 32");
	EXPECT_HAS(refusal("addr_idx", "8"), "takes 0x0 to 0x7");
	EXPECT_HAS(refusal("mode", "4"), "lacks mode bits 0x4");
	EXPECT_HAS(refusal("mode", "c0000000"), "would exclude everything");
	EXPECT_HAS(refusal("regs/etmtecr1", "10"), "ETMTECR1 has no bit 4");
	if (is_ptm())
		EXPECT_HAS(refusal("mode", "60"), "both branch broadcast and the return stack");
	EXPECT_STREQ(before, all_files(CPU));

	set_files(CPU, "addr_range=1000 2000; addr_acctype=1");
	EXPECT_HAS(refusal("addr_start", "3000"), "is one end of a range");
	EXPECT_HAS(refusal("commit", "1"), "ETMACTR1 and ETMACTR2 differ");
}

CASE(mode_bits_choose_user_or_kernel_code_on_every_core)
{
	for_each_core(turn) {
		set_files(CPU, "mode=80000000");
		EXPECT_STREQ("", steps_in(trace(CPU, "steps a")));
		EXPECT_HAS(decoded("calls"), "do_exit");
		set_files(CPU, "mode=40000000");
		EXPECT_STREQ("a", steps_in(trace(CPU, "steps a")));
		EXPECT_LACKS(decoded("ranges"), "\nc0");
		EXPECT_STREQ("0x40000000", get_file(CPU, "mode"));
	}
}

CASE(commit_changes_a_run_and_live_sets_where_the_next_begins)
{
	sh("etmctl set --range step_a@workload");
	begin_trace(CPU);
	run_on(CPU, "steps ab");
	set_files(CPU, "regs/etmacvr1=%llx; regs/etmacvr2=%llx", address_of("step_b"),
		  address_of("step_c"));
	EXPECT_STREQ("1", get_file(CPU, "pending"));
	run_on(CPU, "steps ab");
	set_files(CPU, "commit=1");
	run_on(CPU, "steps ab");
	EXPECT_STREQ("aab", steps_in(end_trace()));

	sh("etmctl set --user --start step_a@workload --stop step_c@workload");
	set_files(CPU, "live/started=1");
	EXPECT_STREQ("bc", steps_in(trace(CPU, "steps bcd")));
}

CASE(program_all_changes_no_trace)
{
	for_each_core(turn) {
		write_path("/sys/module/coresight_etmx/parameters/program_all", "1");
		set_files(CPU, IN_WORKLOAD);
		EXPECT_STREQ("ab", steps_in(trace(CPU, "steps a..b")));
	}
}

static const char *steps_under_perf(const char *event, const char *letters)
{
	sh("rm -f capture; " PERF "%s -- ./workload steps %s", event, letters);
	return steps_in(decoded("calls"));
}

CASE(perf_follows_a_thread_with_its_options_filters_and_triggers)
{
	const char *program = sh("readlink workload");

	for_each_core(turn) {
		EXPECT_STREQ("abc", steps_under_perf("/u", "0a..1b..0c"));
		EXPECT_LACKS(decoded("ranges"), "\nc0");
		EXPECT_STREQ("abc", steps_under_perf(",timestamp,cycacc,retstack/u", "a1b0c"));
		EXPECT_HAS(decoded("events"), "timestamp");
		EXPECT_STREQ("bb",
			     steps_under_perf(format("/u --filter 'filter step_b @ %s'", program),
					      "ab1cb"));
		EXPECT_STREQ("bcd",
			     steps_under_perf(
				     format("/u --filter 'start step_b @ %1$s stop step_d @ %1$s'",
					    program),
				     "0ab1c0de"));
		sh("etmctl set --function step_c@workload --nth 3");
		EXPECT_STREQ("c", steps_under_perf(",etmctl/u", "0c1c0ac1c"));
	}
}

CASE(a_debugger_or_firmware_that_has_the_unit_is_named)
{
	activate_a_sink();
	sh("vboard-set %d forbidden 1", CPU);
	EXPECT_HAS(refusal("enable_source", "1"), "ETMAUTHSTATUS.NSNID forbids trace");
	EXPECT_HAS(sh("etmctl doctor"), "CPU 1: trace is forbidden by authentication");
	sh("vboard-set %1$d forbidden 0; vboard-set %1$d debugger 1", CPU);
	EXPECT_HAS(sh("etmctl doctor"), "CPU 1: a debugger has claimed its unit");
	EXPECT_HAS(refusal("enable_source", "1"), "a debugger or firmware holds the unit");
	/* The core warns of it. */
	kernel_reports(ANY_REPORT);
}

CASE(a_unit_that_loses_power_unannounced_or_will_not_stop_is_counted)
{
	allow_deep_idle(false);
	load_driver(OURS);
	set_files(CPU, IN_WORKLOAD);
	begin_trace(CPU);
	sh("vboard-set %d lose-power", CPU);
	EXPECT_EQ(1, get_number(CPU, "stats/power_losses"));
	run_on(CPU, "steps ab");
	sh("vboard-set %d never-idle 1", CPU);
	EXPECT_STREQ("ab", steps_in(end_trace()));
	EXPECT_EQ(1, get_number(CPU, "stats/failures"));
	activate_a_sink();
	EXPECT_HAS(refusal("enable_source", "1"), "the programming bit never rose");
}

CASE(a_unit_that_an_earlier_kernel_left_running_is_taken_over)
{
	allow_deep_idle(false);
	set_files(CPU, IN_WORKLOAD);
	trace(CPU, "steps a");
	load_driver(NULL);
	sh("vboard-set %d abandon", CPU);
	load_driver(OURS);
	set_files(CPU, IN_WORKLOAD);
	EXPECT_STREQ("b", steps_in(trace(CPU, "steps b")));
}

CASE(addresses_and_the_kernels_text_are_for_root_and_only_text_is_read)
{
	const char *text = "/sys/kernel/coresight-etmx/kernel_text";
	int fd __close_fd = open(text, O_RDONLY);
	u32 word;

	EXPECT_NE(0, as_nobody(format("cat %s", unit_file(CPU, "addr_range"))).status);
	EXPECT_NE(0, as_nobody(format("cat %s", unit_file(CPU, "regs/etmacvr1"))).status);
	EXPECT_NE(0, as_nobody(format("cat %s", text)).status);
	EXPECT_EQ(sizeof(word), pread(fd, &word, sizeof(word), kernel_symbol("do_exit")));
	EXPECT_EQ(0, pread(fd, &word, sizeof(word), (uintptr_t)&word));
	EXPECT_EQ(0, pread(fd, &word, sizeof(word), 0xd0000000));
}

TEST_HARNESS_MAIN
