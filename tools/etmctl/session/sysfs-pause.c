// SPDX-License-Identifier: GPL-2.0
/*
 * How an ETB, ETF or ETR is watched, and its units stopped for a drain. It could be read while
 * they run, but the trace after that would be of no use until each unit's next sync point.
 */
#include "sysfs-sink.h"

#define STS_FULL BIT(0)

/* The files stay open until etmctl exits. */
struct gauge {
	int status;
	int write_pointer;
	/* -1 unless it writes to memory, where each run gets a new buffer. */
	int base;
	u64 unit;
};

int sysfs_sink_open_gauge(struct traced_cpu *cpu, u64 unit)
{
	struct gauge *gauge = alloc(sizeof(*gauge));
	const char *dir = cpu->sink->dir;

	*gauge = (struct gauge){ .base = -1, .unit = unit };
	cpu->sink_state = gauge;
	if (!fixed_sink_size(cpu->sink) && attr_open(dir, "mgmt/dba", &gauge->base))
		return FAILED;
	return attr_open(dir, "mgmt/sts", &gauge->status) ?:
		       attr_open(dir, "mgmt/rwp", &gauge->write_pointer);
}

bool sysfs_sink_has_taken(const struct traced_cpu *cpu, u64 bytes)
{
	const struct gauge *gauge = cpu->sink_state;
	u64 base = gauge->base < 0 ? 0 : attr_reread(gauge->base);

	return (attr_reread(gauge->write_pointer) - base) * gauge->unit >= bytes ||
	       attr_reread(gauge->status) & STS_FULL;
}

int sysfs_sink_pause(struct traced_cpu *cpu)
{
	/* Starting again would put them in force, and the capture describes the old ones. */
	if (attr_number_or(cpu->unit->dir, "pending", 0))
		return fail("its settings were changed during the run");
	return unit_set_tracing(cpu->unit, false);
}

/* A new run would begin its triggers afresh. */
int sysfs_sink_keep_triggers(struct traced_cpu *cpu)
{
	struct live_state live;

	return unit_read_live(cpu->unit, &cpu->image, &live) ?: unit_write_live(cpu->unit, &live);
}

int sysfs_sink_resume(struct traced_cpu *cpu)
{
	return unit_set_tracing(cpu->unit, true);
}
