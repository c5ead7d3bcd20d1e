/* SPDX-License-Identifier: GPL-2.0 */
/* Captures that are made up in memory, and what comes of decoding them. */
#ifndef SELFTESTS_FAKE_H
#define SELFTESTS_FAKE_H

#include "etm4/arch/regs.h"
#include "decode/decode.h"
#include "writer.h"

#define NOP 0xd503201f
#define WFI 0xd503207f
#define RET 0xd65f03c0
/* @distance is in instructions. */
#define B_NE(distance) (0x54000001 | ((distance)&0x7ffff) << 5)

struct program *fake_program(u64 address, const u32 *code, size_t count);
/* From @time on, thread @tid is a process that runs @program. */
void fake_exec(struct capture *capture, u64 time, u32 tid, struct program *program);
struct trace_buffer *fake_buffer(struct bytes bytes, bool framed);
/* The next CPU, with the next trace ID. Earlier sources may move. */
struct trace_source *fake_source(struct capture *capture, enum protocol protocol, u64 config,
				 struct trace_buffer *buffer);
/* For every source. Assembles the capture, too. */
struct decode_job *job_for(struct capture *capture);

void save_bytes(const char *path, struct bytes bytes);
/* Saves each segment, and returns the options that give them to decode. */
const char *save_code(const struct code *code);

/* Two runs of events are the same if these are. */
struct digest {
	struct consumer consumer;
	u64 of_all;
	u64 of_ranges;
	u64 count;
};

void digest_init(struct digest *digest);
void digest_range(u64 *digest, u64 start, u64 end, enum ending ending);
struct digest digest_of(struct decode_job *job, const struct decoder_ops *decoder,
			unsigned int jobs);

/* walk.c: a random run through random code, in two processes and a kernel. */
struct walk_plan {
	unsigned int seed;
	enum protocol protocol;
	/* TRCCONFIGR. */
	u64 config;
	size_t size;
	size_t sync_period;
};

#define WALK_TID  100
#define WALK_USER 0x400000

/* The same for every walk. */
void walk_add_code(struct capture *capture);
/* Returns the trace, and adds each range that ran to @ranges. */
struct bytes walk(const struct walk_plan *plan, u64 *ranges);

#endif
