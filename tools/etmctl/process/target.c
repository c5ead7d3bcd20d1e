// SPDX-License-Identifier: GPL-2.0
/* Attaches to a running process, and keeps a target to the traced CPUs. */
#include <signal.h>
#include <sys/pidfd.h>

#include "target.h"

int target_attach(pid_t pid, struct target *target)
{
	*target = (struct target){ .pid = pid, .pidfd = pidfd_open(pid, 0) };
	if (target->pidfd < 0 && errno == ESRCH)
		return fail("there is no process %d; ps lists them", pid);
	if (target->pidfd < 0)
		return fail(
			"%d is not a process: %m; for one thread, add --tid to its process's --pid",
			pid);
	target->name = format("process %d", pid);
	target->description = format("process %d (%s)", pid, thread_name(pid, pid));
	return 0;
}

/* A thread may end at any time, so only the first one counts. */
static int set_affinity(pid_t pid, const cpu_set_t *set)
{
	struct numbers threads = threads_of(pid);

	list_for_each(thread, &threads)
		sched_setaffinity((pid_t)*thread, sizeof(*set), set);
	return sched_setaffinity(pid, sizeof(*set), set);
}

int target_pin(struct target *target, const struct numbers *cpus)
{
	cpu_set_t set;

	CPU_ZERO(&set);
	list_for_each(cpu, cpus)
		CPU_SET(*cpu, &set);
	target->is_pinned = !sched_getaffinity(target->pid, sizeof(set), &target->affinity);
	if (set_affinity(target->pid, &set))
		return fail("cannot run %s on %s: %m; choose others with -C", target->name,
			    name_cpus(cpus));
	return 0;
}

void target_leave(struct target *target)
{
	if (target->ending)
		return;
	if (target->is_child) {
		kill(target->pid, SIGKILL);
		child_reap(target);
	} else if (target->is_pinned) {
		set_affinity(target->pid, &target->affinity);
	}
}
