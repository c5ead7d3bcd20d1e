// SPDX-License-Identifier: GPL-2.0
/* Splits a line of a file into an option's name and its value. */
#include <ctype.h>

#include "line.h"
#include "util/blank.h"

struct option_line option_line_split(const char *text)
{
	const char *start = text + strspn(text, "-"), *rest = start + word_span(start, "=:");
	char *name = format("%.*s", (int)(rest - start), start);

	for (char *c = name; *c; c++)
		*c = (char)(*c == '_' ? '-' : tolower((u8)*c));

	rest += blank_span(rest);
	if (!*rest)
		return (struct option_line){ .name = name };
	if (strchr("=:", *rest))
		rest++;
	return (struct option_line){ .name = name, .value = unquote(trim(copy(rest))) };
}

/* The first word of @value that is an option with its dashes, or NULL. */
static const char *option_among(const char *value)
{
	while (*value) {
		const char *word = format("%.*s", (int)word_span(value, "="), value);
		bool off;

		if (starts_with(word, "--") && option_find(word + 2, &off) != NR_OPTIONS)
			return word;
		value += word_span(value, "");
		value += blank_span(value);
	}
	return NULL;
}

int request_add_line(struct request *request, struct option_line line)
{
	const char *second = option_among(line.value ?: "");

	if (second)
		return bad_usage("a line holds one option; move %s to a line of its own", second);
	return request_add(request, line.name, line.value);
}
