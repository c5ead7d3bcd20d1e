// SPDX-License-Identifier: GPL-2.0
/* What comes out of a trace port: frames among sync words. A DSTREAM probe saves it in blocks. */
#include "capture/capture.h"
#include "dstream.h"

#define BLOCK_SIZE 512
/* The rest of a block is the probe's own. */
#define BLOCK_DATA 504

/* A frame sync is both of these; a half sync is the second alone. Neither can be data. */
static const u8 sync_start[] = { 0xff, 0xff }, sync_end[] = { 0xff, 0x7f };

struct bytes port_frames(struct bytes port)
{
	const u8 *first = port.size ? memmem(port.data, port.size, "\xff\xff\xff\x7f", 4) : NULL;
	u8 *data = alloc(first ? port.size : 0);
	size_t kept = 0;

	for (const u8 *at = first; at && at + 2 <= port.data + port.size; at += 2) {
		if (!memcmp(at, sync_start, 2)) {
			/* It comes only between frames, so it ends any that was cut. */
			kept -= kept % FRAME_SIZE;
		} else if (memcmp(at, sync_end, 2) != 0) {
			memcpy(data + kept, at, 2);
			kept += 2;
		}
	}
	return (struct bytes){ .data = data, .size = kept };
}

struct bytes dstream_frames(struct bytes blocks)
{
	u8 *data = alloc(blocks.size);
	size_t size = 0;

	for (size_t at = 0; at < blocks.size; at += BLOCK_SIZE) {
		size_t part = min_t(size_t, blocks.size - at, BLOCK_DATA);

		memcpy(data + size, blocks.data + at, part);
		size += part;
	}
	return port_frames((struct bytes){ .data = data, .size = size });
}
