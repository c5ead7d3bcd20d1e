/* SPDX-License-Identifier: GPL-2.0 */
/* The code that `doctor --test` traces. It follows a script, so its path is known beforehand. */
#ifndef CHECK_WORKLOAD_H
#define CHECK_WORKLOAD_H

#include "code/code.h"
#include "locate/location.h"

/* NOLINTNEXTLINE(bugprone-reserved-identifier): the linker's names */
extern const u8 __start_etmctl_workload[], __stop_etmctl_workload[];

/*
 * In a script, each of a to d calls a step, and each of X to Z a function for triggers to wait for.
 * A dot sleeps, and a dash spins. With @is_padded, so many blocks follow each call that a late
 * trigger or an imprecise filter does not change which steps are traced.
 */
void workload_run(const char *script, bool is_padded);
struct segment workload_code(void);
/* The function of that letter; or all of them, for '*'. */
struct location workload_location(char letter);
/* The letter of the step that begins at @address; or 0. */
char workload_step_at(u64 address);

#endif
