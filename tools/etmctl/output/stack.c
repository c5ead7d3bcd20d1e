// SPDX-License-Identifier: GPL-2.0
/*
 * A branch is settled only when the next range shows where it led. An exception
 * puts the unsettled branch aside in a frame, until the code goes on from there.
 */
#include "stack.h"

#define FIRST_CAPACITY 16

/* The first instruction of a range, and the stack that it is for. */
struct arrival {
	struct stacks *stacks;
	struct stack *stack;
	const struct site *site;
	u64 time;
};

static bool is_interruption(const struct frame *frame)
{
	return frame->kind == FRAME_EXCEPTION || frame->kind == FRAME_SIGNAL;
}

static void advance(struct stack *stack, u64 time)
{
	stack->time = max_t(u64, stack->time, time);
}

static void pop_to(struct stacks *stacks, struct stack *stack, size_t depth)
{
	for (; stack->depth > depth; stack->depth--)
		if (stacks->leaving)
			stacks->leaving(stacks, stack, stack_top(stack));
}

static void pop(const struct arrival *at)
{
	pop_to(at->stacks, at->stack, at->stack->depth - 1);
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
	pop_to(stacks, stack, 0);
}

static void push(const struct arrival *at, const struct frame *frame)
{
	struct stack *stack = at->stack;

	advance(stack, at->time);
	if (stack->depth == stack->capacity)
		make_room(at->stacks, stack);
	stack->frames[stack->depth++] = *frame;
	if (at->stacks->entered)
		at->stacks->entered(at->stacks, stack, stack_top(stack));
}

static void push_call(const struct arrival *at, u64 return_address)
{
	struct function *running = at->site->function;
	struct stack *stack = at->stack;

	if (running->is_setjmp && stack->depth) {
		stack_top(stack)->landing = return_address;
		stack->has_landings = true;
	}
	push(at,
	     &(struct frame){ function_called_at(&at->stacks->output->functions, at->site), running,
			      return_address, .kind = FRAME_CALL, .level = stack->context.level });
}

/* For code that no call led to. */
static void push_running(const struct arrival *at, u64 return_address)
{
	struct function *running = at->site->function;

	if (at->site->is_entry)
		push_call(at, return_address);
	else
		push(at, &(struct frame){ running, running, return_address, .kind = FRAME_FOUND,
					  .level = at->stack->context.level });
}

static void replace_top(const struct arrival *at)
{
	u64 return_address = stack_top(at->stack)->return_address;

	pop(at);
	push_running(at, return_address);
}

static void arrive(const struct arrival *at);

/* Leaves the exception or signal on top, and takes up the branch that it interrupted. */
static void resume(const struct arrival *at)
{
	struct stack *stack = at->stack;

	advance(stack, at->time);
	stack->trail = stack_top(stack)->interrupted;
	if (stack->trail.ending == FALLS_THROUGH)
		stack->trail.end = at->site->address;
	pop(at);
}

/* Leaves frames up to the one that returns to here, if there is one. */
static bool unwind_to_caller(const struct arrival *at)
{
	struct stack *stack = at->stack;

	for (size_t i = stack->depth; i-- && stack->frames[i].level == stack->context.level;) {
		if (stack->frames[i].return_address != at->site->address)
			continue;
		pop_to(at->stacks, stack, i + 1);
		if (is_interruption(&stack->frames[i])) {
			resume(at);
			arrive(at);
		} else {
			pop(at);
			if (!stack->depth)
				push_running(at, 0);
		}
		return true;
	}
	return false;
}

/* The depth of the innermost frame that called setjmp() from here; or 0. */
static size_t depth_of_landing(const struct arrival *at)
{
	for (size_t i = at->stack->has_landings ? at->stack->depth : 0; i; i--)
		if (at->stack->frames[i - 1].landing == at->site->address)
			return i;
	return 0;
}

/* The depth of the innermost frame that is running this function; or 0. */
static size_t depth_of_function(const struct arrival *at)
{
	for (size_t i = at->stack->depth; i; i--)
		if (at->stack->frames[i - 1].running == at->site->function)
			return i;
	return 0;
}

static bool unwind_to(const struct arrival *at, size_t depth)
{
	if (depth)
		pop_to(at->stacks, at->stack, depth);
	return depth;
}

/* For longjmp(), C++'s exceptions and coming back from a gap. */
static bool unwind_to_function(const struct arrival *at)
{
	return unwind_to(at, depth_of_landing(at) ?: depth_of_function(at));
}

static void follow_jump(const struct arrival *at)
{
	struct frame *top = stack_top(at->stack);

	if (top->running == at->site->function)
		return;
	if (at->site->is_entry) {
		replace_top(at);
	} else if (at->site->function->symbol && !top->function->is_stub) {
		if (!unwind_to_function(at))
			replace_top(at);
	} else if (!unwind_to(at, depth_of_landing(at))) {
		/* The name that it has, such as a stub's, says more than an address would. */
		top->running = at->site->function;
	}
}

static void follow_return(const struct arrival *at)
{
	struct stack *stack = at->stack;
	u64 return_address = stack_top(stack)->return_address;
	struct frame *caller;

	if (unwind_to_caller(at))
		return;
	pop(at);
	caller = stack_top(stack);
	if (caller && caller->kind == FRAME_SIGNAL) {
		caller->handler_is_done = true;
		push_running(at, 0);
	} else if (at->site->is_entry || !unwind_to_function(at)) {
		/* A new thread returns from a task switch that it never called. */
		if (caller && caller->kind == FRAME_FOUND && stack->depth == 1)
			pop(at);
		push_running(at, stack->depth ? return_address : 0);
	}
}

/* One unknown stretch is kept, so that a stack does not grow with every loss. */
static void push_after_unknown(const struct arrival *at)
{
	struct stacks *stacks = at->stacks;
	struct stack *stack = at->stack;
	size_t depth = stack->depth;

	while (depth && stack->frames[depth - 1].kind != FRAME_UNKNOWN)
		depth--;
	stacks->unknown = stacks->unknown ?: function_named("[unknown]");
	if (!unwind_to(at, depth) && stack->depth)
		push(at, &(struct frame){ stacks->unknown, .kind = FRAME_UNKNOWN,
					  .level = stack->context.level });
	push_running(at, 0);
}

static void follow_gap(const struct arrival *at)
{
	struct stack *stack = at->stack;
	struct trail trail = stack->trail;
	bool is_entry = at->site->is_entry;

	if (trail.end == at->site->address && !is_entry)
		return;
	if (trail.ending == CALLS && is_entry) {
		push_call(at, trail.end);
		return;
	}
	if (unwind_to_caller(at))
		return;
	if (trail.ending == RETURNS)
		pop(at);

	if (!is_entry) {
		if (!unwind_to_function(at))
			push_after_unknown(at);
	} else if (trail.ending == RETURNS) {
		push_call(at, 0);
	} else {
		/* A trigger's window has opened again, or a tail call led through untraced code. */
		unwind_to(at, depth_of_function(at));
		replace_top(at);
	}
}

/* The kernel may also repeat a system call, or step over an instruction that it emulated. */
static bool comes_back_to(const struct frame *frame, u64 address)
{
	if (frame->number == EXCEPTION_CALL && address == frame->return_address - INSTRUCTION_SIZE)
		return true;
	if (frame->number == EXCEPTION_TRAP && address == frame->return_address + INSTRUCTION_SIZE)
		return true;
	return address == frame->return_address;
}

/* If not, a filter hides the place where it was taken, and so will hide the way back. */
static bool interrupted_traced_code(const struct arrival *at, const struct frame *exception)
{
	return site_look_up(&at->stacks->output->functions, at->site->space,
			    exception->return_address)
		.function->has_run;
}

/* A handler returns into a stub, which makes the system call that is on top. */
static bool is_end_of_signal(const struct stack *stack)
{
	const struct frame *signal = stack->depth >= 3 ? stack_top(stack) - 2 : NULL;

	return signal && signal->kind == FRAME_SIGNAL && signal->handler_is_done;
}

static void begin_signal(const struct arrival *at)
{
	struct stacks *stacks = at->stacks;
	struct frame signal = *stack_top(at->stack);

	stacks->signal = stacks->signal ?: function_named("[signal]");
	signal.function = stacks->signal;
	signal.kind = FRAME_SIGNAL;
	signal.handler_is_done = false;
	signal.tag = 0;
	pop(at);
	push(at, &signal);
	push_call(at, 0);
}

/* With an exception on top. Returns false if the branch that it interrupted is still to follow. */
static bool follow_exception(const struct arrival *at)
{
	const struct context *context = &at->stack->context;
	const struct function *function = at->site->function;
	struct stack *stack = at->stack;
	struct frame *top;

	advance(stack, at->time);
	if (!context->level && is_end_of_signal(stack))
		pop_to(at->stacks, stack, stack->depth - 2);
	top = stack_top(stack);

	if (context->level == top->level && comes_back_to(top, at->site->address)) {
		resume(at);
		return false;
	}
	if (context->level && !top->handler_is_done &&
	    (!stack->trail.is_broken || interrupted_traced_code(at, top))) {
		push_running(at, 0);
		return true;
	}
	if (!context->level && function->is_start && at->site->is_entry) {
		/* An exec. */
		pop_to(at->stacks, stack, 0);
		return false;
	}
	if (!context->level && interrupted_traced_code(at, top) &&
	    (function->symbol ? at->site->is_entry : context->has_thread)) {
		begin_signal(at);
		return true;
	}
	stack->trail = top->interrupted;
	stack->trail.is_broken = true;
	pop(at);
	return false;
}

/* Leaves what a return from an exception, or a fall to a lower level, has ended. */
static void leave_handlers(const struct arrival *at)
{
	struct stack *stack = at->stack;
	struct frame *top;

	if (stack->trail.ending == RETURNS_FROM_EXCEPTION) {
		while ((top = stack_top(stack)) && top->level && top->kind != FRAME_EXCEPTION)
			pop(at);
		if (top && top->kind == FRAME_EXCEPTION)
			top->handler_is_done = true;
		stack->trail = (struct trail){ .is_broken = true };
	}
	while ((top = stack_top(stack)) && top->level > stack->context.level) {
		pop(at);
		stack->trail = (struct trail){ .is_broken = true };
	}
}

static void arrive(const struct arrival *at)
{
	struct stack *stack = at->stack;
	struct trail *trail = &stack->trail;
	const struct frame *top;

	/* What ended before a gap ended then, and not now. */
	if (!trail->is_broken)
		advance(stack, at->time);
	leave_handlers(at);
	while ((top = stack_top(stack)) && top->kind == FRAME_EXCEPTION)
		if (follow_exception(at))
			return;

	if (!top || !top->running || top->level < stack->context.level)
		push_running(at, 0);
	else if (trail->is_broken ||
		 (trail->ending == FALLS_THROUGH && trail->end != at->site->address))
		follow_gap(at);
	else if (trail->ending == RETURNS)
		follow_return(at);
	else if (trail->ending != CALLS)
		follow_jump(at);
	else if (trail->end != at->site->address || at->site->is_entry)
		push_call(at, trail->end);
}

static struct function *function_of_exception(struct stacks *stacks, const struct event *event)
{
	struct entry *entry = table_entry(&stacks->exceptions, event->context.source, event->value);

	if (!entry->item)
		entry->item = function_named(format("[%s]", exception_name(event)));
	return entry->item;
}

static void take_exception(const struct arrival *at, const struct event *event)
{
	struct frame frame = { function_of_exception(at->stacks, event),
			       .return_address = event->start, .kind = FRAME_EXCEPTION,
			       .level = event->context.level, .number = event->value };
	struct stack *stack = at->stack;
	const struct frame *top;

	if (!stack->trail.is_broken)
		advance(stack, at->time);
	leave_handlers(at);
	top = stack_top(stack);
	frame.interrupted = stack->trail;

	if (top && top->kind == FRAME_EXCEPTION && top->level == frame.level &&
	    (!frame.level || top->return_address == event->start)) {
		/* Nothing was seen to run since the last one, whose branch still waits. */
		frame.return_address = top->return_address;
		frame.interrupted = top->interrupted;
		frame.number = top->number;
		advance(stack, at->time);
		pop(at);
	} else if (top && top->running && stack->trail.ending == RETURNS &&
		   top->return_address == event->start) {
		frame.interrupted = (struct trail){ event->start };
		pop(at);
	}
	push(at, &frame);
	stack->trail = (struct trail){};
}

static struct stack *switch_stack(struct stacks *stacks, const struct context *context)
{
	u32 thread = thread_of(context);
	const void *owner = !thread ? context->source : context->task ?: (void *)stacks;
	struct entry *entry = table_entry(&stacks->by_thread, owner, thread);
	struct stack *stack = entry->item;

	/* With one source after another, time starts again, and a thread's parts are out of order. */
	if (stacks->current && stacks->current->context.source != context->source &&
	    !stacks->output->job.in_time_order)
		stacks_finish(stacks);
	if (!stack) {
		stack = alloc(sizeof(*stack));
		entry->item = stack;
		list_append(&stacks->all, stack);
	}
	stack->context = *context;
	stacks->current = stack;
	return stack;
}

static struct stack *stack_for(struct stacks *stacks, const struct context *context)
{
	struct stack *stack = stacks->current;

	if (!stack || stack->context.source != context->source ||
	    stack->context.thread != context->thread || stack->context.space != context->space)
		return switch_stack(stacks, context);
	stack->context.level = context->level;
	return stack;
}

static void follow_range(struct stacks *stacks, struct stack *stack, const struct event *range)
{
	const struct site *site = site_at(&stacks->output->functions, range->context.space,
					  range->start);
	const struct frame *top = stack_top(stack);
	const struct trail *trail = &stack->trail;

	/* Most ranges just go on in the same function. */
	if (!top || top->running != site->function || trail->is_broken ||
	    !(trail->ending == JUMPS ||
	      (trail->ending == FALLS_THROUGH && trail->end == range->start)))
		arrive(&(struct arrival){ stacks, stack, site, range->time });
	advance(stack, range->time);
	stack->trail = (struct trail){ range->end, range->ending };
}

struct stack *stacks_follow(struct stacks *stacks, const struct event *event)
{
	struct stack *stack = stack_for(stacks, &event->context);

	if (event->type == EVENT_RANGE)
		follow_range(stacks, stack, event);
	else if (event->type == EVENT_EXCEPTION)
		take_exception(&(struct arrival){ stacks, stack, .time = event->time }, event);
	else if (breaks_flow(event))
		stack->trail.is_broken = true;
	else if (event->type == EVENT_MARK || event->type == EVENT_UNIT)
		advance(stack, event->time);
	return stack;
}

struct stack *stacks_reach(struct stacks *stacks, const struct event *exception)
{
	struct stack *stack = stack_for(stacks, &exception->context);
	struct site site = site_look_up(&stacks->output->functions, exception->context.space,
					exception->start);

	arrive(&(struct arrival){ stacks, stack, &site, exception->time });
	stack->trail = (struct trail){ exception->start };
	return stack;
}

void stacks_finish(struct stacks *stacks)
{
	list_for_each(each, &stacks->all) {
		pop_to(stacks, *each, 0);
		(*each)->trail = (struct trail){};
	}
}
