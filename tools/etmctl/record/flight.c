// SPDX-License-Identifier: GPL-2.0
/* The flight recorder. By the time that a process could react, a small ring has turned over. */
#include <fcntl.h>

#include "recording.h"
#include "session/hit.h"

/* The driver's limit. */
#define MAX_STACK (256UL * 1024)

int flight_check_driver(const struct session *session)
{
	if (!session->at[0].unit->driver->can_freeze)
		return fail(
			"--slower-than or --stop-on needs coresight-etmx, which stops every unit from inside the kernel; run 'rmmod %s; modprobe coresight-etmx'",
			session->at[0].unit->driver->name);
	return 0;
}

/* The first release of the driver has one watch: a data abort, or the first time at a place. */
static int check_driver_takes(const char *condition)
{
	bool is_simple = !strchr(condition, '\n') &&
			 (starts_with(condition, "data-abort ") ||
			  starts_with(condition, "kernel ") || starts_with(condition, "user "));

	if (!is_simple && access(sys_path(DRIVER_DIR "/frozen_details"), F_OK))
		return fail(
			"the coresight-etmx that is loaded is too old for this --stop-on; install this release's, and run 'rmmod coresight-etmx; modprobe coresight-etmx'");
	return 0;
}

int flight_plan(struct recording *recording)
{
	int ret = condition_plan(recording);

	if (ret)
		return ret;
	cross_trigger_plan(recording);
	return check_driver_takes(recording->flight.condition);
}

int flight_arm(struct recording *recording)
{
	if (!change_file(&recording->change, sys_path(DRIVER_DIR), "freeze_on",
			 recording->flight.condition))
		return 0;
	if (errno == EBUSY)
		return fail("something else is waiting to freeze the units; write 'none' to %s",
			    sys_path(DRIVER_DIR "/freeze_on"));
	if (errno == EOPNOTSUPP || errno == ENOSYS)
		return fail(
			"this kernel lacks what --stop-on needs; build it with CONFIG_TRACEPOINTS, CONFIG_KPROBES and CONFIG_UPROBE_EVENTS");
	return fail("the driver cannot put a probe there: %m; choose another place");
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
	/* The driver counts the lines of a function's exits too. */
	if (freeze->began)
		freeze->watch = freeze->watches.count - 1;
	freeze->stack = read_stack();
}
