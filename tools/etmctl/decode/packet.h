/* SPDX-License-Identifier: GPL-2.0 */
/* ETMv4 and ETE bytes to packets. */
#ifndef DECODE_PACKET_H
#define DECODE_PACKET_H

#include "stream.h"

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
	PACKET_TRANSACTION,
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
	/* The address, timestamp, cycles, mask of events or atoms. */
	u64 value;
	struct packet_context context;
	enum packet_type type;
	u32 exception;
	u16 has_context;
	/* The exception came at the target of the last branch, before anything ran there. */
	u16 is_at_target;
};

/* What a unit's ID registers say about its packets. */
struct dialect {
	u8 id_size;
	u8 vmid_size;
	bool is_ete;
	bool has_ignore;
	bool has_markers;
	bool speculates;
	bool counts_commits;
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

#define FIRST_ATOM_HEADER 0xc0
#define NO_ATOMS	  1

/* For each header: a bit for each atom, set if taken and oldest lowest, and a 1 above them. */
extern const u32 atoms_by_header[0x100 - FIRST_ATOM_HEADER];

unsigned int ete_revision(const struct trace_source *source);
struct dialect dialect_of(const struct trace_source *source);
/* Takes the packet at the parser's position, which must lie in @piece. */
void parse_packet(struct parser *parser, const struct dialect *dialect, const struct piece *piece,
		  struct packet *packet);
/* A short cut: if an address with no context is at @at, takes it and returns what follows. */
const u8 *parse_plain_address(struct parser *parser, const u8 *at);
#define MAX_ADDRESS_SIZE 9
/* The first sync point that begins at or after @from in @piece; or NULL. */
const u8 *find_sync(const struct piece *piece, const u8 *from);

#endif
