// SPDX-License-Identifier: GPL-2.0
/* Turns stacks and events into a timeline's tracks, slices and instants. */
#include "timeline.h"

const char *const category_names[NR_CATEGORIES] = {
	[IN_USER] = "user",	      [IN_KERNEL] = "kernel", [IN_GAP] = "gap",
	[IN_EXCEPTION] = "exception", [IN_MARK] = "mark",     [IN_EVENT] = "event",
};

static struct output *output_for(const struct timeline *timeline)
{
	return output_of(timeline->stacks.analysis);
}

static ATTRIBUTE(noinline) struct track *add_track(struct timeline *timeline,
						   const struct context *context)
{
	const struct capture *capture = output_for(timeline)->capture;
	const struct thread *task = context->task, *leader;
	struct track *track = alloc(sizeof(*track));

	track->tid = thread_of(context);
	if (track->tid) {
		track->pid = task ? task->process->pid : track->tid;
		leader = task ? history_thread(&capture->history, track->pid, task->since) : NULL;
		track->name = task && *task->name ? escape(task->all_names, "") :
						    thread_title(context, 0);
		track->process = leader && *leader->name ? escape(leader->all_names, "") :
							   track->name;
	} else {
		track->pid = CPUS_PID;
		track->tid = CPUS_PID + 1 + (context->source - capture->sources.at);
		track->name = source_title(context->source);
		track->process = "CPUs";
	}
	if (table_get(&timeline->named_processes, timeline, track->pid)->count++)
		track->process = NULL;
	timeline->ops->add_track(timeline, track);
	return track;
}

static inline struct track *track_of(struct timeline *timeline, struct stack *stack)
{
	stack->data = stack->data ?: add_track(timeline, &stack->context);
	return stack->data;
}

/* No two times on a track are equal, since readers could not then tell which slice is inside. */
static u64 next_time(struct stack *stack, u64 time)
{
	stack->tag = max_t(u64, stack->tag, time) + 1;
	return stack->tag - 1;
}

static void describe(const struct frame *frame, struct item *slice)
{
	if (frame->running)
		slice->category = frame->level ? IN_KERNEL : IN_USER;
	else
		slice->category = frame->kind == FRAME_UNKNOWN ? IN_GAP : IN_EXCEPTION;
	slice->name = frame->function->name;
	slice->time = frame->tag;
}

static void entered(struct stacks *stacks, struct stack *stack, struct frame *frame)
{
	struct timeline *timeline = (struct timeline *)stacks;
	struct item slice;

	if (!excerpt_enter(&output_for(timeline)->excerpt, frame, stack->depth))
		return;
	frame->tag = next_time(stack, stack->time);
	if (!timeline->ops->begin_slice)
		return;
	describe(frame, &slice);
	timeline->ops->begin_slice(timeline, track_of(timeline, stack), &slice);
}

/* It has no loop, whose length no predictor could tell. */
static size_t decade_of(u64 duration)
{
	static const u32 powers[NR_DECADES] = { 1,	10,	 100,	   1000,      10000,
						100000, 1000000, 10000000, 100000000, 1000000000 };
	u32 limited = min_t(u64, duration, powers[NR_DECADES - 1]) | 1;
	/* 1233 / 4096 is the logarithm of two. */
	size_t guess = fls(limited) * 1233 / 4096;

	return guess - (limited < powers[guess]);
}

static void leaving(struct stacks *stacks, struct stack *stack, struct frame *frame)
{
	struct timeline *timeline = (struct timeline *)stacks;
	struct item slice;
	u64 end;

	if (frame->is_left_out)
		return;
	end = next_time(stack, stack->time);
	describe(frame, &slice);
	timeline->ops->end_slice(timeline, track_of(timeline, stack), &slice, end);
	timeline->slices[decade_of(end - slice.time)]++;
}

/* The time in an exception's untraced handler is a slice already. */
static bool is_plain_gap(const struct stack *stack, const struct event *event)
{
	return event->type == EVENT_GAP && stack->context.source == event->context.source &&
	       stack->depth && stack_top(stack)->kind != FRAME_EXCEPTION;
}

/* It has no name if @event is not shown. */
static struct item instant_for(struct output *output, const struct stack *stack,
			       const struct event *event)
{
	struct item instant = { .category = IN_GAP, .time = event->time };

	if (is_hold(output, event)) {
		instant.name = "[held]";
		instant.arguments[0] = (struct argument){
			.key = "nanoseconds", .value = mark_of(output, event)->duration
		};
	} else if (event->type == EVENT_MARK) {
		const struct history_entry *mark = mark_of(output, event);

		instant.category = IN_MARK;
		instant.name = escape(mark->name, "");
		instant.arguments[0] = (struct argument){ .key = "a", .value = mark->values[0] };
		instant.arguments[1] = (struct argument){ .key = "b", .value = mark->values[1] };
	} else if (event->type == EVENT_UNIT) {
		instant.category = IN_EVENT;
		instant.name = unit_event_name(output, event) ?: "event";
		instant.arguments[0] = (struct argument){ .key = "number", .value = event->value };
	} else if (event->type == EVENT_NO_CODE) {
		instant.name = "[no code]";
		instant.arguments[0] = (struct argument){ .key = "address",
							  .value = event->start,
							  .is_address = true };
	} else if (event->type == EVENT_OVERFLOW || event->type == EVENT_BAD_PACKET) {
		instant.name = "[trace lost]";
	} else if (is_plain_gap(stack, event)) {
		instant.name = "[gap]";
		/* Where it began. */
		instant.time = stack->time;
	}
	return instant;
}

static int take(struct consumer *self, const struct event *untimed)
{
	struct timeline *timeline = (struct timeline *)self;
	struct output *output = output_for(timeline);
	struct event event = timed_event(output, untimed, &timeline->instructions);
	struct stack *stack = stacks_follow(&timeline->stacks, &event);
	struct item instant;

	if (is_range(&event))
		return write_result(timeline->out);
	instant = instant_for(output, stack, &event);
	if (instant.name && excerpt_has_event(&output->excerpt, stack, untimed)) {
		instant.time = next_time(stack, instant.time);
		timeline->ops->add_instant(timeline, track_of(timeline, stack), &instant);
	}
	return write_result(timeline->out);
}

struct consumer *timeline_begin(struct timeline *timeline, struct output *output,
				const struct timeline_ops *ops)
{
	timeline->stacks = (struct stacks){
		.consumer.take = take,
		.analysis = &output->analysis,
		.entered = entered,
		.leaving = leaving,
	};
	timeline->ops = ops;
	timeline->out = &output->writer;
	note_time_unit(output);
	output->job.detail = JOINED_RANGES;
	return excerpt_measure(&output->excerpt, &output->analysis, false) ?
		       NULL :
		       &timeline->stacks.consumer;
}

static void warn_if_too_large(const struct timeline *timeline)
{
	static const char *const decades[NR_DECADES] = { "1ns",	  "10ns", "100ns", "1us",   "10us",
							 "100us", "1ms",  "10ms",  "100ms", "1s" };
	const struct timeline_ops *ops = timeline->ops;
	struct output *output = output_for(timeline);
	const char *advice = "--depth or --tid leaves fewer";
	size_t shortest = NR_DECADES - 1;
	u64 total = 0;

	for (size_t decade = NR_DECADES; decade--;) {
		total += timeline->slices[decade];
		if (total <= ops->max_slices)
			shortest = decade;
	}
	if (total <= ops->max_slices)
		return;
	if (output->has_times && output->capture->clock.rate)
		advice = format(
			"--min-duration %s leaves few enough, or choose a part with --from and --to",
			decades[shortest]);
	list_append(&output->analysis.notes,
		    format("warning: %llu slices may be too many for a browser to load; %s%s",
			   total, advice, ops->advice));
}

int timeline_end(struct consumer *consumer)
{
	struct timeline *timeline = (struct timeline *)consumer;

	stacks_finish(&timeline->stacks);
	warn_if_too_large(timeline);
	return 0;
}
