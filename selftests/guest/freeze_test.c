// SPDX-License-Identifier: GPL-2.0
/* The driver's half of the flight recorder: freeze_on, and the frozen files. */
#include <fcntl.h>
#include <poll.h>

#include "lib/board-test.h"

#define CPU    1
#define FAULTS "./faults"
/* Where the static workload's file is mapped. */
#define LOAD_ADDRESS 0x400000

static int arm(const char *watch)
{
	int fd __close_fd = open(FREEZE_ON, O_WRONLY | O_CLOEXEC);

	return write(fd, watch, strlen(watch)) < 0 ? errno : 0;
}

static int arm_afresh(const char *watch)
{
	return arm("none") ?: arm(watch);
}

static const char *at_step(char letter)
{
	return format("user %d 0x%llx workload", getpid(),
		      address_of(format("step_%c", letter)) - LOAD_ADDRESS);
}

static const char *frozen(void)
{
	return sh("exec cat " FROZEN);
}

static const char *details(void)
{
	return sh("exec cat " FROZEN "_details");
}

static const char *armed(void)
{
	return sh("exec cat " FREEZE_ON);
}

CASE(a_caught_fault_ends_the_trace_at_the_faulting_instruction)
{
	struct pollfd file = { .fd = open(FROZEN, O_RDONLY | O_CLOEXEC), .events = POLLPRI };
	u64 began = monotonic_time();
	const char *hit;
	char text[8];

	set_files(CPU, USER_STARTED);
	ASSERT_EQ(0, arm_afresh(format("data-abort %d\n", getpid())));
	begin_trace(CPU);
	sh("taskset 2 " FAULTS " benign");
	EXPECT_EQ(strlen("no\n"), read(file.fd, text, sizeof(text)));
	EXPECT_EQ(0, poll(&file, 1, 0));

	sh("taskset 2 " FAULTS " caught; ! taskset 2 " FAULTS " bus");
	EXPECT_EQ(1, poll(&file, 1, -1));
	sh("etmctl stop -o capture --image " FAULTS);
	hit = frozen();
	EXPECT_HAS(hit, "cause=signal cpu=1 ");
	EXPECT_HAS(hit, " address=0x8 signal=11 ");
	EXPECT_LT(began, number_after(hit, "time="));
	EXPECT_GT(monotonic_time(), number_after(hit, "time="));
	EXPECT_EQ(2, count_lines(decoded("calls"), "before"));
	EXPECT_EQ(1, count_lines(decoded("calls"), "after"));
	EXPECT_EQ(number_after(hit, "pc="), strtoull(strrchr(decoded("ranges"), ' '), NULL, 16));
	EXPECT_STREQ("none", armed());
}

CASE(only_the_named_process_and_its_descendants_count)
{
	const char *stranger = sh("sleep 300 > /dev/null 2>&1 & echo $!");

	ASSERT_EQ(0, arm_afresh(format("data-abort %s", stranger)));
	sh("kill %s; ! " FAULTS " segv", stranger);
	EXPECT_STREQ("no", frozen());

	ASSERT_EQ(0, arm_afresh("data-abort 0"));
	sh("! " FAULTS " bus");
	EXPECT_HAS(frozen(), " signal=7 ");

	sh("ln -sf workload-threads workload");
	ASSERT_EQ(0, arm_afresh(format("user %d %llx workload", getpid(),
				       address_of("fib") - LOAD_ADDRESS)));
	sh("./workload thread 3");
	EXPECT_NE(number_after(frozen(), "pid="), number_after(frozen(), "tid="));
	EXPECT_EQ(address_of("fib"), number_after(frozen(), "pc="));
	EXPECT_EQ(0, arm("none"));
	EXPECT_STREQ("no", frozen());
}

CASE(a_crash_is_a_signal_that_dumps_core)
{
	ASSERT_EQ(0, arm_afresh("crash 0"));
	sh(FAULTS " caught; " FAULTS " benign; ! sh -c 'kill -TERM $$'; ! sh -c 'kill -KILL $$'");
	EXPECT_STREQ("no", frozen());

	for (const char *const *name = (const char *[]){ "ABRT", "SEGV", "SYS", "XCPU", NULL };
	     *name; name++) {
		ASSERT_EQ(0, arm_afresh("data-abort 0\ncrash 0"));
		sh("! sh -c 'kill -%s $$'", *name);
		EXPECT_HAS(frozen(), format(" address=0x0 signal=%s ", sh("kill -l %s", *name)));
		EXPECT_HAS(details(), "watch=1\nhas_address=0\nat_delivery=1\n");
	}
	EXPECT_EQ(0, arm("none"));
}

CASE(the_registers_and_stack_are_kept_until_the_hit_is_forgotten)
{
	u64 size;

	ASSERT_EQ(0, arm_afresh(format("%s\ncrash 0\n", at_step('a'))));
	EXPECT_STREQ(format("%s\ncrash 0", at_step('a')), armed());
	EXPECT_STREQ("", sh("cat " FROZEN "_details " FROZEN "_stack"));

	sh("! SECRET=in-the-environment " FAULTS " segv");
	EXPECT_HAS(details(), "watch=1\nhas_address=1\nat_delivery=0\nx0=0x8\n");
	EXPECT_EQ(number_after(frozen(), "pc="), number_after(details(), "user_pc="));
	size = number_after(sh("echo size $(wc -c < " FROZEN "_stack)"), "size ");
	EXPECT_LT(0, size);
	EXPECT_LACKS(sh("strings " FROZEN "_stack"), "in-the-environment");

	EXPECT_EQ(0, arm("none"));
	EXPECT_STREQ("", sh("cat " FROZEN "_details " FROZEN "_stack"));
}

CASE(another_cpus_unit_stays_silent_until_it_is_thawed)
{
	NEEDS_MODEL();
	set_files(CPU, USER_STARTED);
	begin_trace(CPU);
	ASSERT_EQ(0, arm_afresh(at_step('h')));
	run_on(CPU, "steps a");
	allow_deep_idle(false);
	run_on(0, "steps h");
	run_on(CPU, "steps b");
	allow_deep_idle(true);
	power_down(CPU, 3);
	get_file(CPU, "live/started");
	set_files(CPU, "commit=1");
	run_on(CPU, "steps c");
	if (!going_offline_ends_a_run()) {
		set_online(CPU, false);
		set_online(CPU, true);
	}
	run_on(CPU, "steps d");
	EXPECT_HAS(frozen(), "cause=location cpu=0 ");
	EXPECT_EQ(0, arm("none"));
	run_on(CPU, "steps eh");
	EXPECT_STREQ("aeh", steps_in(end_trace()));
}

CASE(a_perf_run_stays_silent_across_context_switches_and_the_arming_lapses)
{
	const char *calls;

	ASSERT_EQ(0, arm_afresh(at_step('c')));
	calls = sh(
		"perf record -q -N -B -e cs_etm//u --per-thread ./workload steps a.bcd..e; perf script --itrace=b -F ip,sym");
	EXPECT_HAS(calls, "step_b");
	EXPECT_LACKS(calls, "step_d");
	EXPECT_LACKS(calls, "step_e");
	while (!same(armed(), "none"))
		usleep(100000);
	EXPECT_HAS(frozen(), "cause=location");
}

CASE(a_kernel_location_freezes)
{
	u64 address = kernel_symbol("__arm64_sys_getpgid");

	ASSERT_EQ(0, arm_afresh(format("kernel %d 0x%llx", getpid(), address)));
	EXPECT_STREQ("no", frozen());
	getpgid(0);
	EXPECT_HAS(frozen(), format(" pid=%d tid=%d pc=0x%llx ", getpid(), getpid(), address));
	EXPECT_EQ(0, arm("none"));
}

CASE(bad_requests_arm_nothing)
{
	static const struct {
		const char *watch;
		int error;
	} requests[] = {
		{ "\n", EINVAL },
		{ "data-abort", EINVAL },
		{ "data-abort -1", EINVAL },
		{ "data-abort 0 more", EINVAL },
		{ "data-abort 4000000", ESRCH },
		{ "crash", EINVAL },
		{ "crash 0\nnone", EINVAL },
		{ "crash 0\n\ncrash 0", EINVAL },
		{ "user 0 0x1000 workload\ncrash 4000000", ESRCH },
		{ "crash 0\nuser 0 0x100 no such file", ENOENT },
		{ "kernel 0 0", EINVAL },
		{ "mark 0", EINVAL },
		{ "mark 0 a\ncrash 4000000", ESRCH },
		{ "nth 0 mark 0 a", EINVAL },
		{ "nth 2 crash 0", EINVAL },
		{ "entry 5 mark 0 a", EINVAL },
		{ "entry 0 user 0 0x1000 workload", EINVAL },
		{ "entry 5 user 0 0x100 no such file", ENOENT },
		{ "exit user 0 0x1000 workload", EINVAL },
		{ "entry 5 user 0 0x1000 workload\nexit user 0 0x1004 workload", EINVAL },
		{ "kernel 0 0x1000", EINVAL },
		{ "user 0 0x100", EINVAL },
		{ "user 0 0x102 workload", EINVAL },
		{ "user 0 0x10000000 workload", EINVAL },
		{ "user 0 0 /", EINVAL },
		{ "user 0 0x100 no such file", ENOENT },
	};

	for (size_t i = 0; i < ARRAY_SIZE(requests); i++) {
		EXPECT_EQ(requests[i].error, arm_afresh(requests[i].watch))
		TH_LOG("%s", requests[i].watch);
	}
	EXPECT_EQ(E2BIG, arm(sh("yes crash 0 | head -17")));
	EXPECT_EQ(E2BIG, arm(format("crash 0%*s", getpagesize(), "")));
	EXPECT_STREQ("none", armed());

	sh("ln -s workload 'two words'");
	EXPECT_EQ(0, arm(" user  0 0x1000 two words\r\n"));
	EXPECT_EQ(EBUSY, arm("data-abort 0"));
	EXPECT_STREQ("user  0 0x1000 two words", armed());
	EXPECT_NE(0, as_nobody("cat " FROZEN).status);
	load_driver(OURS);
	EXPECT_STREQ("none", armed());
}

TEST_HARNESS_MAIN
