/* SPDX-License-Identifier: GPL-2.0 */
/* What differs between the kinds of sink. Each has a file, and a row in sinks.c. */
#ifndef SESSION_SINK_H
#define SESSION_SINK_H

#include "session.h"

/* Those after @resume may be NULL. */
struct sink_ops {
	/* Only a program that stays for the whole run can drive it. */
	bool needs_program;
	/* It holds formatter frames, and so may have the trace of several CPUs. */
	bool is_framed;
	/* It gets only the trace of the threads in struct sink_choice, if there are any. */
	bool keeps_to_threads;

	/* Starts @cpu's unit, whose image is in place. @change gets what it does to sysfs. */
	int (*start)(struct traced_cpu *cpu, const struct sink_choice *choice,
		     struct change *change);
	/* While it runs: finds the trace ID and packet format in force, and sets @cpu->pending. */
	int (*describe)(struct traced_cpu *cpu, u64 *trace_id, u64 *config);
	void (*stop)(const struct traced_cpu *cpu);
	/* What would not survive a power-down, as in "the driver"; or NULL. */
	const char *(*at_risk)(const struct traced_cpu *cpu, bool has_threads);
	/* Once it has stopped, for its first CPU: fills the source's buffer, even if it fails. */
	int (*drain)(struct traced_cpu *cpu, struct capture_folder *folder);

	/* These are for draining during a run, and come in this order. */
	/* For a sink's first CPU: sets @size to what it can take, or to 0 if no drain would help. */
	int (*open_gauge)(struct traced_cpu *cpu, u64 *size);
	/*
	 * Whether it has taken @bytes since it was saved. It runs on a thread that has no arena.
	 * It may restart trace that has stopped, so it must not be called while paused.
	 */
	bool (*has_taken)(const struct traced_cpu *cpu, u64 bytes);
	int (*pause)(struct traced_cpu *cpu);
	/* For a sink's first CPU. With @is_gap, trace will be missing after what is saved. */
	int (*save)(struct traced_cpu *cpu, struct capture_folder *folder, bool is_gap);
	int (*resume)(struct traced_cpu *cpu);

	/* Before @resume, if that would reset them. */
	int (*keep_triggers)(struct traced_cpu *cpu);
	/* In bytes. Without this, it writes to memory, and takes --buffer-size. */
	u64 (*fixed_size)(const struct node *sink);
	/* Whether it can keep its trace through a warm reset. */
	bool (*outlasts_reset)(const struct node *sink);
	/* Changes @cpu's image, before it is written, to suit the sink. */
	int (*adapt_image)(struct traced_cpu *cpu);
	/* Whether @drain will be able to, without opening it. */
	int (*check_readable)(const struct node *sink);
	/* Before it is stopped: whether the kernel has ended the run, or the sink has been reset. */
	bool (*has_ended)(const struct traced_cpu *cpu);
	bool (*was_reset)(const struct traced_cpu *cpu);
	/* Whenever etmctl wakes: moves what has arrived. What @folder cannot take stays in memory. */
	void (*keep_up)(struct traced_cpu *cpu, struct capture_folder *folder);
	/* The first may be called again before the second is. */
	void (*went_offline)(struct traced_cpu *cpu, struct capture_folder *folder);
	int (*came_online)(struct traced_cpu *cpu);
	void (*close)(const struct traced_cpu *cpu);
};

extern const struct sink_type etb_sink, etf_sink, etr_sink, smb_sink, trbe_sink;
/* For board_link(). */
extern const struct sink_type *const sink_types[];

/* @cpu's sink must be one that keeps trace. */
static inline const struct sink_ops *sink_ops_of(const struct traced_cpu *cpu)
{
	return cpu->sink->type->ops;
}

/* In bytes; 0 for a sink that writes to memory. */
u64 fixed_sink_size(const struct node *sink);

/* Decoding begins at a sync point, so a ring of a fixed size should hold many from each CPU. */
void shorten_sync_period(const struct session *session, struct traced_cpu *cpu);

/* spool.c: adds to the file of @cpu's sink. What @folder cannot take stays in memory. */
void spool_append(struct traced_cpu *cpu, struct capture_folder *folder, struct bytes bytes);
/* Gives the source's buffer all that is in the file. */
int spool_map(struct traced_cpu *cpu, const struct capture_folder *folder);

#endif
