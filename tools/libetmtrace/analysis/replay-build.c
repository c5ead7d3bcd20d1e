// SPDX-License-Identifier: GPL-2.0
/* Decodes a process once, and stores each thread's ranges with their callers. */
#include "decode/freeze-event.h"
#include "replay.h"
#include "stack.h"

/* A stack's data. A frame's tag is @first_tag plus its place in the block's callers. */
struct writer {
	struct stored_thread *thread;
	struct path_block block;
	/* The block's lists are filled over and over, so each has a count of its own. */
	size_t nr_ranges;
	size_t nr_callers;
	u64 first_tag;

	/* Since its last range: where an exception was to return to, or 0; and whether trace broke off. */
	u64 resumes_at;
	bool is_broken;
	u64 losses;
	/* The last range is only the instruction that may have stopped the recording. */
	bool ends_in_freeze;
};

struct builder {
	struct stacks stacks;
	struct replay *replay;
	LIST(struct writer *) writers;
	u64 order;
	/* The last that was found to agree with the replay's; or NULL. */
	const struct mapping *known;
};

static u32 add_caller(struct writer *writer, struct stored_caller caller)
{
	list_set(&writer->block.callers, writer->nr_callers, caller);
	return writer->nr_callers++;
}

static struct writer *writer_of(struct builder *builder, struct stack *stack)
{
	struct writer *writer = stack->data;

	if (!writer) {
		writer = stack->data = alloc(sizeof(*writer));
		writer->thread = alloc(sizeof(*writer->thread));
		writer->thread->tid = thread_of(&stack->context);
		writer->first_tag = 1;
		list_append(&builder->writers, writer);
	}
	return writer;
}

static int flush(struct builder *builder, struct writer *writer)
{
	struct path_block block = { .ranges = { writer->block.ranges.at, writer->nr_ranges },
				    .callers = { writer->block.callers.at, writer->nr_callers } };

	writer->first_tag += writer->nr_callers;
	writer->nr_ranges = writer->nr_callers = 0;
	return block.ranges.count ? path_store_add(builder->replay->store, writer->thread, &block) :
				    0;
}

/* A frame that was jumped to returns where the one below would. One that was found has no caller. */
static u32 callers_of(struct writer *writer, struct stack *stack)
{
	size_t known = stack->depth;
	u32 caller = 0;

	if (!writer->nr_callers)
		add_caller(writer, (struct stored_caller){});
	while (known && stack->frames[known - 1].tag < writer->first_tag)
		known--;
	if (known)
		caller = stack->frames[known - 1].tag - writer->first_tag;

	for (struct frame *frame = stack->frames + known; frame < stack->frames + stack->depth;
	     frame++) {
		if (!frame->is_attached && frame->return_address)
			caller =
				add_caller(writer,
					   (struct stored_caller){
						   .return_address = frame->return_address,
						   .caller = caller,
						   .depth = writer->block.callers.at[caller].depth +
							    1 });
		else if (!frame->is_attached && frame->kind != FRAME_CALL)
			caller = 0;
		frame->tag = writer->first_tag + caller;
	}
	return caller;
}

static bool follows_gap(const struct writer *writer, const struct stack *stack, u64 start)
{
	if (stack->losses != writer->losses)
		return true;
	/* The kernel steps back to repeat a system call. */
	return writer->resumes_at ? writer->resumes_at - start > INSTRUCTION_SIZE :
				    writer->is_broken;
}

static int add_range(struct builder *builder, struct stack *stack, u64 start, u64 end,
		     bool is_freeze)
{
	struct writer *writer = writer_of(builder, stack);
	struct stored_range range = { .start = start, .order = builder->order++ };

	/* The kernel has emulated the instruction that trapped. */
	if (writer->resumes_at && start == writer->resumes_at + INSTRUCTION_SIZE)
		range.start = writer->resumes_at;
	range.instructions = (end - range.start) / INSTRUCTION_SIZE;
	range.follows_gap = follows_gap(writer, stack, range.start);

	/* The thread went on, so that was an earlier exception at the same place. */
	if (writer->ends_in_freeze)
		range.follows_gap |= writer->block.ranges.at[--writer->nr_ranges].follows_gap;
	if (writer->nr_ranges == RANGES_IN_A_BLOCK && flush(builder, writer))
		return FAILED;
	range.caller = callers_of(writer, stack);
	list_set(&writer->block.ranges, writer->nr_ranges, range);
	writer->nr_ranges++;
	writer->resumes_at = 0;
	writer->is_broken = false;
	writer->losses = stack->losses;
	writer->ends_in_freeze = is_freeze;
	return 0;
}

/* Before an exec, or in a library that has been unloaded, other code had these addresses. */
static bool is_in_final_code(struct builder *builder, const struct event *event)
{
	const struct mapping *then = space_mapping_at(event->context.space, event->start), *final;

	if (!then || !event->context.is_a64 || then == builder->known)
		return then && event->context.is_a64;
	final = space_mapping_at(builder->replay->space, event->start);
	if (!final || final->program != then->program || final->bias != then->bias)
		return false;
	builder->known = then;
	return true;
}

static int take_exception(struct builder *builder, const struct event *event)
{
	const struct freeze *freeze = &builder->stacks.analysis->job->capture->freeze;
	struct writer *writer;

	if (freeze->cause && !freeze->at_delivery && may_be_freeze(freeze, event) &&
	    is_in_final_code(builder, event) &&
	    add_range(builder, stacks_reach(&builder->stacks, event), event->start,
		      event->start + INSTRUCTION_SIZE, true))
		return FAILED;
	writer = writer_of(builder, stacks_follow(&builder->stacks, event));
	if (!writer->is_broken && !writer->resumes_at)
		writer->resumes_at = event->start;
	return 0;
}

static int take(struct consumer *self, const struct event *event)
{
	struct builder *builder = (struct builder *)self;
	struct stack *stack;

	if (event->type == EVENT_EXCEPTION && !event->context.level)
		return take_exception(builder, event);
	stack = stacks_follow(&builder->stacks, event);
	if (event->context.level || !(event->type == EVENT_RANGE || breaks_flow(event)))
		return 0;
	if (event->type == EVENT_RANGE && is_in_final_code(builder, event))
		return add_range(builder, stack, event->start, event->end, false);

	writer_of(builder, stack)->is_broken = true;
	if (event->type != EVENT_GAP)
		writer_of(builder, stack)->resumes_at = 0;
	return 0;
}

static int finish_thread(struct builder *builder, struct writer *writer, u64 *latest)
{
	struct stored_thread *thread = writer->thread;
	struct replay *replay = builder->replay;
	struct stored_range last = writer->block.ranges.at[writer->nr_ranges - 1];
	struct position end = { thread, thread->nr_ranges + writer->nr_ranges - 1,
				last.instructions - 1 };

	if (flush(builder, writer))
		return FAILED;
	/* gdb takes 0 for "any thread". */
	thread->tid = thread->tid ?: replay->threads.count + 1;
	list_append(&replay->threads, thread);
	if (!replay->first.thread ||
	    thread->blocks.at[0].first_order < replay->first.thread->blocks.at[0].first_order)
		replay->first = (struct position){ .thread = thread };
	if (last.order >= *latest) {
		*latest = last.order;
		replay->last = end;
	}
	if (writer->ends_in_freeze)
		replay->now = end;
	return 0;
}

int replay_build(struct replay *replay, struct analysis *analysis, const struct space *space)
{
	struct builder builder = { .stacks = { .consumer.take = take, .analysis = analysis },
				   .replay = replay };
	u64 latest = 0;

	*replay = (struct replay){ .store = path_store_create(), .space = space };
	if (!replay->store || decode(analysis->job, &builder.stacks.consumer))
		return FAILED;
	list_for_each(writer, &builder.writers)
		if ((*writer)->nr_ranges && finish_thread(&builder, *writer, &latest))
			return FAILED;
	if (!replay->threads.count)
		return fail(
			"the trace has no 64-bit user code of that process, which is all that can be replayed");
	if (!replay->now.thread)
		replay->now = replay->last;
	return 0;
}
