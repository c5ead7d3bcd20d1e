// SPDX-License-Identifier: GPL-2.0
/*
 * Stacks for coroutines. Trace has no stack pointer, so a switch puts the frames aside, and
 * the returns that follow show whose they were. Until they do, the coroutine is unknown.
 */
#include "unwind.h"

/* For each process. Stacks that are alike share one. */
#define MAX_SUSPENDED 256
#define MAX_RETURNS   32

struct suspended {
	struct frame *frames;
	size_t depth;
	size_t capacity;
	/* How many coroutines wait there; 0 if it is free. */
	u64 count;
	u64 age;
};

struct coroutines {
	struct suspended at[MAX_SUSPENDED];
	size_t count;
	u64 switches;
};

/* Where a thread has landed since its last switch. */
struct resumption {
	u64 addresses[MAX_RETURNS];
	size_t count;
	const struct function *first;
	/* Otherwise only the last address is known. */
	bool is_whole;
};

static struct coroutines *coroutines_of(const struct stack_move *at)
{
	const struct context *context = &at->stack->context;
	const void *process = context->task ? (void *)context->task->process : context->space;
	struct table_entry *entry = table_get(&at->stacks->coroutines, process, 0);

	entry->item = entry->item ?: alloc(sizeof(struct coroutines));
	return entry->item;
}

static bool are_alike(const struct frame *a, const struct frame *b, size_t depth)
{
	while (depth--)
		if (a[depth].function != b[depth].function ||
		    a[depth].return_address != b[depth].return_address)
			return false;
	return true;
}

/* One that is like @stack, or else a free one, or else that which has waited longest. */
static struct suspended *place_for(struct coroutines *all, const struct stack *stack)
{
	struct suspended *oldest = NULL;

	list_for_each(each, all) {
		if (each->count && each->depth == stack->depth &&
		    are_alike(each->frames, stack->frames, stack->depth))
			return each;
		if (!oldest || (oldest->count && (!each->count || each->age < oldest->age)))
			oldest = each;
	}
	if (!oldest || (oldest->count && all->count < MAX_SUSPENDED))
		oldest = &all->at[all->count++];
	oldest->count = 0;
	return oldest;
}

static void suspend(const struct stack_move *at)
{
	struct coroutines *all = coroutines_of(at);
	struct stack *stack = at->stack;
	struct suspended *saved = place_for(all, stack);

	if (saved->capacity < stack->depth) {
		saved->capacity = 2 * stack->depth;
		saved->frames = alloc(saved->capacity * sizeof(*saved->frames));
	}
	memcpy(saved->frames, stack->frames, stack->depth * sizeof(*saved->frames));
	saved->depth = stack->depth;
	saved->count++;
	saved->age = all->switches++;

	/* These calls have not ended. */
	stack->last_branch = (struct last_branch){ .is_broken = true };
	stack_pop_to(at->stacks, stack, 0);
	stack->last_branch.is_broken = false;
}

/* How many of @frames are left once those up to @depth have returned to @address; or 0. */
static size_t return_to(const struct frame *frames, size_t depth, u64 address)
{
	for (; depth; depth--) {
		const struct frame *frame = &frames[depth - 1];

		if (frame->return_address == address)
			return depth_after_return(frames, depth);
		if (frame->return_address && !frame->is_attached)
			break;
	}
	return 0;
}

/* swapcontext() goes on inside itself, and others in their callers. */
static size_t land_in(const struct suspended *saved, const struct resumption *resumption)
{
	size_t floor = depth_after_return(saved->frames, saved->depth);

	for (size_t depth = saved->depth; depth > floor; depth--)
		if (saved->frames[depth - 1].running == resumption->first)
			return depth;
	return return_to(saved->frames, saved->depth, resumption->addresses[0]);
}

/* How deep @saved would now be, if it is the one that was resumed; 0 if it cannot be. */
static size_t depth_if_resumed(const struct suspended *saved, const struct resumption *resumption)
{
	size_t depth = 0;

	if (!resumption->is_whole) {
		for (size_t i = saved->depth; i && !depth; i--)
			depth = return_to(saved->frames, i, resumption->addresses[0]);
		return depth;
	}
	depth = land_in(saved, resumption);
	for (size_t i = 1; i < resumption->count && depth; i++)
		depth = return_to(saved->frames, depth, resumption->addresses[i]);
	return depth;
}

/* Returns NULL unless all that fit have the same frames left. */
static struct suspended *find_resumed(const struct stack_move *at, size_t *depth, bool *any_fits)
{
	struct suspended *found = NULL;

	*any_fits = false;
	list_for_each(each, coroutines_of(at)) {
		size_t left = each->count ? depth_if_resumed(each, at->stack->resumption) : 0;

		if (!left)
			continue;
		*any_fits = true;
		if (found && (left != *depth || !are_alike(found->frames, each->frames, left)))
			return NULL;
		found = each;
		*depth = left;
	}
	return found;
}

static void restore(const struct stack_move *at, const struct suspended *saved, size_t depth)
{
	stack_pop_to(at->stacks, at->stack, 0);
	for (size_t i = 0; i < depth; i++) {
		struct frame frame = saved->frames[i];

		/* Each was counted when it was called. */
		if (frame.kind == FRAME_CALL)
			frame.kind = FRAME_FOUND;
		frame.tag = 0;
		at->stack->has_landings |= frame.landing != 0;
		frame_push(at, &frame);
	}
}

void coroutine_return(const struct stack_move *at)
{
	struct resumption *resumption = at->stack->resumption;
	struct stacks *stacks = at->stacks;
	struct suspended *saved;
	size_t depth = 0;
	bool any_fits;

	resumption->is_whole &= resumption->count < MAX_RETURNS;
	if (!resumption->is_whole)
		resumption->count = 0;
	resumption->addresses[resumption->count++] = at->site->address;

	saved = find_resumed(at, &depth, &any_fits);
	if (saved) {
		saved->count -= resumption->is_whole;
		restore(at, saved, depth);
	} else {
		stacks->unknown_coroutine = stacks->unknown_coroutine ?:
						    function_named("[unknown coroutine]");
		if (!at->stack->depth)
			frame_push(at, &(struct frame){ .function = stacks->unknown_coroutine,
							.kind = FRAME_UNKNOWN });
		frame_push_running(at, 0);
	}
	resumption->is_whole &= any_fits && !saved;
}

void coroutine_lose_way(struct stack *stack)
{
	if (stack->resumption)
		stack->resumption->is_whole = false;
}

bool coroutine_switch(const struct stack_move *at)
{
	struct stack *stack = at->stack;
	const struct function *switcher = stack_top(stack)->running;
	u64 from = stack->last_branch.end - INSTRUCTION_SIZE;
	bool begins = at->site->is_entry || stack->last_branch.ending == CALLS;

	if (stack->context.level || !stack->context.is_a64 || at->site->function == switcher ||
	    space_place_of(stack->context.space, from).address - switcher->address <
		    switcher->stack_switch ||
	    depth_of_landing(at))
		return false;

	suspend(at);
	stack->resumption = stack->resumption ?: alloc(sizeof(*stack->resumption));
	*stack->resumption = (struct resumption){ .first = at->site->function,
						  .is_whole = !begins };
	if (begins)
		frame_push_call(at, 0);
	else
		coroutine_return(at);
	return true;
}
