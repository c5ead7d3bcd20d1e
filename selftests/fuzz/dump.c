// SPDX-License-Identifier: GPL-2.0
/* A bare dump, after a byte that chooses its core. */
#include "decode/decode.h"
#include "fuzz.h"

void fuzz(struct bytes input)
{
	struct capture capture;

	if (!input.size)
		return;
	save("dump", (struct bytes){ .data = input.data + 1, .size = input.size - 1 });
	if (!dump_read("dump", *input.data % 2 ? "n2" : "a53", &(struct strings){}, &capture))
		use_capture(&capture);
}
