// SPDX-License-Identifier: GPL-2.0
/* The sysfs files as a whole, and those that mainline lacks. */
#include "lib/board-test.h"

#define ETM0 DEVICES "/etm0"

/* "regs/trcacvr3" is documented as "regs/<register>", and "trcidr/trcidr3" as "trcidr/trcidr<n>". */
static bool is_documented_as(const char *file, const char *entry)
{
	size_t stem = strcspn(entry, "<");

	return entry[stem] ? !strncmp(file, entry, stem) : same(file, entry);
}

CASE(the_abi_document_lists_exactly_the_files_that_exist)
{
	struct strings entries = split(sh("sed -n 's|^What:.*/etm<N>/||p' data/sysfs-*-etmx"),
				       "\n");
	struct strings files = split(
		sh("cd " ETM0
		   "; find . -type f | cut -c3- | grep -vE '^(power/|connections/|uevent|enable_source|waiting_for)'"),
		"\n");

	NEEDS_A53();
	list_for_each(file, &files) {
		int found = 0;

		list_for_each(entry, &entries)
			found += is_documented_as(*file, *entry);
		EXPECT_EQ(1, found)
		TH_LOG("%s", *file);
	}
	list_for_each(entry, &entries) {
		int found = 0;

		list_for_each(file, &files)
			found += is_documented_as(*file, *entry);
		EXPECT_LT(0, found)
		TH_LOG("%s", *entry);
	}
}

CASE(regs_has_the_units_registers_and_none_of_the_drivers)
{
	const char *names = sh("ls " ETM0 "/regs");
	struct strings absent = split(
		"trcprgctlr trctraceidr trcpdcr trcoslar trclar trcclaimset trcacvr8 trcrsctlr1 trcrsctlr16 trccntvr2 trcqctlr trcvipcssctlr",
		" ");

	NEEDS_A53();
	EXPECT_EQ(60, split(names, "\n").count);
	list_for_each(name, &absent)
		EXPECT_EQ(0, count_lines(names, *name));
}

CASE(a_file_and_regs_agree_whichever_is_written)
{
	static const struct {
		const char *index, *file, *value, *reg, *reg_value;
	} pairs[] = {
		{ "", "mode", "0x8001870", "trcconfigr", "0x1858" },
		{ "", "mode", "0x8180000", "trceventctl1r", "0x1800" },
		{ "", "mode", "0x8a00000", "trcstallctlr", "0x500" },
		{ "", "mode", "0x46000000", "trcvictlr", "0x6b0c01" },
		{ "", "event", "0x4030281", "trceventctl0r", "0x4030281" },
		{ "", "event_instren", "0x5", "trceventctl1r", "0x5" },
		{ "", "event_ts", "0x3", "trctsctlr", "0x3" },
		{ "", "event_vinst", "0x82", "trcvictlr", "0x4b0282" },
		{ "", "s_exlevel_vinst", "0x1", "trcvictlr", "0x410201" },
		{ "", "ns_exlevel_vinst", "0x5", "trcvictlr", "0x5b0201" },
		{ "", "syncfreq", "0x8", "trcsyncpr", "0x8" },
		{ "", "cyc_threshold", "0x40", "trcccctlr", "0x40" },
		{ "", "bb_ctrl", "0x102", "trcbbctlr", "0x102" },
		{ "", "stall_level", "0xc", "trcstallctlr", "0xc" },
		{ "", "ext_inp_sel", "0x1d04", "trcextinselr", "0x1d04" },
		{ "", "seq_state", "0x2", "trcseqstr", "0x2" },
		{ "", "seq_reset_event", "0x5", "trcseqrstevr", "0x5" },
		{ "seq_idx=2", "seq_event", "0x302", "trcseqevr2", "0x302" },
		{ "cntr_idx=1", "cntr_ctrl", "0x30001", "trccntctlr1", "0x30001" },
		{ "cntr_idx=1", "cntrldvr", "0x77", "trccntrldvr1", "0x77" },
		{ "cntr_idx=1", "cntr_val", "0x78", "trccntvr1", "0x78" },
		{ "res_idx=e", "res_ctrl", "0x350003", "trcrsctlr14", "0x350003" },
		{ "", "sshot_ctrl", "0x1020004", "trcssccr0", "0x1020004" },
		{ "", "ctxid_pid", "0x1234", "trccidcvr0", "0x1234" },
		{ "", "ctxid_masks", "0x3 0x0", "trccidcctlr0", "0x3" },
		{ "", "vmid_val", "0x12", "trcvmidcvr0", "0x12" },
		{ "", "vmid_masks", "0x1 0x0", "trcvmidcctlr0", "0x1" },
		{ "addr_idx=5", "addr_single", "0x1000", "trcacvr5", "0x1000" },
		{ "addr_idx=5", "addr_ctxtype", "all", "trcacatr5", "0xc" },
		{ "addr_idx=5", "addr_exlevel_s_ns", "0x21", "trcacatr5", "0x2100" },
	};

	NEEDS_A53();
	for (size_t i = 0; i < ARRAY_SIZE(pairs); i++) {
		const char *reg = format("regs/%s", pairs[i].reg);

		set_files(0, "reset=1; %s; %s=%s", pairs[i].index, pairs[i].file, pairs[i].value);
		EXPECT_STREQ(pairs[i].reg_value, get_file(0, reg));
		set_files(0, "reset=1; %s; %s=%s", pairs[i].index, reg, pairs[i].reg_value);
		EXPECT_STREQ(pairs[i].value, get_file(0, pairs[i].file));
	}
}

CASE(roles_follow_the_filter_registers)
{
	set_files(0, "regs/trcacvr2=1000; regs/trcacvr3=2000; regs/trcviiectlr=20000; addr_idx=2");
	EXPECT_STREQ("addr_cmp[2] range 0x1000 0x2000 exclude ctrl(0x0)",
		     get_file(0, "addr_cmp_view"));
	EXPECT_EQ(EPERM, set_file(0, "addr_start", "3000"));
	set_files(0, "regs/trcviiectlr=0; addr_stop=3000");
	EXPECT_STREQ("0x40000", get_file(0, "regs/trcvissctlr"));
}

CASE(image_is_written_whole_or_not_at_all)
{
	const char *before;

	EXPECT_EQ(0, set_file(0, "image", "TRCACVR1=0x2000 trcacvr0=1000\r\nTRCVIIECTLR=1"));
	EXPECT_STREQ("0x1000 0x2000", get_file(0, "addr_range"));
	before = get_file(0, "image");
	EXPECT_EQ(EINVAL, set_file(0, "image", "TRCACVR0=5000 TRCPRGCTLR=1"));
	EXPECT_EQ(EINVAL, set_file(0, "image", "TRCACVR0=5000 TRCSYNCPR=100"));
	EXPECT_STREQ(before, get_file(0, "image"));
}

static void write_everything_back(struct __test_metadata *_metadata)
{
	struct strings files =
		split(sh("cd " ETM0
			 "; find . regs -maxdepth 1 -perm 644 | grep -vE 'uevent|enable_source'"),
		      "\n");
	const char *before = all_files(0);

	list_for_each(file, &files) {
		const char *shown = get_file(0, *file);

		if (shown[0] == 'E')
			continue;
		EXPECT_EQ(0, set_file(0, *file, shown))
		TH_LOG("%s", *file);
	}
	EXPECT_LT(90, files.count);
	EXPECT_STREQ(before, all_files(0));
}

CASE(writing_back_what_a_file_shows_changes_nothing)
{
	NEEDS_A53();
	write_everything_back(_metadata);
	set_files(
		0,
		"mode=40000821; addr_range=1000 2000 0; addr_ctxtype=ctxid; addr_idx=2; addr_range=3000 4000 resource; addr_idx=4; addr_start=5000; addr_idx=5; addr_single=6000; regs/trcacvr6=7000; ctxid_pid=1234; ctxid_masks=1");
	for (int n = 0; n < 8; n++) {
		set_files(0, "addr_idx=%d", n);
		write_everything_back(_metadata);
	}
}

CASE(junk_is_refused_by_every_file)
{
	struct strings files =
		split(sh("cd " ETM0
			 "; find . regs live -maxdepth 1 -type f -perm -200 | grep -v uevent"),
		      "\n");
	const char *before = all_files(0);

	list_for_each(file, &files) {
		EXPECT_EQ(EINVAL, set_file(0, *file, "junk"))
		TH_LOG("%s", *file);
		EXPECT_EQ(EINVAL, set_file(0, *file, "1 2 3 4"))
		TH_LOG("%s", *file);
	}
	EXPECT_EQ(EINVAL, set_file(0, "addr_range", "1000 2000x"));
	EXPECT_EQ(EINVAL, set_file(0, "addr_range", "1000 2000 maybe"));
	EXPECT_STREQ(before, all_files(0));
}

CASE(values_may_be_typed_loosely)
{
	EXPECT_EQ(0, set_file(0, "mode", " 0X8000800 \r"));
	EXPECT_STREQ("0x8000800", get_file(0, "mode"));
	EXPECT_EQ(0, set_file(0, "addr_range", "0x1000\t  2000 \r"));
	EXPECT_STREQ("0x1000 0x2000", get_file(0, "addr_range"));
}

CASE(a_resource_that_the_unit_lacks_is_refused)
{
	NEEDS_A53();
	EXPECT_EQ(EINVAL, set_file(0, "event_vinst", "10"));
	EXPECT_STREQ("TRCVICTLR.EVENT selects resource selector 16, but this unit has 16",
		     get_file(0, "last_error"));
	set_files(0, "res_idx=2");
	EXPECT_EQ(EINVAL, set_file(0, "res_ctrl", "20004"));
	EXPECT_HAS(get_file(0, "last_error"), "selects counter 2, but this unit has 2");
	EXPECT_EQ(EINVAL, set_file(0, "bb_ctrl", "10"));
	EXPECT_EQ(EINVAL, set_file(0, "ext_inp_sel", "1e"));
}

CASE(mode_reads_back_only_what_is_in_force)
{
	NEEDS_A53();
	set_files(0, "mode=3fffffff");
	EXPECT_STREQ("0xeb818f1", get_file(0, "mode"));
	EXPECT_HAS(get_file(0, "last_error"), "were dropped");
}

CASE(trcconfig_shows_what_enable_would_program)
{
	set_files(0, "mode=8000850");
	EXPECT_STREQ("0x848", get_file(0, "mgmt/trcconfig"));
}

CASE(last_error_names_the_role_and_addr_clear_frees_it)
{
	set_files(0, USER_STARTED "; addr_idx=2; addr_range=1000 2000; addr_idx=3");
	EXPECT_EQ(EPERM, set_file(0, "addr_start", "3000"));
	EXPECT_STREQ("comparator 3 is one end of a range; 'echo 3 > addr_clear' frees it",
		     get_file(0, "last_error"));
	EXPECT_STREQ("", steps_in(trace(0, "steps ab")));

	set_files(0, "addr_idx=0; addr_range=%llx %llx; addr_clear=3", address_of("step_b"),
		  end_of("step_b"));
	set_files(0, "addr_idx=3; addr_single=3000");
	EXPECT_STREQ("b", steps_in(trace(0, "steps ab")));
}

CASE(a_range_can_be_only_a_resource)
{
	set_files(0, USER_STARTED "; addr_range=%llx %llx resource", address_of("step_b"),
		  end_of("step_b"));
	set_files(0, "res_idx=2; res_ctrl=50001; event=2; event_instren=1");
	EXPECT_STREQ("abcb", steps_in(trace(0, "steps abcb")));
	EXPECT_LE(2, count_lines(decoded("events"), "event 0"));
}

CASE(start_and_stop_work_in_any_order_of_address)
{
	set_files(0, USER_STOPPED "; addr_idx=0; addr_start=%llx; addr_idx=1; addr_stop=%llx",
		  address_of("step_f"), end_of("step_b"));
	/* What selects a comparator must follow it when it moves. */
	set_files(0, "res_idx=2; res_ctrl=40001; event=2; event_instren=1; sshot_ctrl=1");
	EXPECT_STREQ("fcbf", steps_in(trace(0, "steps afcbdf")));
	EXPECT_EQ(2, count_lines(decoded("events"), "event 0"));
	trace(0, "steps b");
	EXPECT_STREQ("0x0", get_file(0, "live/sshot_fired0"));
	EXPECT_EQ(address_of("step_f"), get_number(0, "regs/trcacvr0"));
}

CASE(enable_refuses_what_the_architecture_forbids)
{
	static const char *const images[][2] = {
		{ "TRCVICTLR=0x21f", "TRCVICTLR.EVENT selects resource selector 31" },
		{ "TRCVICTLR=0x280", "TRCVICTLR.EVENT selects pair 0" },
		{ "TRCVICTLR=0x281 TRCRSCTLR3=0x100000", "TRCRSCTLR2.INV" },
		{ "TRCVICTLR=0x202 TRCRSCTLR2=0x80001", "TRCRSCTLR2.GROUP" },
		{ "TRCSYNCPR=3", "TRCSYNCPR.PERIOD" },
		{ "TRCCONFIGR=0x10 TRCCCCTLR=1", "TRCCCCTLR.THRESHOLD" },
		{ "TRCCONFIGR=8 TRCBBCTLR=0x100", "TRCBBCTLR.RANGE" },
		{ "TRCVIIECTLR=1 TRCACVR0=8 TRCACVR1=4", "TRCACVR0.ADDRESS is above" },
		{ "TRCVIIECTLR=1 TRCACVR1=4 TRCACATR0=4", "TRCACATR0 and TRCACATR1 differ" },
		{ "TRCVISSCTLR=1 TRCACVR0=0x100000000000000", "TRCACVR0.ADDRESS is no virtual" },
		{ "TRCVISSCTLR=1 TRCACATR0=0x14", "TRCACATR0.CONTEXT" },
		{ "TRCVISSCTLR=0x20001 TRCACVR0=8 TRCACVR1=8", "share an address" },
	};

	NEEDS_A53();
	activate_a_sink();
	for (size_t i = 0; i < ARRAY_SIZE(images); i++) {
		ASSERT_EQ(0, set_file(0, "image", images[i][0]));
		EXPECT_EQ(EINVAL, set_file(0, "enable_source", "1"));
		EXPECT_STREQ("0", get_file(0, "enable_source"));
		EXPECT_HAS(get_file(0, "last_error"), images[i][1]);
		EXPECT_HAS(sh("dmesg | tail -n 1"),
			   format("CPU0: cannot enable: %s", get_file(0, "last_error")));
	}
}

CASE(a_write_while_tracing_waits_for_commit)
{
	set_files(0, USER_STARTED "; addr_range=%llx %llx", address_of("step_a"), end_of("step_a"));
	begin_trace(0);
	EXPECT_STREQ("0", get_file(0, "pending"));
	set_files(0, "addr_range=%llx %llx", address_of("step_b"), end_of("step_b"));
	EXPECT_STREQ("1", get_file(0, "pending"));
	run_on(0, "steps ab...ab");

	set_files(0, "regs/trcsyncpr=3");
	EXPECT_EQ(EINVAL, set_file(0, "commit", "1"));
	run_on(0, "steps ab");
	set_files(0, "regs/trcsyncpr=c; commit=1");
	EXPECT_STREQ("0", get_file(0, "pending"));
	run_on(0, "steps ab");
	EXPECT_STREQ("aaab", steps_in(end_trace()));
}

CASE(live_shows_the_state_as_it_is_now)
{
	set_files(0, USER_STOPPED "; addr_start=%llx; res_idx=2; res_ctrl=40001",
		  address_of("step_a"));
	set_files(0, "cntr_ctrl=2; cntr_val=9; seq_event=2; sshot_ctrl=1");
	begin_trace(0);
	EXPECT_STREQ("0x0 0x9 0x0 0x0",
		     sh("cd " ETM0 "/live; echo $(cat started cntr_val0 seq_state sshot_fired0)"));
	run_on(0, "steps aaa");
	EXPECT_STREQ("0x1 0x6 0x1 0x1",
		     sh("cd " ETM0 "/live; echo $(cat started cntr_val0 seq_state sshot_fired0)"));
	EXPECT_EQ(EBUSY, set_file(0, "live/cntr_val0", "1"));
	run_on(0, "steps b");
	EXPECT_STREQ("aaab", steps_in(end_trace()));
}

CASE(thread_ids_are_refused_in_another_pid_namespace)
{
	EXPECT_REFUSAL(1, "Invalid argument", "unshare -pf cat " ETM0 "/ctxid_pid");
	EXPECT_REFUSAL(1, "Invalid argument",
		       "unshare -pf sh -c 'echo 1 > " ETM0 "/regs/trccidcvr0'");
}

TEST_HARNESS_MAIN
