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
/* For mainline's drivers. Each fails, naming the feature, if its files cannot express @image. */
int script_for_etm4x(const struct etmx_caps *caps, const struct etmx_image *image,
		     struct script *script);
int script_for_etm3x(const struct etmx_caps *caps, const struct etmx_image *image,
		     struct script *script);
void script_add_text(struct script *script, const char *file, const char *value, enum etmx_reg reg);
void script_add(struct script *script, const char *file, u64 value, enum etmx_reg reg);

/* One of mainline's files that holds a plain field. A table ends with an empty row. */
struct indexed_file {
	const char *name;
	const char *index;
	enum etmx_reg reg;
	u64 mask;
};

extern const struct indexed_file etm4x_files[], etm3x_files[];

/* The name of @reg's file in regs/. */
const char *reg_file_name(enum etmx_reg reg);

#endif
