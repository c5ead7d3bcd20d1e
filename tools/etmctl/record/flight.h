/* SPDX-License-Identifier: GPL-2.0 */
/* The driver's freezing of every unit, for --stop-on and --slower-than. */
#ifndef RECORD_FLIGHT_H
#define RECORD_FLIGHT_H

#include "device/cti.h"
#include "session/session.h"

struct recording;

struct flight {
	/* What the driver is told to wait for: the lines of its freeze_on. */
	const char *condition;
	/* The addresses of those that are places in the kernel. */
	struct numbers in_kernel;
	/* Empty unless hardware is to stop the sinks. Its events are numbered from @first_event. */
	struct cross_trigger trigger;
	size_t first_event;
};

int flight_check_driver(const struct session *session);
/* Works out what those options mean for the target. */
int flight_plan(struct recording *recording);
/* Unless hardware is to stop the sinks. */
int flight_arm(struct recording *recording);
/* A file that poll() finds exceptional once the units are frozen; or -1. */
int flight_open(void);
/* Returns whether they are, and if so fills in @freeze, less what flight_read() adds. */
bool flight_is_frozen(int fd, struct freeze *freeze);
/* Once the units have stopped, since the freeze may have come after the wait was over. */
void flight_read(struct freeze *freeze);

/* condition.c: fills in the condition, and what the capture says that it awaited. */
int condition_plan(struct recording *recording);

/* cross-trigger.c. If the board can do without the driver, the first adds events to the request. */
void cross_trigger_plan(struct recording *recording);
int cross_trigger_arm(struct recording *recording);
bool cross_trigger_has_fired(const struct recording *recording);
/* Once the sinks have been read: fills in the capture's freeze. */
void cross_trigger_read(struct recording *recording);

#endif
