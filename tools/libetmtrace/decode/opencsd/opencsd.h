/* SPDX-License-Identifier: GPL-2.0 */
/* libopencsd: the reference decoder, which covers every protocol. */
#ifndef DECODE_OPENCSD_OPENCSD_H
#define DECODE_OPENCSD_OPENCSD_H

#include <opencsd/c_api/opencsd_c_api.h>

#include "decode/emitter.h"

/* tree.c: a decode tree for one source's bare bytes. */
struct tree {
	dcd_tree_handle_t handle;
	unsigned char channel;
	ocsd_trace_protocol_t packets;
	/* Of the piece that it is working on. */
	u64 offset;
};

/*
 * @attach adds the callbacks. It and they run under a lock that all trees share, so they must
 * not call alloc() for a client that goes on after running out of memory.
 */
int tree_create(struct tree *tree, const struct trace_source *source, int flags,
		ocsd_err_t (*attach)(void *data), void *data);
/* It does nothing the second time, or after tree_create() has failed. */
void tree_destroy(struct tree *tree);
/* Feeds @piece from *@done on. Returns false after bytes that made it start afresh. */
bool tree_feed(struct tree *tree, const struct piece *piece, size_t *done);
void tree_signal(struct tree *tree, ocsd_datapath_op_t operation);
/* libopencsd's own index has only 32 bits. */
u64 tree_offset_of(const struct tree *tree, ocsd_trc_index_t index);

/* guard.c */
struct guard {
	struct packet_caps caps;
	/* Those that a mispredict can undo: still held, with only addresses after them. */
	u32 atoms;
	/* By how many elements the decoder's count of the speculative ones may be too high. */
	u32 miscounted;
	/* An exception is complete with the address that follows it. */
	bool awaits_address;
};

/* Give it every packet. If it refuses one, the decoder must start afresh. */
bool guard_admits(struct guard *guard, const ocsd_etmv4_i_pkt *packet);
void guard_reset(struct guard *guard);

/* known-faults.c: each sends a finding for what libopencsd can get wrong. @range is of A64 code. */
void check_known_packet_faults(struct emitter *emitter, const struct packet_caps *caps,
			       const ocsd_etmv4_i_pkt *packet, const u8 *bytes);
void check_known_range_faults(struct emitter *emitter, const ocsd_generic_trace_elem *range);
bool is_unknown_instrumentation(const struct packet_caps *caps, const ocsd_etmv4_i_pkt *packet,
				const u8 *bytes);

/* elements.c: @offset is that of its packet. */
void translate_element(struct emitter *emitter, u64 offset, const ocsd_generic_trace_elem *element);

/* The count that a timestamp packet stands for. */
u64 timestamp_value(const struct trace_source *source, u64 timestamp);

/* etm3.c */
struct etm3_follower {
	/* The last instruction, which may yet be cancelled, and the offset of its packet. */
	bool is_holding;
	ocsd_generic_trace_elem held;
	u64 held_offset;
	/* Of the latest packet of atoms. */
	u64 atoms_offset;
	/* Where the next instruction is, or 0; and the latest addresses that packets gave. */
	u64 next;
	u64 traced_address;
	u64 vector;
};

/* Give it every packet, before the decoder has it. */
void etm3_watch(struct etm3_follower *follower, u64 offset, const ocsd_etmv3_pkt *packet);
/* Each returns an element to pass on, which lasts until the next call; or NULL. Release first. */
const ocsd_generic_trace_elem *etm3_release(struct etm3_follower *follower,
					    const struct space *space);
const ocsd_generic_trace_elem *etm3_take(struct etm3_follower *follower, u64 offset,
					 const ocsd_generic_trace_elem *element);

/* opencsd.c */
struct opencsd {
	struct tree tree;
	struct emitter emitter;
	/* What comes before this offset has been reported already, and is not again. */
	u64 from;
	struct consumer *consumer;
	struct consumer *audit;
	/* Where it reads code, which can change before the events say so. */
	const struct space *space;
	/* The code that every thread sees, in one layer. */
	struct space flat;
	struct guard guard;
	bool took_exception;
	struct etm3_follower etm3;
};

/* It must then stay where it is, until tree_destroy() of its tree. */
int opencsd_init(struct opencsd *opencsd, const struct emitter *emitter, u64 from);
int opencsd_decode(struct opencsd *opencsd, const struct piece *piece);

#endif
