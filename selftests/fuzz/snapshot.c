// SPDX-License-Identifier: GPL-2.0
/* A snapshot's INI files, with a form feed between each two. */
#include "fuzz.h"

void fuzz(struct bytes input)
{
	static const char *const names[] = { SNAPSHOT_FILE, "trace.ini", "cpu0.ini",
					     "etm0.ini",    "code0.bin", "tmc_etr0.bin" };
	struct capture capture;

	for (size_t i = 0; i < ARRAY_SIZE(names); i++) {
		const u8 *end = memchr(input.data, '\f', input.size);
		size_t size = end ? (size_t)(end - input.data) : input.size;

		save(names[i], (struct bytes){ .data = input.data, .size = size });
		input.data += size + !!end;
		input.size -= size + !!end;
	}
	if (!capture_read(".", &capture))
		use_capture(&capture);
}
