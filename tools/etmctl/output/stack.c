// SPDX-License-Identifier: GPL-2.0
/* Keeps the stacks, and gives each event to that of its thread. */
#include "unwind.h"

#define FIRST_CAPACITY 16

void stack_pop_to(struct stacks *stacks, struct stack *stack, size_t depth)
{
	for (; stack->depth > depth; stack->depth--)
		if (stacks->leaving)
			stacks->leaving(stacks, stack, stack_top(stack));
}

void frame_pop(const struct arrival *at)
{
	stack_pop_to(at->stacks, at->stack, at->stack->depth - 1);
}

static void make_room(struct stacks *stacks, struct stack *stack)
{
	struct frame *old = stack->frames;

	if (stack->depth < MAX_CALL_DEPTH) {
		stack->capacity = min_t(size_t, 2 * stack->capacity ?: FIRST_CAPACITY,
					MAX_CALL_DEPTH);
		stack->frames = alloc(stack->capacity * sizeof(*old));
		if (old)
			memcpy(stack->frames, old, stack->depth * sizeof(*old));
		return;
	}
	if (!stacks->was_too_deep)
		list_append(&stacks->output->notes,
			    format("calls went more than %d deep, so their callers were forgotten",
				   MAX_CALL_DEPTH));
	stacks->was_too_deep = true;
	stack_pop_to(stacks, stack, 0);
}

void frame_push(const struct arrival *at, const struct frame *frame)
{
	struct stack *stack = at->stack;

	stack_advance(stack, at->time);
	if (stack->depth == stack->capacity)
		make_room(at->stacks, stack);
	stack->frames[stack->depth++] = *frame;
	if (at->stacks->entered)
		at->stacks->entered(at->stacks, stack, stack_top(stack));
}

void frame_push_call(const struct arrival *at, u64 return_address)
{
	struct function *running = at->site->function;
	struct stack *stack = at->stack;

	if (running->is_setjmp && stack->depth)
		stack_set_landing(stack, return_address);
	frame_push(at,
		   &(struct frame){ function_called_at(&at->stacks->output->functions, at->site),
				    running, return_address, .kind = FRAME_CALL,
				    .level = stack->context.level });
}

void frame_push_running(const struct arrival *at, u64 return_address)
{
	struct function *running = at->site->function;

	if (at->site->is_entry)
		frame_push_call(at, return_address);
	else
		frame_push(at,
			   &(struct frame){ running, running, return_address, .kind = FRAME_FOUND,
					    .level = at->stack->context.level });
}

static struct stack *find_stack(struct stacks *stacks, const struct context *context)
{
	u32 thread = thread_of(context);
	const void *owner = !thread ? context->source : context->task ?: (void *)stacks;
	struct entry *entry = table_entry(&stacks->by_thread, owner, thread);
	struct stack *stack = entry->item;

	/* With one source after another, a thread's parts are out of order. */
	if (stacks->current && stacks->current->context.source != context->source &&
	    !stacks->output->job.in_time_order)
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

	/* The gap that it left by shows only later, on the CPU that it left. */
	stack->trail.is_broken |= stack->context.source != context->source;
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
	struct site site = site_at(&stacks->output->functions, range->context.space, range->start);

	if (!stack_goes_on(stack, site.function, range))
		branch_follow(&(struct arrival){ stacks, stack, &site, range->time });
	stack_pass_range(stack, range);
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
		exception_take(&(struct arrival){ stacks, stack, .time = event->time }, event);
	else if (event->type == EVENT_MARK)
		stack_advance(stack, event->time);
	/* The context is that of the last thread there, which may have moved on since. */
	else if (breaks_flow(event) && stack->context.source == context->source)
		stack->trail.is_broken = true;
	return stack;
}

struct stack *stacks_follow_change(struct stacks *stacks, const struct event *event)
{
	if (event->type != EVENT_RANGE)
		return follow_other(stacks, event);
	follow_range(stacks, event);
	return stacks->current;
}

struct stack *stacks_reach(struct stacks *stacks, const struct event *exception)
{
	struct stack *stack = running_stack(stacks, &exception->context);
	struct site site = site_look_up(&stacks->output->functions, exception->context.space,
					exception->start);

	branch_follow(&(struct arrival){ stacks, stack, &site, exception->time });
	stack->trail = (struct trail){ exception->start };
	return stack;
}

void stacks_finish(struct stacks *stacks)
{
	list_for_each(each, &stacks->all) {
		stack_pop_to(stacks, *each, 0);
		(*each)->trail = (struct trail){};
	}
	stacks->current = NULL;
}
