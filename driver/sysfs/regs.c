// SPDX-License-Identifier: GPL-2.0
/*
 * The staged image itself: regs/ has a file for each register, and `image` has
 * them all. Only widths are checked here, so that registers can be written in
 * any order. Enable checks the rest.
 */
#include <linux/cleanup.h>
#include <linux/pid_namespace.h>
#include <linux/slab.h>
#include <linux/string_helpers.h>

#include "file.h"

static void stage_register(struct etmx_staged *staged, enum etmx_reg reg, u64 value)
{
	if (staged->image.reg[reg] == value)
		return;
	staged->image.reg[reg] = value;
	__clear_bit(reg, staged->shows_final);
	etmx_register_staged(staged, reg);
}

static int set_register(struct etmx_unit *unit, const struct etmx_file *file, u64 value)
{
	int ret = etmx_check_fields(&unit->caps, file->reg, value, &unit->last_error);

	if (!ret)
		stage_register(&unit->staged, file->reg, value);
	return ret;
}

bool etmx_regs_file(enum etmx_reg reg, struct etmx_file *file, struct etmx_name *name)
{
	*name = etmx_reg_name(reg);
	string_lower(name->text, name->text);
	*file = (struct etmx_file)ETMX_FIELD(register, reg, U64_MAX, .set = set_register);
	file->flags = etmx_bank_flags(etmx_bank_of(reg)->first);
	return true;
}

/* Outside the initial PID namespace, an image may be seen and changed only while it has none. */
static int check_namespace(struct etmx_unit *unit, const struct etmx_image *image)
{
	enum etmx_reg reg;

	if (task_is_in_init_pid_ns(current))
		return 0;
	etmx_for_each_reg(reg, &unit->caps.has)
		if (image->reg[reg] && (etmx_bank_flags(etmx_bank_of(reg)->first) & ETMX_HOLDS_PID))
			return etmx_fail(unit, -EINVAL,
					 "%s works only in the initial PID namespace",
					 etmx_reg_name(reg).text);
	return 0;
}

static ssize_t show_image(struct etmx_unit *unit, const struct etmx_file *file, char *text)
{
	struct etmx_image *defaults = &unit->spare.active;
	enum etmx_reg reg;
	ssize_t size = 0;

	if (check_namespace(unit, &unit->staged.image))
		return -EINVAL;
	etmx_default_image(&unit->caps, defaults);
	etmx_for_each_reg(reg, &unit->caps.has)
		if (unit->staged.image.reg[reg] || defaults->reg[reg])
			size += sysfs_emit_at(text, size, "%s=0x%llx\n", etmx_reg_name(reg).text,
					      unit->staged.image.reg[reg]);
	return size;
}

static int parse_assignment(struct etmx_unit *unit, char *value, struct etmx_image *image)
{
	enum etmx_reg reg = etmx_reg_by_name(strsep(&value, "="));

	if (reg == ETMX_NR_REGS || !value)
		return etmx_fail(unit, -EINVAL, "image takes NAME=VALUE, with the names in regs/");
	return etmx_parse(unit, value, 16, &image->reg[reg]) ?:
		       etmx_check_fields(&unit->caps, reg, image->reg[reg], &unit->last_error);
}

/* All or nothing. Registers that are not named get their defaults. */
static int store_image(struct etmx_unit *unit, const struct etmx_file *file, const char *text)
{
	char *copy __free(kfree) = kstrdup(text, GFP_KERNEL);
	char *rest = copy, *word;
	struct etmx_image *image = &unit->spare.active;
	enum etmx_reg reg;

	if (!copy)
		return -ENOMEM;
	etmx_default_image(&unit->caps, image);
	while ((word = strsep(&rest, " \t\r\n")))
		if (*word && parse_assignment(unit, word, image))
			return -EINVAL;
	if (check_namespace(unit, &unit->staged.image) || check_namespace(unit, image))
		return -EINVAL;

	/* Where one image's run ended, or was to resume, says nothing about another's. */
	if (memcmp(image, &unit->staged.image, sizeof(*image)) != 0)
		etmx_forget_live(&unit->staged);
	etmx_for_each_reg(reg, &unit->caps.has)
		stage_register(&unit->staged, reg, image->reg[reg]);
	return 0;
}

struct etmx_file etmx_image_files[] = {
	ETMX_RW(image, .show = show_image, .store = store_image, .flags = ETMX_HOLDS_ADDRESS),
	{},
};
