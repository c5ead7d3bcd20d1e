// SPDX-License-Identifier: GPL-2.0
/* The registers of the model's PTM and ETMv3.5: their order, their live state, and each mistake. */
#include "lib/test.h"
#include "rig.h"

enum {
	CR = 0x000,
	TRIGGER = 0x008,
	SR = 0x010,
	TSSCR = 0x018,
	TECR2 = 0x01c,
	TEEVR = 0x020,
	TECR1 = 0x024,
	ACVR = 0x040,
	ACTR = 0x080,
	CNTRLDVR = 0x140,
	CNTENR = 0x150,
	CNTRLDEVR = 0x160,
	CNTVR = 0x170,
	SQ12EVR = 0x180,
	SQ13EVR = 0x194,
	SQR = 0x19c,
	SYNCFR = 0x1e0,
	TRACEIDR = 0x200,
	OSLAR = 0x300,
	OSLSR = 0x304,
	PDCR = 0x310,
	PDSR = 0x314,
};

#define PROGRAMMING 0x400
#define IDLE	    0x2
#define KEY	    0xc5acce55
#define ALWAYS_HIGH 0x006f
#define NEVER_HIGH  0x406f
#define A32_B	    0xeafffffe

static void put(u32 offset, u32 value)
{
	rig_write(ETM + offset, value);
}

static u32 get(u32 offset)
{
	return rig_read(ETM + offset);
}

static const char *violations(void)
{
	return rig_ask("violations 0");
}

/* All that trace of everything needs. It stays stopped. */
static void program(void)
{
	rig_unlock(ETM);
	put(OSLAR, 0);
	put(CR, PROGRAMMING);
	put(TRIGGER, NEVER_HIGH);
	put(TEEVR, ALWAYS_HIGH);
	put(TECR1, 1 << 24);
	put(SYNCFR, 0x400);
	put(TRACEIDR, 0x10);
}

static void create(const char *core)
{
	board_create("a15", 1);
	rig_ask(format("set 0 core %s", core));
	program();
}

static const char *enable_with(const char *core, u32 offset, u32 value)
{
	create(core);
	put(offset, value);
	put(CR, 0);
	return violations();
}

/* Counter 1 counts cycles from 100, and the sequencer moves to state 2 at once. */
static void program_triggers(void)
{
	put(CNTRLDVR, 100);
	put(CNTENR, ALWAYS_HIGH);
	put(CNTRLDEVR, NEVER_HIGH);
	for (u32 offset = SQ12EVR; offset <= SQ13EVR; offset += 4)
		put(offset, offset == SQ12EVR ? ALWAYS_HIGH : NEVER_HIGH);
}

static void run_branches(unsigned int count)
{
	struct cpu_instruction branch = { A32_B, 0, SET_A32, ALWAYS };
	struct cpu_context context = { .set = SET_A32 };

	unit_cpu_reached(board_unit(0), 0x1000, context);
	while (count--) {
		unit_cpu_instruction(board_unit(0), 0x1000, branch, true);
		unit_cpu_reached(board_unit(0), 0x1000, context);
	}
}

static void stop(void)
{
	put(CR, PROGRAMMING);
	get(SR);
}

TEST(forbidden_programming_is_counted_by_kind)
{
	EXPECT_STREQ("", enable_with("a15", TRACEIDR, 0x10));
	EXPECT_STREQ("", enable_with("a7", TECR2, 0));
	EXPECT_STREQ("junk=1 last=ETMTECR2\n", enable_with("a7", TRACEIDR, 0x10));
	EXPECT_STREQ("absent=1 last=0x01c\n", enable_with("a15", TECR2, 0));
	EXPECT_STREQ("absent=1 last=0x310\n", enable_with("a9", PDCR, 8));
	EXPECT_STREQ("reserved=1 last=ETMTRACEIDR\n", enable_with("a15", TRACEIDR, 0));
	EXPECT_STREQ("reserved=1 last=ETMTEEVR\n", enable_with("a15", TEEVR, 0x42));
	EXPECT_STREQ("junk=2 last=ETMACTR3\n", enable_with("a15", TEEVR, 0x02));
	EXPECT_STREQ("junk=6 last=ETMSQ13EVR\n", enable_with("a15", TEEVR, 0x51));

	create("a15");
	for (u32 at = 0; at < 8; at += 4) {
		put(ACVR + at, at);
		put(ACTR + at, at ? 0x2001 : 0x1);
	}
	put(TECR1, 1);
	put(CR, 0);
	EXPECT_STREQ("range-halves=1 last=ETMACTR1\n", violations());
}

TEST(a_write_needs_the_programming_bit_and_someone_to_have_waited_for_it)
{
	enable_with("a15", SYNCFR, 0x400);
	put(SYNCFR, 0x200);
	put(CR, PROGRAMMING | 0x100);
	put(SYNCFR, 0x200);
	EXPECT_STREQ("not-idle=3 last=ETMSYNCFR\n", violations());
	EXPECT_EQ(PROGRAMMING, get(CR));
	EXPECT_EQ(0x400, get(SYNCFR));

	EXPECT_EQ(IDLE, get(SR));
	put(SYNCFR, 0x200);
	EXPECT_EQ(0x200, get(SYNCFR));
	put(CR, PROGRAMMING | 1);
	put(SYNCFR, 0x100);
	EXPECT_HAS(violations(), "unpowered=1 last=ETMSYNCFR\n");
}

TEST(live_state_starts_afresh_unless_it_is_written_last)
{
	create("a15");
	program_triggers();
	put(CR, 0);
	run_branches(30);
	stop();
	EXPECT_EQ(70, get(CNTVR));
	EXPECT_EQ(1, get(SQR));

	put(CR, 0);
	stop();
	EXPECT_EQ(100, get(CNTVR));
	EXPECT_EQ(0, get(SQR));

	put(CNTVR, 70);
	put(SQR, 2);
	put(SR, 0x4);
	put(CR, 0);
	stop();
	EXPECT_EQ(70, get(CNTVR));
	EXPECT_EQ(2, get(SQR));
	EXPECT_EQ(0x4 | IDLE, get(SR));

	put(CNTVR, 70);
	put(SQR, 2);
	put(SR, 0x4);
	program_triggers();
	put(TSSCR, 0);
	EXPECT_EQ(100, get(CNTVR));
	EXPECT_EQ(0, get(SQR));
	EXPECT_EQ(IDLE, get(SR));
	EXPECT_STREQ("", violations());
}

TEST(the_os_lock_holds_live_state_where_there_is_one)
{
	create("a15");
	program_triggers();
	put(CR, 0);
	run_branches(30);
	put(OSLAR, KEY);
	EXPECT_EQ(0xa, get(OSLSR));
	EXPECT_EQ(IDLE, get(SR));
	run_branches(30);
	EXPECT_EQ(70, get(CNTVR));
	put(OSLAR, 0);
	run_branches(5);
	stop();
	EXPECT_EQ(65, get(CNTVR));

	create("a9");
	put(CR, 0);
	put(OSLAR, KEY);
	EXPECT_EQ(0, get(OSLSR));
	EXPECT_EQ(0, get(SR));
	EXPECT_EQ(1, get(PDSR));
}

TEST(dormant_mode_wipes_it_and_locks_it)
{
	enable_with("a15", SYNCFR, 0x400);
	get(PDSR);
	EXPECT_EQ(0x01, get(PDSR));
	unit_cpu_power_down(board_unit(0));
	get(CR);
	run_branches(1);
	put(CR, 0);
	EXPECT_STREQ("unpowered=1 last=ETMCR\nlocked=1 last=ETMCR\n", violations());
	EXPECT_EQ(PROGRAMMING | 1, get(CR));
	EXPECT_EQ(0x23, get(PDSR));
	EXPECT_NE(ALWAYS_HIGH, get(TEEVR));
	EXPECT_HAS(rig_ask("stat 0"), "power_downs=1 ");
}

TEST_HARNESS_MAIN
