// SPDX-License-Identifier: GPL-2.0
/*
 * --stop-on without a probe: a unit's event goes through the CTIs to the sinks, which flush and
 * stop. Hardware cannot tell one process's threads from others, nor copy a stack, so this is only
 * for places in the kernel, when the whole system is recorded.
 */
#include "config/back-end.h"
#include "config/compile.h"
#include "decode/decode.h"
#include "recording.h"

#define STS_READY BIT(2)

/* A request with filters can be compiled only into an image that has none. */
static bool can_add_events(const struct record_job *job, const struct traced_cpu *cpu,
			   const struct request *request)
{
	const struct etmx_caps *caps = &cpu->unit->caps;
	const struct back_end *back_end = back_end_of(caps);
	struct etmx_image image;

	etmx_default_image(caps, &image);
	if (!job->replaces &&
	    (unit_read_image(cpu->unit, &image) || back_end->has_filters(caps, &image) ||
	     back_end->marks_trace(&image)))
		return false;
	return !compile(request, caps, 0, &image) && back_end->can_trace_kernel(caps, &image);
}

static bool can_wire(struct recording *recording, const struct request *request)
{
	struct flight *flight = &recording->flight;
	const struct board *board = &recording->board;

	list_for_each(cpu, &recording->session) {
		if (!attr_exists(cpu->sink->dir, "stop_on_flush") ||
		    !can_add_events(recording->job, cpu, request))
			return false;
		for (size_t n = flight->first_event; n < request_count(request, OPT_EVENT); n++)
			if (!cti_add_event(board, cpu->unit, n, &flight->trigger))
				return false;
		if (first_on_sink(&recording->session, cpu) == cpu &&
		    !cti_add_flush(board, cpu->sink, &flight->trigger))
			return false;
	}
	return cti_choose_channel(board, &flight->trigger);
}

void cross_trigger_plan(struct recording *recording)
{
	struct record_job *job = recording->job;
	struct flight *flight = &recording->flight;
	struct request request = {};

	if (recording->target.pid || flight->in_kernel.count != job->stop_on.count || job->nth ||
	    job->limit.function)
		return;
	list_for_each(setting, &job->request)
		list_append(&request, *setting);
	flight->first_event = request_count(&request, OPT_EVENT);
	for (size_t i = 0; i < job->stop_on.count; i++)
		list_append(&request, (struct setting){ .id = OPT_EVENT,
							.text = job->stop_on.at[i],
							.location.low = flight->in_kernel.at[i] });
	if (can_wire(recording, &request))
		job->request = request;
	else
		flight->trigger.count = 0;
}

int cross_trigger_arm(struct recording *recording)
{
	list_for_each(cpu, &recording->session)
		if (change_file(&recording->change, cpu->sink->dir, "stop_on_flush", "1"))
			return FAILED;
	return cti_connect(&recording->flight.trigger, &recording->change);
}

bool cross_trigger_has_fired(const struct recording *recording)
{
	struct scratch scratch;

	scratch_begin(&scratch);
	return scratch_end(&scratch,
			   !!(attr_number_or(recording->session.at[0].sink->dir, "mgmt/sts", 0) &
			      STS_READY));
}

struct search {
	struct consumer consumer;
	const struct flight *flight;
	struct freeze *freeze;
};

static int take(struct consumer *self, const struct event *event)
{
	const struct search *search = (struct search *)self;
	const struct flight *flight = search->flight;
	struct freeze *freeze = search->freeze;
	u64 watch = event->value - flight->first_event;

	if (event->type != EVENT_UNIT || watch >= flight->in_kernel.count || freeze->cause)
		return 0;
	freeze->cause = "trigger";
	freeze->watch = watch;
	freeze->pc = flight->in_kernel.at[watch];
	freeze->cpu = event->context.source->cpu;
	freeze->tid = event->context.has_thread ? event->context.thread : 0;
	return 0;
}

/* Events and thread IDs are in the packets themselves, so this needs no code. */
void cross_trigger_read(struct recording *recording)
{
	struct capture bare = { .sources = { recording->capture.sources.at,
					     recording->capture.sources.count } };
	struct decode_job job = { .capture = &bare };
	struct search search = { .consumer.take = take,
				 .flight = &recording->flight,
				 .freeze = &recording->capture.freeze };

	capture_assemble(&bare);
	list_for_each(source, &bare.sources)
		list_append(&job.sources, (struct source_stats){ .source = source });
	if (decode(&job, &search.consumer))
		capture_warn(&recording->capture, error_text());
}
