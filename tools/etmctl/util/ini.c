// SPDX-License-Identifier: GPL-2.0
/* inih, with line numbers in errors. Presets, saved state and captures are all read here. */
#include <ini.h>

#include "util.h"

#define MAX_LINE (64 * 1024)

struct reader {
	FILE *file;
	ini_fn *handler;
	void *context;
	int line;
	bool has_pairs;
	int ret;
};

static char *read_line(char *line, int size, void *data)
{
	struct reader *reader = data;
	const char *line_end;

	if (reader->ret || !fgets(line, size, reader->file))
		return NULL;
	reader->line++;
	if (!strchr(line, '\n') && !feof(reader->file)) {
		reader->ret = fail("the line is too long, or is not text; save the file as UTF-8");
		return NULL;
	}
	line_end = line + strcspn(line, "\r");
	if (line_end[strspn(line_end, "\r\n")]) {
		reader->ret = fail("lines end in CR alone; save the file with LF or CRLF");
		return NULL;
	}
	return line;
}

static int take_pair(void *data, const char *section, const char *key, const char *value)
{
	struct reader *reader = data;

	reader->has_pairs = true;
	reader->ret = reader->handler(reader->context, section, key, value ? unquote(value) : NULL);
	return !reader->ret;
}

int read_ini_stream(FILE *file, const char *name, ini_fn *handler, void *context)
{
	struct reader reader = { .file = file, .handler = handler, .context = context };
	int bad_line;

	ini_allow_multiline = false;
	ini_allow_no_value = true;
	ini_inline_comment_prefixes = (char *)";#";
	ini_max_line = MAX_LINE;
	ini_stop_on_first_error = true;

	bad_line = ini_parse_stream(read_line, &reader, take_pair, &reader);
	if (ferror(file))
		return fail("cannot read %s: %m", name);
	if (bad_line && !reader.ret)
		reader.ret = fail("expected [section] or name = value");
	if (!reader.has_pairs && !reader.ret)
		return fail("%s has no settings in it; was it saved whole?", name);
	return reader.ret ? fail_in(FAILED, format("%s:%d", name, reader.line)) : 0;
}

int read_ini(const char *path, ini_fn *handler, void *context)
{
	FILE *file __close_file = fopen(path, "re");

	return file ? read_ini_stream(file, path, handler, context) :
		      fail("cannot read %s: %m", path);
}
