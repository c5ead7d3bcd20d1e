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

const struct number_key loss_keys[] = {
	{ "power_losses", offsetof(struct trace_source, power_losses) },
	{ "truncations", offsetof(struct trace_source, truncations) },
	{ "lost_time", offsetof(struct trace_source, lost_time) },
	{ "run_time", offsetof(struct trace_source, run_time) },
	{ "unheld_drains", offsetof(struct trace_source, unheld_drains) },
	{ "offlines", offsetof(struct trace_source, offlines) },
	{},
};

const struct number_key window_keys[] = {
	{ "address", offsetof(struct call_window, address), .is_address = true },
	{ "nth", offsetof(struct call_window, nth) },
	{},
};

const char *const history_keys[NR_HISTORY_KINDS] = {
	[HISTORY_FORK] = "birth",	   [HISTORY_NAME] = "name",
	[HISTORY_EXEC] = "exec",	   [HISTORY_MAP] = "map",
	[HISTORY_MARK] = "mark",	   [HISTORY_MISSING] = "missing",
	[HISTORY_UNRELATED] = "unrelated", [HISTORY_HOLD] = "hold",
	[HISTORY_SWITCH] = "switch",
};

size_t programs_index(const struct programs *programs, const struct program *program)
{
	size_t i = 0;

	while (i < programs->count && programs->at[i] != program)
		i++;
	return i;
}

static void add_program(struct programs *programs, struct program *program)
{
	if (program && program->file.size && programs_index(programs, program) == programs->count)
		list_append(programs, program);
}

void programs_add(struct programs *programs, const struct capture *capture)
{
	list_for_each(mapping, &capture->shared.mappings)
		add_program(programs, mapping->program);
	list_for_each(entry, &capture->history.entries)
		add_program(programs, entry->program);
}

const char *copy_name_at(const struct programs *programs, size_t index, const char *path)
{
	char *name = format("%.*s", MAX_NAME_PART, basename(path));

	for (char *c = name; *c; c++)
		if (!isalnum((u8)*c) && !strchr(".-+", *c))
			*c = '_';
	return format(COPIES_DIR "/%zu-%s", programs->first_number + index, name);
}

const char *copy_name(const struct programs *programs, const struct program *program)
{
	return copy_name_at(programs, programs_index(programs, program), program->path);
}

static const char *quoted(const char *text)
{
	return format("\"%s\"", escape(text, SPECIAL));
}

void write_text_key(FILE *file, const char *key, const char *text)
{
	if (text)
		fprintf(file, "%s=%s\n", key, quoted(text));
}

void write_keys(FILE *file, const struct number_key *keys, const void *object)
{
	for (; keys->key; keys++)
		fprintf(file, keys->is_address ? "%s=0x%llx\n" : "%s=%llu\n", keys->key,
			*(const u64 *)((const char *)object + keys->offset));
}

static void write_source(FILE *file, const struct trace_source *source)
{
	fprintf(file, "\n[%s]\n", source->name);
	if (source->has_cpu)
		fprintf(file, "cpu=%u\n", source->cpu);
	fprintf(file, "size=%llu\nwrapped=%d\n",
		buffer_size(source->buffer) + source->buffer->unsaved.size,
		buffer_has_wrapped(source->buffer));
	if (source->kernel_start)
		fprintf(file, "kernel_start=0x%llx\n", source->kernel_start);
	if (source->has_power_downs)
		fprintf(file, "power_downs=%llu\n", source->power_downs);
	write_keys(file, loss_keys, source);
	write_text_key(file, "filter", source->filter);
	list_for_each(address, &source->starts)
		fprintf(file, "start=0x%llx\n", *address);
	list_for_each(address, &source->stops)
		fprintf(file, "stop=0x%llx\n", *address);
	list_for_each(event, &source->events)
		write_text_key(file, "event", *event);
}

/* They go with the first source that has the buffer. */
static void write_fragments(FILE *file, const struct capture *capture,
			    const struct trace_source *source)
{
	for (const struct trace_source *other = capture->sources.at; other < source; other++)
		if (other->buffer == source->buffer)
			return;
	list_for_each(fragment, &source->buffer->fragments)
		fprintf(file, "fragment=%zu %llu %llu %u %d\n", fragment->bytes.size,
			fragment->since, fragment->until, fragment->thread, fragment->follows_loss);
}

static void write_program(FILE *file, const struct programs *programs,
			  const struct program *program)
{
	const char *name = copy_name(programs, program);

	fprintf(file, "\n[" FILE_SECTION "%zu]\n", programs_index(programs, program));
	write_text_key(file, "path", program->path);
	fprintf(file, "copy=%s\nsize=%zu\n", name, program->file.size);
	if (program->build_id)
		fprintf(file, "build_id=%s\n", program->build_id);
	if (program->debug_file.size)
		fprintf(file, "debug=%s.debug\n", name);
}

static void write_entry(FILE *file, const struct history *history, const struct programs *programs,
			const struct history_entry *entry)
{
	fprintf(file, "%s=%llu %u %u", history_keys[entry->kind], entry->time, entry->pid,
		entry->tid);
	if (entry->kind == HISTORY_FORK)
		fprintf(file, " %u", entry->parent);
	if (entry->kind == HISTORY_MAP)
		fprintf(file, " %zu 0x%llx", programs_index(programs, entry->program), entry->bias);
	if (entry->kind == HISTORY_MISSING)
		fprintf(file, " 0x%llx 0x%llx", entry->address, entry->size);
	if (entry->kind == HISTORY_MISSING && entry->file)
		fprintf(file, " 0x%llx %s %s", entry->offset,
			history->files.at[entry->file - 1].build_id ?: NO_BUILD_ID,
			quoted(history->files.at[entry->file - 1].path));
	if (entry->kind == HISTORY_MARK)
		fprintf(file, " %u %lld %lld", entry->cpu, entry->values[0], entry->values[1]);
	if (entry->kind == HISTORY_HOLD)
		fprintf(file, " %llu", entry->duration);
	if (entry->kind == HISTORY_SWITCH)
		fprintf(file, " %u", entry->cpu);
	if (entry->name)
		fprintf(file, " %s", quoted(entry->name));
	fputc('\n', file);
}

void extras_write(FILE *file, const struct capture *capture, const struct programs *programs)
{
	fprintf(file, "[etmctl]\nversion=%d\n", CAPTURE_VERSION);
	write_text_key(file, "subject", capture->target);
	write_text_key(file, "ending", capture->ending);
	list_for_each(warning, &capture->warnings)
		write_text_key(file, "warning", *warning);
	list_for_each(thread, &capture->threads)
		fprintf(file, "thread=%llu\n", *thread);

	if (capture->clock.rate) {
		fputs("\n[clock]\n", file);
		write_keys(file, clock_keys, &capture->clock);
	}
	if (capture->window.options) {
		fputs("\n[window]\n", file);
		write_text_key(file, "options", capture->window.options);
		write_keys(file, window_keys, &capture->window);
	}
	freeze_write(file, &capture->freeze);
	list_for_each(source, &capture->sources) {
		write_source(file, source);
		write_fragments(file, capture, source);
	}
	list_for_each(program, programs)
		write_program(file, programs, *program);

	fputs("\n[history]\n", file);
	list_for_each(mapping, &capture->shared.mappings)
		if (mapping->program->file.size)
			fprintf(file, "image=%zu 0x%llx\n",
				programs_index(programs, mapping->program), mapping->bias);
	list_for_each(entry, &capture->history.entries)
		write_entry(file, &capture->history, programs, entry);
}

void extras_write_more(FILE *file, const struct capture *capture, const struct programs *programs,
		       size_t listed)
{
	if (capture->threads.count > 1)
		fputs("\n[etmctl]\n", file);
	for (size_t i = 1; i < capture->threads.count; i++)
		fprintf(file, "thread=%llu\n", capture->threads.at[i]);
	for (size_t i = listed; i < programs->count; i++)
		write_program(file, programs, programs->at[i]);
	fputs("\n[history]\n", file);
	list_for_each(entry, &capture->history.entries)
		write_entry(file, &capture->history, programs, entry);
}

void symbols_write(FILE *file, const struct capture *capture)
{
	list_for_each(symbol, &capture->code.symbols)
		fprintf(file, "%llx %llx %s\n", symbol->address, symbol->size,
			escape(symbol->name, "\\"));
}
