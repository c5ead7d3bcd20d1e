// SPDX-License-Identifier: GPL-2.0
#include <ctype.h>

#include "util.h"

#define MAX_COMPARED 63

char *copy(const char *text)
{
	size_t size = strlen(text) + 1;

	return memcpy(alloc(size), text, size);
}

char *format_list(const char *format, va_list args)
{
	int error = errno;
	va_list again;
	size_t size;
	char *text;

	va_copy(again, args);
	size = vsnprintf(NULL, 0, format, args) + 1;
	text = alloc(size);
	errno = error;
	vsnprintf(text, size, format, again);
	va_end(again);
	return text;
}

char *format(const char *format, ...)
{
	va_list args;
	char *text;

	va_start(args, format);
	text = format_list(format, args);
	va_end(args);
	return text;
}

const char *join(const struct strings *strings, const char *separator, const char *last_separator)
{
	const char *text = strings->count ? strings->at[0] : "";

	for (size_t i = 1; i < strings->count; i++)
		text = format("%s%s%s", text, i + 1 < strings->count ? separator : last_separator,
			      strings->at[i]);
	return text;
}

const char *escape(const char *text, const char *also)
{
	char *escaped = NULL, *end = NULL;

	for (const char *c = text; *c; c++) {
		bool unsafe = iscntrl((u8)*c) || strchr(also, *c);

		if (unsafe && !escaped) {
			escaped = alloc(4 * strlen(text) + 1);
			end = mempcpy(escaped, text, c - text);
		}
		if (unsafe)
			end += sprintf(end, "\\x%02x", (u8)*c);
		else if (escaped)
			*end++ = *c;
	}
	return escaped ?: text;
}

static size_t edit_distance(const char *a, const char *b)
{
	size_t length = strnlen(b, MAX_COMPARED), row[MAX_COMPARED + 1];

	for (size_t j = 0; j <= length; j++)
		row[j] = j;
	for (; *a; a++) {
		size_t diagonal = row[0]++;

		for (size_t j = 1; j <= length; j++) {
			size_t replace = diagonal + (tolower((u8)*a) != tolower((u8)b[j - 1]));

			diagonal = row[j];
			row[j] = min_t(size_t, replace, min_t(size_t, row[j], row[j - 1]) + 1);
		}
	}
	return row[length];
}

const char *suggest(const char *wrong, const struct strings *names, const char *prefix)
{
	size_t length = strlen(wrong), best = length / 3 + 3;
	const char *nearest = NULL;

	list_for_each(name, names) {
		size_t distance;

		if (starts_with(*name, wrong))
			distance = 2;
		else if ((size_t)labs((long)(strlen(*name) - length)) < best)
			distance = edit_distance(wrong, *name);
		else
			continue;
		if (distance < best && distance < length) {
			best = distance;
			nearest = *name;
		}
	}
	return nearest ? format("; did you mean %s%s?", prefix, nearest) : "";
}

const char *unquote(const char *text)
{
	size_t length = strlen(text);

	if (length >= 2 && strchr("\"'", text[0]) && text[length - 1] == text[0])
		return format("%.*s", (int)length - 2, text + 1);
	return text;
}
