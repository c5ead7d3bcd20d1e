/* SPDX-License-Identifier: GPL-2.0 */
/* What the processes did while they were traced. Times are CLOCK_MONOTONIC, in nanoseconds. */
#ifndef CAPTURE_HISTORY_H
#define CAPTURE_HISTORY_H

#include "image/space.h"

enum deed_kind {
	/* Thread @tid was started by thread @parent, or was there already if that is 0. */
	DEED_BIRTH,
	DEED_NAME,
	DEED_EXEC,
	DEED_MAP,
	/* `etmctl mark`, or etmctl_mark(). */
	DEED_MARK,
	NR_DEED_KINDS,
};

struct deed {
	enum deed_kind kind;
	u64 time;
	u32 pid;
	u32 tid;
	u32 parent;
	/* Of the thread or the mark. It may hold any byte but 0. */
	const char *name;
	/* Where a program was loaded. */
	struct program *program;
	u64 bias;
	/* Of a mark. */
	u32 cpu;
	s64 values[2];
};

/* While it lasts, each address of a process means one thing. An exec begins another. */
struct era {
	u64 since;
	struct space space;
};

struct process {
	u32 pid;
	LIST(struct era) eras;
	/* Two eras have different code at one address, so it takes a time to tell which ran. */
	bool reuses_addresses;
};

struct thread {
	u32 tid;
	u64 since;
	/* The last that it had. */
	const char *name;
	struct process *process;
	/* An earlier thread with the same ID. */
	struct thread *namesake;
};

struct history {
	/* In order of time. */
	LIST(struct deed) deeds;
	/* The rest is worked out from them by history_replay(). */
	LIST(struct process *) processes;
	/* In order of ID. */
	LIST(struct thread *) threads;
	LIST(const struct deed *) marks;
};

/* Sorts the deeds and follows them. Every process gets @shared below its own code. */
void history_replay(struct history *history, const struct space *shared);
/* NULL if it is not known. A @time of 0 is unknown, and gives the latest. */
const struct thread *history_thread(const struct history *history, u32 tid, u64 time);
const struct space *process_space(const struct process *process, u64 time);

#endif
