// SPDX-License-Identifier: GPL-2.0
/* How often each run of one binary's instructions ran, and each branch was taken, for optimisers. */
#include "output.h"

/* A key is two addresses as linked, each less the binary's lowest. */
#define FIRST  GENMASK_ULL(63, 32)
#define SECOND GENMASK_ULL(31, 0)
/* In place of an address in any other program. */
#define OUTSIDE SECOND

struct profile {
	struct consumer consumer;
	struct output *output;
	u64 base;
	/* BOLT counts the edges within a run, so one that falls through must reach the next block. */
	bool runs_overlap;
	struct table runs;
	struct table branches;
	/* The branch that the last range took, if any. */
	bool has_branch;
	u64 branch;
	const struct trace_source *source;
};

static u64 offset_of(struct profile *profile, const struct event *event)
{
	struct site site = site_at(&profile->output->functions, event->context.space, event->start);

	if (!is_in_binary(profile->output, site.function))
		return OUTSIDE;
	return min_t(u64, site.address - site.bias - profile->base, OUTSIDE);
}

static void count(struct table *table, u64 first, u64 second)
{
	table_entry(table, table, FIELD_PREP(FIRST, first) | FIELD_PREP(SECOND, second))->count++;
}

static int take(struct consumer *self, const struct event *event)
{
	struct profile *profile = (struct profile *)self;
	u64 start, last;

	if (event->type != EVENT_RANGE && event->type != EVENT_EXCEPTION) {
		profile->has_branch &= !breaks_flow(event);
		return 0;
	}

	/* An exception also tells where the branch before it led. */
	start = offset_of(profile, event);
	if (profile->has_branch && profile->source == event->context.source &&
	    (profile->branch != OUTSIDE || start != OUTSIDE))
		count(&profile->branches, profile->branch, start);
	profile->has_branch = event->type == EVENT_RANGE && event->ending != FALLS_THROUGH &&
			      event->ending != RETURNS_FROM_EXCEPTION;
	profile->source = event->context.source;
	profile->branch = OUTSIDE;
	if (event->type != EVENT_RANGE || start == OUTSIDE)
		return 0;

	last = start + (event->end - event->start) - INSTRUCTION_SIZE;
	profile->branch = last;
	if (profile->runs_overlap && event->ending == FALLS_THROUGH)
		last += INSTRUCTION_SIZE;
	count(&profile->runs, start, last);
	return 0;
}

static struct profile *begin(struct output *output)
{
	struct profile *profile = alloc(sizeof(*profile));

	*profile =
		(struct profile){ { take }, output, output->binary->code.segments.at[0].address };
	return profile;
}

/* Both readers take 0 for an address that is not in the binary. */
static u64 address_in(const struct profile *profile, const struct entry *entry, u64 half)
{
	u64 offset = FIELD_GET(half, entry->key);

	return offset == OUTSIDE ? 0 : profile->base + offset;
}

static struct consumer *begin_autofdo(struct output *output)
{
	return &begin(output)->consumer;
}

static void put_autofdo(const struct profile *profile, const struct table *table, const char *joint)
{
	struct entries entries = table_entries_of(table, table);

	put_format("%zu\n", entries.count);
	list_for_each(entry, &entries)
		put_format("%llx%s%llx:%llu\n", address_in(profile, entry, FIRST), joint,
			   address_in(profile, entry, SECOND), entry->count);
}

static int end_autofdo(struct consumer *self)
{
	const struct profile *profile = (struct profile *)self;

	if (!profile->runs.count)
		return fail_for_idle_binary(profile->output);
	put_autofdo(profile, &profile->runs, "-");
	put_autofdo(profile, &profile->branches, "->");
	return 0;
}

static struct consumer *begin_bolt(struct output *output)
{
	struct profile *profile = begin(output);

	profile->runs_overlap = true;
	return &profile->consumer;
}

static void put_bolt(const struct profile *profile, const struct table *table, char kind,
		     const char *suffix)
{
	struct entries entries = table_entries_of(table, table);

	list_for_each(entry, &entries)
		put_format("%c %llx %llx %llu%s\n", kind, address_in(profile, entry, FIRST),
			   address_in(profile, entry, SECOND), entry->count, suffix);
}

static int end_bolt(struct consumer *self)
{
	const struct profile *profile = (struct profile *)self;

	if (!profile->runs.count)
		return fail_for_idle_binary(profile->output);
	/* The trace does not say which branches were mispredicted. */
	put_bolt(profile, &profile->branches, 'B', " 0");
	put_bolt(profile, &profile->runs, 'F', "");
	return 0;
}

const struct output_format autofdo_format = { "autofdo", begin_autofdo, end_autofdo,
					      .is_report = true, .binary_use = NEEDS_BINARY };
const struct output_format bolt_format = { "bolt", begin_bolt, end_bolt, .is_report = true,
					   .binary_use = NEEDS_BINARY };
