// SPDX-License-Identifier: GPL-2.0
/* Reading and writing an image through the indexed files of mainline's drivers. */
#include "driver.h"

int set_index(const struct unit *unit, const char *index, unsigned int n)
{
	return attr_write(unit->dir, index, format("%x", n));
}

/* Mainline refuses to take back res_idx's first value, which is no loss. */
void restore_index(const struct unit *unit, const char *index, const char *value)
{
	if (value)
		attr_write(unit->dir, index, value);
}

static int read_field(const struct unit *unit, const struct indexed_file *file, u64 *reg)
{
	const char *index = file->index ? attr_read(unit->dir, file->index) : NULL;

	for (unsigned int n = 0; n < etmx_bank_of(file->reg)->count; n++) {
		u64 value;

		if (!etmx_includes(&unit->caps.has, file->reg + n))
			continue;
		if ((file->index && set_index(unit, file->index, n)) ||
		    attr_read_number(unit->dir, file->name, &value))
			return FAILED;
		reg[file->reg + n] = etmx_replace(file->mask, reg[file->reg + n], value);
	}
	restore_index(unit, file->index, index);
	return 0;
}

int read_indexed_files(const struct unit *unit, const struct indexed_file *files,
		       struct etmx_image *image)
{
	for (; files->name; files++)
		if (read_field(unit, files, image->reg))
			return FAILED;
	return 0;
}

int write_script(const struct unit *unit, const struct etmx_image *image,
		 struct etmx_resources *kept)
{
	struct script script;

	/* It cannot clear every register that is out of use. */
	etmx_find_used(&unit->caps, image, kept);
	if (unit->driver->script(unit, image, &script))
		return FAILED;
	list_for_each(write, &script)
		if (attr_write(unit->dir, write->file, write->value))
			return FAILED;
	return 0;
}

/* Writing an image begins with a reset anyway. */
int reset_nothing(const struct unit *unit, const struct etmx_image *image)
{
	return 0;
}
