// SPDX-License-Identifier: GPL-2.0
/*
 * A unit may honour a request for a timestamp even while its filters are closed, and a
 * counter that ran on would then push the wanted trace out of the buffer. No resource
 * shows whether the filters are open, so this builds their likeness from what is spare.
 *
 * The counter runs only inside a trigger's window. At zero it waits until the address
 * filters pass, asks, and reloads. The sequencer passes through a state of its own as
 * a window opens or closes, which asks too.
 */
#include "selector.h"

/* This adds a few percent to the trace. */
#define PERIOD_CYCLES 512
#define BY	      "timestamps"

#define ACATR_EXCLUDE_EL(el) BIT(12 + (el))

struct planner {
	struct compiler compiler;
	struct etmx_resources used;
	/* The ViewInst event. */
	u8 gate;
	/* The event that the counter counts. */
	u8 counts;
	/* The state that is passed through, as a bit; or 0. */
	u32 edge;
	/* If the window must be true for a request, instead of for counting; or ALWAYS. */
	u32 window;
};

static bool has_spare(const struct planner *planner, enum etmx_resource resource)
{
	return budget_spare(&planner->compiler.budget, resource);
}

/* How many steps the sequencer has, if it only goes forward from the start; else all of them. */
static unsigned int steps_taken(const u64 *reg)
{
	unsigned int steps = 0;

	if (reg[TRCSEQRSTEVR] || reg[TRCSEQSTR])
		return ETMX_TRANSITIONS;
	for (unsigned int n = 0; n < ETMX_TRANSITIONS; n++) {
		if (!reg[TRCSEQEVR + n])
			continue;
		if (n != steps++ || (reg[TRCSEQEVR + n] & SEQEVR_BACK))
			return ETMX_TRANSITIONS;
	}
	return steps;
}

static bool is_on_states(u64 condition)
{
	return (condition & RSCTLR_STATES) && (condition & ~RSCTLR_STATES) == in_states(0);
}

/* The states in which alone the gate can be open; 0 if it is not so. */
static u32 gate_states(const struct planner *planner)
{
	unsigned int n = FIELD_GET(EVENT_NUMBER, planner->gate);
	bool is_pair = planner->gate & EVENT_PAIR;
	u64 first = planner->compiler.reg[TRCRSCTLR + (is_pair ? 2 * n % ETMX_MAX_SELECTORS : n)];

	return is_on_states(first) ? FIELD_GET(RSCTLR_STATES, first) : 0;
}

/* As for --nth and --once, whose one window ends in a state that nothing selects. */
static bool follow_last_window(struct planner *planner, unsigned int steps)
{
	u64 *reg = planner->compiler.reg;

	if (!gate_states(planner) || (planner->used.of[ETMX_STATE] & BIT(steps)))
		return false;
	if (steps < ETMX_TRANSITIONS) {
		reg[TRCSEQEVR + steps] = EVENT_ALWAYS;
		planner->edge = BIT(steps);
	}
	return true;
}

/* A step forward wins over a step back, so the sequencer falls back only once the gate shuts. */
static void follow_gate(struct planner *planner)
{
	u64 *reg = planner->compiler.reg;

	reg[TRCSEQEVR] = planner->gate | FIELD_PREP(SEQEVR_BACK, EVENT_ALWAYS);
	reg[TRCSEQEVR + 1] = reg[TRCSEQEVR];
	planner->edge = BIT(1);
}

static u8 when_any_point(struct compiler *compiler, u32 points)
{
	return points ? when(compiler, any_of(GROUP_ADDRESSES, points), BY) : EVENT_NEVER;
}

/* The sequencer's last state, @open, comes to mean that the start/stop switch is on. */
static void follow_switch(struct planner *planner, unsigned int open)
{
	struct compiler *compiler = &planner->compiler;
	u64 *reg = compiler->reg;
	u32 starts = FIELD_GET(VISSCTLR_START, reg[TRCVISSCTLR]);
	u32 stops = FIELD_GET(VISSCTLR_STOP, reg[TRCVISSCTLR]);
	bool is_only_gate = planner->gate == EVENT_ALWAYS ||
			    (!(planner->gate & EVENT_PAIR) && gate_states(planner) == BIT(open));
	unsigned int shut = is_only_gate && open + 2 <= ETMX_TRANSITIONS ? open + 2 : open + 1;
	u64 step;

	for (unsigned int n = 0; n < ETMX_MAX_SELECTORS; n++)
		if (FIELD_GET(RSCTLR_GROUP, reg[TRCRSCTLR + n]) == GROUP_COUNTERS_STATES &&
		    (FIELD_GET(RSCTLR_STATES, reg[TRCRSCTLR + n]) & BIT(open)))
			reg[TRCRSCTLR + n] |= FIELD_PREP(RSCTLR_STATES, GENMASK(shut, open));

	if (stops && has_spare(planner, ETMX_SINGLE_SHOT))
		step = when(compiler, add_stop_pulse(compiler, true, BY), BY);
	else
		step = when_any_point(compiler, stops);
	step |= FIELD_PREP(SEQEVR_BACK, when_any_point(compiler, starts));
	for (unsigned int n = open; n < shut; n++)
		reg[TRCSEQEVR + n] = step;
	if (!open && starts && !(reg[TRCVICTLR] & VICTLR_SSSTATUS))
		reg[TRCSEQSTR] = shut;

	if (shut == open + 2) {
		planner->edge = BIT(open + 1);
		planner->counts = when(compiler, in_states(BIT(open)), BY);
	} else {
		planner->window = in_states(BIT(open));
	}
}

/* Returns false if requests could go on for good after a window has closed. */
static bool follow_windows(struct planner *planner)
{
	const u64 *reg = planner->compiler.reg;
	unsigned int steps = has_spare(planner, ETMX_TRANSITION) ? steps_taken(reg) :
								   ETMX_TRANSITIONS;

	if (follow_last_window(planner, steps))
		return true;
	if (reg[TRCVIPCSSCTLR] || (reg[TRCVISSCTLR] && steps == ETMX_TRANSITIONS))
		return false;
	if (reg[TRCVISSCTLR])
		follow_switch(planner, steps);
	else if (!steps && planner->gate != EVENT_ALWAYS && !planner->used.of[ETMX_STATE])
		follow_gate(planner);
	return true;
}

/* The bits of an address comparator's type that leave out the levels that are, or are not, @traced. */
static u64 without_levels(const struct planner *planner, bool traced)
{
	const unsigned int levels[] = { 0, planner->compiler.budget.caps->kernel_el };
	u64 type = 0;

	for (size_t i = 0; i < ARRAY_SIZE(levels); i++)
		if (!(planner->compiler.reg[TRCVICTLR] & VICTLR_EXCLUDE_EL(levels[i])) == traced)
			type |= ACATR_EXCLUDE_EL(levels[i]);
	return type;
}

/* Returns the bit of a range that is all the code of the levels that are not traced; or 0. */
static u32 add_untraced_levels(struct planner *planner)
{
	u32 spare = budget_spare(&planner->compiler.budget, ETMX_ADDRESS);
	u64 *reg = planner->compiler.reg;
	unsigned int n;

	if (!without_levels(planner, false) || !(spare & (spare >> 1) & EVEN_INSTANCES))
		return 0;
	n = budget_take_pair(&planner->compiler.budget, ETMX_ADDRESS, BY);
	reg[TRCACVR + n] = 0;
	reg[TRCACVR + n + 1] = ~0ULL;
	reg[TRCACATR + n] = without_levels(planner, true);
	reg[TRCACATR + n + 1] = reg[TRCACATR + n];
	return BIT(n / 2);
}

/* A range that only includes may as well leave out the levels that are not traced. */
static void narrow_includes(const struct planner *planner, const struct etmx_image *image,
			    u32 ranges)
{
	struct etmx_image others = *image;
	struct etmx_resources used;

	others.reg[TRCVIIECTLR] &= ~VIIECTLR_INCLUDE;
	etmx_find_used(planner->compiler.budget.caps, &others, &used);
	for (unsigned int n = 0; n < ETMX_MAX_ADDRESSES; n++)
		if ((ranges & BIT(n / 2)) && !(used.of[ETMX_ADDRESS] & 3U << (n & ~1U)))
			planner->compiler.reg[TRCACATR + n] |= without_levels(planner, false);
}

/* One selector cannot both include and exclude, so with both this is true a little too often. */
static u32 passes_addresses(struct planner *planner, const struct etmx_image *image)
{
	u32 included = FIELD_GET(VIIECTLR_INCLUDE, image->reg[TRCVIIECTLR]);
	u32 excluded = FIELD_GET(VIIECTLR_EXCLUDE, image->reg[TRCVIIECTLR]);

	if (included) {
		narrow_includes(planner, image, included);
		return any_of(GROUP_RANGES, included);
	}
	excluded |= add_untraced_levels(planner);
	return excluded ? any_of(GROUP_RANGES, excluded) | RSCTLR_INV : ALWAYS;
}

static bool add_requests(struct planner *planner, struct etmx_image *image)
{
	struct compiler *compiler = &planner->compiler;
	bool has_counter = has_spare(planner, ETMX_COUNTER);
	u32 due = in_states(planner->edge);
	unsigned int n = 0;
	u8 request;

	if (!has_counter && !planner->edge)
		return false;
	if (has_counter) {
		n = budget_take_last(&compiler->budget, ETMX_COUNTER, BY);
		due |= FIELD_PREP(RSCTLR_COUNTERS, BIT(n));
	}
	request = when_both(compiler, due, planner->window ?: passes_addresses(planner, image), BY);
	image->reg[TRCTSCTLR] = request;
	if (has_counter) {
		image->reg[TRCCNTCTLR + n] = planner->counts |
					     FIELD_PREP(CNTCTLR_RLDEVENT, request);
		image->reg[TRCCNTRLDVR + n] = PERIOD_CYCLES - 1;
		image->reg[TRCCNTVR + n] = 0;
	}
	return true;
}

static void begin_plan(struct planner *planner, const struct etmx_caps *caps,
		       struct etmx_image *image)
{
	static const enum etmx_resource handed_out[] = { ETMX_ADDRESS, ETMX_COUNTER, ETMX_SELECTOR,
							 ETMX_SINGLE_SHOT };
	u8 gate = image->reg[TRCVICTLR] & EVENT_MASK;

	*planner = (struct planner){ .compiler = { .reg = image->reg, .budget.caps = caps },
				     .gate = gate,
				     .counts = gate };
	etmx_find_used(caps, image, &planner->used);
	for (size_t i = 0; i < ARRAY_SIZE(handed_out); i++)
		planner->compiler.budget.of[handed_out[i]].taken = planner->used.of[handed_out[i]];

	/* Or when() might share one that is then handed out again. */
	for (unsigned int n = 0; n < ETMX_MAX_SELECTORS; n++)
		if (!(planner->used.of[ETMX_SELECTOR] & BIT(n)))
			image->reg[TRCRSCTLR + n] = 0;
}

void etm4_request_timestamps(const struct etmx_caps *caps, struct etmx_image *image)
{
	struct etmx_image planned = *image, active;
	struct etmx_problem problem;
	struct planner planner;

	if (image->reg[TRCTSCTLR])
		return;
	begin_plan(&planner, caps, &planned);
	if (planner.gate == EVENT_ALWAYS && !planner.used.of[ETMX_START_STOP] &&
	    !image->reg[TRCVIIECTLR] && !without_levels(&planner, false)) {
		etm4_add_timestamp_counter(caps, image, PERIOD_CYCLES - 1);
		return;
	}

	if (!follow_windows(&planner) || !add_requests(&planner, &planned) ||
	    budget_check(&planner.compiler.budget))
		return;
	active = planned;
	if (!etmx_activate_image(caps, &active, &planner.used, &problem))
		*image = planned;
}
