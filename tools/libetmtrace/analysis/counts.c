// SPDX-License-Identifier: GPL-2.0
/* Adds up ranges by function, so that the sums agree with those of the call stacks. */
#include "calls.h"
#include "counts.h"

/* A call whose first instruction the last exception kept from running. */
struct held_call {
	struct function *function;
	bool is_at_probe;
};

struct thread_counts {
	struct last_branches branches;
	/* At each level, the function that the last stub was counted for. */
	struct function *stub_users[NR_LEVELS];
	struct held_call held[NR_LEVELS];
	/* Whose they are, while counts->thread points here. */
	const struct trace_source *source;
	u32 id;
	struct source_counts *totals;
};

static ATTRIBUTE(noinline) void turn_to(struct counts *counts, const struct context *context)
{
	u32 id = context->has_thread ? context->thread : 0;
	bool is_in_order = id && counts->analysis->job->in_time_order;
	struct table_entry *entry = table_get(&counts->threads,
					      is_in_order ? (void *)counts : context->source, id);

	entry->item = entry->item ?: alloc(sizeof(struct thread_counts));
	counts->thread = entry->item;
	counts->thread->source = context->source;
	counts->thread->id = context->thread;
	counts->thread->totals = counts_of(counts, context->source);
}

/* A hidden stub's instructions are those of whatever branched to it, if that is known. */
static ATTRIBUTE(noinline) struct function *user_of(struct counts *counts, struct function *stub,
						    const struct event *event, u64 start,
						    struct branch before)
{
	struct function **latest = &counts->thread->stub_users[event->context.level % NR_LEVELS];
	bool has_branched = before.ending == CALLS || before.ending == JUMPS;
	struct function *user = stub;

	if (has_branched)
		user = site_at(&counts->analysis->functions, event->context.space,
			       just_before(&event->context, before.end))
			       .self;
	/* A stub may branch to another, or within itself to change the instruction set. */
	if (*latest && (has_branched ? user->is_stub : before.end == start))
		user = *latest;
	if (user->is_missing)
		user = stub;
	if (is_range(event))
		*latest = user;
	return user;
}

static inline ATTRIBUTE(always_inline) void add_runs(struct counts *counts,
						     const struct event *event, struct site site,
						     const struct branch *before, u64 instructions,
						     u64 runs)
{
	const struct functions *functions = &counts->analysis->functions;
	struct source_counts *totals = counts->thread->totals;
	u64 calls = is_call(&site, before) * runs;

	if (site.function->is_stub && !functions->view.shows_stubs) {
		site.self = user_of(counts, site.function, event, site.address, *before);
		calls = 0;
	}
	site.self->counts.instructions += instructions * runs;
	site.function->counts.calls += calls;
	totals->calls += calls;
	totals->latest = site.self;
}

static inline struct site site_of(struct counts *counts, const struct event *event)
{
	return site_at(&counts->analysis->functions, event->context.space, event->start);
}

/* Returns how the last one ended. */
static struct branch add_ranges(struct counts *counts, const struct event *event,
				struct branch branch)
{
	struct functions *functions = &counts->analysis->functions;

	for_each_range(range, event) {
		const struct extent *extent = extent_at(functions, event->context.space,
							range->start);

		add_runs(counts, event, site_in(extent, range->start), &branch, range->instructions,
			 1);
		branch = (struct branch){ .end = range->end, .ending = range->ending };
	}
	return branch;
}

/*
 * No range has an entry that is under a probe. Its call counts at the next exception, which shows
 * that the thread went on. The end of a step gives away a probe whose own exception was not traced.
 */
static void add_probed_call(struct counts *counts, const struct event *exception,
			    const struct branch *before)
{
	const struct context *context = &exception->context;
	struct held_call *held = &counts->thread->held[context->level % NR_LEVELS];
	struct site site = site_look_up(&counts->analysis->functions, context->space,
					exception->start);
	bool is_probe = exception_kind(context->source, exception->value) == EXCEPTION_BREAKPOINT;

	if (held->function && (held->is_at_probe || (is_probe && site.function->is_missing))) {
		held->function->counts.calls++;
		counts->thread->totals->calls++;
	}
	*held = (struct held_call){};
	if (site.is_entry && !site.function->is_stub && is_call(&site, before))
		*held = (struct held_call){ .function = site.function, .is_at_probe = is_probe };
}

int counts_take(struct consumer *self, const struct event *event)
{
	struct counts *counts = (struct counts *)self;
	const struct context *context = &event->context;
	struct source_counts *totals;
	struct branch *branch;

	if (counts->thread->source != context->source || counts->thread->id != context->thread)
		turn_to(counts, context);
	branch = last_branch_at(&counts->thread->branches, context);
	totals = counts->thread->totals;

	if (event->type == EVENT_RANGE) {
		add_runs(counts, event, site_of(counts, event), branch, event->value, 1);
		*branch = (struct branch){ .end = event->end, .ending = event->ending };
	} else if (event->type == EVENT_RANGES) {
		*branch = add_ranges(counts, event, *branch);
	} else if (event->type == EVENT_TALLY) {
		add_runs(counts, event, site_of(counts, event),
			 &(struct branch){ .end = event->from, .ending = event->ending },
			 (event->end - event->start) / INSTRUCTION_SIZE, event->value);
	} else if (event->type == EVENT_BRANCH) {
		*branch = (struct branch){ .end = event->from, .ending = event->ending };
	} else if (event->type == EVENT_EXCEPTION) {
		if (freeze_may_use_probes(&counts->analysis->job->capture->freeze))
			add_probed_call(counts, event, branch);
		branch_interrupt(branch, &counts->analysis->functions, event);
	} else if (event->type == EVENT_CYCLES && totals->latest) {
		totals->latest->counts.cycles += event->value;
	} else if (breaks_flow(event)) {
		totals->latest = NULL;
	}
	return 0;
}

void counts_init(struct counts *counts, struct analysis *analysis)
{
	*counts = (struct counts){
		.consumer.take = counts_take,
		.analysis = analysis,
		.sources = alloc(analysis->job->capture->sources.count * sizeof(*counts->sources)),
		.thread = alloc(sizeof(*counts->thread)),
	};
}
