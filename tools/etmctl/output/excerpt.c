// SPDX-License-Identifier: GPL-2.0
/* Reads the bounds of an excerpt, and tells which frames and events lie inside them. */
#include "excerpt.h"
#include "util/blank.h"

#define MARK_PREFIX "mark:"
#define MAX_TIME    1e18

int parse_time(const char *text, u64 *time)
{
	static const struct {
		const char *name;
		double nanoseconds;
	} units[] = { { "", 1e9 },   { "s", 1e9 },  { "ms", 1e6 },
		      { "us", 1e3 }, { "µs", 1e3 }, { "ns", 1 } };
	char *end;
	double number = strtod(text, &end);
	const char *unit = trim(copy(end));

	for (size_t i = 0; i < ARRAY_SIZE(units); i++) {
		double value = number * units[i].nanoseconds;

		if (end == text || !same(unit, units[i].name) || !(value >= 0 && value <= MAX_TIME))
			continue;
		/* Rounded to the nearest. */
		*time = ((u64)(2 * value) + 1) / 2;
		return 0;
	}
	return bad_usage("'%s' is not a time; write seconds, or add ms, us or ns", text);
}

int parse_moment(const char *text, struct moment *moment)
{
	*moment = (struct moment){ .text = text };
	if (!text)
		return 0;
	if (starts_with(text, MARK_PREFIX))
		moment->mark = text + strlen(MARK_PREFIX);
	else if (parse_time(text, &moment->time))
		return bad_usage("%s; or give " MARK_PREFIX "NAME", error_text());
	return 0;
}

/* A mark is looked for among those from number @next on, which then moves past it. */
static int locate(struct moment *moment, const struct capture *capture, u64 earliest, size_t *next)
{
	const struct history *history = &capture->history;
	struct strings names = {};
	bool is_earlier = false;

	if (!moment->mark) {
		moment->time += capture->clock.start;
		return 0;
	}
	for (size_t i = 0; i < history->marks.count; i++) {
		const struct history_entry *mark = history->marks.at[i];

		if (mark->kind != HISTORY_MARK)
			continue;
		list_append(&names, escape(mark->name, ""));
		if (!same(mark->name, moment->mark))
			continue;
		is_earlier = i < *next || mark->time < earliest;
		if (!is_earlier) {
			moment->time = mark->time;
			*next = i + 1;
			return 0;
		}
	}
	if (is_earlier)
		return fail("no mark '%s' comes after --from; choose an earlier --from",
			    moment->mark);
	return fail("the capture has no mark '%s'%s", moment->mark,
		    *suggest(moment->mark, &names, "") ?
			    suggest(moment->mark, &names, "") :
			    "; '--format calls' shows those that it has");
}

static bool needs_times(const struct excerpt *excerpt)
{
	return excerpt_has_bounds(excerpt) || excerpt->min_duration;
}

int excerpt_locate(struct excerpt *excerpt, const struct decode_job *job)
{
	struct moment *from = &excerpt->from, *to = &excerpt->to;
	const struct capture *capture = job->capture;
	size_t next = 0;

	excerpt->capture = capture;
	excerpt->is_partial = needs_times(excerpt) || excerpt->depth;
	excerpt->depth = excerpt->depth ?: ~0ULL;
	if (!to->text)
		to->time = ~0ULL;
	if (needs_times(excerpt) && !job_can_tell_time(job))
		return fail(
			"--from, --to and --min-duration need timestamps and a clock, which the trace lacks; use --depth, or record with --timestamps");
	if ((from->text && locate(from, capture, 0, &next)) ||
	    (to->text && locate(to, capture, from->time, &next)))
		return FAILED;
	if (to->time < from->time)
		return fail("--to %s is before --from %s; swap them", to->text, from->text);
	return 0;
}

int excerpt_seek(const struct excerpt *excerpt, struct analysis *analysis, struct capture *capture)
{
	const struct trace_source *first = capture->sources.at;
	bool skips = false;

	if (!excerpt->seeks)
		return 0;
	if (capture->window.options)
		return fail(
			"the calls for '%s' can be found only from the beginning; leave out --seek",
			capture->window.options);
	list_for_each(stats, &analysis->job->sources) {
		struct trace_source *source = &capture->sources.at[stats->source - first];

		source_seek(source, &capture->clock, excerpt->from.time, excerpt->to.time);
		skips |= bytes_to_read(source) < buffer_size(source->buffer);
	}
	if (skips)
		list_append(
			&analysis->notes,
			"with --seek, calls that began before the chosen time or ended after it are cut short or missing");
	return 0;
}

int excerpt_measure(struct excerpt *excerpt, const struct analysis *analysis, bool always)
{
	if (!always && !needs_times(excerpt))
		return 0;
	excerpt->durations = durations_measure(analysis);
	return excerpt->durations ? 0 : FAILED;
}

bool excerpt_judge(struct excerpt *excerpt, struct frame *frame, size_t depth)
{
	const struct duration *duration = &excerpt->latest;

	if (excerpt->durations)
		excerpt->latest = durations_next(excerpt->durations);
	frame->is_left_out = excerpt->is_partial &&
			     (depth > excerpt->depth || duration->began > excerpt->to.time ||
			      duration->ended < excerpt->from.time ||
			      capture_elapsed(excerpt->capture, duration->began, duration->ended) <
				      excerpt->min_duration);
	excerpt->has_any |= !frame->is_left_out;
	return !frame->is_left_out;
}

bool excerpt_has_event(struct excerpt *excerpt, const struct stack *stack,
		       const struct event *event)
{
	const struct capture *capture = excerpt->capture;
	bool is_detail = event->type == EVENT_GAP || event->type == EVENT_NO_CODE;

	if (!excerpt->is_partial)
		return true;
	if (is_detail && stack->depth && stack_top(stack)->is_left_out)
		return false;
	/* The trace may have put a mark a little later, and it may be one of the bounds. */
	if (!excerpt_has_time(excerpt, event->type == EVENT_MARK ?
					       capture->history.marks.at[event->value]->time :
					       event->time))
		return false;
	excerpt->has_any |= !is_detail;
	return true;
}

u64 excerpt_overlap(const struct excerpt *excerpt, u64 began, u64 ended)
{
	began = max_t(u64, began, excerpt->from.time);
	ended = min_t(u64, ended, excerpt->to.time);
	return ended > began ? capture_elapsed(excerpt->capture, began, ended) : 0;
}

int excerpt_check(const struct excerpt *excerpt)
{
	if (!excerpt->is_partial || excerpt->has_any)
		return 0;
	return fail("%s; '--format calls --durations' shows the times",
		    excerpt->min_duration ? "no call there lasts as long as --min-duration" :
					    "nothing ran between --from and --to");
}
