// SPDX-License-Identifier: GPL-2.0
#include "output.h"

/* The last range that ran at some level: what the next one follows from. */
struct last_range {
	enum ending ending;
	u64 end;
	bool seen;
};

/* A call's return address, or else what an exception interrupted. */
struct frame {
	u64 return_address;
	bool is_exception;
	struct last_range interrupted;
};

struct stack {
	u32 thread;
	u8 level;
	LIST(struct frame) frames;
	struct last_range last;
	/* Something untraced may have run since the last range. */
	bool after_gap;
};

struct call_stacks {
	const struct code *code;
	LIST(struct stack) all;
	struct stack *current;
};

struct call_stacks *stacks_create(const struct code *code)
{
	struct call_stacks *stacks = alloc(sizeof(*stacks));

	stacks->code = code;
	return stacks;
}

size_t stacks_depth(const struct call_stacks *stacks)
{
	return stacks->current ? stacks->current->frames.count : 0;
}

static bool is_for(const struct stack *stack, const struct context *context)
{
	return stack->thread == context->thread && stack->level == context->level;
}

static struct stack *stack_for(struct call_stacks *stacks, const struct context *context)
{
	if (stacks->current && is_for(stacks->current, context))
		return stacks->current;
	list_for_each(stack, &stacks->all)
		if (is_for(stack, context))
			return stack;
	list_append(&stacks->all, (struct stack){ context->thread, context->level });
	return &stacks->all.at[stacks->all.count - 1];
}

/* Covers returns from untraced callees, and those that skip frames. */
static bool unwind_to(struct stack *stack, u64 address)
{
	for (size_t i = stack->frames.count; i--;) {
		if (!stack->frames.at[i].is_exception &&
		    stack->frames.at[i].return_address == address) {
			stack->frames.count = i;
			return true;
		}
	}
	return false;
}

static void return_from_exception(struct stack *stack)
{
	stack->last = (struct last_range){};
	while (stack->frames.count) {
		const struct frame *frame = &stack->frames.at[--stack->frames.count];

		if (frame->is_exception) {
			stack->last = frame->interrupted;
			return;
		}
	}
}

static bool begins_call(const struct code *code, struct stack *stack, u64 start, struct call *call)
{
	const struct symbol *function = code_symbol_at(code, start);
	bool at_entry = function && function->address == start;
	const struct last_range *last = &stack->last;

	if (last->ending == RETURNS && !unwind_to(stack, start) && stack->frames.count &&
	    !stack->frames.at[stack->frames.count - 1].is_exception)
		stack->frames.count--;
	else if (last->ending != RETURNS && stack->after_gap && !at_entry &&
		 unwind_to(stack, start))
		return false;

	*call = (struct call){ function, stack->frames.count };
	if (last->ending == CALLS)
		return at_entry || !stack->after_gap;
	/* A loop may begin at a function's first instruction. */
	return at_entry && !(last->seen && last->ending == JUMPS &&
			     code_symbol_at(code, last->end - 1) == function);
}

bool stacks_follow(struct call_stacks *stacks, const struct event *event, struct call *call)
{
	struct stack *stack;
	bool is_call;

	if (event->type == EVENT_GAP || event->type == EVENT_NO_CODE ||
	    event->type == EVENT_OVERFLOW || event->type == EVENT_BAD_PACKET)
		list_for_each(each, &stacks->all)
			each->after_gap = true;
	if (event->type != EVENT_RANGE && event->type != EVENT_EXCEPTION)
		return false;

	stack = stack_for(stacks, &event->context);
	stacks->current = stack;
	if (event->type == EVENT_EXCEPTION) {
		/* A handler runs at its own level, so only the kernel's stack is interrupted. */
		if (stack->level) {
			list_append(&stack->frames, (struct frame){ 0, true, stack->last });
			stack->last = (struct last_range){};
		}
		return false;
	}

	is_call = begins_call(stacks->code, stack, event->start, call);
	stack->after_gap = false;
	stack->last = (struct last_range){ event->ending, event->end, true };
	if (event->ending == CALLS)
		list_append(&stack->frames, (struct frame){ event->end });
	else if (event->ending == RETURNS_FROM_EXCEPTION)
		return_from_exception(stack);
	return is_call;
}
