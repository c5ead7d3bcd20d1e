// SPDX-License-Identifier: GPL-2.0
/* A line for each call, indented by its depth. */
#include "listing.h"

/* A frame's tag. */
#define SHOWN 1

struct calls {
	struct stacks stacks;
	struct listing listing;
};

static void put_frame(struct calls *calls, struct stack *stack, struct frame *frame)
{
	listing_begin_line(&calls->listing, stack->time, frame - stack->frames);
	if (frame->kind == FRAME_FOUND)
		put_text("[in ");
	put_text(frame->function->name);
	if (frame->kind == FRAME_FOUND)
		put_char(']');
	put_char('\n');
	frame->tag = SHOWN;
}

/* A frame that was not called gets a line only once something is shown inside it. */
static void put_frames(struct calls *calls, struct stack *stack)
{
	size_t depth = stack->depth;

	while (depth && stack->frames[depth - 1].tag != SHOWN)
		depth--;
	for (; depth < stack->depth; depth++)
		if (stack->frames[depth].kind == FRAME_CALL || calls->stacks.output->has_times)
			put_frame(calls, stack, &stack->frames[depth]);
		else
			stack->frames[depth].tag = SHOWN;
}

static void entered(struct stacks *stacks, struct stack *stack, struct frame *frame)
{
	struct calls *calls = (struct calls *)stacks;

	if (frame->kind != FRAME_CALL)
		return;
	listing_turn_to(&calls->listing, &stack->context, stack->time);
	put_frames(calls, stack);
}

/* That of the function that is running, or about to. */
static size_t depth_of_remark(const struct stack *stack)
{
	if (stack->trail.ending == CALLS)
		return stack->depth;
	return stack->depth - min_t(size_t, stack->depth, stack->trail.ending == RETURNS ? 2 : 1);
}

static int take(struct consumer *self, const struct event *event)
{
	struct calls *calls = (struct calls *)self;
	struct stack *stack = stacks_follow(&calls->stacks, event);

	if (event->type != EVENT_RANGE && is_remark(event)) {
		u64 time = max_t(u64, stack->time, event->time);

		listing_turn_to(&calls->listing, &event->context, time);
		listing_begin_line(&calls->listing, time, depth_of_remark(stack));
		put_remark(calls->stacks.output, event);
	}
	return put_result();
}

static struct consumer *begin(struct output *output)
{
	struct calls *calls = alloc(sizeof(*calls));

	*calls = (struct calls){ { { take }, output, entered },
				 { output, output->has_times, output->has_times } };
	return &calls->stacks.consumer;
}

static int end(struct consumer *self)
{
	listing_end(&((struct calls *)self)->listing);
	return 0;
}

const struct output_format calls_format = { "calls", begin, end, .is_timeline = true };
