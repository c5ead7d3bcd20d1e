// SPDX-License-Identifier: GPL-2.0
/* Each case is something that goes wrong with mainline's files. Documentation/sysfs.rst lists them. */
#include "lib/board-test.h"

#define PERF_BARE "perf record -q -o perf.data --per-thread -e cs_etm//u"

CASE(t1_mode_without_bit_27_still_traces)
{
	static const char *const modes[] = { "0", "10", "0x012" };

	for (size_t i = 0; i < ARRAY_SIZE(modes); i++) {
		set_files(0, "mode=%s; addr_range=%llx %llx", modes[i], address_of("step_a"),
			  end_of("step_b"));
		EXPECT_STREQ("ab", steps_in(trace(0, "steps ab")));
	}
}

CASE(t2_t22_t23_perf_leaves_the_sysfs_configuration_alone)
{
	const char *before;

	SKIP_UNLESS(!run("perf version").status, "needs perf");
	set_files(0, "addr_range=%llx %llx", address_of("step_b"), end_of("step_b"));
	before = all_files(0);
	sh("taskset 1 " PERF_BARE " --filter \"filter next @ $(realpath bare)\" -- ./bare");
	EXPECT_STREQ("next",
		     sh("perf script --itrace=i1i -F sym,ip | awk '{ print $2 }' | sort -u"));
	EXPECT_STREQ(before, all_files(0));
	set_files(0, "mode=%s", get_file(0, "mode"));
	EXPECT_STREQ("b", steps_in(trace(0, "steps ab")));
}

CASE(t3_t4_t5_reset_gives_the_state_after_loading)
{
	const char *loaded;

	load_driver(OURS);
	loaded = all_files(0);
	for (int value = 0; value <= 1; value++) {
		set_files(
			0,
			"mode=48000871; cyc_threshold=40; bb_ctrl=1; seq_idx=2; syncfreq=9; s_exlevel_vinst=0; ns_exlevel_vinst=2; res_idx=3; cntr_idx=1; cntr_val=5; cntr_ctrl=1; addr_idx=1; addr_single=%llx; sshot_ctrl=2",
			address_of("main"));
		trace(0, "steps a");
		set_files(0, "live/seq_state=2; reset=%d", value);
		EXPECT_STREQ(loaded, all_files(0));
		EXPECT_STREQ("0x0", get_file(0, "mgmt/trcconfig"));
	}
}

CASE(t6_t7_reset_keeps_the_trace_id)
{
	u64 id;

	NEEDS_MODEL();
	set_files(1, USER_STARTED);
	begin_trace(1);
	id = get_number(1, "mgmt/trctraceid");
	set_files(1, "reset=1");
	run_on(1, "steps ab");
	EXPECT_EQ(id, get_number(1, "mgmt/trctraceid"));
	EXPECT_STREQ("ab", steps_in(end_trace()));
}

CASE(t8_mode_takes_back_its_exclusions_and_no_others)
{
	const char *before = get_file(0, "regs/trcvictlr");

	set_files(0, "mode=48000000; mode=8000000");
	EXPECT_STREQ(before, get_file(0, "regs/trcvictlr"));
	set_files(0, "s_exlevel_vinst=1; mode=88000000");
	EXPECT_STREQ("0x1", get_file(0, "s_exlevel_vinst"));
	EXPECT_EQ(EINVAL, set_file(0, "mode", "c8000000"));

	set_files(0, "reset=1; ns_exlevel_vinst=6; mode=8000800");
	EXPECT_STREQ("0x6", get_file(0, "ns_exlevel_vinst"));
	EXPECT_STREQ("0x48000800", get_file(0, "mode"));
}

CASE(t9_t19_t27_a_unit_with_next_to_nothing)
{
	struct strings files = split(
		"addr_single addr_start cntr_ctrl cntr_val cntrldvr sshot_ctrl sshot_pe_ctrl seq_event seq_reset_event ctxid_pid ctxid_masks vmid_val event_ts bb_ctrl cyc_threshold stall_level ext_inp_sel",
		" ");

	NEEDS_MODEL();
	become(1, "bare");
	set_files(1, "event_instren=3");
	EXPECT_STREQ("0x1", get_file(1, "event_instren"));
	list_for_each(file, &files) {
		EXPECT_EQ(EINVAL, set_file(1, *file, "4"))
		TH_LOG("%s", *file);
		EXPECT_HAS(get_file(1, "last_error"), "this unit has no ");
	}
	EXPECT_EQ(524, set_file(1, "seq_idx", "1"));

	set_files(1, USER_STARTED);
	write_file("/sys/module/coresight_etmx/parameters/program_all", "1");
	EXPECT_STREQ("ab", steps_in(trace(1, "steps a...b")));
	become(1, "a53");
}

CASE(t10_t11_masks_refuse_junk_and_spare_the_value)
{
	const char *calls;

	set_files(0, "ctxid_pid=1234; ctxid_masks=1; ctxid_masks=0; ctxid_masks=1");
	EXPECT_STREQ("0x1234", get_file(0, "ctxid_pid"));
	EXPECT_EQ(EINVAL, set_file(0, "ctxid_masks", "zz"));
	EXPECT_EQ(EINVAL, set_file(0, "vmid_masks", "zz"));
	EXPECT_STREQ("0x1 0x0", get_file(0, "ctxid_masks"));

	set_files(0, USER_STARTED "; addr_range=0 ffffffffffff; addr_ctxtype=ctxid; ctxid_masks=f");
	calls = trace(0, "steps ab");
	EXPECT_STREQ("ab", steps_in(calls));
}

CASE(t12_a_role_is_kept_but_can_be_given_up)
{
	set_files(0, USER_STARTED "; addr_range=1000 2000");
	EXPECT_EQ(EPERM, set_file(0, "addr_single", "1000"));
	set_files(0, "addr_range=0 0");
	EXPECT_STREQ("addr_cmp[0] unused", get_file(0, "addr_cmp_view"));
	EXPECT_STREQ("ab", steps_in(trace(0, "steps ab")));
}

CASE(t13_bit_27_still_begins_started)
{
	set_files(0, USER_STARTED "; addr_start=%llx", address_of("step_b"));
	EXPECT_STREQ("ab", steps_in(trace(0, "steps ab")));
	set_files(0, USER_STOPPED);
	EXPECT_STREQ("b", steps_in(trace(0, "steps ab")));
}

CASE(t14_a_qualifier_reaches_both_halves)
{
	set_files(0, "addr_exlevel_s_ns=10");
	EXPECT_STREQ("0xa", get_file(0, "addr_exlevel_s_ns"));
	EXPECT_EQ(EINVAL, set_file(0, "addr_exlevel_s_ns", "f"));

	set_files(0, "addr_range=%llx %llx", address_of("step_a"), end_of("step_a"));
	EXPECT_STREQ("a", steps_in(trace(0, "steps ab")));
	set_files(0, "addr_idx=1; addr_exlevel_s_ns=0x10");
	EXPECT_STREQ("", steps_in(trace(0, "steps ab")));
	EXPECT_STREQ("0x1000", get_file(0, "regs/trcacatr0"));
}

CASE(t15_t16_words_are_checked)
{
	EXPECT_EQ(EINVAL, set_file(0, "addr_ctxtype", "junk"));
	EXPECT_EQ(EINVAL, set_file(0, "addr_instdatatype", "data_load"));
	EXPECT_EQ(0, set_file(0, "addr_context", "0"));
}

CASE(t17_cycle_counts_get_a_legal_threshold)
{
	set_files(0, "mode=48000020; cyc_threshold=40; cyc_threshold=0");
	trace(0, "fib 10");
	EXPECT_LE(256, number_after(decoded("events"), "\ncycles "));
	EXPECT_EQ(EINVAL, set_file(0, "cyc_threshold", "1004"));
}

CASE(t18_a_fixed_selector_cannot_be_written)
{
	EXPECT_EQ(EINVAL, set_file(0, "res_ctrl", "10001"));
	EXPECT_HAS(get_file(0, "last_error"), "res_idx");
	EXPECT_STREQ("0x0", get_file(0, "res_ctrl"));
}

CASE(t20_hotplug_does_not_apply_a_pending_write)
{
	NEEDS_RUNS_TO_OUTLAST_HOTPLUG();
	set_files(1, USER_STARTED);
	begin_trace(1);
	set_files(1, "addr_range=1000 2000; mode=48000800");
	set_online(1, false);
	set_online(1, true);
	run_on(1, "steps ab");
	EXPECT_STREQ("1", get_file(1, "pending"));
	EXPECT_STREQ("ab", steps_in(end_trace()));
	EXPECT_LACKS(decoded("events"), "timestamp");
}

CASE(t21_each_run_starts_from_the_written_state)
{
	set_files(0, USER_STARTED "; addr_single=%llx; res_idx=2; res_ctrl=40001",
		  address_of("step_a"));
	set_files(0, "cntr_ctrl=2; cntr_val=5; seq_event=2; sshot_ctrl=1");
	for (int i = 0; i < 2; i++) {
		trace(0, "steps aaa");
		EXPECT_STREQ("0x2", get_file(0, "cntr_val"));
		EXPECT_STREQ("0x1", get_file(0, "live/seq_state"));
		EXPECT_TRUE(get_number(0, "sshot_status") >> 31);
	}
	trace(0, "steps b");
	EXPECT_STREQ("0x5", get_file(0, "cntr_val"));
	EXPECT_STREQ("0x0", get_file(0, "live/seq_state"));
	EXPECT_FALSE(get_number(0, "sshot_status") >> 31);
}

CASE(t24_perf_excludes_both_levels_if_told_to)
{
	SKIP_UNLESS(!run("perf version").status, "needs perf");
	sh("perf record -q -o perf.data --per-thread -e cs_etm//h -- ./bare");
	EXPECT_LACKS(run("perf report -D").out, "I_ATOM");
	sh(PERF_BARE " -- ./bare");
	EXPECT_HAS(run("perf report -D").out, "I_ATOM");
}

CASE(t25_an_offline_cpu_gives_true_values_or_an_error)
{
	const char *id = get_file(1, "trcidr/trcidr0");

	set_online(1, false);
	EXPECT_STREQ(id, get_file(1, "trcidr/trcidr0"));
	EXPECT_STREQ("ENXIO", get_file(1, "mgmt/trcpdsr"));
}

CASE(t26_a_failed_enable_rolls_back)
{
	static const struct {
		const char *fault, *field;
		int error;
	} faults[] = {
		{ "never-idle", "CPU0: cannot enable: TRCSTATR.IDLE", ETIME },
		{ "debugger", "CPU0: cannot enable: TRCCLAIMCLR.CLR", EBUSY },
		{ "forbidden", "CPU0: cannot enable: TRCAUTHSTATUS.NSNID", EACCES },
	};

	NEEDS_MODEL();
	allow_deep_idle(false);
	set_files(0, USER_STARTED);
	for (size_t i = 0; i < ARRAY_SIZE(faults); i++) {
		activate_a_sink();
		sh("vboard-set 0 %s 1", faults[i].fault);
		EXPECT_EQ(faults[i].error, set_file(0, "enable_source", "1"));
		EXPECT_EQ(faults[i].error, set_file(0, "enable_source", "1"));
		EXPECT_HAS(sh("dmesg"), faults[i].field);
		EXPECT_HAS(sh("vboard-regs 0"), "TRCPRGCTLR=0x0\nTRCPDCR=0x0\nTRCCLAIMCLR=0x0");
		EXPECT_STREQ("0x0", sh("cat " DEVICES "/tmc_etf0/mgmt/ctl"));
		sh("vboard-set 0 defaults");
		EXPECT_STREQ("ab", steps_in(trace(0, "steps ab")));
	}
}

CASE(t28_state_is_saved_without_being_asked)
{
	NEEDS_MODEL();
	EXPECT_NE(0, run("ls " DEVICES "/etm0/../of_node/*loses-context*").status);
	set_files(0, USER_STARTED);
	begin_trace(0);
	power_down(0, 3);
	run_on(0, "steps ab");
	EXPECT_STREQ("ab", steps_in(end_trace()));
}

CASE(t29_a_stuck_unit_neither_blocks_idle_nor_floods_the_log)
{
	NEEDS_MODEL();
	load_driver(OURS);
	set_files(0, USER_STARTED);
	begin_trace(0);
	sh("vboard-set 0 never-idle 1");
	power_down(0, 200);
	EXPECT_LE(200, get_number(0, "stats/failures"));
	EXPECT_GT(16, number_after(sh("echo n=$(dmesg | grep -c TRCSTATR)"), "n="));

	sh("vboard-set 0 never-idle 0");
	power_down(0, 1);
	run_on(0, "steps ab");
	EXPECT_STREQ("ab", steps_in(end_trace()));
}

TEST_HARNESS_MAIN
