// SPDX-License-Identifier: GPL-2.0
/* When calls begin and end, where exceptions come between a branch and its target. */
#include "analysis/counts.h"
#include "analysis/stack.h"
#include "decoding/fake.h"
#include "lib/host-test.h"

#define BASE	0x1000
#define CALLER	BASE
#define CALLEE	(BASE + 0x10)
#define SKIPPER (BASE + 0x20)
#define LOOPER	(BASE + 0x2c)
#define SLOT	0x9000
#define TID	7

#define BL(distance) (0x94000000 | (u32)(distance) % BIT(26))

static const u32 code[] = {
	NOP, BL(3), NOP, B_NE(-3), NOP, B_NE(2), NOP, RET, B_NE(2), NOP, RET, BL(-3), B_NE(-1),
};

struct changes {
	struct stacks stacks;
	struct strings list;
};

static void note_change(struct stacks *stacks, const struct stack *stack, const struct frame *frame,
			char sign)
{
	if (frame->kind != FRAME_EXCEPTION)
		list_append(&((struct changes *)stacks)->list,
			    format("%c%s@%llu", sign, frame->function->name, stack->time));
}

static void entered(struct stacks *stacks, struct stack *stack, struct frame *frame)
{
	note_change(stacks, stack, frame, '+');
}

static void leaving(struct stacks *stacks, struct stack *stack, struct frame *frame)
{
	note_change(stacks, stack, frame, '-');
}

static int take(struct consumer *self, const struct event *event)
{
	stacks_follow((struct stacks *)self, event);
	return 0;
}

static struct program *the_program(void)
{
	struct code all = {};

	list_append(&all.segments, (struct segment){ .address = BASE,
						     .bytes = { .data = (const u8 *)code,
								.size = sizeof(code) } });
	list_append(&all.symbols,
		    (struct symbol){ .name = "caller", .address = CALLER, .size = 0x10 });
	list_append(&all.symbols,
		    (struct symbol){ .name = "callee", .address = CALLEE, .size = 0x10 });
	list_append(&all.symbols,
		    (struct symbol){ .name = "skipper", .address = SKIPPER, .size = 0xc });
	list_append(&all.symbols,
		    (struct symbol){ .name = "looper", .address = LOOPER, .size = 8 });
	return program_of_code("fake", &all);
}

static struct analysis *analysis_of(struct writer *writer)
{
	struct analysis *analysis = alloc(sizeof(*analysis));
	struct capture *capture = alloc(sizeof(*capture));

	capture->clock.rate = NS_PER_SECOND;
	freeze_add_watch(&capture->freeze, "a slow call");
	fake_exec(capture, 1, TID, the_program());
	fake_source(capture, PROTOCOL_ETM4, CONFIGR_CID | CONFIGR_TS,
		    fake_buffer(writer_bytes(writer), false));
	analysis->job = job_for(capture);
	analysis->job->wants_times = true;
	return analysis;
}

/* Each entry to a function and each exit, with its time. */
static const char *changes_in(struct writer *writer)
{
	struct changes changes = { .stacks = { .consumer.take = take,
					       .analysis = analysis_of(writer),
					       .entered = entered,
					       .leaving = leaving } };

	if (decode(changes.stacks.analysis->job, &changes.stacks.consumer))
		fail_case("%s", error_text());
	stacks_finish(&changes.stacks);
	return join(&changes.list, " ", " ");
}

/* As the summary counts them, which is without stacks. */
static u64 calls_in(struct writer *writer, const char *name)
{
	struct counts counts;

	counts_init(&counts, analysis_of(writer));
	if (decode(counts.analysis->job, &counts.consumer))
		fail_case("%s", error_text());
	list_for_each(function, &counts.analysis->functions.all)
		if (same((*function)->name, name))
			return (*function)->counts.calls;
	return 0;
}

static void resume(struct writer *writer, u64 address, u64 time)
{
	if (!writer->bytes.count)
		send_sync(writer);
	send_trace_on(writer);
	send_context(writer, address, 0, TID);
	send_timestamp(writer, time);
}

static void interrupt(struct writer *writer, unsigned int type, u64 address, u64 time)
{
	send_exception(writer, type, address, false);
	send_timestamp(writer, time);
}

/* The caller is not traced. */
static void send_interrupted_return(struct writer *writer)
{
	resume(writer, CALLEE, 100);
	send_atoms(writer, "NE");
	send_address(writer, CALLER + 8);
	interrupt(writer, EXCEPTION_IRQ, CALLER + 8, 200);
}

CASE(a_call_ends_at_its_return_if_an_interrupt_is_the_last_thing_in_its_window)
{
	struct writer writer = {};

	send_interrupted_return(&writer);
	resume(&writer, CALLEE, 9000);
	send_atoms(&writer, "NE");
	EXPECT_STREQ("+callee@100 -callee@200 +callee@9000 -callee@9000", changes_in(&writer));
}

CASE(it_does_too_if_another_is_the_first_thing_in_the_next)
{
	struct writer writer = {};

	send_interrupted_return(&writer);
	resume(&writer, CALLEE, 9000);
	interrupt(&writer, EXCEPTION_IRQ, CALLEE, 9000);
	resume(&writer, CALLEE, 9100);
	send_atoms(&writer, "NE");
	EXPECT_STREQ("+callee@100 -callee@200 +callee@9100 -callee@9100", changes_in(&writer));
}

/*
 * The kernel steps the first instruction in a slot, and emulates the return. After an interrupt at
 * either, the probe's own exception is not traced, since nothing traced has run before it.
 */
static void send_probed_call(struct writer *writer, unsigned int at_entry, unsigned int at_return)
{
	resume(writer, CALLER, 100);
	send_atoms(writer, "E");
	interrupt(writer, at_entry, CALLEE, 100);
	resume(writer, SLOT, 200);
	interrupt(writer, EXCEPTION_BREAKPOINT, SLOT + 4, 200);
	resume(writer, CALLEE + 4, 300);
	send_atoms(writer, "N");
	interrupt(writer, at_return, CALLEE + 12, 400);
	resume(writer, CALLER + 8, 500);
	send_atoms(writer, "E");
}

CASE(a_call_begins_and_ends_under_probes_even_if_interrupts_hide_them)
{
	static const unsigned int types[] = { EXCEPTION_BREAKPOINT, EXCEPTION_IRQ };

	for (size_t i = 0; i < 4; i++) {
		struct writer writer = {};

		send_probed_call(&writer, types[i / 2], types[i % 2]);
		EXPECT_STREQ("+caller@100 +callee@300 -callee@500 -caller@500", changes_in(&writer))
		TH_LOG("in round %zu", i);
		EXPECT_EQ(1, calls_in(&writer, "callee")) TH_LOG("in round %zu", i);
	}
}

/* Both are emulated, so none of its instructions is in the trace. */
CASE(a_call_that_branches_from_its_entry_to_its_return_is_seen)
{
	struct writer writer = {};

	resume(&writer, LOOPER, 100);
	send_atoms(&writer, "E");
	interrupt(&writer, EXCEPTION_BREAKPOINT, SKIPPER, 100);
	resume(&writer, LOOPER + 4, 200);
	send_atoms(&writer, "E");
	interrupt(&writer, EXCEPTION_IRQ, LOOPER, 300);
	EXPECT_STREQ("+looper@100 +skipper@200 -skipper@200 -looper@300", changes_in(&writer));
	EXPECT_EQ(1, calls_in(&writer, "skipper"));
}

CASE(a_call_that_is_only_interrupted_at_its_entry_counts_once)
{
	struct writer writer = {};

	resume(&writer, CALLER, 100);
	send_atoms(&writer, "E");
	interrupt(&writer, EXCEPTION_IRQ, CALLEE, 100);
	resume(&writer, CALLEE, 200);
	send_atoms(&writer, "N");
	interrupt(&writer, EXCEPTION_BREAKPOINT, CALLEE + 12, 300);
	EXPECT_EQ(1, calls_in(&writer, "callee"));
}

CASE(other_missing_code_is_still_shown)
{
	struct writer writer = {};

	resume(&writer, CALLER, 100);
	send_atoms(&writer, "E");
	interrupt(&writer, EXCEPTION_BREAKPOINT, CALLEE, 100);
	resume(&writer, SLOT, 200);
	send_atoms(&writer, "E");
	EXPECT_HAS(changes_in(&writer), "[no code]");
}

TEST_HARNESS_MAIN
