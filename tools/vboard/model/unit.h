/* SPDX-License-Identifier: GPL-2.0 */
/* What trace units of every family share: power, counts, and the way in for the CPU and the board. */
#ifndef MODEL_UNIT_H
#define MODEL_UNIT_H

#include <pthread.h>
#include <stdio.h>

#include "component.h"

#define CLAIM_EXTERNAL	  1
#define CLAIM_SELF_HOSTED 2
#define POWER_REQUEST	  8
#define MAX_DELAY	  31
#define MAX_SPECULATION	  120

enum violation {
	VIOLATION_UNPOWERED,
	VIOLATION_ABSENT,
	VIOLATION_LOCKED,
	VIOLATION_OS_LOCKED,
	VIOLATION_UNSYNCHRONISED,
	VIOLATION_NOT_IDLE,
	VIOLATION_JUNK,
	VIOLATION_RESERVED,
	VIOLATION_UNORDERED,
	VIOLATION_RANGE_HALVES,
	VIOLATION_COUNT,
};

/* What the guest can change with vboard-set. */
struct unit_options {
	unsigned int delay;
	unsigned int never_idle;
	unsigned int debugger;
	unsigned int forbidden;
	unsigned int keep_power;
	unsigned int refuse_suspend;
	unsigned int eager_timestamps;
	unsigned int overflow;
	unsigned int input;
	unsigned int vmid;
	unsigned int speculation;
	unsigned int port_rate;
	unsigned int timestamp_step;
	unsigned int timestamps_stopped;
	unsigned int late_writes;
};

/* The last instruction that the CPU has told of. Where it leads is not known yet. */
struct announcement {
	bool is_pending;
	uint64_t pc;
	struct cpu_instruction instruction;
	/* Its condition held. Only a unit that is told of each instruction knows. */
	bool has_passed;
};

struct unit;

/* Each is called with the lock held. */
struct unit_ops {
	/* For a message. */
	const char *core_names;
	/* Returns false if the family has no such core. */
	bool (*set_core)(struct unit *unit, const char *name);
	uint32_t (*read)(struct unit *unit, uint32_t offset);
	void (*write)(struct unit *unit, uint32_t offset, uint32_t value);
	/* Counts what is wrong with any access there. Returns false if it does not go ahead. */
	bool (*admits)(struct unit *unit, uint32_t offset);
	/* Loses all state, and whatever was still in the FIFO. */
	void (*wipe)(struct unit *unit);
	/* Leaves it as a kernel does that crashes in mid-run. */
	void (*abandon)(struct unit *unit);
	void (*flush)(struct unit *unit);
	void (*print_name)(FILE *out, const struct unit *unit, uint32_t offset);
	void (*print_registers)(FILE *out, const struct unit *unit, bool only_needed);

	/* These two settle the announcement. */
	void (*reach)(struct unit *unit, uint64_t pc, struct cpu_context context);
	void (*take_exception)(struct unit *unit, enum exception_type type, uint64_t return_address,
			       struct cpu_context context);
	/* Something has run unseen. */
	void (*lose_track)(struct unit *unit);
	/* NULL if it needs only the waypoints. The CPU has got to @pc, and no further. */
	void (*step)(struct unit *unit, uint64_t pc);
};

/* It comes first in each family's own state. */
struct unit {
	const struct unit_ops *ops;
	struct component component;
	pthread_mutex_t lock;
	struct unit_options options;
	struct unit_flags flags;
	bool powered;
	bool running;
	/* Only the CPU's own thread touches this, so it needs no lock. */
	struct announcement announced;
	/* May be NULL. It loses power with the unit. */
	struct component *cti;
	/* The external outputs that have pulsed, and that the CTI has yet to hear of. */
	uint8_t outputs;

	unsigned int random_state;
	unsigned long accesses;
	unsigned long power_downs;
	unsigned long violations[VIOLATION_COUNT];
	uint32_t last_violation[VIOLATION_COUNT];
};

void unit_init(struct unit *unit, const struct unit_ops *ops, const char *core);

/* These take the lock. */
uint64_t unit_read(struct unit *unit, uint32_t offset, unsigned int size);
void unit_write(struct unit *unit, uint32_t offset, uint64_t value, unsigned int size);
void unit_flush(struct unit *unit);
void unit_reset(struct unit *unit);

/* The caller holds it. */
void unit_wipe(struct unit *unit);
void unit_set_running(struct unit *unit, bool running);
void unit_violation(struct unit *unit, enum violation kind, uint32_t offset);
uint32_t unit_junk(struct unit *unit);
uint64_t unit_timestamp(const struct unit *unit);
/* From the claim tags up. */
uint32_t unit_read_management(const struct unit *unit, uint32_t offset);

#endif
