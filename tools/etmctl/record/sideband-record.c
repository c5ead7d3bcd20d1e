// SPDX-License-Identifier: GPL-2.0
#include "include/etmctl-mark.h"
#include "sideband.h"
#include "subject.h"

#define MARK_START "/memfd:" ETMCTL_MARK_PREFIX
#define MARK_END   " (deleted)"

/* Every record ends with this. */
struct trailer {
	u32 pid, tid;
	u64 time;
	u32 cpu, reserved;
};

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

static bool is_followed(const struct sideband *sideband, u32 tid)
{
	return sideband->follows_all || numbers_have(&sideband->capture->threads, tid);
}

static void add(const struct sideband *sideband, const struct perf_event_header *record,
		struct deed deed)
{
	deed.time = record_time(record);
	list_append(&sideband->capture->history.deeds, deed);
}

static void take_fork(const struct sideband *sideband, const struct fork_record *fork)
{
	if (!is_followed(sideband, fork->parent_tid))
		return;
	if (!is_followed(sideband, fork->tid))
		list_append(&sideband->capture->threads, fork->tid);
	add(sideband, &fork->header,
	    (struct deed){ DEED_BIRTH, 0, fork->pid, fork->tid, fork->parent_tid });
}

static void take_comm(const struct sideband *sideband, const struct comm_record *comm)
{
	if (!is_followed(sideband, comm->tid))
		return;
	if (comm->header.misc & PERF_RECORD_MISC_COMM_EXEC)
		add(sideband, &comm->header, (struct deed){ DEED_EXEC, 0, comm->pid, comm->tid });
	add(sideband, &comm->header,
	    (struct deed){ DEED_NAME, 0, comm->pid, comm->tid, .name = copy(comm->name) });
}

/* After MARK_START comes "A B NAME". */
static void take_mark(struct sideband *sideband, const struct mmap_record *map)
{
	struct deed mark = { DEED_MARK, 0, map->pid, map->tid,
			     .cpu = trailer_of(&map->header)->cpu };
	char *rest = copy(map->path + strlen(MARK_START));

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
	struct area area = { map->address, map->size, map->offset, map->path };
	struct deed deed = { DEED_MAP, 0, map->pid, map->tid };

	if (starts_with(map->path, MARK_START))
		take_mark(sideband, map);
	else if (is_followed(sideband, map->tid))
		deed.program = area_program((pid_t)map->pid, &area, &deed.bias);
	if (deed.program)
		add(sideband, &map->header, deed);
}

void sideband_take(struct sideband *sideband, const struct perf_event_header *record)
{
	switch (record->type) {
	case PERF_RECORD_FORK:
		take_fork(sideband, (const struct fork_record *)record);
		break;
	case PERF_RECORD_COMM:
		take_comm(sideband, (const struct comm_record *)record);
		break;
	case PERF_RECORD_MMAP:
		take_mmap(sideband, (const struct mmap_record *)record);
		break;
	case PERF_RECORD_LOST:
		sideband->lost += ((const struct lost_record *)record)->count;
		break;
	}
}
