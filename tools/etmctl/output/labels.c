// SPDX-License-Identifier: GPL-2.0
/* The names, headings and times that several formats show alike. */
#include "analysis/stack.h"
#include "output.h"

const char *unit_event_name(struct output *output, const struct event *event)
{
	const struct trace_source *source = event->context.source;
	struct table_entry *name;

	if (event->value >= source->events.count)
		return NULL;
	name = table_get(&output->event_names, source, event->value);
	name->item = name->item ?: (void *)escape(source->events.at[event->value], "");
	return name->item;
}

const struct history_entry *mark_of(const struct output *output, const struct event *event)
{
	return output->capture->history.marks.at[event->value];
}

bool is_hold(const struct output *output, const struct event *event)
{
	return event->type == EVENT_MARK && mark_of(output, event)->kind == HISTORY_HOLD;
}

const char *thread_title(const struct context *context, u64 time)
{
	if (context->task && *context->task->name)
		return format("thread %u (%s)", context->thread,
			      escape(thread_name_at(context->task, time), ""));
	return thread_of(context) ? format("thread %u", context->thread) : "idle";
}

void write_headings_up_to(struct output *output, const struct trace_source *source)
{
	const struct source_stats *sources = output->job.sources.at;

	while (output->headings < output->job.sources.count &&
	       (!output->headings || sources[output->headings - 1].source != source))
		write_format(&output->writer, "%s:\n",
			     source_title(sources[output->headings++].source));
}

const char *time_text(u64 nanoseconds)
{
	static const char *const units[] = { "ns", "us", "ms", "s" };
	double value = nanoseconds;
	size_t unit = 0;

	for (; value >= 999.5 && unit < ARRAY_SIZE(units) - 1; unit++)
		value /= 1000;
	return format("%.*f %s", unit ? (value < 9.995) + (value < 99.95) : 0, value, units[unit]);
}

struct event timed_event(const struct output *output, const struct event *event, u64 *instructions)
{
	struct event timed = *event;

	timed.time = output->has_times ? time_since_start(output, event->time) : *instructions;
	if (event->type == EVENT_RANGE)
		*instructions += event->value;
	if (event->type != EVENT_RANGES)
		return timed;
	for_each_range(range, event) {
		range->time = output->has_times ? time_since_start(output, range->time) :
						  *instructions;
		*instructions += range->instructions;
	}
	return timed;
}

void note_time_unit(struct output *output)
{
	if (!output->has_times)
		list_append(
			&output->analysis.notes,
			"the trace has no timestamps, so each instruction is shown as a nanosecond; trace with --timestamps");
	else if (!output->capture->clock.rate)
		list_append(
			&output->analysis.notes,
			"the rate of the timestamps is not known, so each tick is shown as a nanosecond");
}
