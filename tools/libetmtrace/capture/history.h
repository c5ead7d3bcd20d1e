/* SPDX-License-Identifier: GPL-2.0 */
/* What the processes did while they were traced. Times are in nanoseconds. */
#ifndef CAPTURE_HISTORY_H
#define CAPTURE_HISTORY_H

#include "code/space.h"

enum history_kind {
	/* Thread @tid was started by thread @parent, or was there already if that is 0. */
	HISTORY_FORK,
	HISTORY_NAME,
	HISTORY_EXEC,
	HISTORY_MAP,
	/* `etmctl mark`, or etmctl_mark(). */
	HISTORY_MARK,
	/* A file was mapped as code, and could not be copied or has yet to be found. */
	HISTORY_MISSING,
	/* A thread that was not recorded has the ID that a recorded one has at another time. */
	HISTORY_UNRELATED,
	/* `record --whole` kept every recorded thread from running, so as to drain a sink. */
	HISTORY_HOLD,
	/* From now on @cpu runs @tid, which is 0 if that is not a recorded thread or not known. */
	HISTORY_SWITCH,
	NR_HISTORY_KINDS,
};

/* In place of a process and thread: the code is the kernel's, so every thread has it. */
#define KERNEL_ID (~0U)
/* How the name of the kernel's own file begins. The rest is a symbol, as in "_text". */
#define KERNEL_FILE "[kernel.kallsyms]"
/* Where that file is taken to begin if the recorder was not allowed to know. */
#define ANYWHERE_IN_KERNEL (-BIT(48))

/* A file that is known by its name, and must be found at decode. */
struct named_file {
	const char *path;
	/* In hexadecimal; NULL if none was recorded. */
	const char *build_id;
	bool is_in_kernel;
	/* NULL unless it has been found. */
	struct program *program;
	/* The first that was found under its name and is another build; or NULL. */
	const struct program *other_build;
};

struct history_entry {
	enum history_kind kind;
	u64 time;
	u32 pid;
	u32 tid;
	u32 parent;
	/* Of the thread or the mark. It may hold any byte but 0. */
	const char *name;
	/* Where a program was loaded. */
	struct program *program;
	u64 bias;
	/* Of missing code. */
	u64 address;
	u64 size;
	/* 1 more than its place among the history's files; or 0 if it has no name. */
	u32 file;
	/* Where @address lies in that file. For the kernel's, the address of the symbol. */
	u64 offset;
	/* Of a mark or a switch. */
	u32 cpu;
	/* Of a mark. */
	s64 values[2];
	/* Of a hold. */
	u64 duration;
};

struct hold {
	u64 began;
	u64 ended;
	/* How long those before it took. */
	u64 earlier;
};

/* While it lasts, each address of a process means one thing. An exec begins another. */
struct space_version {
	u64 since;
	struct space space;
	/* How many versions back the first one is that has just the same code. */
	size_t repeats;
};

struct process {
	u32 pid;
	LIST(struct space_version) versions;
	/* Two versions have different code at one address, so it takes a time to tell which ran. */
	bool reuses_addresses;
};

/* What a thread was last called, before the exec at @until. */
struct former_name {
	u64 until;
	const char *name;
};

struct thread {
	u32 tid;
	u64 since;
	/* The last that it had. */
	const char *name;
	LIST(struct former_name) former_names;
	/* As in "sh, then ls". */
	const char *all_names;
	struct process *process;
	/* An earlier thread with the same ID. */
	struct thread *previous;
	/* It is known only for a mark, or for the ID that it shares. */
	bool is_unrelated;
};

struct history {
	/* In order of time. */
	LIST(struct history_entry) entries;
	LIST(struct named_file) files;
	/* The rest is worked out from them by history_replay(). */
	struct space kernel;
	LIST(struct process *) processes;
	/* In order of ID. */
	LIST(struct thread *) threads;
	/* What is placed in the trace by its time: the marks, and the holds too. */
	LIST(const struct history_entry *) marks;
	LIST(struct hold) holds;
	/* In order of CPU, and then of time. There are none if the trace has thread IDs. */
	LIST(const struct history_entry *) switches;
};

/* Sorts the entries and follows them. Every process gets @shared below its own code. */
void history_replay(struct history *history, const struct space *shared);
/* For when no time can be held against the history's: each thread has all its names at once. */
void history_merge_names(struct history *history);
/* What history_entry.file is for that file, which is added if it is new. It keeps both strings. */
u32 history_name_file(struct history *history, const char *path, const char *build_id,
		      bool is_in_kernel);
/* As history_entry.file, for the code that is missing at @address. */
u32 missing_file_at(const struct space *space, u64 address);
/* NULL if it is not known. A @time of 0 is unknown, and gives the latest. */
const struct thread *history_thread(const struct history *history, u32 tid, u64 time);
/* Its name at @time; or all of them, if that is 0. */
const char *thread_name_at(const struct thread *thread, u64 time);
const struct space *process_space(const struct process *process, u64 time);
/* switches.c: puts history.switches in order. */
void history_sort_switches(struct history *history);
bool history_has_switches(const struct history *history, u32 cpu);
/* As in HISTORY_SWITCH. */
u32 history_thread_on(const struct history *history, u32 cpu, u64 time);
/* For how long the threads had been held by @time. */
u64 history_held_by(const struct history *history, u64 time);

#endif
