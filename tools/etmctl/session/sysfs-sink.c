// SPDX-License-Identifier: GPL-2.0
/* What the ETB, the ETF and the ETR have in common. */
#include <fcntl.h>

#include "config/back-end.h"
#include "sysfs-sink.h"

#define READ_SIZE (1024 * 1024UL)

/* The kernel takes the first activated sink on the way, so no other may be. */
int sysfs_sink_activate(const struct traced_cpu *cpu, struct change *change)
{
	struct nodes sinks = node_sinks(cpu->unit->node);

	list_for_each(sink, &sinks)
		if (!(is_buffer(*sink) && (*sink)->type->ops->needs_program) &&
		    change_file(change, (*sink)->dir, "enable_sink",
				*sink == cpu->sink ? "1" : "0"))
			return FAILED;
	return 0;
}

int sysfs_sink_start(struct traced_cpu *cpu, const struct sink_choice *choice,
		     struct change *change)
{
	return sysfs_sink_activate(cpu, change) ?: change_tracing(change, cpu->unit, true);
}

int sysfs_sink_describe(struct traced_cpu *cpu, u64 *trace_id, u64 *config)
{
	const struct unit *unit = cpu->unit;

	if (unit_read_register(unit, unit->family->config_file, config) ||
	    attr_read_number(unit->dir, unit->family->trace_id_file, trace_id))
		return FAILED;
	if (unit->driver->run_was_wiped(unit)) {
		note("CPU %u: its unit lost power, which ended the trace; coresight-etmx would have restored it",
		     unit->cpu);
		*config = cpu->image.reg[back_end_of(&unit->caps)->features[OPT_CONTEXT_ID].reg];
	}
	cpu->pending = attr_number_or(unit->dir, "pending", 0);
	return 0;
}

/* The last source to leave a sink makes the kernel flush it. */
void sysfs_sink_stop(const struct traced_cpu *cpu)
{
	if (unit_set_tracing(cpu->unit, false))
		note("CPU %u: %s", cpu->unit->cpu, error_text());
}

const char *sysfs_sink_at_risk(const struct traced_cpu *cpu, bool has_threads)
{
	return why_at_risk(cpu->unit) ? "the driver" : NULL;
}

bool sysfs_sink_has_ended(const struct traced_cpu *cpu)
{
	return !unit_is_tracing(cpu->unit);
}

bool sysfs_sink_was_reset(const struct traced_cpu *cpu)
{
	return unit_is_tracing(cpu->unit) && !attr_number_or(cpu->sink->dir, "mgmt/ctl", 1);
}

static bool is_padding(const u8 *frame)
{
	static const u8 zeros[FRAME_SIZE];

	return !memcmp(frame, zeros, sizeof(zeros));
}

static const char *device_of(const struct node *sink)
{
	return format("/dev/%s", sink->name);
}

static int cannot_read(const char *path)
{
	return fail("cannot read the trace from %s: %m; 'etmctl doctor' may say why", path);
}

int sysfs_sink_check_readable(const struct node *sink)
{
	return access(device_of(sink), R_OK) ? cannot_read(device_of(sink)) : 0;
}

/* Closing a sink's device empties it, so memory comes first, and a part is kept too. */
int read_device(const char *path, size_t size, struct bytes *bytes)
{
	size_t capacity = READ_SIZE + size, used = 0;
	u8 *data = alloc(capacity);
	int fd __close_fd = open(path, O_RDONLY | O_CLOEXEC);
	ssize_t got = -1;

	while (fd >= 0 && (got = read(fd, data + used, capacity - used)) > 0) {
		used += got;
		if (used == capacity) {
			capacity *= 4;
			data = memcpy(alloc(capacity), data, used);
		}
	}
	*bytes = (struct bytes){ .data = data, .size = used };
	return got < 0 ? cannot_read(path) : 0;
}

static int read_sink(const struct node *sink, struct bytes *bytes)
{
	int ret = read_device(device_of(sink), attr_number_or(sink->dir, "buffer_size", 0), bytes);

	/* An ETB gives its whole RAM, used or not. */
	while (bytes->size >= FRAME_SIZE && is_padding(bytes->data + bytes->size - FRAME_SIZE))
		bytes->size -= FRAME_SIZE;
	return ret;
}

/* One that holds nothing may refuse to be read. */
void sysfs_sink_discard(const struct node *sink)
{
	struct scratch scratch;
	struct bytes bytes;

	scratch_begin(&scratch);
	read_sink(sink, &bytes);
	scratch_end(&scratch, 0);
}

bool sysfs_sink_always_outlasts_reset(const struct node *sink)
{
	return true;
}

int sysfs_sink_save(struct traced_cpu *cpu, struct capture_folder *folder, bool is_gap)
{
	struct scratch scratch;
	struct bytes bytes;
	int ret;

	scratch_begin(&scratch);
	ret = read_sink(cpu->sink, &bytes);
	/* What the folder allocates must last. */
	alloc_from(scratch.usual);
	cpu->source.truncations += starts_with_barrier(bytes);
	spool_append(cpu, folder, bytes);
	if (is_gap)
		spool_append(cpu, folder, barrier_bytes());
	return scratch_end(&scratch, ret);
}

int sysfs_sink_drain(struct traced_cpu *cpu, struct capture_folder *folder)
{
	int ret;

	if (!cpu->streams)
		return read_sink(cpu->sink, &cpu->source.buffer->bytes);
	ret = sysfs_sink_save(cpu, folder, false);
	return spool_map(cpu, folder) ?: ret;
}
