/* SPDX-License-Identifier: GPL-2.0 */
/* libopencsd: the reference decoder, which covers every protocol. */
#ifndef DECODE_OPENCSD_H
#define DECODE_OPENCSD_H

#include <opencsd/c_api/opencsd_c_api.h>

#include "emitter.h"

/* tree.c: a decode tree for one source's bare bytes. */
struct tree {
	dcd_tree_handle_t handle;
	unsigned char channel;
	/* Of the piece that it is working on. */
	u64 offset;
};

int tree_create(struct tree *tree, const struct trace_source *source, int flags);
/* Fails with libopencsd's words for @error, and destroys the tree; or does nothing. */
int tree_check(struct tree *tree, const struct trace_source *source, ocsd_err_t error);
void tree_destroy(struct tree *tree);
/* Feeds @piece from *@done on. Returns false after bytes that made it start afresh. */
bool tree_feed(struct tree *tree, const struct piece *piece, size_t *done);
void tree_signal(struct tree *tree, ocsd_datapath_op_t operation);
/* libopencsd's own index has only 32 bits. */
u64 tree_offset_of(const struct tree *tree, ocsd_trc_index_t index);

/* guard.c */
struct guard {
	/* Uncommitted elements: the most allowed, the decoder's count, and those it surely holds. */
	u32 max_depth;
	u64 depth;
	u64 known;
	/* Of the latest, from bit 0: atoms that it can undo, and those that an address followed. */
	u64 atoms;
	u64 addressed;
	enum sync sync;
	bool has_q_packets;
	/* An exception is complete with the address that follows it. */
	bool awaits_address;
};

void guard_init(struct guard *guard, const struct trace_source *source);
/* Give it every packet. If it refuses one, the decoder must start afresh. */
bool guard_admits(struct guard *guard, const ocsd_etmv4_i_pkt *packet);
void guard_reset(struct guard *guard);

/* opencsd.c */
struct opencsd {
	struct tree tree;
	struct emitter emitter;
	/* What comes before this offset has been reported already, and is not again. */
	u64 from;
	struct consumer *consumer;
	/* Where it reads code, which can change before the events say so. */
	const struct space *space;
	struct guard guard;
	bool took_exception;
};

/* It must then stay where it is. */
int opencsd_init(struct opencsd *opencsd, const struct emitter *emitter, u64 from);
int opencsd_decode(struct opencsd *opencsd, const struct piece *piece);

#endif
