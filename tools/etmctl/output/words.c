// SPDX-License-Identifier: GPL-2.0
#include "stack.h"

const char *exception_name(const struct event *exception)
{
	static const char *const names[] = {
		[0] = "reset",
		[1] = "debug halt",
		[EXCEPTION_CALL] = "system call",
		[EXCEPTION_TRAP] = "trap",
		[4] = "system error",
		[6] = "breakpoint",
		[7] = "watchpoint",
		[EXCEPTION_ALIGNMENT] = "alignment fault",
		[EXCEPTION_INSTRUCTION_FAULT] = "instruction fault",
		[EXCEPTION_DATA_FAULT] = "data fault",
		[EXCEPTION_IRQ] = "irq",
		[15] = "fiq",
	};
	const struct trace_source *source = exception->context.source;
	bool has_names = (source->protocol == PROTOCOL_ETM4 || source->protocol == PROTOCOL_ETE) &&
			 !strstr(source->core_type, "-M");

	if (has_names && exception->value < ARRAY_SIZE(names) && names[exception->value])
		return names[exception->value];
	return format("exception %llu", exception->value);
}

const char *escaped_name(const char *name)
{
	static struct table names;
	struct entry *entry = table_entry(&names, name, 0);

	entry->item = entry->item ?: (void *)escape(name, "");
	return entry->item;
}

const char *unit_event_name(const struct event *event)
{
	const struct strings *names = &event->context.source->events;

	return event->value < names->count ? escaped_name(names->at[event->value]) : NULL;
}

const struct deed *mark_of(const struct output *output, const struct event *event)
{
	return output->capture->history.marks.at[event->value];
}

const char *thread_title(const struct context *context)
{
	if (context->task && *context->task->name)
		return format("thread %u (%s)", context->thread, escape(context->task->name, ""));
	return thread_of(context) ? format("thread %u", context->thread) : "idle";
}

void put_headings_up_to(struct output *output, const struct trace_source *source)
{
	const struct census *sources = output->job.sources.at;

	while (output->headings < output->job.sources.count &&
	       (!output->headings || sources[output->headings - 1].source != source))
		put_format("%s:\n", source_title(sources[output->headings++].source));
}

u64 time_since_start(const struct output *output, u64 time)
{
	const struct clock *clock = &output->capture->clock;

	return clock->rate ? time - min_t(u64, time, clock->start) : time;
}

void put_time(const struct output *output, u64 time)
{
	const size_t decimals = 9;

	time = time_since_start(output, time);
	if (!output->capture->clock.rate) {
		put_padded(time, TIME_WIDTH, ' ');
		return;
	}
	put_padded(time / NS_PER_SECOND, TIME_WIDTH - 1 - decimals, ' ');
	put_char('.');
	put_padded(time % NS_PER_SECOND, decimals, '0');
}

struct event timed_event(const struct output *output, const struct event *event, u64 *instructions)
{
	struct event timed = *event;

	timed.time = output->has_times ? time_since_start(output, event->time) : *instructions;
	if (event->type == EVENT_RANGE)
		*instructions += event->value;
	return timed;
}

void note_time_unit(struct output *output)
{
	if (!output->has_times)
		list_append(
			&output->notes,
			"the trace has no timestamps, so each instruction is shown as a nanosecond; trace with --timestamps");
	else if (!output->capture->clock.rate)
		list_append(
			&output->notes,
			"the rate of the timestamps is not known, so each tick is shown as a nanosecond");
}
