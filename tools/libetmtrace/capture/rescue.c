// SPDX-License-Identifier: GPL-2.0
/* A sink can be read only once, so trace that its folder cannot take must go somewhere else. */
#include "folder.h"

/* Disks come before memory. Returns the folder, or NULL. */
static const char *write_elsewhere(const struct capture *capture)
{
	const char *const places[] = { getenv("TMPDIR"), "/var/tmp", "/tmp", "/dev/shm", "/run" };

	for (size_t i = 0; i < ARRAY_SIZE(places); i++) {
		char *dir = places[i] && *places[i] ? format("%s/etmctl-XXXXXX", places[i]) : NULL;
		struct capture_folder folder;

		if (!dir || !mkdtemp(dir))
			continue;
		if (!capture_reserve(dir, &(struct strings){}, &folder) &&
		    !capture_write(&folder, capture))
			return dir;
		if (folder.dir)
			folder_remove(&folder);
		rmdir(dir);
	}
	return NULL;
}

/* Leaves each buffer with only what @folder lacks. Returns how many bytes that is. */
static size_t keep_unwritten(const struct capture_folder *folder, struct capture *capture)
{
	size_t left = 0;

	list_for_each(source, &capture->sources) {
		struct trace_buffer *buffer = source->buffer;
		const struct trace_source *first = capture->sources.at;
		const char *name = buffer_file(buffer->name, buffer->is_compressed);
		struct trace_buffer saved = { .is_compressed = buffer->is_compressed };
		size_t written = 0;

		while (first->buffer != buffer)
			first++;
		if (first != source)
			continue;
		if (folder_has(folder, name) &&
		    !buffer_map(&saved, format("%s/%s", folder->dir, name)))
			written = min_t(u64, buffer_size(&saved), buffer->bytes.size);
		/* These came from the folder. */
		buffer->zstd_frames.count = 0;
		written -= buffer->framed ? written % FRAME_SIZE : 0;
		if (written)
			buffer->bytes = (struct bytes){
				.data = buffer->bytes.data + written,
				.size = buffer->bytes.size - written,
			};
		left += buffer->bytes.size + buffer->unsaved.size;
	}
	return left;
}

/* Returns what became of the trace, in words. */
static const char *rescue(const struct capture_folder *folder, struct capture *capture)
{
	const char *dir = write_elsewhere(capture);
	size_t left;

	if (dir)
		return format("the whole capture is in %s", dir);

	left = keep_unwritten(folder, capture);
	if (!left)
		return "it has all the trace, but may lack code or symbols";
	list_append(&capture->warnings,
		    format("this is only the trace that did not fit in %s", folder->dir));
	dir = write_elsewhere(capture);
	if (dir)
		return format("the rest of the trace is in %s, as a capture of its own", dir);
	return format(
		"%zu bytes of trace are lost, because $TMPDIR, /var/tmp, /tmp, /dev/shm and /run had no room either",
		left);
}

int capture_save(struct capture_folder *folder, struct capture *capture)
{
	const char *why = folder->failure;

	if (!why && !capture_write(folder, capture))
		return 0;
	why = why ?: error_text();
	if (folder_has(folder, SNAPSHOT_FILE))
		why = format("%s; the capture is cut short there", why);
	return fail("%s; %s", why, rescue(folder, capture));
}
