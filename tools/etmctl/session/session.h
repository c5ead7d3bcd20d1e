/* SPDX-License-Identifier: GPL-2.0 */
/* A run of some units into their sinks, and the capture that comes of it. */
#ifndef SESSION_SESSION_H
#define SESSION_SESSION_H

#include "capture/folder.h"
#include "config/request.h"
#include "device/change.h"

struct traced_cpu {
	struct unit *unit;
	/* In a run that was found, it may be NULL or a port. */
	struct node *sink;
	/* These are the sink's to set. @ring, if it has one, wakes etmctl when there is trace. */
	void *sink_state;
	const struct ring *ring;
	/* Whether trace goes to disk during the run, and how many bytes have. */
	bool streams;
	u64 streamed;
	bool compresses;
	const char *spool_file;
	/* The driver's counts when the run began. */
	u64 restores;
	u64 power_losses;
	/* What the configuration was compiled from, if that is known. */
	struct request request;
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
	/* Why session_finish() could not read a sink; or NULL. */
	const char *unread;
	u64 paused_at;
	/* What was copied of the kernel during the run; or NULL. */
	struct loadable_code *loadable_code;
};

struct sink_choice {
	/* NULL for the best that each CPU can reach. */
	const char *name;
	/* For an ETR or a TRBE; 0 for our default. */
	u64 buffer_size;
	bool keep_size;
	bool compresses;
	/* Only a sink whose trace will still be there after a warm reset. */
	bool outlasts_reset;

	/* etmctl stays for the whole run, which a TRBE needs. The rest is for those. */
	bool may_stream;
	/* A ring, as the other sinks are, instead of a stream to disk. */
	bool keeps_end;
	/* The run is over before anything need be moved out of the buffer. */
	bool is_brief;
	/* It will be drained each time that it is partly full. */
	bool is_whole;
	/* If there are any, only these and the threads that they start are traced. */
	struct numbers threads;
};

/* session.c */
int check_nothing_traces(const struct board *board);
/* Takes the board's lock, and gives a sink to each usable unit of @cpus, or of all if NULL. */
int session_plan(struct board *board, const char *cpus, const struct sink_choice *choice,
		 struct session *session);
/* With @may_skip, a unit that will not start is left out, as long as another does. */
int session_start(struct session *session, const struct sink_choice *choice, bool may_skip,
		  struct change *change);
/* The run that is in progress, whoever started it. It may be empty. */
int session_find(const struct board *board, struct session *session);
/* Adds the runs that we started and did not stop, whose trace is still in the sink. */
void session_add_ended(const struct board *board, struct session *session);
/* Leaves the trace in the sinks. */
void session_stop(const struct session *session);
/* Afterwards the sinks can be used again. */
void session_close(const struct session *session);
/* `start` leaves the driver's counts for `stop` and `status` to find. */
void session_remember(const struct session *session);
void session_forget(const struct session *session);
u64 power_downs_survived(const struct traced_cpu *cpu);

/* collect.c */
/* Reads the registers in force, so it comes between start and stop. */
int session_describe(struct session *session);
/* Makes sure, without opening them, that the sinks can be read and @dir can take the capture. */
int session_reserve(const struct session *session, const char *dir, struct capture_folder *folder);
/*
 * Stops the run and empties the sinks, for @capture's sources. A stream's trace goes on into
 * @folder, and the rest stays in memory. A sink that cannot be read sets @session->unread.
 */
void session_finish(struct session *session, struct capture *capture,
		    struct capture_folder *folder);
bool session_traces_kernel(const struct session *session);
/* Adds the kernel's code, if that may have been traced. */
void session_add_kernel(const struct session *session, struct capture *capture);
/* Does that, and saves all that there is of @capture. */
int session_save(const struct session *session, struct capture *capture,
		 struct capture_folder *folder);
const struct traced_cpu *first_on_sink(const struct session *session, const struct traced_cpu *cpu);
/* Gives @capture the sources, as far as they are known by now. */
void session_list_sources(const struct session *session, struct capture *capture);

/* drain.c: these two come in turn, and after a failure of either the run must end. */
int session_pause(struct session *session, struct capture *capture);
/* Empties the sinks into @folder, and goes on. With @is_gap, what is traced ran meanwhile. */
int session_drain(struct session *session, struct capture *capture, struct capture_folder *folder,
		  bool is_gap);
/* How many bytes have gone to disk, and how often a sink has had no room. */
u64 session_streamed(const struct session *session);
u64 session_truncations(const struct session *session);

/* report.c: each tells the user of a capture that is written, and fails if it is empty. */
int report_sizes(const struct session *session, struct capture *capture,
		 struct capture_folder *folder);
/* This one decodes it. */
int report_contents(const struct session *session, struct capture *capture,
		    struct capture_folder *folder);

#endif
