// SPDX-License-Identifier: GPL-2.0
/*
 * Chooses how --function is done. A unit's start and stop points save room, but they have one
 * state for all threads, and know only addresses. Where that is not enough, everything is
 * traced, and decoding keeps the calls by their stacks.
 */
#include "config/back-end.h"
#include "config/levels.h"
#include "recording.h"

static bool is_part_of_window(const struct setting *setting)
{
	return setting->id == OPT_FUNCTION || setting->id == OPT_NTH || setting->id == OPT_ONCE;
}

bool window_may_be_wide(const struct request *request)
{
	list_for_each(setting, request)
		if (setting->id >= FIRST_FILTER_OPTION && !is_part_of_window(setting) &&
		    setting->id != OPT_TID && setting->id != OPT_EVENT)
			return false;
	return true;
}

static bool has_comparators_for(const struct session *session, const struct location *function)
{
	list_for_each(cpu, session) {
		const struct etmx_caps *caps = &cpu->unit->caps;

		if (function->returns.count + back_end_of(caps)->busy_comparators <
		    etmx_count(caps, ETMX_ADDRESS))
			return true;
	}
	return false;
}

static bool may_have_threads(struct recording *recording)
{
	const struct target *target = &recording->target;

	if (!target->pid || request_find(&recording->job->request, OPT_TID))
		return false;
	return threads_of(target->pid).count > 1 || may_start_threads(&recording->scope);
}

static bool counts_calls(const struct request *request)
{
	return request_find(request, OPT_NTH) || request_find(request, OPT_ONCE);
}

/* NULL if the hardware can do it. */
static const char *why_wide(struct recording *recording, const struct setting *function)
{
	const struct location *location = &function->location;
	const char *name = recording->target.name;

	if (location->obstacle)
		return location->obstacle;
	if (!has_comparators_for(&recording->session, location))
		return format("%s has more returns than there are comparators", function->text);
	if (may_have_threads(recording))
		return format("%s may have several threads", name);
	if (recording->follows_switches && recording->target.pid &&
	    counts_calls(&recording->job->request))
		return "the unit would count other programs' calls too";
	if (!is_in_kernel(&recording->scope, location->low) &&
	    may_jump_out_of_calls(&recording->scope))
		return format("%s may leave a call by an exception or a jump", name);
	return NULL;
}

static void open_wide(struct recording *recording, const struct setting *function)
{
	struct request *request = &recording->job->request, kept = {}, taken = {};
	const struct setting *nth = request_find(request, OPT_NTH);

	list_for_each(setting, request)
		list_append(is_part_of_window(setting) ? &taken : &kept, *setting);
	recording->capture.window = (struct call_window){
		.options = request_text(&taken),
		.address = function->location.low,
		.nth = nth ? nth->number : request_count(request, OPT_ONCE),
	};
	*request = kept;
}

int window_plan(struct recording *recording)
{
	const struct request *request = &recording->job->request;
	const struct setting *function = request_find(request, OPT_FUNCTION);
	const char *why = function ? why_wide(recording, function) : NULL;

	if (!why)
		return 0;
	/* The user's calls would be told by the user's instructions. */
	if (traces_only(request, OPT_KERNEL) &&
	    !is_in_kernel(&recording->scope, function->location.low)) {
		if (function->location.obstacle)
			return fail(
				"%s, so its calls can be told only from its own trace; leave out --kernel",
				why);
	} else if (window_may_be_wide(request)) {
		note("tracing everything, and keeping the calls of %s at decode, because %s",
		     function->text, why);
		open_wide(recording, function);
		return 0;
	}
	recording->was_warned = true;
	capture_warn(
		&recording->capture,
		format("%s, but with these filters %s goes by addresses alone, so calls may be missing or run on",
		       why, setting_text(function)));
	return 0;
}

void window_check(struct recording *recording)
{
	const struct request *request = &recording->job->request;
	const struct setting *function = request_find(request, OPT_FUNCTION);
	size_t threads = recording->capture.threads.count;

	if (function && threads > 1 && !request_find(request, OPT_TID) && !recording->was_warned)
		capture_warn(&recording->capture,
			     format("%s started %s, whose calls of %s are not in the trace",
				    recording->target.name,
				    counted(threads - 1, "thread or process",
					    "threads or processes"),
				    function->text));
}
