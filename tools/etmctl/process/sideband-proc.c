// SPDX-License-Identifier: GPL-2.0
/* The part of the history that comes from /proc: what happened while no event was open. */
#include <sys/resource.h>
#include <time.h>

#include "sideband.h"

/* How long it has run, or ~0 once it is gone. */
static u64 cpu_time_of(pid_t pid)
{
	struct timespec time;
	clockid_t clock;

	if (clock_getcpuclockid(pid, &clock) || clock_gettime(clock, &time))
		return ~0ULL;
	return time.tv_sec * NS_PER_SECOND + time.tv_nsec;
}

/* A birth would make a second thread of one that the history has; a name is enough for a new one. */
static struct existing_process describe_process(struct sideband *sideband, pid_t pid, u64 time,
						bool with_forks)
{
	struct existing_process process = { .pid = pid,
					    .time = time,
					    .cpu_time = cpu_time_of(pid) };
	struct numbers threads = threads_of(pid);
	struct areas areas = areas_of(pid);

	list_for_each(tid, &threads) {
		if (with_forks)
			list_append(&process.entries, (struct history_entry){ .kind = HISTORY_FORK,
									      .time = time,
									      .pid = pid,
									      .tid = *tid });
		list_append(&process.entries,
			    (struct history_entry){ .kind = HISTORY_NAME,
						    .time = time,
						    .pid = pid,
						    .tid = *tid,
						    .name = thread_name(pid, (pid_t)*tid) });
	}
	list_for_each(area, &areas)
		list_append(&process.areas,
			    (struct open_area){ .area = *area,
						.file = area_file(sideband->files, pid, area,
								  monotonic_time()) });
	return process;
}

static void add_to_history(struct sideband *sideband, struct existing_process *process)
{
	struct history_entry map = {
		.kind = HISTORY_MAP,
		.time = process->time,
		.pid = process->pid,
		.tid = process->pid,
	};

	list_for_each(entry, &process->entries) {
		sideband_follow(sideband, entry->tid);
		sideband_add(sideband, *entry);
	}
	list_for_each(code, &process->areas)
		sideband_add_area(sideband, map, code);
	process->is_in_history = true;
}

static void add_process(struct sideband *sideband, pid_t pid, u64 time, bool with_forks)
{
	struct existing_process process = describe_process(sideband, pid, time, with_forks);

	if (sideband->follows_all)
		list_append(&sideband->existing, process);
	else
		add_to_history(sideband, &process);
}

/* Every program on the machine stays open, in case it is deleted and then runs. */
static void allow_many_files(void)
{
	struct rlimit limit;

	if (getrlimit(RLIMIT_NOFILE, &limit))
		return;
	limit.rlim_cur = limit.rlim_max;
	setrlimit(RLIMIT_NOFILE, &limit);
}

void sideband_scan(struct sideband *sideband, pid_t pid, u64 time)
{
	struct numbers processes = {};

	if (pid) {
		sideband_follow(sideband, pid);
		list_append(&processes, pid);
	} else {
		allow_many_files();
		processes = all_processes();
	}
	list_for_each(each, &processes)
		add_process(sideband, (pid_t)*each, time, true);
}

void sideband_rescan(struct sideband *sideband)
{
	struct numbers processes = all_processes();
	u64 time = monotonic_time();

	sideband_read(sideband);
	list_for_each(pid, &processes)
		if (sideband_follows(sideband, *pid) ||
		    sideband_follows(sideband, parent_of((pid_t)*pid)))
			add_process(sideband, (pid_t)*pid, time, false);
}

void sideband_add_active(struct sideband *sideband)
{
	list_for_each(process, &sideband->existing)
		if (!process->is_in_history && cpu_time_of(process->pid) != process->cpu_time)
			add_to_history(sideband, process);
}

void sideband_add_existing(struct sideband *sideband, pid_t pid)
{
	list_for_each(process, &sideband->existing)
		if (!process->is_in_history && process->pid == pid)
			add_to_history(sideband, process);
}
