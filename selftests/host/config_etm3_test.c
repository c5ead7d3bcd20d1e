// SPDX-License-Identifier: GPL-2.0
/* Planning for a PTM or an ETMv3, with no board: what is written, what is said, and what is refused. */
#include "lib/host-test.h"

#define PLAN "etmctl set --dry-run --core cortex-"

/* As "etmcr=0x1000 etmtecr1=0x1". */
static const char *registers(const char *core, const char *options)
{
	return sh(PLAN "%s %s | sed -nE 's|^echo (\\S+) .*/regs/(\\w+) .*|\\2=\\1|p' | xargs", core,
		  options);
}

CASE(a_level_goes_by_the_cpus_mode_where_it_can_and_else_by_address)
{
	EXPECT_STREQ("etmtecr1=0x1 etmacvr2=0xffffffff etmactr1=0x3c00 etmactr2=0x3c00",
		     registers("a15", "--user"));
	EXPECT_STREQ("etmtecr1=0x1 etmacvr2=0xffffffff etmactr1=0x3019 etmactr2=0x3019",
		     registers("a7", "--kernel"));
	EXPECT_STREQ("etmtecr1=0x1 etmacvr2=0xbf000000", registers("a9", "--user"));
	EXPECT_STREQ("etmtecr1=0x1 etmacvr1=0xbf000000 etmacvr2=0xffffffff",
		     registers("a9", "--kernel"));
	EXPECT_HAS(sh(PLAN "a9 --user --exclude 0x1000-0x1fff"),
		   "# traces all but user code at 0x1000-0x1fff, and kernel code\n");
}

CASE(an_exclusion_is_cut_out_of_what_is_included)
{
	EXPECT_STREQ("etmtecr1=0x3 etmacvr1=0x1000 etmacvr2=0x2000 etmacvr3=0x3000 etmacvr4=0x5000",
		     registers("a9", "--range 0x1000-0x4fff --exclude 0x2000-0x2fff"));
	EXPECT_HAS(registers("a9", "--tid 7"), "etmactr2=0x100 etmcidcvr1=0x700 etmcidcmr=0xff");
	EXPECT_REFUSAL(1, "what it includes is also excluded",
		       PLAN "a9 --range 0x1000-0x1fff --exclude 0x0-0x2fff");
}

CASE(what_does_not_fit_is_refused_with_a_count)
{
	EXPECT_REFUSAL(
		1,
		"this needs 10 address comparators (2 for --user, 8 for --start), but the unit has 8",
		PLAN "a15 --user $(seq -f --start=0x%%g0 8)");
	EXPECT_REFUSAL(1, "this needs 3 sequencer transitions (3 for --after), but the unit has 2",
		       PLAN "a7 --after 0x10 --after 0x20 --after 0x30");
	EXPECT_REFUSAL(1, "this needs 1 event (for --event), but the unit has 0",
		       PLAN "a7 --event 0x10");
}

CASE(what_the_unit_cannot_do_is_refused_unless_it_only_saves_a_preset_some_bytes)
{
	EXPECT_REFUSAL(1, "it cannot do --return-stack", PLAN "a7 --return-stack");
	EXPECT_REFUSAL(1, "it cannot do --q-elements all", PLAN "a15 --q-elements all");
	EXPECT_REFUSAL(1, "write --cycles alone", PLAN "a15 --cycles=64");
	EXPECT_REFUSAL(1, "at most 2048 bytes apart", PLAN "a15 --sync 16K");
	EXPECT_REFUSAL(1, "both branch broadcast and the return stack",
		       PLAN "a15 --branch-broadcast --return-stack");
	EXPECT_REFUSAL(1, "its addresses have 32 bits", PLAN "a15 --start 0x100000000");
	EXPECT_REFUSAL(1, "that is kernel code, and --user leaves it out",
		       PLAN "a15 --user --range 0xc0008000-0xc0009000");
	EXPECT_HAS(registers("a7", "--preset coverage"), "etmcr=0xc000 ");
	EXPECT_HAS(registers("a15", "--preset coverage"), "etmcr=0x2000c000 ");
}

TEST_HARNESS_MAIN
