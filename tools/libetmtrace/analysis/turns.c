// SPDX-License-Identifier: GPL-2.0
/* Picks one thread's own ranges out of the events, and says where each does not follow the last. */
#include "turns.h"

/* A stack's tag is how many interruptions it has. */
static void entered(struct stacks *stacks, struct stack *stack, struct frame *frame)
{
	stack->tag += frame_is_interruption(frame);
	frame->function->counts.calls += frame->kind == FRAME_CALL;
}

static void leaving(struct stacks *stacks, struct stack *stack, struct frame *frame)
{
	stack->tag -= stack->tag && frame_is_interruption(frame);
}

/* A recorded command's path is in its program, although the kernel runs first. */
static bool may_begin(const struct turns *turns, const struct event *range)
{
	const struct decode_job *job = turns->stacks.analysis->job;

	return job->cuts || !job->capture->threads.count || !range->context.level;
}

static void add_turn(struct turns *turns, struct turn turn)
{
	if (turns->take)
		turns->take(turns, &turn);
	turns->count++;
}

static void take_range(struct turns *turns, const struct stack *stack, const struct event *range)
{
	struct site site = site_at(&turns->stacks.analysis->functions, range->context.space,
				   range->start);
	struct linked_address start = { site.function->program, range->start - site.bias };

	if (turns->lacks_code || stack->losses != turns->losses)
		add_turn(turns, (struct turn){ .is_loss = true });
	else if (range->start != turns->end)
		add_turn(turns, (struct turn){ .from = turns->from, .to = start });
	turns->lacks_code = false;
	turns->losses = stack->losses;
	turns->end = range->end;
	turns->from = (struct linked_address){ start.program, range->end - site.bias };
	if (turns->reach)
		turns->reach(turns, stack, range);
}

static int take(struct consumer *self, const struct event *event)
{
	struct turns *turns = (struct turns *)self;
	const struct stack *stack = stacks_follow(&turns->stacks, event);

	if (!turns->stack && event->type == EVENT_RANGE && may_begin(turns, event)) {
		turns->stack = stack;
		turns->level = event->context.level;
		turns->interruptions = stack->tag;
		turns->losses = stack->losses;
	}
	if (!turns->stack || event->context.level != turns->level)
		return 0;
	if (stack != turns->stack)
		turns->has_other_threads |= event->type == EVENT_RANGE;
	else if (event->type == EVENT_RANGE && stack->tag <= turns->interruptions)
		take_range(turns, stack, event);
	else if (event->type == EVENT_NO_CODE && stack->tag <= turns->interruptions)
		turns->lacks_code = true;
	return 0;
}

struct consumer *turns_begin(struct turns *turns)
{
	turns->stacks.consumer.take = take;
	turns->stacks.entered = entered;
	turns->stacks.leaving = leaving;
	return &turns->stacks.consumer;
}
