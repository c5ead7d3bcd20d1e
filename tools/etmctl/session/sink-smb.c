// SPDX-License-Identifier: GPL-2.0
/* HiSilicon's System Memory Buffer: memory that firmware has set aside. */
#include "sysfs-sink.h"

static u64 fixed_size(const struct node *sink)
{
	return attr_number_or(sink->dir, "mgmt/buf_size", 0);
}

/* It keeps what nobody has read, which would pass for the start of this run. */
static int start(struct traced_cpu *cpu, const struct sink_choice *choice, struct change *change)
{
	sysfs_sink_discard(cpu->sink);
	return sysfs_sink_start(cpu, choice, change);
}

static int open_gauge(struct traced_cpu *cpu, u64 *size)
{
	return fail("%s does not show when it has overflowed; leave out --whole", cpu->sink->name);
}

static const struct sink_ops ops = {
	SYSFS_SINK_OPS,
	.start = start,
	.fixed_size = fixed_size,
	.open_gauge = open_gauge,
};

const struct sink_type smb_sink = { .name = "ultra_smb", .preference = 3, .ops = &ops };
