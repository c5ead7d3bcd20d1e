// SPDX-License-Identifier: GPL-2.0
/* Formatting, joining and escaping text, and guessing at a misspelt name. */
#include <ctype.h>
#include <limits.h>
#include <locale.h>
#include <pthread.h>
#include <wchar.h>
#include <wctype.h>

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

/* Those that reorder the text around them are printable, but can make a name pass for another. */
static bool is_plain(wchar_t c)
{
	return iswprint(c) && !(c >= 0x202a && c <= 0x202e) && !(c >= 0x2066 && c <= 0x2069);
}

/* The caller's own locale must not change what is escaped. */
static locale_t utf8;

static void load_utf8(void)
{
	utf8 = newlocale(LC_CTYPE_MASK, "C.UTF-8", NULL);
}

/* The length of the character at @text, or 0 if it must be escaped. */
static size_t plain_length(const char *text, const char *also)
{
	static pthread_once_t once = PTHREAD_ONCE_INIT;
	mbstate_t state = {};
	locale_t usual;
	size_t length;
	wchar_t c;

	if (isascii((u8)*text))
		return !iscntrl(*text) && !strchr(also, *text);

	pthread_once(&once, load_utf8);
	usual = uselocale(utf8);
	length = mbrtowc(&c, text, MB_LEN_MAX, &state);
	length = length <= MB_LEN_MAX && is_plain(c) ? length : 0;
	uselocale(usual);
	return length;
}

const char *escape(const char *text, const char *also)
{
	char *escaped = NULL, *end = NULL;

	for (const char *c = text; *c;) {
		size_t length = plain_length(c, also);

		if (!length && !escaped) {
			escaped = alloc(4 * strlen(text) + 1);
			end = mempcpy(escaped, text, c - text);
		}
		if (!length)
			end += sprintf(end, "\\x%02x", (u8)*c);
		else if (escaped)
			end = mempcpy(end, c, length);
		c += length ?: 1;
	}
	return escaped ?: text;
}

const char *unescape(const char *text)
{
	char *plain = copy(text), *end = plain;

	while (*text) {
		if (starts_with(text, "\\x") && isxdigit((u8)text[2]) && isxdigit((u8)text[3])) {
			*end++ = (char)strtoul((char[]){ text[2], text[3], 0 }, NULL, 16);
			text += 4;
		} else {
			*end++ = *text++;
		}
	}
	*end = 0;
	return plain;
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

const char *counted(u64 count, const char *one, const char *many)
{
	return format("%llu %s", count, count == 1 ? one : many);
}

const char *to_hex(const void *data, size_t size)
{
	char *hex = alloc(2 * size + 1);

	for (size_t i = 0; i < size; i++)
		sprintf(hex + 2 * i, "%02x", ((const u8 *)data)[i]);
	return hex;
}
