// SPDX-License-Identifier: GPL-2.0
#include "output.h"

static int take(struct consumer *self, const struct event *event)
{
	if (event->type != EVENT_RANGE)
		return 0;
	put_hex(event->start);
	put_char(' ');
	put_hex(event->end);
	put_char('\n');
	return put_result();
}

static struct consumer *begin(struct output *output)
{
	static struct consumer consumer = { take };

	return &consumer;
}

const struct output_format ranges_format = { "ranges", begin };
