/* SPDX-License-Identifier: GPL-2.0 */
/* One trace unit, whichever driver it has. */
#ifndef DEVICE_UNIT_H
#define DEVICE_UNIT_H

#include "config/request.h"
#include "driver.h"
#include "family.h"

/* For a file that the driver may read from the hardware. */
int unit_read_register(const struct unit *unit, const char *file, u64 *value);
/* Fills in unit->caps. */
int unit_identify(struct unit *unit);
bool unit_is_tracing(const struct unit *unit);
int unit_set_tracing(const struct unit *unit, bool on);

int unit_read_image(const struct unit *unit, struct etmx_image *image);
/* Writes @image and reads it back. */
int unit_write_image(const struct unit *unit, const struct etmx_image *image);
bool unit_compares_threads(const struct unit *unit);
/* As the driver's adapt_image(). */
int unit_adapt_image(const struct unit *unit, struct etmx_image *image);
/* As why_silent() and check_can_trace(), for this unit and its driver. */
struct strings unit_why_silent(const struct unit *unit, const struct etmx_image *image);
int unit_check_can_trace(const struct unit *unit, const struct etmx_image *image,
			 const struct request *request);
void unit_warn_if_silent(const struct unit *unit, const struct etmx_image *image);

/* The state that hardware changes, for the registers that @image uses. Only our driver has it. */
struct live_value {
	enum etmx_reg reg;
	u64 value;
};

struct live_state {
	struct live_value *at;
	size_t count;
};

int unit_read_live(const struct unit *unit, const struct etmx_image *image,
		   struct live_state *live);
int unit_write_live(const struct unit *unit, const struct live_state *live);

/* Says which CPU the error behind @ret is about. */
#define fail_on(unit, ret) fail_in(ret, format("CPU %u", (unit)->cpu))

/* choose.c */
enum choice { ANY_UNITS, USABLE_UNITS };

/* The units of @cpus, or all if it is NULL. A bad one is skipped, unless it was asked for. */
int choose_units(const struct board *board, const char *cpus, enum choice choice,
		 struct units *chosen);

#endif
