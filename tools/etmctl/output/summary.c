// SPDX-License-Identifier: GPL-2.0
/* What was traced, what was lost, and the functions that ran the most instructions. */
#include "output.h"

#define HOTTEST	  10
#define NR_LEVELS 4

/* It keeps no call stacks, which would take longer than decoding does. */
struct summary {
	struct consumer consumer;
	struct output *output;
	/* How the last range at each level ended. An exception leaves that of its own level alone. */
	struct branch {
		u64 end;
		enum ending ending;
	} branches[NR_LEVELS];
	/* For each of the capture's sources. */
	u64 *calls;
};

static u64 *calls_of(const struct summary *summary, const struct trace_source *source)
{
	return &summary->calls[source - summary->output->capture->sources.at];
}

/* No && or ||: nothing could predict their branches. */
static bool is_call(const struct site *site, const struct branch *branch)
{
	const struct function *function = site->function;
	bool is_no_loop = (branch->ending != JUMPS) |
			  (branch->end - site->address - 1 >= function->size);
	bool is_called = (branch->ending == CALLS) & (branch->end != site->address);
	bool is_unnamed = !function->symbol;

	return (site->is_entry & is_no_loop) | (is_unnamed & is_called);
}

static inline void add_runs(struct summary *summary, const struct event *event,
			    const struct branch *before, u64 instructions, u64 runs)
{
	struct site site = site_at(&summary->output->functions, event->context.space, event->start);
	u64 calls = is_call(&site, before) * runs;

	site.function->instructions += instructions * runs;
	site.function->calls += calls;
	*calls_of(summary, event->context.source) += calls;
}

static int take(struct consumer *self, const struct event *event)
{
	struct summary *summary = (struct summary *)self;
	struct branch *branch = &summary->branches[event->context.level % NR_LEVELS];

	if (event->type == EVENT_RANGE) {
		add_runs(summary, event, branch, event->value, 1);
		*branch = (struct branch){ event->end, event->ending };
	} else if (event->type == EVENT_TALLY) {
		add_runs(summary, event, &(struct branch){ event->from, event->ending },
			 (event->end - event->start) / INSTRUCTION_SIZE, event->value);
	} else if (event->type == EVENT_BRANCH) {
		*branch = (struct branch){ event->from, event->ending };
	}
	return 0;
}

static struct consumer *begin(struct output *output)
{
	struct summary *summary = alloc(sizeof(*summary));

	*summary = (struct summary){ { take }, output };
	summary->calls = alloc(output->capture->sources.count * sizeof(*summary->calls));
	output->job.takes_tallies = true;
	return &summary->consumer;
}

static void put_subject(const struct capture *capture)
{
	const struct freeze *freeze = &capture->freeze;

	if (capture->subject)
		put_format("Traced: %s\n", escape(capture->subject, ""));
	if (capture->ending)
		put_format("Ending: %s\n", escape(capture->ending, ""));
	if (freeze->awaited)
		put_format("Stop on %s: %s\n", escape(freeze->awaited, ""),
			   freeze->cause ? "it happened; --last 20 shows how" :
					   "it never happened");
	if (capture->history.marks.count)
		put_format("Marks: %zu\n", capture->history.marks.count);
}

static void put_source(const struct summary *summary, const struct census *census)
{
	const struct trace_source *source = census->source;

	put_format("%s: %llu instructions, %llu calls", source_title(source), census->instructions,
		   *calls_of(summary, source));
	if (source->has_power_downs)
		put_format(", %llu power-downs survived", source->power_downs);
	put_format(", %llu exceptions, %llu bytes\n", census->count[EVENT_EXCEPTION],
		   census->bytes);
}

static int hotter_first(const void *left, const void *right)
{
	const struct function *a = *(struct function *const *)left;
	const struct function *b = *(struct function *const *)right;

	return (a->instructions < b->instructions) - (a->instructions > b->instructions) ?:
		       strcmp(a->name, b->name);
}

static void put_hottest(struct functions *functions)
{
	struct function **all = functions->all.at;

	qsort(all, functions->all.count, sizeof(*all), hotter_first);
	put_format("\n  %12s %9s  %s\n", "instructions", "calls", "function");
	for (size_t i = 0; i < min_t(size_t, functions->all.count, HOTTEST) && all[i]->instructions;
	     i++)
		put_format("  %12llu %9llu  %s\n", all[i]->instructions, all[i]->calls,
			   all[i]->name);
}

static int end(struct consumer *self)
{
	const struct summary *summary = (struct summary *)self;
	struct output *output = summary->output;

	put_subject(output->capture);
	list_for_each(census, &output->job.sources)
		put_source(summary, census);
	put_text(output->losses.count ? "Losses:\n" : "Losses: none\n");
	list_for_each(loss, &output->losses)
		put_format("  %s\n", escape(*loss, ""));
	if (output->functions.all.count)
		put_hottest(&output->functions);

	/* A terminal would show them twice. */
	if (isatty(STDOUT_FILENO) && isatty(STDERR_FILENO))
		output->losses.count = 0;
	return 0;
}

const struct output_format summary_format = { "summary", begin, end, .is_report = true };
