// SPDX-License-Identifier: GPL-2.0
/* Puts an image together from the indexed files of mainline's driver. */
#include "arch/mode.h"
#include "config/script.h"
#include "indexed-files.h"

static int set_index(const struct unit *unit, const char *index, unsigned int n)
{
	return attr_write(unit->dir, index, format("%x", n));
}

/* Mainline refuses to take back res_idx's first value, which is no loss. */
static void restore_index(const struct unit *unit, const char *index, const char *value)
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

static int read_mode(const struct unit *unit, u64 *reg)
{
	u64 mode;

	if (attr_read_number(unit->dir, "mode", &mode))
		return FAILED;
	/* It reads back bits that the unit lacks. */
	for (const struct etmx_mode_field *field = etmx_mode_fields; field->mode; field++)
		reg[field->reg] = etmx_replace(field->mask, reg[field->reg],
					       etmx_get(field->mode, mode)) &
				  etmx_reg_fields(&unit->caps, field->reg);
	return 0;
}

/* "addr_cmp[N] unused", "... ROLE ADDRESS ctrl(TYPE)" or "... range LOW HIGH USE ctrl(TYPE)". */
static int read_comparator(const struct unit *unit, unsigned int n, u64 *reg)
{
	char *view = set_index(unit, "addr_idx", n) ? NULL : attr_read(unit->dir, "addr_cmp_view");
	const char *type;
	char *numbers;

	if (!view)
		return FAILED;
	numbers = strstr(view, " 0x");
	type = strstr(view, "ctrl(");
	if (!numbers || !type)
		return 0;

	reg[TRCACATR + n] = strtoull(type + strlen("ctrl("), NULL, 16);
	reg[TRCACVR + n] = strtoull(numbers, &numbers, 16);
	if (strstr(view, " range ")) {
		if (n % 2)
			reg[TRCACVR + n] = strtoull(numbers, NULL, 16);
		reg[TRCVIIECTLR] |= BIT(n / 2) << (strstr(view, " exclude ") ? 16 : 0);
	} else if (!strstr(view, " single ")) {
		reg[TRCVISSCTLR] |= BIT(n) << (strstr(view, " stop ") ? 16 : 0);
	}
	return 0;
}

static void read_masks(const struct unit *unit, const char *file, u64 *masks)
{
	char *text = attr_read(unit->dir, file);

	if (text) {
		masks[0] = strtoull(text, &text, 16);
		masks[1] = strtoull(text, NULL, 16);
	}
}

int read_indexed_files(const struct unit *unit, struct etmx_image *image)
{
	const char *index = attr_read(unit->dir, "addr_idx");

	etmx_default_image(&unit->caps, image);
	if (read_mode(unit, image->reg))
		return FAILED;
	for (const struct indexed_file *file = indexed_files; file->name; file++)
		if (read_field(unit, file, image->reg))
			return FAILED;
	for (unsigned int n = 0; n < etmx_count(&unit->caps, ETMX_ADDRESS); n++)
		if (read_comparator(unit, n, image->reg))
			return FAILED;
	restore_index(unit, "addr_idx", index);
	read_masks(unit, "ctxid_masks", &image->reg[TRCCIDCCTLR]);
	read_masks(unit, "vmid_masks", &image->reg[TRCVMIDCCTLR]);
	return 0;
}
