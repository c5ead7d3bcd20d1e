/* SPDX-License-Identifier: GPL-2.0 */
/* A run that is to outlast a panic. What only this boot knows is saved beforehand. */
#ifndef SESSION_PANIC_H
#define SESSION_PANIC_H

#include "session.h"

/* It holds captures that lack only their trace, each named ID.NUMBER. The highest number counts. */
#define PANIC_DIR "/var/lib/etmctl/panic"

/* panic.c. The first comes before the session starts, and the second after. */
int panic_configure(struct session *session, struct change *change);
int panic_arm(struct session *session, struct change *change);
/* Before a run ends in any other way. It does nothing unless the run was armed. */
void panic_disarm(const struct session *session);
/* The path of the newest whole capture there, and its ID; or NULL. */
const char *panic_prepared(u32 *id);

#endif
