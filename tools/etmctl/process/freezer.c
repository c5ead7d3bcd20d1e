// SPDX-License-Identifier: GPL-2.0
/* Drives the freezer of cgroup v2, which neither the processes nor their parents are told of. */
#include <fcntl.h>
#include <mntent.h>
#include <paths.h>
#include <poll.h>
#include <sys/stat.h>
#include <sys/wait.h>

#include "freezer.h"

/* A thread that waits for a disk stops only afterwards. */
#define HOLD_TIMEOUT (2 * NS_PER_SECOND)
/* The kernel announces a change at most once in 10 ms. */
#define RECHECK_MS 1
/* Each pass may miss a child that is being born. */
#define MAX_PASSES 100

static const char *find_mount(void)
{
	FILE *mounts __close_file = fopen("/proc/self/mounts", "re");
	const struct mntent *mount;

	while (mounts && (mount = getmntent(mounts)))
		if (same(mount->mnt_type, "cgroup2"))
			return copy(mount->mnt_dir);
	return NULL;
}

static const char *path_of(const struct freezer *freezer, const char *file)
{
	return format("%s%s/%s", freezer->mount, freezer->path, file);
}

static int move_process(const char *procs, long pid)
{
	int fd __close_fd = open(procs, O_WRONLY | O_CLOEXEC);

	return fd < 0 || dprintf(fd, "%ld", pid) < 0 ? FAILED : 0;
}

/* Returns whether there were any. */
static bool move_all_out(const struct freezer *freezer)
{
	FILE *procs __close_file = fopen(path_of(freezer, "cgroup.procs"), "re");
	bool has_any = false;
	char line[32];

	for (; procs && fgets(line, sizeof(line), procs); has_any = true)
		move_process(path_of(freezer, "../cgroup.procs"), strtol(line, NULL, 10));
	return has_any;
}

static bool set_frozen(const struct freezer *freezer, bool is_frozen)
{
	return pwrite(freezer->control, is_frozen ? "1" : "0", 1, 0) > 0;
}

static void remove_cgroup(const struct freezer *freezer)
{
	set_frozen(freezer, false);
	for (int pass = 0; pass < MAX_PASSES && move_all_out(freezer); pass++)
		;
	rmdir(path_of(freezer, ""));
}

/* A shell in a session of its own, so that it outlives a kill of etmctl's group, or by its name. */
static int start_guard(struct freezer *freezer)
{
	static const char script[] =
		"trap '' HUP INT TERM; read -r nothing; cd \"$CGROUP\" || exit\n"
		"echo 0 >cgroup.freeze\n"
		"while read -r pid; do echo $pid >../cgroup.procs; done <cgroup.procs\n"
		"rmdir \"$CGROUP\"";
	int ends[2];

	if (pipe2(ends, O_CLOEXEC))
		return FAILED;
	freezer->guard = fork();
	if (!freezer->guard) {
		setsid();
		dup2(ends[0], STDIN_FILENO);
		closefrom(STDOUT_FILENO);
		setenv("CGROUP", path_of(freezer, ""), true);
		execl(_PATH_BSHELL, "sh", "-c", script, NULL);
		_exit(EXIT_FAILURE);
	}
	close(ends[0]);
	freezer->guard_pipe = ends[1];
	return freezer->guard < 0 ? FAILED : 0;
}

static int create_cgroup(struct freezer *freezer, pid_t pid)
{
	if (start_guard(freezer) || mkdir(path_of(freezer, ""), 0755))
		return FAILED;
	freezer->control = open(path_of(freezer, "cgroup.freeze"), O_WRONLY | O_CLOEXEC);
	freezer->events = open(path_of(freezer, "cgroup.events"), O_RDONLY | O_CLOEXEC);
	if (freezer->control < 0 || freezer->events < 0)
		return FAILED;
	return move_process(path_of(freezer, "cgroup.procs"), pid);
}

int freezer_open(struct freezer *freezer, pid_t pid)
{
	const char *mount = find_mount(), *home = cgroup_of(pid);
	int ret;

	*freezer =
		(struct freezer){ .mount = mount, .control = -1, .events = -1, .guard_pipe = -1 };
	if (!mount || !home)
		return fail("--whole needs cgroup v2; run 'mount -t cgroup2 none /sys/fs/cgroup'");
	freezer->path = format("%s/etmctl-%d", same(home, "/") ? "" : home, getpid());
	if (!create_cgroup(freezer, pid))
		return 0;
	ret = fail("--whole cannot put process %d in %s: %m; run as root, where that is writable",
		   pid, path_of(freezer, ""));
	freezer_close(freezer);
	return ret;
}

bool freezer_hold(const struct freezer *freezer)
{
	struct pollfd change = { .fd = freezer->events, .events = POLLPRI };
	u64 deadline = monotonic_time() + HOLD_TIMEOUT;

	if (!set_frozen(freezer, true))
		return false;
	do {
		char events[64] = "";

		if (pread(freezer->events, events, sizeof(events) - 1, 0) > 0 &&
		    strstr(events, "frozen 1"))
			return true;
		poll(&change, 1, RECHECK_MS);
	} while (monotonic_time() < deadline);
	return false;
}

void freezer_let_go(const struct freezer *freezer)
{
	set_frozen(freezer, false);
}

bool freezer_has(const struct freezer *freezer, pid_t pid)
{
	const char *path = cgroup_of(pid);

	return !path || starts_with(format("%s/", path), format("%s/", freezer->path));
}

void freezer_close(struct freezer *freezer)
{
	if (!freezer->path)
		return;
	remove_cgroup(freezer);
	close_fd(&freezer->control);
	close_fd(&freezer->events);
	close_fd(&freezer->guard_pipe);
	if (freezer->guard > 0)
		waitpid(freezer->guard, NULL, 0);
	freezer->path = NULL;
}
