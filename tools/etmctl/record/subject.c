// SPDX-License-Identifier: GPL-2.0
#include <signal.h>
#include <sys/pidfd.h>

#include "subject.h"

int subject_attach(pid_t pid, struct subject *subject)
{
	*subject = (struct subject){ pid, .pidfd = pidfd_open(pid, 0) };
	if (subject->pidfd < 0 && errno == ESRCH)
		return fail("there is no process %d; ps lists them", pid);
	if (subject->pidfd < 0)
		return fail(
			"%d is not a process: %m; for one thread, add --tid to its process's --pid",
			pid);
	subject->name = format("process %d", pid);
	subject->description = format("process %d (%s)", pid, thread_name(pid, pid));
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

int subject_pin(struct subject *subject, const struct numbers *cpus)
{
	cpu_set_t set;

	CPU_ZERO(&set);
	list_for_each(cpu, cpus)
		CPU_SET(*cpu, &set);
	subject->is_pinned = !sched_getaffinity(subject->pid, sizeof(set), &subject->affinity);
	if (set_affinity(subject->pid, &set))
		return fail("cannot run %s on %s: %m; choose others with -C", subject->name,
			    name_cpus(cpus));
	return 0;
}

void subject_leave(struct subject *subject)
{
	if (subject->ending)
		return;
	if (subject->is_child) {
		kill(subject->pid, SIGKILL);
		child_reap(subject);
	} else if (subject->is_pinned) {
		set_affinity(subject->pid, &subject->affinity);
	}
}
