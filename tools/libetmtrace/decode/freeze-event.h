/* SPDX-License-Identifier: GPL-2.0 */
/* Finding a flight recording's freeze among the events. */
#ifndef DECODE_FREEZE_EVENT_H
#define DECODE_FREEZE_EVENT_H

#include "event.h"

/* A trace has no bits for a misaligned address, and need not keep the top of an invalid one. */
#define TRACED_ADDRESS_BITS GENMASK(47, 2)

static inline bool is_frozen_thread(const struct freeze *freeze, const struct context *context)
{
	if (context->has_thread && freeze->tid)
		return context->thread == freeze->tid;
	return context->source->cpu == freeze->cpu;
}

/* Demand paging, or an interrupt, may have stopped at the same place before: the last one counts. */
static inline bool may_be_freeze(const struct freeze *freeze, const struct event *event)
{
	if (event->type != EVENT_EXCEPTION || !freeze_is_exact(freeze) ||
	    !is_frozen_thread(freeze, &event->context))
		return false;
	/* The kernel steps back, so as to repeat a system call that the signal cut short. */
	if (freeze->at_delivery &&
	    exception_kind(event->context.source, event->value) == EXCEPTION_CALL &&
	    event->start - freeze->pc <= INSTRUCTION_SIZE)
		return true;
	return !((event->start ^ freeze->pc) & TRACED_ADDRESS_BITS);
}

#endif
