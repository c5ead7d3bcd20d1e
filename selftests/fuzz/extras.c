// SPDX-License-Identifier: GPL-2.0
/* etmctl.ini, beside an ELF file called "program". */
#include "fuzz.h"

void fuzz(struct bytes input)
{
	struct trace_buffer buffer = { .name = "sink" };
	struct capture capture = {};

	list_append(&capture.sources, (struct trace_source){ .name = "etm0", .buffer = &buffer });
	save(EXTRAS_FILE, input);
	if (extras_read(".", &capture))
		return;
	capture_assemble(&capture);
	use_capture(&capture);
}
