// SPDX-License-Identifier: GPL-2.0
/* A timeline as Chrome's trace JSON, which Perfetto opens too. */
#include "timeline.h"

/* Readers round what a double cannot hold. */
#define MAX_EXACT_INTEGER ((s64)BIT(53))
#define NS_PER_US	  1000

static void write_string(struct writer *out, const char *text)
{
	write_char(out, '"');
	for (; *text; text++) {
		if (*text == '"' || *text == '\\')
			write_char(out, '\\');
		write_char(out, *text);
	}
	write_char(out, '"');
}

static void write_name(struct writer *out, const char *kind, const char *fields, const char *name)
{
	write_format(
		out,
		",\n{\"ph\":\"M\",\"cat\":\"__metadata\",\"name\":\"%s_name\"%s0,\"args\":{\"name\":",
		kind, fields);
	write_string(out, name);
	write_text(out, "}}");
}

/* Its data is the fields that put an event on it, up to the time's value. */
static void add_track(struct timeline *timeline, struct track *track)
{
	track->data = format(",\"pid\":%u,\"tid\":%u,\"ts\":", track->pid, track->tid);
	if (track->process)
		write_name(timeline->out, "process", track->data, track->process);
	write_name(timeline->out, "thread", track->data, track->name);
}

static void write_microseconds(struct writer *out, u64 time)
{
	write_decimal(out, time / NS_PER_US);
	write_char(out, '.');
	write_padded(out, time % NS_PER_US, 3, '0');
}

/* Leaves the object open. */
static void write_item(struct writer *out, const struct track *track, const struct item *item)
{
	write_text(out, ",\n{\"cat\":\"");
	write_text(out, category_names[item->category]);
	write_text(out, "\",\"name\":");
	write_string(out, item->name);
	write_text(out, track->data);
	write_microseconds(out, item->time);
}

/* One event, not a pair: Chrome's parser would match one thread's end with another's beginning. */
static void end_slice(struct timeline *timeline, struct track *track, const struct item *slice,
		      u64 end)
{
	struct writer *out = timeline->out;

	write_item(out, track, slice);
	write_text(out, ",\"ph\":\"X\",\"dur\":");
	write_microseconds(out, end - slice->time);
	write_char(out, '}');
}

static void write_argument(struct writer *out, const struct argument *argument)
{
	char text[sizeof("\"-9223372036854775808\"")];
	s64 value = argument->value;

	if (argument->is_address)
		sprintf(text, "\"0x%llx\"", (u64)value);
	else if (value > MAX_EXACT_INTEGER || value < -MAX_EXACT_INTEGER)
		sprintf(text, "\"%lld\"", value);
	else
		sprintf(text, "%lld", value);
	write_string(out, argument->key);
	write_char(out, ':');
	write_text(out, text);
}

static void add_instant(struct timeline *timeline, struct track *track, const struct item *instant)
{
	struct writer *out = timeline->out;

	write_item(out, track, instant);
	write_text(out, ",\"ph\":\"I\",\"s\":\"t\",\"args\":{");
	for (size_t i = 0; i < ARRAY_SIZE(instant->arguments) && instant->arguments[i].key; i++) {
		if (i)
			write_char(out, ',');
		write_argument(out, &instant->arguments[i]);
	}
	write_text(out, "}}");
}

static const struct timeline_ops ops = {
	.add_track = add_track,
	.end_slice = end_slice,
	.add_instant = add_instant,
	.max_slices = 2000000,
	.advice = "; --format pftrace is smaller",
};

static struct consumer *begin(struct output *output)
{
	struct consumer *consumer = timeline_begin(alloc(sizeof(struct timeline)), output, &ops);

	/* Every later event then begins with a comma. */
	if (consumer)
		write_format(
			&output->writer,
			"{\"displayTimeUnit\":\"ns\",\"traceEvents\":[\n"
			"{\"ph\":\"M\",\"cat\":\"__metadata\",\"name\":\"process_sort_index\",\"pid\":%u,\"tid\":%u,\"ts\":0,\"args\":{\"sort_index\":1}}",
			CPUS_PID, CPUS_PID);
	return consumer;
}

static int end(struct consumer *self)
{
	int ret = timeline_end(self);

	write_text(((struct timeline *)self)->out, "\n]}\n");
	return ret;
}

const struct output_format perfetto_format = {
	.name = "perfetto",
	.begin = begin,
	.end = end,
	.is_timeline = true,
};
