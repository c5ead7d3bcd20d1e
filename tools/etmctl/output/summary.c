// SPDX-License-Identifier: GPL-2.0
/* What was traced, what was lost, and the functions that took the most. */
#include "analysis/counts.h"
#include "analysis/times.h"
#include "hottest.h"

struct summary {
	struct counts counts;
	struct output *output;
	/* NULL if they are not shown. */
	struct times *times;
	bool shows_cycles;
};

static int take_with_times(struct consumer *self, const struct event *event)
{
	stacks_follow(&((struct summary *)self)->times->stacks, event);
	return counts_take(self, event);
}

static struct consumer *begin(struct output *output)
{
	struct summary *summary = alloc(sizeof(*summary));
	struct decode_job *job = &output->job;

	*summary = (struct summary){
		.output = output,
		.shows_cycles = output->has_cycles && !output->options.omits_times,
	};
	counts_init(&summary->counts, &output->analysis);
	job->detail = summary->shows_cycles ? JOINED_RANGES : TALLIES;
	if (!output->options.omits_times && job_can_tell_time(job)) {
		summary->times = times_create(&output->analysis);
		summary->counts.consumer.take = take_with_times;
		job->in_time_order = true;
		job->interleaves_loosely = true;
		job->wants_switches = true;
		job->detail = JOINED_RANGES;
	}
	return &summary->counts.consumer;
}

static void write_target(struct writer *out, const struct capture *capture)
{
	const struct freeze *freeze = &capture->freeze;
	const struct history *history = &capture->history;

	if (capture->target)
		write_format(out, "Traced: %s\n", escape(capture->target, ""));
	if (capture->ending)
		write_format(out, "Ending: %s\n", escape(capture->ending, ""));
	if (freeze->awaited)
		write_format(out, "Stop on %s: %s\n", escape(freeze->awaited, ""),
			     freeze->cause ? format("thread %llu %s; --last 20 shows how",
						    freeze->tid, freeze_text(freeze)) :
					     "it never happened");
	if (history->marks.count > history->holds.count)
		write_format(out, "Marks: %zu\n", history->marks.count - history->holds.count);
	if (history->holds.count)
		write_format(out, "Held: %s, for %s in all\n",
			     counted(history->holds.count, "time", "times"),
			     time_text(history_held_by(history, ~0ULL)));
}

static const char *why_no_instructions(const struct output *output,
				       const struct source_stats *stats)
{
	if (stats->count[EVENT_NO_CODE])
		return "no code for what ran";
	if (stats->has_other_threads)
		return output->selection.tid == ANY ? "other processes only" : "other threads only";
	return "the filters let nothing through, or no sync point was kept";
}

static void write_source(const struct summary *summary, const struct source_stats *stats)
{
	struct writer *out = &summary->output->writer;
	const struct trace_source *source = stats->source;

	write_format(out, "%s: %llu instructions, %llu calls", source_title(source),
		     stats->instructions, counts_of(&summary->counts, source)->calls);
	if (source->has_power_downs)
		write_format(out, ", %llu power-downs survived", source->power_downs);
	write_format(out, ", %llu exceptions, %llu bytes", stats->count[EVENT_EXCEPTION],
		     stats->bytes);
	if (stats->bytes && !stats->instructions)
		write_format(out, " (%s)", why_no_instructions(summary->output, stats));
	write_char(out, '\n');
}

static int end(struct consumer *self)
{
	const struct summary *summary = (struct summary *)self;
	struct output *output = summary->output;
	struct writer *out = &output->writer;

	write_target(out, output->capture);
	list_for_each(stats, &output->job.sources)
		write_source(summary, stats);
	write_text(out, output->losses.count ? "Losses:\n" : "Losses: none\n");
	list_for_each(loss, &output->losses)
		write_format(out, "  %s\n", escape(*loss, ""));
	write_most_instructions(output);
	if (summary->shows_cycles)
		write_most_cycles(output);
	if (summary->times) {
		const u64 *spent = summary->times->spent;

		stacks_finish(&summary->times->stacks);
		write_most_time(output, spent[RUNNING] + spent[UNTRACED]);
		if (spent[NOT_KNOWN])
			write_format(
				out,
				"Left out: %s in gaps or losses, where the call stack is not known\n",
				time_text(spent[NOT_KNOWN]));
	}

	/* A terminal would show them twice. */
	if (isatty(output->writer.fd) && isatty(STDERR_FILENO))
		output->losses.count = 0;
	return 0;
}

const struct output_format summary_format = {
	.name = "summary",
	.begin = begin,
	.end = end,
	.is_report = true,
};
