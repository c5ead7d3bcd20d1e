// SPDX-License-Identifier: GPL-2.0
/* The Embedded Trace Router: a ring in main memory, of a size that we may choose. */
#include "sysfs-sink.h"

#define KERNEL_BUFFER_SIZE    (1 << 20)
#define DEFAULT_BUFFER_SIZE   (64 << 20)
#define AXICTL_SCATTER_GATHER BIT(7)

static int size_buffer(const struct node *sink, u64 size, struct change *change)
{
	u64 page = getpagesize();

	return change_file(change, sink->dir, "buffer_size",
			   format("0x%llx", (size + page - 1) / page * page));
}

/* The kernel's own size holds only milliseconds. Any other is somebody's choice. */
static bool may_enlarge(const struct node *sink, const struct sink_choice *choice)
{
	return !choice->buffer_size && !choice->keep_size &&
	       !attr_number_or(sink->dir, "mgmt/ctl", 0) &&
	       attr_number_or(sink->dir, "buffer_size", 0) == KERNEL_BUFFER_SIZE;
}

static bool outlasts_reset(const struct node *sink)
{
	return strstr(attr_read(sink->dir, "buf_modes_available") ?: "", "resrv");
}

/* The kernel would go on using a buffer of the usual kind that nobody has read. */
static int start_in_reserved_memory(struct traced_cpu *cpu, const struct sink_choice *choice,
				    struct change *change)
{
	if (!attr_number_or(cpu->sink->dir, "mgmt/ctl", 0))
		sysfs_sink_discard(cpu->sink);
	return change_file(change, cpu->sink->dir, "buf_mode_preferred", "resrv") ?:
		       sysfs_sink_start(cpu, choice, change);
}

static int start(struct traced_cpu *cpu, const struct sink_choice *choice, struct change *change)
{
	const struct node *sink = cpu->sink;
	size_t before;

	if (choice->outlasts_reset)
		return start_in_reserved_memory(cpu, choice, change);
	if (sysfs_sink_activate(cpu, change) ||
	    (choice->buffer_size && size_buffer(sink, choice->buffer_size, change)))
		return FAILED;

	before = change->count;
	for (u64 size = may_enlarge(sink, choice) ? DEFAULT_BUFFER_SIZE : 0;
	     size > KERNEL_BUFFER_SIZE; size /= 4) {
		if (!size_buffer(sink, size, change) && !change_tracing(change, cpu->unit, true))
			return 0;
		change_undo(change, before);
	}
	return change_tracing(change, cpu->unit, true);
}

static int open_gauge(struct traced_cpu *cpu, u64 *size)
{
	const struct node *sink = cpu->sink;

	/* Its write pointer is then in some page of a list that only the kernel has. */
	if (attr_number_or(sink->dir, "mgmt/axictl", 0) & AXICTL_SCATTER_GATHER)
		return fail(
			"%s has a scattered buffer, so nothing shows how full it is; write flat to its buf_mode_preferred, or use a --buffer-size under 1M",
			sink->name);
	return attr_read_number(sink->dir, "buffer_size", size) ?: sysfs_sink_open_gauge(cpu, 1);
}

static const struct sink_ops ops = {
	SYSFS_SINK_OPS,
	.start = start,
	.open_gauge = open_gauge,
	.outlasts_reset = outlasts_reset,
};

const struct sink_type etr_sink = {
	.name = "etr",
	.preference = 3,
	.has_size_file = true,
	.ops = &ops,
};
