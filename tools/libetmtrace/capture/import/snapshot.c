// SPDX-License-Identifier: GPL-2.0
/* Reads an Arm snapshot folder, ours or anyone's. */
#include <sys/stat.h>

#include "snapshot.h"

#define MAX_DEVICES 2048
/* In MiB. */
#define MAX_TEXT_SIZE 256

static bool has_file(const struct snapshot *snapshot, const char *name)
{
	return !access(format("%s/%s", snapshot->dir, name), F_OK) || errno != ENOENT;
}

static int fail_as_missing(const struct snapshot *snapshot, const struct pair *file)
{
	return fail("%s; copy it in, or correct the name", snapshot_lacks(snapshot, file));
}

static int add_device(struct snapshot *snapshot, const struct pair *file)
{
	const char *path;

	if (!*file->value) {
		note("%s: %s names no file; going on without that device", pair_place(file),
		     file->key);
		return 0;
	}
	if (snapshot_file(snapshot, file, &path))
		return FAILED;
	if (!path && snapshot->is_ours)
		return fail_as_missing(snapshot, file);
	if (!path) {
		note("%s; going on without that device", snapshot_lacks(snapshot, file));
		return 0;
	}
	list_for_each(device, &snapshot->devices)
		if (same(device->path, path))
			return 0;
	return sections_read(path, list_add(&snapshot->devices));
}

static int check_folder(const struct snapshot *snapshot)
{
	const char *dir = snapshot->dir;

	if (!access(format("%s/" SNAPSHOT_FILE, dir), F_OK))
		return 0;
	if (errno == ENOTDIR)
		return fail(
			"%s is not a capture: it is a file, and no perf.data; for a bare dump of a sink, add --core and --image",
			dir);
	if (errno == ENOENT && has_file(snapshot, INCOMPLETE_FILE))
		return fail(
			"%s was cut short before any trace was saved, by a kill or a full disk; if the units still trace, 'etmctl stop -o %s' saves what they have",
			dir, dir);
	return fail("%s is not a capture: " SNAPSHOT_FILE
		    ": %m; name a folder that record or stop made",
		    dir);
}

/* These are read into memory. A pipe would never end. */
static int check_text_file(const struct snapshot *snapshot, const char *name)
{
	const char *path = format("%s/%s", snapshot->dir, name);
	struct stat status;

	if (stat(path, &status))
		return 0;
	if (!S_ISREG(status.st_mode))
		return fail("cannot read %s: it is not a plain file", path);
	if (status.st_size > (s64)MAX_TEXT_SIZE << 20)
		return fail("%s has %lld bytes; it can have %d MiB", path, (s64)status.st_size,
			    MAX_TEXT_SIZE);
	return 0;
}

static int load_files(struct snapshot *snapshot)
{
	const struct section *devices;
	const struct pair *metadata;
	struct sections top;
	const char *path;

	if (check_folder(snapshot) || capture_path(snapshot->dir, SNAPSHOT_FILE, &path) ||
	    sections_read(path, &top) ||
	    section_require(section_named(&top, "trace"), "metadata", &metadata))
		return FAILED;
	devices = section_named(&top, "device_list");
	if (!devices->pairs.count)
		return fail("%s has nothing under [device_list]; list each device's file there",
			    top.path);
	if (devices->pairs.count > MAX_DEVICES)
		return fail("%s: a snapshot can have %d devices", top.path, MAX_DEVICES);
	list_for_each(pair, &devices->pairs)
		if (add_device(snapshot, pair))
			return FAILED;
	if (snapshot_file(snapshot, metadata, &path))
		return FAILED;
	return path ? sections_read(path, &snapshot->trace) : fail_as_missing(snapshot, metadata);
}

int snapshot_read(const char *dir, struct capture *capture)
{
	struct snapshot snapshot = { .dir = dir, .capture = capture };
	const struct section *clock;

	*capture = (struct capture){};
	snapshot.is_ours = has_file(&snapshot, EXTRAS_FILE);
	if (load_files(&snapshot) || check_text_file(&snapshot, EXTRAS_FILE) ||
	    check_text_file(&snapshot, SYMBOLS_FILE))
		return FAILED;
	clock = section_named(&snapshot.trace, "timestamp");
	if (pair_number(section_get(clock, "frequency"), &capture->clock.rate) ||
	    snapshot_add_sources(&snapshot) || snapshot_add_dumps(&snapshot) ||
	    extras_read(dir, capture))
		return FAILED;
	capture_assemble(capture);
	return 0;
}
