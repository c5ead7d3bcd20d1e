// SPDX-License-Identifier: GPL-2.0
/* ID registers of common cores. Some of the A57's, A7's and A9's are from their manuals, not read. */
#include "compile.h"
#include "etm3/arch/regs.h"
#include "etm4/arch/regs.h"

/* With the usual 3 GB for programs. */
#define USUAL_KERNEL_START 0xbf000000

static const struct {
	const char *name;
	u32 idr[6];
	enum etmx_family_id family;
} cores[] = {
	{ "cortex-a53", { 0x28000ea1, 0x4100f403, 0x488, 0x0d7b0004, 0x11170004, 0x28c7081e } },
	{ "cortex-a55",
	  { 0x28000ea1, 0x4100f423, 0x20001088, 0x0d7b0004, 0x11170004, 0x28c7082f } },
	{ "cortex-a57", { 0x28000ea1, 0x4100f400, 0x488, 0x017b0004, 0x11170004, 0x28c7086e } },
	{ "cortex-a7", { 0x410cf250, 0x8d294024, 0x344008f2 }, ETMX_ETM3 },
	{ "cortex-a9", { 0x411cf301, 0x8d294004, 0x00c018ea }, ETMX_ETM3 },
	{ "cortex-a15", { 0x411cf312, 0x8d294004, 0x34c01ac2 }, ETMX_ETM3 },
};

int core_caps(const char *name, struct etmx_caps *caps)
{
	struct strings names = {};

	for (size_t i = 0; i < ARRAY_SIZE(cores); i++) {
		if (!strcasecmp(name, cores[i].name) ||
		    !strcasecmp(name, cores[i].name + strlen("cortex-"))) {
			*caps = (struct etmx_caps){};
			memcpy(caps->idr, cores[i].idr, sizeof(cores[i].idr));
			if (cores[i].family == ETMX_ETM3)
				etm3_caps_init(caps, USUAL_KERNEL_START);
			else
				etm4_caps_init(caps, 1);
			return 0;
		}
		list_append(&names, cores[i].name);
	}
	return bad_usage("there is no core '%s'; use %s", name, join(&names, ", ", " or "));
}
