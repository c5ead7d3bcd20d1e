/* SPDX-License-Identifier: GPL-2.0 */
/* The Trace Buffer Extension: a CPU's own sink, which writes unframed trace to its memory. */
#ifndef MODEL_TRBE_H
#define MODEL_TRBE_H

#include "component.h"

struct etm;

/* These run under the lock of the ETM that feeds the buffer. */
struct trbe *trbe_create(struct etm *etm, unsigned int cpu);
void trbe_wipe(struct trbe *trbe);
uint64_t trbe_read(const struct trbe *trbe, enum cpu_register reg);
void trbe_write(struct trbe *trbe, enum cpu_register reg, uint64_t value);
void trbe_trigger(struct trbe *trbe);
bool trbe_is_enabled(const struct trbe *trbe);
bool trbe_interrupts(const struct trbe *trbe);

#endif
