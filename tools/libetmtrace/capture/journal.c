// SPDX-License-Identifier: GPL-2.0
/*
 * Streamed trace outlasts a kill, and is of use only with its description. So as a run
 * goes on, its history moves to the end of etmctl.ini, which also keeps memory flat.
 */
#include "folder.h"

/* Returns whether there were any. */
static bool add_first_mappings(struct capture_folder *folder, const struct capture *capture)
{
	struct space *known = &folder->first_mappings;
	size_t before = known->mappings.count;

	list_for_each(entry, &capture->history.entries) {
		if (entry->kind != HISTORY_MAP ||
		    programs_index(&folder->programs, entry->program) < folder->programs_listed)
			continue;
		list_for_each(segment, &entry->program->code.segments) {
			struct mapping mapping = {
				.address = segment->address + entry->bias,
				.bytes = segment->bytes,
				.bias = entry->bias,
				.program = entry->program,
			};

			if (!space_overlaps(known, &mapping))
				space_add(known, &mapping);
		}
	}
	return known->mappings.count > before;
}

static int append_history(struct capture_folder *folder, const struct capture *capture)
{
	char *text = NULL;
	size_t size = 0;
	FILE *file = open_memstream(&text, &size);
	int ret;

	if (!file)
		return fail("cannot write " EXTRAS_FILE ": %m");
	extras_write_more(file, capture, &folder->programs, folder->programs_listed);
	ret = finish_file(file, EXTRAS_FILE) ?:
					       folder_append_whole(folder, EXTRAS_FILE,
								   (struct bytes){ .data = (u8 *)text, .size = size });
	free(text);
	return ret;
}

static int append(struct capture_folder *folder, const struct capture *capture, bool has_new_code)
{
	struct scratch scratch;
	int ret;

	scratch_begin(&scratch);
	ret = has_new_code ? capture_write_cores(folder, capture, &folder->first_mappings) : 0;
	return scratch_end(&scratch, ret ?: append_history(folder, capture));
}

int journal_update(struct capture_folder *folder, const struct capture *capture)
{
	bool has_new_code;

	if (folder->has_journal && !capture->history.entries.count)
		return 0;
	programs_add(&folder->programs, capture);
	has_new_code = add_first_mappings(folder, capture);
	if (folder->has_journal ? append(folder, capture, has_new_code) :
				  capture_checkpoint(folder, capture)) {
		folder->failure = folder->failure ?: error_text();
		return FAILED;
	}
	folder->programs_listed = folder->programs.count;
	folder->has_journal = true;
	return 0;
}

void journal_recall(struct capture_folder *folder, struct capture *capture)
{
	struct capture saved = {};

	if (!folder->has_journal)
		return;
	folder->has_journal = false;
	if (extras_read_history(folder, &saved))
		capture_warn(capture,
			     format("some code and marks will be missing: %s", error_text()));

	list_for_each(entry, &capture->history.entries)
		list_append(&saved.history.entries, *entry);
	for (size_t i = saved.threads.count ? 1 : 0; i < capture->threads.count; i++)
		list_append(&saved.threads, capture->threads.at[i]);
	capture->history = saved.history;
	capture->threads = saved.threads;
}
