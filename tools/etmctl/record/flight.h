/* SPDX-License-Identifier: GPL-2.0 */
/* The driver's freezing of every unit, for --stop-on. */
#ifndef RECORD_FLIGHT_H
#define RECORD_FLIGHT_H

#include "session/session.h"

struct recording;

struct flight {
	/* What the driver is told to wait for: a line for each --stop-on. */
	const char *condition;
};

int flight_check_driver(const struct session *session);
/* Works out what --stop-on means for the target. */
int flight_plan(struct recording *recording);
int flight_arm(struct recording *recording);
/* A file that poll() finds exceptional once the units are frozen; or -1. */
int flight_open(void);
/* Returns whether they are, and if so fills in @freeze, less what flight_read() adds. */
bool flight_is_frozen(int fd, struct freeze *freeze);
/* Once the units have stopped, since the freeze may have come after the wait was over. */
void flight_read(struct freeze *freeze);

#endif
