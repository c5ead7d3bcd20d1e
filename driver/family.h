/* SPDX-License-Identifier: GPL-2.0 */
/*
 * What a family of units gives the rest of the driver. A kernel has one family, in etm4/ or etm3/,
 * so the linker makes the choice. Its unit.h has a few names and types more.
 */
#ifndef ETMX_FAMILY_H
#define ETMX_FAMILY_H

#include <linux/amba/bus.h>

#include "etmx.h"

#define ETMX_AMBA_ID(pid)                    \
	{                                    \
		.id = (pid), .mask = 0xfffff \
	}

/* bus.c. The two functions are for units that are not AMBA devices. */
extern const struct amba_id etmx_amba_ids[];
int etmx_other_buses_init(void);
void etmx_other_buses_exit(void);

/* identify.c. In this order: what firmware says, and then on the unit's CPU what the unit does. */
int etmx_read_firmware(struct etmx_unit *unit);
int etmx_identify(struct etmx_unit *unit, void *unused);
/* What its name in sysfs begins with. */
const char *etmx_name_prefix(const struct etmx_unit *unit);
void etmx_announce(const struct etmx_unit *unit);

/* hw.c: on the unit's CPU, with interrupts off. */
/* Any access to a trace register comes after this. Management registers can be read without. */
void etmx_hw_unlock(struct etmx_unit *unit);
bool etmx_hw_needs_authentication(const struct etmx_unit *unit);
/* Makes sure that the trace of all earlier instructions has reached the unit. */
void etmx_hw_synchronise_trace(struct etmx_unit *unit);
/* Stops it, and waits until it can be programmed. */
int etmx_hw_disable(struct etmx_unit *unit);
/* Programs unit->run, and waits until it traces. */
int etmx_hw_enable(struct etmx_unit *unit);
/* Withdraws what a run asks of the platform. @is_idle is false if it would not stop. */
void etmx_hw_release(struct etmx_unit *unit, bool is_idle);
/* For a unit that has traced through its CPU's power-down. */
void etmx_hw_restore_cpu(struct etmx_unit *unit);

/* configs.c: the configurations in configfs that are not our own. */
int etmx_configs_attach(struct etmx_unit *unit);
void etmx_configs_detach(struct etmx_unit *unit);
int etmx_apply_config(struct etmx_unit *unit, u32 id, int preset, struct etmx_image *image,
		      struct etmx_problem *problem);
/* Adds to a copy of the staged image what the kernel's own set-up means for a sysfs run. */
int etmx_complete_image(struct etmx_unit *unit, struct etmx_image *image, bool will_run);

/* perf.c. The first two add to the image of an event's configuration. */
int etmx_perf_add_options(const struct etmx_caps *caps, const struct perf_event *event,
			  struct etmx_image *image, struct etmx_problem *problem);
int etmx_perf_add_filters(const struct etmx_caps *caps, const struct perf_event *event,
			  const struct etmx_perf_filters *filters, struct etmx_image *image,
			  struct etmx_problem *problem);
/* What the hardware changes belongs to the event, so that it follows a thread from CPU to CPU. */
/* Returns the state of the start/stop logic, which the caller keeps. */
bool etmx_perf_keep_state(struct perf_event *event, const struct etmx_run *run);
/* Into the run's live state, which is a copy of its image. */
void etmx_perf_resume_state(const struct perf_event *event, bool started, struct etmx_run *run);

#endif
