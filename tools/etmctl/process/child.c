// SPDX-License-Identifier: GPL-2.0
/* Starts the command under ptrace, so that it can be held until tracing begins. */
#include <fcntl.h>
#include <linux/audit.h>
#include <signal.h>
#include <sys/mman.h>
#include <sys/pidfd.h>
#include <sys/ptrace.h>
#include <sys/wait.h>

#include "device/change.h"
#include "target.h"

#define SYSCALL_STOP (SIGTRAP | 0x80)
#define EXEC_STOP    (SIGTRAP | PTRACE_EVENT_EXEC << 8)

static void exec_stopped(char *const *argv, int errors)
{
	sigset_t none;
	int error;

	sigemptyset(&none);
	sigprocmask(SIG_SETMASK, &none, NULL);
	signal(SIGXFSZ, SIG_DFL);
	if (!ptrace(PTRACE_TRACEME, 0, NULL, NULL))
		execvp(argv[0], argv);
	error = errno;
	_exit(write(errors, &error, sizeof(error)) < 0 ? 126 : 127);
}

int child_launch(char *const *argv, struct target *child)
{
	int errors[2], error = 0, status = 0;
	struct strings words = {};
	pid_t pid;

	signal(SIGCHLD, SIG_DFL);
	if (pipe2(errors, O_CLOEXEC))
		return fail("cannot run %s: %m", argv[0]);
	pid = fork();
	if (pid == 0)
		exec_stopped(argv, errors[1]);

	close(errors[1]);
	if (pid < 0 || read(errors[0], &error, sizeof(error)) < 0 || waitpid(pid, &status, 0) < 0)
		error = errno;
	close(errors[0]);
	if (error || !WIFSTOPPED(status))
		return fail("cannot run %s: %s; check its name and permissions", argv[0],
			    strerror(error ?: EINTR));

	for (char *const *word = argv; *word; word++)
		list_append(&words, *word);
	*child = (struct target){
		.pid = pid,
		.name = argv[0],
		.description = join(&words, " ", " "),
		.pidfd = pidfd_open(pid, 0),
		.is_child = true,
	};
	ptrace(PTRACE_SETOPTIONS, pid, NULL,
	       PTRACE_O_EXITKILL | PTRACE_O_TRACESYSGOOD | PTRACE_O_TRACEEXEC);
	return child->pidfd < 0 ? fail("cannot watch %s: %m", argv[0]) : 0;
}

static const char *ending_of(int status)
{
	if (WIFSIGNALED(status))
		return format("was killed by signal %d (%s)", WTERMSIG(status),
			      strsignal(WTERMSIG(status)));
	return format("exited with status %d", WEXITSTATUS(status));
}

static const char *first_not_loaded(pid_t pid, const struct strings *paths)
{
	struct areas areas = areas_of(pid);

	list_for_each(path, paths) {
		bool loaded = false;

		list_for_each(area, &areas)
			loaded |= same_file(area->path, *path);
		if (!loaded)
			return *path;
	}
	return NULL;
}

/* mmap() or mprotect(), by the numbers of the child, which need not be ours. */
static bool sets_protection(u32 architecture, u64 call)
{
	return architecture == AUDIT_ARCH_ARM ? call == 192 || call == 125 :
						call == 222 || call == 226;
}

/* Whether it has just mapped a file as code. @asked carries that from a call's entry to its exit. */
static bool has_mapped_code(pid_t pid, bool *asked)
{
	struct __ptrace_syscall_info call = {};
	bool had_asked = *asked;

	ptrace(PTRACE_GET_SYSCALL_INFO, pid, sizeof(call), &call);
	*asked = call.op == PTRACE_SYSCALL_INFO_ENTRY &&
		 sets_protection(call.arch, call.entry.nr) && (call.entry.args[2] & PROT_EXEC);
	return had_asked;
}

/* Returns false if a signal to end etmctl came first. */
static bool wait_for_stop(pid_t pid, int *status)
{
	sigset_t signals = ending_signals();

	sigaddset(&signals, SIGCHLD);
	sigprocmask(SIG_BLOCK, &signals, NULL);
	while (waitpid(pid, status, WNOHANG) == 0) {
		int number = sigwaitinfo(&signals, NULL);

		if (number > 0 && number != SIGCHLD)
			return false;
	}
	return true;
}

int child_load(struct target *child, const struct strings *paths)
{
	const char *missing = first_not_loaded(child->pid, paths);
	bool asked = false;
	long passed = 0;
	int status = 0;

	while (missing) {
		ptrace(PTRACE_SYSCALL, child->pid, NULL, passed);
		if (!wait_for_stop(child->pid, &status))
			return fail("interrupted before %s loaded %s", child->name, missing);
		if (!WIFSTOPPED(status)) {
			child->ending = ending_of(status);
			return fail(
				"%s %s before its first thread loaded %s; use --pid once the file is loaded",
				child->name, child->ending, missing);
		}

		passed = status >> 8 == SYSCALL_STOP || status >> 8 == EXEC_STOP ? 0 :
										   WSTOPSIG(status);
		if (status >> 8 == EXEC_STOP ||
		    (status >> 8 == SYSCALL_STOP && has_mapped_code(child->pid, &asked)))
			missing = first_not_loaded(child->pid, paths);
	}
	return 0;
}

void child_release(struct target *child)
{
	child->is_released = true;
	ptrace(PTRACE_DETACH, child->pid, NULL, NULL);
}

void child_signal(struct target *child, int number, bool it_has_it)
{
	if (child->was_signalled || !it_has_it)
		kill(child->pid, child->was_signalled ? SIGKILL : number);
	child->was_signalled = true;
}

void child_reap(struct target *child)
{
	int status = 0;

	while (waitpid(child->pid, &status, 0) > 0 && WIFSTOPPED(status))
		;
	child->ending = ending_of(status);
}
