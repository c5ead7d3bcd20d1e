// SPDX-License-Identifier: GPL-2.0
/* Writes bytes, and numbers as text, without stdio. */
#include "writer.h"

#define MAX_DECIMAL_DIGITS 20

void write_flush(struct writer *out)
{
	for (size_t done = 0; done < out->used && !out->error;) {
		ssize_t size = write(out->fd, out->data + done, out->used - done);

		if (size < 0)
			out->error = errno;
		else
			done += size;
	}
	out->used = 0;
}

void write_in_parts(struct writer *out, const void *bytes, size_t size)
{
	for (size_t done = 0, part; done < size; done += part) {
		part = min_t(size_t, size - done, WRITER_SIZE);
		memcpy(write_room(out, part), (const char *)bytes + done, part);
		out->used += part;
	}
}

/* Its eight digits, in the order of memory. Each gets a byte, and all turn to text at once. */
static u64 hex_digits(u32 number)
{
	u64 digits = number, letters;

	digits = (digits | digits << 16) & 0x0000ffff0000ffffULL;
	digits = (digits | digits << 8) & 0x00ff00ff00ff00ffULL;
	digits = (digits | digits << 4) & EACH_BYTE(0xf);
	letters = (digits + EACH_BYTE(0x10 - 10)) >> 4 & EACH_BYTE(1);
	return htobe64(digits + EACH_BYTE('0') + letters * ('a' - '0' - 10));
}

/* Without zeros before it. It may spoil eight bytes. */
static char *format_short_hex(char *at, u32 number)
{
	unsigned int zeros = __builtin_clz(number | 1) / 4;
	u64 digits = hex_digits(number << 4 * zeros);

	memcpy(at, &digits, sizeof(digits));
	return at + sizeof(digits) - zeros;
}

void write_hex(struct writer *out, u64 number)
{
	char *at = write_room(out, 2 * sizeof(u64));
	u64 lower;

	if (number >> 32) {
		if (number >> 32 != out->upper.value) {
			out->upper.value = number >> 32;
			out->upper.length = format_short_hex(out->upper.text, out->upper.value) -
					    out->upper.text;
		}
		lower = hex_digits((u32)number);
		memcpy(at, out->upper.text, sizeof(out->upper.text));
		at = mempcpy(at + out->upper.length, &lower, sizeof(lower));
	} else {
		at = format_short_hex(at, (u32)number);
	}
	out->used = at - out->data;
}

void write_padded(struct writer *out, u64 number, size_t width, char fill)
{
	char *first = write_room(out, MAX_DECIMAL_DIGITS), *at;
	size_t count = 1;

	for (u64 limit = 10; count < MAX_DECIMAL_DIGITS && number >= limit; limit *= 10)
		count++;
	/* A fill of fixed size needs no call. */
	memset(first, fill, MAX_DECIMAL_DIGITS);
	at = first + max_t(size_t, count, width);
	out->used = at - out->data;
	for (; number >= 100; number /= 100) {
		*--at = '0' + number % 100 % 10;
		*--at = '0' + number % 100 / 10;
	}
	*--at = '0' + number % 10;
	if (number >= 10)
		*--at = '0' + number / 10;
}

void write_format(struct writer *out, const char *format, ...)
{
	va_list args;

	va_start(args, format);
	write_text(out, format_list(format, args));
	va_end(args);
}
