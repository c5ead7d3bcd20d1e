// SPDX-License-Identifier: GPL-2.0
#include <endian.h>

#include "put.h"

#define MAX_DECIMAL_DIGITS 20
#define EACH_BYTE(value)   (0x0101010101010101ULL * (value))

struct put_buffer put_buffer;

void put_flush(void)
{
	for (size_t done = 0; done < put_buffer.used && !put_buffer.error;) {
		ssize_t size = write(STDOUT_FILENO, put_buffer.data + done, put_buffer.used - done);

		if (size < 0)
			put_buffer.error = errno;
		else
			done += size;
	}
	put_buffer.used = 0;
}

void put_bytes(const void *bytes, size_t size)
{
	for (size_t done = 0, part; done < size; done += part) {
		part = min_t(size_t, size - done, PUT_BUFFER_SIZE);
		memcpy(put_room(part), (const char *)bytes + done, part);
		put_buffer.used += part;
	}
}

void put_spaces(size_t count)
{
	memset(put_room(count), ' ', count);
	put_buffer.used += count;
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
static char *write_short_hex(char *at, u32 number)
{
	unsigned int zeros = __builtin_clz(number | 1) / 4;
	u64 digits = hex_digits(number << 4 * zeros);

	memcpy(at, &digits, sizeof(digits));
	return at + sizeof(digits) - zeros;
}

void put_hex(u64 number)
{
	/* Addresses that follow one another nearly always share their upper half. */
	static struct {
		u32 value;
		size_t length;
		char text[sizeof(u64)];
	} upper;
	char *at = put_room(2 * sizeof(u64));
	u64 lower;

	if (number >> 32) {
		if (number >> 32 != upper.value) {
			upper.value = number >> 32;
			upper.length = write_short_hex(upper.text, upper.value) - upper.text;
		}
		lower = hex_digits((u32)number);
		memcpy(at, upper.text, sizeof(upper.text));
		at = mempcpy(at + upper.length, &lower, sizeof(lower));
	} else {
		at = write_short_hex(at, (u32)number);
	}
	put_buffer.used = at - put_buffer.data;
}

void put_padded(u64 number, size_t width, char fill)
{
	char *first = put_room(MAX_DECIMAL_DIGITS), *at;
	size_t count = 1;

	for (u64 limit = 10; count < MAX_DECIMAL_DIGITS && number >= limit; limit *= 10)
		count++;
	/* A fill of fixed size needs no call. */
	memset(first, fill, MAX_DECIMAL_DIGITS);
	at = first + max_t(size_t, count, width);
	put_buffer.used = at - put_buffer.data;
	for (; number >= 100; number /= 100) {
		*--at = '0' + number % 100 % 10;
		*--at = '0' + number % 100 / 10;
	}
	*--at = '0' + number % 10;
	if (number >= 10)
		*--at = '0' + number / 10;
}

void put_format(const char *format, ...)
{
	va_list args;

	va_start(args, format);
	put_text(format_list(format, args));
	va_end(args);
}
