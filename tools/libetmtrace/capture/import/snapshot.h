/* SPDX-License-Identifier: GPL-2.0 */
/* Shared by the parts that read a snapshot folder. */
#ifndef CAPTURE_IMPORT_SNAPSHOT_H
#define CAPTURE_IMPORT_SNAPSHOT_H

#include "capture/capture.h"
#include "sections.h"

struct snapshot {
	const char *dir;
	struct capture *capture;
	/* Our own captures are whole when written, so whatever is missing was cut off. */
	bool is_ours;
	LIST(struct sections) devices;
	struct sections trace;
};

static inline void snapshot_cut_short(const struct snapshot *snapshot, const char *how)
{
	snapshot->capture->cut_short = snapshot->capture->cut_short ?: how;
}

int snapshot_read(const char *dir, struct capture *capture);

/* snapshot-names.c: each of these fails if what was written could mean two things. */

/* The `name` lines of all devices, or of all buffers. NULL stands for one that has none. */
struct names {
	const struct pair **at;
	size_t count;
};

/* Finds the name that @pair's key, or its value, refers to. *@index is -1 if there is none. */
int name_in_key(const struct names *names, const struct pair *pair, ssize_t *index);
int name_in_value(const struct names *names, const struct pair *pair, ssize_t *index);
/* For a message: "; did you mean ...?", or else @otherwise. */
const char *name_hint(const struct names *names, const char *wrong, const char *otherwise);
/* Finds the file that @pair's value refers to. *@path is NULL if it is missing. */
int snapshot_file(const struct snapshot *snapshot, const struct pair *pair, const char **path);
/* For a message: where the line is, and that its file is missing. */
const char *snapshot_lacks(const struct snapshot *snapshot, const struct pair *pair);

/* snapshot-sources.c */
int snapshot_add_sources(const struct snapshot *snapshot);

/* snapshot-dumps.c */
int snapshot_add_dumps(const struct snapshot *snapshot);

#endif
