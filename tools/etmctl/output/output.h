/* SPDX-License-Identifier: GPL-2.0 */
/* Each format prints one source's events to standard output. */
#ifndef OUTPUT_OUTPUT_H
#define OUTPUT_OUTPUT_H

#include "decode/event.h"

struct output_format {
	const char *name;
	struct consumer *(*begin)(const struct trace_source *source, const struct code *code);
	/* May be NULL. */
	void (*end)(struct consumer *consumer);
};

extern const struct output_format calls_format, events_format, ranges_format, summary_format;

/* stack.c: follows calls and returns, for each thread and exception level. */
struct call_stacks;

struct call {
	/* NULL if the callee has no name. */
	const struct symbol *function;
	size_t depth;
};

struct call_stacks *stacks_create(const struct code *code);
/* Returns true, and fills in @call, if @event is the first range of a call. */
bool stacks_follow(struct call_stacks *stacks, const struct event *event, struct call *call);
size_t stacks_depth(const struct call_stacks *stacks);

#endif
