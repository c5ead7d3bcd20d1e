/* SPDX-License-Identifier: GPL-2.0 */
/* The folder that a capture is being written to. */
#ifndef CAPTURE_FOLDER_H
#define CAPTURE_FOLDER_H

#include "capture.h"

#define COPIES_DIR "files"

/* The ELF files that a capture needs, each once. */
struct programs {
	struct program **at;
	size_t count;
	/* The number of the first one's copy. A recording that was killed may have left others. */
	size_t first_number;
};

struct capture_folder {
	const char *dir;
	bool created;
	struct strings files;
	/* A program keeps its number from one checkpoint to the next. */
	struct programs programs;
	/* Why something that was streamed did not fit; NULL until then. */
	const char *failure;
	/* For the journal: how many programs etmctl.ini lists, and where each was first mapped. */
	size_t programs_listed;
	struct space first_mappings;
	bool has_journal;
};

/* folder.c. It checks that @dir is writable, has some room, and is free for these @sinks' files. */
int capture_reserve(const char *dir, const struct strings *sinks, struct capture_folder *folder);
/* Removes all that we put there. */
void folder_remove(const struct capture_folder *folder);
/* The same, unless there is something to decode. */
void capture_abandon(const struct capture_folder *folder);
bool folder_has(const struct capture_folder *folder, const char *name);
/* Adds to a file, which is made first if it is new. Only that, or a failure, allocates. */
int folder_append(struct capture_folder *folder, const char *name, struct bytes bytes);
/* Adds all of @bytes to a file that is there, or else nothing. */
int folder_append_whole(struct capture_folder *folder, const char *name, struct bytes bytes);
/* Gives a file new contents, or else leaves it whole. */
int folder_replace(struct capture_folder *folder, const char *name, struct bytes bytes);
/* Takes back the file that was made last, if it is called @name. */
void folder_drop(struct capture_folder *folder, const char *name);
int folder_finish(const struct capture_folder *folder);

/* write.c */
const char *buffer_file(const char *sink, bool is_compressed);
/* All but the trace. It may be called again when more is known. */
int capture_checkpoint(struct capture_folder *folder, const struct capture *capture);
/* Only the address maps, which are for other readers. */
int capture_write_cores(struct capture_folder *folder, const struct capture *capture,
			const struct space *dumps);
/* Everything. A buffer that already has its file is taken to be saved. */
int capture_write(struct capture_folder *folder, const struct capture *capture);

/* expand.c: copies the capture in @from to @dir with no buffer compressed, or writes nothing. */
int capture_expand(const char *from, const char *dir);

/* rescue.c: capture_write(), or failing that to a folder elsewhere, which the error names. */
int capture_save(struct capture_folder *folder, struct capture *capture);

/*
 * journal.c. Once the update has succeeded, the caller must forget the entries, and every
 * thread but the first. journal_recall() gives them all back.
 */
int journal_update(struct capture_folder *folder, const struct capture *capture);
void journal_recall(struct capture_folder *folder, struct capture *capture);

/* extras-read.c: adds the threads and entries that @folder's etmctl.ini has. */
int extras_read_history(const struct capture_folder *folder, struct capture *capture);

/* extras-write.c */
size_t programs_index(const struct programs *programs, const struct program *program);
void programs_add(struct programs *programs, const struct capture *capture);
/* The name in the folder of the copy of @path, which is at @index among the @programs. */
const char *copy_name_at(const struct programs *programs, size_t index, const char *path);
const char *copy_name(const struct programs *programs, const struct program *program);
void extras_write(FILE *file, const struct capture *capture, const struct programs *programs);
/* Lines to add to that: the entries, the threads but the first, and the programs after @listed. */
void extras_write_more(FILE *file, const struct capture *capture, const struct programs *programs,
		       size_t listed);
void symbols_write(FILE *file, const struct capture *capture);

#endif
