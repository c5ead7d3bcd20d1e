/* SPDX-License-Identifier: GPL-2.0 */
/* What differs between the families of unit that etmctl can record with. */
#ifndef DEVICE_FAMILY_H
#define DEVICE_FAMILY_H

#include "capture/capture.h"
#include "board.h"

struct unit_family {
	/* How the library knows its trace. */
	enum protocol protocol;
	bool (*matches)(const struct etmx_caps *caps);
	/* As in "ETMv4.2". */
	const char *(*architecture)(const struct etmx_caps *caps);
	/* Adds the ID registers that decoding needs, but for TRCIDR8. */
	void (*add_id_registers)(const struct unit *unit, struct trace_source *source);
};

/* Never NULL. */
const struct unit_family *family_with(const struct etmx_caps *caps);

#endif
