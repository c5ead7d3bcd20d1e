// SPDX-License-Identifier: GPL-2.0
/* Reads a snapshot's INI file into memory, and looks things up in it. */
#include <ctype.h>

#include "sections.h"
#include "util/blank.h"
#include "util/ini-line.h"

#define MAX_FILE_SIZE (4 * 1024 * 1024)

static const char *before_comment(const char *text)
{
	size_t length = strcspn(text, ";#");

	return text[length] ? trim(format("%.*s", (int)length, text)) : text;
}

/* Only '=' splits a line: a key such as TRCIDR0(id:0x78) has a colon in it. */
static int take_line(void *context, const struct ini_line *line)
{
	struct sections *file = context;
	char *value = copy(line->text);
	struct pair pair = {
		.path = file->path,
		.line = line->number,
		.key = unquote(trim(strsep(&value, "="))),
	};

	if (line->begins_section)
		list_append(&file->list,
			    (struct section){ .path = file->path, .name = copy(line->section) });
	if (!value) {
		note("%s: ignoring '%s'; write it as NAME=VALUE, or begin a comment with ;",
		     pair_place(&pair), line->text);
		return 0;
	}
	value = trim(value);
	pair.value = unquote(value);
	pair.short_value = pair.value == value ? before_comment(value) : pair.value;
	list_append(&file->list.at[file->list.count - 1].pairs, pair);
	return 0;
}

int sections_read(const char *path, struct sections *file)
{
	struct bytes bytes;
	FILE *stream;

	*file = (struct sections){ .path = path };
	if (map_file(path, &bytes))
		return FAILED;
	if (bytes.size > MAX_FILE_SIZE)
		return fail("%s has %zu bytes; a snapshot's INI files can have %d MiB", path,
			    bytes.size, MAX_FILE_SIZE >> 20);
	stream = fmemopen((void *)bytes.data, bytes.size, "r");
	return stream ? read_ini_lines(stream, path, take_line, file) :
			fail("cannot read %s: %m", path);
}

const struct section *section_named(const struct sections *file, const char *name)
{
	struct section *whole = alloc(sizeof(*whole));

	*whole = (struct section){ .path = file->path, .name = name };
	list_for_each(section, &file->list)
		if (!strcasecmp(section->name, name))
			list_for_each(pair, &section->pairs)
				list_append(&whole->pairs, *pair);
	return whole;
}

/* A register's name can have its number and size after it, in brackets. */
static bool has_key(const struct pair *pair, const char *key)
{
	return !strncasecmp(pair->key, key, strlen(key)) &&
	       word_span(pair->key, "(") == strlen(key);
}

const struct pair *section_get(const struct section *section, const char *key)
{
	const struct pair *first = NULL;

	list_for_each(pair, &section->pairs) {
		if (!has_key(pair, key) || !*pair->value)
			continue;
		if (first && !same(first->value, pair->value))
			note("%s: ignoring %s=%s, as line %u has %s; remove one, or put a heading between them",
			     pair_place(pair), pair->key, pair->value, first->line, first->value);
		first = first ?: pair;
	}
	return first;
}

int section_require(const struct section *section, const char *key, const struct pair **pair)
{
	*pair = section_get(section, key);
	return *pair ? 0 :
		       fail("%s has no '%s' under [%s]; add it", section->path, key, section->name);
}

const char *pair_place(const struct pair *pair)
{
	return format("%s:%u", pair->path, pair->line);
}

int pair_number(const struct pair *pair, u64 *number)
{
	char *end;

	if (!pair)
		return 0;
	errno = 0;
	*number = strtoull(pair->short_value, &end, 0);
	if (!isdigit((u8)*pair->short_value) || *end || errno)
		return fail(
			"%s: '%s' is not a number of up to 64 bits; write it in hex with 0x, or in decimal with no leading 0",
			pair_place(pair), pair->short_value);
	return 0;
}
