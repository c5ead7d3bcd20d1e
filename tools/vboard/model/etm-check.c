// SPDX-License-Identifier: GPL-2.0
/*
 * At enable: follows every reference from the always-used registers, noting
 * which resources take part and counting whatever the architecture forbids.
 */
#include <string.h>

#include "etm.h"

static void use_resources(struct etm *etm, enum resource_group group, uint32_t select,
			  uint32_t from);

static void require(struct etm *etm, bool legal, uint32_t offset)
{
	if (!legal && etm->checking)
		unit_violation(&etm->unit, VIOLATION_RESERVED, offset);
}

/* Junk and absent registers give 0, so that one mistake counts once. */
static uint64_t need(struct etm *etm, uint32_t offset)
{
	const struct etm_bank *bank = etm_find_bank(etm, offset);
	uint64_t value;
	bool first;

	if (!bank)
		return 0;

	first = etm->checking && !etm->needed[offset / 4];
	etm->needed[offset / 4] |= first;
	if (etm->junk[offset / 4] || etm->junk[(offset + bank->size - 4) / 4]) {
		if (first)
			unit_violation(&etm->unit, VIOLATION_JUNK, offset);
		return 0;
	}
	value = bank->size == 8 ? etm_reg64(etm, offset) : etm_reg(etm, offset);
	require(etm, !first || !(value & ~bank->bits), offset);
	return value & bank->bits;
}

static uint32_t use_selector(struct etm *etm, unsigned int n, uint32_t from)
{
	uint32_t offset = RSCTLR + 4 * n, control;

	require(etm, n < etm->has.selectors, from);
	control = need(etm, offset);
	require(etm, n % 2 == 0 || !bit(control, 21), offset);
	use_resources(etm, bits(control, 18, 16), bits(control, 15, 0), offset);
	return control;
}

static void use_event(struct etm *etm, uint8_t event, uint32_t from)
{
	unsigned int n = bits(event, 4, 0), inversions;
	uint32_t a, b;

	if (!bit(event, 7)) {
		use_selector(etm, n, from);
		return;
	}

	require(etm, n != 0, from);
	a = use_selector(etm, 2 * n, from);
	b = use_selector(etm, 2 * n + 1, from);
	inversions = bits(a, 21, 20) << 1 | bit(b, 20);
	require(etm, inversions != 1 && inversions != 6, RSCTLR + 8 * n);
}

static void use_two_events(struct etm *etm, uint32_t offset)
{
	uint32_t value = need(etm, offset);

	use_event(etm, bits(value, 7, 0), offset);
	use_event(etm, bits(value, 15, 8), offset);
}

static void use_context(struct etm *etm, uint32_t values, uint32_t control, unsigned int n)
{
	need(etm, control + 4 * (n / 4));
	require(etm, !(need(etm, values + 8 * n) & etm_ignored_bytes(etm, control, n)),
		values + 8 * n);
}

static void use_comparator(struct etm *etm, unsigned int n)
{
	uint32_t top = bits(need(etm, ACVR + 8 * n), 63, 48);
	uint32_t type = need(etm, ACATR + 8 * n);

	etm->used_comparators |= 1 << n;
	require(etm, top == 0 || top == 0xffff, ACVR + 8 * n);
	if (bit(type, 2))
		use_resources(etm, GROUP_CONTEXT_IDS, 1 << bits(type, 6, 4), ACATR + 8 * n);
	if (bit(type, 3))
		use_resources(etm, GROUP_VMIDS, 1 << bits(type, 6, 4), ACATR + 8 * n);
}

static void use_range(struct etm *etm, unsigned int n)
{
	uint32_t low = 16 * n, high = low + 8;

	use_comparator(etm, 2 * n);
	use_comparator(etm, 2 * n + 1);
	require(etm, need(etm, ACVR + low) <= need(etm, ACVR + high), ACVR + low);
	if (etm->checking && need(etm, ACATR + low) != need(etm, ACATR + high))
		unit_violation(&etm->unit, VIOLATION_RANGE_HALVES, ACATR + high);
}

static void use_counter(struct etm *etm, unsigned int n)
{
	uint32_t offset = CNTCTLR + 4 * n;

	need(etm, CNTVR + 4 * n);
	need(etm, CNTRLDVR + 4 * n);
	use_two_events(etm, offset);
	if (bit(need(etm, offset), 17)) {
		require(etm, n % 2, offset);
		use_resources(etm, GROUP_COUNTERS_SEQUENCER, 1 << (n & ~1), offset);
	}
}

static void use_sequencer(struct etm *etm)
{
	for (unsigned int n = 0; n < 3; n++)
		use_two_events(etm, SEQEVR + 4 * n);
	use_event(etm, need(etm, SEQRSTEVR), SEQRSTEVR);
	need(etm, SEQSTR);
}

static void use_single_shot(struct etm *etm, unsigned int n)
{
	uint32_t offset = SSCCR + 4 * n, control = need(etm, offset);

	need(etm, SSCSR + 4 * n);
	need(etm, SSPCICR + 4 * n);
	use_resources(etm, GROUP_ADDRESSES, bits(control, 15, 0), offset);
	use_resources(etm, GROUP_RANGES, bits(control, 23, 16), offset);
}

static void use_input(struct etm *etm, unsigned int n)
{
	if (etm_is_ete(etm))
		need(etm, EXTINSELR + 4 * n);
	else
		require(etm,
			bits(need(etm, EXTINSELR) >> 8 * n, 7, 0) < bits(etm->core->idr[5], 8, 0),
			EXTINSELR);
}

static void use_resource(struct etm *etm, enum resource_group group, unsigned int n)
{
	switch (group) {
	case GROUP_INPUTS:
		use_input(etm, n);
		break;
	case GROUP_COUNTERS_SEQUENCER:
		if (n < 4)
			use_counter(etm, n);
		else
			use_sequencer(etm);
		break;
	case GROUP_SINGLE_SHOTS:
		use_single_shot(etm, n);
		break;
	case GROUP_ADDRESSES:
		use_comparator(etm, n);
		break;
	case GROUP_RANGES:
		use_range(etm, n);
		break;
	case GROUP_CONTEXT_IDS:
		use_context(etm, CIDCVR, CIDCCTLR, n);
		break;
	case GROUP_VMIDS:
		use_context(etm, VMIDCVR, VMIDCCTLR, n);
		break;
	default:
		break;
	}
}

static void use_resources(struct etm *etm, enum resource_group group, uint32_t select,
			  uint32_t from)
{
	const struct etm_counts *has = &etm->has;
	const uint32_t present[GROUP_COUNT] = {
		ones(has->inputs),
		ones(has->pe_comparators),
		ones(has->counters) | ones(has->states) << 4,
		ones(has->single_shots),
		ones(has->addresses),
		ones(has->addresses / 2),
		ones(has->context_ids),
		ones(has->vmids),
	};

	require(etm, !(select & ~present[group]), from);
	select &= present[group] & ~etm->used[group];
	etm->used[group] |= select;
	for (unsigned int n = 0; n < 16; n++)
		if (bit(select, n))
			use_resource(etm, group, n);
}

static void check_start_stop(struct etm *etm)
{
	uint32_t control = need(etm, VISSCTLR);
	uint32_t starts = bits(control, 15, 0), stops = bits(control, 31, 16);
	int previous = -1;

	use_resources(etm, GROUP_ADDRESSES, starts | stops, VISSCTLR);
	require(etm, !(starts & stops), VISSCTLR);
	for (int n = 0; n < 16; n++) {
		if (!bit(starts | stops, n))
			continue;
		if (previous >= 0) {
			uint64_t before = need(etm, ACVR + 8 * previous);
			uint64_t here = need(etm, ACVR + 8 * n);

			if (here < before ||
			    (here == before && bit(starts, n) != bit(starts, previous)))
				unit_violation(&etm->unit, VIOLATION_UNORDERED, ACVR + 8 * n);
		}
		previous = n;
	}
}

static void check_features(struct etm *etm)
{
	uint32_t least_threshold = etm->core->least_threshold ?: bits(etm->core->idr[3], 11, 0);
	uint32_t config = need(etm, CONFIGR);

	require(etm, bits(config, 14, 13) != 2, CONFIGR);
	require(etm, bits(config, 10, 8) < 4 || bits(config, 10, 8) == 7, CONFIGR);
	if (bit(config, CONFIG_TIMESTAMPS))
		use_event(etm, need(etm, TSCTLR), TSCTLR);
	if (bit(config, CONFIG_CYCLES))
		require(etm, need(etm, CCCTLR) >= least_threshold, CCCTLR);
	if (bit(config, CONFIG_BROADCAST)) {
		require(etm, need(etm, BBCTLR) != 0x100, BBCTLR);
		use_resources(etm, GROUP_RANGES, bits(need(etm, BBCTLR), 7, 0), BBCTLR);
	}
	if (bit(config, CONFIG_Q_ELEMENTS))
		use_resources(etm, GROUP_RANGES, bits(need(etm, QCTLR), 7, 0), QCTLR);
}

/* A resource that nothing selects may hold anything. It still runs, and can be read back. */
static void use_unselected(struct etm *etm)
{
	for (unsigned int n = 0; n < etm->has.counters; n++)
		if (need(etm, CNTCTLR + 4 * n))
			use_resources(etm, GROUP_COUNTERS_SEQUENCER, 1 << n, 0);
	for (unsigned int n = 0; n < 3; n++)
		if (need(etm, SEQEVR + 4 * n))
			use_resources(etm, GROUP_COUNTERS_SEQUENCER, 0x10, 0);
	for (unsigned int n = 0; n < etm->has.single_shots; n++)
		if (need(etm, SSCCR + 4 * n))
			use_resources(etm, GROUP_SINGLE_SHOTS, 1 << n, 0);
}

void etm_check_programming(struct etm *etm)
{
	uint32_t sync, id, ranges;

	memcpy(etm->at_enable, etm->regs, sizeof(etm->regs));
	memset(etm->used, 0, sizeof(etm->used));
	memset(etm->needed, 0, sizeof(etm->needed));
	etm->used_comparators = 0;
	etm->checking = true;

	sync = need(etm, SYNCPR);
	require(etm, sync == 0 || (sync >= 8 && sync <= 20), SYNCPR);
	id = need(etm, TRACEIDR);
	require(etm, etm->junk[TRACEIDR / 4] || trbe_is_enabled(etm->trbe) || (id > 0 && id < 0x70),
		TRACEIDR);
	/* Where the power request is broken, so is the low-power override. */
	require(etm, !bit(need(etm, EVENTCTL1R), 12) || !etm->lacks_power_control, EVENTCTL1R);
	need(etm, RSR);
	need(etm, STALLCTLR);
	need(etm, VIPCSSCTLR);
	check_features(etm);
	check_start_stop(etm);
	ranges = need(etm, VIIECTLR);
	use_resources(etm, GROUP_RANGES, bits(ranges, 7, 0) | bits(ranges, 23, 16), VIIECTLR);
	use_event(etm, need(etm, VICTLR), VICTLR);
	for (unsigned int n = 0; n < etm->has.events; n++)
		use_event(etm, need(etm, EVENTCTL0R) >> 8 * n, EVENTCTL0R);

	etm->checking = false;
	use_unselected(etm);
}
