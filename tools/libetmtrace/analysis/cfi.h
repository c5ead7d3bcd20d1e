/* SPDX-License-Identifier: GPL-2.0 */
/* Unwinding the user stack that was copied at a freeze, by its programs' call frame information. */
#ifndef ANALYSIS_CFI_H
#define ANALYSIS_CFI_H

#include "capture/capture.h"

struct unwound_frame {
	/* The instruction that it had got to: for a caller, the call. */
	u64 position;
	/* It made no call: it is the innermost, or a signal came there. */
	bool is_interrupted;
	/* It stands for the signal whose handler is the frame before. It has no position. */
	bool is_signal;
};

struct unwound_stack {
	/* The innermost first. */
	LIST(struct unwound_frame) frames;
	/* Why they end where they do; NULL if that is where the thread began. */
	const char *problem;
};

/* @pc stands in for the register of that name. */
struct unwound_stack cfi_unwind(const struct freeze *freeze, const struct space *space, u64 pc);

#endif
