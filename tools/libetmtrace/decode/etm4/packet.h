/* SPDX-License-Identifier: GPL-2.0 */
/* ETMv4 and ETE bytes to packets. */
#ifndef DECODE_ETM4_PACKET_H
#define DECODE_ETM4_PACKET_H

#include <endian.h>

#include "decode/stream.h"

enum packet_type {
	/* Padding, markers, and anything met while looking for a sync point. */
	PACKET_NOTHING,
	PACKET_BAD,
	PACKET_OVERFLOW,
	PACKET_DISCARD,
	PACKET_TRACE_INFO,
	PACKET_TRACE_ON,
	PACKET_ATOMS,
	PACKET_ADDRESS,
	PACKET_SOURCE_ADDRESS,
	/* A context alone. An address or an exception can bring one too. */
	PACKET_CONTEXT,
	PACKET_EXCEPTION,
	PACKET_EXCEPTION_RETURN,
	PACKET_TIMESTAMP,
	PACKET_CYCLES,
	PACKET_EVENTS,
	PACKET_INSTRUMENTATION,
	PACKET_Q,
	PACKET_COMMIT,
	/* Atoms, then a cancel, then a mispredict. Any of the three may be absent. */
	PACKET_CANCEL,
	PACKET_TRANSACTION_START,
	PACKET_TRANSACTION_COMMIT,
	PACKET_TRANSACTION_FAILURE,
};

/* The first byte of a context. */
#define CONTEXT_LEVEL	 GENMASK(1, 0)
#define CONTEXT_A64	 BIT(4)
#define CONTEXT_HAS_VMID BIT(6)
#define CONTEXT_HAS_ID	 BIT(7)

struct packet_context {
	u32 id;
	u32 vmid;
	u32 flags;
};

/* It has no padding, so that two can be compared. */
struct packet {
	u64 offset;
	/* The address, timestamp, cycles, mask of events, atoms or instrumentation. */
	u64 value;
	struct packet_context context;
	enum packet_type type;
	union {
		u32 exception;
		/* Of elements to commit or cancel, or speculative at a trace info; a Q's instructions. */
		u32 count;
		/* The exception level of instrumentation. */
		u32 level;
	};
	bool has_context;
	/* For an exception or a Q. */
	bool has_address;
	union {
		/* The exception came at the target of the last branch, before anything ran there. */
		bool is_at_target;
		/* For a cancel. */
		bool mispredicts;
		/* For a trace info. */
		bool is_in_transaction;
	};
	/* Set on a single atom: it was first traced as N. */
	bool was_not_taken;
};

/* What a unit's ID registers say about its packets. */
struct packet_caps {
	/* How many elements can be speculative at once. */
	u32 max_depth;
	u8 id_size;
	u8 vmid_size;
	bool is_ete;
	bool has_ignore;
	bool has_markers;
	bool has_instrumentation;
	bool has_q;
	bool has_return_stack;
	bool counts_commits;
	/* Commit and cancel packets count the start of a transaction as an element. */
	bool counts_transactions;
	bool waits_are_waypoints;
};

enum sync { SEEKS_SYNC, AWAITS_INFO, IN_SYNC };

/* What packets leave behind for later ones. It has no padding either. */
struct parser {
	/* The offset of the next packet. */
	u64 position;
	u64 addresses[3];
	u64 timestamp;
	u32 cycle_threshold;
	u16 sync;
	u16 is_a64;
};

#define INSTRUMENTATION_HEADER 0x09
#define FIRST_ATOM_HEADER      0xc0
#define NO_ATOMS	       1

/* For each header: a bit for each atom, set if taken and oldest lowest, and a 1 above them. */
extern const u32 atoms_by_header[0x100 - FIRST_ATOM_HEADER];

unsigned int ete_revision(const struct trace_source *source);
struct packet_caps packet_caps_of(const struct trace_source *source);
/* Takes the packet at the parser's position, which must lie in @piece. */
void parse_packet(struct parser *parser, const struct packet_caps *caps, const struct piece *piece,
		  struct packet *packet);
/* A short cut: if a timestamp with no cycles is at @at, takes it and returns what follows. */
const u8 *parse_plain_timestamp(struct parser *parser, const u8 *at);
/* The first sync point that begins at or after @from in @piece; or NULL. */
const u8 *find_sync(const struct piece *piece, const u8 *from);

/* Of an address with no context, or a timestamp with no cycles. */
#define MAX_PLAIN_SIZE 10

/* For the addresses that follow nearly all indirect branches of A64 code. Zeros for the rest. */
struct plain_address {
	/* By the top bit of its second byte: the bits that it replaces, and its size. */
	u32 replaced[2];
	u8 size[2];
	/* Which earlier address it changes. */
	u8 earlier;
	/* Its third byte has eight bits of the address, and is its last. */
	bool is_short;
};

extern const struct plain_address plain_addresses[256];

static inline bool has_plain_address(const u8 *at)
{
	return plain_addresses[*at].size[0];
}

/* Another short cut, with no branch for a predictor to miss. Returns what follows. */
static inline const u8 *parse_plain_address(struct parser *parser, const u8 *at)
{
	const struct plain_address *form = &plain_addresses[*at];
	u64 *history = parser->addresses, replaced, address;
	size_t has_more = at[1] >> 7;
	u32 bytes, upper;

	memcpy(&bytes, at + 1, sizeof(bytes));
	bytes = le32toh(bytes);
	upper = bytes << form->is_short & 0xffff0000;
	replaced = form->replaced[has_more];
	address = ((bytes & 0x7f) << 2 | (bytes & 0x7f00) << 1 | upper) & replaced;
	address |= history[form->earlier] & ~replaced;
	history[2] = history[1];
	history[1] = history[0];
	history[0] = address;
	return at + form->size[has_more];
}

#endif
