// SPDX-License-Identifier: GPL-2.0
/* etmctl.ini. Documentation/captures.rst describes it. */
#include "capture.h"

/* What would otherwise begin a comment, or an escape. */
#define SPECIAL ";#\\"

static void write_numbers(FILE *file, const char *key, const struct numbers *numbers)
{
	list_for_each(number, numbers)
		fprintf(file, "%s=0x%llx\n", key, *number);
}

void extras_write(FILE *file, const struct capture *capture)
{
	fprintf(file, "[etmctl]\nversion=%d\n", CAPTURE_VERSION);
	list_for_each(thread, &capture->threads)
		fprintf(file, "thread=%llu\n", *thread);

	list_for_each(source, &capture->sources) {
		fprintf(file, "\n[%s]\ncpu=%u\n", source->name, source->cpu);
		if (source->has_power_downs)
			fprintf(file, "power_downs=%llu\npower_losses=%llu\n", source->power_downs,
				source->power_losses);
		write_numbers(file, "start", &source->starts);
		write_numbers(file, "stop", &source->stops);
		list_for_each(event, &source->events)
			fprintf(file, "event=%s\n", escape(*event, SPECIAL));
	}

	fputs("\n[symbols]\n", file);
	list_for_each(symbol, &capture->code.symbols)
		fprintf(file, "0x%llx+%llu=%s\n", symbol->address, symbol->size,
			escape(symbol->name, SPECIAL));
}

static const char *plain_text(const char *value)
{
	return escape(copy(value), "");
}

static int take_symbol(struct code *code, const char *key, const char *value)
{
	struct symbol symbol = { .name = plain_text(value) };
	char *end;

	symbol.address = strtoull(key, &end, 16);
	if (*end != '+' || parse_number(end + 1, 0, ~0ULL, &symbol.size))
		return fail("expected ADDRESS+SIZE=NAME");
	list_append(&code->symbols, symbol);
	return 0;
}

static int take_source_line(struct trace_source *source, const char *key, const char *value)
{
	u64 number;

	if (!strcasecmp(key, "event")) {
		list_append(&source->events, plain_text(value));
		return 0;
	}
	if (parse_number(value, 0, ~0ULL, &number))
		return FAILED;

	if (!strcasecmp(key, "cpu")) {
		source->has_cpu = true;
		source->cpu = number;
	} else if (!strcasecmp(key, "power_downs")) {
		source->has_power_downs = true;
		source->power_downs = number;
	} else if (!strcasecmp(key, "power_losses")) {
		source->power_losses = number;
	} else if (!strcasecmp(key, "start")) {
		list_append(&source->starts, number);
	} else if (!strcasecmp(key, "stop")) {
		list_append(&source->stops, number);
	} else {
		return fail("'%s' is not a key of this format", key);
	}
	return 0;
}

static int take_line(void *context, const char *section, const char *key, const char *value)
{
	struct capture *capture = context;
	u64 version;

	if (!value)
		return fail("expected NAME=VALUE");
	if (!strcasecmp(section, "symbols"))
		return take_symbol(&capture->code, key, value);
	if (!strcasecmp(section, "etmctl") && !strcasecmp(key, "thread"))
		return parse_number(value, 0, ~0U, list_add(&capture->threads));
	if (!strcasecmp(section, "etmctl") && !strcasecmp(key, "version"))
		return parse_number(value, 1, CAPTURE_VERSION, &version) ?
			       fail("this capture has format %s; use a newer etmctl", value) :
			       0;

	list_for_each(source, &capture->sources)
		if (same(source->name, section))
			return take_source_line(source, key, value);
	return fail("'%s' under [%s] is not part of this format", key, section);
}

int extras_read(const char *path, struct capture *capture)
{
	return read_ini(path, take_line, capture);
}
