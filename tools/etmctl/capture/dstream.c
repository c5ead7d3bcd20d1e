// SPDX-License-Identifier: GPL-2.0
/* What a DSTREAM probe saves from a trace port: frames among sync words, in blocks. */
#include "capture.h"
#include "dstream.h"

#define BLOCK_SIZE 512
/* The rest of a block is the probe's own. */
#define BLOCK_DATA 504

/* A frame sync is both of these; a half sync is the second alone. Neither can be data. */
static const u8 sync_start[] = { 0xff, 0xff }, sync_end[] = { 0xff, 0x7f };

struct bytes dstream_frames(struct bytes port)
{
	u8 *data = alloc(port.size + 1);
	size_t size = 0, kept = 0;
	const u8 *first;

	for (size_t at = 0; at < port.size; at += BLOCK_SIZE) {
		size_t part = min_t(size_t, port.size - at, BLOCK_DATA);

		memcpy(data + size, port.data + at, part);
		size += part;
	}

	first = memmem(data, size, "\xff\xff\xff\x7f", 4);
	for (const u8 *at = first; at && at + 2 <= data + size; at += 2) {
		if (!memcmp(at, sync_start, 2)) {
			/* It comes only between frames, so it ends any that was cut. */
			kept -= kept % FRAME_SIZE;
		} else if (memcmp(at, sync_end, 2) != 0) {
			memmove(data + kept, at, 2);
			kept += 2;
		}
	}
	return (struct bytes){ data, kept };
}
