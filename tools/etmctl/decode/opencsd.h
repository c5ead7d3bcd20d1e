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

/* opencsd.c */
struct opencsd {
	struct tree tree;
	struct emitter emitter;
	/* What comes before this offset has been reported already, and is not again. */
	u64 from;
	struct consumer *consumer;
	/* Where it reads code, which can change before the events say so. */
	const struct space *space;
	ocsd_etmv4_i_pkt_type last_packet;
	bool took_exception;
	bool speculates;
	bool has_q_packets;
};

/* It must then stay where it is. */
int opencsd_init(struct opencsd *opencsd, const struct emitter *emitter, u64 from);
int opencsd_decode(struct opencsd *opencsd, const struct piece *piece);

#endif
