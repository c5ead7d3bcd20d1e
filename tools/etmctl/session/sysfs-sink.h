/* SPDX-License-Identifier: GPL-2.0 */
/* The operations of any sink that sysfs starts, and that is read through /dev afterwards. */
#ifndef SESSION_SYSFS_SINK_H
#define SESSION_SYSFS_SINK_H

#include "sink.h"

/* Makes it the only one that @cpu's trace can go to. */
int sysfs_sink_activate(const struct traced_cpu *cpu, struct change *change);
int sysfs_sink_start(struct traced_cpu *cpu, const struct sink_choice *choice,
		     struct change *change);
int sysfs_sink_describe(struct traced_cpu *cpu, u64 *trace_id, u64 *config);
/* @cpu need not have a sink. */
void sysfs_sink_stop(const struct traced_cpu *cpu);
const char *sysfs_sink_at_risk(const struct traced_cpu *cpu, bool has_threads);
int sysfs_sink_drain(struct traced_cpu *cpu, struct capture_folder *folder);
int sysfs_sink_check_readable(const struct node *sink);
/* Throws away what it holds from an earlier run. */
void sysfs_sink_discard(const struct node *sink);
/* For one with RAM of its own. */
bool sysfs_sink_always_outlasts_reset(const struct node *sink);
/* All that is in the file @path, which is likely to be @size bytes or less. */
int read_device(const char *path, size_t size, struct bytes *bytes);
bool sysfs_sink_has_ended(const struct traced_cpu *cpu);
bool sysfs_sink_was_reset(const struct traced_cpu *cpu);
int sysfs_sink_save(struct traced_cpu *cpu, struct capture_folder *folder, bool is_gap);

/* sysfs-pause.c. Its write pointer counts in @unit bytes. */
int sysfs_sink_open_gauge(struct traced_cpu *cpu, u64 unit);
bool sysfs_sink_has_taken(const struct traced_cpu *cpu, u64 bytes);
int sysfs_sink_pause(struct traced_cpu *cpu);
int sysfs_sink_keep_triggers(struct traced_cpu *cpu);
int sysfs_sink_resume(struct traced_cpu *cpu);

/* All but @start and @open_gauge. */
#define SYSFS_SINK_OPS                                                                  \
	.is_framed = true, .describe = sysfs_sink_describe, .stop = sysfs_sink_stop,    \
	.at_risk = sysfs_sink_at_risk, .drain = sysfs_sink_drain,                       \
	.check_readable = sysfs_sink_check_readable, .has_ended = sysfs_sink_has_ended, \
	.was_reset = sysfs_sink_was_reset, .has_taken = sysfs_sink_has_taken,           \
	.pause = sysfs_sink_pause, .save = sysfs_sink_save,                             \
	.keep_triggers = sysfs_sink_keep_triggers, .resume = sysfs_sink_resume

#endif
