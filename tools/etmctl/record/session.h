/* SPDX-License-Identifier: GPL-2.0 */
/* A run of some units into their sinks, and the capture that comes of it. */
#ifndef RECORD_SESSION_H
#define RECORD_SESSION_H

#include "capture/capture.h"
#include "config/request.h"
#include "device/change.h"

struct traced_cpu {
	struct unit *unit;
	struct node *sink;
	/* The driver's counts when the run began. */
	u64 restores;
	u64 power_losses;
	/* What the configuration was compiled from, if that is known. */
	struct request words;
	/* Filled in by session_describe(). */
	struct etmx_image image;
	bool pending;
	struct trace_source source;
};

struct session {
	struct traced_cpu *at;
	size_t count;
};

struct sink_choice {
	/* NULL for the best that each CPU can reach. */
	const char *name;
	/* For an ETR; 0 for our default. */
	u64 buffer_size;
	bool keep_size;
};

/* session.c */
int check_nothing_traces(const struct board *board);
int session_plan(const struct board *board, const struct units *units,
		 const struct sink_choice *choice, struct session *session);
/* With @may_skip, a unit that will not start is left out, as long as another does. */
int session_start(struct session *session, const struct sink_choice *choice, bool may_skip,
		  struct change *change);
/* The run that is in progress, whoever started it. It may be empty. */
int session_find(const struct board *board, struct session *session);
void session_stop(const struct session *session);
/* `start` leaves the driver's counts for `stop` and `status` to find. */
void session_remember(const struct session *session);
void session_forget(const struct session *session);
u64 power_downs_survived(const struct traced_cpu *cpu);

/* collect.c */
/* Reads the registers in force, so it comes between start and stop. */
int session_describe(struct session *session);
/* Empties the sinks into @capture, which has the user's code already, and writes it. */
int session_collect(struct session *session, struct code *kernel, struct capture *capture,
		    const struct capture_folder *folder);

#endif
