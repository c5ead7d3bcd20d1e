/* SPDX-License-Identifier: GPL-2.0 */
/* One traced run of the workload, and what its trace showed. */
#ifndef CHECK_ATTEMPT_H
#define CHECK_ATTEMPT_H

#include "check.h"
#include "session/trial.h"

#define MAX_STEPS 255

/* A CPU and one of its sinks. */
struct route {
	struct unit *unit;
	struct node *sink;
	struct findings *findings;
};

struct attempt {
	struct trial trial;
	const char *script;
	bool is_dense;

	/* The letters of the steps, as far as they fit. */
	char steps[MAX_STEPS + 1];
	size_t step_count;
	u64 count[NR_EVENT_TYPES];
	u64 instructions;
	u64 last_timestamp;
	/* Of those, how many came between the first two steps. */
	u64 timestamps_between;
	bool has_kernel_code;
};

/*
 * @options are as on a command line, with a letter of the script for each location. Fails if the
 * route cannot do them.
 */
int attempt_plan(struct attempt *attempt, const struct route *route, const char *options,
		 const char *script);
/* Fills in the rest of @finding, and adds it. */
void route_add(const struct route *route, struct finding finding);

/* measure.c: what silicon may do otherwise than the virtual board. */
void measure_route(const struct route *route);

#endif
