// SPDX-License-Identifier: GPL-2.0
/* Reads etmctl.ini and symbols.txt. Documentation/capture-format.rst describes them. */
#include <ctype.h>

#include "extras.h"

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

static bool is(const char *key, const char *name)
{
	return !strcasecmp(key, name);
}

static int unknown_key(const char *key)
{
	return fail("'%s' is not a key of this format", key);
}

static void check_size(struct capture *capture, const char *name, size_t found, u64 written)
{
	if (found < written && !capture->cut_short)
		capture->cut_short = format("%s has %zu of its %llu bytes", name, found, written);
}

/* Returns false if @keys has no @key; else sets *@ret. */
static bool take_number(const struct number_key *keys, void *object, const char *key,
			const char *value, int *ret)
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

	if (is(key, "version"))
		return parse_number(value, 1, CAPTURE_VERSION, &version) ?
			       fail("this capture has format %s; use a newer etmctl", value) :
			       0;
	if (is(key, "thread"))
		return parse_number(value, 0, ~0U, list_add(&capture->threads));

	if (is(key, "subject"))
		capture->subject = unescape(value);
	else if (is(key, "ending"))
		capture->ending = unescape(value);
	else if (is(key, "warning"))
		list_append(&capture->warnings, unescape(value));
	else
		return unknown_key(key);
	return 0;
}

static int take_cause(struct freeze *freeze, const char *value)
{
	static const char *const causes[] = { "signal", "oops", "location" };

	for (size_t i = 0; i < ARRAY_SIZE(causes); i++) {
		if (is(value, causes[i])) {
			freeze->cause = causes[i];
			return 0;
		}
	}
	return fail("the cause is signal, oops or location, not '%s'", value);
}

static int take_freeze_line(struct freeze *freeze, const char *key, const char *value)
{
	int ret = 0;

	if (is(key, "awaited"))
		freeze->awaited = unescape(value);
	else if (is(key, "cause"))
		return take_cause(freeze, value);
	else if (!take_number(freeze_keys, freeze, key, value, &ret))
		return unknown_key(key);
	return ret;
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
	if (take_number(loss_keys, source, key, value, &ret))
		return ret;
	if (parse_number(value, 0, ~0ULL, &number))
		return FAILED;

	if (is(key, "cpu")) {
		source->has_cpu = true;
		source->cpu = number;
	} else if (is(key, "size")) {
		check_size(capture, source->buffer->name, source->buffer->bytes.size, number);
	} else if (is(key, "wrapped")) {
		source->buffer->wrapped = number;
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

	if (parse_number(index, 0, reader->files.count, &n))
		return fail("files must be numbered in order, from [" FILE_SECTION "0]");
	if (n == reader->files.count)
		list_append(&reader->files, (struct listed_file){ "", "" });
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

/* Takes a number off the front of *@rest. */
static int take_word(char **rest, u64 most, u64 *number)
{
	if (!*rest)
		return fail("a number is missing");
	*rest += strspn(*rest, " \t");
	return parse_number(strsep(rest, " \t"), 0, most, number);
}

static int take_signed(char **rest, s64 *number)
{
	char *text = *rest ?: "";

	errno = 0;
	*number = strtoll(text, rest, 10);
	return errno || *rest == text ? fail("a mark needs two 64-bit integers") : 0;
}

/* Leaves @deed's program NULL if its copy is of no use. */
static int take_placement(struct reader *reader, char **rest, struct deed *deed)
{
	struct listed_file *file;
	u64 n;

	if (take_word(rest, ~0U, &n) || take_word(rest, ~0ULL, &deed->bias))
		return FAILED;
	if (n >= reader->files.count)
		return fail("there is no [" FILE_SECTION "%llu] above", n);

	file = &reader->files.at[n];
	if (!file->opened && open_copy(reader, file))
		note("%s; the code of %s will be missing", error_text(), file->path);
	file->opened = true;
	deed->program = file->program;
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

static int take_details(struct reader *reader, char *rest, struct deed *deed)
{
	switch (deed->kind) {
	case DEED_MAP:
		return take_placement(reader, &rest, deed);
	case DEED_BIRTH:
		return take_id(&rest, &deed->parent);
	case DEED_MARK:
		if (take_id(&rest, &deed->cpu) || take_signed(&rest, &deed->values[0]) ||
		    take_signed(&rest, &deed->values[1]))
			return FAILED;
		deed->name = name_in(rest);
		return 0;
	case DEED_NAME:
		deed->name = name_in(rest);
		return 0;
	default:
		return 0;
	}
}

static int take_history_line(struct reader *reader, const char *key, const char *value)
{
	char *rest = copy(value);
	struct deed deed = {};

	if (is(key, "image")) {
		if (take_placement(reader, &rest, &deed))
			return FAILED;
		if (deed.program)
			space_add_program(&reader->capture->shared, deed.program, deed.bias);
		return 0;
	}

	while (deed.kind < NR_DEED_KINDS && !is(key, deed_keys[deed.kind]))
		deed.kind++;
	if (deed.kind == NR_DEED_KINDS)
		return unknown_key(key);
	if (take_word(&rest, ~0ULL, &deed.time) || take_id(&rest, &deed.pid) ||
	    take_id(&rest, &deed.tid) || take_details(reader, rest, &deed))
		return FAILED;
	if (deed.kind != DEED_MAP || deed.program)
		list_append(&reader->capture->history.deeds, deed);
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
	if (is(section, "freeze"))
		return take_freeze_line(&capture->freeze, key, value);
	if (!strncasecmp(section, FILE_SECTION, strlen(FILE_SECTION)))
		return take_file_line(reader, section + strlen(FILE_SECTION), key, value);

	list_for_each(source, &capture->sources)
		if (same(source->name, section))
			return take_source_line(capture, source, key, value);
	return fail("'%s' under [%s] is not part of this format", key, section);
}

/* A kernel has a hundred thousand, so they are cut out of one copy of the file. */
static int read_symbols(const struct reader *reader)
{
	char *rest, *line, *name;
	struct bytes file;

	if (map_copy(reader, SYMBOLS_FILE, &file))
		return FAILED;
	rest = alloc(file.size + 1);
	if (file.size)
		memcpy(rest, file.data, file.size);

	/* A last line with no end was cut short. */
	for (size_t n = 1; (line = strsep(&rest, "\n")) && rest; n++) {
		struct symbol symbol = { strtoull(line, &name, 16) };

		symbol.size = strtoull(name, &name, 16);
		name[strcspn(name, "\r")] = 0;
		if (name == line && !*name)
			continue;
		if (!isblank((u8)*name))
			return fail("%s/" SYMBOLS_FILE ":%zu: expected ADDRESS SIZE NAME",
				    reader->dir, n);
		symbol.name = strchr(++name, '\\') ? unescape(name) : name;
		list_append(&reader->capture->code.symbols, symbol);
	}
	return 0;
}

static bool has_file(const char *dir, const char *name)
{
	return !access(format("%s/%s", dir, name), F_OK);
}

int extras_read(const char *dir, struct capture *capture)
{
	struct reader reader = { dir, capture };
	const char *path;

	if (has_file(dir, EXTRAS_FILE) &&
	    (capture_path(dir, EXTRAS_FILE, &path) || read_ini(path, take_line, &reader)))
		return FAILED;
	if (has_file(dir, INCOMPLETE_FILE) && !capture->cut_short)
		capture->cut_short = "it was never finished";
	return has_file(dir, SYMBOLS_FILE) ? read_symbols(&reader) : 0;
}
