// SPDX-License-Identifier: GPL-2.0
/* How it ended: the last calls, the call stack and the instruction that faulted. */
#include "instruction.h"
#include "listing.h"

struct call {
	struct context context;
	const struct function *function;
	size_t depth;
	u64 time;
};

/* How things stood at one instruction. */
struct scene {
	struct context context;
	u64 address;
	/* The oldest first. */
	struct call *calls;
	size_t call_count;
	struct frame *frames;
	size_t depth;
};

struct last {
	struct stacks stacks;
	/* NULL unless the recording was stopped by what it waited for. */
	const struct freeze *freeze;
	/* Call number N is at N % output->last. */
	struct call *ring;
	u64 call_count;
	/* The latest range that matters, and its stack unless the scene has that already. */
	struct event range;
	const struct stack *stack;
	u64 first_time;
	bool is_hit;
	struct scene scene;
};

static bool matters(const struct last *last, const struct context *context)
{
	if (!last->freeze)
		return true;
	if (context->has_thread && last->freeze->tid)
		return context->thread == last->freeze->tid;
	return context->source->cpu == last->freeze->cpu;
}

static void entered(struct stacks *stacks, struct stack *stack, struct frame *frame)
{
	struct last *last = (struct last *)stacks;

	if (frame->kind == FRAME_CALL && matters(last, &stack->context))
		last->ring[last->call_count++ % stacks->output->last] =
			(struct call){ stack->context, frame->function, stack->depth, stack->time };
}

static void keep_scene(struct last *last, const struct stack *stack, const struct context *context,
		       u64 address)
{
	size_t size = last->stacks.output->last;
	struct scene *scene = &last->scene;

	scene->context = *context;
	scene->address = address;
	scene->call_count = min_t(u64, last->call_count, size);
	for (size_t i = 0; i < scene->call_count; i++)
		scene->calls[i] = last->ring[(last->call_count - scene->call_count + i) % size];
	scene->depth = stack->depth;
	if (stack->depth)
		memcpy(scene->frames, stack->frames, stack->depth * sizeof(*stack->frames));
}

static void keep_last_range(struct last *last)
{
	if (last->stack && !last->is_hit)
		keep_scene(last, last->stack, &last->range.context,
			   last->range.end -
				   (last->range.context.is_thumb ? THUMB_SIZE : INSTRUCTION_SIZE));
	last->stack = NULL;
}

static int take(struct consumer *self, const struct event *event)
{
	struct last *last = (struct last *)self;
	const struct stack *stack;

	/* The stacks are about to be emptied. */
	if (!last->stacks.output->has_times && event->context.source != last->range.context.source)
		keep_last_range(last);

	/* Demand paging, or an interrupt, may have stopped at the same place before. */
	if (event->type == EVENT_EXCEPTION && last->freeze && event->start == last->freeze->pc &&
	    matters(last, &event->context)) {
		keep_scene(last, stacks_reach(&last->stacks, event), &event->context, event->start);
		last->is_hit = true;
	}

	stack = stacks_follow(&last->stacks, event);
	if (event->type == EVENT_RANGE && matters(last, &event->context)) {
		last->range = *event;
		last->stack = stack;
	}
	last->first_time = last->first_time ?: event->time;
	return 0;
}

static struct consumer *begin(struct output *output)
{
	const struct freeze *freeze = &output->capture->freeze;
	struct last *last = alloc(sizeof(*last));

	*last = (struct last){ { { take }, output, entered },
			       freeze->cause ? freeze : NULL,
			       alloc(output->last * sizeof(struct call)) };
	last->scene.calls = alloc(output->last * sizeof(struct call));
	last->scene.frames = alloc(MAX_CALL_DEPTH * sizeof(struct frame));
	return disassembler_load() ? NULL : &last->stacks.consumer;
}

static bool is_at_location(const struct freeze *freeze)
{
	return same(freeze->cause, "location");
}

static void put_cause(const struct freeze *freeze)
{
	put_format("Thread %llu, on CPU %llu, ", freeze->tid, freeze->cpu);
	if (is_at_location(freeze))
		put_format("reached %s", escape(freeze->awaited ?: "the location", ""));
	else if (same(freeze->cause, "signal"))
		put_format("got signal %llu (%s) for address 0x%llx", freeze->signal,
			   strsignal(freeze->signal), freeze->address);
	else
		put_text("caused an oops");
	put_text(".\n\n");
}

static void put_calls(struct output *output, const struct scene *scene)
{
	/* Unlike in `calls`, a CPU with no line gets no heading. */
	struct listing listing = { output, .names_threads = true, .skips_sources = true };
	size_t least = MAX_CALL_DEPTH;

	for (size_t i = 0; i < scene->call_count; i++)
		least = min_t(size_t, least, scene->calls[i].depth);
	put_format("Last %zu call%s:\n", scene->call_count, scene->call_count == 1 ? "" : "s");
	for (const struct call *call = scene->calls; call < scene->calls + scene->call_count;
	     call++) {
		listing_turn_to(&listing, &call->context, call->time);
		listing_begin_line(&listing, call->time, call->depth - least);
		put_text(call->function->name);
		put_char('\n');
	}
}

/* The instruction that a frame has got to; or 0. */
static u64 position_of(const struct scene *scene, size_t index)
{
	const struct frame *above = &scene->frames[index + 1];

	if (index + 1 == scene->depth)
		return scene->address;
	if (!above->return_address || (!above->running && above->number != EXCEPTION_CALL))
		return above->return_address;
	return above->return_address - INSTRUCTION_SIZE;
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

/* Runaway recursion gets one line. Returns how many frames that was for. */
static size_t put_frames_from(const struct scene *scene, size_t index)
{
	const struct frame *frame = &scene->frames[index];
	u64 position = position_of(scene, index);
	struct place place = space_place_of(scene->context.space, position);
	const char *line = frame->running ? line_text(&place, false) : NULL;
	size_t count = 1;

	while (count <= index && scene->frames[index - count].function == frame->function &&
	       position_of(scene, index - count) == position)
		count++;
	put_format("  %s%s%s%s\n", frame->function->name, line ? " at " : "", line ?: "",
		   count > 1 ? format(" (%zu times)", count) : "");
	return count;
}

static void put_stack(const struct last *last)
{
	const char *reason = why_stack_is_short(last);

	put_text("\nCall stack, innermost first:\n");
	for (size_t depth = last->scene.depth; depth;)
		depth -= put_frames_from(&last->scene, depth - 1);
	if (reason) {
		put_text("  [cut short]\n");
		list_append(&last->stacks.output->notes,
			    format("the call stack is cut short: %s", reason));
	}
}

static void put_instruction(const char *title, const struct context *context, u64 address)
{
	struct place place = space_place_of(context->space, address);

	put_format("%s:\n  %llx  %s  %s\n  %s\n", title, address, place_text(&place),
		   instruction_text(context, address),
		   line_text(&place, true) ?: "(no source line)");
}

static bool is_fault(const struct frame *frame)
{
	return frame->kind == FRAME_EXCEPTION &&
	       (frame->number == EXCEPTION_DATA_FAULT ||
		frame->number == EXCEPTION_INSTRUCTION_FAULT ||
		frame->number == EXCEPTION_ALIGNMENT || frame->number == EXCEPTION_TRAP);
}

static void put_scene(const struct last *last)
{
	const struct scene *scene = &last->scene;
	const struct frame *top = &scene->frames[scene->depth - 1];

	put_calls(last->stacks.output, scene);
	put_stack(last);
	put_char('\n');
	if (last->is_hit)
		put_instruction(is_at_location(&last->stacks.output->capture->freeze) ?
					"Instruction reached" :
					"Faulting instruction",
				&scene->context, scene->address);
	else if (!last->freeze && is_fault(top))
		put_instruction("The trace ends in a fault at", &scene->context,
				top->return_address);
	else
		put_instruction("Last instruction traced", &scene->context, scene->address);
}

static void put_miss(const struct last *last)
{
	struct output *output = last->stacks.output;
	const struct freeze *freeze = last->freeze;
	struct context context = {
		.space = capture_space(output->capture, freeze->tid, freeze->time), .is_a64 = true
	};

	if (last->scene.depth)
		put_char('\n');
	put_instruction("Missed; it happened at", &context, freeze->pc);
	list_append(
		&output->notes,
		"a miss: the instruction that stopped the recording is not in the trace; it was overwritten, or left out by a filter, --cpu or --pid");
}

static int end(struct consumer *self)
{
	struct last *last = (struct last *)self;
	struct output *output = last->stacks.output;
	const char *awaited = output->capture->freeze.awaited;
	size_t busy = 0;

	keep_last_range(last);
	if (last->freeze)
		put_cause(last->freeze);
	if (last->scene.depth)
		put_scene(last);
	if (last->freeze && !last->is_hit)
		put_miss(last);

	if (awaited && !last->freeze)
		list_append(&output->notes,
			    format("%s never happened, so this is just the end of the trace",
				   awaited));
	list_for_each(census, &output->job.sources)
		busy += census->instructions > 0;
	if (busy > 1 && !output->has_times && !last->is_hit)
		list_append(
			&output->notes,
			"without timestamps there is no telling which CPU ran last; choose one with --cpu or --id");
	return 0;
}

const struct output_format last_format = { "last", begin, end, .is_report = true,
					   .is_timeline = true };
