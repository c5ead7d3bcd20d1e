// SPDX-License-Identifier: GPL-2.0
/* A line for each call, indented by its depth. */
#include "output.h"

#define MAX_DEPTH_SHOWN 100

struct calls {
	struct consumer consumer;
	const struct trace_source *source;
	struct call_stacks *stacks;
};

static void indent(size_t depth)
{
	printf("%*s", 2 + 2 * min_t(int, depth, MAX_DEPTH_SHOWN), "");
}

static int take(struct consumer *self, const struct event *event)
{
	const struct calls *calls = (struct calls *)self;
	const struct strings *marks = &calls->source->events;
	struct call call;

	if (stacks_follow(calls->stacks, event, &call)) {
		indent(call.depth);
		if (call.function)
			puts(escape(call.function->name, ""));
		else
			printf("0x%llx\n", event->start);
	} else if (event->type == EVENT_UNIT) {
		indent(stacks_depth(calls->stacks));
		printf("[event %llu%s%s]\n", event->value, event->value < marks->count ? ": " : "",
		       event->value < marks->count ? marks->at[event->value] : "");
	} else if (event->type == EVENT_OVERFLOW || event->type == EVENT_BAD_PACKET) {
		indent(stacks_depth(calls->stacks));
		puts("[trace lost]");
	}
	return 0;
}

static struct consumer *begin(const struct trace_source *source, const struct code *code)
{
	struct calls *calls = alloc(sizeof(*calls));

	*calls = (struct calls){ { take }, source, stacks_create(code) };
	printf("%s:\n", source_title(source));
	return &calls->consumer;
}

const struct output_format calls_format = { "calls", begin };
