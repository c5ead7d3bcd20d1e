// SPDX-License-Identifier: GPL-2.0
/* Encodes the packets of PFT, which a PTM speaks, and of ETMv3.5. */
#include "etm3-packets.h"

enum header {
	ALIGNMENT = 0x00,
	BRANCH = 0x01,
	SYNC = 0x08,
	TRIGGER = 0x0c,
	VMID = 0x3c,
	TIMESTAMP = 0x42,
	CONTEXT_ID = 0x6e,
	SYNC_WITH_CYCLES = 0x70,
	WAYPOINT_UPDATE = 0x72,
	EXCEPTION_RETURN = 0x76,
	ATOMS = 0x80,
};

#define MORE		 0x80
#define HAS_EXCEPTION	 0x40
#define MAX_ADDRESS_SIZE 5
#define MAX_PTM_ATOMS	 5

/* A PTM's. @low is for the two bits that it leaves free. */
static void add_cycles(struct etm3_encoder *encoder, uint8_t header, uint8_t low)
{
	uint32_t rest = encoder->cycles >> 4;

	fifo_add(&encoder->fifo,
		 header | (rest ? 0x40 : 0) | bits(encoder->cycles, 3, 0) << 2 | low);
	if (rest)
		fifo_add_variable(&encoder->fifo, rest);
	encoder->cycles = 0;
}

static void add_any_cycles(struct etm3_encoder *encoder)
{
	if (encoder->is_ptm && encoder->counts_cycles)
		add_cycles(encoder, 0, 0);
}

/* An ETM's are some instructions that passed, and then perhaps one that failed. */
static void add_atoms(struct etm3_encoder *encoder)
{
	unsigned int count = encoder->atom_count, failed = bit(encoder->atoms, 0);

	if (count && !encoder->is_ptm)
		fifo_add(&encoder->fifo, ATOMS | failed << 6 | (count - failed) << 2);
	else if (count && encoder->counts_cycles)
		add_cycles(encoder, ATOMS, failed << 1);
	else if (count)
		fifo_add(&encoder->fifo, ATOMS | (1 << count | encoder->atoms) << 1);
	encoder->atoms = 0;
	encoder->atom_count = 0;
}

void etm3_packet_atom(struct etm3_encoder *encoder, bool taken)
{
	unsigned int most = encoder->counts_cycles ? 7 : 15;

	if (encoder->is_ptm)
		most = encoder->counts_cycles ? 1 : MAX_PTM_ATOMS;
	encoder->atoms = encoder->atoms << 1 | (taken ? 0 : 1);
	if (++encoder->atom_count == most || !(taken || encoder->is_ptm))
		add_atoms(encoder);
}

static void begin(struct etm3_encoder *encoder, uint8_t header)
{
	add_atoms(encoder);
	fifo_add(&encoder->fifo, header);
}

void etm3_packet_align(struct etm3_encoder *encoder)
{
	begin(encoder, ALIGNMENT);
	fifo_add_fixed(&encoder->fifo, UINT64_C(0x80) << 32, 5);
	encoder->fifo.bytes_since_sync = 0;
	encoder->timestamp_sent = false;
}

static void send_vmid(struct etm3_encoder *encoder, uint32_t vmid)
{
	if (!encoder->sends_vmid)
		return;
	begin(encoder, VMID);
	fifo_add(&encoder->fifo, vmid);
}

void etm3_packet_sync(struct etm3_encoder *encoder, enum sync_reason reason, uint32_t address,
		      struct cpu_context context)
{
	const uint8_t information = reason << 5 | 0x09; /* Non-secure. */
	bool has_cycles = encoder->counts_cycles && reason != SYNC_PERIODIC;
	struct fifo *fifo = &encoder->fifo;

	begin(encoder, has_cycles && !encoder->is_ptm ? SYNC_WITH_CYCLES : SYNC);
	/* A count of 0 says that the length of the gap is not known. */
	if (encoder->is_ptm) {
		fifo_add_fixed(fifo, address, 4);
		fifo_add_fixed(fifo, information, 1 + has_cycles);
		fifo_add_fixed(fifo, context.id, encoder->context_id_size);
	} else {
		fifo_add_fixed(fifo, 0, has_cycles);
		fifo_add_fixed(fifo, context.id, encoder->context_id_size);
		fifo_add(fifo, information);
		fifo_add_fixed(fifo, address, 4);
	}
	send_vmid(encoder, context.vmid);
	encoder->address = address;
	encoder->context = context;
}

void etm3_packet_context(struct etm3_encoder *encoder, struct cpu_context context)
{
	if ((context.id ^ encoder->context.id) & ones(8 * encoder->context_id_size)) {
		begin(encoder, CONTEXT_ID);
		fifo_add_fixed(&encoder->fifo, context.id, encoder->context_id_size);
	}
	if (context.vmid != encoder->context.vmid)
		send_vmid(encoder, context.vmid);
	encoder->context = context;
}

/*
 * Only the bytes that hold a change are sent, and only the fifth can change the instruction set.
 * On a PTM the last byte always has a bit to say that an exception follows; on an ETM only a fifth.
 */
static unsigned int address_size(const struct etm3_encoder *encoder, uint32_t address,
				 unsigned int low, bool has_exception)
{
	uint32_t changed = address ^ encoder->address;
	unsigned int size = 1 + has_exception;

	if (bit(changed, 0) || (has_exception && !encoder->is_ptm))
		return MAX_ADDRESS_SIZE;
	while (size < MAX_ADDRESS_SIZE &&
	       changed >> (low + 7 * size - 1 - (encoder->is_ptm && size > 1)))
		size++;
	return size;
}

static void add_address(struct etm3_encoder *encoder, uint32_t address, bool has_exception)
{
	unsigned int low = bit(address, 0) ? 1 : 2;
	unsigned int size = address_size(encoder, address, low, has_exception);
	/* The lowest bit is that of a branch packet's header. */
	uint64_t value = (uint64_t)(address >> low) << 1 | BRANCH;
	uint8_t last;

	for (unsigned int i = 1; i < size; i++, value >>= 7)
		fifo_add(&encoder->fifo, value | MORE);
	if (size == MAX_ADDRESS_SIZE)
		last = value | (bit(address, 0) ? 0x10 : 0x08);
	else
		last = bits(value, encoder->is_ptm && size > 1 ? 5 : 6, 0);
	fifo_add(&encoder->fifo, last | (has_exception ? HAS_EXCEPTION : 0));
	encoder->address = address;
}

void etm3_packet_branch(struct etm3_encoder *encoder, uint32_t target, unsigned int exception,
			bool cancels)
{
	const uint8_t non_secure = 0x01;

	add_atoms(encoder);
	add_address(encoder, target, exception);
	if (exception)
		fifo_add(&encoder->fifo, cancels << 5 | exception << 1 | non_secure);
	add_any_cycles(encoder);
}

void etm3_packet_waypoint_update(struct etm3_encoder *encoder, uint32_t address)
{
	begin(encoder, WAYPOINT_UPDATE);
	add_address(encoder, address, false);
}

void etm3_packet_exception_return(struct etm3_encoder *encoder)
{
	begin(encoder, EXCEPTION_RETURN);
}

void etm3_packet_trigger(struct etm3_encoder *encoder)
{
	begin(encoder, TRIGGER);
}

void etm3_packet_timestamp(struct etm3_encoder *encoder, uint64_t time)
{
	uint64_t value = time & ones(encoder->has_wide_time ? 64 : 48);

	if (!encoder->has_binary_time)
		value ^= value >> 1;
	begin(encoder, TIMESTAMP);
	fifo_add_changes(&encoder->fifo, value,
			 encoder->timestamp_sent ? value ^ encoder->timestamp : UINT64_MAX,
			 encoder->has_wide_time ? 56 : 42);
	add_any_cycles(encoder);
	encoder->timestamp = value;
	encoder->timestamp_sent = true;
}

void etm3_drain(struct etm3_encoder *encoder)
{
	add_atoms(encoder);
	fifo_send(&encoder->fifo);
}
