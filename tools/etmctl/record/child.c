// SPDX-License-Identifier: GPL-2.0
#include <fcntl.h>
#include <limits.h>
#include <sched.h>
#include <signal.h>
#include <sys/ptrace.h>
#include <sys/wait.h>

#include "child.h"

static void exec_stopped(char *const *argv, int errors)
{
	sigset_t none;
	int error;

	sigemptyset(&none);
	sigprocmask(SIG_SETMASK, &none, NULL);
	if (!ptrace(PTRACE_TRACEME, 0, NULL, NULL))
		execvp(argv[0], argv);
	error = errno;
	_exit(write(errors, &error, sizeof(error)) < 0 ? 126 : 127);
}

static void load_program(struct child *child)
{
	struct mappings all = mappings_of(child->pid), own = {};
	char path[PATH_MAX] = "";

	child->path = realpath(format("/proc/%d/exe", child->pid), path) ? copy(path) : child->name;
	list_for_each(mapping, &all)
		if (same(mapping->path, child->path))
			list_append(&own, *mapping);
	code_add_mappings(&child->program, &own);
	code_index(&child->program);
}

int child_launch(char *const *argv, struct child *child)
{
	int errors[2], error = 0, status = 0;

	*child = (struct child){ .name = argv[0] };
	signal(SIGCHLD, SIG_DFL);
	if (pipe2(errors, O_CLOEXEC))
		return fail("cannot run %s: %m", argv[0]);
	child->pid = fork();
	if (child->pid == 0)
		exec_stopped(argv, errors[1]);

	close(errors[1]);
	if (child->pid < 0 || read(errors[0], &error, sizeof(error)) < 0 ||
	    waitpid(child->pid, &status, 0) < 0)
		error = errno;
	close(errors[0]);
	if (error || !WIFSTOPPED(status)) {
		child->pid = 0;
		return fail("cannot run %s: %s; check its name and permissions", argv[0],
			    strerror(error ?: EINTR));
	}

	ptrace(PTRACE_SETOPTIONS, child->pid, NULL, PTRACE_O_EXITKILL);
	load_program(child);
	return 0;
}

int child_pin(const struct child *child, const struct numbers *cpus)
{
	cpu_set_t set;

	CPU_ZERO(&set);
	list_for_each(cpu, cpus)
		CPU_SET(*cpu, &set);
	if (sched_setaffinity(child->pid, sizeof(set), &set))
		return fail("cannot run %s on %s: %m; choose others with -C", child->name,
			    name_cpus(cpus));
	return 0;
}

const char *child_run(struct child *child)
{
	bool asked = false;
	sigset_t signals;
	siginfo_t info;
	int status = 0;

	sigemptyset(&signals);
	sigaddset(&signals, SIGCHLD);
	sigaddset(&signals, SIGHUP);
	sigaddset(&signals, SIGINT);
	sigaddset(&signals, SIGTERM);
	sigprocmask(SIG_BLOCK, &signals, NULL);
	ptrace(PTRACE_DETACH, child->pid, NULL, NULL);

	while (waitpid(child->pid, &status, WNOHANG) == 0) {
		if (sigwaitinfo(&signals, &info) < 0 || info.si_signo == SIGCHLD)
			continue;
		/* A terminal signals the command itself. A second request is not to be ignored. */
		if (asked || info.si_code != SI_KERNEL)
			kill(child->pid, asked ? SIGKILL : info.si_signo);
		asked = true;
	}

	child->pid = 0;
	if (WIFSIGNALED(status))
		return format("was killed by signal %d (%s)", WTERMSIG(status),
			      strsignal(WTERMSIG(status)));
	return format("exited with status %d", WEXITSTATUS(status));
}

void child_kill(struct child *child)
{
	if (child->pid > 0) {
		kill(child->pid, SIGKILL);
		waitpid(child->pid, NULL, 0);
	}
	child->pid = 0;
}
