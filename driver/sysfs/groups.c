// SPDX-License-Identifier: GPL-2.0
/* Gathers the tables of files into a unit's directories. */
#include "file.h"

static const struct etmx_directory shared_directories[] = {
	{ NULL, etmx_image_files },
	{ NULL, etmx_run_files },
	{ "stats", etmx_stats_files },
	{ "live", .file_for = etmx_live_file },
	{ "regs", .file_for = etmx_regs_file },
};

/* A table with a file for some of the registers that this unit has. */
static struct etmx_file *make_table(struct etmx_unit *unit, const struct etmx_directory *directory)
{
	struct etmx_file file, *files;
	struct etmx_name name;
	unsigned int count = 0;
	enum etmx_reg reg;

	etmx_for_each_reg(reg, &unit->caps.has)
		count += directory->file_for(reg, &file, &name);
	files = devm_kcalloc(unit->dev, count + 1, sizeof(*files), GFP_KERNEL);
	if (!files)
		return NULL;

	count = 0;
	etmx_for_each_reg(reg, &unit->caps.has) {
		if (!directory->file_for(reg, &file, &name))
			continue;
		file.attr.attr.name = devm_kstrdup(unit->dev, name.text, GFP_KERNEL);
		if (!file.attr.attr.name)
			return NULL;
		sysfs_attr_init(&file.attr.attr);
		files[count++] = file;
	}
	return files;
}

static struct attribute_group *make_group(struct etmx_unit *unit,
					  const struct etmx_directory *directory)
{
	struct etmx_file *files = directory->files ?: make_table(unit, directory);
	struct attribute_group *group = devm_kzalloc(unit->dev, sizeof(*group), GFP_KERNEL);
	unsigned int count = 0, shown = 0, i;

	if (!files || !group)
		return NULL;
	while (files[count].attr.attr.name)
		count++;

	group->name = directory->name;
	group->attrs = devm_kcalloc(unit->dev, count + 1, sizeof(*group->attrs), GFP_KERNEL);
	if (!group->attrs)
		return NULL;
	for (i = 0; i < count; i++)
		if (unit->access.io_mem || !(files[i].flags & ETMX_MEMORY_MAPPED))
			group->attrs[shown++] = &files[i].attr.attr;
	return group;
}

int etmx_create_files(struct etmx_unit *unit)
{
	unsigned int own = 0, count, i;

	while (etmx_family_directories[own].files)
		own++;
	count = own + ARRAY_SIZE(shared_directories);
	unit->files = devm_kcalloc(unit->dev, count + 1, sizeof(*unit->files), GFP_KERNEL);
	if (!unit->files)
		return -ENOMEM;

	for (i = 0; i < count; i++) {
		unit->files[i] = make_group(unit, i < own ? &etmx_family_directories[i] :
							    &shared_directories[i - own]);
		if (!unit->files[i])
			return -ENOMEM;
	}
	return 0;
}
