// SPDX-License-Identifier: GPL-2.0
/* What exceptions, signals and execs do to a stack. */
#include "unwind.h"

void exception_resume(const struct stack_move *at)
{
	struct stack *stack = at->stack;

	stack_advance(stack, at->time);
	stack->last_branch = stack_top(stack)->interrupted;
	if (stack->last_branch.ending == FALLS_THROUGH)
		stack->last_branch.end = at->site->address;
	frame_pop(at);
}

/* The kernel may also repeat a system call, or step over an instruction that it emulated. */
static bool comes_back_to(const struct frame *frame, u64 address)
{
	if (frame->number == EXCEPTION_CALL && frame->return_address - address <= INSTRUCTION_SIZE)
		return true;
	if (frame->number == EXCEPTION_TRAP && address - frame->return_address <= INSTRUCTION_SIZE)
		return true;
	return address == frame->return_address;
}

bool exception_is_over(const struct stack_move *at)
{
	const struct frame *top = stack_top(at->stack);

	return frame_is_interruption(top) && top->level == at->stack->context.level &&
	       comes_back_to(top, at->site->address);
}

/* If not, a filter hides the place where it was taken, and so will hide the way back. */
static bool interrupted_traced_code(const struct stack_move *at, const struct frame *exception)
{
	return site_look_up(&at->stacks->analysis->functions, at->stack->context.space,
			    exception->return_address)
		.function->has_run;
}

/* A handler returns into a stub, which makes the system call that is on top. */
static bool is_end_of_signal(const struct stack *stack)
{
	const struct frame *signal = stack->depth >= 3 ? stack_top(stack) - 2 : NULL;

	return signal && signal->kind == FRAME_SIGNAL && signal->handler_is_done;
}

static void begin_signal(const struct stack_move *at)
{
	struct stacks *stacks = at->stacks;
	struct frame signal = *stack_top(at->stack);

	stack_advance(at->stack, at->time);
	stacks->signal = stacks->signal ?: function_named("[signal]");
	signal.function = stacks->signal;
	signal.kind = FRAME_SIGNAL;
	signal.handler_is_done = false;
	signal.tag = 0;
	frame_pop(at);
	frame_push(at, &signal);
	frame_push_call(at, 0);
}

/* Without levels, only what follows an exception at once is known to be its handler. */
static bool is_handler(const struct stack_move *at, const struct frame *exception)
{
	const struct stack *stack = at->stack;

	if (exception->handler_is_done)
		return false;
	if (!source_has_levels(stack->context.source))
		return !stack->last_branch.is_broken;
	return stack->context.level &&
	       (!stack->last_branch.is_broken || interrupted_traced_code(at, exception));
}

static bool may_be_signal(const struct context *context)
{
	return !context->level && (context->task || source_has_levels(context->source));
}

bool exception_follow(const struct stack_move *at)
{
	const struct context *context = &at->stack->context;
	const struct function *function = at->site->function;
	struct stack *stack = at->stack;
	struct frame *top;

	if (!context->level && is_end_of_signal(stack)) {
		stack_advance(stack, at->time);
		stack_pop_to(at->stacks, stack, stack->depth - 2);
	}
	top = stack_top(stack);

	if (probe_pass(at))
		return false;
	if (exception_is_over(at)) {
		exception_resume(at);
		return false;
	}
	if (is_handler(at, top)) {
		frame_push_running(at, 0);
		return true;
	}
	if (!context->level && function->is_start && at->site->is_entry) {
		/* An exec. */
		stack_pop_to(at->stacks, stack, 0);
		return false;
	}
	if (may_be_signal(context) && interrupted_traced_code(at, top) &&
	    (function->size ? at->site->is_entry : context->has_thread)) {
		begin_signal(at);
		return true;
	}
	/* If a return has left the traced code, its call ended then, and not now. */
	if (top->interrupted.ending != RETURNS)
		stack_advance(stack, at->time);
	stack->last_branch = top->interrupted;
	stack->last_branch.is_broken = true;
	frame_pop(at);
	return false;
}

void exception_leave_handlers(const struct stack_move *at)
{
	struct stack *stack = at->stack;
	struct frame *top;

	if (stack->last_branch.ending == RETURNS_FROM_EXCEPTION) {
		bool has_levels = source_has_levels(stack->context.source);

		while ((top = stack_top(stack)) && (top->level || !has_levels) &&
		       top->kind != FRAME_EXCEPTION)
			frame_pop(at);
		if (top && top->kind == FRAME_EXCEPTION)
			top->handler_is_done = true;
		stack->last_branch = (struct last_branch){ .is_broken = true };
	}
	while ((top = stack_top(stack)) && top->level > stack->context.level) {
		frame_pop(at);
		stack->last_branch = (struct last_branch){ .is_broken = true };
	}
}

static struct function *function_of_exception(struct stacks *stacks, const struct event *event)
{
	struct table_entry *entry = table_get(&stacks->exceptions, event->context.source,
					      event->value);

	if (!entry->item)
		entry->item = function_named(
			format("[%s]", exception_name(event->context.source, event->value)));
	return entry->item;
}

/* The exception on top came just after a return to untraced code, and the thread has moved on. */
static void finish_hidden_return(const struct stack_move *at, const struct event *next)
{
	struct stack *stack = at->stack;
	const struct frame *top = stack_top(stack);

	if (stack->depth < 2 || top->kind != FRAME_EXCEPTION || !stack->last_branch.is_broken ||
	    top->interrupted.ending != RETURNS || top->level != next->context.level ||
	    top->return_address == next->start || interrupted_traced_code(at, top))
		return;
	stack->last_branch = top->interrupted;
	frame_pop(at);
	frame_return(at);
	stack->last_branch = (struct last_branch){ .ending = CALLS, .is_broken = true };
}

void exception_take(const struct stack_move *at, const struct event *event)
{
	struct frame frame = {
		.function = function_of_exception(at->stacks, event),
		.return_address = event->start,
		.kind = FRAME_EXCEPTION,
		.level = event->context.level,
		.number = exception_kind(event->context.source, event->value),
	};
	struct stack *stack = at->stack;
	bool is_lost = stack->last_branch.is_lost;
	const struct frame *top;

	if (!stack->last_branch.is_broken)
		stack_advance(stack, at->time);
	exception_leave_handlers(at);
	if (is_lost)
		frame_push_unknown(at);
	else
		finish_hidden_return(at, event);
	top = stack_top(stack);
	frame.interrupted = stack->last_branch;

	if (top && top->kind == FRAME_EXCEPTION && top->level == frame.level &&
	    (!frame.level || top->return_address == event->start)) {
		/* Nothing was seen to run since the last one, whose branch still waits. */
		frame.interrupted = top->interrupted;
		if (!comes_back_to(top, event->start)) {
			frame.return_address = top->return_address;
			frame.number = top->number;
		}
		stack_advance(stack, at->time);
		frame_pop(at);
	} else if (top && top->running && stack->last_branch.ending == RETURNS &&
		   top->return_address == event->start) {
		frame.interrupted = (struct last_branch){ .end = event->start };
		frame_return(at);
	}
	frame_push(at, &frame);
	stack->last_branch = (struct last_branch){};
}
