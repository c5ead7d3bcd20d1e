// SPDX-License-Identifier: GPL-2.0
/* Context ID and VMID comparators. Masked bytes are cleared at enable, so values stay whole here. */
#include "files.h"

static ssize_t show_masks(struct etmx_unit *unit, const struct etmx_file *file, char *text)
{
	const u64 *masks = &unit->staged.image.reg[file->reg];

	return sysfs_emit(text, "0x%llx 0x%llx\n", masks[0], masks[1]);
}

static int store_masks(struct etmx_unit *unit, const struct etmx_file *file, const char *text)
{
	bool needs_two = etmx_includes(&unit->caps.has, file->reg + 1);
	u64 *masks = &unit->staged.image.reg[file->reg];
	struct etmx_words words;
	u64 values[2] = {};
	unsigned int i;

	if (etmx_split(unit, text, needs_two ? 2 : 1, 2, &words))
		return -EINVAL;
	for (i = 0; i < words.count; i++)
		if (etmx_parse(unit, words.word[i], 16, &values[i]))
			return -EINVAL;
	if ((values[0] || values[1]) &&
	    etmx_check_fields(&unit->caps, file->reg, 0, &unit->last_error))
		return -EINVAL;

	for (i = 0; i < ARRAY_SIZE(values); i++)
		masks[i] = values[i] & etmx_reg_fields(&unit->caps, file->reg + i);
	return 0;
}

#define MASKS(name, register)                                                      \
	ETMX_RW(name, .reg = (register), .show = show_masks, .store = store_masks, \
		.flags = ETMX_HOLDS_PID)

struct etmx_file etm4_context_files[] = {
	ETMX_INDEX(ctxid_idx, ETMX_CONTEXT_ID),
	ETMX_FIELD(ctxid_pid, TRCCIDCVR, U64_MAX, .flags = ETMX_INDEXED | ETMX_HOLDS_PID),
	MASKS(ctxid_masks, TRCCIDCCTLR),
	ETMX_INDEX(vmid_idx, ETMX_VMID),
	ETMX_FIELD(vmid_val, TRCVMIDCVR, U64_MAX, .flags = ETMX_INDEXED | ETMX_HOLDS_PID),
	MASKS(vmid_masks, TRCVMIDCCTLR),
	{},
};
