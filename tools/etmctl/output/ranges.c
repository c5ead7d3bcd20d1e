// SPDX-License-Identifier: GPL-2.0
/* The start and end of each range, a line each. */
#include "output.h"

#define NR_LINES 2048

struct line {
	u64 start;
	u64 end;
	/* 0 if the place is free. */
	u8 length;
	char text[sizeof("ffffffffffffffff ffffffffffffffff")];
};

struct ranges {
	struct consumer consumer;
	struct writer *out;
	/* The same ranges run again and again, and a copy is cheaper than their digits. */
	struct line lines[NR_LINES];
};

static int take(struct consumer *self, const struct event *event)
{
	struct ranges *ranges = (struct ranges *)self;
	struct writer *out = ranges->out;
	struct line *line;
	char *at;

	if (event->type != EVENT_RANGE)
		return 0;
	line = &ranges->lines[event->start / sizeof(u32) % NR_LINES];
	at = write_room(out, sizeof(line->text));
	if (line->length && line->start == event->start && line->end == event->end) {
		memcpy(at, line->text, sizeof(line->text));
		out->used += line->length;
		return write_result(out);
	}
	write_hex(out, event->start);
	write_char(out, ' ');
	write_hex(out, event->end);
	write_char(out, '\n');
	line->start = event->start;
	line->end = event->end;
	line->length = out->data + out->used - at;
	memcpy(line->text, at, sizeof(line->text));
	return write_result(out);
}

static struct consumer *begin(struct output *output)
{
	struct ranges *ranges = alloc(sizeof(*ranges));

	ranges->consumer.take = take;
	ranges->out = &output->writer;
	return &ranges->consumer;
}

const struct output_format ranges_format = { .name = "ranges",
					     .begin = begin,
					     .takes_idle_id = true };
