// SPDX-License-Identifier: GPL-2.0
/* The model's system registers, ETE, TRFCR and TRBE, on board ete with the test as its CPU. */
#include "lib/test.h"
#include "rig.h"

#define UNIT board_etm(0)
#define BASE 0x10000
#define SIZE 0x2000

enum { PRGCTLR = 0x4, STATR = 0xc, CONFIGR = 0x10, EVENTCTL0R = 0x20, RSR = 0x28 };
enum { TSCTLR = 0x30, VICTLR = 0x80 };
enum { ALLOW_USER = 1, ALLOW_KERNEL = 2, ALLOW_VMID = 8, VIRTUAL_TIME = 0x20 };
enum { FILL = 0x19, WRAP = 0x1b, CIRCULAR = 0x1f, STOP_AT_TRIGGER = 0x07 };
enum { STOPPED = 1 << 17, WRAPPED = 1 << 20, TRIGGERED = 1 << 21, INTERRUPT = 1 << 22 };

static const struct cpu_context user = { .vmid = 0x44332211, .in_host = true };
static const struct cpu_context kernel = { .el = 2, .in_host = true };

static void isb(void)
{
	unit_flags(board_unit(0))->synchronised = true;
}

static void enable_buffer(u64 base, u32 mode)
{
	etm_cpu_write(UNIT, TRBSR, 0);
	etm_cpu_write(UNIT, TRBBASER, base);
	etm_cpu_write(UNIT, TRBPTR, base);
	etm_cpu_write(UNIT, TRBLIMITR, (base + SIZE) | mode);
}

/* All that an enable needs, but for TRCRSR. */
static void program_unit(void)
{
	static const u32 zeroed[] = { CONFIGR, EVENTCTL0R, 0x24, 0x2c, TSCTLR, 0x34, 0x84, 0x88 };

	board_create("ete", 1);
	rig_dma_bytes = 0;
	for (size_t i = 0; i < ARRAY_SIZE(zeroed); i++)
		etm_system_write(UNIT, zeroed[i], 0);
	etm_system_write(UNIT, 0x40, 0x10);
	etm_system_write(UNIT, VICTLR, 0x201);
}

static void enable_unit(u32 filter, u32 mode, u32 offset, u32 value)
{
	etm_system_write(UNIT, RSR, 0);
	etm_system_write(UNIT, offset, value);
	etm_cpu_write(UNIT, TRBTRG, 128);
	enable_buffer(BASE, mode);
	etm_cpu_write(UNIT, TRFCR_EL2, filter);
	etm_cpu_os_lock(UNIT, false);
	isb();
	etm_system_write(UNIT, PRGCTLR, 1);
	isb();
}

/* Starts tracing into the buffer, with one more register set. */
static void start(u32 filter, u32 mode, u32 offset, u32 value)
{
	program_unit();
	enable_unit(filter, mode, offset, value);
}

static size_t bytes_from(u32 waypoint, struct cpu_context context)
{
	size_t before = rig_dma_bytes;

	rig_run(4, waypoint, context);
	unit_cpu_vanished(board_unit(0));
	etm_cpu_trace_barrier(UNIT);
	return rig_dma_bytes - before;
}

static bool wrote(const char *bytes, size_t size)
{
	return memmem(rig_dma, rig_dma_bytes, bytes, size);
}

TEST(only_architected_system_registers_are_defined)
{
	static const struct {
		u32 offset;
		bool read, write;
	} cases[] = {
		{ RSR, true, true },
		{ 0x12c, true, true },
		{ 0x400, true, true },
		{ STATR, true, false },
		{ 0x1e0, true, false },
		{ 0xfbc, true, false },
		{ 0x404 },
		{ 0x440 },
		{ 0x300 },
		{ 0x310 },
		{ 0xfb0 },
		{ 0xfe0 },
	};

	board_create("ete", 1);
	for (size_t i = 0; i < ARRAY_SIZE(cases); i++) {
		EXPECT_EQ(cases[i].read, etm_system_decodes(UNIT, cases[i].offset, false));
		EXPECT_EQ(cases[i].write, etm_system_decodes(UNIT, cases[i].offset, true));
	}
	EXPECT_EQ(0, rig_read(ETM + 0x1e0));
	EXPECT_STREQ("accesses=25 power_downs=0 violations=16\n", rig_ask("stat 0"));

	etm_system_write(UNIT, 0x400, 0xffff800012345678);
	EXPECT_EQ(0xffff800012345678, etm_system_read(UNIT, 0x400));

	board_create("quirks", 2);
	EXPECT_TRUE(etm_system_decodes(UNIT, 0x300, true));
	EXPECT_FALSE(etm_system_decodes(UNIT, RSR, true));
}

TEST(an_ete_waits_for_the_cpus_os_lock_and_needs_its_status_register)
{
	program_unit();
	isb();
	etm_system_write(UNIT, PRGCTLR, 1);
	isb();
	EXPECT_EQ(0x12, etm_system_read(UNIT, 0x304));
	EXPECT_EQ(3, etm_system_read(UNIT, STATR));
	etm_cpu_os_lock(UNIT, false);
	EXPECT_EQ(0, etm_system_read(UNIT, STATR));
	EXPECT_STREQ("junk=1 last=TRCRSR\n", rig_ask("violations 0"));
}

static void access_register(u32 offset, bool write)
{
	if (write)
		etm_system_write(UNIT, offset, 0);
	else
		etm_system_read(UNIT, offset);
}

TEST(some_accesses_need_a_context_synchronisation_between_them)
{
	static const struct {
		u32 first, first_writes, second, second_writes;
		const char *violations;
	} cases[] = {
		{ CONFIGR, true, PRGCTLR, true, "unsynchronised=1 last=0x004\n" },
		{ PRGCTLR, true, STATR, false, "unsynchronised=1 last=0x00c\n" },
		{ STATR, false, VICTLR, false, "unsynchronised=1 last=TRCVICTLR\n" },
		{ 0xfa0, true, 0xfa4, false, "unsynchronised=1 last=0xfa4\n" },
		{ CONFIGR, true, VICTLR, true, "" },
	};

	for (size_t i = 0; i < ARRAY_SIZE(cases); i++) {
		for (int synchronise = 0; synchronise < 2; synchronise++) {
			board_create("ete", 1);
			isb();
			access_register(cases[i].first, cases[i].first_writes);
			if (synchronise)
				isb();
			access_register(cases[i].second, cases[i].second_writes);
			EXPECT_STREQ(synchronise ? "" : cases[i].violations,
				     rig_ask("violations 0"));
		}
	}
	EXPECT_TRUE(synchronises((struct cpu_instruction){ .opcode = INSN_ISB }));
	EXPECT_TRUE(synchronises((struct cpu_instruction){ .opcode = INSN_ERET }));
	EXPECT_FALSE(synchronises((struct cpu_instruction){ .opcode = INSN_RET }));
}

TEST(trfcr_allows_each_level_by_itself)
{
	for (u32 filter = 0; filter <= (ALLOW_USER | ALLOW_KERNEL); filter++) {
		start(filter, FILL, CONFIGR, 0);
		EXPECT_EQ(!!(filter & ALLOW_USER), bytes_from(INSN_RET, user) > 0);
		EXPECT_EQ(!!(filter & ALLOW_KERNEL), bytes_from(INSN_RET, kernel) > 0);
		EXPECT_EQ(0, bytes_from(INSN_RET, (struct cpu_context){ .el = 1 }));
		EXPECT_STREQ("", rig_ask("violations 0"));
	}
	etm_cpu_write(UNIT, TRFCR_EL1, ALLOW_VMID);
	EXPECT_STREQ("reserved=1 last=TRFCR_EL1\n", rig_ask("violations 0"));
}

TEST(trfcr_reveals_the_vmid_and_chooses_the_clock)
{
	for (int set = 0; set < 2; set++) {
		start(ALLOW_USER | (set ? ALLOW_VMID | VIRTUAL_TIME : 0), FILL, CONFIGR, 0x8880);
		bytes_from(INSN_RET, user);
		EXPECT_EQ(set, wrote("\x11\x22\x33\x44", 4));
		EXPECT_EQ(set, wrote("\x02\x80\x80\x80\x80\x80\x80\x80\x80\x00", 10));
	}
}

/* A timestamp is asked for in every cycle, and TRCVICTLR shuts out user code. */
TEST(closed_filters_defer_timestamps_unless_the_unit_is_eager)
{
	static const char *const settings[] = { "defaults", "eager_timestamps 1" };
	size_t open[2];

	for (int eager = 0; eager < 2; eager++) {
		program_unit();
		etm_system_write(UNIT, TSCTLR, 1);
		etm_system_write(UNIT, VICTLR, 0x100201);
		rig_ask("set 0 eager_timestamps 1");
		EXPECT_STREQ("", rig_ask(format("set 0 %s", settings[eager])));
		enable_unit(ALLOW_USER | ALLOW_KERNEL | VIRTUAL_TIME, FILL, CONFIGR, 0x800);

		EXPECT_EQ(eager, bytes_from(INSN_RET, user) > 0);
		EXPECT_EQ(eager, wrote("\0\0\0\0\0\0\0\0\0\0\0\x80\x01", 13));
		/* Three blocks end, and each has a timestamp of two bytes. */
		EXPECT_EQ(eager ? 6 : 0, bytes_from(INSN_RET, user));
		bytes_from(INSN_RET, kernel);
		open[eager] = bytes_from(INSN_RET, kernel);
		EXPECT_STREQ("", rig_ask("violations 0"));
	}
	EXPECT_EQ(open[0], open[1]);
}

TEST(an_exception_return_has_no_packet)
{
	size_t plain;

	start(ALLOW_KERNEL, FILL, CONFIGR, 0);
	plain = bytes_from(INSN_RET, kernel);
	start(ALLOW_KERNEL, FILL, CONFIGR, 0);
	EXPECT_EQ(plain, bytes_from(INSN_ERET, kernel));
}

TEST(the_last_bytes_arrive_only_after_a_barrier)
{
	start(ALLOW_USER, FILL, CONFIGR, 0);
	rig_run(4, INSN_RET, user);
	EXPECT_EQ(BASE, etm_cpu_read(UNIT, TRBPTR));
	etm_cpu_trace_barrier(UNIT);
	EXPECT_EQ(BASE + rig_dma_bytes, etm_cpu_read(UNIT, TRBPTR));
	EXPECT_TRUE(wrote("\0\0\0\0\0\0\0\0\0\0\0\x80\x01", 13));
}

TEST(a_full_buffer_stops_interrupts_or_goes_on_as_its_mode_says)
{
	static const struct {
		u32 mode, status;
	} cases[] = {
		{ FILL, WRAPPED | INTERRUPT | STOPPED | 1 },
		{ WRAP, WRAPPED | INTERRUPT },
		{ CIRCULAR, WRAPPED },
	};

	for (size_t i = 0; i < ARRAY_SIZE(cases); i++) {
		start(ALLOW_USER, cases[i].mode, CONFIGR, 0);
		rig_run(SIZE, INSN_RET, user);
		EXPECT_EQ(cases[i].status, etm_cpu_read(UNIT, TRBSR));
		EXPECT_EQ(!!(cases[i].status & INTERRUPT), etm_cpu_is_interrupted(UNIT));
		EXPECT_EQ(cases[i].mode == FILL, rig_dma_bytes == SIZE);
		EXPECT_EQ(BASE + rig_dma_bytes % SIZE, etm_cpu_read(UNIT, TRBPTR));
	}
}

TEST(an_unmapped_page_stops_the_buffer_with_a_fault)
{
	start(ALLOW_USER, FILL, CONFIGR, 0);
	etm_cpu_write(UNIT, TRBLIMITR, 0);
	enable_buffer(RIG_UNMAPPED - 0x1000, FILL);
	rig_run(SIZE, INSN_RET, user);
	EXPECT_EQ(0x1000, rig_dma_bytes);
	EXPECT_EQ(0x90000007 | INTERRUPT | STOPPED, etm_cpu_read(UNIT, TRBSR));
}

TEST(event_0_is_the_buffers_trigger)
{
	start(ALLOW_USER, FILL, EVENTCTL0R, 1);
	rig_run(200, INSN_RET, user);
	EXPECT_EQ(TRIGGERED, etm_cpu_read(UNIT, TRBSR));

	start(ALLOW_USER, STOP_AT_TRIGGER, EVENTCTL0R, 1);
	rig_run(200, INSN_RET, user);
	EXPECT_EQ(TRIGGERED | INTERRUPT | STOPPED | 2, etm_cpu_read(UNIT, TRBSR));
	EXPECT_LE(128, rig_dma_bytes);
	EXPECT_GT(256, rig_dma_bytes);
}

TEST(misuse_of_the_buffer_is_counted)
{
	start(ALLOW_USER, FILL, CONFIGR, 0);
	etm_cpu_write(UNIT, TRBPTR, BASE + 64);
	EXPECT_EQ(BASE, etm_cpu_read(UNIT, TRBPTR));
	EXPECT_STREQ("not-idle=1 last=TRBPTR\n", rig_ask("violations 0"));

	etm_cpu_write(UNIT, TRBLIMITR, 0);
	etm_cpu_write(UNIT, TRBPTR, BASE + 1);
	EXPECT_HAS(rig_ask("violations 0"), "reserved=1 last=TRBPTR\n");
	etm_cpu_write(UNIT, TRBLIMITR, BASE | FILL);
	EXPECT_HAS(rig_ask("violations 0"), "reserved=2 last=TRBPTR\n");
}

TEST(power_down_wipes_the_filter_and_the_buffer)
{
	start(ALLOW_USER, FILL, CONFIGR, 0);
	rig_run(SIZE, INSN_RET, user);
	unit_cpu_power_down(board_unit(0));
	EXPECT_FALSE(etm_cpu_is_interrupted(UNIT));
	EXPECT_HAS(rig_ask("regs 0"), "TRFCR_EL2=0x0\n");
	EXPECT_EQ(0, etm_cpu_read(UNIT, TRBLIMITR) & 1);
	EXPECT_NE(BASE, etm_cpu_read(UNIT, TRBBASER));
	etm_cpu_write(UNIT, TRBLIMITR, (BASE + SIZE) | FILL);
	EXPECT_STREQ("junk=3 last=TRBSR\n", rig_ask("violations 0"));
}

TEST_HARNESS_MAIN
