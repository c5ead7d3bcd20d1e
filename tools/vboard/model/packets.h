/* SPDX-License-Identifier: GPL-2.0 */
/* The ETMv4 packet encoder. Bit 0 of an address means T32. */
#ifndef MODEL_PACKETS_H
#define MODEL_PACKETS_H

#include "fifo.h"

struct encoder {
	struct fifo fifo;
	/* How many bytes of each a context packet carries; 0 leaves it out. */
	uint8_t context_id_size;
	uint8_t vmid_size;
	/* 0 when cycles are not counted. */
	uint32_t cycle_threshold;
	/* How many atoms and exceptions may be uncommitted; 0 if it does not speculate. */
	unsigned int max_uncommitted;

	uint64_t addresses[3];
	uint64_t timestamp;
	bool timestamp_sent;
	struct cpu_context context;
	bool context_sent;
	/* Oldest in bit 0; set means taken. */
	uint32_t atoms;
	unsigned int atom_count;
	unsigned int uncommitted;
};

void packet_sync(struct encoder *encoder);
void packet_trace_on(struct encoder *encoder);
void packet_overflow(struct encoder *encoder);
void packet_atom(struct encoder *encoder, bool taken);
/* Commits all but the newest @keep. */
void packet_commit(struct encoder *encoder, unsigned int keep);
/* Takes back the newest @count. With @mispredict, the atom before those went the other way. */
void packet_cancel(struct encoder *encoder, unsigned int count, bool mispredict);
void packet_address(struct encoder *encoder, uint64_t address);
/* Sends the address if @with_address, and the context if it is news. */
void packet_position(struct encoder *encoder, uint64_t address, bool with_address,
		     struct cpu_context context);
void packet_exception(struct encoder *encoder, enum exception_type type, uint64_t return_address,
		      bool at_branch_target);
void packet_exception_return(struct encoder *encoder);
void packet_timestamp(struct encoder *encoder, uint64_t timestamp);
void packet_cycles(struct encoder *encoder, uint32_t cycles);
void packet_events(struct encoder *encoder, uint8_t events);
bool encoder_knows_context(const struct encoder *encoder, struct cpu_context context);
void encoder_drain(struct encoder *encoder);

#endif
