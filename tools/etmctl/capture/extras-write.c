// SPDX-License-Identifier: GPL-2.0
/* Writes etmctl.ini and symbols.txt. Documentation/capture-format.rst describes them. */
#include <ctype.h>

#include "extras.h"

/* What would otherwise begin a comment, an escape or a quotation, or be trimmed. */
#define SPECIAL	      ";#\\\"'"
#define MAX_NAME_PART 64

const struct number_key clock_keys[] = {
	{ "rate", offsetof(struct clock, rate) },
	{ "timestamp", offsetof(struct clock, timestamp) },
	{ "time", offsetof(struct clock, time) },
	{ "start", offsetof(struct clock, start) },
	{},
};

const struct number_key freeze_keys[] = {
	{ "cpu", offsetof(struct freeze, cpu) },
	{ "pid", offsetof(struct freeze, pid) },
	{ "tid", offsetof(struct freeze, tid) },
	{ "pc", offsetof(struct freeze, pc), true },
	{ "address", offsetof(struct freeze, address), true },
	{ "signal", offsetof(struct freeze, signal) },
	{ "time", offsetof(struct freeze, time) },
	{},
};

const struct number_key loss_keys[] = {
	{ "power_losses", offsetof(struct trace_source, power_losses) },
	{ "truncations", offsetof(struct trace_source, truncations) },
	{},
};

const char *const deed_keys[NR_DEED_KINDS] = {
	[DEED_BIRTH] = "birth", [DEED_NAME] = "name", [DEED_EXEC] = "exec",
	[DEED_MAP] = "map",	[DEED_MARK] = "mark",
};

static size_t index_of(const struct programs *programs, const struct program *program)
{
	size_t i = 0;

	while (i < programs->count && programs->at[i] != program)
		i++;
	return i;
}

static void add_program(struct programs *programs, const struct program *program)
{
	if (program && program->file.size && index_of(programs, program) == programs->count)
		list_append(programs, program);
}

void programs_add(struct programs *programs, const struct capture *capture)
{
	list_for_each(mapping, &capture->shared.mappings)
		add_program(programs, mapping->program);
	list_for_each(deed, &capture->history.deeds)
		add_program(programs, deed->program);
}

const char *copy_name(const struct programs *programs, const struct program *program)
{
	char *name = format("%.*s", MAX_NAME_PART, basename(program->path));

	for (char *c = name; *c; c++)
		if (!isalnum((u8)*c) && !strchr(".-+", *c))
			*c = '_';
	return format("files/%zu-%s", index_of(programs, program), name);
}

static const char *quoted(const char *text)
{
	return format("\"%s\"", escape(text, SPECIAL));
}

static void write_text(FILE *file, const char *key, const char *text)
{
	if (text)
		fprintf(file, "%s=%s\n", key, quoted(text));
}

static void write_keys(FILE *file, const struct number_key *keys, const void *object)
{
	for (; keys->key; keys++)
		fprintf(file, keys->is_address ? "%s=0x%llx\n" : "%s=%llu\n", keys->key,
			*(const u64 *)((const char *)object + keys->offset));
}

static void write_source(FILE *file, const struct trace_source *source)
{
	fprintf(file, "\n[%s]\ncpu=%u\nsize=%zu\nwrapped=%d\n", source->name, source->cpu,
		source->buffer->bytes.size, buffer_has_wrapped(source->buffer));
	if (source->has_power_downs)
		fprintf(file, "power_downs=%llu\n", source->power_downs);
	write_keys(file, loss_keys, source);
	list_for_each(address, &source->starts)
		fprintf(file, "start=0x%llx\n", *address);
	list_for_each(address, &source->stops)
		fprintf(file, "stop=0x%llx\n", *address);
	list_for_each(event, &source->events)
		write_text(file, "event", *event);
}

static void write_program(FILE *file, const struct programs *programs,
			  const struct program *program)
{
	const char *name = copy_name(programs, program);

	fprintf(file, "\n[" FILE_SECTION "%zu]\n", index_of(programs, program));
	write_text(file, "path", program->path);
	fprintf(file, "copy=%s\nsize=%zu\n", name, program->file.size);
	if (program->build_id)
		fprintf(file, "build_id=%s\n", program->build_id);
	if (program->debug_file.size)
		fprintf(file, "debug=%s.debug\n", name);
}

static void write_deed(FILE *file, const struct programs *programs, const struct deed *deed)
{
	fprintf(file, "%s=%llu %u %u", deed_keys[deed->kind], deed->time, deed->pid, deed->tid);
	if (deed->kind == DEED_BIRTH)
		fprintf(file, " %u", deed->parent);
	if (deed->kind == DEED_MAP)
		fprintf(file, " %zu 0x%llx", index_of(programs, deed->program), deed->bias);
	if (deed->kind == DEED_MARK)
		fprintf(file, " %u %lld %lld", deed->cpu, deed->values[0], deed->values[1]);
	if (deed->name)
		fprintf(file, " %s", quoted(deed->name));
	fputc('\n', file);
}

void extras_write(FILE *file, const struct capture *capture, const struct programs *programs)
{
	fprintf(file, "[etmctl]\nversion=%d\n", CAPTURE_VERSION);
	write_text(file, "subject", capture->subject);
	write_text(file, "ending", capture->ending);
	list_for_each(warning, &capture->warnings)
		write_text(file, "warning", *warning);
	list_for_each(thread, &capture->threads)
		fprintf(file, "thread=%llu\n", *thread);

	if (capture->clock.rate) {
		fputs("\n[clock]\n", file);
		write_keys(file, clock_keys, &capture->clock);
	}
	if (capture->freeze.awaited) {
		fputs("\n[freeze]\n", file);
		write_text(file, "awaited", capture->freeze.awaited);
		write_text(file, "cause", capture->freeze.cause);
		if (capture->freeze.cause)
			write_keys(file, freeze_keys, &capture->freeze);
	}
	list_for_each(source, &capture->sources)
		write_source(file, source);
	list_for_each(program, programs)
		write_program(file, programs, *program);

	fputs("\n[history]\n", file);
	list_for_each(mapping, &capture->shared.mappings)
		if (mapping->program->file.size)
			fprintf(file, "image=%zu 0x%llx\n", index_of(programs, mapping->program),
				mapping->bias);
	list_for_each(deed, &capture->history.deeds)
		write_deed(file, programs, deed);
}

void symbols_write(FILE *file, const struct capture *capture)
{
	list_for_each(symbol, &capture->code.symbols)
		fprintf(file, "%llx %llx %s\n", symbol->address, symbol->size,
			escape(symbol->name, "\\"));
}
