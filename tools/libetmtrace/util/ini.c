// SPDX-License-Identifier: GPL-2.0
/* inih, with quotes and line numbers. Presets, saved state and captures are all read here. */
#include <ini.h>
#include <pthread.h>

#include "blank.h"
#include "ini-line.h"

#define MAX_LINE (64 * 1024)
#define COMMENTS ";#"

struct reader {
	struct ini_line line;
	/* What inih is to read next, in order. */
	const char *input[2];
	bool is_pair;
	/* Room for the line's strings, as a long history has too many to allocate. */
	char text[MAX_LINE], section[MAX_LINE], key[MAX_LINE], value[MAX_LINE];
};

struct inih_settings {
	bool inline_comments;
	bool multiline;
	bool no_value;
	bool stop_on_error;
	int max_line;
};

/* The quote that closes the one at @open, or NULL. It ends a word, unlike an apostrophe. */
static char *closing_quote(char *open)
{
	char *quote = strchr(open + 1, *open);

	return quote && (strchr("=" COMMENTS, quote[1]) || blank_span(quote + 1)) ? quote : NULL;
}

/* A comment begins a word. inih's own rule would also find one between quotes. */
static void cut_comment(char *line)
{
	bool begins_word = true, may_quote = true;
	char *at = line;

	while (*at && !(begins_word && strchr(COMMENTS, *at))) {
		char *quote = may_quote && strchr("\"'", *at) ? closing_quote(at) : NULL;
		size_t blanks = blank_span(at);

		begins_word = quote || blanks;
		may_quote = blanks || strchr("=:@", *at);
		at = quote ? quote + 1 : at + (blanks ?: 1);
	}
	*at = 0;
}

static int check_line(const char *line, FILE *file)
{
	const char *line_end = line + strcspn(line, "\r");

	if (!strchr(line, '\n') && !feof(file))
		return fail("the line is too long, or is not text; save the file as UTF-8");
	if (line_end[strspn(line_end, "\r\n")])
		return fail("lines end in CR alone; save the file with LF or CRLF");
	return 0;
}

static char *give_input(char *line, int size, void *data)
{
	struct reader *reader = data;
	const char *text = reader->input[0];

	reader->input[0] = reader->input[1];
	reader->input[1] = NULL;
	return text ? memcpy(line, text, strlen(text) + 1) : NULL;
}

static const char *trimmed(char *room, const char *text)
{
	return trim(memcpy(room, text, strlen(text) + 1));
}

static int take_parts(void *data, const char *section, const char *key, const char *value)
{
	struct reader *reader = data;
	struct ini_line *line = &reader->line;

	if (*line->text == '[') {
		line->section = trimmed(reader->section, section);
		return true;
	}
	line->key = trimmed(reader->key, key);
	line->value = value ? trimmed(reader->value, value) : NULL;
	reader->is_pair = true;
	return true;
}

static void swap_settings(struct inih_settings *settings)
{
	swap(settings->inline_comments, ini_allow_inline_comments);
	swap(settings->multiline, ini_allow_multiline);
	swap(settings->no_value, ini_allow_no_value);
	swap(settings->stop_on_error, ini_stop_on_first_error);
	swap(settings->max_line, ini_max_line);
}

/* inih's settings are the whole process's, so we borrow them for one line at a time. */
static int split_line(struct reader *reader)
{
	static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
	struct inih_settings settings = {
		.no_value = true,
		.stop_on_error = true,
		.max_line = MAX_LINE,
	};
	const char *text = reader->line.text;
	int bad_line;

	reader->input[0] = text;
	/* It tells of a heading only with a key under it. */
	reader->input[1] = *text == '[' ? "key" : NULL;
	reader->is_pair = false;
	pthread_mutex_lock(&lock);
	swap_settings(&settings);
	bad_line = ini_parse_stream(give_input, reader, take_parts, reader);
	swap_settings(&settings);
	pthread_mutex_unlock(&lock);
	return bad_line ? fail("'%s' is not a heading; end it with ]", text) : 0;
}

static int take_line(struct reader *reader, ini_line_fn *handler, void *context)
{
	char *text = reader->text + blank_span(reader->text);
	struct ini_line *line = &reader->line;
	int ret;

	if (*text == '[')
		line->begins_section = true;
	else
		cut_comment(text);
	line->text = trim(text);
	ret = split_line(reader);
	if (ret || !reader->is_pair)
		return ret;

	line->value = line->value ? unquote(line->value) : NULL;
	ret = handler(context, line);
	line->begins_section = false;
	return ret;
}

static void close_stream(void *file)
{
	fclose(file);
}

static void release_scratch(void *scratch)
{
	arena_release(scratch);
}

/* It is too large for the stack of a caller's thread. */
static struct reader *reader_in(struct arena *scratch, const char *name)
{
	struct arena *usual = alloc_from(scratch);
	struct reader *reader = alloc(sizeof(*reader));

	alloc_from(usual);
	reader->line = (struct ini_line){ .file = name, .section = "", .begins_section = true };
	return reader;
}

int read_ini_lines(FILE *file, const char *name, ini_line_fn *handler, void *context)
{
	struct cleanup *closing __run_cleanup = cleanup_add(close_stream, file);
	struct arena *scratch = alloc(sizeof(*scratch));
	struct cleanup *freeing __run_cleanup = cleanup_add(release_scratch, scratch);
	struct reader *reader = reader_in(scratch, name);
	bool has_pairs = false;

	while (fgets(reader->text, MAX_LINE, file)) {
		reader->line.number++;
		if (check_line(reader->text, file) || take_line(reader, handler, context))
			return fail_in(FAILED, format("%s:%u", name, reader->line.number));
		has_pairs |= reader->is_pair;
	}
	if (ferror(file))
		return fail("cannot read %s: %m", name);
	return has_pairs ? 0 : fail("%s has no settings in it; was it saved whole?", name);
}

struct pair_handler {
	ini_fn *handler;
	void *context;
};

static int pass_pair(void *context, const struct ini_line *line)
{
	const struct pair_handler *pairs = context;

	return pairs->handler(pairs->context, line->section, line->key, line->value);
}

int read_ini(const char *path, ini_fn *handler, void *context)
{
	FILE *file = open_text(path);

	if (!file)
		return FAILED;
	return read_ini_lines(file, path, pass_pair,
			      &(struct pair_handler){ .handler = handler, .context = context });
}
