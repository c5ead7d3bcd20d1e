// SPDX-License-Identifier: GPL-2.0
/*
 * Triggers: the ViewInst event, built from the sequencer, counters and a single-shot.
 *
 * Hardware acts on that event some time late. So the gate for call N opens at
 * the return of call N - 1 and closes at its own, and the start and stop
 * points, which are exact, cut the edges.
 */
#include "selector.h"

static u32 counter_at_zero(unsigned int n)
{
	return any_of(GROUP_COUNTERS_STATES, BIT(n));
}

static u8 when_at(struct compiler *compiler, const struct setting *point, const char *by)
{
	return when(compiler,
		    any_of(GROUP_ADDRESSES, compile_point(compiler, point->location.low, by)), by);
}

void compile_events(struct compiler *compiler)
{
	request_for_each(event, compiler->request, OPT_EVENT) {
		unsigned int n = budget_take(&compiler->budget, ETMX_EVENT, "--event");

		compiler->reg[TRCEVENTCTL0R] |= (u64)when_at(compiler, event, "--event") << 8 * n;
		compiler->reg[TRCEVENTCTL1R] |= BIT(n);
	}
}

/* Makes @event move the sequencer on, and returns the state that it leads to. */
static unsigned int add_step(struct compiler *compiler, u8 event, const char *by)
{
	unsigned int n = budget_take(&compiler->budget, ETMX_TRANSITION, by);

	compiler->reg[TRCSEQEVR + n] = event;
	return n + 1;
}

static void set_counter(struct compiler *compiler, unsigned int n, u32 control, u16 value,
			u16 reload)
{
	compiler->reg[TRCCNTCTLR + n] = control;
	compiler->reg[TRCCNTVR + n] = value;
	compiler->reg[TRCCNTRLDVR + n] = reload;
}

/* Returns a condition that becomes true, and stays so, after @count of @event. */
static u32 add_count(struct compiler *compiler, u8 event, u64 count)
{
	unsigned int n;

	if (count <= CNTVR_VALUE) {
		n = budget_take_last(&compiler->budget, ETMX_COUNTER, "--nth");
		set_counter(compiler, n, event, count, count);
		return counter_at_zero(n);
	}

	n = budget_take_pair(&compiler->budget, ETMX_COUNTER, "--nth");
	set_counter(compiler, n, event | CNTCTLR_RLDSELF, (count - 1) & CNTVR_VALUE, CNTVR_VALUE);
	set_counter(compiler, n + 1, CNTCTLR_CHAIN, ((count - 1) >> 16) + 1, 0);
	return counter_at_zero(n + 1);
}

/* One counter measures out windows; the other counts them, and is at zero for one of them. */
static u32 add_strobe(struct compiler *compiler, const struct setting *strobe)
{
	unsigned int n;
	u8 last_ends;

	if (!strobe)
		return ALWAYS;

	n = budget_take_pair(&compiler->budget, ETMX_COUNTER, "--strobe");
	last_ends = when_both(compiler, counter_at_zero(n), counter_at_zero(n + 1), "--strobe");
	set_counter(compiler, n, EVENT_ALWAYS | CNTCTLR_RLDSELF, strobe->number - 1,
		    strobe->number - 1);
	set_counter(compiler, n + 1,
		    when(compiler, counter_at_zero(n), "--strobe") |
			    FIELD_PREP(CNTCTLR_RLDEVENT, last_ends),
		    0, strobe->period - 1);
	return counter_at_zero(n + 1);
}

/* The gate is open in some states of the sequencer, while one more condition holds. */
struct gate {
	unsigned int state;
	u32 open_states;
	u32 also;
};

static void add_one_window(struct compiler *compiler, struct gate *gate, u64 nth, const char *by)
{
	const struct request *request = compiler->request;
	bool may_stop_first = request_find(request, OPT_START) &&
			      !request_find(request, OPT_STARTED);
	u32 stopped = add_stop_pulse(compiler, nth > 1 || gate->state || may_stop_first, by);
	u32 counted = ALWAYS;

	if (nth > 1) {
		u32 armed = gate->state ? in_states(BIT(gate->state)) : ALWAYS;

		counted = add_count(compiler, when_both(compiler, stopped, armed, by), nth - 1);
		if (gate->also == ALWAYS) {
			gate->also = counted;
		} else {
			gate->state = add_step(compiler, when(compiler, counted, by), by);
			counted = ALWAYS;
		}
	}

	gate->open_states = BIT(gate->state);
	/* A stop point that is reached before any start point ends nothing. */
	if (may_stop_first) {
		u32 starts = FIELD_GET(VISSCTLR_START, compiler->reg[TRCVISSCTLR]);

		gate->open_states |=
			BIT(add_step(compiler, when(compiler, any_of(GROUP_ADDRESSES, starts), by),
				     by));
	}
	add_step(compiler, when_both(compiler, stopped, counted, by), by);
}

void compile_gate(struct compiler *compiler)
{
	const struct request *request = compiler->request;
	const struct setting *nth = request_find(request, OPT_NTH);
	struct gate gate = { .also = add_strobe(compiler, request_find(request, OPT_STROBE)) };
	u8 open;

	if (!after_is_a_start(request)) {
		request_for_each(after, request, OPT_AFTER) {
			gate.state = add_step(compiler, when_at(compiler, after, "--after"),
					      "--after");
			gate.open_states = BIT(gate.state);
		}
	}
	if (nth)
		add_one_window(compiler, &gate, nth->number, "--nth");
	else if (request_find(request, OPT_ONCE))
		add_one_window(compiler, &gate, 1, "--once");

	open = when_both(compiler, gate.open_states ? in_states(gate.open_states) : ALWAYS,
			 gate.also, "turning trace on");
	compiler->reg[TRCVICTLR] = etmx_replace(EVENT_MASK, compiler->reg[TRCVICTLR], open);
}
