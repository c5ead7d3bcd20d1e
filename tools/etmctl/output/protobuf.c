// SPDX-License-Identifier: GPL-2.0
/* The wire format of protocol buffers. */
#include "protobuf.h"

static void make_room(struct protobuf *protobuf, size_t size)
{
	const u8 *old = protobuf->data;

	if (protobuf->size + size <= protobuf->capacity)
		return;
	protobuf->capacity = 2 * (protobuf->size + size);
	protobuf->data = alloc(protobuf->capacity);
	if (old)
		memcpy(protobuf->data, old, protobuf->size);
}

static void add_field(struct protobuf *protobuf, unsigned int field, enum wire_type type, u64 value)
{
	u8 *at;

	make_room(protobuf, MAX_FIELD_SIZE);
	at = protobuf->data + protobuf->size;
	protobuf->size = put_field(at, field, type, value) - protobuf->data;
}

void protobuf_number(struct protobuf *protobuf, unsigned int field, u64 value)
{
	add_field(protobuf, field, WIRE_VARINT, value);
}

void protobuf_text(struct protobuf *protobuf, unsigned int field, const char *text)
{
	size_t length = strlen(text);

	add_field(protobuf, field, WIRE_SIZED, length);
	make_room(protobuf, length + 1);
	memcpy(protobuf->data + protobuf->size, text, length + 1);
	protobuf->size += length;
}

/* Nearly every message is short, so one byte is kept for its size. */
size_t protobuf_open(struct protobuf *protobuf, unsigned int field)
{
	add_field(protobuf, field, WIRE_SIZED, 0);
	return protobuf->size;
}

void protobuf_close(struct protobuf *protobuf, size_t opened)
{
	size_t size = protobuf->size - opened, extra;
	u8 varint[MAX_VARINT_SIZE];

	extra = put_varint(varint, size) - varint - 1;
	if (extra) {
		make_room(protobuf, extra);
		memmove(protobuf->data + opened + extra, protobuf->data + opened, size);
		protobuf->size += extra;
	}
	put_varint(protobuf->data + opened - 1, size);
}
