// SPDX-License-Identifier: GPL-2.0
/* A snapshot's images: the [dump...] sections of its devices. */
#include "snapshot.h"

#define MAX_DUMPS 4096
/* In MiB. */
#define MAX_DUMP_SIZE 4096

#define NO_CODE "; the code there will be missing"

struct dump {
	const struct pair *file;
	u64 address;
	u64 offset;
	/* 0 for the rest of the file. */
	u64 length;
};

struct dumps {
	struct dump *at;
	size_t count;
};

static int map_dump(const struct snapshot *snapshot, const struct dump *dump, struct bytes *bytes)
{
	const char *path;

	if (snapshot_file(snapshot, dump->file, &path))
		return FAILED;
	return path ? map_file(path, bytes) : fail("%s", snapshot_lacks(snapshot, dump->file));
}

static int add_code(const struct snapshot *snapshot, const struct dump *dump)
{
	const char *name = dump->file->value;
	struct bytes bytes;

	if (map_dump(snapshot, dump, &bytes)) {
		note("%s" NO_CODE, error_text());
		if (snapshot->is_ours)
			snapshot_cut_short(snapshot, format("%s is missing", name));
		return 0;
	}
	if (snapshot->is_ours && bytes.size < dump->offset + dump->length)
		snapshot_cut_short(snapshot, format("%s has %zu of its %llu bytes", name,
						    bytes.size, dump->offset + dump->length));
	if (dump->offset >= bytes.size) {
		note("%s: %s has %zu bytes, so none at offset 0x%llx" NO_CODE,
		     pair_place(dump->file), name, bytes.size, dump->offset);
		return 0;
	}
	bytes.data += dump->offset;
	bytes.size = min_t(u64, bytes.size - dump->offset, dump->length ?: ~0ULL);
	if (bytes.size && (bytes.size - 1) >> 20 >= MAX_DUMP_SIZE)
		return fail(
			"%s/%s: an image can have %d MiB; give the offset and length of the code in it",
			snapshot->dir, name, MAX_DUMP_SIZE);
	list_append(&snapshot->capture->code.segments,
		    (struct segment){ .address = dump->address, .bytes = bytes });
	return 0;
}

/* A misspelt offset would put the wrong code at every address. */
static void note_unknown_keys(const struct section *section)
{
	static const char *const keys[] = { "file", "address", "offset", "length", "space" };

	list_for_each(pair, &section->pairs) {
		bool is_known = false;

		for (size_t i = 0; i < ARRAY_SIZE(keys); i++)
			is_known |= !strcasecmp(keys[i], pair->key);
		if (!is_known)
			note("%s: ignoring '%s'; an image has file, address, offset, length and space",
			     pair_place(pair), pair->key);
	}
}

static int add_dump(const struct snapshot *snapshot, const struct section *section,
		    struct dumps *dumps)
{
	struct dump dump = { .file = section_get(section, "file") };
	const struct pair *address;

	note_unknown_keys(section);
	if (!dump.file) {
		note("%s has no 'file' under [%s]" NO_CODE, section->path, section->name);
		return 0;
	}
	if (section_require(section, "address", &address) || pair_number(address, &dump.address) ||
	    pair_number(section_get(section, "offset"), &dump.offset) ||
	    pair_number(section_get(section, "length"), &dump.length))
		return FAILED;

	/* Every core repeats the same images. */
	list_for_each(seen, dumps)
		if (seen->address == dump.address && seen->offset == dump.offset &&
		    seen->length == dump.length && same(seen->file->value, dump.file->value))
			return 0;
	if (dumps->count == MAX_DUMPS)
		return fail("%s: a snapshot can have %d images", section->path, MAX_DUMPS);
	list_append(dumps, dump);
	return add_code(snapshot, &dump);
}

static bool is_called(const struct section *section, const char *prefix)
{
	return !strncasecmp(section->name, prefix, strlen(prefix));
}

static void note_stray_file(const struct section *section)
{
	const struct pair *file = section_get(section, "file");

	if (file)
		note("%s: ignoring %s, under [%s]; an image's heading begins with 'dump'",
		     pair_place(file), file->value, section->name);
}

int snapshot_add_dumps(const struct snapshot *snapshot)
{
	struct dumps dumps = {};

	list_for_each(device, &snapshot->devices) {
		list_for_each(section, &device->list) {
			if (snapshot->is_ours && is_called(section, PROCESS_DUMP))
				continue;
			if (!is_called(section, "dump"))
				note_stray_file(section);
			else if (add_dump(snapshot, section, &dumps))
				return FAILED;
		}
	}
	return 0;
}
