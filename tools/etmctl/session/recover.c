// SPDX-License-Identifier: GPL-2.0
/* After a panic and a reboot: joins the trace in the sinks to the capture that was prepared. */
#include <sys/stat.h>

#include "commands.h"
#include "hit.h"
#include "panic.h"
#include "sysfs-sink.h"

/* The driver's line about the panic takes this much of a sink, with the zeros after it. */
#define RECORD_SIZE 256

static int read_sink_memory(const char *sink, struct bytes *memory)
{
	if (!attr_exists(sys_path(DRIVER_DIR), "sink_memory"))
		return fail(
			"reading a sink after a panic needs this release's coresight-etmx; load that");
	if (attr_write(sys_path(DRIVER_DIR), "sink_memory", sink))
		return fail("cannot read what %s has kept: %m; load its driver, and end any run",
			    sink);
	return read_device(sys_path(DRIVER_DIR "/sink_memory"), 0, memory);
}

/* Twice over, so that any part of the ring is in one piece. */
static const u8 *unroll(struct bytes ring)
{
	u8 *twice = alloc(2 * ring.size);

	memcpy(mempcpy(twice, ring.data, ring.size), ring.data, ring.size);
	return twice;
}

static struct bytes after_barrier(struct bytes trace)
{
	struct bytes barrier = barrier_bytes();
	u8 *data = alloc(barrier.size + trace.size);

	memcpy(mempcpy(data, barrier.data, barrier.size), trace.data, trace.size);
	return (struct bytes){ .data = data, .size = barrier.size + trace.size };
}

/* The trace ends where the record begins. The record may have replaced the oldest of it. */
static struct bytes trace_before(const char *record, const u8 *ring, size_t size, size_t end)
{
	size_t length = (end + size - hit_field(record, "start") % size) % size;

	if (!hit_field(record, "full") && length <= size - RECORD_SIZE)
		return (struct bytes){ .data = ring + end + size - length, .size = length };
	return after_barrier(
		(struct bytes){ .data = ring + end + RECORD_SIZE, .size = size - RECORD_SIZE });
}

static int fill_buffer(struct trace_buffer *buffer, u32 id, struct freeze *freeze)
{
	const char *opening = format("etmx-panic id=0x%x ", id), *record;
	const u8 *ring, *found = NULL;
	struct bytes memory;

	if (read_sink_memory(buffer->name, &memory))
		return FAILED;
	ring = unroll(memory);
	if (memory.size >= RECORD_SIZE)
		found = memmem(ring, 2 * memory.size, opening, strlen(opening));
	if (!found)
		return fail(
			"%s has no trace of a panic: there was none, the power was off, or the sink has been used since",
			buffer->name);

	record = format("%.*s", RECORD_SIZE, (const char *)found);
	hit_parse(record + strlen(opening), freeze);
	freeze->has_address = hit_field(record, "has_address");
	/* Of reserved memory the driver has only the record. The kernel has a device for the rest. */
	if (memory.size == RECORD_SIZE)
		return read_device(format("/dev/crash_%s", buffer->name), 0, &buffer->bytes);
	buffer->bytes = trace_before(record, ring, memory.size, found - ring);
	return 0;
}

/* One sink's trace is worth having without another's. */
static int fill_buffers(struct capture *capture, u32 id, struct strings *sinks)
{
	struct strings losses = {};

	list_for_each(source, &capture->sources) {
		const struct trace_source *first = capture->sources.at;

		while (first->buffer != source->buffer)
			first++;
		if (first != source)
			continue;
		list_append(sinks, source->buffer->name);
		if (fill_buffer(source->buffer, id, &capture->freeze))
			list_append(&losses, error_text());
	}
	if (losses.count == sinks->count)
		return FAILED;
	list_for_each(loss, &losses)
		capture_warn(capture, *loss);
	return 0;
}

static const char *age_of_code(const char *prepared)
{
	struct stat status = {};
	char when[32];

	stat(format("%s/" SNAPSHOT_FILE, prepared), &status);
	strftime(when, sizeof(when), "%F %T", gmtime(&status.st_mtime));
	return format(
		"the kernel's code is as it was at %s UTC; trace through code that was loaded or patched later is missing, or may be wrong",
		when);
}

int recover(const char *dir)
{
	struct capture_folder folder = {};
	struct strings sinks = {};
	struct capture capture;
	const char *prepared;
	struct board board;
	u32 id;

	if (board_open_to_change(&board))
		return FAILED;
	prepared = panic_prepared(&id);
	if (!prepared)
		return fail(
			"nothing was waiting for a panic; 'etmctl start --stop-on panic' does that");
	if (capture_read(prepared, &capture) || fill_buffers(&capture, id, &sinks))
		return FAILED;

	list_append(&capture.warnings, age_of_code(prepared));
	if (capture_reserve(dir, &sinks, &folder) || capture_save(&folder, &capture)) {
		capture_abandon(&folder);
		return FAILED;
	}
	note("thread %llu on CPU %llu %s; 'etmctl decode --last 20 %s' shows the way there",
	     capture.freeze.tid, capture.freeze.cpu, freeze_text(&capture.freeze), dir);
	return 0;
}
