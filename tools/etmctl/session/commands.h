/* SPDX-License-Identifier: GPL-2.0 */
/* What `set`, `start`, `stop`, `recover` and `restore` do. Each leaves the board as it was if it fails early. */
#ifndef SESSION_COMMANDS_H
#define SESSION_COMMANDS_H

#include "device/state.h"
#include "session.h"

/* configure.c */
struct configuration {
	/* As in "0,2-3", or NULL for all. */
	const char *cpus;
	/* The name of a core to plan for, with no board; or NULL. */
	const char *core;
	bool is_dry_run;
	struct request request;
	/* Filled in by configuration_plan(). The state has an image for each of the units. */
	struct units units;
	struct state state;
};

int configuration_plan(struct configuration *configuration);
int configuration_apply(const struct configuration *configuration);

/* start.c. It waits for a panic if @choice outlasts a reset. */
int start_run(const char *cpus, const struct sink_choice *choice);

/* stop.c. With no @dir the trace is discarded. @state_path may be NULL. */
int stop_run(const char *dir, const struct strings *code_files, const char *state_path);

/* panic.c: saves the kernel's code anew, for a run that is waiting for one. */
int panic_prepare_again(void);

/* recover.c */
int recover(const char *dir);

/* restore.c. @board is open to change, and linked. */
int state_restore(const struct board *board, struct state *state);

#endif
