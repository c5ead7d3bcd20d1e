/* SPDX-License-Identifier: GPL-2.0 */
/* A capture: an Arm snapshot folder, and etmctl.ini for what that format lacks. */
#ifndef CAPTURE_CAPTURE_H
#define CAPTURE_CAPTURE_H

#include "history.h"

#define CAPTURE_VERSION 2
#define SNAPSHOT_FILE	"snapshot.ini"
#define EXTRAS_FILE	"etmctl.ini"
#define SYMBOLS_FILE	"symbols.txt"
/* It is there from when the folder is made until everything in it is written. */
#define INCOMPLETE_FILE "incomplete"
/* Dumps in sections of this name are for other readers: we know whose code they are. */
#define PROCESS_DUMP "dump_process"
#define FRAME_SIZE   16

enum protocol { PROTOCOL_ETM4, PROTOCOL_ETE, PROTOCOL_ETM3, PROTOCOL_PTM };

struct trace_buffer {
	const char *name;
	struct bytes bytes;
	/* In formatter frames, as opposed to one source's bare stream. */
	bool framed;
	/* A bare stream has no barrier to show it. */
	bool wrapped;
};

struct named_value {
	const char *name;
	u64 value;
};

struct trace_source {
	const char *name;
	enum protocol protocol;
	const char *core_type;
	LIST(struct named_value) registers;
	struct trace_buffer *buffer;

	/* The rest is known only for our own captures. */
	bool has_cpu;
	unsigned int cpu;
	bool has_power_downs;
	u64 power_downs;
	u64 power_losses;
	/* How often a streaming sink had no room. */
	u64 truncations;
	/* Hardware traces whole blocks; these let the decoder cut to the instruction. */
	struct numbers starts;
	struct numbers stops;
	/* What each event number stands for. */
	struct strings events;
};

/* Ties timestamps to CLOCK_MONOTONIC. */
struct clock {
	/* In Hz; 0 if it is not known. */
	u64 rate;
	/* One moment, by both. */
	u64 timestamp;
	u64 time;
	/* When the run began. */
	u64 start;
};

/* What `record --stop-on` waited for, and what came. */
struct freeze {
	/* As typed; NULL if this is no flight recording. */
	const char *awaited;
	/* "signal", "oops" or "location"; NULL if it never happened. */
	const char *cause;
	u64 cpu;
	u64 pid;
	u64 tid;
	u64 pc;
	/* The data address of a fault. */
	u64 address;
	u64 signal;
	u64 time;
};

struct capture {
	LIST(struct trace_source) sources;
	/* A snapshot's dumps, and names for them. capture_assemble() puts them below @shared. */
	struct code code;
	/* What every thread sees: the kernel, and anything given with --image. */
	struct space shared;
	struct history history;
	/* The recorded command's threads, its first one first. If none, all trace is wanted. */
	struct numbers threads;
	struct clock clock;
	struct freeze freeze;
	/* What was recorded and how it ended, in words; or NULL. */
	const char *subject;
	const char *ending;
	/* What the recorder knew to be missing, in words. */
	struct strings warnings;
	/* How the folder shows that it is incomplete; NULL if it does not. */
	const char *cut_short;
};

/* The capture must then stay where it is: its parts point at each other. */
int capture_read(const char *dir, struct capture *capture);
void capture_assemble(struct capture *capture);
/* What a thread saw at @time, or last if that is 0. Without thread IDs, pass NO_THREAD. */
const struct space *capture_space(const struct capture *capture, u64 tid, u64 time);
#define NO_THREAD (~0ULL)
/* In nanoseconds of CLOCK_MONOTONIC. The clock must have a rate. */
u64 clock_time(const struct clock *clock, u64 timestamp);

/* Tells the user now, and whoever decodes the capture later. */
void capture_warn(struct capture *capture, const char *text);

/* A capture may come from anyone, so it gets to name only files in its own folder. */
int capture_path(const char *dir, const char *name, const char **path);

/* In any letter case. */
u64 source_register(const struct trace_source *source, const char *name, u64 otherwise);
unsigned int source_trace_id(const struct trace_source *source);
/* As in "CPU 1 (trace ID 0x12)". */
const char *source_title(const struct trace_source *source);
/* The kernel overwrites the first frame of a buffer that has wrapped. */
bool buffer_has_wrapped(const struct trace_buffer *buffer);

/* The ELF files that a capture needs, each once. */
struct programs {
	const struct program **at;
	size_t count;
};

/* folder.c: a folder that is known to be free and writable, before anything is traced. */
struct capture_folder {
	const char *dir;
	bool created;
	struct strings files;
	/* A program keeps its number from one checkpoint to the next. */
	struct programs programs;
};

int capture_reserve(const char *dir, struct capture_folder *folder);
/* Removes the folder, unless something was saved in it. */
void capture_abandon(const struct capture_folder *folder);
bool folder_has(const struct capture_folder *folder, const char *name);
/* Adds to a file, which is made first if it is new. */
int folder_append(struct capture_folder *folder, const char *name, struct bytes bytes);
/* Gives a file new contents, or else leaves it whole. */
int folder_replace(struct capture_folder *folder, const char *name, struct bytes bytes);
int folder_finish(const struct capture_folder *folder);
/* Adds to the last error what became of the capture. */
int folder_fail(const struct capture_folder *folder);

/* write.c */
const char *buffer_file(const struct trace_buffer *buffer);
/* All but the trace. It may be called again when more is known. */
int capture_checkpoint(struct capture_folder *folder, const struct capture *capture);
/* Everything. A buffer that already has its file is taken to be saved. */
int capture_write(struct capture_folder *folder, const struct capture *capture);

/* extras-read.c: whatever @dir has of our own files. */
int extras_read(const char *dir, struct capture *capture);

/* extras-write.c */
void programs_add(struct programs *programs, const struct capture *capture);
/* The name of the copy, in the folder. */
const char *copy_name(const struct programs *programs, const struct program *program);
void extras_write(FILE *file, const struct capture *capture, const struct programs *programs);
void symbols_write(FILE *file, const struct capture *capture);

#endif
