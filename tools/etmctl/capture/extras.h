/* SPDX-License-Identifier: GPL-2.0 */
/* What the reader and the writer of etmctl.ini must agree on. */
#ifndef CAPTURE_EXTRAS_H
#define CAPTURE_EXTRAS_H

#include "capture.h"

#define FILE_SECTION "file"

/* A key whose value is one u64 of a structure. Each table ends with a NULL key. */
struct number_key {
	const char *key;
	size_t offset;
	bool is_address;
};

extern const struct number_key clock_keys[], freeze_keys[], loss_keys[];
extern const char *const deed_keys[NR_DEED_KINDS];

#endif
