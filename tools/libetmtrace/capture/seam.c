// SPDX-License-Identifier: GPL-2.0
/* A bare stream has no barriers, so the recorder puts packets of its own where trace is missing. */
#include "capture.h"

/* Ignore packets, to finish any packet that was cut, then an Overflow to say what happened. */
static const u8 seam[] = { [0 ... 17] = 0x70, 0x00, 0x05 };
static const u8 sync_point[] = { [11] = 0x80 };

struct bytes seam_bytes(void)
{
	return (struct bytes){ .data = seam, .size = sizeof(seam) };
}

bool starts_with_sync(struct bytes stream)
{
	return stream.size >= sizeof(sync_point) &&
	       !memcmp(stream.data, sync_point, sizeof(sync_point));
}

struct search {
	struct seams seams;
	/* Where the last seam ended, and whether no sync point has come since. */
	u64 after;
	bool is_lost;
};

/* @bytes begin at @offset. They repeat too little of the last call's to hold a whole seam. */
static void search_in(struct search *search, struct bytes bytes, u64 offset)
{
	const u8 *at = bytes.data, *end = at + bytes.size;

	for (;;) {
		const u8 *next = memmem(at, end - at, seam, sizeof(seam));
		const u8 *resumed = memmem(at, (next ?: end) - at, sync_point, sizeof(sync_point));

		resumed = resumed ?: next;
		if (search->is_lost && resumed) {
			search->seams.skipped_bytes += offset + (resumed - bytes.data) -
						       search->after;
			search->is_lost = false;
		}
		if (!next)
			return;
		at = next + sizeof(seam);
		search->seams.count++;
		search->after = offset + (at - bytes.data);
		search->is_lost = true;
	}
}

struct seams find_seams(const struct trace_buffer *buffer)
{
	struct buffer_reader reader;
	struct search search = {};

	reader_open(&reader, buffer);
	do {
		if (reader.bytes.size)
			search_in(&search, reader.bytes, reader.offset);
	} while (reader_next(&reader, sizeof(seam) - 1) || reader_skip_damage(&reader));
	if (search.is_lost)
		search.seams.skipped_bytes += reader.offset + reader.bytes.size - search.after;
	return search.seams;
}
