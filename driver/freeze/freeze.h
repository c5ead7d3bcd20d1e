/* SPDX-License-Identifier: GPL-2.0 */
/* The flight recorder: silencing every unit at a fault, or at a place in the code. */
#ifndef ETMX_FREEZE_H
#define ETMX_FREEZE_H

#include <linux/types.h>

enum etmx_watch_kind {
	ETMX_WATCH_DATA_ABORT,
	ETMX_WATCH_KERNEL,
	ETMX_WATCH_USER,
};

/**
 * struct etmx_watch - what to freeze on
 * @kind:	which probes it takes
 * @pid:	in the writer's namespace; 0 for any task
 * @address:	in the kernel, or an offset in @path
 * @path:	for ETMX_WATCH_USER
 */
struct etmx_watch {
	enum etmx_watch_kind kind;
	pid_t pid;
	unsigned long address;
	const char *path;
};

struct etmx_hit {
	const char *cause;
	int cpu;
	pid_t pid;
	pid_t tid;
	unsigned long pc;
	unsigned long address;
	int signal;
	u64 time;
};

/* state.c */
int etmx_freeze_arm(const struct etmx_watch *watch, const char *text);
void etmx_freeze_disarm(void);
ssize_t etmx_freeze_show_watch(char *text);
bool etmx_freeze_read_hit(struct etmx_hit *hit);
void etmx_freeze_hit(const char *cause, unsigned long pc, unsigned long address, int signal);
bool etmx_is_frozen(void);
void etmx_follow_freeze(void *unused);
void etmx_freeze_set_in_use(int cpu, bool in_use);
void etmx_freeze_perf_run_ended(void);
void etmx_freeze_lapse(void);
void etmx_freeze_stop(void);

/* watch.c */
int etmx_insert_probes(const struct etmx_watch *watch);
void etmx_remove_probes(void);

/* files.c */
void etmx_freeze_notify(void);
int etmx_freeze_init(void);
void etmx_freeze_exit(void);

#endif
