// SPDX-License-Identifier: GPL-2.0
/* The perf events that report forks, execs and mappings, and the order of their records. */
#include "sideband.h"

#define RING_SIZE (256 * 1024UL)

int sideband_open_event(struct perf_event_attr *attr, pid_t pid, int cpu)
{
	int fd;

	attr->type = PERF_TYPE_SOFTWARE;
	attr->config = PERF_COUNT_SW_DUMMY;
	attr->sample_type = PERF_SAMPLE_TID | PERF_SAMPLE_TIME | PERF_SAMPLE_CPU;
	attr->sample_id_all = 1;
	attr->use_clockid = 1;
	attr->clockid = CLOCK_MONOTONIC;
	fd = open_perf_event(attr, pid, cpu);
	if (fd < 0)
		return fail(
			"cannot follow processes: perf_event_open: %m; run as root, outside any sandbox, or use 'etmctl start'");
	return fd;
}

static int open_event(pid_t pid, unsigned int cpu)
{
	struct perf_event_attr attr = {
		.read_format = PERF_FORMAT_TOTAL_TIME_ENABLED,
		.inherit = pid > 0,
		.task = 1,
		.mmap = 1,
		.comm = 1,
		.comm_exec = 1,
		.ksymbol = 1,
		.watermark = 1,
		.wakeup_watermark = 1,
	};

	return sideband_open_event(&attr, pid, cpu);
}

int sideband_open_cpu(struct sideband *sideband, unsigned int number)
{
	struct sideband_cpu *cpu = &sideband->cpus.at[number];
	int fd = open_event(-1, number);

	if (fd < 0)
		return errno == ENODEV ? 0 : FAILED;
	if (cpu->all.page ? ring_change_event(&cpu->all, fd) : ring_map(&cpu->all, fd, RING_SIZE))
		return FAILED;
	cpu->is_open = true;
	return sideband->wants_switches ? switches_open(sideband, number) : 0;
}

static u64 time_enabled(int fd)
{
	u64 count_and_time[2];

	return read(fd, count_and_time, sizeof(count_and_time)) < 0 ? 0 : count_and_time[1];
}

/* Nothing announces it, but the event's time stands still from then on. */
bool sideband_lost_cpu(struct sideband *sideband, unsigned int number)
{
	struct sideband_cpu *cpu = &sideband->cpus.at[number];
	u64 before;

	if (!cpu->is_open)
		return false;
	before = time_enabled(cpu->all.fd);
	cpu->is_open = time_enabled(cpu->all.fd) != before;
	return !cpu->is_open;
}

int sideband_open(struct sideband *sideband, pid_t pid)
{
	size_t count = sysconf(_SC_NPROCESSORS_CONF);
	u64 time = monotonic_time();

	sideband_init(sideband, !pid);
	sideband->opened_at = time;
	sideband->cpus.at = alloc(count * sizeof(*sideband->cpus.at));
	sideband->cpus.count = count;
	for (unsigned int cpu = 0; cpu < count; cpu++) {
		int fd;

		if (sideband_open_cpu(sideband, cpu))
			return FAILED;
		if (!sideband->follows_command)
			continue;
		fd = open_event(pid, cpu);
		if (fd < 0 || ring_map(&sideband->cpus.at[cpu].command, fd, RING_SIZE))
			return FAILED;
	}
	sideband_scan(sideband, pid, time);
	return 0;
}

/* The kernel writes a record to each of a CPU's rings in turn, with nothing in between. */
static bool is_duplicate(struct sideband_cpu *cpu, const struct ring *ring,
			 const struct perf_event_header *record)
{
	bool is_second = cpu->first_copy_in && cpu->first_copy_in != ring &&
			 cpu->last_header.type == record->type &&
			 cpu->last_header.size == record->size &&
			 cpu->last_tid == record_thread(record);

	if (record->type == PERF_RECORD_LOST)
		return ring == &cpu->command && cpu->is_open;
	cpu->first_copy_in = is_second ? NULL : ring;
	cpu->last_header = *record;
	cpu->last_tid = record_thread(record);
	return is_second;
}

struct oldest {
	const struct perf_event_header *record;
	struct sideband_cpu *cpu;
	const struct ring *ring;
};

static void consider(struct oldest *oldest, struct sideband_cpu *cpu, const struct ring *ring)
{
	const struct perf_event_header *record = ring->page ? ring_peek(ring) : NULL;

	if (record && (!oldest->record || record_time(record) < record_time(oldest->record)))
		*oldest = (struct oldest){ .record = record, .cpu = cpu, .ring = ring };
}

/*
 * A birth may be in one CPU's ring and the child's first entry in another's. Whatever
 * is older than this call has its causes in the rings already, so it can be put in order.
 */
bool sideband_read(struct sideband *sideband)
{
	u64 horizon = monotonic_time();

	for (;;) {
		struct oldest oldest = {};

		list_for_each(cpu, &sideband->cpus) {
			consider(&oldest, cpu, &cpu->all);
			consider(&oldest, cpu, &cpu->command);
			consider(&oldest, cpu, &cpu->switches);
		}
		if (!oldest.record || record_time(oldest.record) > horizon)
			return generated_keep_up(sideband, horizon) || oldest.record;
		if (oldest.ring == &oldest.cpu->switches)
			switches_take(sideband, oldest.cpu, oldest.record);
		else if (!is_duplicate(oldest.cpu, oldest.ring, oldest.record))
			sideband_take(sideband, oldest.record);
		ring_pop(oldest.ring, oldest.record);
	}
}

void sideband_settle(struct sideband *sideband)
{
	sideband_read(sideband);
	sideband_add_active(sideband);
}

void sideband_finish(struct sideband *sideband)
{
	sideband_settle(sideband);
	/* Generated code is copied in one reading, and found to be sure in the next. */
	sideband_read(sideband);
	sideband_read(sideband);
	generated_finish(sideband);
}
