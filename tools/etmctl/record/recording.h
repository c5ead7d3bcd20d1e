/* SPDX-License-Identifier: GPL-2.0 */
/* The parts of `record`, and the state that they share. */
#ifndef RECORD_RECORDING_H
#define RECORD_RECORDING_H

#include "image/locate.h"
#include "record.h"
#include "sideband.h"
#include "subject.h"

struct recording {
	struct record_job *job;
	struct board board;
	struct capture_folder folder;
	struct subject subject;
	struct scope scope;
	struct session session;
	struct change change;
	struct sideband sideband;
	struct capture capture;
	/* The subject must keep to the session's one CPU. */
	bool needs_one_cpu;
};

/* plan.c: gives each of the session's CPUs its image, and may narrow the session to one. */
int plan_images(struct recording *recording);

/* clock.c: one moment, as a timestamp and as CLOCK_MONOTONIC. It needs the sink to itself. */
struct moment {
	u64 timestamp;
	u64 time;
};

int measure_moment(const struct traced_cpu *cpu, struct change *change, struct moment *moment);
int clock_between(const struct moment *first, const struct moment *last, struct clock *clock);

/* flight.c: the driver's freezing of every unit, for --stop-on. */
int flight_check_driver(const struct session *session);
/* Turns --stop-on into what flight_arm() takes. */
int flight_condition(struct recording *recording, const char **condition);
int flight_arm(const char *condition, struct change *change);
/* A file that poll() finds exceptional once the units are frozen; or -1. */
int flight_open(void);
/* Returns whether they are, and if so fills in @freeze. */
bool flight_is_frozen(int fd, struct freeze *freeze);
/* Once the units have stopped, for a freeze that came after the wait was over. */
void flight_read(struct freeze *freeze);

/* watch.c: keeps up with the run until something ends it. */
int watch(struct recording *recording);
/* Passes signals on to a command that is still running, until it ends. */
void await_command(struct subject *subject);

#endif
