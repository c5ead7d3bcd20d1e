// SPDX-License-Identifier: GPL-2.0
/* Works out the sysfs writes for an image, under our driver. */
#include <ctype.h>

#include "script.h"

const char *reg_file_name(enum etmx_reg reg)
{
	char *name = copy(etmx_reg_name(reg).text);

	for (char *c = name; *c; c++)
		*c = (char)tolower((u8)*c);
	return name;
}

void script_add_text(struct script *script, const char *file, const char *value, enum etmx_reg reg)
{
	list_append(script, (struct sysfs_write){ .file = file, .value = value, .reg = reg });
}

void script_add(struct script *script, const char *file, u64 value, enum etmx_reg reg)
{
	script_add_text(script, file, format("0x%llx", value), reg);
}

struct script script_for_regs(const struct etmx_caps *caps, const struct etmx_image *image)
{
	struct etmx_image defaults;
	struct script script = {};
	enum etmx_reg reg;

	etmx_default_image(caps, &defaults);
	script_add_text(&script, "reset", "1", ETMX_NR_REGS);
	etmx_for_each_reg(reg, &caps->has)
		if (image->reg[reg] != defaults.reg[reg])
			script_add(&script, format("regs/%s", reg_file_name(reg)), image->reg[reg],
				   reg);
	return script;
}
