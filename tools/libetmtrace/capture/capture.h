/* SPDX-License-Identifier: GPL-2.0 */
/* A capture: an Arm snapshot folder, and etmctl.ini for what that format lacks. */
#ifndef CAPTURE_CAPTURE_H
#define CAPTURE_CAPTURE_H

#include "compressed.h"
#include "family.h"
#include "freeze.h"
#include "history.h"

#define CAPTURE_VERSION 3
#define SNAPSHOT_FILE	"snapshot.ini"
#define EXTRAS_FILE	"etmctl.ini"
#define SYMBOLS_FILE	"symbols.txt"
#define STACK_FILE	"stack.bin"
/* It is there from when the folder is made until everything in it is written. */
#define INCOMPLETE_FILE "incomplete"
/* Dumps in sections of this name are for other readers: we know whose code they are. */
#define PROCESS_DUMP "dump_process"
#define FRAME_SIZE   16

/* What a sink held when perf emptied it. Decoding starts afresh in each. */
struct fragment {
	struct bytes bytes;
	/* How many bytes the fragments before it have. */
	u64 offset;
	/* By the history's clock, it was written between these two. */
	u64 since;
	u64 until;
	/* The only thread that was traced; 0 if there may have been others. */
	u32 thread;
	bool follows_loss;
};

struct trace_buffer {
	const char *name;
	struct bytes bytes;
	/* If there are any, they take the place of @bytes. In order of time. */
	LIST(struct fragment) fragments;
	/* Whether its file is, or will be. Once that is mapped, its zstd frames replace @bytes. */
	bool is_compressed;
	LIST(struct zstd_frame) zstd_frames;
	/* In formatter frames, as opposed to one source's bare stream. */
	bool framed;
	/* A bare stream has no barrier to show it. */
	bool wrapped;
	/* While recording: what follows @bytes, and could not be streamed to disk. */
	struct bytes unsaved;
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

	/* A snapshot does not have the rest. */
	bool has_cpu;
	unsigned int cpu;
	/* Under a 32-bit Linux, the lowest address that is not a program's. Otherwise 0. */
	u64 kernel_start;
	bool has_power_downs;
	u64 power_downs;
	u64 power_losses;
	/* How often a streaming sink had no room. */
	u64 truncations;
	/* How often it was switched off to be drained, while what it traced ran on. */
	u64 unheld_drains;
	/* For how many nanoseconds either left it switched off, of how many in all. */
	u64 lost_time;
	u64 run_time;
	/* How often its CPU went offline and took the sink with it. */
	u64 offlines;
	/* The filters and triggers that left code out, in words; NULL if none is known. */
	const char *filter;
	/* Hardware traces whole blocks; these let the decoder cut to the instruction. */
	struct numbers starts;
	struct numbers stops;
	/* What each event number stands for. */
	struct strings events;

	/* Zeros, unless source_seek() has chosen the bytes of the buffer for times up to @until. */
	struct {
		u64 start;
		u64 end;
		u64 until;
	} part;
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

/* The hardware traced more than the calls of --function, so a decode must cut it down. */
struct call_window {
	/* The options, as typed; NULL if there is no such window. */
	const char *options;
	/* Where the function ran. */
	u64 address;
	/* Which of its outermost calls, from 1; or 0 for all. */
	u64 nth;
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
	struct call_window window;
	/* What was recorded and how it ended, in words; or NULL. */
	const char *target;
	const char *ending;
	/* What the recorder knew to be missing, in words. */
	struct strings warnings;
	/* How the folder shows that it is incomplete; NULL if it does not. */
	const char *cut_short;
};

/*
 * @path is a snapshot folder or a perf.data, and "-" is standard input. The capture must then
 * stay where it is: its parts point at each other. It may still lack capture_find_files().
 */
int capture_read(const char *path, struct capture *capture);
bool is_perf_data(const char *path);
/* Call it again after any change to the history or the code. */
void capture_assemble(struct capture *capture);
/* What a thread saw at @time, or last if that is 0. Without thread IDs, pass NO_THREAD. */
const struct space *capture_space(const struct capture *capture, u64 tid, u64 time);
#define NO_THREAD (~0ULL)
/* In nanoseconds of CLOCK_MONOTONIC. The clock must have a rate. */
u64 clock_time(const struct clock *clock, u64 timestamp);

/* The time between two events, without the holds. Bare timestamps cannot be held against those. */
static inline u64 capture_elapsed(const struct capture *capture, u64 began, u64 ended)
{
	const struct history *history = &capture->history;

	if (!history->holds.count || !capture->clock.rate)
		return ended - began;
	return ended - began - (history_held_by(history, ended) - history_held_by(history, began));
}

/* Tells the user now, and whoever decodes the capture later. */
void capture_warn(struct capture *capture, const char *text);
void capture_warn_once(struct capture *capture, const char *text);

/* A capture may come from anyone, so it gets to name only files in its own folder. */
int capture_path(const char *dir, const char *name, const char **path);

/* It keeps @name, and does not copy it. */
void source_add_register(struct trace_source *source, const char *name, u64 value);
/* In any letter case. */
u64 source_register(const struct trace_source *source, const char *name, u64 otherwise);
/* As in "CPU 1 (trace ID 0x12)". */
const char *source_title(const struct trace_source *source);
/* Whether its timestamps can be held against the capture's history. */
bool source_can_tell_time(const struct capture *capture, const struct trace_source *source);
/* Its threads are told by the time and the history's switches, and not by the trace. */
bool source_follows_switches(const struct capture *capture, const struct trace_source *source);
bool source_has_threads(const struct capture *capture, const struct trace_source *source);
/* Whether its events can be merged with those of other sources, if only by whole fragments. */
bool source_has_order(const struct trace_source *source);
u64 buffer_size(const struct trace_buffer *buffer);
/* How much of its buffer a decode of @source goes through. */
static inline u64 bytes_to_read(const struct trace_source *source)
{
	return source->part.end ? source->part.end - source->part.start :
				  buffer_size(source->buffer);
}

/* It sets @fragment's offset. */
void buffer_add_fragment(struct trace_buffer *buffer, struct fragment fragment);
/* A frame that stands for lost trace. The kernel puts one first in a buffer that has wrapped. */
struct bytes barrier_bytes(void);
bool starts_with_barrier(struct bytes frames);
bool buffer_has_wrapped(const struct trace_buffer *buffer);

/* Where to look for the files that a history names. Zeros leave the cache and the recorded paths. */
struct file_search {
	/* May be NULL. */
	const char *symfs;
	struct strings files;
};

/* find-files.c. Returns those of @search's files that were not meant for the history. */
struct strings capture_find_files(struct capture *capture, const struct file_search *search);
/* Whether @path ends as @file's does, or as the kernel or its vDSO is usually called. */
bool file_has_name(const struct named_file *file, const char *path);
const char *file_title(const struct named_file *file);
/* Why @file cannot be decoded, and what would supply it. */
const char *why_missing(const struct named_file *file);

/*
 * kernel.c: returns whether @file is a vmlinux, and the capture has a kernel's memory. If they
 * are of one build, that memory is from then on known as @file's.
 */
bool capture_take_vmlinux(struct capture *capture, struct program *file);

/*
 * supplied.c: each of @files is code, as for space_add_files(), or has the symbols of one of
 * the capture's programs. More are looked for under @symfs. @binary is used only if the
 * capture lacks that very file. Both may be NULL.
 */
int capture_supply(struct capture *capture, const struct strings *files, const char *symfs,
		   const char *binary);

/* seam.c: where a bare stream lost trace, these bytes stand for the loss. */
struct bytes seam_bytes(void);
bool starts_with_sync(struct bytes stream);

struct seams {
	u64 count;
	/* From each to the next sync point, where decoding can go on. */
	u64 skipped_bytes;
};

struct seams find_seams(const struct trace_buffer *buffer);

/* extras-read.c: whatever @dir has of our own files. */
int extras_read(const char *dir, struct capture *capture);

#endif
