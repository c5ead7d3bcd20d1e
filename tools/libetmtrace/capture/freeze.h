/* SPDX-License-Identifier: GPL-2.0 */
/* What ended a flight recording. */
#ifndef CAPTURE_FREEZE_H
#define CAPTURE_FREEZE_H

#include "util/util.h"

/* Indexes of a thread's user registers. x0 to x30 come first, as in DWARF. */
enum { USER_LR = 30, USER_SP, USER_PC, NR_USER_REGISTERS };

/* What `record --stop-on` waited for, and what came. */
struct freeze {
	/* Each --stop-on, as typed, and then what --slower-than waits for. */
	struct strings watches;
	/* All of them, in words; NULL if this is no flight recording. */
	const char *awaited;
	/* One of causes[] in freeze.c; NULL if it never happened. */
	const char *cause;
	/* The index of the one that came. */
	u64 watch;
	u64 cpu;
	u64 pid;
	u64 tid;
	u64 pc;
	/* Of a memory fault. */
	u64 address;
	bool has_address;
	u64 signal;
	/* The signal was seen as it was delivered, so @pc need not have raised it. */
	u64 at_delivery;
	u64 time;
	/* When a slow call did. */
	u64 began;
	/* As of the thread's last entry to the kernel, with a bit for each that is known. */
	u64 registers[NR_USER_REGISTERS];
	u64 known_registers;
	/* The bits of a return address that may hold a signature. */
	u64 pac_mask;
	/* The thread's stack, from its stack pointer up; it may be empty. */
	struct bytes stack;
};

static inline bool freeze_has_registers(const struct freeze *freeze)
{
	return freeze->known_registers == BIT(NR_USER_REGISTERS) - 1;
}

static inline bool freeze_may_use_probes(const struct freeze *freeze)
{
	return freeze->awaited;
}

void freeze_add_watch(struct freeze *freeze, const char *text);
/* Whether the trace has an exception at @pc. After the others, it just ends. */
static inline bool freeze_is_exact(const struct freeze *freeze)
{
	return !same(freeze->cause, "panic") && !same(freeze->cause, "trigger") &&
	       !same(freeze->cause, "slow");
}

/* Whether the instruction at @freeze->pc caused it, by faulting. */
bool freeze_is_fault(const struct freeze *freeze);
/* What the thread did, as in "got signal 6 (Aborted)". */
const char *freeze_text(const struct freeze *freeze);

/* The [freeze] section of etmctl.ini. */
int freeze_take_line(struct freeze *freeze, const char *key, const char *value);
void freeze_write(FILE *file, const struct freeze *freeze);

#endif
