// SPDX-License-Identifier: GPL-2.0
/* What the architecture forbids. Hardware reports none of it: the trace just goes wrong. */
#include "image.h"

static int check_reference(const struct etmx_caps *caps, enum etmx_reg reg,
			   const struct etm4_reference *reference, struct etmx_problem *problem)
{
	u32 missing = reference->instances & ~caps->has.of[reference->resource];
	unsigned int pair = reference->event & EVENT_NUMBER;

	if ((reference->event & EVENT_PAIR) && (pair == 0 || pair >= ETMX_MAX_SELECTORS / 2))
		return etmx_refuse_reg(problem, reg, ".%s selects pair %u, which is reserved",
				       reference->field, pair);
	if (missing)
		return etmx_refuse_reg(problem, reg, ".%s selects %s %u, but this unit has %u",
				       reference->field, etmx_resource_name(reference->resource),
				       (unsigned int)__ffs64(missing),
				       etmx_count(caps, reference->resource));
	return 0;
}

static int check_inputs(const struct etmx_caps *caps, u32 value, struct etmx_problem *problem)
{
	unsigned int inputs = FIELD_GET(IDR5_NUMEXTIN, caps->idr[5]), n;

	for (n = 0; value; n++, value >>= 8)
		if ((value & 0xff) >= inputs)
			return etmx_refuse_reg(problem, TRCEXTINSELR,
					       ".SEL%u selects input %u, but this unit has %u", n,
					       value & 0xff, inputs);
	return 0;
}

static const char *reserved_encoding(const struct etmx_caps *caps, enum etmx_reg first, u64 value)
{
	u32 conditionals = FIELD_GET(CONFIGR_COND, value);
	u64 top = value >> caps->va_bits;

	if (first == TRCCONFIGR && conditionals > 3 && conditionals < 7)
		return ".COND is reserved: use 0 to 3, or 7";
	if (first == TRCCONFIGR && FIELD_GET(CONFIGR_QE, value) == 2)
		return ".QE is reserved: use 0, 1 or 3";
	if (first == TRCSYNCPR && value && (value < SYNCPR_MIN || value > SYNCPR_MAX))
		return ".PERIOD is reserved: use 0, or 0x8 to 0x14";
	if (first == TRCBBCTLR && value == BBCTLR_INCLUDE)
		return ".RANGE is empty in include mode: select a range, or clear bit 8";
	if (first == TRCRSCTLR && FIELD_GET(RSCTLR_GROUP, value) > GROUP_VMIDS)
		return ".GROUP is reserved: use 0 to 7";
	if (first == TRCACVR && top && top != ~0ULL >> caps->va_bits)
		return ".ADDRESS is no virtual address: its top bits must be all 0 or all 1";
	if (first == TRCVISSCTLR && (FIELD_GET(VISSCTLR_STOP, value) & value))
		return ".START and .STOP share a comparator";
	return NULL;
}

int etm4_check_value(const struct etmx_caps *caps, enum etmx_reg reg, u64 value,
		     struct etmx_problem *problem)
{
	const char *reserved = reserved_encoding(caps, etmx_bank_of(reg)->first, value);
	struct etm4_reference references[ETMX_MAX_REFERENCES];
	unsigned int count = etm4_references(reg, value, references), i;
	u32 min_threshold = FIELD_GET(IDR3_CCITMIN, caps->idr[3]);
	u32 last_pe = FIELD_GET(IDR3_NUMPROC_HIGH, caps->idr[3]) << 3 |
		      FIELD_GET(IDR3_NUMPROC_LOW, caps->idr[3]);
	int ret = 0;

	for (i = 0; !ret && i < count; i++)
		ret = check_reference(caps, reg, &references[i], problem);
	if (ret)
		return ret;

	if (reserved)
		return etmx_refuse_reg(problem, reg, "%s", reserved);
	if (reg == TRCCCCTLR && value && value < min_threshold)
		return etmx_refuse_reg(problem, reg,
				       ".THRESHOLD is under this unit's minimum, 0x%x",
				       min_threshold);
	if (reg == TRCPROCSELR && value > last_pe)
		return etmx_refuse_reg(problem, reg, ".PROCSEL is over this unit's last, 0x%x",
				       last_pe);
	return reg == TRCEXTINSELR ? check_inputs(caps, value, problem) : 0;
}

static int check_pairs(const struct etmx_image *image, enum etmx_reg reg,
		       struct etmx_problem *problem)
{
	struct etm4_reference references[ETMX_MAX_REFERENCES];
	unsigned int i = etm4_references(reg, image->reg[reg], references);

	while (i--) {
		enum etmx_reg a = TRCRSCTLR + 2 * (references[i].event & EVENT_NUMBER);
		bool pair_inverted, a_inverted, b_inverted;

		if (!(references[i].event & EVENT_PAIR))
			continue;
		pair_inverted = image->reg[a] & RSCTLR_PAIRINV;
		a_inverted = image->reg[a] & RSCTLR_INV;
		b_inverted = image->reg[a + 1] & RSCTLR_INV;
		if (a_inverted == pair_inverted && b_inverted != pair_inverted)
			return etmx_refuse_reg(
				problem, a,
				".INV, its PAIRINV and the next selector's INV are a reserved combination: swap the two selectors");
	}
	return 0;
}

/* Everything but the order of start and stop comparators, which activation sees to. */
int etm4_check_image(const struct etmx_caps *caps, const struct etmx_image *image,
		     const struct etmx_resources *used, struct etmx_problem *problem)
{
	enum etmx_reg reg;
	unsigned int n;

	etmx_for_each_reg(reg, used)
		if (etmx_check_value(caps, reg, image->reg[reg], problem) ||
		    check_pairs(image, reg, problem))
			return -EINVAL;
	for (n = 0; n < etmx_count(caps, ETMX_RANGE); n++)
		if ((used->of[ETMX_RANGE] & BIT(n)) &&
		    etmx_check_range(image, TRCACVR, TRCACATR, 2 * n, problem))
			return -EINVAL;
	return 0;
}
