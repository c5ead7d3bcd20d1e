// SPDX-License-Identifier: GPL-2.0
/* Opens perf events, and reads the records in their rings. */
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <sys/syscall.h>

#include "ring.h"

int open_perf_event(struct perf_event_attr *attr, pid_t pid, int cpu)
{
	attr->size = sizeof(*attr);
	return (int)syscall(SYS_perf_event_open, attr, pid, cpu, -1, PERF_FLAG_FD_CLOEXEC);
}

static int map_pages(struct ring *ring, size_t size)
{
	void *page = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_SHARED, ring->fd, 0);

	ring->page = page == MAP_FAILED ? NULL : page;
	return ring->page ? 0 : fail("cannot map a perf buffer: %m");
}

int ring_map(struct ring *ring, int fd, size_t size)
{
	*ring = (struct ring){ .fd = fd, .joined = alloc(UINT16_MAX + 1) };
	return map_pages(ring, getpagesize() + size);
}

int ring_renew(struct ring *ring)
{
	size_t size = ring->page->data_offset + ring->page->data_size;

	munmap(ring->page, size);
	return map_pages(ring, size);
}

int ring_change_event(struct ring *ring, int fd)
{
	int old __close_fd = fd;

	if (ioctl(fd, PERF_EVENT_IOC_SET_OUTPUT, ring->fd))
		return fail("a new perf event cannot use the old one's buffer: %m");
	swap(old, ring->fd);
	return 0;
}

void ring_close(struct ring *ring)
{
	if (ring->page)
		munmap(ring->page, ring->page->data_offset + ring->page->data_size);
	close(ring->fd);
}

const struct perf_event_header *ring_peek(const struct ring *ring)
{
	const struct perf_event_mmap_page *page = ring->page;
	const u8 *data = (const u8 *)page + page->data_offset;
	size_t at = page->data_tail % page->data_size, room = page->data_size - at;
	const struct perf_event_header *record = (const void *)(data + at);

	if (__atomic_load_n(&page->data_head, __ATOMIC_ACQUIRE) == page->data_tail)
		return NULL;
	if (record->size <= room)
		return record;
	memcpy(mempcpy(ring->joined, record, room), data, record->size - room);
	return (const void *)ring->joined;
}

void ring_pop(const struct ring *ring, const struct perf_event_header *record)
{
	__atomic_store_n(&ring->page->data_tail, ring->page->data_tail + record->size,
			 __ATOMIC_RELEASE);
}
