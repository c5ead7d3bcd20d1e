/* SPDX-License-Identifier: GPL-2.0 */
/* Buffered text for a file descriptor. Decoding a range costs less than one printf() would. */
#ifndef OUTPUT_WRITER_H
#define OUTPUT_WRITER_H

#include <endian.h>

#include "util/util.h"

#define WRITER_SIZE	 (64 * 1024)
#define EACH_BYTE(value) (0x0101010101010101ULL * (value))

/* It begins as zeros, but for @fd. No write returns an error: see write_result(). */
struct writer {
	int fd;
	/* From the first write that failed. */
	int error;
	size_t used;
	/* Addresses that follow one another nearly always share their upper half. */
	struct {
		u32 value;
		size_t length;
		char text[sizeof(u64)];
	} upper;
	char data[WRITER_SIZE];
};

void write_flush(struct writer *out);
/* For write_bytes(). */
void write_in_parts(struct writer *out, const void *bytes, size_t size);
/* Without 0x. */
void write_hex(struct writer *out, u64 number);
/* The eight digits of a number below 100,000,000, in the order of memory. */
static inline u64 decimal_digits(u32 number)
{
	u64 fours = number / 10000 | (u64)(number % 10000) << 32;
	u64 hundreds = fours * 10486 >> 20 & 0x0000007f0000007fULL;
	u64 twos = hundreds | (fours - 100 * hundreds) << 16;
	u64 tens = twos * 103 >> 10 & 0x000f000f000f000fULL;

	return htole64((tens | (twos - 10 * tens) << 8) + EACH_BYTE('0'));
}

/* Filled on the left to @width. */
void write_padded(struct writer *out, u64 number, size_t width, char fill);
/* For what is printed seldom, as it allocates. */
__printf(2, 3) void write_format(struct writer *out, const char *format, ...);

/* Where @size bytes can go; add to @out->used those that did. */
static inline char *write_room(struct writer *out, size_t size)
{
	if (out->used + size > WRITER_SIZE)
		write_flush(out);
	return out->data + out->used;
}

static inline void write_char(struct writer *out, char c)
{
	*write_room(out, 1) = c;
	out->used++;
}

static inline void write_spaces(struct writer *out, size_t count)
{
	memset(write_room(out, count), ' ', count);
	out->used += count;
}

static inline void write_bytes(struct writer *out, const void *bytes, size_t size)
{
	if (out->used + size > WRITER_SIZE) {
		write_in_parts(out, bytes, size);
		return;
	}
	memcpy(out->data + out->used, bytes, size);
	out->used += size;
}

static inline void write_text(struct writer *out, const char *text)
{
	write_bytes(out, text, strlen(text));
}

static inline void write_decimal(struct writer *out, u64 number)
{
	write_padded(out, number, 0, ' ');
}

/* What a consumer returns, so that decoding ends once output is being lost. */
static inline int write_result(const struct writer *out)
{
	return out->error ? fail("cannot write the output: %s", strerror(out->error)) : 0;
}

#endif
