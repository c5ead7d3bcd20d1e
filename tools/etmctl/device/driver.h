/* SPDX-License-Identifier: GPL-2.0 */
/* What differs between coresight-etmx and mainline's two drivers. */
#ifndef DEVICE_DRIVER_H
#define DEVICE_DRIVER_H

#include "config/script.h"
#include "board.h"

#define PMU_DIR "bus/event_source/devices/cs_etm"
/* Our driver's files that concern every unit at once. */
#define DRIVER_DIR "kernel/coresight-etmx"

struct perf_event_attr;

struct driver {
	const char *name;
	/* What `doctor` says of it, and what it cannot check with it, which may be NULL. */
	const char *description;
	const char *caveat;
	/* It sorts comparators and adds what an image implies, as a run begins. */
	bool activates_images;
	/* Reading an image means writing index files, which takes root and the lock. */
	bool writes_to_read;
	/* It reads a unit's registers without waking its CPU, which can hang a board. */
	bool reads_from_any_cpu;
	/* It has live/, stats/ and `pending`. */
	bool has_run_state;
	/* It can stop every unit from inside the kernel, for --stop-on. */
	bool can_freeze;
	/* Mainline's refuse even a read of an unused thread comparator there. */
	bool works_in_pid_namespace;

	int (*read_image)(const struct unit *unit, struct etmx_image *image);
	/* Sets @kept to the resources whose registers must then read back as written. */
	int (*write_image)(const struct unit *unit, const struct etmx_image *image,
			   struct etmx_resources *kept);
	/* Resets what files keep outside the registers, such as indexes. @image is already in place. */
	int (*reset_files)(const struct unit *unit, const struct etmx_image *image);
	/* Turns @image into what the driver must be given for it. Fails if there is no such thing. */
	int (*adapt_image)(const struct unit *unit, struct etmx_image *image);
	/* The writes that a user could make instead of write_image(). */
	int (*script)(const struct unit *unit, const struct etmx_image *image,
		      struct script *script);
	/* Gives a perf event the filters and triggers of @image, which is in place. For a TRBE. */
	int (*set_perf_filters)(const struct unit *unit, const struct etmx_image *image,
				struct perf_event_attr *attr);
	/* Whether the context ID comparators see Linux's thread IDs. */
	bool (*sees_thread_ids)(const struct unit *unit);
	/* Why a write to enable_source failed with @error; NULL if it does not say. */
	const char *(*why_refused)(const struct unit *unit, int error, bool on);
	/* NULL if it saves the unit across a power-down; otherwise how to make it. */
	const char *(*how_to_save)(const struct unit *unit);
	/* Whether the run has lost its registers to a power-down, so that they read as junk. */
	bool (*run_was_wiped)(const struct unit *unit);
};

extern const struct driver etmx_driver, etm4x_driver, etm3x_driver;

/* driver-etmx.c: on EINVAL, it fails with the driver's own reason. */
int write_or_explain(const struct unit *unit, const char *file, const char *value);

/* driver-etm4x.c: all that a perf event can do by itself. Returns whether that is all of @image. */
bool set_perf_levels(const struct unit *unit, const struct etmx_image *image,
		     struct perf_event_attr *attr);

/* indexed-files.c, for mainline's drivers. Reading moves the index files, and puts them back. */
int set_index(const struct unit *unit, const char *index, unsigned int n);
void restore_index(const struct unit *unit, const char *index, const char *value);
int read_indexed_files(const struct unit *unit, const struct indexed_file *files,
		       struct etmx_image *image);
/* These two are their write_image() and reset_files(). */
int write_script(const struct unit *unit, const struct etmx_image *image,
		 struct etmx_resources *kept);
int reset_nothing(const struct unit *unit, const struct etmx_image *image);

#endif
