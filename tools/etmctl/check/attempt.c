// SPDX-License-Identifier: GPL-2.0
/* Turns a line of options into a trial of the workload, and sums up its events. */
#include "attempt.h"
#include "session/sink.h"
#include "workload.h"

/* A TRBE also gets the code with which etmctl starts and ends the run. */
#define BUFFER_SIZE (512 * 1024ULL)

static bool is_in_kernel(const struct event *event)
{
	return event->start >= (event->context.source->kernel_start ?: BIT(63));
}

static void take_range(struct attempt *attempt, const struct event *range)
{
	char step = workload_step_at(range->start);

	attempt->instructions += range->value;
	if (step && attempt->step_count < MAX_STEPS)
		attempt->steps[attempt->step_count++] = step;
}

static int take(struct consumer *self, const struct event *event)
{
	struct attempt *attempt = (struct attempt *)self;

	attempt->count[event->type]++;
	if (event->type == EVENT_RANGE) {
		take_range(attempt, event);
	} else if (event->type == EVENT_NO_CODE) {
		attempt->has_kernel_code |= is_in_kernel(event);
	} else if (event->type == EVENT_TIMESTAMP) {
		attempt->last_timestamp = event->value;
		attempt->timestamps_between += attempt->step_count == 1;
	}
	return 0;
}

static void work(struct trial *trial)
{
	const struct attempt *attempt = (struct attempt *)trial;

	workload_run(attempt->script, !attempt->is_dense);
}

/* As in "range=b". A function is given as its entry and its return, as in "function=XY". */
static int add_option(struct request *request, char *value)
{
	const char *name = strsep(&value, "=");
	struct setting *setting;

	if (request_add(request, name, value))
		return FAILED;
	setting = &request->at[request->count - 1];
	if (trace_options[setting->id].kind < TAKES_POINT)
		return 0;
	setting->location = workload_location(value[0]);
	if (setting->id == OPT_FUNCTION)
		list_append(&setting->location.returns, workload_location(value[1]).low);
	return 0;
}

static int parse_options(const char *options, struct request *request)
{
	char *rest = copy(options), *word;

	while ((word = strsep(&rest, " ")))
		if (*word && add_option(request, word + strlen("--")))
			return FAILED;
	return 0;
}

/* Other code, etmctl's own included, could fill a small sink. A unit may have no range to spare. */
static bool plan_for_workload_alone(struct attempt *attempt, const struct request *request)
{
	struct request narrowed = {};

	if (request_find(request, OPT_RANGE) || request_find(request, OPT_USER) ||
	    request_find(request, OPT_KERNEL) || sink_ops_of(&attempt->trial.cpu)->keeps_to_threads)
		return false;
	list_for_each(setting, request)
		list_append(&narrowed, *setting);
	return !parse_options("--user --range=*", &narrowed) &&
	       !trial_plan(&attempt->trial, &narrowed);
}

int attempt_plan(struct attempt *attempt, const struct route *route, const char *options,
		 const char *script)
{
	struct request request = {};

	*attempt = (struct attempt){
		.trial = { .consumer.take = take,
			   .cpu = { .unit = route->unit, .sink = route->sink },
			   .code = workload_code(),
			   .buffer_size = BUFFER_SIZE,
			   .work = work },
		.script = script,
	};
	if (parse_options(options, &request))
		return FAILED;
	if (plan_for_workload_alone(attempt, &request))
		return 0;
	if (!request_find(&request, OPT_KERNEL) && !request_find(&request, OPT_USER))
		list_append(&request, (struct setting){ .id = OPT_USER });
	return trial_plan(&attempt->trial, &request);
}

void route_add(const struct route *route, struct finding finding)
{
	finding.cpu = route->unit->cpu;
	finding.sink = route->sink ? route->sink->name : NULL;
	list_append(route->findings, finding);
}
