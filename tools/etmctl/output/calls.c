// SPDX-License-Identifier: GPL-2.0
/* A line for each call, indented by its depth. */
#include "analysis/name-match.h"
#include "listing.h"

/* A frame's tag. */
#define SHOWN 1

#define NS_PER_US 1000
/* Of a duration's number and of its unit, which follows a blank. */
#define NUMBER_WIDTH 14
#define TIME_UNIT    " us"
#define TICK_UNIT    " ticks"
#define CYCLE_UNIT   " cycles"

/* With --within, a stack's tag is the depth of the outermost such function, or 0. */
struct calls {
	struct stacks stacks;
	struct listing listing;
	struct name_match within;
};

static const struct duration unknown_duration;

static const char *time_unit(const struct output *output)
{
	return output->capture->clock.rate ? TIME_UNIT : TICK_UNIT;
}

/* '>' marks a call that was not seen to end. */
static void write_amount(struct writer *out, u64 amount, bool is_whole, bool in_thousandths,
			 const char *unit)
{
	char text[sizeof(">18446744073709551.615")];
	const char *mark = is_whole ? "" : ">";
	int length;

	if (!is_whole && !amount)
		length = sprintf(text, "?");
	else if (in_thousandths)
		length = sprintf(text, "%s%llu.%03llu", mark, amount / NS_PER_US,
				 amount % NS_PER_US);
	else
		length = sprintf(text, "%s%llu", mark, amount);
	write_spaces(out, max_t(int, NUMBER_WIDTH - length, 1));
	write_text(out, text);
	write_text(out, unit);
}

static void write_duration(struct output *output, const struct duration *duration)
{
	if (duration->spans_loss)
		duration = &unknown_duration;
	if (output->has_times)
		write_amount(&output->writer,
			     capture_elapsed(output->capture, duration->began, duration->ended),
			     duration->is_whole, output->capture->clock.rate, time_unit(output));
	if (output->has_cycles)
		write_amount(&output->writer, duration->cycles, duration->is_whole, false,
			     CYCLE_UNIT);
}

/* How many of a stack's outer frames are left out. */
static size_t hidden_depth(const struct stack *stack)
{
	return stack->tag ? stack->tag - 1 : 0;
}

/* @duration may be NULL. */
static inline ATTRIBUTE(always_inline) void write_frame(struct calls *calls, struct stack *stack,
							struct frame *frame,
							const struct duration *duration)
{
	struct output *output = output_of(calls->stacks.analysis);
	size_t depth = frame - stack->frames - hidden_depth(stack);
	struct writer *out = &output->writer;

	if (duration) {
		listing_write_time(&calls->listing, stack->time);
		write_duration(output, duration);
		write_spaces(out, indentation(depth));
	} else {
		listing_begin_line(&calls->listing, stack->time, depth);
	}
	if (frame->kind == FRAME_FOUND)
		write_text(out, "[in ");
	write_text(out, frame->function->name);
	if (frame->kind == FRAME_FOUND)
		write_char(out, ']');
	write_char(out, '\n');
	frame->tag = SHOWN;
}

/* A frame that was not called gets a line only once something is shown inside it. */
static void write_outer_frames(struct calls *calls, struct stack *stack)
{
	size_t depth = stack->depth - 1;

	while (depth > hidden_depth(stack) && stack->frames[depth - 1].tag != SHOWN)
		depth--;
	for (; depth < stack->depth - 1; depth++)
		if (calls->stacks.analysis->job->in_time_order)
			write_frame(calls, stack, &stack->frames[depth], NULL);
		else
			stack->frames[depth].tag = SHOWN;
}

static void entered(struct stacks *stacks, struct stack *stack, struct frame *frame)
{
	struct calls *calls = (struct calls *)stacks;
	struct output *output = output_of(stacks->analysis);
	bool is_timed = output->options.shows_durations && frame->kind == FRAME_CALL;

	if (calls->within.name && !stack->tag &&
	    name_matches(&calls->within, &stacks->analysis->functions, frame->function))
		stack->tag = stack->depth;
	if (!excerpt_enter(&output->excerpt, frame, stack->depth - hidden_depth(stack)) ||
	    (calls->within.name && !stack->tag))
		return;
	if (frame->kind != FRAME_CALL && frame->kind != FRAME_INLINED)
		return;
	listing_turn_to(&calls->listing, &stack->context, stack->time);
	if (stack->depth > 1 && frame[-1].tag != SHOWN)
		write_outer_frames(calls, stack);
	write_frame(calls, stack, frame, is_timed ? &output->excerpt.latest : NULL);
}

static void leaving(struct stacks *stacks, struct stack *stack, struct frame *frame)
{
	if (stack->tag == stack->depth)
		stack->tag = 0;
}

/* That of the function that is running, or about to. */
static size_t depth_of_remark(const struct stack *stack)
{
	size_t depth = stack->depth;

	if (stack->last_branch.ending == RETURNS)
		depth = depth_after_return(stack->frames, depth);
	if (stack->last_branch.ending != CALLS && depth)
		depth--;
	return depth - min_t(size_t, depth, hidden_depth(stack));
}

static bool is_shown(const struct calls *calls, const struct stack *stack,
		     const struct event *event)
{
	struct output *output = output_of(calls->stacks.analysis);

	/* What was lost may have been within. */
	return is_remark(event) && (!calls->within.name || stack->tag || breaks_flow(event)) &&
	       excerpt_has_event(&output->excerpt, stack, event);
}

static int take(struct consumer *self, const struct event *event)
{
	struct calls *calls = (struct calls *)self;
	struct writer *out = &output_of(calls->stacks.analysis)->writer;
	struct stack *stack = stacks_follow(&calls->stacks, event);

	if (!is_range(event) && is_shown(calls, stack, event)) {
		u64 time = max_t(u64, stack->time, event->time);

		listing_turn_to(&calls->listing, &event->context, time);
		listing_begin_line(&calls->listing, time, depth_of_remark(stack));
		write_remark(output_of(calls->stacks.analysis), event);
	}
	return write_result(out);
}

static int add_duration_columns(struct calls *calls, struct output *output)
{
	if (!output->has_times && !output->has_cycles)
		return fail(
			"the trace has no timestamps or cycle counts, so it has no durations; trace with --timestamps");
	if (output->has_times)
		calls->listing.columns_width += NUMBER_WIDTH + strlen(time_unit(output));
	if (output->has_cycles)
		calls->listing.columns_width += NUMBER_WIDTH + strlen(CYCLE_UNIT);
	return 0;
}

static struct consumer *begin(struct output *output)
{
	bool shows_durations = output->options.shows_durations;
	const char *within = output->options.within;
	struct calls *calls = alloc(sizeof(*calls));

	*calls = (struct calls){
		.stacks = { .consumer.take = take,
			    .analysis = &output->analysis,
			    .entered = entered,
			    .leaving = within ? leaving : NULL },
		.listing = { .output = output,
			     .names_threads = output->job.in_time_order,
			     .skips_sources = output->job.in_time_order || within ||
					      output->selection.tid != ANY },
		.within.name = within,
	};
	output->job.detail = JOINED_RANGES;
	if ((shows_durations && add_duration_columns(calls, output)) ||
	    excerpt_measure(&output->excerpt, &output->analysis, shows_durations))
		return NULL;
	return &calls->stacks.consumer;
}

static int end(struct consumer *self)
{
	const struct calls *calls = (struct calls *)self;

	listing_end(&calls->listing);
	if (!calls->within.name)
		return 0;
	return name_match_check(&calls->within, &calls->stacks.analysis->functions,
				"; if it was inlined, add --inlines");
}

const struct output_format calls_format = {
	.name = "calls",
	.begin = begin,
	.end = end,
	.is_timeline = true,
};
