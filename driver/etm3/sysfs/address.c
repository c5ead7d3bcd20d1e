// SPDX-License-Identifier: GPL-2.0
/*
 * A PTM's or an ETMv3's address comparators. A comparator's role comes from the filter registers
 * where it can, so that these files and regs/ cannot disagree.
 */
#include "files.h"

enum role { ROLE_UNUSED, ROLE_SINGLE, ROLE_RANGE, ROLE_START, ROLE_STOP };

static const char *const role_phrases[] = { "unused", "a single address", "one end of a range",
					    "a start address", "a stop address" };

static unsigned int chosen(const struct etmx_unit *unit)
{
	return unit->staged.index[ETMX_ADDRESS];
}

static enum role role_of(const struct etmx_staged *staged, unsigned int n)
{
	const u64 *reg = staged->image.reg;

	if (FIELD_GET(ETMTSSCR_START, reg[ETMTSSCR]) & BIT(n))
		return ROLE_START;
	if (FIELD_GET(ETMTSSCR_STOP, reg[ETMTSSCR]) & BIT(n))
		return ROLE_STOP;
	if (reg[ETMTECR1] & BIT(n / 2))
		return ROLE_RANGE;
	return (staged->singles | reg[ETMTECR2]) & BIT(n) ? ROLE_SINGLE : ROLE_UNUSED;
}

/* Each errno is the one that mainline's file gives. */
static int check_role(struct etmx_unit *unit, unsigned int n, enum role wanted)
{
	enum role role = role_of(&unit->staged, n);

	if (role == ROLE_UNUSED || role == wanted)
		return 0;
	return etmx_fail(unit, wanted == ROLE_SINGLE ? -EINVAL : -EPERM,
			 "addr_idx 0x%x is %s; choose another, or write 1 to reset", n,
			 role_phrases[role]);
}

static int get_point(struct etmx_unit *unit, const struct etmx_file *file, u64 *value)
{
	*value = unit->staged.image.reg[ETMACVR + chosen(unit)];
	return check_role(unit, chosen(unit), file->arg);
}

static int set_point(struct etmx_unit *unit, const struct etmx_file *file, u64 value)
{
	u64 *reg = unit->staged.image.reg;
	unsigned int n = chosen(unit);
	int ret = check_role(unit, n, file->arg);

	if (!ret && file->arg != ROLE_SINGLE)
		ret = etmx_check_fields(&unit->caps, ETMTSSCR, 0, &unit->last_error);
	ret = ret ?: etmx_stage(unit, ETMACVR + n, value);
	if (ret)
		return ret;

	if (file->arg == ROLE_SINGLE) {
		unit->staged.singles |= BIT(n);
	} else {
		reg[ETMTSSCR] |= file->arg == ROLE_START ? BIT(n) :
							   FIELD_PREP(ETMTSSCR_STOP, BIT(n));
		reg[ETMTECR1] |= ETMTECR1_START_STOP;
	}
	return 0;
}

static int check_pair(struct etmx_unit *unit, unsigned int n)
{
	if (n % 2)
		return etmx_fail(unit, -EPERM, "a range needs an even addr_idx");
	return check_role(unit, n, ROLE_RANGE) ?: check_role(unit, n + 1, ROLE_RANGE);
}

static ssize_t show_range(struct etmx_unit *unit, const struct etmx_file *file, char *text)
{
	const u64 *ends = &unit->staged.image.reg[ETMACVR + chosen(unit)];

	return check_pair(unit, chosen(unit)) ?:
						sysfs_emit(text, "0x%llx 0x%llx\n", ends[0], ends[1]);
}

static int store_range(struct etmx_unit *unit, const struct etmx_file *file, const char *text)
{
	u64 *reg = unit->staged.image.reg, low, high;
	unsigned int n = chosen(unit);
	struct etmx_words words;
	int ret;

	if (etmx_split(unit, text, 2, 2, &words) || etmx_parse(unit, words.word[0], 16, &low) ||
	    etmx_parse(unit, words.word[1], 16, &high))
		return -EINVAL;
	if (low > high)
		return etmx_fail(unit, -EINVAL, "the lower address comes first");
	ret = check_pair(unit, n);
	/* That is what the file shows for a free pair, and writing it back changes nothing. */
	if (ret || (!high && role_of(&unit->staged, n) == ROLE_UNUSED))
		return ret;
	ret = etmx_stage(unit, ETMACVR + n + 1, high);
	if (ret)
		return ret;

	reg[ETMACVR + n] = low;
	reg[ETMTECR1] |= BIT(n / 2);
	return 0;
}

#define POINT(name, role)                                                \
	ETMX_RW(name, .get = get_point, .set = set_point, .arg = (role), \
		.flags = ETMX_HOLDS_ADDRESS)

struct etmx_file etm3_address_files[] = {
	ETMX_INDEX(addr_idx, ETMX_ADDRESS),
	POINT(addr_single, ROLE_SINGLE),
	POINT(addr_start, ROLE_START),
	POINT(addr_stop, ROLE_STOP),
	ETMX_RW(addr_range, .show = show_range, .store = store_range, .flags = ETMX_HOLDS_ADDRESS),
	ETMX_FIELD(addr_acctype, ETMACTR, U64_MAX, .flags = ETMX_INDEXED),
	{},
};
