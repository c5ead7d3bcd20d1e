/* SPDX-License-Identifier: GPL-2.0 */
/* The part of a timeline or call tree that --from, --to, --min-duration and --depth leave. */
#ifndef OUTPUT_EXCERPT_H
#define OUTPUT_EXCERPT_H

#include "analysis/durations.h"

struct moment {
	/* As it was typed; NULL if it was not given. */
	const char *text;
	/* The name of a mark; or NULL. */
	const char *mark;
	/* Since the recording began, until excerpt_locate() makes it an event's time. */
	u64 time;
};

/* Zeros leave everything. */
struct excerpt {
	struct moment from;
	struct moment to;
	u64 min_duration;
	u64 depth;
	/* Only the trace from about @from to @to is decoded. */
	bool seeks;

	/* The rest is filled in. */
	const struct capture *capture;
	bool is_partial;
	bool has_any;
	/* If it is not NULL, @latest is of the frame that was entered last. */
	struct durations *durations;
	struct duration latest;
};

/* In nanoseconds, from "1.5", "20ms" and the like. */
int parse_time(const char *text, u64 *time);
/* A time, or "mark:NAME". @text may be NULL. */
int parse_moment(const char *text, struct moment *moment);
int excerpt_locate(struct excerpt *excerpt, const struct decode_job *job);
/* Then, for --seek. @capture is the job's. */
int excerpt_seek(const struct excerpt *excerpt, struct analysis *analysis, struct capture *capture);
/* For formats that show frames, before they decode. It may take a decode of its own. */
int excerpt_measure(struct excerpt *excerpt, const struct analysis *analysis, bool always);
/* Whether @event, which is neither a range nor an exception, is shown. */
bool excerpt_has_event(struct excerpt *excerpt, const struct stack *stack,
		       const struct event *event);
/* How much of the time from @began to @ended is inside, and in no hold. */
u64 excerpt_overlap(const struct excerpt *excerpt, u64 began, u64 ended);
/* Fails if all was left out. */
int excerpt_check(const struct excerpt *excerpt);

static inline bool excerpt_has_bounds(const struct excerpt *excerpt)
{
	return excerpt->from.text || excerpt->to.text;
}

static inline bool excerpt_has_time(const struct excerpt *excerpt, u64 time)
{
	return time >= excerpt->from.time && time <= excerpt->to.time;
}

/* For excerpt_enter(). */
bool excerpt_judge(struct excerpt *excerpt, struct frame *frame, size_t depth);

/*
 * Give it every frame that is entered, and it returns whether that is shown. A frame outlasts
 * those inside it, so what is shown keeps its callers.
 */
static inline bool excerpt_enter(struct excerpt *excerpt, struct frame *frame, size_t depth)
{
	return !(excerpt->is_partial || excerpt->durations) || excerpt_judge(excerpt, frame, depth);
}

#endif
