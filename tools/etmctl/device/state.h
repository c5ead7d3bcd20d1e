/* SPDX-License-Identifier: GPL-2.0 */
/* Saved state: what `save` writes and `restore` reads. */
#ifndef DEVICE_STATE_H
#define DEVICE_STATE_H

#include "config/request.h"
#include "unit.h"

#define STATE_VERSION 1

struct cpu_state {
	unsigned int cpu;
	const struct unit_family *family;
	u32 idr[CAPABILITY_IDRS];
	struct etmx_image image;
	/* The words that @image was compiled from, if they are known and name places. */
	struct request request;
	/* NULL unless it was tracing. */
	const char *sink;
	struct live_state live;
};

struct sink_state {
	const char *name;
	u64 activated;
	/* 0 unless it is an ETR. */
	u64 buffer_size;
};

struct state {
	const char *boot_id;
	LIST(struct cpu_state) cpus;
	LIST(struct sink_state) sinks;
};

/* state-file.c */
int state_read(const char *path, struct state *state);
/* The file is whole or untouched, whatever happens; with @durable, even a power cut. */
int state_write(const char *path, const struct state *state, bool durable);

/* state.c */
const char *boot_id(void);
struct cpu_state cpu_state_of(const struct unit *unit, const struct etmx_image *image);
/* Everything but live state, which can be read before or after the run stops. */
int state_gather(const struct board *board, struct state *state);
int state_gather_live(const struct board *board, struct state *state);
/* Registers do not say which symbol an address was, so `set` leaves its words for later. */
void remember_requests(const struct state *news);
struct request recall_request(const struct unit *unit, const struct etmx_image *image);

#endif
