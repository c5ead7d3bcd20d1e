// SPDX-License-Identifier: GPL-2.0
/* Prints a call stack, with source lines and inlined functions. */
#include "backtrace.h"
#include "instruction.h"

/* Finding them means a search of the DWARF, and a deep stack has few places. */
static const struct source_frames *sources_of(const struct backtrace *backtrace,
					      struct table *known, u64 position)
{
	struct table_entry *entry = table_get(known, backtrace, position);

	if (!entry->item) {
		struct place place = space_place_of(backtrace->space, position);
		struct source_frames *sources = alloc(sizeof(*sources));

		if (position)
			*sources = source_frames_at(place.program, place.address);
		entry->item = sources;
	}
	return entry->item;
}

static void write_step(struct analysis *analysis, const struct step *step,
		       const struct source_frames *sources, const char *remark)
{
	struct writer *out = &output_of(analysis)->writer;

	if (!sources->count)
		write_format(out, "  %s%s\n", step->name, remark);
	list_for_each(source, sources)
		write_format(out, "  %s%s%s%s%s\n",
			     source->inlined ? shown_name(&analysis->functions, source->inlined) :
					       step->name,
			     source->line.file ? " at " : "",
			     source->line.file ? format_line(&source->line, false) : "",
			     source->inlined ? " (inlined)" : "", remark);
}

/* Runaway recursion gets one line. */
static void write_steps(const struct backtrace *backtrace, size_t from, size_t to,
			const char *remark)
{
	const struct step *steps = backtrace->steps.at;
	struct table known = {};

	for (size_t count; from < to; from += count) {
		const struct step *step = &steps[from];

		count = 1;
		while (from + count < to && step[count].position == step->position &&
		       same(step[count].name, step->name))
			count++;
		write_step(backtrace->analysis, step, sources_of(backtrace, &known, step->position),
			   count > 1 ? format(" (%zu times)%s", count, remark) : remark);
	}
}

void write_backtrace(const struct backtrace *backtrace)
{
	struct writer *out = &output_of(backtrace->analysis)->writer;

	write_steps(backtrace, 0, backtrace->traced, "");
	if (backtrace->traced < backtrace->steps.count)
		write_text(out, "  [unwound from the stack in memory]\n");
	write_steps(backtrace, backtrace->traced, backtrace->steps.count,
		    backtrace->is_unconfirmed ? " (unconfirmed)" : "");
	if (backtrace->why_short) {
		write_text(out, "  [cut short]\n");
		list_append(&backtrace->analysis->notes,
			    format("the call stack is cut short: %s", backtrace->why_short));
	}
}
