// SPDX-License-Identifier: GPL-2.0
/*
 * Address comparators. A comparator's role comes from the filter registers
 * where it can, so that these files and regs/ cannot disagree.
 */
#include "files.h"

enum role { ROLE_UNUSED, ROLE_SINGLE, ROLE_RANGE, ROLE_START, ROLE_STOP };

static const char *const role_names[] = { "unused", "single", "range", "start", "stop" };
static const char *const role_phrases[] = { "unused", "a single address", "one end of a range",
					    "a start address", "a stop address" };
static const char *const context_types[] = { "none", "ctxid", "vmid", "all" };

enum range_use { RANGE_INCLUDE, RANGE_EXCLUDE, RANGE_RESOURCE };

static const char *const range_uses[] = { "include", "exclude", "resource" };

#define START_BIT(n)   BIT(n)
#define STOP_BIT(n)    BIT((n) + 16)
#define INCLUDE_BIT(n) BIT((n) / 2)
#define EXCLUDE_BIT(n) BIT((n) / 2 + 16)

static unsigned int chosen(const struct etmx_unit *unit)
{
	return unit->staged.index[ETMX_ADDRESS];
}

/* The role that keeps a comparator from taking another. */
static enum role taken_role(const struct etmx_unit *unit, unsigned int n)
{
	const struct etmx_staged *staged = &unit->staged;

	if (staged->image.reg[TRCVISSCTLR] & START_BIT(n))
		return ROLE_START;
	if (staged->image.reg[TRCVISSCTLR] & STOP_BIT(n))
		return ROLE_STOP;
	if ((staged->image.reg[TRCVIIECTLR] & (INCLUDE_BIT(n) | EXCLUDE_BIT(n))) ||
	    (staged->resource_ranges & BIT(n / 2)))
		return ROLE_RANGE;
	return staged->singles & BIT(n) ? ROLE_SINGLE : ROLE_UNUSED;
}

/* Also covers a comparator that was set through regs/, and serves only as a resource. */
static enum role apparent_role(const struct etmx_unit *unit, unsigned int n)
{
	const u64 *addresses = &unit->staged.image.reg[TRCACVR];
	enum role role = taken_role(unit, n);
	struct etmx_resources used;

	if (role != ROLE_UNUSED)
		return role;
	etmx_find_used(&unit->caps, &unit->staged.image, &used);
	if ((used.of[ETMX_RANGE] & BIT(n / 2)) && addresses[n | 1])
		return ROLE_RANGE;
	return addresses[n] ? ROLE_SINGLE : ROLE_UNUSED;
}

static int check_role(struct etmx_unit *unit, unsigned int n, enum role wanted)
{
	enum role role = taken_role(unit, n);

	if (role == ROLE_UNUSED || role == wanted)
		return 0;
	return etmx_fail(unit, -EPERM, "comparator %u is %s; 'echo %x > addr_clear' frees it", n,
			 role_phrases[role], n);
}

static int get_point(struct etmx_unit *unit, const struct etmx_file *file, u64 *value)
{
	enum role role = apparent_role(unit, chosen(unit));

	*value = unit->staged.image.reg[TRCACVR + chosen(unit)];
	return role == ROLE_UNUSED || role == file->arg ? 0 : -EPERM;
}

static int set_point(struct etmx_unit *unit, const struct etmx_file *file, u64 value)
{
	unsigned int n = chosen(unit);
	int ret = check_role(unit, n, file->arg) ?: etmx_stage(unit, TRCACVR + n, value);

	if (ret)
		return ret;
	if (file->arg == ROLE_SINGLE)
		unit->staged.singles |= BIT(n);
	else
		unit->staged.image.reg[TRCVISSCTLR] |= file->arg == ROLE_START ? START_BIT(n) :
										 STOP_BIT(n);
	return 0;
}

static void unlink_range(struct etmx_staged *staged, unsigned int n)
{
	staged->image.reg[TRCVIIECTLR] &= ~(INCLUDE_BIT(n) | EXCLUDE_BIT(n));
	staged->resource_ranges &= ~BIT(n / 2);
}

static void clear_one(struct etmx_staged *staged, unsigned int n)
{
	staged->image.reg[TRCACVR + n] = 0;
	staged->image.reg[TRCACATR + n] = 0;
	staged->image.reg[TRCVISSCTLR] &= ~(START_BIT(n) | STOP_BIT(n));
	staged->singles &= ~BIT(n);
}

static int set_clear(struct etmx_unit *unit, const struct etmx_file *file, u64 n)
{
	unsigned int count = etmx_count(&unit->caps, ETMX_ADDRESS);

	if (n >= count)
		return etmx_fail(unit, -EINVAL,
				 "addr_clear takes a comparator's number, and this unit has %u",
				 count);
	if (apparent_role(unit, n) == ROLE_RANGE)
		clear_one(&unit->staged, n ^ 1);
	clear_one(&unit->staged, n);
	unlink_range(&unit->staged, n);
	return 0;
}

static int check_range_roles(struct etmx_unit *unit)
{
	unsigned int n = chosen(unit);

	if (n % 2)
		return etmx_fail(unit, -EPERM,
				 "a range begins at an even comparator; write %x to addr_idx",
				 n - 1);
	return check_role(unit, n, ROLE_RANGE) ?: check_role(unit, n + 1, ROLE_RANGE);
}

static ssize_t show_range(struct etmx_unit *unit, const struct etmx_file *file, char *text)
{
	const u64 *ends = &unit->staged.image.reg[TRCACVR + chosen(unit)];

	return check_range_roles(unit) ?: sysfs_emit(text, "0x%llx 0x%llx\n", ends[0], ends[1]);
}

static int parse_range_use(struct etmx_unit *unit, const struct etmx_words *words)
{
	u64 exclude;
	int use;

	if (words->count < 3)
		return unit->staged.exclude_ranges ? RANGE_EXCLUDE : RANGE_INCLUDE;
	use = sysfs_match_string(range_uses, words->word[2]);
	if (use >= 0)
		return use;
	if (kstrtou64(words->word[2], 16, &exclude))
		return etmx_fail(unit, -EINVAL,
				 "a range's third word is 0, 1, include, exclude or resource");
	return exclude ? RANGE_EXCLUDE : RANGE_INCLUDE;
}

static void stage_range(struct etmx_staged *staged, unsigned int n, u64 low, u64 high,
			enum range_use use)
{
	u64 *types = &staged->image.reg[TRCACATR + n];

	staged->image.reg[TRCACVR + n] = low;
	staged->image.reg[TRCACVR + n + 1] = high;
	/* Qualifiers may have been set first, on either half. */
	types[0] = types[0] ?: types[1];
	types[1] = types[0];

	unlink_range(staged, n);
	if (use == RANGE_RESOURCE)
		staged->resource_ranges |= BIT(n / 2);
	else
		staged->image.reg[TRCVIIECTLR] |= use == RANGE_EXCLUDE ? EXCLUDE_BIT(n) :
									 INCLUDE_BIT(n);
}

static int store_range(struct etmx_unit *unit, const struct etmx_file *file, const char *text)
{
	unsigned int n = chosen(unit);
	const u64 *ends = &unit->staged.image.reg[TRCACVR + n];
	struct etmx_words words;
	u64 low, high;
	int use, ret;

	if (etmx_split(unit, text, 2, 3, &words) || etmx_parse(unit, words.word[0], 16, &low) ||
	    etmx_parse(unit, words.word[1], 16, &high))
		return -EINVAL;
	use = parse_range_use(unit, &words);
	if (use < 0)
		return use;

	ret = check_range_roles(unit);
	if (!ret && words.count == 2 && low == ends[0] && high == ends[1])
		return 0;
	if (low > high)
		return etmx_fail(unit, -EINVAL, "a range's lower address comes first");
	ret = ret ?: etmx_check_value(&unit->caps, TRCACVR + n, low, &unit->last_error);
	ret = ret ?: etmx_check_value(&unit->caps, TRCACVR + n + 1, high, &unit->last_error);
	if (ret)
		return ret;

	/* "0 0" is how an unused range reads, so it is also how to get one. */
	if (!high)
		return set_clear(unit, file, n);
	stage_range(&unit->staged, n, low, high, use);
	return 0;
}

static int set_qualifier(struct etmx_unit *unit, const struct etmx_file *file, u64 value)
{
	u64 *types = &unit->staged.image.reg[TRCACATR];
	unsigned int n = chosen(unit);
	int ret = etmx_set_field(unit, file, value);

	if (!ret && apparent_role(unit, n) == ROLE_RANGE)
		types[n ^ 1] = types[n];
	return ret;
}

/* Scripts exclude levels wholesale, including ones that no core has. */
static int set_levels(struct etmx_unit *unit, const struct etmx_file *file, u64 value)
{
	u32 absent = FIELD_GET(IDR3_EXLEVEL, ~unit->caps.idr[3]);

	return set_qualifier(unit, file, value & ~(u64)absent);
}

static int set_context(struct etmx_unit *unit, const struct etmx_file *file, u64 value)
{
	unsigned int count = max(etmx_count(&unit->caps, ETMX_CONTEXT_ID),
				 etmx_count(&unit->caps, ETMX_VMID));

	if (value >= count)
		return etmx_fail(
			unit, -EINVAL,
			"addr_context takes a context comparator's number, and this unit has %u",
			count);
	return set_qualifier(unit, file, value);
}

static ssize_t show_context_type(struct etmx_unit *unit, const struct etmx_file *file, char *text)
{
	u64 type;

	etmx_get_field(unit, file, &type);
	return sysfs_emit(text, "%s\n", context_types[type]);
}

static int store_context_type(struct etmx_unit *unit, const struct etmx_file *file,
			      const char *text)
{
	struct etmx_words words;
	u64 shown;
	int type;

	if (etmx_split(unit, text, 1, 1, &words))
		return -EINVAL;
	type = sysfs_match_string(context_types, words.word[0]);
	if (type < 0)
		return etmx_fail(unit, -EINVAL, "addr_ctxtype takes none, ctxid, vmid or all");
	etmx_get_field(unit, file, &shown);
	return type == shown ? 0 : set_qualifier(unit, file, type);
}

static ssize_t show_data_type(struct etmx_unit *unit, const struct etmx_file *file, char *text)
{
	return sysfs_emit(text, "instr\n");
}

static int store_data_type(struct etmx_unit *unit, const struct etmx_file *file, const char *text)
{
	struct etmx_words words;

	if (etmx_split(unit, text, 1, 1, &words) || strcmp(words.word[0], "instr") != 0)
		return etmx_fail(
			unit, -EINVAL,
			"addr_instdatatype takes only instr: A-profile cores trace no data");
	return 0;
}

static ssize_t show_view(struct etmx_unit *unit, const struct etmx_file *file, char *text)
{
	const u64 *reg = unit->staged.image.reg;
	unsigned int n = chosen(unit), low = n & ~1;
	enum role role = apparent_role(unit, n);
	enum range_use use = RANGE_RESOURCE;

	if (role == ROLE_UNUSED)
		return sysfs_emit(text, "addr_cmp[%u] unused\n", n);
	if (role != ROLE_RANGE)
		return sysfs_emit(text, "addr_cmp[%u] %s 0x%llx ctrl(0x%llx)\n", n,
				  role_names[role], reg[TRCACVR + n], reg[TRCACATR + n]);

	if (reg[TRCVIIECTLR] & EXCLUDE_BIT(n))
		use = RANGE_EXCLUDE;
	else if (reg[TRCVIIECTLR] & INCLUDE_BIT(n))
		use = RANGE_INCLUDE;
	return sysfs_emit(text, "addr_cmp[%u] range 0x%llx 0x%llx %s ctrl(0x%llx)\n", low,
			  reg[TRCACVR + low], reg[TRCACVR + low + 1], range_uses[use],
			  reg[TRCACATR + n]);
}

#define POINT(name, role)                                                \
	ETMX_RW(name, .get = get_point, .set = set_point, .arg = (role), \
		.flags = ETMX_HOLDS_ADDRESS)

struct etmx_file etm4_address_files[] = {
	ETMX_INDEX(addr_idx, ETMX_ADDRESS),
	POINT(addr_single, ROLE_SINGLE),
	POINT(addr_start, ROLE_START),
	POINT(addr_stop, ROLE_STOP),
	ETMX_RW(addr_range, .show = show_range, .store = store_range, .flags = ETMX_HOLDS_ADDRESS),
	ETMX_WO(addr_clear, .set = set_clear),
	ETMX_RO(addr_cmp_view, .show = show_view, .flags = ETMX_HOLDS_ADDRESS),
	ETMX_RW(addr_instdatatype, .show = show_data_type, .store = store_data_type),
	ETMX_FIELD(addr_ctxtype, TRCACATR, ACATR_CONTEXTTYPE, .show = show_context_type,
		   .store = store_context_type, .flags = ETMX_INDEXED),
	ETMX_FIELD(addr_context, TRCACATR, ACATR_CONTEXT, .set = set_context,
		   .flags = ETMX_INDEXED),
	ETMX_FIELD(addr_exlevel_s_ns, TRCACATR, ACATR_EXLEVEL, .set = set_levels,
		   .flags = ETMX_INDEXED | ETMX_STRICT | ETMX_C_NUMBER),
	{},
};
