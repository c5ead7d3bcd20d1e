// SPDX-License-Identifier: GPL-2.0
/*
 * A PTM's or an ETMv3.5's comparators, counters, sequencer and TraceEnable. Each instruction takes
 * one cycle. A range is high for all of a block's cycles, and a single address for its last.
 */
#include "etm3.h"

/* The output of every resource in one cycle. */
struct signals {
	bool high[RESOURCE_COUNT];
	/* The comparators again, a bit each. */
	uint32_t addresses;
	uint32_t ranges;
};

static bool event(const struct etm3 *etm, const struct signals *signals, uint32_t offset)
{
	/* Each function's result, by A + 2 * B. */
	static const uint8_t results[] = { 0xa, 0x5, 0x8, 0x4, 0x1, 0xe, 0xd, 0x7 };
	uint32_t value = etm3_reg(etm, offset);

	return bit(results[bits(value, 16, 14)],
		   signals->high[bits(value, 6, 0)] + 2 * signals->high[bits(value, 13, 7)]);
}

/* The CPU is always in Non-secure state. */
static bool suits_mode(const struct etm3 *etm, uint32_t type, bool is_user)
{
	if (!etm->core->has_os_lock)
		return bits(type, 11, 10) != 2;
	return bit(type, 13) ? bit(type, 11) == is_user : !bit(type, 11);
}

static bool qualifies(const struct etm3 *etm, const struct signals *signals, unsigned int n,
		      const struct etm3_block *block)
{
	/* Fetched, run, passed or failed; or else a data access. */
	enum { FETCHED, RUN, PASSED, FAILED };
	uint32_t type = etm3_reg(etm, ETMACTR + 4 * n);
	unsigned int access = etm3_is_ptm(etm) ? RUN : bits(type, 2, 0);

	return (access <= RUN || access == (etm->unit.announced.has_passed ? PASSED : FAILED)) &&
	       !(block->is_cancelled && bit(type, 7)) &&
	       suits_mode(etm, type, !block->context.el) &&
	       (!bits(type, 9, 8) || signals->high[RESOURCE_CONTEXT_ID]) &&
	       (!bit(type, 15) || signals->high[RESOURCE_VMID]);
}

/* A range does not include its upper address. */
static void match_addresses(const struct etm3 *etm, struct signals *signals,
			    const struct etm3_block *block)
{
	uint32_t first = block->first & ~1U, last = block->last & ~1U;

	for (unsigned int n = 0; n < ETM3_ADDRESSES; n++) {
		uint32_t address = etm3_reg(etm, ETMACVR + 4 * n);

		if (address > last || !qualifies(etm, signals, n, block))
			continue;
		signals->addresses |= (address >= first) << n;
		if (n % 2 || first >= etm3_reg(etm, ETMACVR + 4 * (n + 1)))
			continue;
		signals->ranges |= 1 << n / 2;
		signals->high[RESOURCE_RANGE + n / 2] = true;
	}
}

static void match_context(const struct etm3 *etm, struct signals *signals,
			  struct cpu_context context)
{
	const struct unit_options *options = &etm->unit.options;

	signals->high[RESOURCE_ALWAYS] = true;
	signals->high[RESOURCE_NON_SECURE] = true;
	signals->high[RESOURCE_CONTEXT_ID] = !((etm3_reg(etm, ETMCIDCVR) ^ context.id) &
					       ~etm3_reg(etm, ETMCIDCMR));
	signals->high[RESOURCE_VMID] = etm3_reg(etm, ETMVMIDCVR) == options->vmid;
	for (unsigned int n = 0; options->input && n < ETM3_SELECTED_INPUTS; n++)
		signals->high[RESOURCE_SELECTED_INPUT + n] =
			bits(etm3_reg(etm, ETMEXTINSELR) >> 8 * n, 7, 0) == options->input;
}

/* The block that starts trace, and the block that stops it, are both inside. */
static bool step_start_stop(struct etm3 *etm, const struct signals *signals)
{
	uint32_t points = etm3_reg(etm, ETMTSSCR), *status = &etm->regs[ETMSR / 4];
	bool started;

	if (signals->addresses & points)
		*status |= 1 << SR_STARTED;
	started = bit(*status, SR_STARTED);
	if (signals->addresses & bits(points, 31, 16))
		*status &= ~(1 << SR_STARTED);
	return started;
}

static void step_counters(struct etm3 *etm, const struct signals *signals)
{
	for (uint32_t at = 0; at < 4 * ETM3_COUNTERS; at += 4) {
		uint32_t *value = &etm->regs[(ETMCNTVR + at) / 4];

		if (event(etm, signals, ETMCNTRLDEVR + at))
			*value = etm3_reg(etm, ETMCNTRLDVR + at);
		else if (*value && event(etm, signals, ETMCNTENR + at))
			--*value;
	}
}

/* It stays where it is if both ways out are open. */
static void step_sequencer(struct etm3 *etm, const struct signals *signals)
{
	static const uint32_t to_next[] = { ETMSQ12EVR, ETMSQ23EVR, ETMSQ31EVR };
	static const uint32_t to_previous[] = { ETMSQ13EVR, ETMSQ21EVR, ETMSQ32EVR };
	uint32_t state = etm3_reg(etm, ETMSQR) % ETM3_STATES;

	etm->regs[ETMSQR / 4] = (state + ETM3_STATES + event(etm, signals, to_next[state]) -
				 event(etm, signals, to_previous[state])) %
				ETM3_STATES;
}

/* Counters and the sequencer show a change from the next cycle. */
static void run_cycle(struct etm3 *etm, struct signals *signals, struct etm3_verdict *verdict)
{
	for (unsigned int n = 0; n < ETM3_COUNTERS; n++)
		signals->high[RESOURCE_COUNTER + n] = !etm3_reg(etm, ETMCNTVR + 4 * n);
	for (unsigned int n = 0; n < ETM3_STATES; n++)
		signals->high[RESOURCE_STATE + n] = etm3_reg(etm, ETMSQR) == n;

	verdict->traced |= event(etm, signals, ETMTEEVR);
	verdict->timestamp |= event(etm, signals, ETMTSEVR);
	if (!bit(etm3_reg(etm, ETMSR), SR_TRIGGERED) && event(etm, signals, ETMTRIGGER)) {
		etm->regs[ETMSR / 4] |= 1 << SR_TRIGGERED;
		verdict->trigger = true;
	}
	step_counters(etm, signals);
	step_sequencer(etm, signals);
}

struct etm3_verdict etm3_run_resources(struct etm3 *etm, const struct etm3_block *block)
{
	uint32_t control = etm3_reg(etm, ETMTECR1);
	struct etm3_verdict verdict = {};
	struct signals signals = {};
	bool is_chosen;

	match_context(etm, &signals, block->context);
	match_addresses(etm, &signals, block);
	signals.high[RESOURCE_STARTED] = step_start_stop(etm, &signals);
	for (unsigned int i = 1; i < block->instructions; i++)
		run_cycle(etm, &signals, &verdict);
	for (unsigned int n = 0; signals.addresses >> n; n++)
		signals.high[RESOURCE_ADDRESS + n] = bit(signals.addresses, n);
	run_cycle(etm, &signals, &verdict);

	is_chosen = (signals.ranges & control) || (signals.addresses & etm3_reg(etm, ETMTECR2));
	verdict.traced &= is_chosen != bit(control, 24) &&
			  (signals.high[RESOURCE_STARTED] || !bit(control, 25));
	return verdict;
}
