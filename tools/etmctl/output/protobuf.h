/* SPDX-License-Identifier: GPL-2.0 */
/* Builds a protocol buffer, a field at a time. */
#ifndef OUTPUT_PROTOBUF_H
#define OUTPUT_PROTOBUF_H

#include "util/util.h"

#define MAX_VARINT_SIZE 10UL
#define MAX_FIELD_SIZE	(2 * MAX_VARINT_SIZE)
#define VARINT_BITS	7
#define VARINT_MORE	BIT(VARINT_BITS)

enum wire_type { WIRE_VARINT = 0, WIRE_SIZED = 2 };

/* These two are for short messages that are built in place. Each returns where it ended. */
static inline u8 *put_varint(u8 *at, u64 value)
{
	/* Of one byte or two, which no predictor could tell. */
	if (value < BIT(2 * VARINT_BITS)) {
		bool has_more = value >= VARINT_MORE;

		at[0] = value | has_more << VARINT_BITS;
		at[has_more] = has_more ? value >> VARINT_BITS : value;
		return at + 1 + has_more;
	}
	for (; value >= VARINT_MORE; value >>= VARINT_BITS)
		*at++ = value | VARINT_MORE;
	*at = value;
	return at + 1;
}

static inline u8 *put_field(u8 *at, unsigned int field, enum wire_type type, u64 value)
{
	return put_varint(put_varint(at, field << 3 | type), value);
}

/* It begins as zeros. To use it again, set @size to 0. */
struct protobuf {
	u8 *data;
	size_t size;
	size_t capacity;
};

/* For integers, booleans and enumerations. */
void protobuf_number(struct protobuf *protobuf, unsigned int field, u64 value);
void protobuf_text(struct protobuf *protobuf, unsigned int field, const char *text);
/* Fields go into this message until protobuf_close() is given what it returns. */
size_t protobuf_open(struct protobuf *protobuf, unsigned int field);
void protobuf_close(struct protobuf *protobuf, size_t opened);

#endif
