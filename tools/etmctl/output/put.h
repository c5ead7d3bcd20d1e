/* SPDX-License-Identifier: GPL-2.0 */
/* Buffered text for standard output. Decoding a range costs less than one printf() would. */
#ifndef OUTPUT_PUT_H
#define OUTPUT_PUT_H

#include "util/util.h"

#define PUT_BUFFER_SIZE (64 * 1024)

extern struct put_buffer {
	size_t used;
	/* From the first write that failed. */
	int error;
	char data[PUT_BUFFER_SIZE];
} put_buffer;

void put_flush(void);
void put_bytes(const void *bytes, size_t size);
void put_spaces(size_t count);
/* Without 0x. */
void put_hex(u64 number);
/* Filled on the left to @width. */
void put_padded(u64 number, size_t width, char fill);
/* For what is printed seldom. */
__printf(1, 2) void put_format(const char *format, ...);

/* Where @size bytes can go; add to put_buffer.used those that did. */
static inline char *put_room(size_t size)
{
	if (put_buffer.used + size > PUT_BUFFER_SIZE)
		put_flush();
	return put_buffer.data + put_buffer.used;
}

static inline void put_char(char c)
{
	*put_room(1) = c;
	put_buffer.used++;
}

static inline void put_text(const char *text)
{
	put_bytes(text, strlen(text));
}

static inline void put_decimal(u64 number)
{
	put_padded(number, 0, ' ');
}

/* What a consumer returns, so that decoding ends once output is being lost. */
static inline int put_result(void)
{
	return put_buffer.error ? fail("cannot write the output: %s", strerror(put_buffer.error)) :
				  0;
}

#endif
