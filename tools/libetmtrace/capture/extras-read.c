// SPDX-License-Identifier: GPL-2.0
/* Reads etmctl.ini and symbols.txt. Documentation/capture-format.rst describes them. */
#include "extras.h"
#include "util/blank.h"

struct listed_file {
	const char *path;
	const char *copy;
	const char *debug;
	const char *build_id;
	u64 size;
	bool opened;
	/* NULL if the copy is missing or of no use. */
	struct program *program;
};

struct reader {
	const char *dir;
	struct capture *capture;
	LIST(struct listed_file) files;
};

int unknown_key(const char *key)
{
	return fail("'%s' is not a key of this format", key);
}

static void check_size(struct capture *capture, const char *name, size_t found, u64 written)
{
	if (found < written && !capture->cut_short)
		capture->cut_short = format("%s has %zu of its %llu bytes", name, found, written);
}

bool take_number(const struct number_key *keys, void *object, const char *key, const char *value,
		 int *ret)
{
	while (keys->key && !is(key, keys->key))
		keys++;
	if (keys->key)
		*ret = parse_number(value, 0, ~0ULL, (u64 *)((char *)object + keys->offset));
	return keys->key;
}

static int take_top_line(struct capture *capture, const char *key, const char *value)
{
	u64 version;

	if (is(key, "version")) {
		if (parse_number(value, 1, ~0U, &version))
			return FAILED;
		if (version > CAPTURE_VERSION)
			return fail("this capture has format %s; use a newer etmctl", value);
		return 0;
	}
	if (is(key, "thread"))
		return parse_number(value, 0, ~0U, list_add(&capture->threads));

	if (is(key, "subject"))
		capture->target = unescape(value);
	else if (is(key, "ending"))
		capture->ending = unescape(value);
	else if (is(key, "warning"))
		list_append(&capture->warnings, unescape(value));
	else
		return unknown_key(key);
	return 0;
}

/* Takes a number off the front of *@rest. */
static int take_word(char **rest, u64 most, u64 *number)
{
	if (!*rest)
		return fail("a number is missing");
	*rest += strspn(*rest, " \t");
	return parse_number(strsep(rest, " \t"), 0, most, number);
}

/* In a buffer that is cut short, the last ones have fewer bytes, or none. */
static int take_fragment(struct trace_buffer *buffer, char *rest)
{
	u64 start = buffer->fragments.count ? buffer_size(buffer) : 0, size, thread, follows_loss;
	struct fragment fragment = {};

	if (buffer->is_compressed)
		return fail("a buffer in fragments cannot be compressed; expand it with 'zstd -d'");
	if (take_word(&rest, ~0ULL, &size) || take_word(&rest, ~0ULL, &fragment.since) ||
	    take_word(&rest, ~0ULL, &fragment.until) || take_word(&rest, ~0U, &thread) ||
	    take_word(&rest, 1, &follows_loss))
		return FAILED;
	if (start < buffer->bytes.size)
		fragment.bytes = (struct bytes){
			.data = buffer->bytes.data + start,
			.size = min_t(u64, size, buffer->bytes.size - start),
		};
	fragment.thread = thread;
	fragment.follows_loss = follows_loss;
	buffer_add_fragment(buffer, fragment);
	return 0;
}

static int take_source_line(struct capture *capture, struct trace_source *source, const char *key,
			    const char *value)
{
	u64 number;
	int ret;

	if (is(key, "event")) {
		list_append(&source->events, unescape(value));
		return 0;
	}
	if (is(key, "fragment"))
		return take_fragment(source->buffer, copy(value));
	if (is(key, "filter")) {
		source->filter = unescape(value);
		return 0;
	}
	if (take_number(loss_keys, source, key, value, &ret))
		return ret;
	if (parse_number(value, 0, ~0ULL, &number))
		return FAILED;

	if (is(key, "cpu")) {
		source->has_cpu = true;
		source->cpu = number;
	} else if (is(key, "size")) {
		check_size(capture, source->buffer->name,
			   source->buffer->bytes.size ?: buffer_size(source->buffer), number);
	} else if (is(key, "wrapped")) {
		source->buffer->wrapped = number;
	} else if (is(key, "kernel_start")) {
		source->kernel_start = number;
	} else if (is(key, "power_downs")) {
		source->has_power_downs = true;
		source->power_downs = number;
	} else if (is(key, "start")) {
		list_append(&source->starts, number);
	} else if (is(key, "stop")) {
		list_append(&source->stops, number);
	} else {
		return unknown_key(key);
	}
	return 0;
}

static int take_file_line(struct reader *reader, const char *index, const char *key,
			  const char *value)
{
	struct listed_file *file;
	u64 n;

	if (parse_number(index + blank_span(index), 0, reader->files.count, &n))
		return fail("files must be numbered in order, from [" FILE_SECTION "0]");
	if (n == reader->files.count)
		list_append(&reader->files, (struct listed_file){ .path = "", .copy = "" });
	file = &reader->files.at[n];

	if (is(key, "size"))
		return parse_number(value, 0, ~0ULL, &file->size);
	if (is(key, "path"))
		file->path = unescape(value);
	else if (is(key, "copy"))
		file->copy = copy(value);
	else if (is(key, "debug"))
		file->debug = copy(value);
	else if (is(key, "build_id"))
		file->build_id = copy(value);
	else
		return unknown_key(key);
	return 0;
}

static int map_copy(const struct reader *reader, const char *name, struct bytes *bytes)
{
	const char *path;

	*bytes = (struct bytes){};
	return capture_path(reader->dir, name, &path) ?: map_file(path, bytes);
}

static int open_copy(const struct reader *reader, struct listed_file *file)
{
	struct program *program;
	struct bytes bytes;
	int ret = map_copy(reader, file->copy, &bytes);

	check_size(reader->capture, file->copy, bytes.size, file->size);
	if (ret || program_parse(file->path, bytes, &program))
		return FAILED;
	if (file->build_id && program->build_id && !is(file->build_id, program->build_id))
		return fail("%s has build ID %s, but the one that ran had %s", file->copy,
			    program->build_id, file->build_id);

	if (!file->debug || map_copy(reader, file->debug, &program->debug_file))
		program_find_debug_file(program);
	file->program = program;
	return 0;
}

static int take_signed(char **rest, s64 *number)
{
	char *text = *rest ?: "";

	errno = 0;
	*number = strtoll(text, rest, 10);
	return errno || *rest == text ? fail("a mark needs two 64-bit integers") : 0;
}

/* Leaves @entry's program NULL if its copy is of no use. */
static int take_placement(struct reader *reader, char **rest, struct history_entry *entry)
{
	struct listed_file *file;
	u64 n;

	if (take_word(rest, ~0U, &n) || take_word(rest, ~0ULL, &entry->bias))
		return FAILED;
	if (n >= reader->files.count)
		return fail("there is no [" FILE_SECTION "%llu] above", n);

	file = &reader->files.at[n];
	if (!file->opened && open_copy(reader, file))
		note("%s; the code of %s will be missing", error_text(), file->path);
	file->opened = true;
	entry->program = file->program;
	return 0;
}

static int take_id(char **rest, u32 *id)
{
	u64 number;

	if (take_word(rest, ~0U, &number))
		return FAILED;
	*id = number;
	return 0;
}

static const char *name_in(const char *rest)
{
	return rest ? unescape(unquote(rest + strspn(rest, " \t"))) : "";
}

static int take_missing(struct history *history, char *rest, struct history_entry *entry)
{
	const char *id;

	if (take_word(&rest, ~0ULL, &entry->address) || take_word(&rest, ~0ULL, &entry->size))
		return FAILED;
	if (!rest)
		return 0;
	if (take_word(&rest, ~0ULL, &entry->offset))
		return FAILED;
	if (rest)
		rest += strspn(rest, " \t");
	id = strsep(&rest, " \t");
	if (!id || !rest || (!same(id, NO_BUILD_ID) && id[strspn(id, "0123456789abcdef")]))
		return fail("expected a build ID or " NO_BUILD_ID ", and then a path");
	entry->file = history_name_file(history, name_in(rest), same(id, NO_BUILD_ID) ? NULL : id,
					entry->pid == KERNEL_ID);
	return 0;
}

static int take_details(struct reader *reader, char *rest, struct history_entry *entry)
{
	switch (entry->kind) {
	case HISTORY_MAP:
		return take_placement(reader, &rest, entry);
	case HISTORY_MISSING:
		return take_missing(&reader->capture->history, rest, entry);
	case HISTORY_FORK:
		return take_id(&rest, &entry->parent);
	case HISTORY_MARK:
		if (take_id(&rest, &entry->cpu) || take_signed(&rest, &entry->values[0]) ||
		    take_signed(&rest, &entry->values[1]))
			return FAILED;
		entry->name = name_in(rest);
		return 0;
	case HISTORY_HOLD:
		return take_word(&rest, ~0ULL, &entry->duration);
	case HISTORY_SWITCH:
		return take_id(&rest, &entry->cpu);
	case HISTORY_NAME:
		entry->name = name_in(rest);
		return 0;
	default:
		return 0;
	}
}

static int take_history_line(struct reader *reader, const char *key, const char *value)
{
	char *rest = copy(value);
	struct history_entry entry = {};

	if (is(key, "image")) {
		if (take_placement(reader, &rest, &entry))
			return FAILED;
		if (entry.program)
			space_add_program(&reader->capture->shared, entry.program, entry.bias);
		return 0;
	}

	while (entry.kind < NR_HISTORY_KINDS && !is(key, history_keys[entry.kind]))
		entry.kind++;
	if (entry.kind == NR_HISTORY_KINDS)
		return unknown_key(key);
	if (take_word(&rest, ~0ULL, &entry.time) || take_id(&rest, &entry.pid) ||
	    take_id(&rest, &entry.tid) || take_details(reader, rest, &entry))
		return FAILED;
	if (entry.kind != HISTORY_MAP || entry.program)
		list_append(&reader->capture->history.entries, entry);
	return 0;
}

/* Format 1 had them here. */
static int take_symbol(struct code *code, const char *key, const char *value)
{
	struct symbol symbol = { .name = unescape(value) };
	char *end;

	symbol.address = strtoull(key, &end, 16);
	if (*end != '+' || parse_number(end + 1, 0, ~0ULL, &symbol.size))
		return fail("expected ADDRESS+SIZE=NAME");
	list_append(&code->symbols, symbol);
	return 0;
}

static int take_window_line(struct call_window *window, const char *key, const char *value)
{
	int ret = 0;

	if (is(key, "options"))
		window->options = unescape(value);
	else if (!take_number(window_keys, window, key, value, &ret))
		return unknown_key(key);
	return ret;
}

static int take_line(void *context, const char *section, const char *key, const char *value)
{
	struct reader *reader = context;
	struct capture *capture = reader->capture;
	int ret;

	if (!value)
		return fail("expected NAME=VALUE");
	if (is(section, "history"))
		return take_history_line(reader, key, value);
	if (is(section, "symbols"))
		return take_symbol(&capture->code, key, value);
	if (is(section, "etmctl"))
		return take_top_line(capture, key, value);
	if (is(section, "clock"))
		return take_number(clock_keys, &capture->clock, key, value, &ret) ?
			       ret :
			       unknown_key(key);
	if (is(section, "window"))
		return take_window_line(&capture->window, key, value);
	if (is(section, "freeze"))
		return freeze_take_line(&capture->freeze, key, value);
	if (!strncasecmp(section, FILE_SECTION, strlen(FILE_SECTION)))
		return take_file_line(reader, section + strlen(FILE_SECTION), key, value);

	list_for_each(source, &capture->sources)
		if (is(section, source->name))
			return take_source_line(capture, source, key, value);
	return fail("'%s' under [%s] is not part of this format", key, section);
}

static int take_symbol_line(struct code *code, char *line)
{
	char *size, *name;
	struct symbol symbol = { .address = strtoull(line, &size, 16) };

	if (strchr(line, '\r'))
		return fail("lines end in CR alone; save the file with LF or CRLF");
	symbol.size = strtoull(size + blank_span(size), &name, 16);
	if (!blank_span(name))
		return fail("'%s' is not ADDRESS SIZE NAME; write the numbers in hex", line);
	name += blank_span(name);
	symbol.name = strchr(name, '\\') ? unescape(name) : name;
	list_append(&code->symbols, symbol);
	return 0;
}

/* A kernel has a hundred thousand, so they are cut out of one copy of the file. */
static int read_symbols(const struct reader *reader)
{
	const char *path = format("%s/" SYMBOLS_FILE, reader->dir);
	struct bytes file;
	char *rest;

	if (map_copy(reader, SYMBOLS_FILE, &file))
		return FAILED;
	rest = alloc(file.size + 1);
	if (file.size)
		memcpy(rest, file.data, file.size);

	for (size_t n = 1; rest; n++) {
		char *line = trim(strsep(&rest, "\n"));
		int ret = *line ? take_symbol_line(&reader->capture->code, line) : 0;

		if (ret && (rest || strchr(line, '\r')))
			return fail_in(ret, format("%s:%zu", path, n));
		if (*line && !rest)
			note("%s:%zu: '%s' may be cut short; if it is whole, end the line", path, n,
			     line);
	}
	return 0;
}

static bool has_file(const char *dir, const char *name)
{
	return !access(format("%s/%s", dir, name), F_OK);
}

int extras_read(const char *dir, struct capture *capture)
{
	struct reader reader = { .dir = dir, .capture = capture };
	const char *path;

	if (has_file(dir, EXTRAS_FILE) &&
	    (capture_path(dir, EXTRAS_FILE, &path) || read_ini(path, take_line, &reader)))
		return FAILED;
	if (has_file(dir, INCOMPLETE_FILE) && !capture->cut_short)
		capture->cut_short = "it was never finished";
	if (has_file(dir, STACK_FILE) && map_copy(&reader, STACK_FILE, &capture->freeze.stack))
		return FAILED;
	return has_file(dir, SYMBOLS_FILE) ? read_symbols(&reader) : 0;
}

static int take_journal_line(void *context, const char *section, const char *key, const char *value)
{
	if (is(section, "history") || (is(section, "etmctl") && is(key, "thread")))
		return take_line(context, section, key, value);
	return 0;
}

int extras_read_history(const struct capture_folder *folder, struct capture *capture)
{
	struct reader reader = { .dir = folder->dir, .capture = capture };

	list_for_each(program, &folder->programs)
		list_append(&reader.files,
			    (struct listed_file){ .opened = true, .program = *program });
	return read_ini(format("%s/" EXTRAS_FILE, folder->dir), take_journal_line, &reader);
}
