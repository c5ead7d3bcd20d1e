// SPDX-License-Identifier: GPL-2.0
/* Keeps the latest calls and branches, and a copy of them at each place that may be the end. */
#include "decode/freeze-event.h"
#include "last.h"

static bool is_in_time_order(const struct last *last)
{
	return last->stacks.analysis->job->in_time_order;
}

static bool matters(const struct last *last, const struct context *context)
{
	return !last->freeze || is_frozen_thread(last->freeze, context);
}

static void entered(struct stacks *stacks, struct stack *stack, struct frame *frame)
{
	struct last *last = (struct last *)stacks;

	if (frame->kind == FRAME_CALL && matters(last, &stack->context))
		last->ring[last->call_count++ % last->ring_size] = (struct call){
			.context = stack->context,
			.function = frame->function,
			.depth = stack->depth,
			.time = stack->time,
		};
}

static void keep_scene(struct last *last, const struct stack *stack, const struct context *context,
		       u64 address)
{
	size_t size = last->ring_size;
	struct scene *scene = &last->scene;

	scene->context = *context;
	scene->address = address;
	scene->call_count = min_t(u64, last->call_count, size);
	for (size_t i = 0; i < scene->call_count; i++)
		scene->calls[i] = last->ring[(last->call_count - scene->call_count + i) % size];
	scene->depth = stack->depth;
	if (stack->depth)
		memcpy(scene->frames, stack->frames, stack->depth * sizeof(*stack->frames));
	scene->branches = last->branches[context->level > 0];
}

static void keep_last_range(struct last *last)
{
	const struct context *context = &last->range.context;

	if (last->stack && !last->is_hit)
		keep_scene(last, last->stack, context,
			   instruction_before(context->space, instruction_set_of(context),
					      last->range.end));
	last->stack = NULL;
}

static bool is_fault(u64 exception)
{
	return exception == EXCEPTION_DATA_FAULT || exception == EXCEPTION_INSTRUCTION_FAULT ||
	       exception == EXCEPTION_ALIGNMENT || exception == EXCEPTION_TRAP ||
	       exception == EXCEPTION_BREAKPOINT || exception == EXCEPTION_WATCHPOINT;
}

static bool is_hit(const struct last *last, const struct event *event)
{
	const struct freeze *freeze = last->freeze;

	if (!freeze || !may_be_freeze(freeze, event))
		return false;
	/* With one CPU after another, what comes later need not have happened later. */
	return !last->is_hit || is_in_time_order(last) ||
	       last->scene.context.source->cpu != freeze->cpu ||
	       event->context.source == last->scene.context.source;
}

/* Whether the function there counts as entered. After a wild jump, the one that jumped stays. */
static bool begins_instruction(const struct last *last, const struct event *exception, bool is_hit)
{
	enum exception_number kind = exception_kind(exception->context.source, exception->value);

	if (kind == EXCEPTION_CALL || !(is_hit || is_fault(kind)) ||
	    !space_code_at(exception->context.space, exception->start).size)
		return false;
	/* Only the freeze can tell a misaligned stack from a misaligned branch target. */
	return kind != EXCEPTION_ALIGNMENT || (is_hit && !(last->freeze->pc % INSTRUCTION_SIZE));
}

static void take_exception(struct last *last, const struct event *event)
{
	bool hits = is_hit(last, event);
	const struct stack *stack;
	u64 address = event->start;

	if (begins_instruction(last, event, hits))
		stacks_reach(&last->stacks, event);
	stack = stacks_follow(&last->stacks, event);
	if (!hits)
		return;

	if (exception_kind(event->context.source, event->value) == EXCEPTION_CALL &&
	    last->freeze->at_delivery)
		address = instruction_before(event->context.space,
					     instruction_set_of(&event->context), address);
	else
		address = last->freeze->pc;
	keep_scene(last, stack, &event->context, address);
	last->is_hit = true;
}

static void take_range(struct last *last, const struct event *range)
{
	const struct context *hit = &last->scene.context;

	last->stack = stacks_follow(&last->stacks, range);
	last->range = *range;
	/* The thread went on from there, so that was an earlier exception at the same place. */
	if (last->is_hit && !range->context.level && range->context.source == hit->source)
		last->is_hit = false;
}

/* Without a freeze, threads take turns at mattering, and one's branch must not lead to another. */
static void follow_branches(struct last *last, const struct event *event)
{
	const struct context *context = &event->context;

	if (!last->freeze && (context->source != last->range.context.source ||
			      context->thread != last->range.context.thread)) {
		if (event->type != EVENT_RANGE)
			return;
		for (size_t i = 0; i < ARRAY_SIZE(last->branches); i++)
			branches_forget(&last->branches[i]);
	}
	branches_follow(&last->branches[context->level > 0], event);
}

static int take(struct consumer *self, const struct event *event)
{
	struct last *last = (struct last *)self;
	const struct context *context = &event->context;
	bool is_wanted = matters(last, context);

	/* The stacks are about to be emptied. */
	if (!is_in_time_order(last) && context->source != last->range.context.source)
		keep_last_range(last);
	if (is_wanted)
		follow_branches(last, event);

	if (is_wanted && event->type == EVENT_EXCEPTION)
		take_exception(last, event);
	else if (is_wanted && event->type == EVENT_RANGE)
		take_range(last, event);
	else
		stacks_follow(&last->stacks, event);
	last->first_time = last->first_time ?: event->time;
	return 0;
}

struct last *last_create(struct analysis *analysis, size_t calls)
{
	const struct freeze *freeze = &analysis->job->capture->freeze;
	struct last *last = alloc(sizeof(*last));

	*last = (struct last){
		.stacks = { .consumer.take = take, .analysis = analysis, .entered = entered },
		.freeze = freeze->cause ? freeze : NULL,
		.ring = alloc(calls * sizeof(struct call)),
		.ring_size = calls,
		.scene.calls = alloc(calls * sizeof(struct call)),
		.scene.frames = alloc(MAX_CALL_DEPTH * sizeof(struct frame)),
	};
	return last;
}

void last_finish(struct last *last)
{
	keep_last_range(last);
}

/* Why the outermost frame is not where its thread began; or NULL. */
static const char *why_stack_is_short(const struct last *last)
{
	const struct scene *scene = &last->scene;
	const struct thread *task = scene->context.task;

	if (scene->frames[0].function->is_start ||
	    (task && last->first_time && task->since > last->first_time &&
	     task->tid != task->process->pid))
		return NULL;
	if (buffer_has_wrapped(scene->context.source->buffer))
		return "the ring no longer holds the calls before these; a larger sink, or a filter, keeps more";
	return "the calls before these were not traced";
}

const struct frame *final_fault(const struct last *last)
{
	const struct frame *top = &last->scene.frames[last->scene.depth - 1];

	if (last->freeze)
		return last->is_hit && freeze_is_fault(last->freeze) ? top : NULL;
	/* An ETMv3 does not say where. */
	return top->kind == FRAME_EXCEPTION && is_fault(top->number) &&
			       (top->return_address ||
				source_has_levels(last->scene.context.source)) ?
		       top :
		       NULL;
}

const struct taken_branch *wild_jump_to(const struct scene *scene, const struct frame *fault,
					u64 address)
{
	const struct space *space = scene->context.space;
	/* Data that is mapped with the code has no function, and is mostly undefined if it is run. */
	bool is_data = fault->number == EXCEPTION_TRAP && !space_place_of(space, address).function;

	return find_wild_jump(&scene->branches, space, address,
			      !has_code_at(space, address) || is_data ||
				      fault->number == EXCEPTION_ALIGNMENT ||
				      fault->number == EXCEPTION_INSTRUCTION_FAULT);
}

static void add_unwound(struct backtrace *backtrace, const struct freeze *freeze, u64 pc)
{
	struct unwound_stack unwound = cfi_unwind(freeze, backtrace->space, pc);

	backtrace_add_unwound(backtrace, &unwound);
}

struct backtrace last_backtrace(const struct last *last, const struct taken_branch *jump)
{
	const struct scene *scene = &last->scene;
	const struct freeze *freeze = last->freeze;
	struct backtrace backtrace = {
		.analysis = last->stacks.analysis,
		.space = scene->context.space,
		.why_short = why_stack_is_short(last),
	};

	backtrace_add_traced(&backtrace, scene->frames, scene->depth, scene->address,
			     !last->is_hit && !final_fault(last));
	if (last->is_hit && freeze_has_registers(freeze) && !backtrace_is_whole(&backtrace)) {
		u64 pc = freeze->registers[USER_PC];

		/* Nothing ran there, so the registers are still as the branch left them. */
		if (jump && !has_code_at(backtrace.space, pc) &&
		    !((jump->to ^ pc) & TRACED_ADDRESS_BITS))
			pc = jump->from;
		add_unwound(&backtrace, freeze, pc);
	}
	return backtrace;
}

struct backtrace last_backtrace_of_miss(const struct last *last)
{
	const struct freeze *freeze = last->freeze;
	struct analysis *analysis = last->stacks.analysis;
	struct backtrace backtrace = {
		.analysis = analysis,
		.space = capture_space(analysis->job->capture, freeze->tid, freeze->time),
	};

	add_unwound(&backtrace, freeze, freeze->registers[USER_PC]);
	return backtrace;
}
