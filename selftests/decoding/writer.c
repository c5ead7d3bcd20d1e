// SPDX-License-Identifier: GPL-2.0
/* Writes ETMv4 and ETE packets, and formatter frames. */
#include "writer.h"

#define MAX_ATOMS 24
#define FRAME	  16

static void add_byte(struct writer *writer, u8 byte)
{
	list_append(&writer->bytes, byte);
}

static void add_fixed(struct writer *writer, u64 value, unsigned int size)
{
	for (; size--; value >>= 8)
		add_byte(writer, value);
}

static bool maybe(struct writer *writer)
{
	return seeded(&writer->seed, 4);
}

/* Returns how many of @atoms the header stands for. */
static size_t choose_atom_header(struct writer *writer, const char *atoms, u8 *header)
{
	static const struct {
		const char *atoms;
		u8 header;
	} patterns[] = {
		{ "NNNNN", 0xd5 }, { "NENEN", 0xd6 }, { "ENENE", 0xd7 }, { "NEEEE", 0xf5 },
		{ "NEEE", 0xdc },  { "NNNN", 0xdd },  { "NENE", 0xde },	 { "ENEN", 0xdf }
	};
	static const u8 short_formats[] = { 0, 0xf6, 0xd8, 0xf8 };
	size_t taken = strspn(atoms, "E"), count;

	if (taken >= 3 && atoms[taken] && maybe(writer)) {
		*header = 0xe0 + taken - 3;
		return taken + 1;
	}
	if (taken >= 4 && maybe(writer)) {
		*header = 0xc0 + taken - 4;
		return taken;
	}
	for (size_t i = 0; i < ARRAY_SIZE(patterns); i++) {
		*header = patterns[i].header;
		if (starts_with(atoms, patterns[i].atoms) && maybe(writer))
			return strlen(patterns[i].atoms);
	}
	count = strnlen(atoms, 1 + seeded(&writer->seed, 3));
	*header = short_formats[count];
	for (size_t i = 0; i < count; i++)
		*header |= (atoms[i] == 'E') << i;
	return count;
}

static void flush_atoms(struct writer *writer)
{
	for (const char *atoms = writer->atoms; *atoms;) {
		u8 header;

		atoms += choose_atom_header(writer, atoms, &header);
		add_byte(writer, header);
	}
	memset(writer->atoms, 0, sizeof(writer->atoms));
}

void send_atoms(struct writer *writer, const char *atoms)
{
	for (; *atoms; atoms++) {
		if (strlen(writer->atoms) == MAX_ATOMS)
			flush_atoms(writer);
		writer->atoms[strlen(writer->atoms)] = *atoms;
	}
}

void send_raw(struct writer *writer, const u8 *bytes, size_t size)
{
	flush_atoms(writer);
	while (size--)
		add_byte(writer, *bytes++);
}

void send_sync(struct writer *writer)
{
	send_bytes(writer, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0x80, 0x01, 0x09, 0x01,
		   CYCLE_THRESHOLD);
	memset(writer->addresses, 0, sizeof(writer->addresses));
	writer->timestamp = 0;
	writer->has_sent_context = false;
}

static bool needs_64_bits(struct writer *writer, u64 address)
{
	return !writer->has_sent_context || (address ^ writer->addresses[0]) >> 32 ||
	       !maybe(writer);
}

static void add_long(struct writer *writer, u8 header, u64 address, unsigned int size)
{
	send_bytes(writer, header, address >> 2 & 0x7f, address >> 9 & 0x7f);
	add_fixed(writer, address >> 16, size - 2);
}

static void remember(struct writer *writer, u64 address)
{
	memmove(writer->addresses + 1, writer->addresses, 2 * sizeof(address));
	writer->addresses[0] = address;
}

struct address_headers {
	u8 match, brief, long_32, long_64;
};

static void add_address(struct writer *writer, struct address_headers headers, u64 address)
{
	u64 changed = address ^ writer->addresses[0];
	unsigned int match = 0;

	while (match < 3 && writer->addresses[match] != address)
		match++;
	if (match < 3 && maybe(writer))
		send_bytes(writer, headers.match + match);
	else if (!(changed >> 9) && maybe(writer))
		send_bytes(writer, headers.brief, address >> 2 & 0x7f);
	else if (!(changed >> 17) && maybe(writer))
		send_bytes(writer, headers.brief, address >> 2 | 0x80, address >> 9);
	else if (needs_64_bits(writer, address))
		add_long(writer, headers.long_64, address, 8);
	else
		add_long(writer, headers.long_32, address, 4);
	remember(writer, address);
}

void send_address(struct writer *writer, u64 address)
{
	add_address(writer,
		    (struct address_headers){
			    .match = 0x90, .brief = 0x95, .long_32 = 0x9a, .long_64 = 0x9d },
		    address);
}

void send_exception_without_address(struct writer *writer, unsigned int number)
{
	send_bytes(writer, 0x06, number << 1 | 1, 0x70);
	remember(writer, 0);
}

void send_source_address(struct writer *writer, u64 address)
{
	add_address(writer,
		    (struct address_headers){
			    .match = 0xb0, .brief = 0xb4, .long_32 = 0xb6, .long_64 = 0xb8 },
		    address);
}

void send_context(struct writer *writer, u64 address, unsigned int level, u32 tid)
{
	if (!maybe(writer)) {
		send_address(writer, address);
		add_byte(writer, 0x81);
	} else {
		bool is_wide = needs_64_bits(writer, address);

		add_long(writer, is_wide ? 0x85 : 0x82, address, is_wide ? 8 : 4);
		remember(writer, address);
	}
	add_byte(writer, 0xf0 | level);
	add_fixed(writer, tid + VMID_OFFSET, 4);
	add_fixed(writer, tid, 4);
	writer->has_sent_context = true;
}

void send_exception(struct writer *writer, unsigned int type, u64 address, bool is_at_target)
{
	send_bytes(writer, 0x06, type << 1 | (is_at_target ? 0x40 : 0x01));
	send_address(writer, address);
}

void send_timestamp(struct writer *writer, u64 timestamp)
{
	u64 changed = timestamp ^ writer->timestamp;
	unsigned int shift = 0;

	send_bytes(writer, 0x02);
	/* libopencsd 1.3.3 takes seven bytes or more for the whole value. */
	if (changed >> 42)
		changed = ~0ULL;
	for (; shift < 56 && changed >> (shift + 7); shift += 7)
		add_byte(writer, timestamp >> shift | 0x80);
	add_byte(writer, timestamp >> shift & (shift < 56 ? 0x7f : 0xff));
	writer->timestamp = timestamp;
}

void send_cycles(struct writer *writer, unsigned int cycles)
{
	unsigned int excess = cycles - CYCLE_THRESHOLD;

	if (excess < 4 && maybe(writer))
		send_bytes(writer, 0x10 | excess);
	else if (excess < 16 && maybe(writer))
		send_bytes(writer, 0x0c, excess);
	else if (excess < 128)
		send_bytes(writer, 0x0e, excess);
	else
		send_bytes(writer, 0x0e, excess | 0x80, excess >> 7);
}

struct bytes writer_bytes(struct writer *writer)
{
	flush_atoms(writer);
	return (struct bytes){ .data = writer->bytes.at, .size = writer->bytes.count };
}

struct formatter {
	struct writer out;
	u8 flags;
	u8 id;
};

static void add_slot(struct formatter *formatter, u8 byte, bool flag)
{
	formatter->flags |= flag << formatter->out.bytes.count % FRAME / 2;
	add_byte(&formatter->out, byte);
	if (formatter->out.bytes.count % FRAME == FRAME - 1) {
		add_byte(&formatter->out, formatter->flags);
		formatter->flags = 0;
	}
}

static void add_data(struct formatter *formatter, u8 byte)
{
	if (formatter->out.bytes.count % 2)
		add_slot(formatter, byte, false);
	else
		add_slot(formatter, byte & ~1, byte & 1);
}

/* An ID needs an even slot, so it may have to go before the last byte. */
static void change_id(struct formatter *formatter, u8 id)
{
	typeof(formatter->out.bytes) *bytes = &formatter->out.bytes;
	u8 last;

	if (id == formatter->id)
		return;
	formatter->id = id;
	if (bytes->count % 2 == 0) {
		add_slot(formatter, id << 1 | 1, false);
		return;
	}
	last = bytes->at[bytes->count - 1] | (formatter->flags >> bytes->count % FRAME / 2 & 1);
	bytes->at[bytes->count - 1] = id << 1 | 1;
	formatter->flags |= 1 << bytes->count % FRAME / 2;
	add_slot(formatter, last, false);
}

struct bytes in_frames(const struct bytes *streams, size_t count, unsigned int seed)
{
	size_t *done = alloc(count * sizeof(*done)), left = 0;
	struct formatter formatter = {};

	for (size_t i = 0; i < count; i++)
		left += streams[i].size;
	while (left) {
		size_t i = seeded(&seed, count);

		for (size_t n = 1 + seeded(&seed, 40); n && done[i] < streams[i].size;
		     n--, left--) {
			change_id(&formatter, FIRST_ID + i);
			add_data(&formatter, streams[i].data[done[i]++]);
		}
	}
	change_id(&formatter, 0);
	while (formatter.out.bytes.count % FRAME)
		add_data(&formatter, 0);
	return writer_bytes(&formatter.out);
}
