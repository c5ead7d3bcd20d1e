// SPDX-License-Identifier: GPL-2.0
#include "output.h"

static int take(struct consumer *self, const struct event *event)
{
	if (event->type == EVENT_RANGE)
		printf("%llx %llx\n", event->start, event->end);
	return 0;
}

static struct consumer *begin(const struct trace_source *source, const struct code *code)
{
	static struct consumer consumer = { take };

	return &consumer;
}

const struct output_format ranges_format = { "ranges", begin };
