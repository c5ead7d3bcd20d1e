// SPDX-License-Identifier: GPL-2.0
#include <time.h>

#include "sideband.h"
#include "subject.h"

#define RING_SIZE (256 * 1024UL)

/* How long it has run, or ~0 once it is gone. */
static u64 cpu_time_of(pid_t pid)
{
	struct timespec time;
	clockid_t clock;

	if (clock_getcpuclockid(pid, &clock) || clock_gettime(clock, &time))
		return ~0ULL;
	return time.tv_sec * NS_PER_SECOND + time.tv_nsec;
}

static struct bystander describe_process(pid_t pid, u64 time)
{
	struct bystander process = { pid, cpu_time_of(pid) };
	struct numbers threads = threads_of(pid);
	struct areas areas = areas_of(pid);

	list_for_each(tid, &threads) {
		list_append(&process.deeds, (struct deed){ DEED_BIRTH, time, pid, *tid });
		list_append(&process.deeds, (struct deed){ DEED_NAME, time, pid, *tid,
							   .name = thread_name(pid, (pid_t)*tid) });
	}
	list_for_each(area, &areas) {
		struct deed deed = { DEED_MAP, time, pid, pid };

		deed.program = area_program(pid, area, &deed.bias);
		if (deed.program)
			list_append(&process.deeds, deed);
	}
	return process;
}

static void admit(struct sideband *sideband, struct bystander *process)
{
	struct capture *capture = sideband->capture;

	list_for_each(deed, &process->deeds) {
		list_append(&capture->history.deeds, *deed);
		if (!sideband->follows_all && deed->kind == DEED_BIRTH &&
		    !numbers_have(&capture->threads, deed->tid))
			list_append(&capture->threads, deed->tid);
	}
	process->deeds.count = 0;
}

/* On every CPU and for every process, since a mark may come from any. */
static int open_rings(struct sideband *sideband)
{
	struct perf_event_attr attr = {
		.type = PERF_TYPE_SOFTWARE,
		.config = PERF_COUNT_SW_DUMMY,
		.sample_type = PERF_SAMPLE_TID | PERF_SAMPLE_TIME | PERF_SAMPLE_CPU,
		.sample_id_all = 1,
		.task = 1,
		.mmap = 1,
		.comm = 1,
		.comm_exec = 1,
		.use_clockid = 1,
		.clockid = CLOCK_MONOTONIC,
		.watermark = 1,
		.wakeup_watermark = 1,
	};

	for (long cpu = 0; cpu < sysconf(_SC_NPROCESSORS_CONF); cpu++) {
		int fd = open_perf_event(&attr, -1, cpu);

		if (fd < 0 && errno == ENODEV)
			continue;
		if (fd < 0)
			return fail(
				"cannot follow processes: perf_event_open: %m; run as root, outside any sandbox, or use 'etmctl start'");
		if (ring_map(list_add(&sideband->rings), fd, RING_SIZE))
			return FAILED;
	}
	return 0;
}

int sideband_open(struct sideband *sideband, pid_t pid, struct capture *capture)
{
	struct numbers processes = {};
	u64 time = monotonic_time();

	*sideband = (struct sideband){ capture, .follows_all = !pid };
	if (open_rings(sideband))
		return FAILED;

	if (pid) {
		struct bystander process = describe_process(pid, time);

		list_append(&capture->threads, pid);
		admit(sideband, &process);
		return 0;
	}
	processes = all_processes();
	list_for_each(each, &processes)
		list_append(&sideband->bystanders, describe_process((pid_t)*each, time));
	return 0;
}

/*
 * A birth may be in one CPU's ring and the child's first deed in another's. Whatever
 * is older than this call has its causes in the rings already, so it can be put in order.
 */
bool sideband_read(struct sideband *sideband)
{
	u64 horizon = monotonic_time();

	for (;;) {
		const struct perf_event_header *oldest = NULL;
		const struct ring *from = NULL;

		list_for_each(ring, &sideband->rings) {
			const struct perf_event_header *record = ring_peek(ring);

			if (record && (!oldest || record_time(record) < record_time(oldest))) {
				oldest = record;
				from = ring;
			}
		}
		if (!oldest || record_time(oldest) > horizon)
			return oldest;
		sideband_take(sideband, oldest);
		ring_pop(from, oldest);
	}
}

void sideband_settle(struct sideband *sideband)
{
	sideband_read(sideband);
	list_for_each(process, &sideband->bystanders)
		if (process->deeds.count && cpu_time_of(process->pid) != process->cpu_time)
			admit(sideband, process);
}
