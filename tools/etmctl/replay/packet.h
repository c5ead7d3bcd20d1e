/* SPDX-License-Identifier: GPL-2.0 */
/* The framing of gdb's remote protocol, on standard input and output. */
#ifndef REPLAY_PACKET_H
#define REPLAY_PACKET_H

#include "util/util.h"

#define MAX_PACKET 0x4000

/* Without its frame. NULL once gdb has gone. */
char *packet_receive(void);
void packet_send(const char *text);
/* @prefix, and then @data, which may hold any byte. */
void packet_send_data(const char *prefix, struct bytes data);
/* For a request that ends in "OFFSET,LENGTH": that part of @whole. */
void packet_send_part(const char *request, struct bytes whole);

const char *from_hex(const char *hex);

static inline struct bytes bytes_of(const char *text)
{
	return (struct bytes){ .data = (const u8 *)text, .size = strlen(text) };
}

#endif
