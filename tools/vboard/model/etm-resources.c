// SPDX-License-Identifier: GPL-2.0
/*
 * Comparators, counters, the sequencer and ViewInst. Each instruction takes one cycle, or a
 * wide T32 one two.
 */
#include "etm.h"

/* The output of every resource in one cycle, a bit each. */
struct signals {
	uint16_t group[GROUP_COUNT];
	/* Not outputs: which counters counted down, and whether any other state changed. */
	uint8_t counted;
	bool moved;
};

static uint16_t match_contexts(const struct etm *etm, enum resource_group group, uint32_t values,
			       uint32_t control, uint32_t actual)
{
	uint16_t matches = 0;

	for (unsigned int n = 0; etm->used[group] >> n; n++)
		if (!((etm_reg64(etm, values + 8 * n) ^ actual) &
		      ~etm_ignored_bytes(etm, control, n)))
			matches |= 1 << n;
	return matches;
}

static struct signals block_signals(const struct etm *etm)
{
	const struct cpu_context *context = &etm->flow.context;
	struct signals signals = {};

	signals.group[GROUP_CONTEXT_IDS] = match_contexts(etm, GROUP_CONTEXT_IDS, CIDCVR, CIDCCTLR,
							  context->id);
	if (etm->used[GROUP_VMIDS] && etm_sees_vmid(etm))
		signals.group[GROUP_VMIDS] = match_contexts(etm, GROUP_VMIDS, VMIDCVR, VMIDCCTLR,
							    context->vmid);
	for (unsigned int n = 0; etm->used[GROUP_INPUTS] >> n; n++)
		if (etm->unit.options.input && etm_input(etm, n) == etm->unit.options.input)
			signals.group[GROUP_INPUTS] |= 1 << n;
	return signals;
}

static bool qualifies(const struct etm *etm, const struct signals *signals, unsigned int n)
{
	uint32_t type = etm_reg(etm, ACATR + 8 * n);
	unsigned int comparator = bits(type, 6, 4);

	return !bit(type, 12 + etm->flow.context.el) &&
	       (!bit(type, 2) || bit(signals->group[GROUP_CONTEXT_IDS], comparator)) &&
	       (!bit(type, 3) || bit(signals->group[GROUP_VMIDS], comparator));
}

static void match_addresses(const struct etm *etm, struct signals *signals, uint64_t pc)
{
	signals->group[GROUP_ADDRESSES] = 0;
	signals->group[GROUP_RANGES] = 0;
	for (unsigned int n = 0; etm->used_comparators >> n; n++) {
		uint64_t address = etm_reg64(etm, ACVR + 8 * n);

		if (pc < address || !qualifies(etm, signals, n))
			continue;
		if (pc == address)
			signals->group[GROUP_ADDRESSES] |= 1 << n;
		if (n % 2 == 0 && pc <= etm_reg64(etm, ACVR + 8 * (n + 1)))
			signals->group[GROUP_RANGES] |= 1 << n / 2;
	}
}

static bool selector(const struct etm *etm, const struct signals *signals, unsigned int n)
{
	uint32_t control = etm_reg(etm, RSCTLR + 4 * n);

	if (n < 2)
		return n;
	return !!(signals->group[bits(control, 18, 16)] & control) != bit(control, 20);
}

static bool event(const struct etm *etm, const struct signals *signals, uint8_t select)
{
	unsigned int pair = 2 * bits(select, 3, 0);

	if (!bit(select, 7))
		return selector(etm, signals, bits(select, 4, 0));
	return (selector(etm, signals, pair) && selector(etm, signals, pair + 1)) !=
	       bit(etm_reg(etm, RSCTLR + 4 * pair), 21);
}

static void step_single_shots(struct etm *etm, struct signals *signals)
{
	signals->group[GROUP_SINGLE_SHOTS] = 0;
	for (unsigned int n = 0; etm->used[GROUP_SINGLE_SHOTS] >> n; n++) {
		uint32_t control = etm_reg(etm, SSCCR + 4 * n);
		uint32_t *status = &etm->regs[SSCSR / 4 + n];
		bool hit = (signals->group[GROUP_ADDRESSES] & control) ||
			   (signals->group[GROUP_RANGES] & bits(control, 23, 16));

		if (hit && bit(etm->used[GROUP_SINGLE_SHOTS], n) &&
		    (bit(control, 24) || !(*status & SSCSR_FIRED))) {
			signals->moved |= !(*status & SSCSR_FIRED);
			*status |= SSCSR_FIRED;
			signals->group[GROUP_SINGLE_SHOTS] |= 1 << n;
		}
	}
}

static bool counts(const struct etm *etm, const struct signals *signals, unsigned int n)
{
	uint32_t control = etm_reg(etm, CNTCTLR + 4 * n);

	/* A reduced-function counter 0 counts every cycle. */
	if (n == 0 && bit(etm->core->idr[5], 31))
		return true;
	return event(etm, signals, control);
}

static bool reload_requested(const struct etm *etm, const struct signals *signals, unsigned int n)
{
	return event(etm, signals, etm_reg(etm, CNTCTLR + 4 * n) >> 8);
}

static bool reloads_itself(const struct etm *etm, unsigned int n)
{
	return bit(etm_reg(etm, CNTCTLR + 4 * n), 16) || (n == 0 && bit(etm->core->idr[5], 31));
}

static bool counts_or_chains(const struct etm *etm, const struct signals *signals, unsigned int n)
{
	if (n % 2 && bit(etm_reg(etm, CNTCTLR + 4 * n), 17) &&
	    (reload_requested(etm, signals, n - 1) ||
	     (reloads_itself(etm, n - 1) && bit(signals->group[GROUP_COUNTERS_SEQUENCER], n - 1))))
		return true;
	return counts(etm, signals, n);
}

/* A plain counter is high while at zero; a self-reloading one pulses as it reloads. */
static void show_counters(const struct etm *etm, struct signals *signals)
{
	uint16_t *high = &signals->group[GROUP_COUNTERS_SEQUENCER];
	unsigned int used = bits(etm->used[GROUP_COUNTERS_SEQUENCER], 3, 0);

	for (unsigned int n = 0; used >> n; n++)
		if (!etm_reg(etm, CNTVR + 4 * n) && !reloads_itself(etm, n))
			*high |= 1 << n;
	for (unsigned int n = 0; used >> n; n++)
		if (!etm_reg(etm, CNTVR + 4 * n) && counts_or_chains(etm, signals, n) &&
		    !reload_requested(etm, signals, n))
			*high |= 1 << n;
}

static void step_counters(struct etm *etm, struct signals *signals)
{
	unsigned int used = bits(etm->used[GROUP_COUNTERS_SEQUENCER], 3, 0);

	for (unsigned int n = 0; used >> n; n++) {
		uint32_t *value = &etm->regs[CNTVR / 4 + n];
		bool count = counts_or_chains(etm, signals, n);

		if (!bit(used, n))
			continue;
		if (reload_requested(etm, signals, n) ||
		    (count && !*value && reloads_itself(etm, n))) {
			signals->moved |= *value != etm_reg(etm, CNTRLDVR + 4 * n);
			*value = etm_reg(etm, CNTRLDVR + 4 * n);
		} else if (count && *value) {
			signals->counted |= 1 << n;
			--*value;
		}
	}
}

static bool moves(const struct etm *etm, const struct signals *signals, unsigned int n, bool back)
{
	return event(etm, signals, etm_reg(etm, SEQEVR + 4 * n) >> (back ? 8 : 0));
}

/* States that are passed through show in this cycle, the final one from the next. */
static void step_sequencer(struct etm *etm, struct signals *signals)
{
	unsigned int state = bits(etm_reg(etm, SEQSTR), 1, 0), passed = 0;

	if (!(etm->used[GROUP_COUNTERS_SEQUENCER] >> 4))
		return;

	if (event(etm, signals, etm_reg(etm, SEQRSTEVR))) {
		state = 0;
	} else {
		while (state < 3 && moves(etm, signals, state, false))
			passed |= 0x10 << state++;
		while (state > 0 && moves(etm, signals, state - 1, true) &&
		       !moves(etm, signals, state - 1, false))
			passed |= 0x10 << state--;
	}
	signals->group[GROUP_COUNTERS_SEQUENCER] |= passed;
	signals->moved |= etm->regs[SEQSTR / 4] != state;
	etm->regs[SEQSTR / 4] = state;
}

static void step_triggers(struct etm *etm, struct signals *signals, struct etm_verdict *verdict)
{
	signals->group[GROUP_COUNTERS_SEQUENCER] = 0x10 << bits(etm_reg(etm, SEQSTR), 1, 0);
	signals->counted = 0;
	signals->moved = false;
	step_single_shots(etm, signals);
	show_counters(etm, signals);
	step_sequencer(etm, signals);
	step_counters(etm, signals);

	for (unsigned int n = 0; n < etm->has.events; n++)
		verdict->events |= event(etm, signals, etm_reg(etm, EVENTCTL0R) >> 8 * n) << n;
	if (etm_configured(etm, CONFIG_TIMESTAMPS))
		verdict->timestamp |= event(etm, signals, etm_reg(etm, TSCTLR));
}

/* The precise part of ViewInst. The start and the stop instruction are both inside. */
static bool step_filters(struct etm *etm, const struct signals *signals)
{
	uint32_t points = etm_reg(etm, VISSCTLR), ranges = etm_reg(etm, VIIECTLR);
	uint32_t *control = &etm->regs[VICTLR / 4];
	bool started;

	if (signals->group[GROUP_ADDRESSES] & points)
		*control |= VICTLR_STARTED;
	started = *control & VICTLR_STARTED;
	if (signals->group[GROUP_ADDRESSES] & bits(points, 31, 16))
		*control &= ~VICTLR_STARTED;

	return started && !bit(*control, 20 + etm->flow.context.el) &&
	       (!bits(ranges, 7, 0) || (signals->group[GROUP_RANGES] & bits(ranges, 7, 0))) &&
	       !(signals->group[GROUP_RANGES] & bits(ranges, 23, 16));
}

static bool delayed(struct etm *etm, bool high)
{
	struct etm_flow *flow = &etm->flow;

	if (!flow->has_history)
		flow->event_history = high ? UINT32_MAX : 0;
	flow->has_history = true;
	flow->event_history = flow->event_history << 1 | high;
	return bit(flow->event_history, etm->unit.options.delay);
}

/* Whether some comparator's output may change between @start and @end. */
static bool has_edge(const struct etm *etm, uint64_t start, uint64_t end)
{
	for (unsigned int n = 0; etm->used_comparators >> (n & ~1); n++)
		if (etm_reg64(etm, ACVR + 8 * n) - start < end - start)
			return true;
	return false;
}

/*
 * With the same inputs, a cycle that only counted is repeated until a counter is at zero.
 * Does up to @most such repeats at once, and returns how many.
 */
static uint64_t repeat_cycle(struct etm *etm, const struct signals *signals, uint64_t most)
{
	uint32_t *counters = &etm->regs[CNTVR / 4];

	if (signals->moved)
		return 0;
	for (unsigned int n = 0; signals->counted >> n; n++)
		if (bit(signals->counted, n) && counters[n] < most)
			most = counters[n];
	for (unsigned int n = 0; signals->counted >> n; n++)
		if (bit(signals->counted, n))
			counters[n] -= most;
	return most;
}

/* Runs the instructions from @start up to @end. If one of them is wanted, all are traced. */
struct etm_verdict etm_run_resources(struct etm *etm, uint64_t start, uint64_t end)
{
	struct signals signals = block_signals(etm);
	struct etm_verdict verdict = {};
	bool passed = false, opened = false, both = false, late;
	bool is_uniform = !has_edge(etm, start, end);
	uint64_t stride = etm_stride(etm);

	for (uint64_t pc = start; pc < end; pc += stride) {
		bool filters, open;

		match_addresses(etm, &signals, pc);
		if (etm->has_triggers)
			step_triggers(etm, &signals, &verdict);
		filters = step_filters(etm, &signals);
		open = event(etm, &signals, etm_reg(etm, VICTLR));
		passed |= filters;
		opened |= open;
		both |= filters && open;
		if (is_uniform)
			pc += stride * repeat_cycle(etm, &signals, (end - pc) / stride - 1);
	}
	late = delayed(etm, opened);
	verdict.traced = etm->unit.options.delay ? passed && late : both;
	return verdict;
}

bool etm_broadcasts(const struct etm *etm, uint64_t pc)
{
	uint32_t control = etm_reg(etm, BBCTLR);
	struct signals signals;

	if (!etm_configured(etm, CONFIG_BROADCAST))
		return false;

	signals = block_signals(etm);
	match_addresses(etm, &signals, pc);
	return !!(signals.group[GROUP_RANGES] & bits(control, 7, 0)) == bit(control, 8);
}
