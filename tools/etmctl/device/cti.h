/* SPDX-License-Identifier: GPL-2.0 */
/* Cross trigger interfaces, through the sysfs files of mainline's coresight-cti. */
#ifndef DEVICE_CTI_H
#define DEVICE_CTI_H

#include "change.h"

/* One end of a cross trigger. */
struct cti_signal {
	const struct node *cti;
	u64 number;
	bool is_output;
};

struct cross_trigger {
	struct cti_signal *at;
	size_t count;
	u64 channel;
};

/* Each returns false if no CTI has that signal. @event counts from 0. */
bool cti_add_event(const struct board *board, const struct unit *unit, unsigned int event,
		   struct cross_trigger *trigger);
bool cti_add_flush(const struct board *board, const struct node *sink,
		   struct cross_trigger *trigger);
/* Returns false if its CTIs are not on one matrix, or every channel is in use. */
bool cti_choose_channel(const struct board *board, struct cross_trigger *trigger);
/* The kernel enables each CTI with the unit or sink that it belongs to. */
int cti_connect(const struct cross_trigger *trigger, struct change *change);

#endif
