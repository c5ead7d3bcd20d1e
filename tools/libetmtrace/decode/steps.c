// SPDX-License-Identifier: GPL-2.0
/*
 * The kernel runs the instruction under a probe in a slot of its own, and takes an exception right
 * after it. No capture has that slot's code, but no branch is lost there, so it is not reported.
 */
#include "stages.h"

struct steps {
	struct consumer consumer;
	struct consumer *next;
	/* An EVENT_NO_CODE, until the next event shows what it is. */
	struct event held;
	bool is_holding;
};

/* By single-stepping, or by a BRK. */
static bool ends_step(const struct event *no_code, const struct event *next)
{
	return next->type == EVENT_EXCEPTION && next->start == no_code->start + INSTRUCTION_SIZE &&
	       exception_kind(next->context.source, next->value) == EXCEPTION_BREAKPOINT;
}

int steps_flush(struct consumer *self)
{
	struct steps *steps = (struct steps *)self;

	if (!steps->is_holding)
		return 0;
	steps->is_holding = false;
	return steps->next->take(steps->next, &steps->held);
}

static int take(struct consumer *self, const struct event *event)
{
	struct steps *steps = (struct steps *)self;

	if (steps->is_holding && ends_step(&steps->held, event))
		steps->is_holding = false;
	if (steps_flush(self))
		return FAILED;
	if (event->type != EVENT_NO_CODE)
		return steps->next->take(steps->next, event);
	steps->held = *event;
	steps->is_holding = true;
	return 0;
}

struct consumer *hide_steps(struct consumer *next)
{
	struct steps *steps = alloc(sizeof(*steps));

	*steps = (struct steps){ .consumer.take = take, .next = next };
	return &steps->consumer;
}
