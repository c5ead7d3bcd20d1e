// SPDX-License-Identifier: GPL-2.0
#include <ctype.h>

#include "sections.h"

#define MAX_FILE_SIZE (4 * 1024 * 1024)
/* Stands in for a colon, at which inih would split a key such as TRCIDR0(id:0x78). */
#define HIDDEN_COLON 0x1a

static const char *restored(const char *text)
{
	char *result = copy(text);

	for (char *at = result; (at = strchr(at, HIDDEN_COLON));)
		*at = ':';
	return result;
}

static int take_pair(void *context, const char *section, const char *key, const char *value)
{
	struct sections *file = context;

	if (!value)
		return 0;
	if (!file->list.count || !same(file->list.at[file->list.count - 1].name, section))
		list_append(&file->list, (struct section){ file->path, copy(section) });
	list_append(&file->list.at[file->list.count - 1].pairs,
		    (struct pair){ restored(key), restored(value) });
	return 0;
}

/* Here a comment can start anywhere, and only '=' splits a line. */
static char *in_inih_dialect(struct bytes bytes)
{
	char *text = alloc(bytes.size + 1);
	bool in_comment = false;

	for (size_t i = 0; i < bytes.size; i++) {
		char c = bytes.data[i];

		in_comment = c == ';' || c == '#' || (in_comment && c != '\n' && c != '\r');
		text[i] = in_comment ? ' ' : c == ':' ? HIDDEN_COLON : c;
	}
	text[bytes.size] = '\n';
	return text;
}

int sections_read(const char *path, struct sections *file)
{
	FILE *stream __close_file = NULL;
	struct bytes bytes;

	*file = (struct sections){ path };
	if (map_file(path, &bytes))
		return FAILED;
	if (bytes.size > MAX_FILE_SIZE)
		return fail("%s has %zu bytes; a snapshot's INI files can have %d MiB", path,
			    bytes.size, MAX_FILE_SIZE >> 20);
	stream = fmemopen(in_inih_dialect(bytes), bytes.size + 1, "r");
	return stream ? read_ini_stream(stream, path, take_pair, file) :
			fail("cannot read %s: %m", path);
}

const struct section *section_named(const struct sections *file, const char *name)
{
	struct section *empty;

	list_for_each(section, &file->list)
		if (!strcasecmp(section->name, name))
			return section;
	empty = alloc(sizeof(*empty));
	*empty = (struct section){ file->path, name };
	return empty;
}

/* A register's name can have its number and size after it, in brackets. */
const char *section_get(const struct section *section, const char *key)
{
	size_t length = strlen(key);

	list_for_each(pair, &section->pairs)
		if (!strncasecmp(pair->key, key, length) && strcspn(pair->key, " \t(") == length)
			return pair->value;
	return NULL;
}

int section_require(const struct section *section, const char *key, const char **value)
{
	*value = section_get(section, key);
	return *value ? 0 : fail("%s has no '%s' under [%s]", section->path, key, section->name);
}

int section_number(const struct section *section, const char *text, u64 *number)
{
	char *end;

	if (!text)
		return 0;
	errno = 0;
	*number = strtoull(text, &end, 0);
	if (!isdigit((u8)*text) || *end || errno)
		return fail("%s: '%s' under [%s] is not a number of up to 64 bits", section->path,
			    text, section->name);
	return 0;
}
