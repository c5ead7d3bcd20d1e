// SPDX-License-Identifier: GPL-2.0
/* Finds and trims white space. */
#include <ctype.h>

#include "blank.h"

#define NO_BREAK_SPACE	"\xc2\xa0"
#define BYTE_ORDER_MARK "\xef\xbb\xbf"

size_t blank_span(const char *text)
{
	const char *end = text;

	for (;;) {
		if (isspace((u8)*end))
			end++;
		else if (starts_with(end, NO_BREAK_SPACE))
			end += strlen(NO_BREAK_SPACE);
		else if (starts_with(end, BYTE_ORDER_MARK))
			end += strlen(BYTE_ORDER_MARK);
		else
			return end - text;
	}
}

size_t word_span(const char *text, const char *also)
{
	size_t length = 0;

	while (!strchr(also, text[length]) && !blank_span(text + length))
		length++;
	return length;
}

char *trim(char *text)
{
	char *start = text + blank_span(text), *end = start;

	for (char *next = start; *next; next = end + blank_span(end))
		end = next + word_span(next, "");
	*end = 0;
	return start;
}
