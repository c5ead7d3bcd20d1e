/* SPDX-License-Identifier: GPL-2.0 */
/* Writes ETMv4 and ETE packets. Where several encodings would do, a seed picks one. */
#ifndef SELFTESTS_WRITER_H
#define SELFTESTS_WRITER_H

#include "lib/shell.h"

#define CYCLE_THRESHOLD 20

struct writer {
	LIST(u8) bytes;
	unsigned int seed;
	u64 addresses[3];
	u64 timestamp;
	bool has_sent_context;
	/* E and N, oldest first. */
	char atoms[32];
};

#define send_bytes(writer, ...) \
	send_raw(writer, (const u8[]){ __VA_ARGS__ }, sizeof((const u8[]){ __VA_ARGS__ }))
#define send_trace_on(writer) send_bytes(writer, 0x04)
#define send_overflow(writer) send_bytes(writer, 0x00, 0x05)

void send_raw(struct writer *writer, const u8 *bytes, size_t size);
/* A-sync and trace info. */
void send_sync(struct writer *writer);
/* As in "EEN". */
void send_atoms(struct writer *writer, const char *atoms);
void send_address(struct writer *writer, u64 address);
/* As ETE has for a reset or a failed transaction. Later addresses are relative to 0. */
void send_exception_without_address(struct writer *writer, unsigned int number);
void send_source_address(struct writer *writer, u64 address);
/* @tid goes in the context ID, and @tid + VMID_OFFSET in the VMID. */
void send_context(struct writer *writer, u64 address, unsigned int level, u32 tid);
#define VMID_OFFSET 0x10000
void send_exception(struct writer *writer, unsigned int type, u64 address, bool is_at_target);
void send_timestamp(struct writer *writer, u64 timestamp);
void send_cycles(struct writer *writer, unsigned int cycles);
struct bytes writer_bytes(struct writer *writer);

/* Formatter frames that interleave @count streams, under IDs from FIRST_ID up. */
struct bytes in_frames(const struct bytes *streams, size_t count, unsigned int seed);
#define FIRST_ID 0x10

#endif
