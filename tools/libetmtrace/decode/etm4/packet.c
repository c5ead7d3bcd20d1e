// SPDX-License-Identifier: GPL-2.0
/* Parses ETMv4 and ETE packets. */
#include <endian.h>

#include "etm4/arch/regs.h"
#include "decode/event.h"
#include "packet.h"

#define IDR0_COMMOPT	 BIT(29)
#define IDR0_COMMTRANS	 BIT(30)
#define IDR2_WFXMODE	 BIT(31)
#define DEVARCH_REVISION GENMASK(19, 16)

#define MORE		    BIT(7)
#define INFO_IN_TRANSACTION BIT(6)
#define SYNC_SIZE	    12

enum header {
	EXTENSION = 0x00,
	TRACE_INFO = 0x01,
	TIMESTAMP = 0x02,
	TIMESTAMP_AND_CYCLES = 0x03,
	TRACE_ON = 0x04,
	EXCEPTION = 0x06,
	EXCEPTION_RETURN = 0x07,
	INSTRUMENTATION = INSTRUMENTATION_HEADER,
	TRANSACTION_START = 0x0a,
	TRANSACTION_COMMIT = 0x0b,
	CYCLES_2 = 0x0c,
	CYCLES_2_LARGE_COMMIT = 0x0d,
	CYCLES_1 = 0x0e,
	CYCLES_UNKNOWN = 0x0f,
	CYCLES_3 = 0x10,
	COMMIT = 0x2d,
	CANCEL_1 = 0x2e,
	MISPREDICT = 0x30,
	CANCEL_2 = 0x34,
	CANCEL_3 = 0x38,
	IGNORE = 0x70,
	SAME_CONTEXT = 0x80,
	CONTEXT = 0x81,
	ADDRESS_32_AND_CONTEXT = 0x82,
	ADDRESS_64_AND_CONTEXT = 0x85,
	TIMESTAMP_MARKER = 0x88,
	ADDRESS_MATCH = 0x90,
	ADDRESS_SHORT = 0x95,
	ADDRESS_32 = 0x9a,
	ADDRESS_64 = 0x9d,
	/* A Q with an address has the low bits of that address's own header. */
	Q_MATCH = 0xa0,
	Q_SHORT = 0xa5,
	Q_32 = 0xaa,
	Q_COUNT = 0xac,
	Q_ALONE = 0xaf,
	SOURCE_MATCH = 0xb0,
	SOURCE_SHORT = 0xb4,
	SOURCE_32 = 0xb6,
	SOURCE_64 = 0xb8,
};

enum extension { SYNC = 0x00, DISCARD = 0x03, OVERFLOW = 0x05 };

/* ETE sends it as an exception, though it is none. */
#define TRANSACTION_FAILURE 0x18

#define ATOMS(count, taken) (BIT(count) | (taken))
#define ALL_E(count)	    ATOMS(count, BIT(count) - 1)
#define LAST_N(count)	    ATOMS(count, BIT((count)-1) - 1)

/* clang-format off */
const u32 atoms_by_header[] = {
	/* 0xc0 */ ALL_E(4), ALL_E(5), ALL_E(6), ALL_E(7), ALL_E(8), ALL_E(9), ALL_E(10),
	/* 0xc7 */ ALL_E(11), ALL_E(12), ALL_E(13), ALL_E(14), ALL_E(15), ALL_E(16), ALL_E(17),
	/* 0xce */ ALL_E(18), ALL_E(19), ALL_E(20), ALL_E(21), ALL_E(22), ALL_E(23), ALL_E(24),
	/* 0xd5 */ ATOMS(5, 0x00), ATOMS(5, 0x0a), ATOMS(5, 0x15),
	/* 0xd8 */ ATOMS(2, 0), ATOMS(2, 1), ATOMS(2, 2), ATOMS(2, 3),
	/* 0xdc */ ATOMS(4, 0xe), ATOMS(4, 0x0), ATOMS(4, 0xa), ATOMS(4, 0x5),
	/* 0xe0 */ LAST_N(4), LAST_N(5), LAST_N(6), LAST_N(7), LAST_N(8), LAST_N(9), LAST_N(10),
	/* 0xe7 */ LAST_N(11), LAST_N(12), LAST_N(13), LAST_N(14), LAST_N(15), LAST_N(16), LAST_N(17),
	/* 0xee */ LAST_N(18), LAST_N(19), LAST_N(20), LAST_N(21), LAST_N(22), LAST_N(23), LAST_N(24),
	/* 0xf5 */ ATOMS(5, 0x1e), ATOMS(1, 0), ATOMS(1, 1),
	/* 0xf8 */ ATOMS(3, 0), ATOMS(3, 1), ATOMS(3, 2), ATOMS(3, 3),
	/* 0xfc */ ATOMS(3, 4), ATOMS(3, 5), ATOMS(3, 6), ATOMS(3, 7),
};
/* clang-format on */

enum address_size { NO_ADDRESS, MATCH, SHORT, LONG_32, LONG_64 };

static const struct address_form {
	u8 size;
	/* Which earlier address matches, or else whether it is T32's, in halfwords. */
	u8 variant;
	bool has_context;
} address_forms[0x100] = {
	[ADDRESS_32_AND_CONTEXT] = { LONG_32, 0, true },
	{ LONG_32, 1, true },
	[ADDRESS_64_AND_CONTEXT] = { LONG_64, 0, true },
	{ LONG_64, 1, true },
	[ADDRESS_MATCH] = { MATCH, 0 },
	{ MATCH, 1 },
	{ MATCH, 2 },
	[ADDRESS_SHORT] = { SHORT, 0 },
	{ SHORT, 1 },
	[ADDRESS_32] = { LONG_32, 0 },
	{ LONG_32, 1 },
	[ADDRESS_64] = { LONG_64, 0 },
	{ LONG_64, 1 },
	[SOURCE_MATCH] = { MATCH, 0 },
	{ MATCH, 1 },
	{ MATCH, 2 },
	[SOURCE_SHORT] = { SHORT, 0 },
	{ SHORT, 1 },
	[SOURCE_32] = { LONG_32, 0 },
	{ LONG_32, 1 },
	[SOURCE_64] = { LONG_64, 0 },
	{ LONG_64, 1 },
};

const struct plain_address plain_addresses[] = {
	[ADDRESS_MATCH] = { .size = { 1, 1 }, .earlier = 0 },
	{ .size = { 1, 1 }, .earlier = 1 },
	{ .size = { 1, 1 }, .earlier = 2 },
	[ADDRESS_SHORT] = { .replaced = { GENMASK(8, 0), GENMASK(16, 0) },
			    .size = { 2, 3 },
			    .is_short = true },
	[ADDRESS_32] = { .replaced = { GENMASK(31, 0), GENMASK(31, 0) }, .size = { 5, 5 } },
};

struct cursor {
	struct parser *parser;
	const struct packet_caps *caps;
	const u8 *at;
	bool is_malformed;
};

unsigned int ete_revision(const struct trace_source *source)
{
	return FIELD_GET(DEVARCH_REVISION, source_register(source, "TRCDEVARCH", 0));
}

struct packet_caps packet_caps_of(const struct trace_source *source)
{
	u64 config = source_register(source, "TRCCONFIGR", 0);
	u64 idr0 = source_register(source, "TRCIDR0", 0);
	u64 idr2 = source_register(source, "TRCIDR2", 0);
	u64 minor = FIELD_GET(IDR1_MINOR, source_register(source, "TRCIDR1", 0));
	u64 vmid_size = FIELD_GET(IDR2_VMIDSIZE, idr2);
	bool is_ete = source->protocol == PROTOCOL_ETE;
	bool has_wide_vmid = (is_ete || minor >= 1) && (vmid_size == 2 || vmid_size == 4);

	return (struct packet_caps){
		.max_depth = source_register(source, "TRCIDR8", 0),
		.id_size = FIELD_GET(IDR2_CIDSIZE, idr2) == 4 ? 4 : 0,
		.vmid_size = vmid_size == 1 || has_wide_vmid ? vmid_size : 0,
		.is_ete = is_ete,
		.has_instrumentation = is_ete && ete_revision(source) >= 3,
		.has_q = config & CONFIGR_QE,
		.has_return_stack = config & CONFIGR_RS,
		.has_ignore = is_ete || minor >= 3,
		.has_markers = is_ete ? ete_revision(source) >= 1 : minor >= 6,
		.counts_commits = !(idr0 & IDR0_COMMOPT),
		.counts_transactions = !(idr0 & IDR0_COMMTRANS),
		.waits_are_waypoints = (is_ete || minor >= 3) && idr2 & IDR2_WFXMODE,
	};
}

/* Of up to 7 bytes. */
static u64 take_fixed(struct cursor *cursor, unsigned int size)
{
	u64 value;

	memcpy(&value, cursor->at, sizeof(value));
	cursor->at += size;
	return le64toh(value) & (BIT(8 * size) - 1);
}

/* Seven bits to a byte. */
static u32 take_variable(struct cursor *cursor, unsigned int max_size)
{
	u32 value = 0;

	for (unsigned int i = 0; i < max_size; i++) {
		u8 byte = *cursor->at++;

		value |= (byte & ~MORE) << 7 * i;
		if (!(byte & MORE))
			return value;
	}
	cursor->is_malformed = true;
	return 0;
}

static u64 replace_low_bits(u64 old, u64 new, unsigned int bits)
{
	return (old & ~GENMASK(bits - 1, 0)) | new;
}

static inline u64 take_short_address(struct cursor *cursor, unsigned int shift)
{
	bool more = *cursor->at & MORE;
	u64 bytes = take_fixed(cursor, 1 + more);

	return replace_low_bits(cursor->parser->addresses[0],
				((bytes & 0x7f) | bytes >> 8 << 7) << shift, shift + 7 + 8 * more);
}

static inline u64 take_low_word(struct cursor *cursor, bool is_t32)
{
	u64 bytes = take_fixed(cursor, 4);

	if (is_t32)
		return (bytes & 0x7f) << 1 | (bytes & 0xffffff00);
	return (bytes & 0x7f) << 2 | (bytes & 0x7f00) << 1 | (bytes & 0xffff0000);
}

static void take_context(struct cursor *cursor, struct packet *packet)
{
	const struct packet_caps *caps = cursor->caps;
	struct packet_context *context = &packet->context;

	packet->has_context = true;
	context->flags = *cursor->at++;
	if (!caps->vmid_size)
		context->flags &= ~CONTEXT_HAS_VMID;
	if (!caps->id_size)
		context->flags &= ~CONTEXT_HAS_ID;
	if (context->flags & CONTEXT_HAS_VMID)
		context->vmid = take_fixed(cursor, caps->vmid_size);
	if (context->flags & CONTEXT_HAS_ID)
		context->id = take_fixed(cursor, caps->id_size);
	cursor->parser->is_a64 = !!(context->flags & CONTEXT_A64);
}

static inline u64 remember_address(struct parser *parser, u64 address)
{
	u64 *history = parser->addresses;

	history[2] = history[1];
	history[1] = history[0];
	history[0] = address;
	return address;
}

static inline ATTRIBUTE(always_inline) u64 take_address(struct cursor *cursor, u8 header)
{
	const struct address_form *form = &address_forms[header];
	const u64 *history = cursor->parser->addresses;
	u64 address;

	if (form->size == SHORT) {
		address = take_short_address(cursor, form->variant ? 1 : 2);
	} else if (form->size == MATCH) {
		address = history[form->variant];
	} else {
		address = take_low_word(cursor, form->variant);
		if (form->size == LONG_64)
			address |= take_fixed(cursor, 4) << 32;
		else if (cursor->parser->is_a64)
			address = replace_low_bits(history[0], address, 32);
	}
	return remember_address(cursor->parser, address);
}

static void take_position(struct cursor *cursor, u8 header, struct packet *packet)
{
	packet->value = take_address(cursor, header);
	if (address_forms[header].has_context)
		take_context(cursor, packet);
}

static bool is_target_address(u8 header)
{
	return address_forms[header].size != NO_ADDRESS && header < SOURCE_MATCH;
}

static enum packet_type take_exception(struct cursor *cursor, struct packet *packet)
{
	bool is_ete = cursor->caps->is_ete;
	u8 info = *cursor->at++, header;

	packet->exception = FIELD_GET(GENMASK(5, 1), info);
	if (info & MORE)
		packet->exception |= FIELD_GET(GENMASK(4, 0), *cursor->at++) << 5;

	header = *cursor->at++;
	packet->has_address = is_target_address(header);
	if (packet->has_address)
		take_position(cursor, header, packet);
	else if (is_ete && header == IGNORE)
		remember_address(cursor->parser, 0);
	else
		return PACKET_BAD;
	packet->is_at_target = packet->has_address && (info & (BIT(6) | BIT(0))) == BIT(6);
	return is_ete && packet->exception == TRANSACTION_FAILURE ? PACKET_TRANSACTION_FAILURE :
								    PACKET_EXCEPTION;
}

static enum packet_type take_q(struct cursor *cursor, u8 header, struct packet *packet)
{
	packet->has_address = header < Q_COUNT;
	if (packet->has_address)
		take_position(cursor, header - Q_MATCH + ADDRESS_MATCH, packet);
	if (header != Q_ALONE)
		packet->count = take_variable(cursor, 5);
	return PACKET_Q;
}

static enum packet_type take_cancel(struct cursor *cursor, u8 header, struct packet *packet)
{
	static const u32 atoms[] = { NO_ATOMS, ALL_E(1), ALL_E(2), LAST_N(1) };

	packet->mispredicts = header != CANCEL_1;
	if (header < MISPREDICT) {
		packet->value = NO_ATOMS;
		packet->count = take_variable(cursor, 5);
	} else if (header < CANCEL_3) {
		packet->value = atoms[header & 0x3];
		packet->count = header >= CANCEL_2;
	} else {
		packet->value = atoms[header & 0x1];
		packet->count = FIELD_GET(GENMASK(2, 1), header) + 2;
	}
	return PACKET_CANCEL;
}

static enum packet_type take_instrumentation(struct cursor *cursor, struct packet *packet)
{
	packet->level = FIELD_GET(CONTEXT_LEVEL, *cursor->at++);
	packet->value = take_fixed(cursor, 4);
	packet->value |= take_fixed(cursor, 4) << 32;
	return PACKET_INSTRUMENTATION;
}

static void take_trace_info(struct cursor *cursor, struct packet *packet)
{
	enum { INFO, KEY, SPECULATION, THRESHOLD, NR_SECTIONS };
	struct parser *parser = cursor->parser;
	u32 present = take_variable(cursor, 5), sections[NR_SECTIONS] = {};

	for (unsigned int i = 0; i < NR_SECTIONS; i++)
		if (present & BIT(i))
			sections[i] = take_variable(cursor, 5);
	packet->count = sections[SPECULATION];
	packet->is_in_transaction = cursor->caps->is_ete && sections[INFO] & INFO_IN_TRANSACTION;
	*parser = (struct parser){
		.position = parser->position,
		.cycle_threshold = sections[THRESHOLD],
		.sync = IN_SYNC,
		.is_a64 = parser->is_a64,
	};
}

/* It has the low bits that changed: seven to a byte, but eight in the ninth. */
static u64 take_timestamp(struct cursor *cursor)
{
	unsigned int bits = 0;
	u64 value = 0;
	u8 byte;

	do {
		byte = *cursor->at++;
		value |= (u64)(byte & ~MORE) << bits;
		bits += 7;
	} while (byte & MORE && bits < 56);
	if (byte & MORE) {
		value |= take_fixed(cursor, 1) << bits;
		bits += 8;
	}
	cursor->parser->timestamp = replace_low_bits(cursor->parser->timestamp, value, bits);
	return cursor->parser->timestamp;
}

/* The cycles are 0 if they are not known. */
static void take_cycles(struct cursor *cursor, u8 header, struct packet *packet)
{
	const struct packet_caps *caps = cursor->caps;
	u32 threshold = cursor->parser->cycle_threshold;
	s64 commits = 0;

	if (header >= CYCLES_3) {
		commits = FIELD_GET(GENMASK(3, 2), header) + 1;
		packet->value = threshold + (header & 0x3);
	} else if (header < CYCLES_1) {
		commits = *cursor->at >> 4;
		commits += header == CYCLES_2_LARGE_COMMIT ? (s64)caps->max_depth - 15 : 1;
		packet->value = threshold + (*cursor->at++ & 0xf);
	} else {
		if (caps->counts_commits)
			commits = take_variable(cursor, 5);
		if (header != CYCLES_UNKNOWN)
			packet->value = threshold + take_variable(cursor, 3);
	}
	if (caps->counts_commits && commits > 0)
		packet->count = commits;
}

static const u8 sync_point[SYNC_SIZE] = { [SYNC_SIZE - 1] = 0x80 };

static enum packet_type take_extension(struct cursor *cursor)
{
	switch (*cursor->at++) {
	case DISCARD:
		return PACKET_DISCARD;
	case OVERFLOW:
		return PACKET_OVERFLOW;
	case SYNC:
		cursor->at += SYNC_SIZE - 2;
		return memcmp(cursor->at - SYNC_SIZE, sync_point, SYNC_SIZE) ? PACKET_BAD :
									       PACKET_NOTHING;
	default:
		return PACKET_BAD;
	}
}

static enum packet_type only_if(bool is_allowed, enum packet_type type)
{
	return is_allowed ? type : PACKET_BAD;
}

static enum packet_type take_other(struct cursor *cursor, u8 header, struct packet *packet)
{
	const struct packet_caps *caps = cursor->caps;

	switch (header) {
	case EXTENSION:
		return take_extension(cursor);
	case TRACE_INFO:
		take_trace_info(cursor, packet);
		return PACKET_TRACE_INFO;
	case TIMESTAMP:
	case TIMESTAMP_AND_CYCLES:
		packet->value = take_timestamp(cursor);
		if (header == TIMESTAMP_AND_CYCLES)
			take_variable(cursor, 3);
		return PACKET_TIMESTAMP;
	case TRACE_ON:
		return PACKET_TRACE_ON;
	case EXCEPTION:
		return take_exception(cursor, packet);
	case EXCEPTION_RETURN:
		return only_if(!caps->is_ete, PACKET_EXCEPTION_RETURN);
	case INSTRUMENTATION:
		return caps->has_instrumentation ? take_instrumentation(cursor, packet) :
						   PACKET_BAD;
	case TRANSACTION_START:
		return only_if(caps->is_ete, PACKET_TRANSACTION_START);
	case TRANSACTION_COMMIT:
		return only_if(caps->is_ete, PACKET_TRANSACTION_COMMIT);
	case CYCLES_2 ... CYCLES_3 + 0xf:
		take_cycles(cursor, header, packet);
		return PACKET_CYCLES;
	case COMMIT:
		packet->count = take_variable(cursor, 5);
		return only_if(caps->max_depth, PACKET_COMMIT);
	case CANCEL_1 ... CANCEL_3 + 0x7:
		return caps->max_depth ? take_cancel(cursor, header, packet) : PACKET_BAD;
	case Q_MATCH ... Q_MATCH + 2:
	case Q_SHORT ... Q_SHORT + 1:
	case Q_32 ... Q_32 + 1:
	case Q_COUNT:
	case Q_ALONE:
		return caps->has_q ? take_q(cursor, header, packet) : PACKET_BAD;
	case IGNORE:
		return only_if(caps->has_ignore, PACKET_NOTHING);
	case IGNORE + 1 ... IGNORE + 0xf:
		packet->value = header - IGNORE;
		return PACKET_EVENTS;
	case SAME_CONTEXT:
		return PACKET_NOTHING;
	case CONTEXT:
		take_context(cursor, packet);
		return PACKET_CONTEXT;
	case TIMESTAMP_MARKER:
		return only_if(caps->has_markers, PACKET_NOTHING);
	case FIRST_ATOM_HEADER ... 0xff:
		packet->value = atoms_by_header[header - FIRST_ATOM_HEADER];
		return PACKET_ATOMS;
	default:
		return PACKET_BAD;
	}
}

const u8 *parse_plain_timestamp(struct parser *parser, const u8 *at)
{
	struct cursor cursor = { .parser = parser, .at = at + 1 };

	if (*at != TIMESTAMP)
		return at;
	take_timestamp(&cursor);
	return cursor.at;
}

const u8 *find_sync(const struct piece *piece, const u8 *from)
{
	const u8 *end = piece->data + min_t(size_t, piece->reach, piece->size + SYNC_SIZE - 1);

	return memmem(from, end - from, sync_point, SYNC_SIZE);
}

static void seek_sync(struct parser *parser, const struct piece *piece, const u8 *from)
{
	const u8 *sync = find_sync(piece, from);

	parser->position = piece->offset +
			   (sync ? (size_t)(sync - piece->data) + SYNC_SIZE : piece->size);
	if (sync)
		parser->sync = AWAITS_INFO;
}

void parse_packet(struct parser *parser, const struct packet_caps *caps, const struct piece *piece,
		  struct packet *packet)
{
	const u8 *start = piece->data + (parser->position - piece->offset);
	struct cursor cursor = { .parser = parser, .caps = caps, .at = start + 1 };
	enum packet_type type;

	*packet = (struct packet){ .offset = parser->position };
	if (parser->sync == SEEKS_SYNC) {
		seek_sync(parser, piece, start);
		return;
	}

	if (address_forms[*start].size == NO_ADDRESS) {
		type = take_other(&cursor, *start, packet);
	} else {
		take_position(&cursor, *start, packet);
		type = *start < SOURCE_MATCH ? PACKET_ADDRESS :
					       only_if(caps->is_ete, PACKET_SOURCE_ADDRESS);
	}

	/* Trace can end anywhere, so half a packet there is no damage. */
	if (cursor.at > piece->data + piece->reach) {
		parser->position = piece->offset + piece->reach;
		packet->has_context = false;
		return;
	}
	if (cursor.is_malformed)
		type = PACKET_BAD;
	/* A sync point may begin inside what seemed to be a bad packet. */
	parser->position += type == PACKET_BAD ? 1 : cursor.at - start;
	if (parser->sync == IN_SYNC)
		packet->type = type;
	if (packet->type == PACKET_NOTHING || type == PACKET_BAD)
		packet->has_context = false;
	if (packet->type == PACKET_BAD || packet->type == PACKET_OVERFLOW ||
	    packet->type == PACKET_DISCARD)
		parser->sync = SEEKS_SYNC;
}
