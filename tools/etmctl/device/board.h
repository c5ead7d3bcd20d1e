/* SPDX-License-Identifier: GPL-2.0 */
/* The CoreSight devices of this machine, and the ways between them. */
#ifndef DEVICE_BOARD_H
#define DEVICE_BOARD_H

#include "arch/image.h"
#include "attr.h"

#define DEVICES_DIR "bus/coresight/devices"

enum node_kind { NODE_OTHER, NODE_SOURCE, NODE_SINK };

/* A kind of sink that keeps trace on the chip or in memory, as opposed to a port. */
struct sink_type {
	/* Names differ between kernels, as in tmc_etr0 and 20070000.etr, but all hold this. */
	const char *name;
	/* Of those that a CPU can reach, the highest is chosen. */
	unsigned int preference;
	/* It is part of a CPU, so no port leads to it, and its name ends in the CPU's number. */
	bool is_per_cpu;
	/* Its `buffer_size` file is part of a saved state. */
	bool has_size_file;
	/* For session/. */
	const struct sink_ops *ops;
};

struct nodes {
	struct node **at;
	size_t count;
};

struct node {
	const char *name;
	const char *dir;
	enum node_kind kind;
	/* These two are set by board_link(). Only a sink that keeps trace has a type. */
	const struct sink_type *type;
	/* In port order. */
	struct nodes outputs;
};

struct unit {
	struct node *node;
	const char *dir;
	unsigned int cpu;
	const struct driver *driver;
	const struct unit_family *family;
	/* Set by unit_identify(). */
	struct etmx_caps caps;
};

struct units {
	struct unit **at;
	size_t count;
};

struct board {
	struct nodes nodes;
	/* In order of CPU. */
	struct units units;
};

/* Takes whatever is there. */
void board_scan(struct board *board);
/* Also fails, saying what is missing, if there is no trace unit. */
int board_open(struct board *board);
/* For commands that change things: fails without permission, or while another etmctl is at it. */
int board_open_to_change(struct board *board);
/* Finds the ways between the devices, and each sink among @types, which ends with NULL. */
void board_link(struct board *board, const struct sink_type *const *types);
/* Each is NULL if there is none. */
struct node *board_node(const struct board *board, const char *name);
struct unit *board_unit(const struct board *board, u64 cpu);
struct numbers units_cpus(const struct units *units);
/* Where etmctl keeps what lasts until reboot. */
const char *run_path(const char *name);

static inline bool is_sink(const struct node *node)
{
	return node->kind == NODE_SINK;
}

static inline bool is_buffer(const struct node *node)
{
	return node->type;
}

/* path.c */
/* From @from to @to, both included; empty if there is no way. */
struct nodes node_path(struct node *from, const struct node *to);
/* In the order in which the kernel looks for an activated one. */
struct nodes node_sinks(struct node *from);
/* Where a tracing source's bytes go; NULL if that cannot be told. */
struct node *node_running_sink(struct node *from);
bool nodes_have(const struct nodes *nodes, const struct node *node);
const char *nodes_join(const struct nodes *nodes, const char *separator);

/* diagnose.c */
const char *cpu_dir(unsigned int cpu);
/* It waits for a CPU that is half-way up, whose TRBE would be reset once more. */
bool cpu_is_online(unsigned int cpu);
/* Each gives a cause and the next step, or NULL if all is well. */
const char *why_no_units(void);
const char *why_no_buffer(const struct unit *unit);
const char *why_unusable(const struct unit *unit);
const char *why_busy(const struct unit *unit);
const char *why_at_risk(const struct unit *unit);
/* Why the IDs in its trace would not be those that this process knows threads by; or NULL. */
const char *why_no_thread_ids(const struct unit *unit);
/* These may give several. */
struct strings why_features_are_off(void);
struct strings why_in_use(const struct board *board, const struct node *sink);

#endif
