// SPDX-License-Identifier: GPL-2.0
/* Counts runs and branches, in a table for each. */
#include "branch-counts.h"

/* A key is two addresses as linked, each less the binary's lowest. */
#define FIRST  GENMASK_ULL(63, 32)
#define SECOND GENMASK_ULL(31, 0)
/* In place of an address in any other program. */
#define OUTSIDE SECOND

static u64 offset_of(struct branch_counts *counts, const struct event *event, u64 address)
{
	struct site site = site_at(&counts->analysis->functions, event->context.space, address);

	if (!is_in_binary(counts->binary, site.function))
		return OUTSIDE;
	return min_t(u64, site.address - site.bias - counts->base, OUTSIDE);
}

static void count(struct table *table, u64 first, u64 second, u64 times)
{
	u64 key = FIELD_PREP(FIRST, first) | FIELD_PREP(SECOND, second);

	if (first != OUTSIDE || second != OUTSIDE)
		table_get(table, table, key)->count += times;
}

static bool is_branch(enum ending ending)
{
	return ending != FALLS_THROUGH && ending != RETURNS_FROM_EXCEPTION;
}

static u64 last_of(const struct event *event, u64 start)
{
	return start == OUTSIDE ? OUTSIDE : start + (event->end - event->start) - INSTRUCTION_SIZE;
}

static void take_tally(struct branch_counts *counts, const struct event *tally)
{
	u64 start = offset_of(counts, tally, tally->start);

	count(&counts->runs, start, last_of(tally, start), tally->value);
	if (is_branch(tally->ending))
		count(&counts->branches, offset_of(counts, tally, tally->from - INSTRUCTION_SIZE),
		      start, tally->value);
}

/* An exception also tells where the branch before it led. */
static void take_step(struct branch_counts *counts, const struct event *event)
{
	u64 start = offset_of(counts, event, event->start), last = last_of(event, start);

	if (counts->has_branch && counts->source == event->context.source)
		count(&counts->branches, counts->branch, start, 1);
	counts->has_branch = event->type == EVENT_RANGE && is_branch(event->ending);
	counts->source = event->context.source;
	counts->branch = last;
	if (event->type != EVENT_RANGE || start == OUTSIDE)
		return;
	if (counts->runs_overlap && event->ending == FALLS_THROUGH)
		last += INSTRUCTION_SIZE;
	count(&counts->runs, start, last, 1);
}

static int take(struct consumer *self, const struct event *event)
{
	struct branch_counts *counts = (struct branch_counts *)self;

	if (is_step(event)) {
		take_step(counts, event);
	} else if (event->type == EVENT_TALLY) {
		take_tally(counts, event);
	} else if (event->type == EVENT_BRANCH) {
		counts->has_branch = is_branch(event->ending);
		counts->branch = offset_of(counts, event, event->from - INSTRUCTION_SIZE);
	} else {
		counts->has_branch &= !breaks_flow(event);
	}
	return 0;
}

struct branch_counts *branch_counts_create(struct analysis *analysis, struct binary *binary)
{
	struct branch_counts *counts = alloc(sizeof(*counts));

	*counts = (struct branch_counts){
		.consumer.take = take,
		.analysis = analysis,
		.binary = binary,
		.base = binary->program->code.segments.at[0].address,
	};
	return counts;
}

static u64 address_of(const struct branch_counts *counts, u64 offset)
{
	return offset == OUTSIDE ? 0 : counts->base + offset;
}

static struct counted_pairs pairs_in(const struct branch_counts *counts, const struct table *table)
{
	struct table_entries entries = table_list(table, table);
	struct counted_pairs pairs = {};

	list_for_each(entry, &entries)
		list_append(&pairs,
			    (struct counted_pair){
				    .first = address_of(counts, FIELD_GET(FIRST, entry->key)),
				    .second = address_of(counts, FIELD_GET(SECOND, entry->key)),
				    .count = entry->count,
			    });
	return pairs;
}

struct counted_pairs counted_runs(const struct branch_counts *counts)
{
	return pairs_in(counts, &counts->runs);
}

struct counted_pairs counted_branches(const struct branch_counts *counts)
{
	return pairs_in(counts, &counts->branches);
}
