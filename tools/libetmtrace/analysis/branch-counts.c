// SPDX-License-Identifier: GPL-2.0
/* Counts runs and branches, in a table for each. */
#include "branch-counts.h"

/* A key is two addresses as linked, each less the binary's lowest. */
#define FIRST  GENMASK_ULL(63, 32)
#define SECOND GENMASK_ULL(31, 0)
/* In place of an address in any other program. */
#define OUTSIDE SECOND

static u64 offset_of(struct branch_counts *counts, const struct event *event)
{
	struct site site = site_at(&counts->analysis->functions, event->context.space,
				   event->start);

	if (!is_in_binary(counts->binary, site.function))
		return OUTSIDE;
	return min_t(u64, site.address - site.bias - counts->base, OUTSIDE);
}

static void count(struct table *table, u64 first, u64 second)
{
	table_get(table, table, FIELD_PREP(FIRST, first) | FIELD_PREP(SECOND, second))->count++;
}

static int take(struct consumer *self, const struct event *event)
{
	struct branch_counts *counts = (struct branch_counts *)self;
	u64 start, last;

	if (event->type != EVENT_RANGE && event->type != EVENT_EXCEPTION) {
		counts->has_branch &= !breaks_flow(event);
		return 0;
	}

	/* An exception also tells where the branch before it led. */
	start = offset_of(counts, event);
	if (counts->has_branch && counts->source == event->context.source &&
	    (counts->branch != OUTSIDE || start != OUTSIDE))
		count(&counts->branches, counts->branch, start);
	counts->has_branch = event->type == EVENT_RANGE && event->ending != FALLS_THROUGH &&
			     event->ending != RETURNS_FROM_EXCEPTION;
	counts->source = event->context.source;
	counts->branch = OUTSIDE;
	if (event->type != EVENT_RANGE || start == OUTSIDE)
		return 0;

	last = start + (event->end - event->start) - INSTRUCTION_SIZE;
	counts->branch = last;
	if (counts->runs_overlap && event->ending == FALLS_THROUGH)
		last += INSTRUCTION_SIZE;
	count(&counts->runs, start, last);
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
