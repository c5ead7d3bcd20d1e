// SPDX-License-Identifier: GPL-2.0
/* The model must catch each kind of mistake, or the other suites' "no violation" means nothing. */
#include "lib/test.h"
#include "rig.h"

/* Enables the default image with @changes made to it, unchecked, and returns the violations. */
static const char *enable_core_with(const char *core, const char *changes)
{
	struct etmx_caps caps = rig_create(core);
	struct strings words = split(changes, " =");
	struct etmx_image image;

	etmx_default_image(&caps, &image);
	for (size_t i = 0; i < words.count; i += 2)
		image.reg[etmx_reg_by_name(words.at[i])] = strtoull(words.at[i + 1], NULL, 16);
	rig_enable(&image, &caps.has);
	return rig_ask("violations 0");
}

static const char *enable_with(const char *changes)
{
	return enable_core_with("a53", changes);
}

static void run_some_code(void)
{
	rig_run(2000, INSN_RET, (struct cpu_context){});
}

TEST(forbidden_images_are_counted_by_kind)
{
	EXPECT_STREQ("", enable_with(""));
	EXPECT_STREQ("reserved=1 last=TRCSYNCPR\n", enable_with("TRCSYNCPR=3"));
	EXPECT_STREQ("reserved=1 last=TRCVICTLR\n", enable_with("TRCVICTLR=210"));
	EXPECT_STREQ("reserved=1 last=TRCCCCTLR\n", enable_with("TRCCONFIGR=10"));
	EXPECT_STREQ("reserved=1 last=TRCRSCTLR2\n",
		     enable_with("TRCVICTLR=281 TRCRSCTLR3=100000"));
	EXPECT_STREQ("unordered=1 last=TRCACVR1\n", enable_with("TRCVISSCTLR=20001 TRCACVR0=8"));
	EXPECT_STREQ("range-halves=1 last=TRCACATR1\n", enable_with("TRCVIIECTLR=1 TRCACATR0=100"));
}

TEST(a_needed_register_that_is_still_junk_is_counted)
{
	struct etmx_caps caps = rig_create("a53");
	struct etmx_resources used;
	struct etmx_image image;

	etmx_default_image(&caps, &image);
	etmx_find_used(&caps, &image, &used);
	image.reg[TRCVISSCTLR] = 1;
	rig_enable(&image, &used);
	EXPECT_STREQ("junk=2 last=TRCACATR0\n", rig_ask("violations 0"));
}

TEST(a_write_needs_the_idle_state_and_someone_to_have_waited_for_it)
{
	enable_with("");
	rig_write(ETM + 0x34, 8);
	rig_write(ETM + 0x4, 0);
	rig_write(ETM + 0x34, 8);
	EXPECT_EQ(0xc, rig_read(ETM + 0x34));
	EXPECT_EQ(3, rig_read(ETM + 0xc));
	rig_write(ETM + 0x34, 8);
	EXPECT_EQ(8, rig_read(ETM + 0x34));
	EXPECT_STREQ("not-idle=2 last=TRCSYNCPR\n", rig_ask("violations 0"));
}

TEST(an_absent_register_is_counted)
{
	rig_create("a57");
	rig_read(ETM + 0x2c);
	EXPECT_STREQ("absent=1 last=0x02c\n", rig_ask("violations 0"));
}

TEST(a_unit_without_power_control_counts_requests_for_it)
{
	board_create("quirks", 2);
	rig_read(ETM + 0x310);
	rig_read(ETM + 0x1000 + 0x310);
	EXPECT_STREQ("", rig_ask("violations 0"));
	EXPECT_STREQ("absent=1 last=0x310\n", rig_ask("violations 1"));
}

TEST(the_true_least_cycle_threshold_counts_where_the_id_register_errs)
{
	EXPECT_EQ(256, rig_create("erratum").idr[3] & 0xfff);
	EXPECT_STREQ("", enable_core_with("erratum", "TRCCONFIGR=10 TRCCCCTLR=4"));
	EXPECT_STREQ("reserved=1 last=TRCCCCTLR\n",
		     enable_core_with("erratum", "TRCCONFIGR=10 TRCCCCTLR=3"));
}

TEST(power_down_leaves_it_locked_and_full_of_junk)
{
	enable_with("");
	rig_write(ETM + 0x310, 8);
	rig_write(ETM + 0xfa0, 2);
	unit_cpu_power_down(board_unit(0));
	rig_read(ETM + 0x4);
	run_some_code();

	rig_write(ETM + 0x4, 1);
	EXPECT_EQ(0, rig_read(ETM + 0x4));
	EXPECT_EQ(0, rig_read(ETM + 0xfa4));
	EXPECT_EQ(0x23, rig_read(ETM + 0x314));
	EXPECT_NE(0x4b0201, rig_read(ETM + 0x80));
	EXPECT_STREQ("unpowered=1 last=0x004\nlocked=1 last=0x004\nos-locked=4 last=TRCVICTLR\n",
		     rig_ask("violations 0"));
	EXPECT_HAS(rig_ask("stat 0"), " power_downs=1 violations=6\n");
}

TEST(the_os_lock_leaves_only_the_management_registers_open)
{
	static const u32 management[] = { 0x304, 0x310, 0x314, 0xfb4, 0xfb8, 0xfbc, 0xfcc, 0xfe0 };
	static const u32 trace[] = { 0x004, 0x00c, 0x1e0, 0x2a0, 0x400, 0xfa0, 0xfa4 };

	rig_create("a53");
	rig_write(ETM + 0x300, 1);
	for (size_t i = 0; i < ARRAY_SIZE(management); i++)
		rig_read(ETM + management[i]);
	EXPECT_STREQ("", rig_ask("violations 0"));

	for (int pass = 0; pass < 2; pass++) {
		rig_write(ETM + 0x4, 0);
		for (size_t i = 0; i < ARRAY_SIZE(trace); i++)
			rig_read(ETM + trace[i]);
		EXPECT_STREQ("os-locked=8 last=0xfa4\n", rig_ask("violations 0"));
		rig_write(ETM + 0x300, 0);
	}
}

TEST(an_abandoned_unit_is_claimed_and_running)
{
	enable_with("");
	rig_write(ETM + 0x4, 0);
	EXPECT_EQ(3, rig_read(ETM + 0xc));
	EXPECT_STREQ("", rig_ask("set 0 abandon"));
	EXPECT_EQ(0, rig_read(ETM + 0xc));
	EXPECT_HAS(rig_ask("regs 0"), "TRCPRGCTLR=0x1\nTRCPDCR=0x8\nTRCCLAIMCLR=0x2\n");
}

TEST(funnel_ports_and_replicator_filters_gate_the_data)
{
	static const struct {
		u32 ports, filter;
		bool arrives;
	} cases[] = { { 0x2, 0x00, false }, { 0x1, 0x02, false }, { 0x1, 0xfd, true } };

	enable_with("");
	for (enum block block = FUNNEL; block <= ETR; block += 0x1000)
		rig_unlock(block);
	rig_write(ETF + 0x28, 2);
	rig_write(ETF + 0x20, 1);
	rig_write(ETR + 0x4, 0x10000);
	rig_write(ETR + 0x20, 1);
	for (size_t i = 0; i < ARRAY_SIZE(cases); i++) {
		rig_write(FUNNEL, cases[i].ports);
		rig_write(REPLICATOR, cases[i].filter);
		run_some_code();
		EXPECT_EQ(cases[i].arrives, rig_dma_bytes > 0);
	}
}

TEST_HARNESS_MAIN
