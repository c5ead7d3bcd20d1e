// SPDX-License-Identifier: GPL-2.0
/*
 * Software cannot read the timestamp generator, and its rate need not be the system
 * counter's. So etmctl traces a few system calls of its own, each of which gets a
 * timestamp, between readings of the clock: once before the run and once after.
 */
#include <sys/syscall.h>

#include "recording.h"
#include "session/trial.h"

#define PROBES		  8
#define PROBE_BUFFER_SIZE (64 * 1024ULL)
/* Enough for the C library's syscall(), and little else. */
#define PROBE_CODE_SIZE 96

struct probes {
	struct trial trial;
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

static void make_calls(struct trial *trial)
{
	struct probes *probes = (struct probes *)trial;

	for (size_t i = 0; i < PROBES; i++) {
		probes->at[i].before = monotonic_time();
		syscall(SYS_getppid);
		probes->at[i].after = monotonic_time();
	}
}

static int read_probes(const struct probes *probes, struct clock_sample *sample)
{
	u64 narrowest = ~0ULL;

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

int clock_measure(const struct traced_cpu *cpu, struct clock_sample *sample)
{
	u64 address = (uintptr_t)code_of(syscall);
	struct location span = { .low = address, .high = address + PROBE_CODE_SIZE - 1 };
	struct probes probes = {};
	struct request request = {};

	probes.trial = (struct trial){
		.consumer.take = take,
		.cpu = { .unit = cpu->unit, .sink = cpu->sink },
		.code = { .address = address,
			  .bytes = { .data = code_of(syscall), .size = PROBE_CODE_SIZE } },
		.buffer_size = PROBE_BUFFER_SIZE,
		.work = make_calls,
	};
	list_append(&request, (struct setting){ .id = OPT_TIMESTAMPS });
	list_append(&request, (struct setting){ .id = OPT_USER });
	list_append(&request, (struct setting){ .id = OPT_RANGE, .location = span });
	if (trial_plan(&probes.trial, &request) || trial_run(&probes.trial))
		return FAILED;
	return read_probes(&probes, sample);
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
