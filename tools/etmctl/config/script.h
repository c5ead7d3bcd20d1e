/* SPDX-License-Identifier: GPL-2.0 */
/* The sysfs writes that put an image in place, from any earlier state. */
#ifndef CONFIG_SCRIPT_H
#define CONFIG_SCRIPT_H

#include "arch/image.h"
#include "util/util.h"

struct sysfs_write {
	const char *file;
	const char *value;
	/* The register that it serves, or ETMX_NR_REGS for the reset. */
	enum etmx_reg reg;
};

struct script {
	struct sysfs_write *at;
	size_t count;
};

struct script script_for_regs(const struct etmx_caps *caps, const struct etmx_image *image);
/* For mainline's driver. It fails, naming the feature, if those files cannot express @image. */
int script_for_indexed_files(const struct etmx_caps *caps, const struct etmx_image *image,
			     struct script *script);

/* One of mainline's files that holds a plain field. The table ends with an empty row. */
struct indexed_file {
	const char *name;
	const char *index;
	enum etmx_reg reg;
	u64 mask;
};

extern const struct indexed_file indexed_files[];

/* The name of @reg's file in regs/. */
const char *reg_file_name(enum etmx_reg reg);

#endif
