// SPDX-License-Identifier: GPL-2.0
/* Gathers the tables of files into a unit's directories. */
#include "file.h"

static const struct {
	const char *directory;
	struct etmx_file *files;
	bool (*file_for)(enum etmx_reg reg, struct etmx_file *file, struct etmx_name *name);
} directories[] = {
	{ NULL, etmx_address_files },
	{ NULL, etmx_context_files },
	{ NULL, etmx_control_files },
	{ NULL, etmx_count_files },
	{ NULL, etmx_counter_files },
	{ NULL, etmx_image_files },
	{ NULL, etmx_mode_files },
	{ NULL, etmx_run_files },
	{ NULL, etmx_selector_files },
	{ NULL, etmx_sequencer_files },
	{ NULL, etmx_single_shot_files },
	{ "mgmt", etmx_mgmt_files },
	{ "stats", etmx_stats_files },
	{ "trcidr", etmx_trcidr_files },
	{ "live", .file_for = etmx_live_file },
	{ "regs", .file_for = etmx_regs_file },
};

/* A table with a file for some of the registers that this unit has. */
static struct etmx_file *make_table(struct etmx_unit *unit, unsigned int directory)
{
	struct etmx_file file, *files;
	struct etmx_name name;
	unsigned int count = 0;
	enum etmx_reg reg;

	etmx_for_each_reg(reg, &unit->caps.has)
		count += directories[directory].file_for(reg, &file, &name);
	files = devm_kcalloc(unit->dev, count + 1, sizeof(*files), GFP_KERNEL);
	if (!files)
		return NULL;

	count = 0;
	etmx_for_each_reg(reg, &unit->caps.has) {
		if (!directories[directory].file_for(reg, &file, &name))
			continue;
		file.attr.attr.name = devm_kstrdup(unit->dev, name.text, GFP_KERNEL);
		if (!file.attr.attr.name)
			return NULL;
		sysfs_attr_init(&file.attr.attr);
		files[count++] = file;
	}
	return files;
}

static struct attribute_group *make_group(struct etmx_unit *unit, unsigned int directory)
{
	struct etmx_file *files = directories[directory].files ?: make_table(unit, directory);
	struct attribute_group *group = devm_kzalloc(unit->dev, sizeof(*group), GFP_KERNEL);
	unsigned int count = 0, shown = 0, i;

	if (!files || !group)
		return NULL;
	while (files[count].attr.attr.name)
		count++;

	group->name = directories[directory].directory;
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
	unsigned int i;

	unit->files = devm_kcalloc(unit->dev, ARRAY_SIZE(directories) + 1, sizeof(*unit->files),
				   GFP_KERNEL);
	if (!unit->files)
		return -ENOMEM;

	for (i = 0; i < ARRAY_SIZE(directories); i++) {
		unit->files[i] = make_group(unit, i);
		if (!unit->files[i])
			return -ENOMEM;
	}
	return 0;
}
