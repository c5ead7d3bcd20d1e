// SPDX-License-Identifier: GPL-2.0
/* Prints where two paths part, both call stacks there, and the functions that differ most. */
#include "analysis/diff.h"
#include "backtrace.h"
#include "diff.h"
#include "instruction.h"

static const char *const letters[] = { "A", "B" };

static struct output *output_for(const struct diff *diff, int side)
{
	return output_of(diff->sides[side].analysis);
}

static const char *place_and_line(const struct diff *diff, int side, const struct place *place)
{
	const char *line = exact_line_text(place);

	return format("%s%s%s", place_text(&diff->sides[side].analysis->functions, place),
		      line ? " at " : "", line ?: "");
}

static const char *causes(const struct diff *diff)
{
	if (diff->sides[0].is_cause && diff->sides[1].is_cause)
		return "each";
	return letters[diff->sides[1].is_cause];
}

static void write_verdict(struct writer *out, const struct diff *diff)
{
	const char *common = counted(diff->common, "taken branch", "taken branches");

	switch (diff->parting) {
	case NEVER_PART:
		write_format(out, "The paths are the same, over %s.\n", common);
		break;
	case PART_AT_START:
		write_text(out,
			   "The paths begin at different places; choose a call with --call.\n");
		break;
	case PART_AT_BRANCH:
		write_format(out, "After %s, the paths part at\n  %s\n", common,
			     place_and_line(diff, 1, &diff->branch));
		break;
	case ONE_ENDS:
		write_format(out, "The paths are the same for %s, and then the trace of %s ends.\n",
			     common, causes(diff));
		break;
	case ONE_IS_LOST:
		write_format(
			out,
			"The paths are the same for %s. Then %s lacks trace or code, so there is no telling where they part.\n",
			common, causes(diff));
		break;
	case BUILDS_DIFFER:
		write_format(
			out,
			"After %s, they run different builds of %s, whose paths cannot be compared.\n",
			common, program_name(diff->sides[0].next.program));
	}
}

/* Each side's stack goes through its own writer. */
static void write_side(const struct diff *diff, int i)
{
	const struct diff_side *side = &diff->sides[i];
	struct writer *out = &output_for(diff, i)->writer;

	if (diff->parting == PART_AT_START)
		write_format(out, "\n%s begins at %s\n", letters[i],
			     place_and_line(diff, i, &side->next));
	else if (diff->parting == PART_AT_BRANCH && side->next.program)
		write_format(out, "\n%s %s %s\n", letters[i],
			     side->is_cause ? "goes to" : "goes on to",
			     place_and_line(diff, i, &side->next));
	else if (side->backtrace.steps.count)
		write_char(out, '\n');
	if (side->backtrace.steps.count) {
		write_format(out, "%s's call stack, innermost first:\n", letters[i]);
		write_backtrace(&side->backtrace);
	}
	write_flush(out);
}

static u64 distance(const u64 pair[2])
{
	return max_t(u64, pair[0], pair[1]) - min_t(u64, pair[0], pair[1]);
}

static u64 difference(const struct function_diff *function, bool by_time)
{
	return distance(by_time ? function->time : function->calls);
}

static int by_difference(const void *a, const void *b, void *by_time)
{
	u64 first = difference(a, *(bool *)by_time), second = difference(b, *(bool *)by_time);

	if (first != second)
		return first < second ? 1 : -1;
	return strcmp(((const struct function_diff *)a)->name,
		      ((const struct function_diff *)b)->name);
}

static const char *amount_text(const struct function_diff *function, int side, bool by_time)
{
	return by_time ? time_text(function->time[side]) : format("%llu", function->calls[side]);
}

static void write_functions(struct writer *out, struct diff *diff, bool by_time, size_t top)
{
	struct function_diff *all = diff->functions.at;

	if (!all)
		return;
	qsort_r(all, diff->functions.count, sizeof(*all), by_difference, &by_time);
	for (size_t i = 0;
	     i < min_t(size_t, top, diff->functions.count) && difference(&all[i], by_time); i++) {
		if (!i)
			write_format(out, "\nThe functions whose %s most:\n  %10s  %10s\n",
				     by_time ? "own time differs" : "calls differ", "A", "B");
		write_format(out, "  %10s  %10s  %s\n", amount_text(&all[i], 0, by_time),
			     amount_text(&all[i], 1, by_time), all[i].name);
	}
}

static int prepare(struct output *output, struct diff_side *side)
{
	static const struct output_format in_time_order = { .is_timeline = true };

	output->writer.fd = STDOUT_FILENO;
	side->analysis = &output->analysis;
	if (output_prepare(output, &in_time_order, NULL) || output_find_cuts(output))
		return FAILED;
	output->job.wants_switches = output->has_times;
	return 0;
}

static int finish(const struct diff *diff, int side)
{
	struct output *output = output_for(diff, side);
	const char *reason = why_nothing_ran(&output->selection, &output->job);
	struct strings losses = all_losses(&output->job);

	list_for_each(loss, &losses)
		note("%s: %s", letters[side], *loss);
	if (diff->sides[side].has_other_threads)
		note("%s: only the path of the first thread to run is compared; --call chooses another",
		     letters[side]);
	return reason ? fail("%s: %s", letters[side], reason) : 0;
}

int output_diff(struct output *const outputs[2], const char *const titles[2], size_t top)
{
	struct writer *out = &outputs[0]->writer;
	struct diff diff = {};

	for (int i = 0; i < 2; i++)
		if (prepare(outputs[i], &diff.sides[i]))
			return fail_in(FAILED, titles[i]);
	if (diff_run(&diff) || finish(&diff, 0) || finish(&diff, 1))
		return FAILED;

	write_format(out, "A is %s\nB is %s\n\n", escape(titles[0], ""), escape(titles[1], ""));
	write_verdict(out, &diff);
	for (int i = 0; i < 2 && diff.parting != NEVER_PART; i++)
		write_side(&diff, i);
	write_functions(out, &diff, false, top);
	if (diff.has_times)
		write_functions(out, &diff, true, top);
	write_flush(out);
	return write_result(out) ?: write_result(&outputs[1]->writer);
}
