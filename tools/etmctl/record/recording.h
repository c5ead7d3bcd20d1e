/* SPDX-License-Identifier: GPL-2.0 */
/* The parts of `record`, and the state that they share. */
#ifndef RECORD_RECORDING_H
#define RECORD_RECORDING_H

#include "flight.h"
#include "session/resolve.h"
#include "record.h"
#include "process/sideband.h"
#include "session/sink.h"
#include "process/target.h"

struct recording {
	struct record_job *job;
	struct board board;
	struct capture_folder folder;
	struct target target;
	struct scope scope;
	struct session session;
	struct change change;
	struct mapped_files files;
	struct sideband sideband;
	struct capture capture;
	struct flight flight;
	/* NULL without --whole. */
	struct whole *whole;
	/* The target must keep to the session's one CPU. */
	bool needs_one_cpu;
	/* Why the trace cannot have thread IDs; or NULL. */
	const char *lacks_thread_ids;
	/* It cannot, and timestamps and the scheduler's switches stand in for them. */
	bool follows_switches;
	/* That --function is left to a trigger that may not follow every call. */
	bool was_warned;
	/* It is not the first of --keep, so the target runs already, and only a freeze is saved. */
	bool is_repeat;
};

/* record.c: makes one capture. The target is left running, if it still is. */
int record_once(struct recording *recording);

/* keep.c: the folder for the first capture, once all are known to be free. NULL if it fails. */
const char *keep_reserve(const struct record_job *job, bool *is_new);
/* After that one has frozen: makes the others. @job is as it was before any planning. */
int keep_more(const struct record_job *job, struct recording *first);

/* window.c: whether --function could be left to the decoder, as no other filter hides calls. */
bool window_may_be_wide(const struct request *request);
/* If it must be, this moves it from the job's request to the capture. */
int window_plan(struct recording *recording);
/* Once the history is whole: warns if a trigger was used, and had threads to follow after all. */
void window_check(struct recording *recording);

/* threads.c: decides how threads will be told apart, which may add --user to the request. */
int threads_plan(struct recording *recording);
/* Once the images are planned, and it is known whether there is a clock. */
void threads_check(struct recording *recording, bool has_clock);

/* plan.c: gives each of the session's CPUs its image, and may narrow the session to one. */
int plan_images(struct recording *recording);

/* clock.c: one moment, as a timestamp and as CLOCK_MONOTONIC. It needs the sink to itself. */
struct clock_sample {
	u64 timestamp;
	u64 time;
};

int clock_measure(const struct traced_cpu *cpu, struct clock_sample *sample);
int clock_between(const struct clock_sample *first, const struct clock_sample *last,
		  struct clock *clock);

/* hotplug.c. Each polls as readable when a CPU may have come or gone; or is -1. */
int open_uevents(void);
int open_resumes(void);
/* Each reads its descriptor, and returns whether that may be so. */
bool take_uevents(int fd, bool *has_new_module);
bool take_resume(int fd);
/* Saves what CPUs left behind by going offline, and watches those that are back. */
void follow_cpus(struct recording *recording);
/* Before the session stops. */
void check_runs_lasted(struct recording *recording);

/* whole.c. Before anything is traced: makes sure that the target can be held. */
int whole_prepare(struct recording *recording);
/* Once the session runs. The descriptor polls as readable when it is time for whole_drain(). */
int whole_start(struct recording *recording);
int whole_fd(const struct whole *whole);
/* Each fails if the run must end. */
int whole_check_size(const struct recording *recording);
int whole_drain(struct recording *recording);
/* The first comes before the session stops. The second lets the target go, at any time. */
void whole_stop(struct recording *recording);
void whole_release(struct whole *whole);

/* watch.c: keeps up with the run until something ends it. */
int watch(struct recording *recording);
/* A descriptor for the signals that end etmctl. */
int open_signals(void);
/* Reads one. Returns true if it is for etmctl to act on; a command gets it instead. */
bool take_signal(int fd, struct target *target);
/* Passes signals on to a command that is still running, until it ends. */
void await_command(struct target *target);

#endif
