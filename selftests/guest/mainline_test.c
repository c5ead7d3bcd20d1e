// SPDX-License-Identifier: GPL-2.0
/* etmctl on mainline's driver, which also shows that the model suits a driver we did not write. */
#include "lib/board-test.h"

#define NTH "--user --function target@workload --nth 7"

CASE(record_holds_off_deep_idle_and_triggers_work)
{
	struct result result;

	load_driver(MAINLINE);
	result = run("etmctl record -C 0 " NTH " -o capture -- ./workload calls 12 7 5");
	if (on_model())
		EXPECT_HAS(result.err, "keeping the CPUs out of deep idle");
	EXPECT_STREQ("target wanted", names_in(decoded("calls")));
	EXPECT_STREQ("fcb",
		     steps_in(record("--user --start step_f --stop step_b", "steps af..cbd")));
	EXPECT_STREQ("e", steps_in(record("--user --after step_a --after step_b --range step_e",
					  "steps ebaebe")));
	EXPECT_STREQ("addr_cmp[0] unused", get_file(0, "addr_cmp_view"));
}

CASE(start_and_doctor_warn_only_when_state_is_at_risk)
{
	NEEDS_MODEL();
	load_driver(MAINLINE);
	EXPECT_HAS(sh("etmctl doctor"), "mainline's coresight-etm4x");
	EXPECT_HAS(sh("etmctl doctor"), "deep idle can power its unit down");
	EXPECT_REFUSAL(0, "pm_save_enable=2", "etmctl start -C 0");
	power_down(0, 1);
	EXPECT_REFUSAL(0, "its unit lost power", "etmctl stop -o lost");

	load_driver(MAINLINE " pm_save_enable=2");
	EXPECT_STREQ("", run("etmctl set --user; etmctl start -C 0").err);
	run_on(0, "naps 20");
	EXPECT_EQ(20, count_lines(end_trace(), "burst"));
}

CASE(both_drivers_get_the_same_registers_by_set_dry_run_and_restore)
{
	static const char *const requests[] = {
		NTH " --timestamps --cycles=20 --stall 0 --sync 1K",
		"--kernel --tid 77 --exclude 0x1000-0x2000 --start 0x9000 --stop 0x8000 --once",
		"--strobe 100:7 --event 0x4000 --after 0x5000 --after 0x6000 --return-stack",
	};
	/* On 6.1, a write to mainline's reset changes its trace ID. */
	const char *look =
		"etmctl start -C 0; vboard-regs 0 used | grep -v TRCTRACEIDR; etmctl stop --discard";

	NEEDS_MODEL();
	allow_deep_idle(false);
	for (size_t i = 0; i < ARRAY_SIZE(requests); i++) {
		const char *ours;
		u64 violations, in_any_run;

		load_driver(OURS);
		ours = sh("etmctl set %s; %s", requests[i], look);
		load_driver(MAINLINE);
		/* On 5.10, it commits one by itself at each enable. */
		violations = model_count(0, "violations");
		sh("%s", look);
		in_any_run = is_linux_5_10() ? model_count(0, "violations") - violations : 0;
		EXPECT_STREQ(ours, sh("etmctl set %s; etmctl save state; %s", requests[i], look));
		EXPECT_STREQ(ours, sh("etmctl reset; etmctl set --dry-run %s | sh -e; %s",
				      requests[i], look));
		EXPECT_STREQ(ours, sh("etmctl reset; etmctl restore state; %s", look));
		EXPECT_EQ(violations + 4 * in_any_run, model_count(0, "violations"));
	}
}

CASE(what_needs_our_driver_is_named)
{
	NEEDS_A53();
	load_driver(MAINLINE);
	EXPECT_REFUSAL(1, "a stall level above 0 needs the coresight-etmx driver",
		       "etmctl set --stall 8");
}

CASE(show_knows_mainlines_own_trap)
{
	load_driver(MAINLINE);
	set_files(0, "mode=0; addr_idx=3");
	EXPECT_HAS(sh("etmctl show -C 0"), "can never trace: it begins stopped (mode bit 27 is 0)");
	EXPECT_STREQ("0x3", get_file(0, "addr_idx"));
}

CASE(devices_may_have_any_of_their_names)
{
	static const char *const names[] = { "ete0", "coresight-etm0", "73440000.etm" };

	load_driver(MAINLINE);
	allow_deep_idle(false);
	for (size_t i = 0; i < ARRAY_SIZE(names); i++) {
		sh("rm -rf sys; mkdir -p sys/bus/coresight/devices; cd sys/bus/coresight/devices; ln -s " DEVICES
		   "/* .; mv etm0 %s",
		   names[i]);
		setenv("SYSFS_PATH", "sys", true);
		EXPECT_HAS(sh("etmctl list"), format("CPU 0: %s,", names[i]));
		EXPECT_EQ(FIB_15_CALLS,
			  count_lines(record("-C 0 --user --range fib", "fib 15"), "fib"));
	}
}

TEST_HARNESS_MAIN
