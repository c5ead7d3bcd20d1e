// SPDX-License-Identifier: GPL-2.0
/* Cuts ranges where they pass into or out of inlined code. */
#include "analysis.h"

struct splitter {
	struct consumer consumer;
	struct consumer *next;
	struct functions *functions;
};

static int take(struct consumer *self, const struct event *event)
{
	struct splitter *splitter = (struct splitter *)self;
	struct event part = *event;
	u64 left = event->value;

	while (part.type == EVENT_RANGE) {
		const struct extent *extent;
		u64 room;

		site_at(splitter->functions, part.context.space, part.start);
		extent = latest_extent(splitter->functions);
		room = extent->size - (part.start - extent->start);
		if (room >= event->end - part.start ||
		    room % program_alignment(extent->function->program))
			break;
		part.end = part.start + room;
		part.value = count_instructions(part.context.space,
						instruction_set_of(&part.context), part.start,
						part.end);
		left -= part.value;
		part.ending = FALLS_THROUGH;
		if (splitter->next->take(splitter->next, &part))
			return FAILED;

		part.start = part.end;
		part.end = event->end;
		part.value = left;
		part.ending = event->ending;
	}
	return splitter->next->take(splitter->next, &part);
}

struct consumer *split_at_inlines(struct analysis *analysis, struct consumer *next)
{
	struct splitter *splitter;

	if (!analysis->functions.view.shows_inlines)
		return next;
	analysis->job->detail = EACH_RANGE;
	splitter = alloc(sizeof(*splitter));
	*splitter = (struct splitter){
		.consumer.take = take,
		.next = next,
		.functions = &analysis->functions,
	};
	return &splitter->consumer;
}
