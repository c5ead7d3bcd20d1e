// SPDX-License-Identifier: GPL-2.0
/* Encodes ETMv4 and ETE packets. */
#include <string.h>

#include "packets.h"

enum header {
	EXTENSION = 0x00,
	TRACE_INFO = 0x01,
	TIMESTAMP = 0x02,
	TRACE_ON = 0x04,
	EXCEPTION = 0x06,
	EXCEPTION_RETURN = 0x07,
	CYCLES_2 = 0x0c,
	CYCLES_1 = 0x0e,
	CYCLES_3 = 0x10,
	COMMIT = 0x2d,
	CANCEL_1 = 0x2e,
	MISPREDICT = 0x30,
	CANCEL_2 = 0x34,
	CANCEL_3 = 0x38,
	EVENT = 0x70,
	CONTEXT = 0x81,
	ADDRESS_32_CONTEXT = 0x82,
	ADDRESS_64_CONTEXT = 0x85,
	ADDRESS_MATCH = 0x90,
	ADDRESS_SHORT = 0x95,
	ADDRESS_32 = 0x9a,
	ADDRESS_64 = 0x9d,
	ATOM_6_TAKEN = 0xc0,
	ATOM_2 = 0xd8,
	ATOM_6_NOT_TAKEN = 0xe0,
	ATOM_1 = 0xf6,
	ATOM_3 = 0xf8,
};

#define MAX_ATOMS 24

/* Picks the format that takes the most of the oldest atoms, and returns how many it took. */
static unsigned int atom_header(uint32_t atoms, unsigned int count, uint8_t *header)
{
	static const struct {
		uint8_t header, count, atoms;
	} patterns[] = {
		{ 0xd5, 5, 0x00 }, { 0xd6, 5, 0x0a }, { 0xd7, 5, 0x15 }, { 0xf5, 5, 0x1e },
		{ 0xdc, 4, 0x0e }, { 0xdd, 4, 0x00 }, { 0xde, 4, 0x0a }, { 0xdf, 4, 0x05 },
	};
	static const uint8_t short_formats[] = { 0, ATOM_1, ATOM_2, ATOM_3 };
	unsigned int taken = __builtin_ctz(~atoms);

	if (taken >= 3 && taken < count) {
		*header = ATOM_6_NOT_TAKEN + taken - 3;
		return taken + 1;
	}
	if (taken >= 4) {
		*header = ATOM_6_TAKEN + taken - 4;
		return taken;
	}
	for (unsigned int i = 0; i < COUNT_OF(patterns); i++) {
		if (count >= patterns[i].count &&
		    (atoms & ones(patterns[i].count)) == patterns[i].atoms) {
			*header = patterns[i].header;
			return patterns[i].count;
		}
	}
	if (count > 3)
		count = 3;
	*header = short_formats[count] | (atoms & ones(count));
	return count;
}

static void put_oldest_atoms(struct encoder *encoder)
{
	uint8_t header;
	unsigned int count = atom_header(encoder->atoms, encoder->atom_count, &header);

	fifo_add(&encoder->fifo, header);
	encoder->atoms >>= count;
	encoder->atom_count -= count;
}

static void put_all_atoms(struct encoder *encoder)
{
	while (encoder->atom_count)
		put_oldest_atoms(encoder);
}

static void begin(struct encoder *encoder, uint8_t header)
{
	put_all_atoms(encoder);
	fifo_add(&encoder->fifo, header);
}

/* One too many commits the oldest, with no packet to say so. */
static void speculate(struct encoder *encoder)
{
	encoder->uncommitted += encoder->uncommitted < encoder->max_uncommitted;
}

void packet_commit(struct encoder *encoder, unsigned int keep)
{
	if (encoder->uncommitted <= keep)
		return;
	begin(encoder, COMMIT);
	fifo_add_variable(&encoder->fifo, encoder->uncommitted - keep);
	encoder->uncommitted = keep;
}

void packet_cancel(struct encoder *encoder, unsigned int count, bool mispredict)
{
	if (!mispredict || count > 5) {
		begin(encoder, CANCEL_1 | mispredict);
		fifo_add_variable(&encoder->fifo, count);
	} else if (count >= 2) {
		begin(encoder, CANCEL_3 | (count - 2) << 1);
	} else {
		begin(encoder, count ? CANCEL_2 : MISPREDICT);
	}
	encoder->uncommitted -= count;
}

void packet_atom(struct encoder *encoder, bool taken)
{
	speculate(encoder);
	encoder->atoms |= (uint32_t)taken << encoder->atom_count++;
	if (encoder->atom_count == MAX_ATOMS)
		put_oldest_atoms(encoder);
}

void packet_sync(struct encoder *encoder)
{
	packet_commit(encoder, 0);
	begin(encoder, EXTENSION);
	for (int i = 0; i < 10; i++)
		fifo_add(&encoder->fifo, 0);
	fifo_add(&encoder->fifo, 0x80);

	fifo_add(&encoder->fifo, TRACE_INFO);
	fifo_add(&encoder->fifo, encoder->cycle_threshold ? 0x09 : 0x01);
	fifo_add(&encoder->fifo, encoder->cycle_threshold != 0);
	if (encoder->cycle_threshold)
		fifo_add_variable(&encoder->fifo, encoder->cycle_threshold);

	memset(encoder->addresses, 0, sizeof(encoder->addresses));
	encoder->timestamp_sent = false;
	encoder->context_sent = false;
	encoder->fifo.bytes_since_sync = 0;
}

void packet_trace_on(struct encoder *encoder)
{
	begin(encoder, TRACE_ON);
	encoder->context_sent = false;
}

void packet_overflow(struct encoder *encoder)
{
	packet_commit(encoder, 0);
	begin(encoder, EXTENSION);
	fifo_add(&encoder->fifo, 0x05);
}

/* T32's addresses have a bit more at the bottom, and headers that are one higher. */
static void begin_address(struct encoder *encoder, enum header header, uint64_t address)
{
	begin(encoder, header + bit(address, 0));
}

static unsigned int lowest_bit_of(uint64_t address)
{
	return bit(address, 0) ? 1 : 2;
}

static void put_long_address(struct encoder *encoder, uint64_t address, unsigned int size)
{
	unsigned int low = lowest_bit_of(address);

	fifo_add(&encoder->fifo, bits(address, low + 6, low));
	fifo_add(&encoder->fifo, bits(address, 15, low + 7));
	fifo_add_fixed(&encoder->fifo, address >> 16, size - 2);
}

static void remember_address(struct encoder *encoder, uint64_t address)
{
	encoder->addresses[2] = encoder->addresses[1];
	encoder->addresses[1] = encoder->addresses[0];
	encoder->addresses[0] = address;
}

void packet_address(struct encoder *encoder, uint64_t address)
{
	uint64_t changed = address ^ encoder->addresses[0];
	unsigned int match = 0, low = lowest_bit_of(address);

	while (match < COUNT_OF(encoder->addresses) && encoder->addresses[match] != address)
		match++;

	if (match < COUNT_OF(encoder->addresses)) {
		begin(encoder, ADDRESS_MATCH + match);
	} else if (!(changed >> (low + 7))) {
		begin_address(encoder, ADDRESS_SHORT, address);
		fifo_add(&encoder->fifo, bits(address, low + 6, low));
	} else if (!(changed >> (low + 15))) {
		begin_address(encoder, ADDRESS_SHORT, address);
		fifo_add(&encoder->fifo, bits(address, low + 6, low) | 0x80);
		fifo_add(&encoder->fifo, bits(address, low + 14, low + 7));
	} else {
		begin_address(encoder, changed >> 32 ? ADDRESS_64 : ADDRESS_32, address);
		put_long_address(encoder, address, changed >> 32 ? 8 : 4);
	}
	remember_address(encoder, address);
}

static bool id_is_news(const struct encoder *encoder, struct cpu_context context)
{
	return encoder->context_id_size &&
	       (!encoder->context_sent || context.id != encoder->context.id);
}

static bool vmid_is_news(const struct encoder *encoder, struct cpu_context context)
{
	return encoder->vmid_size &&
	       (!encoder->context_sent || context.vmid != encoder->context.vmid);
}

bool encoder_knows_context(const struct encoder *encoder, struct cpu_context context)
{
	return encoder->context_sent && context.el == encoder->context.el &&
	       (context.set == SET_A64) == (encoder->context.set == SET_A64) &&
	       !id_is_news(encoder, context) && !vmid_is_news(encoder, context);
}

static void put_context(struct encoder *encoder, struct cpu_context context)
{
	const uint8_t non_secure = 0x20;
	bool id = id_is_news(encoder, context);
	bool vmid = vmid_is_news(encoder, context);

	fifo_add(&encoder->fifo,
		 id << 7 | vmid << 6 | non_secure | (context.set == SET_A64) << 4 | context.el);
	if (vmid)
		fifo_add_fixed(&encoder->fifo, context.vmid, encoder->vmid_size);
	if (id)
		fifo_add_fixed(&encoder->fifo, context.id, encoder->context_id_size);
	encoder->context = context;
	encoder->context_sent = true;
}

void packet_position(struct encoder *encoder, uint64_t address, bool with_address,
		     struct cpu_context context)
{
	bool wide = !encoder->context_sent || (address ^ encoder->addresses[0]) >> 32;

	if (encoder_knows_context(encoder, context)) {
		if (with_address)
			packet_address(encoder, address);
		return;
	}

	if (with_address) {
		begin_address(encoder, wide ? ADDRESS_64_CONTEXT : ADDRESS_32_CONTEXT, address);
		put_long_address(encoder, address, wide ? 8 : 4);
		remember_address(encoder, address);
	} else {
		begin(encoder, CONTEXT);
	}
	put_context(encoder, context);
}

void packet_exception(struct encoder *encoder, enum exception_type type, uint64_t return_address,
		      bool at_branch_target)
{
	speculate(encoder);
	begin(encoder, EXCEPTION);
	fifo_add(&encoder->fifo, type << 1 | (at_branch_target ? 0x40 : 0x01));
	packet_address(encoder, return_address);
}

void packet_exception_return(struct encoder *encoder)
{
	begin(encoder, EXCEPTION_RETURN);
}

void packet_timestamp(struct encoder *encoder, uint64_t timestamp)
{
	uint64_t changed = encoder->timestamp_sent ? timestamp ^ encoder->timestamp : UINT64_MAX;

	begin(encoder, TIMESTAMP);
	fifo_add_changes(&encoder->fifo, timestamp, changed, 56);
	encoder->timestamp = timestamp;
	encoder->timestamp_sent = true;
}

void packet_cycles(struct encoder *encoder, uint32_t cycles)
{
	uint32_t excess = cycles - encoder->cycle_threshold;

	if (excess < 4) {
		begin(encoder, CYCLES_3 | excess);
	} else if (excess < 16) {
		begin(encoder, CYCLES_2);
		fifo_add(&encoder->fifo, excess);
	} else {
		begin(encoder, CYCLES_1);
		fifo_add_variable(&encoder->fifo, excess);
	}
}

void packet_events(struct encoder *encoder, uint8_t events)
{
	begin(encoder, EVENT | events);
}

void encoder_drain(struct encoder *encoder)
{
	packet_commit(encoder, 0);
	put_all_atoms(encoder);
	fifo_send(&encoder->fifo);
}
