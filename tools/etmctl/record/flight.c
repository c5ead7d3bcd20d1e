// SPDX-License-Identifier: GPL-2.0
/* The flight recorder. By the time that a process could react, a small ring has turned over. */
#include <fcntl.h>
#include <limits.h>

#include "recording.h"

#define FREEZE_DIR "kernel/coresight-etmx"

int flight_check_driver(const struct session *session)
{
	if (!session->at[0].unit->ours)
		return fail(
			"--stop-on needs coresight-etmx, which stops every unit from inside the kernel; run 'rmmod coresight-etm4x; modprobe coresight-etmx'");
	return 0;
}

static int location_condition(struct recording *recording, const char **condition)
{
	pid_t pid = recording->subject.pid;
	char path[PATH_MAX];
	struct place place;
	int ret = locate_place(recording->job->stop_on, &recording->scope, &place);

	if (ret)
		return ret;
	if (!place.program) {
		*condition = format("kernel %d 0x%llx", pid, place.address);
		return 0;
	}
	if (!realpath(place.program->path, path))
		return fail("no probe can be put in %s: %m", place.program->path);
	*condition = format("user %d 0x%llx %s", pid,
			    program_offset_of(place.program, place.address), path);
	return 0;
}

int flight_condition(struct recording *recording, const char **condition)
{
	const char *text = recording->job->stop_on;
	int ret;

	if (same(text, "data-abort")) {
		*condition = format("data-abort %d", recording->subject.pid);
		return 0;
	}
	ret = location_condition(recording, condition);
	return ret ? fail_in(ret, format("--stop-on %s", text)) : 0;
}

int flight_arm(const char *condition, struct change *change)
{
	if (!change_file(change, sys_path(FREEZE_DIR), "freeze_on", condition))
		return 0;
	if (errno == EBUSY)
		return fail("something else is waiting to freeze the units; write 'none' to %s",
			    sys_path(FREEZE_DIR "/freeze_on"));
	return fail("the driver cannot put a probe there: %m; choose another place for --stop-on");
}

int flight_open(void)
{
	return open(sys_path(FREEZE_DIR "/frozen"), O_RDONLY | O_CLOEXEC);
}

static u64 field(const char *line, const char *name)
{
	const char *found = strstr(line, format(" %s=", name));

	return found ? strtoull(strchr(found, '=') + 1, NULL, 0) : 0;
}

/* Through the descriptor that is polled, since reading it is what makes poll() wait again. */
bool flight_is_frozen(int fd, struct freeze *freeze)
{
	char line[256] = "";
	const char *cause = line + strlen("cause=");

	if (pread(fd, line, sizeof(line) - 1, 0) < 0 || !starts_with(line, "cause="))
		return false;
	*freeze = (struct freeze){
		.awaited = freeze->awaited,
		.cause = format("%.*s", (int)strcspn(cause, " "), cause),
		.cpu = field(line, "cpu"),
		.pid = field(line, "pid"),
		.tid = field(line, "tid"),
		.pc = field(line, "pc"),
		.address = field(line, "address"),
		.signal = field(line, "signal"),
		.time = field(line, "time"),
	};
	return true;
}

void flight_read(struct freeze *freeze)
{
	int fd __close_fd = flight_open();

	flight_is_frozen(fd, freeze);
}
