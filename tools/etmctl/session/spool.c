// SPDX-License-Identifier: GPL-2.0
/* Trace that goes to the capture's folder during the run. */
#include <err.h>

#include "sink.h"

/* A failure ends the run, so this comes to a buffer or two. */
static void save_in_memory(struct bytes *unsaved, struct bytes bytes)
{
	u8 *data = realloc((u8 *)unsaved->data, unsaved->size + bytes.size);

	if (!data)
		err(EXIT_FAILURE, "cannot allocate %zu bytes", unsaved->size + bytes.size);
	memcpy(data + unsaved->size, bytes.data, bytes.size);
	*unsaved = (struct bytes){ .data = data, .size = unsaved->size + bytes.size };
}

/* Leaves in *@bytes what it did not save. */
static int save_in_file(const struct traced_cpu *cpu, struct capture_folder *folder,
			struct bytes *bytes)
{
	if (cpu->compresses)
		return folder_append_compressed(folder, cpu->spool_file, bytes);
	if (folder_append(folder, cpu->spool_file, *bytes))
		return FAILED;
	bytes->size = 0;
	return 0;
}

void spool_append(struct traced_cpu *cpu, struct capture_folder *folder, struct bytes bytes)
{
	size_t size = bytes.size;

	if (size && !folder->failure && save_in_file(cpu, folder, &bytes))
		folder->failure = error_text();
	cpu->streamed += size - bytes.size;
	if (bytes.size)
		save_in_memory(&cpu->source.buffer->unsaved, bytes);
}

int spool_map(struct traced_cpu *cpu, const struct capture_folder *folder)
{
	struct trace_buffer *buffer = cpu->source.buffer;

	if (cpu->streamed && buffer_map(buffer, format("%s/%s", folder->dir, cpu->spool_file)))
		return FAILED;
	/* Part of what was put aside may have fitted. */
	buffer->bytes.size = min_t(u64, buffer->bytes.size, cpu->streamed);
	return 0;
}
