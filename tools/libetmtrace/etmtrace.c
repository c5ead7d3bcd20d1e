// SPDX-License-Identifier: GPL-2.0
/* The public interface. Each handle is a client, which a call enters for as long as it lasts. */
#include <setjmp.h>

#include "analysis/calls.h"
#include "analysis/window.h"
#include "decode/queue.h"
#include "decode/select.h"
#include "include/etmtrace.h"
#include "util/client.h"

#define NO_MEMORY "out of memory"

struct unit_state {
	/* Those of @thread; NULL at first. */
	struct last_branches *branches;
	u32 thread;
	u32 trace_id;
	bool has_clock;
};

struct etmtrace {
	struct client client;
	/* Into the call in progress. All that it holds by then is the arena's, so nothing leaks. */
	jmp_buf out_of_memory;
	const char *error;
	struct strings losses;

	struct capture capture;
	struct decode_job job;
	/* NULL once it has ended. */
	struct decoding *decoding;
	/* Fills @events with those of one step. */
	struct consumer consumer;
	struct queue events;
	size_t passed;
	/* For each of the capture's sources. */
	struct unit_state *units;
	/* By unit and thread. */
	struct table branches;
	struct functions functions;

	/* Of the latest event. */
	const struct space *space;
	struct etmtrace_event event;
	struct etmtrace_symbol symbol;
};

/* What opening a snapshot has to say is always of something that it left out or guessed. */
static void add_loss(struct client *client, const char *text)
{
	list_append(&container_of(client, struct etmtrace, client)->losses, escape(text, ""));
}

static void abandon_call(struct client *client, size_t size)
{
	longjmp(container_of(client, struct etmtrace, client)->out_of_memory, 1);
}

/* Returns what @work does, unless that is a failure. */
static int call(struct etmtrace *trace, int (*work)(struct etmtrace *trace, const void *argument),
		const void *argument)
{
	struct client *outer;
	int ret;

	if (!trace || trace->error)
		return -1;
	outer = client_enter(&trace->client);
	if (setjmp(trace->out_of_memory)) {
		trace->error = NO_MEMORY;
		client_enter(outer);
		return -1;
	}
	ret = work(trace, argument);
	if (ret < 0)
		trace->error = escape(error_text(), "");
	client_enter(outer);
	return ret < 0 ? -1 : ret;
}

/* Returns false for the events that the interface leaves out. */
static bool public_type(const struct event *event, enum etmtrace_event_type *type)
{
	if (event->type == EVENT_RANGE)
		*type = ETMTRACE_RANGE;
	else if (event->type == EVENT_EXCEPTION)
		*type = ETMTRACE_EXCEPTION;
	else if (event->type == EVENT_GAP)
		*type = ETMTRACE_GAP;
	else if (breaks_flow(event))
		*type = ETMTRACE_LOSS;
	else
		return false;
	return true;
}

static int keep(struct consumer *self, const struct event *event)
{
	struct etmtrace *trace = container_of(self, struct etmtrace, consumer);
	enum etmtrace_event_type type;

	return public_type(event, &type) ? queue_add(&trace->events, event) : 0;
}

static int open_capture(struct etmtrace *trace, const void *path)
{
	const struct selection everything = { .id = ANY, .pid = ANY, .tid = ANY };
	struct capture *capture = &trace->capture;
	struct decode_job *job = &trace->job;

	*job = (struct decode_job){ .capture = capture, .in_small_steps = true };
	if (capture_read(path, capture))
		return FAILED;
	capture_find_files(capture, &(struct file_search){});
	if (select_trace(&everything, job) || window_find_cuts(job))
		return FAILED;

	trace->units = alloc(capture->sources.count * sizeof(*trace->units));
	list_for_each(source, &capture->sources) {
		trace->units[source - capture->sources.at] = (struct unit_state){
			.trace_id = source_trace_id(source),
			.has_clock = capture->clock.rate && source_has_times(source),
		};
		job->in_time_order |= source_has_order(source);
	}
	trace->space = capture_space(capture, NO_THREAD, 0);
	trace->decoding = decode_begin(job, &trace->consumer);
	return 0;
}

int etmtrace_open(const char *path, struct etmtrace **trace)
{
	*trace = calloc(1, sizeof(**trace));
	if (!*trace)
		return -1;
	(*trace)->client = (struct client){ .note = add_loss, .out_of_memory = abandon_call };
	(*trace)->consumer.take = keep;
	return call(*trace, open_capture, path);
}

static struct branch *branch_of(struct etmtrace *trace, struct unit_state *unit,
				const struct context *context)
{
	if (!unit->branches || unit->thread != context->thread) {
		struct table_entry *entry = table_get(&trace->branches, unit, context->thread);

		entry->item = entry->item ?: alloc(sizeof(*unit->branches));
		unit->branches = entry->item;
		unit->thread = context->thread;
	}
	return last_branch_at(unit->branches, context);
}

static void describe_range(struct etmtrace *trace, const struct event *range,
			   struct unit_state *unit)
{
	static const enum etmtrace_branch branches[] = {
		[FALLS_THROUGH] = ETMTRACE_NOT_TAKEN,
		[JUMPS] = ETMTRACE_JUMP,
		[CALLS] = ETMTRACE_CALL,
		[RETURNS] = ETMTRACE_RETURN,
		[RETURNS_FROM_EXCEPTION] = ETMTRACE_EXCEPTION_RETURN,
	};
	struct site site = site_at(&trace->functions, range->context.space, range->start);
	struct branch *before = branch_of(trace, unit, &range->context);

	trace->event.branch = branches[range->ending];
	trace->event.end = range->end;
	trace->event.instructions = range->value;
	trace->event.begins_call = is_call(&site, before);
	*before = (struct branch){ .end = range->end, .ending = range->ending };
}

static void describe(struct etmtrace *trace, const struct event *event)
{
	const struct context *context = &event->context;
	struct unit_state *unit = &trace->units[context->source - trace->capture.sources.at];
	u64 elapsed = event->time - min_t(u64, event->time, trace->capture.clock.start);

	trace->space = context->space;
	trace->event = (struct etmtrace_event){
		.start = event->start,
		.time = unit->has_clock ? (s64)min_t(u64, elapsed, INT64_MAX) : -1,
		.pid = context->task ? (s64)context->task->process->pid : -1,
		.tid = context->has_thread ? (s64)context->thread : -1,
		.cpu = context->source->has_cpu ? (int)context->source->cpu : -1,
		.trace_id = unit->trace_id,
		.exception = event->type == EVENT_EXCEPTION ? event->value : 0,
		.exception_level = context->level,
	};
	public_type(event, &trace->event.type);
	if (event->type == EVENT_RANGE)
		describe_range(trace, event, unit);
	else if (event->type == EVENT_EXCEPTION)
		branch_interrupt(branch_of(trace, unit, context), &trace->functions, event);
}

static void end_decoding(struct etmtrace *trace)
{
	struct strings losses;

	decode_end(trace->decoding);
	trace->decoding = NULL;
	losses = all_losses(&trace->job);
	list_for_each(loss, &losses)
		add_loss(&trace->client, *loss);
}

static int take_event(struct etmtrace *trace, const void *unused)
{
	while (trace->passed == trace->events.count) {
		int ret;

		if (!trace->decoding)
			return 0;
		trace->passed = 0;
		trace->events.count = 0;
		ret = decode_step(trace->decoding);
		if (ret < 0)
			return ret;
		if (!ret)
			end_decoding(trace);
	}
	describe(trace, &trace->events.at[trace->passed++]);
	return 1;
}

int etmtrace_next(struct etmtrace *trace, const struct etmtrace_event **event)
{
	int ret = call(trace, take_event, NULL);

	*event = ret > 0 ? &trace->event : NULL;
	return ret;
}

static int look_up(struct etmtrace *trace, const void *address)
{
	struct place place = space_place_of(trace->space, *(const uint64_t *)address);

	if (!place.program)
		return 0;
	trace->symbol = (struct etmtrace_symbol){
		.name = place.function ? place.function->name : NULL,
		.file = place.program->path,
		.offset = place.address - (place.function ? place.function->address : 0),
	};
	return 1;
}

int etmtrace_symbol(struct etmtrace *trace, uint64_t address, const struct etmtrace_symbol **symbol)
{
	int ret = call(trace, look_up, &address);

	*symbol = ret > 0 ? &trace->symbol : NULL;
	return ret;
}

const char *etmtrace_loss(const struct etmtrace *trace, size_t index)
{
	return trace && index < trace->losses.count ? trace->losses.at[index] : NULL;
}

const char *etmtrace_error(const struct etmtrace *trace)
{
	return trace ? trace->error : NO_MEMORY;
}

void etmtrace_close(struct etmtrace *trace)
{
	if (!trace)
		return;
	arena_release(&trace->client.arena);
	queue_free(&trace->events);
	free(trace);
}
