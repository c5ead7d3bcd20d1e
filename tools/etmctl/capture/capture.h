/* SPDX-License-Identifier: GPL-2.0 */
/* A capture: an Arm snapshot folder, and etmctl.ini for what that format lacks. */
#ifndef CAPTURE_CAPTURE_H
#define CAPTURE_CAPTURE_H

#include "image/code.h"

#define CAPTURE_VERSION 1
#define SNAPSHOT_FILE	"snapshot.ini"
#define EXTRAS_FILE	"etmctl.ini"
#define FRAME_SIZE	16

enum protocol { PROTOCOL_ETM4, PROTOCOL_ETE, PROTOCOL_ETM3, PROTOCOL_PTM };

struct trace_buffer {
	const char *name;
	struct bytes bytes;
	/* In formatter frames, as opposed to one source's bare stream. */
	bool framed;
};

struct named_value {
	const char *name;
	u64 value;
};

struct trace_source {
	const char *name;
	enum protocol protocol;
	const char *core_type;
	LIST(struct named_value) registers;
	const struct trace_buffer *buffer;

	/* The rest is known only for our own captures. */
	bool has_cpu;
	unsigned int cpu;
	bool has_power_downs;
	u64 power_downs;
	u64 power_losses;
	/* Hardware traces whole blocks; these let the decoder cut to the instruction. */
	struct numbers starts;
	struct numbers stops;
	/* What each event number stands for. */
	struct strings events;
};

struct capture {
	LIST(struct trace_source) sources;
	struct code code;
	/* The recorded command's threads. If there are none, all trace is wanted. */
	struct numbers threads;
};

int capture_read(const char *dir, struct capture *capture);
/* In any letter case. */
u64 source_register(const struct trace_source *source, const char *name, u64 otherwise);
unsigned int source_trace_id(const struct trace_source *source);
/* As in "CPU 1 (trace ID 0x12)". */
const char *source_title(const struct trace_source *source);
/* The kernel overwrites the first frame of a buffer that has wrapped. */
bool buffer_has_wrapped(const struct trace_buffer *buffer);

/* A folder that is known to be free and writable, before anything is traced. */
struct capture_folder {
	const char *dir;
	bool created;
};

int capture_reserve(const char *dir, struct capture_folder *folder);
void capture_abandon(const struct capture_folder *folder);
int capture_write(const struct capture_folder *folder, const struct capture *capture);

/* extras.c */
int extras_read(const char *path, struct capture *capture);
void extras_write(FILE *file, const struct capture *capture);

#endif
