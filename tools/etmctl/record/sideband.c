// SPDX-License-Identifier: GPL-2.0
#include <linux/perf_event.h>
#include <sys/mman.h>
#include <sys/syscall.h>

#include "child.h"

/* For each CPU. It is read once, at the end, so it never wraps: it fills, and that is reported. */
#define RING_SIZE (512 * 1024UL)

struct fork_record {
	struct perf_event_header header;
	u32 pid, parent_pid, tid, parent_tid;
};

struct mmap_record {
	struct perf_event_header header;
	u32 pid, tid;
	u64 address, size, offset;
	char path[];
};

void sideband_open(struct sideband *sideband, pid_t pid)
{
	struct perf_event_attr attr = {
		.type = PERF_TYPE_SOFTWARE,
		.size = sizeof(attr),
		.config = PERF_COUNT_SW_DUMMY,
		.inherit = 1,
		.task = 1,
		.mmap = 1,
	};

	*sideband = (struct sideband){};
	for (int cpu = 0; cpu < sysconf(_SC_NPROCESSORS_CONF); cpu++) {
		int fd __close_fd = (int)syscall(SYS_perf_event_open, &attr, pid, cpu, -1,
						 PERF_FLAG_FD_CLOEXEC);
		void *ring = mmap(NULL, getpagesize() + RING_SIZE, PROT_READ | PROT_WRITE,
				  MAP_SHARED, fd, 0);

		if (ring != MAP_FAILED)
			list_append(sideband, ring);
	}
	if (!sideband->count)
		note("perf events are not available, so only the first thread and the executable will decode");
}

static void take_record(const struct perf_event_header *header, struct numbers *threads,
			struct mappings *mappings)
{
	const struct mmap_record *map = (const void *)header;

	if (header->type == PERF_RECORD_FORK)
		list_append(threads, ((const struct fork_record *)header)->tid);
	else if (header->type == PERF_RECORD_MMAP)
		list_append(mappings, (struct mapping){ map->address, map->size, map->offset,
							copy(map->path) });
}

void sideband_read(const struct sideband *sideband, struct numbers *threads,
		   struct mappings *mappings)
{
	list_for_each(ring, sideband) {
		const u8 *data = (const u8 *)*ring + getpagesize();
		u64 size = __atomic_load_n(&(*ring)->data_head, __ATOMIC_ACQUIRE);

		if (size > RING_SIZE - 2UL * getpagesize())
			note("the command started too many threads or programs; the last of them will not decode");
		for (u64 at = 0; at < size;) {
			const struct perf_event_header *header = (const void *)(data + at);

			take_record(header, threads, mappings);
			at += header->size;
		}
	}
}
