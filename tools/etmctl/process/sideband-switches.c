// SPDX-License-Identifier: GPL-2.0
/* Who has each CPU when, from perf's switch records, for trace that has no thread IDs. */
#include "device/affinity.h"
#include "sideband.h"

#define RING_SIZE (1024 * 1024UL)

static void add_switch(struct sideband *sideband, struct sideband_cpu *cpu, u64 time, u32 pid,
		       u32 tid)
{
	bool is_same = cpu->last_switch.time && cpu->last_switch.tid == tid;

	cpu->last_switch = (struct history_entry){
		.kind = HISTORY_SWITCH,
		.time = time,
		.pid = pid,
		.tid = tid,
		.cpu = cpu - sideband->cpus.at,
	};
	if (!is_same)
		sideband_add(sideband, cpu->last_switch);
}

/* Whoever has the CPU now would otherwise be unknown until it next slept. */
static int cause_switch(unsigned int cpu)
{
	cpu_set_t usual;

	return move_to_cpu(cpu, &usual) ?: move_back(&usual);
}

int switches_open(struct sideband *sideband, unsigned int number)
{
	/* To wake for each record would itself be a switch, and so never end. */
	struct perf_event_attr attr = {
		.context_switch = 1,
		.watermark = 1,
		.wakeup_watermark = RING_SIZE / 4,
	};
	struct sideband_cpu *cpu = &sideband->cpus.at[number];
	int fd;

	add_switch(sideband, cpu, monotonic_time(), 0, 0);
	fd = sideband_open_event(&attr, -1, number);
	if (fd < 0 || (cpu->switches.page ? ring_change_event(&cpu->switches, fd) :
					    ring_map(&cpu->switches, fd, RING_SIZE)))
		return FAILED;
	if (cause_switch(number) && !sideband->follows_command)
		capture_warn_once(
			sideband->capture,
			format("etmctl cannot run on CPU %u, so its trace is left out until it first changes threads",
			       number));
	return 0;
}

void switches_take(struct sideband *sideband, struct sideband_cpu *cpu,
		   const struct perf_event_header *record)
{
	u32 tid = record_thread(record);

	if (record->type == PERF_RECORD_LOST) {
		add_switch(sideband, cpu, cpu->last_switch.time + 1, 0, 0);
		sideband_take(sideband, record);
	} else if (!(record->misc & PERF_RECORD_MISC_SWITCH_OUT)) {
		bool is_followed = sideband_follows(sideband, tid);

		add_switch(sideband, cpu, record_time(record),
			   is_followed ? record_process(record) : 0, is_followed ? tid : 0);
	}
}
