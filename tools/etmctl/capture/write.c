// SPDX-License-Identifier: GPL-2.0
#include <fcntl.h>
#include <sys/stat.h>

#include "capture.h"

int capture_reserve(const char *dir, struct capture_folder *folder)
{
	*folder = (struct capture_folder){ dir, !mkdir(dir, 0700) };
	if (!folder->created && errno != EEXIST)
		return fail("cannot create %s: %m; choose another folder with -o", dir);
	if (access(format("%s/.", dir), W_OK))
		return fail("cannot write to %s: %m; choose another folder with -o", dir);
	if (!access(format("%s/" SNAPSHOT_FILE, dir), F_OK) ||
	    !access(format("%s/trace.ini", dir), F_OK))
		return fail(
			"%s already holds a capture; remove it, or choose another folder with -o",
			dir);
	return 0;
}

void capture_abandon(const struct capture_folder *folder)
{
	if (folder->created)
		rmdir(folder->dir);
}

struct output {
	const char *path;
	FILE *file;
};

/* Never over an existing file, and private: a trace shows kernel addresses and more. */
static int create(const struct capture_folder *folder, const char *name, struct output *output)
{
	int fd;

	output->path = format("%s/%s", folder->dir, name);
	fd = open(output->path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0600);
	output->file = fd < 0 ? NULL : fdopen(fd, "w");
	return output->file ? 0 : fail("cannot create %s: %m", output->path);
}

static int write_bytes(const struct capture_folder *folder, const char *name, struct bytes bytes)
{
	struct output out;

	if (create(folder, name, &out))
		return FAILED;
	if (bytes.size)
		fwrite(bytes.data, 1, bytes.size, out.file);
	return finish_file(out.file, out.path);
}

static int write_core(const struct capture_folder *folder, const struct trace_source *source,
		      const struct code *code)
{
	struct output out;

	if (create(folder, format("cpu%u.ini", source->cpu), &out))
		return FAILED;
	fprintf(out.file, "[device]\nname=cpu%u\nclass=core\ntype=%s\n", source->cpu,
		source->core_type);
	for (size_t i = 0; i < code->segments.count; i++)
		fprintf(out.file, "\n[dump%zu]\nfile=code%zu.bin\naddress=0x%llx\nlength=0x%zx\n",
			i, i, code->segments.at[i].address, code->segments.at[i].bytes.size);
	return finish_file(out.file, out.path);
}

static int write_source(const struct capture_folder *folder, const struct trace_source *source)
{
	struct output out;

	if (create(folder, format("%s.ini", source->name), &out))
		return FAILED;
	fprintf(out.file, "[device]\nname=%s\nclass=trace_source\ntype=%s\n\n[regs]\n",
		source->name, source->protocol == PROTOCOL_ETE ? "ETE" : "ETM4");
	list_for_each(reg, &source->registers)
		fprintf(out.file, "%s=0x%llx\n", reg->name, reg->value);
	return finish_file(out.file, out.path);
}

static int write_buffers(const struct capture_folder *folder, const struct capture *capture)
{
	LIST(const struct trace_buffer *) buffers = {};
	struct strings sections = {};
	struct output out;

	list_for_each(source, &capture->sources) {
		bool seen = false;

		list_for_each(buffer, &buffers)
			seen |= *buffer == source->buffer;
		if (seen)
			continue;
		list_append(&sections, format("buffer%zu", buffers.count));
		list_append(&buffers, source->buffer);
		if (write_bytes(folder, format("%s.bin", source->buffer->name),
				source->buffer->bytes))
			return FAILED;
	}

	if (create(folder, "trace.ini", &out))
		return FAILED;
	fprintf(out.file, "[trace_buffers]\nbuffers=%s\n", join(&sections, ",", ","));
	for (size_t i = 0; i < buffers.count; i++)
		fprintf(out.file, "\n[%s]\nname=%s\nfile=%s.bin\nformat=coresight\n",
			sections.at[i], buffers.at[i]->name, buffers.at[i]->name);
	fputs("\n[source_buffers]\n", out.file);
	list_for_each(source, &capture->sources)
		fprintf(out.file, "%s=%s\n", source->name, source->buffer->name);
	fputs("\n[core_trace_sources]\n", out.file);
	list_for_each(source, &capture->sources)
		fprintf(out.file, "cpu%u=%s\n", source->cpu, source->name);
	return finish_file(out.file, out.path);
}

static int write_index(const struct capture_folder *folder, const struct capture *capture)
{
	struct output out;
	size_t n = 0;

	if (create(folder, EXTRAS_FILE, &out))
		return FAILED;
	extras_write(out.file, capture);
	if (finish_file(out.file, out.path) || create(folder, SNAPSHOT_FILE, &out))
		return FAILED;

	fputs("[snapshot]\nversion=1.0\n\n[device_list]\n", out.file);
	list_for_each(source, &capture->sources) {
		fprintf(out.file, "device%zu=cpu%u.ini\n", n++, source->cpu);
		fprintf(out.file, "device%zu=%s.ini\n", n++, source->name);
	}
	fputs("\n[trace]\nmetadata=trace.ini\n", out.file);
	return finish_file(out.file, out.path);
}

/* The trace goes first, since it cannot be had again, and what marks a capture goes last. */
int capture_write(const struct capture_folder *folder, const struct capture *capture)
{
	const struct code *code = &capture->code;

	if (write_buffers(folder, capture))
		return FAILED;
	list_for_each(source, &capture->sources)
		if (write_source(folder, source) || write_core(folder, source, code))
			return FAILED;
	for (size_t i = 0; i < code->segments.count; i++)
		if (write_bytes(folder, format("code%zu.bin", i), code->segments.at[i].bytes))
			return FAILED;
	return write_index(folder, capture);
}
