/* SPDX-License-Identifier: GPL-2.0 */
/* Builds a protocol buffer, a field at a time. */
#ifndef OUTPUT_PROTOBUF_H
#define OUTPUT_PROTOBUF_H

#include "util/util.h"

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
