// SPDX-License-Identifier: GPL-2.0
/*
 * Software cannot read the timestamp generator, and its rate need not be the system
 * counter's. So etmctl traces a few system calls of its own, each of which gets a
 * timestamp, between readings of the clock: once before the run and once after.
 */
#include <sys/syscall.h>

#include "config/compile.h"
#include "decode/decode.h"
#include "device/affinity.h"
#include "recording.h"

#define PROBES		  8
#define PROBE_BUFFER_SIZE (64 * 1024ULL)
/* Enough for the C library's syscall(), and little else. */
#define PROBE_CODE_SIZE 96

struct probes {
	struct consumer consumer;
	struct {
		u64 before;
		u64 after;
		u64 timestamp;
	} at[PROBES];
	size_t seen;
};

static int take(struct consumer *self, const struct event *event)
{
	struct probes *probes = (struct probes *)self;
	size_t last = probes->seen - 1;

	if (event->type == EVENT_EXCEPTION &&
	    exception_kind(event->context.source, event->value) == EXCEPTION_CALL)
		probes->seen++;
	else if (event->type == EVENT_TIMESTAMP && last < PROBES && !probes->at[last].timestamp)
		probes->at[last].timestamp = event->value;
	return 0;
}

static struct segment probe_code(void)
{
	/* Bit 0 of a function's address says that it is Thumb code. */
	const u8 *code = (const u8 *)syscall - (uintptr_t)syscall % 2;

	return (struct segment){
		.address = (uintptr_t)code,
		.bytes = { .data = code, .size = PROBE_CODE_SIZE },
	};
}

static int probe_image(const struct unit *unit, struct etmx_image *image)
{
	struct location span = {
		.low = probe_code().address,
		.high = probe_code().address + PROBE_CODE_SIZE - 1,
	};
	struct request request = {};

	list_append(&request, (struct setting){ .id = OPT_TIMESTAMPS });
	list_append(&request, (struct setting){ .id = OPT_USER });
	list_append(&request, (struct setting){ .id = OPT_RANGE, .location = span });
	etmx_default_image(&unit->caps, image);
	return compile(&request, &unit->caps, 0, image) ?: unit_adapt_image(unit, image);
}

static int trace_probes(struct session *session, struct change *change, struct probes *probes)
{
	struct traced_cpu *cpu = session->at;
	struct sink_choice small = { .keeps_end = true, .is_brief = true };
	int ret;

	list_append(&small.threads, getpid());
	if (!fixed_sink_size(cpu->sink))
		small.buffer_size = PROBE_BUFFER_SIZE;
	if (probe_image(cpu->unit, &cpu->image) ||
	    change_image(change, cpu->unit, &cpu->image, false) ||
	    session_start(session, &small, false, change))
		return FAILED;

	for (size_t i = 0; i < PROBES; i++) {
		probes->at[i].before = monotonic_time();
		syscall(SYS_getppid);
		probes->at[i].after = monotonic_time();
	}
	ret = session_describe(session);
	if (ret)
		session_stop(session);
	else
		session_finish(session, &(struct capture){}, NULL);
	session_close(session);
	return session->unread ? fail("%s", session->unread) : ret;
}

static int read_probes(const struct trace_source *source, struct probes *probes,
		       struct clock_sample *sample)
{
	struct capture capture = {};
	struct decode_job job = { .capture = &capture };
	u64 narrowest = ~0ULL;

	list_append(&capture.sources, *source);
	list_append(&capture.code.segments, probe_code());
	capture_assemble(&capture);
	list_append(&job.sources, (struct source_stats){ .source = capture.sources.at });
	if (decode(&job, &probes->consumer))
		return FAILED;
	if (probes->seen != PROBES)
		return fail("a trial run traced %zu of its %d system calls", probes->seen, PROBES);

	for (size_t i = 0; i < PROBES; i++) {
		u64 width = probes->at[i].after - probes->at[i].before;

		if (probes->at[i].timestamp && width < narrowest) {
			narrowest = width;
			*sample = (struct clock_sample){
				.timestamp = probes->at[i].timestamp,
				.time = probes->at[i].before + width / 2,
			};
		}
	}
	if (narrowest == ~0ULL)
		return fail("timestamps are all 0; firmware must start the timestamp generator");
	return 0;
}

int clock_measure(const struct traced_cpu *cpu, struct change *change, struct clock_sample *sample)
{
	struct traced_cpu trial = { .unit = cpu->unit, .sink = cpu->sink };
	struct session session = { .at = &trial, .count = 1 };
	struct probes probes = { .consumer = { .take = take } };
	size_t before = change->count;
	cpu_set_t usual;
	int ret;

	if (move_to_cpu(cpu->unit->cpu, &usual))
		return fail("etmctl cannot run on CPU %u: %m", cpu->unit->cpu);
	ret = trace_probes(&session, change, &probes);
	change_undo(change, before);
	move_back(&usual);
	return ret ?: read_probes(&session.at->source, &probes, sample);
}

int clock_between(const struct clock_sample *first, const struct clock_sample *last,
		  struct clock *clock)
{
	double ticks = (double)(last->timestamp - first->timestamp);

	if (last->timestamp <= first->timestamp)
		return fail(
			"timestamps do not advance; firmware must start the timestamp generator");
	clock->rate = (u64)(ticks * NS_PER_SECOND / (double)(last->time - first->time) + 0.5);
	clock->timestamp = last->timestamp;
	clock->time = last->time;
	return 0;
}
