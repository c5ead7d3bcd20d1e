// SPDX-License-Identifier: GPL-2.0
/* Turns perf's records into entries, and keeps track of which threads are followed. */
#include <limits.h>

#include "include/etmctl-mark.h"
#include "sideband.h"

#define MARK_START "/memfd:" ETMCTL_MARK_PREFIX
#define MARK_END   " (deleted)"

/* Every record ends with this. */
struct trailer {
	u32 pid, tid;
	u64 time;
	u32 cpu, reserved;
};

/* For an exit too. */
struct fork_record {
	struct perf_event_header header;
	u32 pid, parent_pid, tid, parent_tid;
};

struct comm_record {
	struct perf_event_header header;
	u32 pid, tid;
	char name[];
};

struct mmap_record {
	struct perf_event_header header;
	u32 pid, tid;
	u64 address, size, offset;
	char path[];
};

struct ksymbol_record {
	struct perf_event_header header;
	u64 address;
	u32 size;
	u16 type, flags;
	char name[];
};

struct lost_record {
	struct perf_event_header header;
	u64 id, count;
};

static const struct trailer *trailer_of(const struct perf_event_header *record)
{
	return (const struct trailer *)((const u8 *)record + record->size) - 1;
}

u64 record_time(const struct perf_event_header *record)
{
	return trailer_of(record)->time;
}

u32 record_process(const struct perf_event_header *record)
{
	return trailer_of(record)->pid;
}

u32 record_thread(const struct perf_event_header *record)
{
	return trailer_of(record)->tid;
}

static bool has_id(const u64 *bits, u32 tid)
{
	return tid < MAX_THREAD_IDS && (bits[tid / 64] & BIT(tid % 64));
}

static void set_id(u64 *bits, u32 tid, bool value)
{
	if (tid < MAX_THREAD_IDS && has_id(bits, tid) != value)
		bits[tid / 64] ^= BIT(tid % 64);
}

void sideband_init(struct sideband *sideband, bool follows_all)
{
	sideband->follows_all = follows_all;
	sideband->followed = alloc(MAX_THREAD_IDS / CHAR_BIT);
	sideband->vacated = alloc(MAX_THREAD_IDS / CHAR_BIT);
}

bool sideband_follows(const struct sideband *sideband, u32 tid)
{
	return sideband->follows_all || has_id(sideband->followed, tid);
}

static void list_thread(struct sideband *sideband, u32 tid)
{
	struct arena *usual = alloc_from(&sideband->history);

	list_append(&sideband->capture->threads, tid);
	alloc_from(usual);
}

void sideband_follow(struct sideband *sideband, u32 tid)
{
	if (sideband_follows(sideband, tid))
		return;
	set_id(sideband->followed, tid, true);
	list_thread(sideband, tid);
}

void sideband_add(struct sideband *sideband, struct history_entry entry)
{
	struct arena *usual = alloc_from(&sideband->history);

	entry.name = entry.name ? copy(entry.name) : NULL;
	list_append(&sideband->capture->history.entries, entry);
	alloc_from(usual);
}

void sideband_add_area(struct sideband *sideband, struct history_entry entry,
		       const struct open_area *code)
{
	if (generated_take_area(sideband, &entry, &code->area))
		return;
	entry.program = area_program(sideband->files, code->file, &code->area, &entry.bias);
	if (!entry.program) {
		entry.kind = HISTORY_MISSING;
		entry.address = code->area.address;
		entry.size = code->area.size;
	}
	if (entry.program || area_is_file(&code->area))
		sideband_add(sideband, entry);
}

void sideband_forget(struct sideband *sideband)
{
	struct capture *capture = sideband->capture;
	u32 first = capture->threads.count ? capture->threads.at[0] : 0;

	capture->history = (struct history){};
	capture->threads = (struct numbers){};
	arena_release(&sideband->history);
	if (first)
		list_thread(sideband, first);
}

static void add(struct sideband *sideband, const struct perf_event_header *record,
		struct history_entry entry)
{
	entry.time = record_time(record);
	sideband_add(sideband, entry);
}

static void add_unrelated(struct sideband *sideband, u32 tid, u64 time)
{
	if (sideband->shares_trace)
		sideband_add(sideband, (struct history_entry){ .kind = HISTORY_UNRELATED,
							       .time = time,
							       .pid = tid,
							       .tid = tid });
}

static void take_fork(struct sideband *sideband, const struct fork_record *fork)
{
	u64 time = record_time(&fork->header);

	if (!sideband_follows(sideband, fork->parent_tid)) {
		if (sideband_follows(sideband, fork->tid))
			add_unrelated(sideband, fork->tid, time);
		set_id(sideband->followed, fork->tid, false);
		return;
	}
	/* The earliest thread with an ID stands for all the time before it, too. */
	if (has_id(sideband->vacated, fork->tid))
		add_unrelated(sideband, fork->tid, time - 1);
	set_id(sideband->vacated, fork->tid, false);
	sideband_follow(sideband, fork->tid);
	add(sideband, &fork->header,
	    (struct history_entry){ .kind = HISTORY_FORK,
				    .time = 0,
				    .pid = fork->pid,
				    .tid = fork->tid,
				    .parent = fork->parent_tid });
}

static void take_exit(struct sideband *sideband, const struct fork_record *exit)
{
	set_id(sideband->vacated, exit->tid, !sideband_follows(sideband, exit->tid));
	sideband_add_existing(sideband, (pid_t)exit->pid);
}

static void take_comm(struct sideband *sideband, const struct comm_record *comm)
{
	if (!sideband_follows(sideband, comm->tid))
		return;
	if (comm->header.misc & PERF_RECORD_MISC_COMM_EXEC) {
		sideband_add_existing(sideband, (pid_t)comm->pid);
		add(sideband, &comm->header,
		    (struct history_entry){
			    .kind = HISTORY_EXEC, .time = 0, .pid = comm->pid, .tid = comm->tid });
	}
	add(sideband, &comm->header,
	    (struct history_entry){ .kind = HISTORY_NAME,
				    .time = 0,
				    .pid = comm->pid,
				    .tid = comm->tid,
				    .name = comm->name });
}

/* After MARK_START comes "A B NAME". */
static void take_mark(struct sideband *sideband, const struct mmap_record *map)
{
	struct history_entry mark = {
		.kind = HISTORY_MARK,
		.time = 0,
		.pid = map->pid,
		.tid = map->tid,
		.cpu = trailer_of(&map->header)->cpu,
	};
	char text[PATH_MAX], *rest = text;

	snprintf(text, sizeof(text), "%s", map->path + strlen(MARK_START));
	for (size_t i = 0; i < ARRAY_SIZE(mark.values); i++)
		mark.values[i] = strtoll(rest, &rest, 10);
	if (*rest++ != ' ' || strlen(rest) < strlen(MARK_END))
		return;
	rest[strlen(rest) - strlen(MARK_END)] = 0;
	mark.name = rest;
	add(sideband, &map->header, mark);
	sideband->marks++;
}

static void take_mmap(struct sideband *sideband, const struct mmap_record *map)
{
	struct history_entry entry = {
		.kind = HISTORY_MAP,
		.time = record_time(&map->header),
		.pid = map->pid,
		.tid = map->tid,
	};
	struct open_area code = {
		.area = { .address = map->address,
			  .size = map->size,
			  .offset = map->offset,
			  .path = map->path },
	};

	if (starts_with(map->path, MARK_START)) {
		take_mark(sideband, map);
	} else if (sideband_follows(sideband, map->tid)) {
		code.file = area_file(sideband->files, (pid_t)map->pid, &code.area, entry.time);
		sideband_add_area(sideband, entry, &code);
	}
}

static void take_ksymbol(struct sideband *sideband, const struct ksymbol_record *record)
{
	struct symbol program = { .address = record->address,
				  .size = record->size,
				  .name = record->name };

	if (!sideband->kernel_code || record->type != PERF_RECORD_KSYMBOL_TYPE_BPF)
		return;
	if (record->flags & PERF_RECORD_KSYMBOL_FLAGS_UNREGISTER)
		loadable_end_bpf(sideband->kernel_code, &program, record_time(&record->header));
	else
		loadable_add_bpf(sideband->kernel_code, &program);
}

void sideband_take(struct sideband *sideband, const struct perf_event_header *record)
{
	switch (record->type) {
	case PERF_RECORD_FORK:
		take_fork(sideband, (const struct fork_record *)record);
		break;
	case PERF_RECORD_EXIT:
		take_exit(sideband, (const struct fork_record *)record);
		break;
	case PERF_RECORD_COMM:
		take_comm(sideband, (const struct comm_record *)record);
		break;
	case PERF_RECORD_MMAP:
		take_mmap(sideband, (const struct mmap_record *)record);
		break;
	case PERF_RECORD_KSYMBOL:
		take_ksymbol(sideband, (const struct ksymbol_record *)record);
		break;
	case PERF_RECORD_LOST:
		sideband->lost += ((const struct lost_record *)record)->count;
		break;
	}
}
