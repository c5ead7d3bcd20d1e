// SPDX-License-Identifier: GPL-2.0
/* From a run to a capture: describes the sources, empties the sinks, and saves it all. */
#include <signal.h>

#include "config/back-end.h"
#include "locate/kernel.h"
#include "locate/unloaded.h"
#include "sink.h"

static int describe_cpu(struct traced_cpu *cpu)
{
	const struct unit *unit = cpu->unit;
	struct trace_source *source = &cpu->source;
	u64 trace_id, config;

	*source = (struct trace_source){
		.name = format("etm%u", unit->cpu),
		.has_cpu = true,
		.cpu = unit->cpu,
	};
	if (unit_read_image(unit, &cpu->image) ||
	    sink_ops_of(cpu)->describe(cpu, &trace_id, &config) ||
	    unit->family->describe(unit, trace_id, config, source))
		return FAILED;

	/* With writes pending, the staged points may not be the ones in force. */
	if (!cpu->pending) {
		source->stops = stop_points(&unit->caps, &cpu->image);
		source->starts = start_points(&unit->caps, &cpu->image);
	}
	return 0;
}

const struct traced_cpu *first_on_sink(const struct session *session, const struct traced_cpu *cpu)
{
	const struct traced_cpu *first = session->at;

	while (first->sink != cpu->sink)
		first++;
	return first;
}

int session_describe(struct session *session)
{
	list_for_each(cpu, session) {
		if (!cpu->sink || !is_buffer(cpu->sink))
			return fail(
				"CPU %u is not tracing into an on-chip sink, so there is nothing to save; use 'etmctl stop --discard'",
				cpu->unit->cpu);
		if (describe_cpu(cpu))
			return fail_on(cpu->unit, FAILED);

		cpu->source.buffer = first_on_sink(session, cpu)->source.buffer;
		if (!cpu->source.buffer) {
			cpu->source.buffer = alloc(sizeof(struct trace_buffer));
			cpu->source.buffer->name = cpu->sink->name;
			cpu->source.buffer->framed = sink_ops_of(cpu)->is_framed;
			cpu->source.buffer->is_compressed = cpu->compresses;
			cpu->spool_file = buffer_file(cpu->sink->name, cpu->compresses);
		}
	}
	return 0;
}

static void warn_of_resets(const struct session *session, struct capture *capture)
{
	struct numbers warned = {};

	list_for_each(cpu, session) {
		u64 sink = first_on_sink(session, cpu) - session->at;
		const struct sink_ops *ops = sink_ops_of(cpu);

		if (!ops->was_reset || numbers_have(&warned, sink) || !ops->was_reset(cpu))
			continue;
		list_append(&warned, sink);
		capture_warn(
			capture,
			format("%s was reset during the run, as system sleep may do, so trace is missing; end the run before the system sleeps",
			       cpu->sink->name));
	}
}

bool session_traces_kernel(const struct session *session)
{
	list_for_each(cpu, session)
		if (cpu->pending ||
		    back_end_of(&cpu->unit->caps)->can_trace_kernel(&cpu->unit->caps, &cpu->image))
			return true;
	return false;
}

int session_reserve(const struct session *session, const char *dir, struct capture_folder *folder)
{
	struct strings sinks = {};

	list_for_each(cpu, session) {
		const struct sink_ops *ops = sink_ops_of(cpu);

		if (ops->check_readable && ops->check_readable(cpu->sink))
			return FAILED;
		list_append(&sinks, cpu->sink->name);
	}
	/* Past a limit on file size, fail as on a full disk. */
	signal(SIGXFSZ, SIG_IGN);
	return capture_reserve(dir, &sinks, folder);
}

void session_finish(struct session *session, struct capture *capture, struct capture_folder *folder)
{
	warn_of_resets(session, capture);
	session_stop(session);
	list_for_each(cpu, session) {
		struct trace_source *source = &cpu->source;

		if (first_on_sink(session, cpu) == cpu && sink_ops_of(cpu)->drain(cpu, folder))
			session->unread = error_text();
		source->has_power_downs = cpu->unit->driver->has_run_state;
		source->power_downs = power_downs_survived(cpu);
		source->power_losses = attr_number_or(cpu->unit->dir, "stats/power_losses", 0) -
				       cpu->power_losses;
	}
	session_list_sources(session, capture);
}

/* Read afresh, since the run may have loaded modules or flipped static branches. */
void session_add_kernel(const struct session *session, struct capture *capture)
{
	struct strings shared = {};

	if (!session_traces_kernel(session))
		return;
	if (code_add_kernel_symbols(&capture->code) || code_add_kernel_text(&capture->code))
		capture_warn(capture, format("kernel trace will not decode: %s", error_text()));
	else if (session->loadable_code)
		shared = loadable_merge(session->loadable_code, &capture->code);
	if (shared.count)
		capture_warn(
			capture,
			format("the code of %s%s is left out: other kernel code had the same addresses during the run",
			       shared.at[0],
			       shared.count > 1 ? format(" and %zu more", shared.count - 1) : ""));
}

int session_save(const struct session *session, struct capture *capture,
		 struct capture_folder *folder)
{
	const char *unread = session->unread;
	size_t size = 0;

	session_add_kernel(session, capture);
	if (!unread)
		return capture_save(folder, capture);

	list_for_each(source, &capture->sources)
		size += buffer_size(source->buffer) + source->buffer->unsaved.size;
	if (!size)
		return fail("%s; nothing was saved", unread);
	list_append(&capture->warnings, unread);
	if (capture_save(folder, capture))
		return fail_in(FAILED, unread);
	return fail("%s; the rest of the trace is in %s", unread, folder->dir);
}

/* Levels do not count: they leave out no part of a program. */
static const char *filter_of(const struct traced_cpu *cpu)
{
	const struct etmx_caps *caps = &cpu->unit->caps;
	struct request filters = {};

	if (cpu->pending)
		return "settings that were changed during the run";
	if (!back_end_of(caps)->has_filters(caps, &cpu->image))
		return NULL;
	list_for_each(setting, &cpu->request)
		if (setting->id >= FIRST_FILTER_OPTION && setting->id != OPT_EVENT)
			list_append(&filters, *setting);
	return filters.count ? request_text(&filters) : "filters that were set by hand";
}

void session_list_sources(const struct session *session, struct capture *capture)
{
	capture->sources.count = 0;
	list_for_each(cpu, session) {
		const struct trace_source *first = &first_on_sink(session, cpu)->source;
		struct trace_source source = cpu->source;

		/* What a sink loses, each of its sources does. */
		source.truncations = first->truncations;
		source.unheld_drains = first->unheld_drains;
		source.lost_time = first->lost_time;
		source.run_time = first->run_time;
		source.filter = capture->window.options ?: filter_of(cpu);
		for (unsigned int n = 0; n < cpu->first_event; n++)
			list_append(&source.events, "");
		request_for_each(event, &cpu->request, OPT_EVENT)
			list_append(&source.events, event->text);
		list_append(&capture->sources, source);
	}
}
