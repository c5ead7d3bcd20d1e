/* SPDX-License-Identifier: GPL-2.0 */
/* What `record` traces: a command that it runs, a running process, or everything. */
#ifndef RECORD_SUBJECT_H
#define RECORD_SUBJECT_H

#include <sched.h>

#include "capture/history.h"

struct subject {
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
int child_launch(char *const *argv, struct subject *child);
/* Runs it, untraced, until it has mapped all of @paths. */
int child_load(struct subject *child, const struct strings *paths);
void child_release(struct subject *child);
/* A second request is not to be ignored, so that one kills. */
void child_signal(struct subject *child, int number, bool it_has_it);
/* Waits for it, and fills in its ending. */
void child_reap(struct subject *child);

/* subject.c */
int subject_attach(pid_t pid, struct subject *subject);
int subject_pin(struct subject *subject, const struct numbers *cpus);
/* Kills a child that has not ended, and gives a process its CPUs back. */
void subject_leave(struct subject *subject);

/* proc.c: what /proc says of a process. */
struct area {
	u64 address;
	u64 size;
	u64 offset;
	const char *path;
};

struct areas {
	struct area *at;
	size_t count;
};

struct numbers all_processes(void);
struct numbers threads_of(pid_t pid);
/* 0 if there is no such thread. */
pid_t process_of(pid_t tid);
const char *thread_name(pid_t pid, pid_t tid);
/* NULL if it has none, as a kernel thread. */
const char *executable_of(pid_t pid);
/* The executable ones. */
struct areas areas_of(pid_t pid);

/* programs.c: the program in @area, and its bias; NULL if none. Each file is opened once. */
struct program *area_program(pid_t pid, const struct area *area, u64 *bias);
/* Why some of those could not be had. */
struct strings unreadable_programs(void);

#endif
