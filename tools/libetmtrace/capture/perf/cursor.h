/* SPDX-License-Identifier: GPL-2.0 */
/* Takes little-endian fields off the front of bytes that may be too few. */
#ifndef CAPTURE_PERF_CURSOR_H
#define CAPTURE_PERF_CURSOR_H

#include <endian.h>

#include "util/util.h"

/* As many as there are, of @size from @offset. */
static inline struct bytes bytes_at(struct bytes whole, u64 offset, u64 size)
{
	if (offset >= whole.size)
		return (struct bytes){};
	return (struct bytes){ .data = whole.data + offset,
			       .size = min_t(u64, size, whole.size - offset) };
}

static inline struct bytes take_bytes(struct bytes *rest, u64 size)
{
	struct bytes taken = bytes_at(*rest, 0, size);

	*rest = bytes_at(*rest, size, rest->size);
	return taken;
}

/* Of up to 8 bytes. Those that are missing count as zeros. */
static inline u64 take_field(struct bytes *rest, size_t size)
{
	struct bytes field = take_bytes(rest, size);
	u64 value = 0;

	if (field.size)
		memcpy(&value, field.data, field.size);
	return le64toh(value);
}

static inline u64 take_u64(struct bytes *rest)
{
	return take_field(rest, sizeof(u64));
}

static inline u32 take_u32(struct bytes *rest)
{
	return take_field(rest, sizeof(u32));
}

/* A copy of @bytes, up to any 0 in them. */
static inline char *text_in(struct bytes bytes)
{
	return format("%.*s", (int)min_t(size_t, bytes.size, BIT(16)),
		      bytes.size ? (const char *)bytes.data : "");
}

#endif
