// SPDX-License-Identifier: GPL-2.0
/* libFuzzer's entry point, and what the targets share. */
#include <fcntl.h>
#include <sys/stat.h>

#include "fuzz.h"
#include "lib/shell.h"

int LLVMFuzzerTestOneInput(const u8 *data, size_t size)
{
	fuzz((struct bytes){ .data = data, .size = size });
	release_all();
	return 0;
}

void save(const char *name, struct bytes bytes)
{
	int fd __close_fd = open(name, O_WRONLY | O_CREAT | O_TRUNC, 0600);

	must(fd >= 0 && write(fd, bytes.data, bytes.size) == (ssize_t)bytes.size);
}

/* Inputs name files, and must not get to open this machine's. */
static int check_name(const char *path)
{
	return *path == '/' || strstr(path, "..") ? fail("cannot read %s", path) : 0;
}

typeof(open_text) __real_open_text;

FILE *__wrap_open_text(const char *path)
{
	return check_name(path) ? NULL : __real_open_text(path);
}

/* On the heap, so that it is released, and a read past its end is caught. */
int __wrap_map_file(const char *path, struct bytes *bytes)
{
	int fd __close_fd = check_name(path) ? -1 : open(path, O_RDONLY);
	struct stat status;
	u8 *data;

	*bytes = (struct bytes){};
	if (fd < 0 || fstat(fd, &status) || !S_ISREG(status.st_mode))
		return fail("cannot read %s", path);
	data = alloc(status.st_size);
	must(read(fd, data, status.st_size) == status.st_size);
	*bytes = (struct bytes){ .data = status.st_size ? data : NULL, .size = status.st_size };
	return 0;
}

static void use_space(const struct space *space)
{
	for (; space; space = space->below) {
		list_for_each(mapping, &space->mappings) {
			struct bytes code = space_code_at(space, mapping->address);
			const struct symbol *function =
				space_place_of(space, mapping->address).function;

			must(code.size && code.data[code.size - 1] ==
						  mapping->bytes.data[mapping->bytes.size - 1]);
			if (function)
				escape(function->name, "");
		}
	}
}

void use_capture(struct capture *capture)
{
	use_space(capture_space(capture, NO_THREAD, 0));
	list_for_each(entry, &capture->history.entries)
		use_space(capture_space(capture, entry->tid, entry->time));
	list_for_each(source, &capture->sources) {
		source_title(source);
		buffer_has_wrapped(source->buffer);
	}
	if (capture->clock.rate)
		clock_time(&capture->clock, 0);
}
