/* SPDX-License-Identifier: GPL-2.0 */
/* Tells gdb which programs the process had, and where, and serves it the capture's copies of them. */
#ifndef REPLAY_PROGRAMS_H
#define REPLAY_PROGRAMS_H

#include "capture/capture.h"

struct loaded_program {
	const struct program *program;
	u64 bias;
};

/* The executable is the first. There is at least that. */
struct loaded_programs {
	struct loaded_program *at;
	size_t count;
};

int programs_find(const struct capture *capture, u32 pid, const struct space *space,
		  struct loaded_programs *programs);
/* Returns false if @request is about something else. */
bool programs_answer(const struct loaded_programs *programs, const char *request);

#endif
