// SPDX-License-Identifier: GPL-2.0
/* How long a function's calls took, and why the slowest took longer than the median. */
#include "analysis/latency.h"
#include "json.h"
#include "output.h"

#define BAR_WIDTH 40
/* A part is listed if it explains this share of what a call took over the median. */
#define LEAST_SHARE 20

static struct output *output_in(const struct latency *latency)
{
	return output_of(latency->calls.stacks.analysis);
}

static struct consumer *begin(struct output *output)
{
	struct latency *latency;

	if (!job_can_tell_time(&output->job)) {
		error_set(
			"latency needs timestamps and a clock, which the trace lacks; make it with 'etmctl record'");
		return NULL;
	}
	output->job.wants_switches = true;
	output->job.detail = JOINED_RANGES;
	latency = latency_measure(&output->analysis, output->options.function, output->options.top);
	return latency ? &latency->calls.stacks.consumer : NULL;
}

static u64 usual_time(const struct time_part *median, const struct time_part *part)
{
	const struct time_part *usual = matching_part(median, part);

	return usual ? usual->time : 0;
}

static u64 excess_of(const struct time_part *median, const struct time_part *part)
{
	return part->time - min_t(u64, part->time, usual_time(median, part));
}

/* The calls inside @part, each in the one before, that have most of its excess. */
static struct strings way_to_excess(const struct time_part *median, const struct time_part *part)
{
	u64 half = excess_of(median, part) / 2;
	struct strings names = {};

	for (const struct time_part *next = part; next;) {
		median = matching_part(median, next);
		part = next;
		next = NULL;
		list_for_each(inner, &part->parts)
			if (excess_of(median, *inner) > half)
				next = *inner;
		if (next)
			list_append(&names, next->name);
	}
	return names;
}

static int by_excess(const void *a, const void *b, void *median)
{
	u64 first = excess_of(median, *(struct time_part *const *)a);
	u64 second = excess_of(median, *(struct time_part *const *)b);

	return (first < second) - (first > second);
}

/* A row for each power of two. */
static void write_histogram(struct writer *out, const struct latency *latency)
{
	u64 counts[65] = {}, most = 0;
	unsigned int first = fls64(latency->timed.at[0].time), last = first;

	list_for_each(call, &latency->timed) {
		last = fls64(call->time);
		counts[last]++;
		most = max_t(u64, most, counts[last]);
	}
	for (unsigned int row = first; row <= last && most; row++)
		write_format(out, "  %9s or more %9llu%s%.*s\n", time_text(row ? BIT(row - 1) : 0),
			     counts[row], counts[row] ? "  " : "",
			     (int)((counts[row] * BAR_WIDTH + most - 1) / most),
			     "########################################");
}

static void write_call(const struct latency *latency, const struct explained_call *call)
{
	struct output *output = output_in(latency);

	write_format(&output->writer, "%s:%llu %s %s, from %.6f s%s\n", latency->calls.match.name,
		     call->call.number,
		     call->call.number == latency->unfinished ? "had not returned after" : "took",
		     time_text(call->call.time),
		     (double)time_since_start(output, call->began) / NS_PER_SECOND,
		     call->thread ? format(", in thread %u", call->thread) : "");
}

static void write_slow_call(const struct latency *latency, const struct explained_call *slow)
{
	const struct time_part *median = &latency->median.whole;
	struct writer *out = &output_in(latency)->writer;
	u64 least = (slow->call.time - latency->median.call.time) / LEAST_SHARE;

	write_char(out, '\n');
	write_call(latency, slow);
	write_format(out, "  %9s  %9s\n", "this call", "median");
	list_for_each(part, &slow->whole.parts) {
		struct strings way = way_to_excess(median, *part);

		if (excess_of(median, *part) > least)
			write_format(out, "  %9s  %9s  %s%s%s\n", time_text((*part)->time),
				     time_text(usual_time(median, *part)), (*part)->name,
				     way.count ? ", mostly in " : "", join(&way, " > ", " > "));
	}
}

static void write_report(const struct latency *latency)
{
	struct writer *out = &output_in(latency)->writer;

	write_format(out, "%s of %s: median %s, 99th percentile %s, maximum %s\n\n",
		     counted(latency->timed.count, "call", "calls"), latency->calls.match.name,
		     time_text(latency_percentile(latency, 50)),
		     time_text(latency_percentile(latency, 99)),
		     time_text(latency_percentile(latency, 100)));
	write_histogram(out, latency);
	write_text(out, "\nThe median: ");
	write_call(latency, &latency->median);
	list_for_each(slow, &latency->slowest)
		write_slow_call(latency, slow);
}

static json_object *json_of_call(const struct latency *latency, const struct explained_call *call)
{
	const struct time_part *median = &latency->median.whole;
	json_object *object = json_object_new_object(), *parts;

	json_number(object, "number", call->call.number);
	json_child(object, "thread", call->thread ? json_object_new_uint64(call->thread) : NULL);
	json_number(object, "start_ns", time_since_start(output_in(latency), call->began));
	json_number(object, "time_ns", call->call.time);
	json_child(object, "returned",
		   json_object_new_boolean(call->call.number != latency->unfinished));
	parts = json_child(object, "parts", json_object_new_array());
	list_for_each(part, &call->whole.parts) {
		json_object *each = json_child(parts, NULL, json_object_new_object());
		struct strings way = way_to_excess(median, *part);

		json_text(each, "name", (*part)->name);
		json_number(each, "time_ns", (*part)->time);
		json_number(each, "median_ns", usual_time(median, *part));
		json_texts(each, "mostly_in", &way);
	}
	return object;
}

static void write_json(const struct latency *latency)
{
	json_object *top = json_object_new_object(), *slowest;

	json_text(top, "function", latency->calls.match.name);
	json_number(top, "count", latency->timed.count);
	json_number(top, "untimed", latency->untimed);
	json_number(top, "median_ns", latency_percentile(latency, 50));
	json_number(top, "p99_ns", latency_percentile(latency, 99));
	json_number(top, "max_ns", latency_percentile(latency, 100));
	json_child(top, "median", json_of_call(latency, &latency->median));
	slowest = json_child(top, "slowest", json_object_new_array());
	list_for_each(slow, &latency->slowest)
		json_child(slowest, NULL, json_of_call(latency, slow));
	write_text(&output_in(latency)->writer, json_finish(top));
}

static int end(struct consumer *self)
{
	struct latency *latency = (struct latency *)self;
	struct output *output = output_in(latency);

	latency_finish(latency);
	list_for_each(slow, &latency->slowest)
		if (slow->whole.parts.count)
			qsort_r(slow->whole.parts.at, slow->whole.parts.count,
				sizeof(struct time_part *), by_excess, &latency->median.whole);
	if (output->options.is_json)
		write_json(latency);
	else
		write_report(latency);
	if (latency->untimed)
		list_append(&output->analysis.notes,
			    format("%s left out, because the trace has only a part",
				   counted(latency->untimed, "more call is", "more calls are")));
	return 0;
}

const struct output_format latency_format = {
	.name = "latency",
	.begin = begin,
	.end = end,
	.is_report = true,
	.is_timeline = true,
};
