// SPDX-License-Identifier: GPL-2.0
/* A pipe loses nothing, so every packet is acknowledged, and none is ever sent again. */
#include <ctype.h>

#include "packet.h"

#define ESCAPE	   '}'
#define ESCAPE_BIT 0x20

char *packet_receive(void)
{
	char *text = alloc(MAX_PACKET + 1);
	size_t length = 0;
	int c;

	do {
		c = getchar();
	} while (c != '$' && c != EOF);
	while ((c = getchar()) != '#' && c != EOF)
		if (length < MAX_PACKET)
			text[length++] = (char)c;
	/* The checksum. */
	for (int i = 0; i < 2; i++)
		c = getchar();
	putchar('+');
	return c == EOF ? NULL : text;
}

static void put(u8 byte, u8 *sum)
{
	putchar(byte);
	*sum += byte;
}

void packet_send_data(const char *prefix, struct bytes data)
{
	u8 sum = 0;

	putchar('$');
	for (; *prefix; prefix++)
		put(*prefix, &sum);
	for (size_t i = 0; i < data.size; i++) {
		bool is_special = data.data[i] && strchr("$#*}", data.data[i]);

		if (is_special)
			put(ESCAPE, &sum);
		put(data.data[i] ^ (is_special ? ESCAPE_BIT : 0), &sum);
	}
	printf("#%02x", sum);
	fflush(stdout);
}

void packet_send(const char *text)
{
	packet_send_data(text, (struct bytes){});
}

void packet_send_part(const char *request, struct bytes whole)
{
	char *comma;
	size_t offset = min_t(u64, strtoull(strrchr(request, ':') + 1, &comma, 16), whole.size);
	size_t size = min_t(u64, *comma ? strtoull(comma + 1, NULL, 16) : 0, MAX_PACKET / 4);

	size = min_t(size_t, size, whole.size - offset);
	packet_send_data(offset + size < whole.size ? "m" : "l",
			 (struct bytes){ .data = whole.data + offset, .size = size });
}

const char *from_hex(const char *hex)
{
	char *text = alloc(strlen(hex) / 2 + 1);

	for (size_t i = 0; isxdigit(hex[2 * i]) && isxdigit(hex[2 * i + 1]); i++)
		text[i] = (char)strtoul((char[]){ hex[2 * i], hex[2 * i + 1], 0 }, NULL, 16);
	return text;
}
