// SPDX-License-Identifier: GPL-2.0
/* The checks of `doctor --test`, and which layer each failure points to. */
#include "attempt.h"
#include "session/sink.h"
#include "workload.h"

#define SCRIPT	  "abXcdYbaXdcYabZcaXbbYd"
#define ALL_STEPS "abcdbadcabcabbd"
/* The same steps, with time for deep idle between them. */
#define SLEEPY_SCRIPT "ab..cd..ba..dc..ab..ca..bb..d"
#define IDLE_TRIES    5

struct check {
	const char *name;
	const char *options;
	const char *layer;
	/* NULL if only @judge can tell. */
	const char *steps;
	/* May be NULL. It returns NULL, or what else is wrong. */
	const char *(*judge)(const struct attempt *attempt);
};

static const char *has_no_kernel_code(const struct attempt *attempt)
{
	return attempt->has_kernel_code ? "the kernel was traced too" : NULL;
}

static const char *has_kernel_code(const struct attempt *attempt)
{
	return attempt->has_kernel_code ? NULL : "the kernel was not traced";
}

static const char *has_cycles(const struct attempt *attempt)
{
	return attempt->count[EVENT_CYCLES] ? NULL : "no cycle count came";
}

static const char *has_event(const struct attempt *attempt)
{
	return attempt->count[EVENT_UNIT] ? NULL : "no event came";
}

static const char *has_some_steps(const struct attempt *attempt)
{
	const char *left = attempt->steps;

	for (const char *step = ALL_STEPS; *step; step++)
		left += *left == *step;
	if (*left || !*attempt->steps || same(attempt->steps, ALL_STEPS))
		return format("the trace shows steps '%s', and should show some of '" ALL_STEPS "'",
			      attempt->steps);
	return NULL;
}

static const struct check path_check = { "the path", "", "the way to the sink", ALL_STEPS };
static const struct check idle_check = { "deep idle", "", "power management", ALL_STEPS };
static const struct check time_check = { "--timestamps", "--timestamps", "the unit", ALL_STEPS };

static const struct check option_checks[] = {
	{ "--cycles", "--cycles", "the unit", ALL_STEPS, has_cycles },
	{ "--branch-broadcast", "--branch-broadcast", "the unit", ALL_STEPS },
	{ "--return-stack", "--return-stack", "the unit", ALL_STEPS },
	{ "--user", "--user", "the filters", ALL_STEPS, has_no_kernel_code },
	{ "--kernel", "--kernel", "the filters", "", has_kernel_code },
	{ "--range", "--range=b", "the filters", "bbbbb" },
	{ "--exclude", "--exclude=b", "the filters", "acdadcacad" },
	{ "--start and --stop", "--start=X --stop=Y", "the filters", "cddcbb" },
	{ "--function", "--function=XY", "the triggers", "cddcbb" },
	{ "--nth", "--function=XY --nth=2", "the triggers", "dc" },
	{ "--once", "--function=XY --once", "the triggers", "cd" },
	{ "--after", "--after=Z --after=X", "the triggers", "bbd" },
	{ "--event", "--event=Z", "the triggers", ALL_STEPS, has_event },
	{ "--strobe", "--strobe=500:2", "the triggers", NULL, has_some_steps },
};

static struct finding broken(const struct check *check, const char *layer, const char *text)
{
	return (struct finding){
		.verdict = BROKEN, .name = check->name, .layer = layer, .text = text
	};
}

static struct finding untested(const struct check *check, const char *text)
{
	return (struct finding){ .verdict = UNTESTED, .name = check->name, .text = text };
}

static struct finding judge(const struct check *check, const struct attempt *attempt)
{
	bool wants_steps = !check->steps || *check->steps;
	const char *wrong;

	if (!attempt->trial.bytes)
		return broken(check, check->layer,
			      "no trace arrived; for every check, suspect the device tree's ports");
	if (attempt->count[EVENT_OVERFLOW] && wants_steps)
		return broken(
			check, "the trace bus",
			"the unit overflowed, although this trace is light; check the trace clock");
	if (attempt->trial.has_wrapped && wants_steps)
		return untested(check, "other trace filled the sink");

	if (check->steps && !same(attempt->steps, check->steps))
		return broken(check, check->layer,
			      format("the trace shows steps '%s', and should show '%s'",
				     attempt->steps, check->steps));
	wrong = check->judge ? check->judge(attempt) : NULL;
	return wrong ? broken(check, check->layer, wrong) : (struct finding){ .name = check->name };
}

static struct finding try(const struct route *route, const struct check *check, const char *script,
			  struct attempt *attempt)
{
	if (attempt_plan(attempt, route, check->options, script))
		return untested(check, error_text());
	if (trial_run(&attempt->trial))
		return broken(check, "the unit or its driver", error_text());
	return judge(check, attempt);
}

static struct finding try_once(const struct route *route, const struct check *check)
{
	struct attempt attempt;

	return try(route, check, SCRIPT, &attempt);
}

/* State 0 only waits for an interrupt. */
static u64 deep_idle_count(const struct unit *unit, const char *file)
{
	struct strings states = find_files(format("%s/cpuidle/state[1-9]*", cpu_dir(unit->cpu)));
	u64 sum = 0;

	list_for_each(state, &states)
		sum += attr_number_or(*state, file, 0);
	return sum;
}

struct idle_attempt {
	struct attempt attempt;
	u64 entries;
	u64 refusals;
};

/* Counted inside the run, since starting and ending one may sleep too. */
static void work_and_count_idle(struct trial *trial)
{
	struct idle_attempt *idle = (struct idle_attempt *)trial;
	const struct unit *unit = trial->cpu.unit;
	u64 entries = deep_idle_count(unit, "usage"), refusals = deep_idle_count(unit, "rejected");

	workload_run(SLEEPY_SCRIPT, true);
	idle->entries = deep_idle_count(unit, "usage") - entries;
	idle->refusals = deep_idle_count(unit, "rejected") - refusals;
}

static struct finding try_idle(const struct route *route)
{
	u64 refusals = 0;

	for (int tries = 0; tries < IDLE_TRIES; tries++) {
		struct idle_attempt idle = {};
		struct finding finding;

		if (attempt_plan(&idle.attempt, route, "", NULL))
			return untested(&idle_check, error_text());
		idle.attempt.trial.work = work_and_count_idle;
		if (trial_run(&idle.attempt.trial))
			return broken(&idle_check, idle_check.layer, error_text());
		finding = judge(&idle_check, &idle.attempt);
		if (finding.verdict == BROKEN)
			finding.text = why_at_risk(route->unit) ?: finding.text;
		if (finding.verdict != PASSED || idle.entries)
			return finding;
		refusals += idle.refusals;
	}
	if (refusals)
		return broken(
			&idle_check, "firmware",
			"it refused every entry to deep idle; check the idle states in the device tree");
	return untested(&idle_check,
			"the CPU did not enter it; it may be busy, or have no such state");
}

static struct finding try_timestamps(const struct route *route)
{
	struct attempt first, second;
	struct finding finding = try(route, &time_check, SCRIPT, &first);

	if (finding.verdict == PASSED)
		finding = try(route, &time_check, "." SCRIPT, &second);
	if (finding.verdict == PASSED && second.last_timestamp <= first.last_timestamp)
		return broken(&time_check, "the timestamp generator",
			      "timestamps do not advance; firmware must start it");
	return finding;
}

static struct finding try_threads(const struct route *route)
{
	struct check own = { "--tid", format("--tid=%d", gettid()), "the filters", ALL_STEPS };
	const char *why_not = why_no_thread_ids(route->unit);

	return why_not ? untested(&own, why_not) : try_once(route, &own);
}

/* Returns whether the sink works at all. */
static bool check_sink(const struct route *route)
{
	struct finding path = try_once(route, &path_check);

	route_add(route, path);
	if (path.verdict == PASSED)
		route_add(route, try_idle(route));
	return path.verdict == PASSED;
}

static void check_options(const struct route *route)
{
	route_add(route, try_timestamps(route));
	route_add(route, try_threads(route));
	for (size_t i = 0; i < ARRAY_SIZE(option_checks); i++)
		route_add(route, try_once(route, &option_checks[i]));
	measure_route(route);
}

static bool can_reach_unit(const struct route *route)
{
	struct unit *unit = route->unit;
	const char *problem = why_unusable(unit) ?: why_busy(unit);

	if (!cpu_is_online(unit->cpu))
		route_add(route, untested(&path_check, problem));
	else if (problem || unit_identify(unit))
		route_add(route,
			  broken(&path_check, "access to the unit", problem ?: error_text()));
	else if (why_no_buffer(unit))
		route_add(route, broken(&path_check, path_check.layer, why_no_buffer(unit)));
	else
		return true;
	return false;
}

/* Filters and triggers are the unit's, so they need only the best sink that works. */
static void check_unit(struct unit *unit, struct findings *findings)
{
	struct route route = { .unit = unit, .findings = findings };
	struct nodes sinks = node_sinks(unit->node);
	struct node *best = NULL;

	if (!can_reach_unit(&route))
		return;
	list_for_each(sink, &sinks) {
		route.sink = *sink;
		if (is_buffer(*sink) && check_sink(&route) &&
		    (!best || (*sink)->type->preference > best->type->preference))
			best = *sink;
	}
	route.sink = best;
	if (best)
		check_options(&route);
}

int check_board(struct board *board, struct findings *findings)
{
	struct change change;

	if (board_open_to_change(board) || check_nothing_traces(board))
		return FAILED;
	board_link(board, sink_types);
	change_begin(&change);
	/* So that its pages are there. */
	workload_run(SCRIPT, true);
	list_for_each(unit, &board->units) {
		check_unit(*unit, findings);
		if (change_finish(&change, 0))
			return FAILED;
	}
	return 0;
}
