// SPDX-License-Identifier: GPL-2.0
/*
 * A PTM's or an ETMv3's triggers: the TraceEnable event, built from the sequencer and counters.
 *
 * Hardware acts on that event late. So the gate for call N opens once call N - 1 has ended, and
 * closes after its own end; the start and stop points cut the edges. Each step waits for a level,
 * not a pulse, so that none depends on how late.
 */
#include "etm3.h"

/* This adds a few percent to the trace. */
#define TIMESTAMP_CYCLES 512

/* A condition is an event of one resource: ETM3_A or ETM3_NOT_A. */
static u32 negated(u32 condition)
{
	return condition ^ FIELD_PREP(ETM3_EVENT_FUNCTION, ETM3_NOT_A);
}

static u32 both(u32 a, u32 b)
{
	unsigned int negations = !!(a & ETM3_EVENT_FUNCTION) + !!(b & ETM3_EVENT_FUNCTION);

	if (a == ETM3_ALWAYS || b == ETM3_ALWAYS)
		return a == ETM3_ALWAYS ? b : a;
	/* Only the first can be negated by itself. */
	if (b & ETM3_EVENT_FUNCTION)
		swap(a, b);
	return FIELD_PREP(ETM3_EVENT_FUNCTION, ETM3_A_AND_B + negations) |
	       FIELD_PREP(ETM3_EVENT_B, b) | FIELD_PREP(ETM3_EVENT_A, a);
}

/* Makes @event move the sequencer on, and returns the condition that it has. */
static u32 add_step(struct compiler *compiler, u32 event, const char *by)
{
	unsigned int n = budget_take(&compiler->budget, ETMX_TRANSITION, by);

	compiler->reg[n ? ETMSQ23EVR : ETMSQ12EVR] = event;
	return ETM3_IN_STATE + n + 1;
}

static void set_counter(u64 *reg, unsigned int n, u32 event, u16 value, u32 reload_event,
			u16 reload)
{
	reg[ETMCNTENR + n] = event;
	reg[ETMCNTVR + n] = value;
	reg[ETMCNTRLDEVR + n] = reload_event;
	reg[ETMCNTRLDVR + n] = reload;
}

/* Returns a condition that becomes true, and stays so, after @count of @event. */
static u32 add_count(struct compiler *compiler, u32 event, u16 count)
{
	unsigned int n = budget_take(&compiler->budget, ETMX_COUNTER, "--nth");

	set_counter(compiler->reg, n, event, count, ETM3_NEVER, count);
	return ETM3_AT_ZERO + n;
}

/* One counter measures out windows; the other counts them, and is at zero for one of them. */
static u32 add_strobe(struct compiler *compiler, const struct setting *strobe)
{
	unsigned int n;

	if (!strobe)
		return ETM3_ALWAYS;

	n = budget_take_pair(&compiler->budget, ETMX_COUNTER, "--strobe");
	set_counter(compiler->reg, n, ETM3_ALWAYS, strobe->number - 1, ETM3_AT_ZERO + n,
		    strobe->number - 1);
	set_counter(compiler->reg, n + 1, ETM3_AT_ZERO + n, 0,
		    both(ETM3_AT_ZERO + n, ETM3_AT_ZERO + n + 1), strobe->period - 1);
	return ETM3_AT_ZERO + n + 1;
}

static u32 add_nth_window(struct compiler *compiler, u16 nth)
{
	const struct setting *function = request_find(compiler->request, OPT_FUNCTION);
	/* Or an ETMv3's would stay high through a stall, and match again after an abort. */
	u32 exact = etm3_is_ptm(compiler->budget.caps) ? 0 : ETMACTR_EXACT;
	u32 entry = ETM3_AT_ADDRESS +
		    comparator_at(compiler, function->location.low, exact, "--nth");
	u32 open = add_step(compiler,
			    both(add_count(compiler, entry, nth - 1), negated(ETM3_STARTED)),
			    "--nth");

	add_step(compiler, both(add_count(compiler, entry, nth), negated(ETM3_STARTED)), "--nth");
	return open;
}

static u32 add_first_window(struct compiler *compiler, const char *by)
{
	add_step(compiler, ETM3_STARTED, by);
	return negated(add_step(compiler, negated(ETM3_STARTED), by));
}

int compile_trace_enable(struct compiler *compiler)
{
	const struct request *request = compiler->request;
	const struct setting *nth = request_find(request, OPT_NTH);
	u32 strobe = add_strobe(compiler, request_find(request, OPT_STROBE)), open = ETM3_ALWAYS;

	if (nth && nth->number > ETMCNTVR_VALUE)
		return fail("its counters go up to %llu; lower --nth", ETMCNTVR_VALUE);

	if (!after_is_a_start(request))
		request_for_each(after, request, OPT_AFTER)
			open = add_step(compiler,
					ETM3_AT_ADDRESS + comparator_at(compiler,
									after->location.low, 0,
									"--after"),
					"--after");
	/* A window takes both steps, so none can have come before. */
	if (nth && nth->number > 1)
		open = add_nth_window(compiler, nth->number);
	else if (nth || request_find(request, OPT_ONCE))
		open = add_first_window(compiler, nth ? "--nth" : "--once");
	compiler->reg[ETMTEEVR] = both(open, strobe);
	return 0;
}

/* The event that is true only while trace is on, or nearly; ETM3_NEVER if none can be made. */
static u32 while_tracing(const struct etmx_image *image)
{
	u32 control = image->reg[ETMTECR1], ranges = control & ETMTECR1_RANGES;
	u32 gate = image->reg[ETMTEEVR], filter = ETM3_ALWAYS;

	if (control & ETMTECR1_START_STOP)
		filter = ETM3_STARTED;
	else if (ranges && !(control & ETMTECR1_EXCLUDE))
		filter = ETM3_IN_RANGE + __ffs64(ranges);
	else if (__builtin_popcount(ranges) == 1)
		filter = negated(ETM3_IN_RANGE + __ffs64(ranges));
	else if (etm3_lists_addresses(image))
		return ETM3_NEVER;
	return FIELD_GET(ETM3_EVENT_FUNCTION, gate) <= ETM3_NOT_A ? both(gate, filter) : ETM3_NEVER;
}

/* A counter that ran on while trace is off could push the wanted trace out of the buffer. */
void etm3_request_timestamps(const struct etmx_caps *caps, struct etmx_image *image)
{
	u32 counts = while_tracing(image), spare;
	struct etmx_resources used;
	unsigned int n;

	etmx_find_used(caps, image, &used);
	spare = caps->has.of[ETMX_COUNTER] & ~used.of[ETMX_COUNTER];
	if (!spare || counts == ETM3_NEVER || image->reg[ETMTSEVR] != ETM3_NEVER)
		return;

	n = __ffs64(spare);
	set_counter(image->reg, n, counts, TIMESTAMP_CYCLES - 1, ETM3_AT_ZERO + n,
		    TIMESTAMP_CYCLES - 1);
	image->reg[ETMTSEVR] = ETM3_AT_ZERO + n;
}
