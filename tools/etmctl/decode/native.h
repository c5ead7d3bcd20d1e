/* SPDX-License-Identifier: GPL-2.0 */
/* Our own decoder, for A64 on ETMv4 and ETE without speculation. */
#ifndef DECODE_NATIVE_H
#define DECODE_NATIVE_H

#include "blocks.h"
#include "emitter.h"

#define RETURN_STACK_SIZE 16
#define MAX_HELD	  256
/* The most events that a byte of trace can stand for. */
#define MAX_EVENTS_PER_BYTE 25

struct return_stack {
	u64 addresses[RETURN_STACK_SIZE];
	u32 top;
	u32 depth;
};

/* Where the processor is. It has no padding, so that two can be compared. */
struct path {
	struct parser parser;
	struct return_stack returns;
	u64 address;
	u16 knows_address;
	u16 knows_context;
	/* An indirect branch was taken; unless an address comes, it went to the top of the stack. */
	u16 may_return;
	u16 nr_held;
	/* Trace on, contexts, times and events count only once an instruction follows. */
	struct packet held[MAX_HELD];
};

struct native {
	struct path path;
	struct emitter emitter;
	struct dialect dialect;
	bool has_return_stack;
	struct blocks *blocks;
	/* What it met and does not cover, in words, and the first offset not yet reported. */
	const char *obstacle;
	u64 obstacle_offset;
};

/* What it does not cover in @source's registers, in words; or NULL. */
const char *native_obstacle(const struct trace_source *source);
void native_init(struct native *native, const struct emitter *emitter, struct blocks *blocks);
/*
 * Decodes on through the packets of @piece that begin before offset @until.
 * Stops early, for good, when the consumer fails or at an obstacle.
 */
void native_run(struct native *native, const struct piece *piece, u64 until);
/* These two go around each piece's runs. */
void native_enter(struct native *native, const struct piece *piece);
void native_leave(struct native *native, const struct piece *piece);

static inline bool native_has_stopped(const struct native *native)
{
	return native->emitter.ret || native->obstacle;
}

#endif
