/* SPDX-License-Identifier: GPL-2.0 */
/* What differs in sysfs between the families of unit that etmctl can record with. */
#ifndef DEVICE_FAMILY_H
#define DEVICE_FAMILY_H

#include "capture/capture.h"
#include "board.h"

/* The ID registers that say what a unit can be asked to do. */
#define CAPABILITY_IDRS 6

struct unit_family {
	/* Their files, in the order of caps.idr. A family may have fewer. */
	const char *id_files[CAPABILITY_IDRS];
	/* What its registers' names begin with, as in mgmt/trcauthstatus. */
	const char *prefix;
	/* What a run was given: the register that chooses its packets, and its trace ID. */
	const char *config_file;
	const char *trace_id_file;
	const struct driver *mainline;

	/* Fills in the rest of unit->caps from its ID registers. */
	void (*init_caps)(struct unit *unit);
	/* As in "ETMv4.2". */
	const char *(*architecture)(const struct etmx_caps *caps);
	/* Gives @source its protocol, its core, and the registers that decoding needs. */
	int (*describe)(const struct unit *unit, u64 trace_id, u64 config,
			struct trace_source *source);
};

extern const struct unit_family unit_families[ETMX_NR_FAMILIES];

/* NULL unless @dir is a trace unit's. */
const struct unit_family *family_in(const char *dir);
/* As in "trcidr0"; NULL if it has no such. */
const char *id_register_name(const struct unit_family *family, unsigned int n);
/* A register in mgmt/, named without the family's prefix; 0 if it cannot be read. */
u64 management_register(const struct unit *unit, const char *name);

#endif
