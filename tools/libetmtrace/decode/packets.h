/* SPDX-License-Identifier: GPL-2.0 */
/* Listing a source's packets, in libopencsd's words. It needs no code. */
#ifndef DECODE_PACKETS_H
#define DECODE_PACKETS_H

#include "decode.h"

/* It lasts only until the listener returns. */
struct listed_packet {
	/* Among the source's bytes. */
	u64 offset;
	/* None for a remark on a place where trace was lost. */
	struct bytes bytes;
	bool is_remark;
	const char *text;
};

struct packet_listener {
	void (*begin_source)(struct packet_listener *self, const struct trace_source *source);
	/* Returns 0, or a failure to end the listing. */
	int (*take)(struct packet_listener *self, const struct listed_packet *packet);
};

/* Instead of decode(). Of each source's stats it fills in only the bytes. */
int list_packets(struct decode_job *job, struct packet_listener *listener);

#endif
