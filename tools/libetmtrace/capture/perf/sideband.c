// SPDX-License-Identifier: GPL-2.0
/* The kernel's records: what the processes did becomes the capture's history. */
#include <sys/mman.h>

#include "perf.h"

#define BUILD_ID_SIZE 20
/* Older headers lack these. */
#define RECORD_TRACE_ID	  21
#define MISC_HAS_BUILD_ID BIT(14)
#define MISC_HAS_ID_SIZE  BIT(15)
#define MISC_WAS_THERE	  BIT(13)

/* NULL if it is all zeros. One of no stated size was padded with them. */
static const char *build_id_in(struct bytes id, bool has_size)
{
	size_t used = id.size;

	while (used && !id.data[used - 1])
		used--;
	if (!used)
		return NULL;
	if (!has_size)
		id.size = min_t(size_t, id.size, (used + sizeof(u32) - 1) & -sizeof(u32));
	return to_hex(id.data, id.size);
}

void perf_take_build_id(struct perf_data *perf, struct record record)
{
	bool has_size = record.misc & MISC_HAS_ID_SIZE;
	struct bytes id;
	u64 size;

	take_u32(&record.body);
	id = take_bytes(&record.body, BUILD_ID_SIZE);
	size = take_u32(&record.body) & 0xff;
	list_append(&perf->build_ids,
		    (struct build_id){
			    .path = text_in(record.body),
			    .id = build_id_in(has_size ? bytes_at(id, 0, size) : id, has_size),
		    });
}

/* The list may have the kernel's under the path of its vmlinux. */
static bool is_listed_as(const struct named_file *file, const char *path)
{
	if (starts_with(file->path, KERNEL_FILE))
		return same(path, KERNEL_FILE) || starts_with(basename(path), "vmlinux");
	return same(path, file->path);
}

void perf_apply_build_ids(struct perf_data *perf)
{
	list_for_each(file, &perf->capture->history.files)
		list_for_each(listed, &perf->build_ids)
			if (!file->build_id && is_listed_as(file, listed->path))
				file->build_id = listed->id;
}

static struct history_entry take_thread(struct bytes *body, enum history_kind kind, u64 time)
{
	struct history_entry entry = { .kind = kind, .time = time, .pid = take_u32(body) };

	entry.tid = take_u32(body);
	return entry;
}

static void take_mapping(struct history *history, struct record record, u64 time)
{
	unsigned int mode = record.misc & PERF_RECORD_MISC_CPUMODE_MASK;
	struct history_entry entry = take_thread(&record.body, HISTORY_MISSING, time);
	bool is_code = !(record.misc & PERF_RECORD_MISC_MMAP_DATA);
	bool is_in_kernel = mode == PERF_RECORD_MISC_KERNEL;
	const char *build_id = NULL;

	entry.address = take_u64(&record.body);
	entry.size = take_u64(&record.body);
	entry.offset = take_u64(&record.body);
	if (record.type == PERF_RECORD_MMAP2) {
		u64 size = take_u32(&record.body) & 0xff;
		struct bytes id = take_bytes(&record.body, BUILD_ID_SIZE);

		if (record.misc & MISC_HAS_BUILD_ID)
			build_id = build_id_in(bytes_at(id, 0, size), true);
		is_code = take_u64(&record.body) & PROT_EXEC || is_in_kernel;
	}
	if (!is_code ||
	    (!is_in_kernel && (mode != PERF_RECORD_MISC_USER || entry.pid == KERNEL_ID)))
		return;
	if (is_in_kernel) {
		entry.pid = entry.tid = KERNEL_ID;
		if (!entry.address) {
			entry.address = ANYWHERE_IN_KERNEL;
			entry.size = -ANYWHERE_IN_KERNEL;
		}
	}
	entry.file = history_name_file(history, text_in(record.body), build_id, is_in_kernel);
	list_append(&history->entries, entry);
}

static void take_name(struct history *history, struct record record, u64 time)
{
	struct history_entry entry = take_thread(&record.body, HISTORY_EXEC, time);

	if (record.misc & PERF_RECORD_MISC_COMM_EXEC)
		list_append(&history->entries, entry);
	entry.kind = HISTORY_NAME;
	entry.name = text_in(record.body);
	list_append(&history->entries, entry);
}

static void take_fork(struct history *history, struct record record, u64 time)
{
	struct history_entry entry = { .kind = HISTORY_FORK, .time = time };

	entry.pid = take_u32(&record.body);
	take_u32(&record.body);
	entry.tid = take_u32(&record.body);
	/* The recorder makes one up for each thread that it finds, and lists its code. */
	if (time && !(record.misc & MISC_WAS_THERE))
		entry.parent = take_u32(&record.body);
	list_append(&history->entries, entry);
}

static void take_write(struct perf_data *perf, struct bytes body, struct sample_id at)
{
	struct aux_write write = { .offset = take_u64(&body), .at = at };

	write.size = take_u64(&body);
	write.flags = take_u64(&body);
	/* In a snapshot, the kernel gives where it ended. */
	if (write.flags & PERF_AUX_FLAG_OVERWRITE) {
		write.size = min_t(u64, write.size, write.offset);
		write.offset -= write.size;
	}
	write.size = min_t(u64, write.size, ~write.offset);
	list_append(&perf->writes, write);
}

void perf_take_sideband(struct perf_data *perf, struct record record)
{
	struct history *history = &perf->capture->history;
	struct sample_id at;

	if (record.type == PERF_RECORD_SAMPLE)
		return;
	at = perf_take_sample_id(perf, &record.body);
	switch (record.type) {
	case PERF_RECORD_MMAP:
	case PERF_RECORD_MMAP2:
		take_mapping(history, record, at.time);
		break;
	case PERF_RECORD_COMM:
		take_name(history, record, at.time);
		break;
	case PERF_RECORD_FORK:
		take_fork(history, record, at.time);
		break;
	case PERF_RECORD_AUX:
		take_write(perf, record.body, at);
		break;
	case RECORD_TRACE_ID:
		perf_take_trace_id(perf, take_u64(&record.body), at.cpu);
		break;
	case PERF_RECORD_LOST:
		take_u64(&record.body);
		perf->lost_records += take_u64(&record.body);
		break;
	default:
		break;
	}
}
