/* SPDX-License-Identifier: GPL-2.0 */
/* The packet encoder of a PTM or an ETMv3.5. Bit 0 of an address means T32. */
#ifndef MODEL_ETM3_PACKETS_H
#define MODEL_ETM3_PACKETS_H

#include "fifo.h"

enum sync_reason { SYNC_PERIODIC, SYNC_TRACE_ON, SYNC_AFTER_OVERFLOW };

struct etm3_encoder {
	struct fifo fifo;
	bool is_ptm;
	bool counts_cycles;
	/* Otherwise 48 bits. */
	bool has_wide_time;
	/* Otherwise in Gray code. */
	bool has_binary_time;
	bool sends_vmid;
	/* In bytes; 0 leaves it out. */
	uint8_t context_id_size;

	uint32_t address;
	struct cpu_context context;
	uint64_t timestamp;
	bool timestamp_sent;
	/* The newest in bit 0; set means not taken. */
	uint32_t atoms;
	unsigned int atom_count;
	/* Since a packet last had a count. */
	uint32_t cycles;
};

void etm3_packet_align(struct etm3_encoder *encoder);
void etm3_packet_sync(struct etm3_encoder *encoder, enum sync_reason reason, uint32_t address,
		      struct cpu_context context);
/* Sends whatever of it is news. */
void etm3_packet_context(struct etm3_encoder *encoder, struct cpu_context context);
void etm3_packet_atom(struct etm3_encoder *encoder, bool taken);
/* @exception is 0 for a plain branch. With @cancels, the last instruction did not complete. */
void etm3_packet_branch(struct etm3_encoder *encoder, uint32_t target, unsigned int exception,
			bool cancels);
/* A PTM's: all ran up to and with @address, which is no waypoint. */
void etm3_packet_waypoint_update(struct etm3_encoder *encoder, uint32_t address);
void etm3_packet_exception_return(struct etm3_encoder *encoder);
void etm3_packet_trigger(struct etm3_encoder *encoder);
void etm3_packet_timestamp(struct etm3_encoder *encoder, uint64_t time);
void etm3_drain(struct etm3_encoder *encoder);

#endif
