// SPDX-License-Identifier: GPL-2.0
/* How much was traced, and the functions that ran the most instructions. */
#include "output.h"

#define HOTTEST 8

struct tally {
	const char *name;
	u64 instructions;
	u64 calls;
};

struct summary {
	struct consumer consumer;
	const struct trace_source *source;
	const struct code *code;
	struct call_stacks *stacks;
	struct tally total;
	/* One for each symbol. */
	struct tally *functions;
};

static int take(struct consumer *self, const struct event *event)
{
	struct summary *summary = (struct summary *)self;
	const struct symbol *function;
	struct call call;
	bool is_call = stacks_follow(summary->stacks, event, &call);

	if (event->type != EVENT_RANGE)
		return 0;
	summary->total.instructions += event->value;
	summary->total.calls += is_call;

	function = code_symbol_at(summary->code, event->start);
	if (function) {
		struct tally *tally = &summary->functions[function - summary->code->symbols.at];

		tally->name = function->name;
		tally->instructions += event->value;
		tally->calls += is_call;
	}
	return 0;
}

static struct consumer *begin(const struct trace_source *source, const struct code *code)
{
	struct summary *summary = alloc(sizeof(*summary));

	*summary = (struct summary){ { take }, source, code, stacks_create(code) };
	summary->functions = alloc(code->symbols.count * sizeof(*summary->functions));
	return &summary->consumer;
}

static int hotter_first(const void *left, const void *right)
{
	const struct tally *a = left, *b = right;

	return (a->instructions < b->instructions) - (a->instructions > b->instructions);
}

static void end(struct consumer *self)
{
	struct summary *summary = (struct summary *)self;
	struct tally *hottest = summary->functions;
	size_t count = 0;

	printf("%s: %llu instructions, %llu calls", source_title(summary->source),
	       summary->total.instructions, summary->total.calls);
	if (summary->source->has_power_downs)
		printf(", %llu power-downs survived", summary->source->power_downs);
	putchar('\n');

	for (size_t i = 0; i < summary->code->symbols.count; i++)
		if (hottest[i].name)
			hottest[count++] = hottest[i];
	qsort(hottest, count, sizeof(*hottest), hotter_first);
	for (size_t i = 0; i < min_t(size_t, count, HOTTEST); i++) {
		if (i == 0)
			printf("  %12s %9s  %s\n", "instructions", "calls", "function");
		printf("  %12llu %9llu  %s\n", hottest[i].instructions, hottest[i].calls,
		       escape(hottest[i].name, ""));
	}
}

const struct output_format summary_format = { "summary", begin, end };
