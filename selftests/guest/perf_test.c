// SPDX-License-Identifier: GPL-2.0
/* perf record -e cs_etm, judged by what perf itself decodes. For ETMv4 and ETE; needs perf. */
#include <fcntl.h>
#include <linux/perf_event.h>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <sys/syscall.h>

#include "lib/board-test.h"

#define CONFIGFS "/sys/kernel/config/cs-syscfg"
#define THREAD	 "--per-thread -e cs_etm/"

static void perf_record(const char *options, const char *command)
{
	sh("exec perf record -q -N -B --no-bpf-event -m,64 %s -- %s > /dev/null", options, command);
}

/* The function that each decoded branch is in. */
static const char *branch_sources(void)
{
	return sh("perf script --itrace=b -F ip,sym | awk '{ print $2 }'");
}

/* Without repeats, because an interrupt counts as a branch. perf leaves out the very last one. */
static const char *steps_under(const char *options, const char *letters)
{
	const char *steps, *once = "";

	perf_record(options, format("./workload steps %s", letters));
	for (steps = steps_in(branch_sources()); *steps; steps++)
		if (*steps != steps[1])
			once = format("%s%c", once, *steps);
	return once;
}

static const char *filtered(const char *event, const char *filters)
{
	const char *text = "";
	struct strings each = split(filters, ",");

	list_for_each(filter, &each)
		text = format("%s %s @ %s", text, *filter, sh("readlink workload"));
	return format(THREAD "%s --filter '%s'", event, text);
}

/* Taken from the instructions, because perf's own branches include the interrupts of that run. */
static struct strings branches_of_bare(const char *terms)
{
	struct strings branches = {};
	u64 last = 0, address;
	const char *flow;

	perf_record(format(THREAD "%s/u", terms), "./bare");
	flow = sh("exec perf script --itrace=i1i -F ip");
	for (char *end; (address = strtoull(flow, &end, 16)); flow = end, last = address)
		if (address != last + 4)
			list_append(&branches, format("%llx>%llx", last, address));
	return branches;
}

static const char *packets(void)
{
	return sh("exec perf report -D");
}

static int count_of(const char *text, const char *part)
{
	int count = 0;

	for (; (text = strstr(text, part)); text++)
		count++;
	return count;
}

static const char *refusal(const char *options)
{
	perf_record(options, "./bare");
	return format("%s%s", strstr(packets(), "I_ATOM") ? "it was traced" : "",
		      sh("dmesg | sed -n 's/.*cannot enable for perf: //p' | tail -n 1"));
}

CASE(both_drivers_give_the_same_branches)
{
	struct strings ours = branches_of_bare(""), theirs;

	EXPECT_LT(5000, ours.count);
	allow_deep_idle(false);
	load_driver(MAINLINE);
	theirs = branches_of_bare("");
	ASSERT_EQ(theirs.count, ours.count);
	for (size_t i = 0; i < ours.count; i++)
		ASSERT_STREQ(theirs.at[i], ours.at[i]);
}

CASE(each_option_changes_the_packets_and_staged_ones_do_not)
{
	const char *plain, *rich;

	for (int cpu = 0; cpu < cpu_count(); cpu++)
		set_files(cpu, "mode=8001870");
	perf_record(filtered(has_configurations() ? "etmctl/u" : "/u", "filter fib"),
		    "./workload fib 10");
	plain = packets();
	EXPECT_LT(0, count_of(plain, "I_ATOM"));
	EXPECT_EQ(0, count_of(plain, "I_TIMESTAMP"));
	EXPECT_EQ(0, count_of(plain, "I_CCNT"));
	EXPECT_EQ(0, count_of(plain, "ID=0x"));

	perf_record(filtered("timestamp,cycacc,contextid,retstack/u", "filter fib"),
		    "./workload fib 10");
	rich = packets();
	ASSERT_LT(0, count_of(rich, "ID=0x"));
	EXPECT_EQ(number_after(rich, "PERF_RECORD_COMM exec: workload:"),
		  strtoull(strstr(rich, "ID=0x") + strlen("ID="), NULL, 16));
	EXPECT_LT(200, count_of(rich, "I_TIMESTAMP"));
	EXPECT_LT(0, count_of(rich, "I_CCNT"));
	EXPECT_GT(count_of(plain, "I_ADDR") - 100, count_of(rich, "I_ADDR"));
	EXPECT_LE(177, count_lines(branch_sources(), "fib"));

	if (!has_perf_option("branch_broadcast"))
		return;
	perf_record(filtered("branch_broadcast/u", "filter fib"), "./workload fib 10");
	EXPECT_LT(count_of(plain, "I_ADDR") + 100, count_of(packets(), "I_ADDR"));
}

CASE(u_and_k_choose_the_levels)
{
	const char *kernel = same(sh("cat " PMU "/format/contextid"), "config:15") ? "EL2" : "EL1";
	/* An exception just after a return brings the other level's context, but none of its code. */
	const char *levels =
		"perf report -D | grep -oE 'EL[0-2]|I_ATOM' | awk '/^EL/ { level = $0; next } level { print level }' | sort -u";

	perf_record("-m,4 " THREAD "/k", "./bare");
	EXPECT_STREQ(kernel, sh("%s", levels));
	perf_record("-m,4 " THREAD "/u", "./bare");
	EXPECT_STREQ("EL0", sh("%s", levels));
}

CASE(threads_cpus_and_snapshots_are_traced)
{
	EXPECT_STREQ("abcd", steps_under(THREAD "/u", "0a1b.c0d"));
	/* A TRBE that powers down under an event that is bound to its CPU is not ours to restore. */
	allow_deep_idle(false);
	EXPECT_STREQ("abcd", steps_under("-e cs_etm//u", "0a1b.c0d"));
	/* For a snapshot, Linux's TRBE driver would give the next CPU a pointer that is not aligned. */
	keep_to(1);
	EXPECT_STREQ("bcd", steps_under("--snapshot=e -m,4 " THREAD "/u",
					"a$(printf %03000d 0 | tr 0 b)cd"));
}

/* perf learns of mappings only on that CPU, so the program has to begin there. */
CASE(a_whole_cpu_is_traced)
{
	allow_deep_idle(false);
	keep_to(1);
	EXPECT_STREQ("acd", steps_under("-C 1 -e cs_etm//u", "a0b1c.d"));
}

CASE(ranges_end_exactly_and_start_and_stop_follow_the_thread)
{
	ASSERT_EQ(end_of("step_b") + 4, address_of("step_c"));
	EXPECT_STREQ("bebeb",
		     steps_under(filtered("/u", "filter step_b,filter step_e"), "abcdefbcebb"));
	EXPECT_STREQ("fcdbfebf",
		     steps_under(filtered("/u", "start step_f,stop step_b"), "0af1c.d0b1gfe0bhf"));
}

/* Trace is on once a and then b have run, and c has three times. */
CASE(etmctl_opts_in_to_the_staged_triggers_whose_state_follows_the_thread)
{
	const char *before;

	NEEDS_CONFIGURATIONS();
	for (int cpu = 0; cpu < cpu_count(); cpu++) {
		for (int n = 0; n < 3; n++)
			set_files(cpu, "regs/trcacvr%d=%llx", n,
				  address_of(format("step_%c", 'a' + n)));
		set_files(
			cpu,
			"regs/trcrsctlr2=40001; regs/trcrsctlr3=40002; regs/trcseqevr0=2; regs/trcseqevr1=3");
		set_files(cpu, "regs/trcrsctlr6=40004; cntr_ctrl=6; cntr_val=3");
		set_files(cpu, "regs/trcrsctlr4=20040; regs/trcrsctlr5=20001; event_vinst=82");
	}
	before = all_files(0);
	EXPECT_STREQ("cefg", steps_under(THREAD "etmctl/u", "0ac1d.b0cd1c.e0fg"));
	EXPECT_STREQ("f", steps_under(filtered("etmctl/u", "filter step_d,filter step_f"),
				      "0ac1d.b0cd1c.e0ffg"));
	EXPECT_STREQ("de", steps_under(THREAD "/u", "de"));
	EXPECT_STREQ(before, all_files(0));
}

CASE(autofdo_strobes)
{
	int all, some;

	NEEDS_CONFIGURATIONS();
	perf_record(THREAD "/u", "./workload fib 14");
	all = count_lines(branch_sources(), "fib");
	sh("cd " CONFIGFS
	   "/features/strobing/params; echo 300 > window/value; echo 3 > period/value");
	perf_record(THREAD "autofdo/u", "./workload fib 14");
	some = count_lines(branch_sources(), "fib");
	EXPECT_LT(all / 6, some);
	EXPECT_GT(all / 3, some);

	/* Per CPU, perf adds timestamps. A preset's windows are too few here to give a ratio. */
	allow_deep_idle(false);
	perf_record("-e cs_etm/autofdo,preset=1/u", "./workload fib 17");
	some = count_lines(branch_sources(), "fib") * 1219 / 5167;
	EXPECT_LT(0, some);
	EXPECT_GT(all * 3 / 4, some);
	if (on_model())
		EXPECT_HAS(
			sh("taskset 1 perf record -q -N -B --no-bpf-event -m,4 -e cs_etm/autofdo,preset=1/u -- vboard-regs 0"),
			"TRCCNTRLDVR0=0x1388\nTRCCNTRLDVR1=0x2\n");
	sh("cd " CONFIGFS
	   "/features/strobing/params; echo 5000 > window/value; echo 10000 > period/value");
}

CASE(conflicts_are_refused)
{
	NEEDS_CONFIGURATIONS();
	NEEDS_MODEL();
	EXPECT_STREQ("no counter or selector is left for timestamps; leave that option out",
		     refusal(THREAD "autofdo,timestamp/u"));
	EXPECT_STREQ("the configuration has no preset 12", refusal(THREAD "autofdo,preset=12/u"));
	EXPECT_STREQ("there are address comparators for only 4 of the 5 filters",
		     refusal(filtered(
			     "/u", "filter 0/4,filter 8/4,filter 16/4,filter 24/4,filter 32/4")));

	for (int cpu = 0; cpu < cpu_count(); cpu++)
		set_files(cpu, "mode=88000000; addr_range=1000 2000");
	EXPECT_STREQ(
		"the configuration excludes all the code that the event asks for; check its u and k",
		refusal(THREAD "etmctl/u"));
	EXPECT_STREQ("both --filter and the configuration set ranges; use only one",
		     refusal(filtered("etmctl/", "filter fib")));
}

CASE(a_refusal_is_explained_once_however_often_the_thread_sleeps)
{
	NEEDS_CONFIGURATIONS();
	perf_record(THREAD "etmctl,preset=1/u", "./workload naps 30");
	EXPECT_EQ(1, count_of(sh("dmesg"), "cannot enable for perf"));
}

/* Debian's perf is too old to name cc_threshold, so this opens the event itself. */
CASE(the_cycle_threshold_comes_from_config3)
{
	struct {
		struct perf_event_attr attr;
		u64 room_for_config3;
	} event = { { .size = PERF_ATTR_SIZE_VER7 + sizeof(u64), .exclude_kernel = 1 } };
	const size_t page = getpagesize();
	struct perf_event_mmap_page *header;
	int fd;

	NEEDS_MODEL();
	NEEDS_PERF_OPTION("cc_threshold");
	event.attr.type = number_after(sh("echo type=$(cat " PMU "/type)"), "type=");
	event.attr.config = BIT(12);
	event.attr.disabled = 1;
	((u64 *)&event)[PERF_ATTR_SIZE_VER7 / sizeof(u64)] = 40;

	allow_deep_idle(false);
	fd = (int)syscall(SYS_perf_event_open, &event, -1, 1, -1, 0);
	header = mmap(NULL, 2 * page, PROT_READ | PROT_WRITE, MAP_SHARED, fd, 0);
	ASSERT_NE(MAP_FAILED, header);
	header->aux_offset = 2 * page;
	header->aux_size = 16 * page;
	ASSERT_NE(MAP_FAILED, mmap(NULL, 16 * page, PROT_READ, MAP_SHARED, fd, 2 * (off_t)page));
	ioctl(fd, PERF_EVENT_IOC_ENABLE, 0);
	EXPECT_EQ(40, model_register(1, "TRCCCCTLR"));
	ioctl(fd, PERF_EVENT_IOC_DISABLE, 0);
}

CASE(a_configuration_enabled_in_configfs_applies_to_sysfs_runs_and_outlasts_a_reload)
{
	NEEDS_CONFIGURATIONS();
	NEEDS_DEVICE("tmc_etr0");
	sh("cd " CONFIGFS "/configurations/autofdo; echo 1 > enable; echo 1 > preset");
	load_driver(OURS);
	set_files(1, USER_STARTED);
	EXPECT_GT(FIB_15_CALLS / 2, count_lines(trace(1, "fib 15"), "fib"));
	activate_a_sink();
	set_files(1, "cntr_ctrl=1");
	EXPECT_EQ(EINVAL, set_file(1, "enable_source", "1"));
	EXPECT_HAS(get_file(1, "last_error"), "would overwrite TRCCNTCTLR0");
	sh("cd " CONFIGFS "/configurations/autofdo; echo 0 > enable");
	EXPECT_HAS(sh("cat " PMU "/events/etmctl"), "configid=");
}

TEST_HARNESS_MAIN
