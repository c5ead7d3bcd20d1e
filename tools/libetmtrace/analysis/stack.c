// SPDX-License-Identifier: GPL-2.0
/* Keeps the stacks, and gives each event to that of its thread. */
#include "stack-ranges.h"

/* Where the trace does not follow a stub, its name is all that tells what was called. */
static void show_stub(struct stacks *stacks, struct stack *stack)
{
	struct last_branch *last_branch = &stack->last_branch;
	bool is_jump = last_branch->ending == JUMPS;

	if (!last_branch->stub)
		return;
	frame_enter(&(struct stack_move){ .stacks = stacks,
					  .stack = stack,
					  .site = &(struct site){ .function = last_branch->stub } },
		    (struct frame){ .kind = FRAME_CALL,
				    .return_address = is_jump ? stack_top(stack)->return_address :
								last_branch->end,
				    .is_attached = is_jump });
	*last_branch = (struct last_branch){ .ending = CALLS };
}

static void break_off(struct stacks *stacks, struct stack *stack)
{
	struct last_branch *last_branch = &stack->last_branch;
	bool is_away;

	show_stub(stacks, stack);
	is_away = last_branch->ending == CALLS || last_branch->ending == RETURNS ||
		  (stack->depth && stack_top(stack)->kind == FRAME_EXCEPTION &&
		   !stack_top(stack)->interrupted.is_broken);
	if (stack->activity == RUNNING)
		stack_set_activity(stacks, stack, is_away ? UNTRACED : NOT_KNOWN);
	last_branch->is_broken = true;
}

static struct stack *find_stack(struct stacks *stacks, const struct context *context)
{
	u32 thread = thread_of(context);
	const void *owner = !thread ? context->source : context->task ?: (void *)stacks;
	struct table_entry *entry = table_get(&stacks->by_thread, owner, thread);
	struct stack *stack = entry->item;

	/* With one source after another, a thread's parts are out of order. */
	if (stacks->current && stacks->current->context.source != context->source &&
	    !stacks->analysis->job->in_time_order)
		stacks_finish(stacks);
	if (!stack) {
		stack = alloc(sizeof(*stack));
		stack->context = *context;
		entry->item = stack;
		list_append(&stacks->all, stack);
	}
	return stack;
}

static void switch_to(struct stacks *stacks, const struct context *context)
{
	struct stack *stack = find_stack(stacks, context);
	struct table_entry *latest = table_get(&stacks->by_source, context->source, 0);
	struct stack *before = latest->item;

	if (before && before->context.source == context->source)
		before->is_switched_out = true;
	stack->is_switched_out = false;
	latest->item = stack;

	/* The gap that it left by shows only later, on the CPU that it left. */
	if (stack->context.source != context->source)
		break_off(stacks, stack);
	stack->context = *context;
	stacks->current = stack;
}

/* For an event that shows its thread to be running. */
static struct stack *running_stack(struct stacks *stacks, const struct context *context)
{
	if (!stacks_are_at(stacks, context))
		switch_to(stacks, context);
	stacks->current->context.level = context->level;
	return stacks->current;
}

static void follow_range(struct stacks *stacks, const struct event *range)
{
	struct stack *stack = running_stack(stacks, &range->context);
	struct site site = site_at(&stacks->analysis->functions, range->context.space,
				   range->start);
	struct stack_move move = {
		.stacks = stacks, .stack = stack, .site = &site, .time = range->time
	};

	/* It is a part of the probe's exception, which is not over yet. */
	if (site.function->is_probe_slot && stack->depth)
		return;
	if (!stack_goes_on(stack, site.function, range))
		branch_follow(&move);
	stack_advance(stack, range->time);
	stack_set_activity(stacks, stack, RUNNING);
	if (stack->last_branch.stub == site.function)
		return;
	/* A return can lead into another function than its caller. That is a jump from there. */
	if (stack_top(stack)->running != site.function) {
		stack->last_branch = (struct last_branch){ .end = range->start };
		branch_follow(&move);
	}
	if (site.inlined != stack_top(stack)->inlined)
		inlined_follow(&move);
	stack_pass_range(stack, range);
}

/* What is called from there is inside it, until something returns to the caller. */
static void follow_missing(struct stacks *stacks, struct stack *stack, const struct event *event)
{
	struct site site = site_look_up(&stacks->analysis->functions, event->context.space,
					event->start);

	if (site.function->is_missing) {
		branch_follow(&(struct stack_move){
			.stacks = stacks, .stack = stack, .site = &site, .time = event->time });
		stack->last_branch = (struct last_branch){ .ending = CALLS };
	}
	break_off(stacks, stack);
}

/* Any thread may have run on @source meanwhile, but for those seen to be running elsewhere. */
static void follow_loss(struct stacks *stacks, const struct trace_source *source)
{
	list_for_each(each, &stacks->all) {
		struct stack *stack = *each;

		if (!stack->depth || (stack->context.source != source && !stack->is_switched_out &&
				      stack_top(stack)->kind != FRAME_EXCEPTION))
			continue;
		stack_set_activity(stacks, stack, NOT_KNOWN);
		coroutine_lose_way(stack);
		stack->last_branch.stub = NULL;
		stack->last_branch.is_broken = true;
		stack->last_branch.is_lost = true;
		stack->losses++;
	}
}

static void follow_exception(struct stacks *stacks, struct stack *stack, const struct event *event)
{
	exception_take(&(struct stack_move){ .stacks = stacks,
					     .stack = stack,
					     .time = event->time },
		       event);
	stack_set_activity(stacks, stack, RUNNING);
}

static void follow_switch(struct stacks *stacks, struct stack *stack, const struct event *event)
{
	if (stack->activity != RUNNING || stack->context.source != event->context.source)
		return;
	stack_advance(stack, event->time);
	stack_set_activity(stacks, stack, OFF_CPU);
	/* So that its next range is not passed over as more of the same. */
	stacks->current = NULL;
}

static struct stack *follow_other(struct stacks *stacks, const struct event *event)
{
	const struct context *context = &event->context;
	struct stack *stack;

	if (event->type == EVENT_EXCEPTION || event->type == EVENT_NO_CODE)
		stack = running_stack(stacks, context);
	else
		stack = stacks_are_at(stacks, context) ? stacks->current :
							 find_stack(stacks, context);

	if (event->type == EVENT_EXCEPTION)
		follow_exception(stacks, stack, event);
	else if (event->type == EVENT_NO_CODE)
		follow_missing(stacks, stack, event);
	else if (event->type == EVENT_SWITCHED_OUT)
		follow_switch(stacks, stack, event);
	else if (event->type == EVENT_MARK)
		stack_advance(stack, event->time);
	else if (event->type == EVENT_OVERFLOW || event->type == EVENT_BAD_PACKET)
		follow_loss(stacks, context->source);
	/* The context is that of the last thread there, which may have moved on since. */
	else if (breaks_flow(event) && stack->context.source == context->source)
		break_off(stacks, stack);
	return stack;
}

struct stack *stacks_follow_change(struct stacks *stacks, const struct event *event)
{
	if (event->type == EVENT_RANGES)
		stacks_follow_ranges(stacks, event, NULL);
	else if (event->type == EVENT_RANGE)
		follow_range(stacks, event);
	else
		return follow_other(stacks, event);
	return stacks->current;
}

struct stack *stacks_follow_range(struct stacks *stacks, const struct event *ranges,
				  const struct range *range)
{
	struct event event = event_of_range(ranges, range);

	follow_range(stacks, &event);
	return stacks->current;
}

struct stack *stacks_reach(struct stacks *stacks, const struct event *exception)
{
	struct stack *stack = running_stack(stacks, &exception->context);
	struct site site = site_look_up(&stacks->analysis->functions, exception->context.space,
					exception->start);

	branch_follow(&(struct stack_move){
		.stacks = stacks, .stack = stack, .site = &site, .time = exception->time });
	show_stub(stacks, stack);
	stack->last_branch = (struct last_branch){ .end = exception->start };
	return stack;
}

void stacks_finish(struct stacks *stacks)
{
	list_for_each(each, &stacks->all) {
		struct stack *stack = *each;

		if (stack->last_branch.ending == RETURNS)
			frame_return(&(struct stack_move){ .stacks = stacks, .stack = stack });
		stack->last_branch = (struct last_branch){ .is_broken = true };
		stack_pop_to(stacks, stack, 0);
		stack->last_branch = (struct last_branch){};
	}
	stacks->current = NULL;
}
