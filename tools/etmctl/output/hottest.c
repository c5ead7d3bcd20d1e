// SPDX-License-Identifier: GPL-2.0
/* Ranks the functions, and prints the summary's tables of them. */
#include "hottest.h"

struct rank {
	u64 amount;
	const struct function *function;
};

struct ranking {
	struct rank *at;
	size_t count;
	/* Over all functions, whether they are listed or not. */
	u64 sum;
};

static int greater_first(const void *left, const void *right)
{
	const struct rank *a = left, *b = right;

	return (a->amount < b->amount) - (a->amount > b->amount) ?:
		       strcmp(a->function->name, b->function->name);
}

static struct ranking rank_by(const struct output *output, u64 (*measure)(const struct function *))
{
	struct ranking ranking = {};

	list_for_each(function, &output->analysis.functions.all) {
		u64 amount = measure(*function);

		if (amount)
			list_append(&ranking,
				    (struct rank){ .amount = amount, .function = *function });
		ranking.sum += amount;
	}
	if (ranking.count)
		qsort(ranking.at, ranking.count, sizeof(*ranking.at), greater_first);
	ranking.count = min_t(u64, ranking.count, output->options.top);
	return ranking;
}

static double percent(u64 part, u64 whole)
{
	return whole ? 100.0 * part / whole : 0;
}

/* Trace cannot tell how often inlined code was entered from how often it was come back to. */
static const char *calls_text(const struct function *function)
{
	return function->is_inlined ? "-" : format("%llu", function->counts.calls);
}

static u64 instructions_of(const struct function *function)
{
	return function->counts.instructions;
}

void write_most_instructions(struct output *output)
{
	struct ranking ranking = rank_by(output, instructions_of);

	if (ranking.count)
		write_format(&output->writer, "\n  %12s %9s  %s\n", "instructions", "calls",
			     "function");
	list_for_each(rank, &ranking)
		write_format(&output->writer, "  %12llu %9s  %s\n", rank->amount,
			     calls_text(rank->function), rank->function->name);
}

static u64 cycles_of(const struct function *function)
{
	return function->counts.cycles;
}

void write_most_cycles(struct output *output)
{
	struct ranking ranking = rank_by(output, cycles_of);

	if (ranking.count)
		write_format(&output->writer, "\n  %12s %9s  %s\n", "cycles", "share", "function");
	list_for_each(rank, &ranking)
		write_format(&output->writer, "  %12llu %8.1f%%  %s\n", rank->amount,
			     percent(rank->amount, ranking.sum), rank->function->name);
}

static u64 own_time_of(const struct function *function)
{
	const struct function_times *times = &function->times;

	return times->self + times->untraced + times->own_off_cpu;
}

static const char *time_or_dash(u64 time)
{
	return time ? time_text(time) : "-";
}

void write_most_time(struct output *output, u64 whole)
{
	struct ranking ranking = rank_by(output, own_time_of);

	if (ranking.count)
		write_format(&output->writer, "\n  %8s %8s %6s %8s %6s %8s %8s %9s  %s\n", "self",
			     "untraced", "share", "total", "share", "off CPU", "longest", "calls",
			     "function");
	list_for_each(rank, &ranking) {
		const struct function_times *times = &rank->function->times;

		write_format(&output->writer, "  %8s %8s %5.1f%% %8s %5.1f%% %8s %8s %9s  %s\n",
			     time_or_dash(times->self), time_or_dash(times->untraced),
			     percent(times->self + times->untraced, whole),
			     time_or_dash(times->total), percent(times->total, whole),
			     time_or_dash(times->off_cpu), time_or_dash(times->longest),
			     calls_text(rank->function), rank->function->name);
	}
}
