// SPDX-License-Identifier: GPL-2.0
/* Decodes once to learn which programs ran, since a whole system has gigabytes mapped. */
#include "capture/folder.h"
#include "decode/decode.h"
#include "export.h"
#include "util/table.h"

struct usage {
	struct consumer consumer;
	struct table programs;
};

static int take(struct consumer *self, const struct event *event)
{
	const struct mapping *mapping;

	if (event->type != EVENT_RANGE && event->type != EVENT_TALLY &&
	    event->type != EVENT_EXCEPTION)
		return 0;
	mapping = space_mapping_at(event->context.space, event->start);
	if (mapping)
		table_get(&((struct usage *)self)->programs, mapping->program, 0)->count++;
	return 0;
}

static void drop_unused(struct capture *capture, struct table *used)
{
	size_t kept = 0;

	list_for_each(entry, &capture->history.entries) {
		if (entry->kind != HISTORY_MAP)
			continue;
		if (table_get(used, entry->program, 0)->count) {
			/* This finds its debug file, which is then saved too. */
			program_code(entry->program);
		} else {
			entry->kind = HISTORY_MISSING;
			entry->program = NULL;
		}
	}
	/* A folder cannot say that a vmlinux goes with the memory, which has names of its own. */
	list_for_each(mapping, &capture->shared.mappings)
		if (!code_at(&capture->code, mapping->address).size)
			capture->shared.mappings.at[kept++] = *mapping;
	capture->shared.mappings.count = kept;
}

static int save(struct capture *capture, struct capture_folder *folder, struct strings *losses)
{
	struct decode_job job = { .capture = capture, .detail = TALLIES };
	struct usage usage = { .consumer.take = take };

	list_for_each(source, &capture->sources)
		list_append(&job.sources, (struct source_stats){ .source = source });
	if (decode(&job, &usage.consumer))
		return FAILED;
	*losses = all_losses(&job);
	drop_unused(capture, &usage.programs);
	if (capture->cut_short)
		list_append(&capture->warnings, losses->at[0]);
	return capture_write(folder, capture);
}

int capture_export(struct capture *capture, const char *dir, struct strings *losses)
{
	struct capture_folder folder;
	struct strings sinks = {};
	int ret;

	list_for_each(source, &capture->sources)
		list_append(&sinks, source->buffer->name);
	ret = capture_reserve(dir, &sinks, &folder) ?: save(capture, &folder, losses);
	if (ret && folder.dir)
		folder_remove(&folder);
	return ret;
}
