// SPDX-License-Identifier: GPL-2.0
/* Leaves out the steps that lie outside a call window, and puts a gap in their place. */
#include "stages.h"

struct cutter {
	struct consumer consumer;
	struct consumer *next;
	const struct numbers *edges;
	/* The window is open while an odd number are passed. */
	size_t edges_passed;
	u64 steps;
};

static int open_at(struct cutter *cutter, const struct event *step)
{
	struct event event = { .type = EVENT_GAP, .time = step->time, .context = step->context };

	if (cutter->next->take(cutter->next, &event))
		return FAILED;
	event.type = EVENT_CONTEXT;
	return cutter->next->take(cutter->next, &event);
}

/* What was lost may have had calls in it. */
static bool is_always_kept(const struct event *event)
{
	return event->type == EVENT_OVERFLOW || event->type == EVENT_BAD_PACKET ||
	       event->type == EVENT_MARK || event->type == EVENT_UNIT;
}

static int take(struct consumer *self, const struct event *event)
{
	struct cutter *cutter = (struct cutter *)self;
	const struct numbers *edges = cutter->edges;
	size_t *passed = &cutter->edges_passed;

	if (is_step(event) && *passed < edges->count && edges->at[*passed] == cutter->steps++ &&
	    ++*passed % 2 && open_at(cutter, event))
		return FAILED;
	return *passed % 2 || is_always_kept(event) ? cutter->next->take(cutter->next, event) : 0;
}

struct consumer *cut_events(const struct numbers *edges, struct consumer *next)
{
	struct cutter *cutter = alloc(sizeof(*cutter));

	*cutter = (struct cutter){ .consumer.take = take, .next = next, .edges = edges };
	return &cutter->consumer;
}
