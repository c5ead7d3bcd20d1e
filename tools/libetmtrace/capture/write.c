// SPDX-License-Identifier: GPL-2.0
/* Writes a capture, in the order that leaves the most to decode if the disk fills. */
#include <stdint.h>

#include "folder.h"

/* This much of each buffer goes before the code. */
#define HEAD_SIZE (256 * 1024UL)

struct writer {
	struct capture_folder *folder;
	const struct capture *capture;
	LIST(const struct trace_buffer *) buffers;
	/* All the code, as far as one address map can hold it. */
	struct space dumps;
};

typedef void text_fn(FILE *file, const struct writer *writer, const struct trace_source *source);

const char *buffer_file(const char *sink, bool is_compressed)
{
	return format("%s.bin%s", sink, is_compressed ? COMPRESSED_SUFFIX : "");
}

static const char *file_of(const struct trace_buffer *buffer)
{
	return buffer_file(buffer->name, buffer->is_compressed);
}

static const char *raw_file(const struct mapping *mapping)
{
	return format("code-%llx.bin", mapping->address);
}

static void print_core(FILE *file, const struct writer *writer, const struct trace_source *source)
{
	fprintf(file, "[device]\nname=cpu%u\nclass=core\ntype=%s\n", source->cpu,
		source->core_type);
	list_for_each(mapping, &writer->dumps.mappings) {
		const struct program *program = mapping->program;
		size_t n = mapping - writer->dumps.mappings.at;

		if (program->file.size)
			fprintf(file, "\n[" PROCESS_DUMP "%zu]\nfile=%s\noffset=0x%tx\n", n,
				copy_name(&writer->folder->programs, program),
				mapping->bytes.data - program->file.data);
		else
			fprintf(file, "\n[dump%zu]\nfile=%s\n", n, raw_file(mapping));
		fprintf(file, "address=0x%llx\nlength=0x%zx\n", mapping->address,
			mapping->bytes.size);
	}
}

static void print_source(FILE *file, const struct writer *writer, const struct trace_source *source)
{
	const struct device_type *type = family_of(source)->types;

	fprintf(file, "[device]\nname=%s\nclass=trace_source\ntype=%s%s\n\n[regs]\n", source->name,
		type->name, type->version);
	list_for_each(reg, &source->registers)
		fprintf(file, "%s=0x%llx\n", reg->name, reg->value);
}

static void print_links(FILE *file, const struct writer *writer, const struct trace_source *none)
{
	const struct capture *capture = writer->capture;

	fputs("[trace_buffers]\nbuffers=buffer0", file);
	for (size_t i = 1; i < writer->buffers.count; i++)
		fprintf(file, ",buffer%zu", i);
	fputc('\n', file);
	/* Other tools must find a compressed buffer missing, and not take it for trace. */
	list_for_each(buffer, &writer->buffers)
		fprintf(file, "\n[buffer%td]\nname=%s\nfile=%s\nformat=%s\n",
			buffer - writer->buffers.at, (*buffer)->name,
			buffer_file((*buffer)->name, false),
			(*buffer)->framed ? "coresight" : "source_data");

	fputs("\n[source_buffers]\n", file);
	list_for_each(source, &capture->sources)
		fprintf(file, "%s=%s\n", source->name, source->buffer->name);
	fputs("\n[core_trace_sources]\n", file);
	list_for_each(source, &capture->sources)
		fprintf(file, "cpu%u=%s\n", source->cpu, source->name);
	if (capture->clock.rate)
		fprintf(file, "\n[timestamp]\nfrequency=%llu\n", capture->clock.rate);
}

static void print_index(FILE *file, const struct writer *writer, const struct trace_source *none)
{
	size_t n = 0;

	fputs("[snapshot]\nversion=1.0\n\n[device_list]\n", file);
	list_for_each(source, &writer->capture->sources) {
		fprintf(file, "device%zu=cpu%u.ini\n", n++, source->cpu);
		fprintf(file, "device%zu=%s.ini\n", n++, source->name);
	}
	fputs("\n[trace]\nmetadata=trace.ini\n", file);
}

static void print_extras(FILE *file, const struct writer *writer, const struct trace_source *none)
{
	extras_write(file, writer->capture, &writer->folder->programs);
}

static void print_symbols(FILE *file, const struct writer *writer, const struct trace_source *none)
{
	symbols_write(file, writer->capture);
}

static int write_text(const struct writer *writer, const char *name, text_fn *print,
		      const struct trace_source *source)
{
	char *text = NULL;
	size_t size = 0;
	FILE *file = open_memstream(&text, &size);
	int ret;

	if (!file)
		return fail("cannot write %s: %m", name);
	print(file, writer, source);
	ret = finish_file(file, name) ?:
					folder_replace(writer->folder, name,
						       (struct bytes){ .data = (u8 *)text, .size = size });
	free(text);
	return ret;
}

static int write_cores(const struct writer *writer)
{
	list_for_each(source, &writer->capture->sources)
		if (write_text(writer, format("cpu%u.ini", source->cpu), print_core, source))
			return FAILED;
	return 0;
}

int capture_write_cores(struct capture_folder *folder, const struct capture *capture,
			const struct space *dumps)
{
	return write_cores(
		&(struct writer){ .folder = folder, .capture = capture, .dumps = *dumps });
}

static int write_description(const struct writer *writer)
{
	list_for_each(source, &writer->capture->sources)
		if (write_text(writer, format("%s.ini", source->name), print_source, source))
			return FAILED;
	if (write_cores(writer) || write_text(writer, "trace.ini", print_links, NULL) ||
	    write_text(writer, EXTRAS_FILE, print_extras, NULL))
		return FAILED;
	return write_text(writer, SNAPSHOT_FILE, print_index, NULL);
}

static int write_once(const struct writer *writer, const char *name, struct bytes bytes)
{
	if (!bytes.size || folder_has(writer->folder, name))
		return 0;
	if (!folder_append(writer->folder, name, bytes))
		return 0;
	if (errno != EFAULT)
		return FAILED;
	note("%s is cut short, because its original shrank during the run", name);
	return 0;
}

static int write_code(const struct writer *writer)
{
	const struct programs *programs = &writer->folder->programs;

	list_for_each(program, programs)
		if (write_once(writer, copy_name(programs, *program), (*program)->file))
			return FAILED;
	list_for_each(mapping, &writer->dumps.mappings)
		if (!mapping->program->file.size &&
		    write_once(writer, raw_file(mapping), mapping->bytes))
			return FAILED;
	return 0;
}

static int write_names(const struct writer *writer)
{
	const struct programs *programs = &writer->folder->programs;

	if (writer->capture->code.symbols.count && !folder_has(writer->folder, SYMBOLS_FILE) &&
	    write_text(writer, SYMBOLS_FILE, print_symbols, NULL))
		return FAILED;
	list_for_each(program, programs)
		if (write_once(writer, format("%s.debug", copy_name(programs, *program)),
			       (*program)->debug_file))
			return FAILED;
	return 0;
}

/* Of two programs at one address, other readers get the first. */
static void gather_dumps(struct space *dumps, const struct capture *capture)
{
	const struct history *history = &capture->history;
	bool is_whole_system = !capture->threads.count && !history->files.count;

	for (size_t i = is_whole_system ? 0 : history->entries.count; i--;)
		if (history->entries.at[i].kind == HISTORY_MAP)
			space_add_program(dumps, history->entries.at[i].program,
					  history->entries.at[i].bias);
	space_add_program(dumps, program_of_code("", &capture->code), 0);
	list_for_each(mapping, &capture->shared.mappings)
		space_add(dumps, mapping);
}

static struct writer begin(struct capture_folder *folder, const struct capture *capture)
{
	struct writer writer = { .folder = folder, .capture = capture };

	list_for_each(source, &capture->sources) {
		bool seen = false;

		list_for_each(buffer, &writer.buffers)
			seen |= *buffer == source->buffer;
		if (!seen)
			list_append(&writer.buffers, source->buffer);
	}
	programs_add(&folder->programs, capture);
	gather_dumps(&writer.dumps, capture);
	return writer;
}

int capture_checkpoint(struct capture_folder *folder, const struct capture *capture)
{
	struct writer writer = begin(folder, capture);

	return write_description(&writer) ?: write_code(&writer);
}

/* The part of @bytes, which begin at @offset, that lies from @from up to @to. */
static struct bytes part_of(struct bytes bytes, u64 offset, u64 from, u64 to)
{
	u64 first = max_t(u64, from, offset), end = min_t(u64, to, offset + bytes.size);

	if (first >= end)
		return (struct bytes){};
	return (struct bytes){ .data = bytes.data + (first - offset), .size = end - first };
}

static int append_trace(struct capture_folder *folder, const struct trace_buffer *buffer,
			struct bytes bytes)
{
	if (buffer->is_compressed)
		return folder_append_compressed(folder, file_of(buffer), &bytes);
	return folder_append(folder, file_of(buffer), bytes);
}

static int write_buffer(struct capture_folder *folder, const struct trace_buffer *buffer,
			size_t from, size_t to)
{
	struct buffer_reader reader;

	if (!buffer->fragments.count || !to) {
		reader_open(&reader, buffer);
		do {
			if (append_trace(folder, buffer,
					 part_of(reader.bytes, reader.offset, from, to)))
				return FAILED;
		} while (reader.offset + reader.bytes.size < to && reader_next(&reader, 0));
		return reader.fault ? fail("cannot expand %s: %s", file_of(buffer), reader.fault) :
				      0;
	}
	list_for_each(fragment, &buffer->fragments) {
		struct bytes part = part_of(fragment->bytes, fragment->offset, from, to);

		if (part.size && append_trace(folder, buffer, part))
			return FAILED;
	}
	return 0;
}

/* Appends what each of the @unsaved has from @from up to @to. */
static int write_trace(const struct writer *unsaved, size_t from, size_t to)
{
	list_for_each(buffer, &unsaved->buffers)
		if (write_buffer(unsaved->folder, *buffer, from, to) ||
		    (to == SIZE_MAX && append_trace(unsaved->folder, *buffer, (*buffer)->unsaved)))
			return FAILED;
	return 0;
}

int capture_write(struct capture_folder *folder, const struct capture *capture)
{
	struct writer writer = begin(folder, capture), unsaved = { .folder = folder };

	list_for_each(buffer, &writer.buffers)
		if (!folder_has(folder, file_of(*buffer)))
			list_append(&unsaved.buffers, *buffer);

	if (write_trace(&unsaved, 0, 0) || write_description(&writer) ||
	    write_trace(&unsaved, 0, HEAD_SIZE) || write_code(&writer) ||
	    write_once(&writer, STACK_FILE, capture->freeze.stack) ||
	    write_trace(&unsaved, HEAD_SIZE, SIZE_MAX) || write_names(&writer))
		return FAILED;
	return folder_finish(folder);
}
