// SPDX-License-Identifier: GPL-2.0
/* The flight recorder. By the time that a process could react, a small ring has turned over. */
#include <fcntl.h>
#include <limits.h>

#include "recording.h"
#include "session/hit.h"

/* The driver's limits. A sysfs file takes less than the smallest page. */
#define MAX_WATCHES   16
#define MAX_CONDITION 4095
#define MAX_STACK     (256UL * 1024)

int flight_check_driver(const struct session *session)
{
	if (!session->at[0].unit->driver->can_freeze)
		return fail(
			"--stop-on needs coresight-etmx, which stops every unit from inside the kernel; run 'rmmod %s; modprobe coresight-etmx'",
			session->at[0].unit->driver->name);
	return 0;
}

static int location_condition(struct recording *recording, const char *text, const char **condition)
{
	pid_t pid = recording->target.pid;
	char path[PATH_MAX];
	struct place place;
	int ret = locate_place(tidy_location(text), &recording->scope, &place);

	if (ret)
		return ret;
	if (!place.program) {
		list_append(&recording->flight.in_kernel, place.address);
		*condition = format("kernel %d 0x%llx", pid, place.address);
		return 0;
	}
	if (!realpath(place.program->path, path))
		return fail("no probe can be put in %s: %m", place.program->path);
	*condition = format("user %d 0x%llx %s", pid,
			    program_offset_of(place.program, place.address), path);
	return 0;
}

static bool is_event(const char *text)
{
	return same(text, "crash") || same(text, "data-abort");
}

/* The first release of the driver has one watch, and no `crash`. */
static int check_driver_takes(const struct strings *stop_on)
{
	if ((stop_on->count > 1 || same(stop_on->at[0], "crash")) &&
	    access(sys_path(DRIVER_DIR "/frozen_details"), F_OK))
		return fail(
			"the coresight-etmx that is loaded is too old for this --stop-on; install this release's, and run 'rmmod coresight-etmx; modprobe coresight-etmx'");
	return 0;
}

int flight_plan(struct recording *recording)
{
	const struct strings *stop_on = &recording->job->stop_on;
	struct strings lines = {};

	if (stop_on->count > MAX_WATCHES)
		return bad_usage("--stop-on is given %zu times; keep at most %d", stop_on->count,
				 MAX_WATCHES);
	list_for_each(text, stop_on) {
		const char *line = format("%s %d", *text, recording->target.pid);
		int ret = is_event(*text) ? 0 : location_condition(recording, *text, &line);

		if (ret)
			return fail_in(ret, format("--stop-on %s", *text));
		list_append(&lines, line);
		freeze_add_watch(&recording->capture.freeze, *text);
	}

	recording->flight.condition = join(&lines, "\n", "\n");
	if (strlen(recording->flight.condition) > MAX_CONDITION)
		return fail(
			"the paths of the files that --stop-on names are too long together; name fewer places");
	cross_trigger_plan(recording);
	return check_driver_takes(stop_on);
}

int flight_arm(struct recording *recording)
{
	if (recording->flight.trigger.count)
		return cross_trigger_arm(recording);
	if (!change_file(&recording->change, sys_path(DRIVER_DIR), "freeze_on",
			 recording->flight.condition))
		return 0;
	if (errno == EBUSY)
		return fail("something else is waiting to freeze the units; write 'none' to %s",
			    sys_path(DRIVER_DIR "/freeze_on"));
	if (errno == EOPNOTSUPP || errno == ENOSYS)
		return fail(
			"this kernel lacks what --stop-on needs; build it with CONFIG_TRACEPOINTS, CONFIG_KPROBES and CONFIG_UPROBE_EVENTS");
	return fail("the driver cannot put a probe there: %m; choose another place for --stop-on");
}

int flight_open(void)
{
	return open(sys_path(DRIVER_DIR "/frozen"), O_RDONLY | O_CLOEXEC);
}

/* Through the descriptor that is polled, since reading it is what makes poll() wait again. */
bool flight_is_frozen(int fd, struct freeze *freeze)
{
	char line[256] = "";

	if (pread(fd, line, sizeof(line) - 1, 0) < 0 || !starts_with(line, "cause="))
		return false;
	hit_parse(line, freeze);
	return true;
}

/* The other keys are the capture's. A newer driver may have more, which do no harm. */
static void read_details(struct freeze *freeze)
{
	char *lines = attr_read(sys_path(DRIVER_DIR), "frozen_details");

	while (lines) {
		char *value = strsep(&lines, "\n");
		const char *key = strsep(&value, "=");

		if (value && same(key, "has_address"))
			freeze->has_address = same(value, "1");
		else if (value && starts_with(key, "local_"))
			freeze_take_line(freeze, key + strlen("local_"), value);
		else if (value)
			freeze_take_line(freeze, key, value);
	}
}

static struct bytes read_stack(void)
{
	FILE *file __close_file = fopen(sys_path(DRIVER_DIR "/frozen_stack"), "re");
	u8 *data = alloc(MAX_STACK);

	return (struct bytes){ .data = data, .size = file ? fread(data, 1, MAX_STACK, file) : 0 };
}

void flight_read(struct freeze *freeze)
{
	int fd __close_fd = flight_open();

	if (!flight_is_frozen(fd, freeze))
		return;
	read_details(freeze);
	freeze->stack = read_stack();
}
