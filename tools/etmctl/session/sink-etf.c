// SPDX-License-Identifier: GPL-2.0
/* The Embedded Trace FIFO, used as a ring of RAM on the chip. */
#include "sysfs-sink.h"

/* The register counts 32-bit words. */
static u64 fixed_size(const struct node *sink)
{
	return sizeof(u32) * attr_number_or(sink->dir, "mgmt/rsz", 0);
}

static int open_gauge(struct traced_cpu *cpu, u64 *size)
{
	*size = fixed_size(cpu->sink);
	return sysfs_sink_open_gauge(cpu, 1);
}

static const struct sink_ops ops = {
	SYSFS_SINK_OPS,
	.start = sysfs_sink_start,
	.outlasts_reset = sysfs_sink_always_outlasts_reset,
	.fixed_size = fixed_size,
	.open_gauge = open_gauge,
};

const struct sink_type etf_sink = { .name = "etf", .preference = 2, .ops = &ops };
