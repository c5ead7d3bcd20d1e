/* SPDX-License-Identifier: GPL-2.0 */
/* A run of some units into their sinks, and the capture that comes of it. */
#ifndef RECORD_SESSION_H
#define RECORD_SESSION_H

#include "capture/capture.h"
#include "config/request.h"
#include "device/change.h"
#include "ring.h"

/* The perf events of one CPU, and the buffer that they share. */
struct trbe {
	LIST(int) events;
	struct ring ring;
	const u8 *buffer;
	/* TRCCONFIGR, as the events' options make it. */
	u64 config;
	bool keeps_end;
	bool is_stopped;
	const char *file;
	u64 saved;
};

struct traced_cpu {
	struct unit *unit;
	struct node *sink;
	/* NULL unless the sink is a TRBE. */
	struct trbe *trbe;
	/* The driver's counts when the run began. */
	u64 restores;
	u64 power_losses;
	/* What the configuration was compiled from, if that is known. */
	struct request words;
	/* The number of the first --event. */
	unsigned int first_event;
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
	/* For an ETR or a TRBE; 0 for our default. */
	u64 buffer_size;
	bool keep_size;

	/* etmctl stays for the whole run, which a TRBE needs. The rest is for those. */
	bool may_stream;
	/* A ring, as the other sinks are, instead of a stream to disk. */
	bool keeps_end;
	/* If there are any, only these and the threads that they start are traced. */
	struct numbers threads;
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
/* Adds the runs that we started and did not stop, whose trace is still in the sink. */
void session_add_ended(const struct board *board, struct session *session);
void session_stop(const struct session *session);
void session_close(const struct session *session);
/* In bytes; 0 for a sink that writes to memory. */
u64 fixed_sink_size(const struct node *sink);
/* `start` leaves the driver's counts for `stop` and `status` to find. */
void session_remember(const struct session *session);
void session_forget(const struct session *session);
u64 power_downs_survived(const struct traced_cpu *cpu);

/* collect.c */
/* Reads the registers in force, so it comes between start and stop. */
int session_describe(struct session *session);
/* Empties the sinks. A stream's trace goes on into @folder; the rest stays in memory. */
int session_drain(struct session *session, struct capture_folder *folder);
const struct traced_cpu *first_on_sink(const struct session *session, const struct traced_cpu *cpu);
/* Gives @capture the sources, as far as they are known by now. */
void session_list_sources(const struct session *session, struct capture *capture);
/* If kernel code may have been traced. */
void session_add_kernel(const struct session *session, struct capture *capture);

/* trbe.c */
int trbe_start(struct traced_cpu *cpu, const struct sink_choice *choice);
/* Moves what has arrived into @folder. */
int trbe_save(struct traced_cpu *cpu, struct capture_folder *folder);
void trbe_stop(struct trbe *trbe);
/* What a TRBE that keeps its end holds. */
void trbe_read_end(const struct trbe *trbe, struct trace_buffer *buffer);
void trbe_close(struct trbe *trbe);

/* report.c: each tells the user of a capture that is written, and fails if it is empty. */
int report_sizes(const struct session *session, struct capture *capture,
		 struct capture_folder *folder);
int report_contents(const struct session *session, struct capture *capture,
		    struct capture_folder *folder);

#endif
