// SPDX-License-Identifier: GPL-2.0
/* Units reached by system registers, TRFCR, EL2 and the quirks. For boards ete-etr and quirks. */
#include "lib/board-test.h"

#define CPU 0

#define NEEDS_SYSREG() \
	SKIP_UNLESS(same(get_file(CPU, "mgmt/trcpidr0"), "ENOENT"), "needs system-register access")

static bool is_at_el2(void)
{
	return same(get_file(CPU, "kernel_el"), "2");
}

CASE(every_file_can_be_read_and_every_register_programmed)
{
	NEEDS_SYSREG();
	for (int cpu = 0; cpu < cpu_count(); cpu++)
		sh("cd " DEVICES "/et[em]%d; cat mgmt/* trcidr/* regs/* live/* stats/*", cpu);
	EXPECT_STREQ("1", get_file(CPU, "ts_source"));
	write_file("/sys/module/coresight_etmx/parameters/program_all", "1");
	set_files(CPU, USER_STARTED);
	EXPECT_STREQ("ab", steps_in(trace(CPU, "steps ab")));
}

/* Such a unit cannot ask for power, so pm_save_enable=1 must not stop the saving. */
CASE(trace_and_its_triggers_survive_power_down)
{
	NEEDS_SYSREG();
	NEEDS_MODEL();
	load_driver(OURS " pm_save_enable=1");
	set_files(CPU, USER_STOPPED "; addr_start=%llx; addr_idx=1; addr_stop=%llx",
		  address_of("step_b"), address_of("step_e"));
	set_files(CPU, "regs/trcacvr2=%llx; regs/trcrsctlr2=40004", address_of("step_c"));
	set_files(CPU, "cntr_ctrl=2; cntr_val=5");
	begin_trace(CPU);
	run_on(CPU, "steps abc");
	power_down(CPU, 5);
	run_on(CPU, "steps cdef");
	EXPECT_STREQ("0x3", get_file(CPU, "live/cntr_val0"));
	EXPECT_STREQ("bccde", steps_in(end_trace()));
	EXPECT_STREQ("0", get_file(CPU, "stats/power_losses"));
}

CASE(context_ids_are_pids_at_el2)
{
	const char *pid;

	SKIP_UNLESS(is_at_el2(), "needs a kernel at EL2");
	set_files(CPU,
		  "mode=48000040; addr_range=0 ffffffffffff; regs/trcacatr0=4; regs/trcacatr1=4");
	EXPECT_STREQ("0x8080", get_file(CPU, "mgmt/trcconfig"));
	begin_trace(CPU);
	pid = sh("echo $$; cd " DEVICES "/et[em]%d; printf %%x $$ > ctxid_pid; echo 1 > commit\n"
		 "cd $OLDPWD; exec taskset %x ./workload steps ab",
		 CPU, 1 << CPU);
	run_on(CPU, "steps cd");
	EXPECT_STREQ("ab", steps_in(end_trace()));
	EXPECT_HAS(decoded("events"), format(" thread=%s", pid));
	EXPECT_EQ(0x48000040, get_number(CPU, "mode"));
}

CASE(an_ete_has_a_register_for_each_input)
{
	NEEDS_DEVICE("ete0");
	NEEDS_MODEL();
	EXPECT_EQ(EINVAL, set_file(CPU, "ext_inp_sel", "1"));
	set_files(CPU, USER_STARTED "; regs/trcextinselr1=91; regs/trcrsctlr2=2; event_vinst=2");
	begin_trace(CPU);
	run_on(CPU, "steps a");
	sh("vboard-set %d input %d", CPU, 0x91);
	run_on(CPU, "steps b");
	EXPECT_STREQ("b", steps_in(end_trace()));
}

/* The model counts a touch of TRCPDCR, or TRCEVENTCTL1R.LPOVERRIDE, as a violation there. */
CASE(skip_power_up_and_the_wrong_minimum_threshold_are_allowed_for)
{
	SKIP_UNLESS(!run("grep -q 'board quirks' /proc/device-tree/model").status,
		    "needs board quirks");
	set_files(1, "mode=48100020; cyc_threshold=4");
	EXPECT_STREQ("0x48000020", get_file(1, "mode"));
	EXPECT_EQ(EINVAL, set_file(1, "cyc_threshold", "3"));
	EXPECT_STREQ("ab", steps_in(trace(1, "steps a.b")));
}

TEST_HARNESS_MAIN
