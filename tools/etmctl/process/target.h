/* SPDX-License-Identifier: GPL-2.0 */
/* What `record` traces: a command that it runs, a running process, or everything. */
#ifndef PROCESS_TARGET_H
#define PROCESS_TARGET_H

#include <sched.h>

#include "capture/history.h"

struct target {
	/* 0 for the whole system. */
	pid_t pid;
	const char *name;
	const char *description;
	/* Polls as readable once it has ended; or -1. */
	int pidfd;
	bool is_child;
	bool is_released;
	bool was_signalled;
	/* How it ended, in words; NULL until then. */
	const char *ending;
	/* What a running process had before it was pinned. */
	bool is_pinned;
	cpu_set_t affinity;
};

/* child.c. It is left stopped at its first instruction, so that its addresses are known. */
int child_launch(char *const *argv, struct target *child);
/* Runs it, untraced, until it has mapped all of @paths. */
int child_load(struct target *child, const struct strings *paths);
void child_release(struct target *child);
/* A second request is not to be ignored, so that one kills. */
void child_signal(struct target *child, int number, bool it_has_it);
/* Waits for it, and fills in its ending. */
void child_reap(struct target *child);

/* target.c */
int target_attach(pid_t pid, struct target *target);
int target_pin(struct target *target, const struct numbers *cpus);
/* Kills a child that has not ended, and gives a process its CPUs back. */
void target_leave(struct target *target);

/* proc.c: what /proc says of a process. */
struct area {
	u64 address;
	u64 size;
	u64 offset;
	/* ANONYMOUS if it has none. */
	const char *path;
	/* Known only from /proc. */
	bool is_writable;
};

/* As perf has it. */
#define ANONYMOUS "//anon"

struct areas {
	struct area *at;
	size_t count;
};

/* Whether /proc numbers processes as this process does. */
bool proc_is_ours(void);
struct numbers all_processes(void);
struct numbers threads_of(pid_t pid);
/* Each is 0 if there is no such thread. */
pid_t process_of(pid_t tid);
pid_t parent_of(pid_t pid);
/* Its path in the unified hierarchy; NULL if it has none. */
const char *cgroup_of(pid_t pid);
const char *thread_name(pid_t pid, pid_t tid);
/* NULL if it has none, as a kernel thread. */
const char *executable_of(pid_t pid);
/* The executable ones. */
struct areas areas_of(pid_t pid);

#endif
