/* SPDX-License-Identifier: GPL-2.0 */
/* Holds a process, with its threads and new children, in a cgroup of its own. */
#ifndef PROCESS_FREEZER_H
#define PROCESS_FREEZER_H

#include "target.h"

struct freezer {
	/* Where the hierarchy is mounted, and the cgroup's path in it. */
	const char *mount;
	const char *path;
	/* Its cgroup.freeze and cgroup.events. */
	int control;
	int events;
	/* A process that undoes it all once this pipe is closed, as it is if etmctl is killed. */
	pid_t guard;
	int guard_pipe;
};

/* The new cgroup is inside @pid's present one, whose limits therefore still hold. */
int freezer_open(struct freezer *freezer, pid_t pid);
/* Returns whether every thread has stopped. These two allocate nothing, so any thread may call them. */
bool freezer_hold(const struct freezer *freezer);
void freezer_let_go(const struct freezer *freezer);
/* Whether it holds @pid, or there is no such process. */
bool freezer_has(const struct freezer *freezer, pid_t pid);
/* Lets go, and puts the processes back. It may be called again. */
void freezer_close(struct freezer *freezer);

#endif
