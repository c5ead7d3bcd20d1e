// SPDX-License-Identifier: GPL-2.0
/* ID registers of common cores. The A57's TRCIDR3 to 5 are inferred from its manual, not read. */
#include "compile.h"

static const struct {
	const char *name;
	u32 idr[6];
} cores[] = {
	{ "cortex-a53", { 0x28000ea1, 0x4100f403, 0x488, 0x0d7b0004, 0x11170004, 0x28c7081e } },
	{ "cortex-a55",
	  { 0x28000ea1, 0x4100f423, 0x20001088, 0x0d7b0004, 0x11170004, 0x28c7082f } },
	{ "cortex-a57", { 0x28000ea1, 0x4100f400, 0x488, 0x017b0004, 0x11170004, 0x28c7086e } },
};

int core_caps(const char *name, struct etmx_caps *caps)
{
	struct strings names = {};

	for (size_t i = 0; i < ARRAY_SIZE(cores); i++) {
		if (!strcasecmp(name, cores[i].name) ||
		    !strcasecmp(name, cores[i].name + strlen("cortex-"))) {
			*caps = (struct etmx_caps){};
			memcpy(caps->idr, cores[i].idr, sizeof(cores[i].idr));
			etmx_caps_init(caps, 1);
			return 0;
		}
		list_append(&names, cores[i].name);
	}
	return bad_usage("there is no core '%s'; use %s", name, join(&names, ", ", " or "));
}
