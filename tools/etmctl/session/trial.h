/* SPDX-License-Identifier: GPL-2.0 */
/* A brief run on one CPU, in which etmctl traces some code of its own. */
#ifndef SESSION_TRIAL_H
#define SESSION_TRIAL_H

#include <stdint.h>

#include "decode/event.h"
#include "session.h"

struct trial {
	/* It gets the events. What it keeps of them must not be in the arena. */
	struct consumer consumer;
	/* Its unit, sink and image. */
	struct traced_cpu cpu;
	struct segment code;
	/* For a sink that writes to memory. */
	u64 buffer_size;
	void (*work)(struct trial *trial);
	/* These two are filled in. */
	size_t bytes;
	bool has_wrapped;
};

/* Gives @trial its image. Fails if the unit, its driver or the sink cannot do @request. */
int trial_plan(struct trial *trial, const struct request *request);
/* It needs the sink to itself, and leaves the board as it was. */
int trial_run(struct trial *trial);

/* Bit 0 of a function's address says that it is Thumb code. */
#define code_of(function) ((const u8 *)(function) - (uintptr_t)(function) % 2)

#endif
