/* SPDX-License-Identifier: GPL-2.0 */
/* Between requests, register images and words, for each family of unit. */
#ifndef CONFIG_BACK_END_H
#define CONFIG_BACK_END_H

#include "budget.h"
#include "request.h"

/* The field that an option turns on. The mask is 0 if the family has none. */
struct feature {
	enum etmx_reg reg;
	u32 mask;
};

struct compiler {
	const struct request *request;
	u64 *reg;
	struct budget budget;
	/* The thread that points answer to, or 0. */
	u32 thread;
	/* The comparators that hold single addresses. */
	u16 points;
};

struct back_end {
	/* By option ID. */
	const struct feature *features;
	/* The first of its address comparators' values. */
	enum etmx_reg addresses;
	/* The list of start points in its low half, and of stop points in its high one. */
	enum etmx_reg start_stop;
	/* How many comparators a --function may find taken, for levels or for counting. */
	unsigned int busy_comparators;

	/* Sets an option that takes no resource. Its field, if it has one, is known to exist. */
	int (*add_feature)(const struct etmx_caps *caps, const struct setting *setting, u64 *reg);
	/* Adds levels, filters and triggers. It may leave a shortage for budget_check() to tell. */
	int (*add_filters)(struct compiler *compiler, struct etmx_image *image);
	/* Makes sync points at most @bytes apart, as far as it can. */
	void (*limit_sync_period)(const struct etmx_caps *caps, struct etmx_image *image,
				  u64 bytes);
	/*
	 * Asks for more timestamps than a unit gives by itself, which is one for each exception
	 * and sync point. It uses what @image has left over, and may do nothing.
	 */
	void (*request_timestamps)(const struct etmx_caps *caps, struct etmx_image *image);

	/* What one register of @image does, as a sentence with no capital or full stop. */
	const char *(*explain_register)(const struct etmx_caps *caps,
					const struct etmx_image *image, enum etmx_reg reg);
	/* Likewise, for each register that matters. */
	struct strings (*explain)(const struct etmx_caps *caps, const struct etmx_image *image);
	/* The reasons why @image can never trace. Ours is a driver that @activates images. */
	struct strings (*why_silent)(const struct etmx_caps *caps, const struct etmx_image *image,
				     bool activates);
	bool (*can_trace_kernel)(const struct etmx_caps *caps, const struct etmx_image *image);
	/* Whether it leaves out any code of a level that it traces. */
	bool (*has_filters)(const struct etmx_caps *caps, const struct etmx_image *image);
	/* Whether it marks the trace, even where no instruction is traced. */
	bool (*marks_trace)(const struct etmx_image *image);
	/* Whether a kernel @address is only the edge of that level, and the same in every boot. */
	bool (*is_edge)(const struct etmx_caps *caps, u64 address);
};

extern const struct back_end etm4_back_end, etm3_back_end;

const struct back_end *back_end_of(const struct etmx_caps *caps);
bool has_feature(const struct etmx_caps *caps, enum option_id id);
bool image_has_feature(const struct etmx_caps *caps, const struct etmx_image *image,
		       enum option_id id);
/* If the unit has it. */
void image_add_feature(const struct etmx_caps *caps, struct etmx_image *image, enum option_id id);
void image_drop_feature(const struct etmx_caps *caps, struct etmx_image *image, enum option_id id);
/* As in "adds timestamps (--timestamps)", for those in register @which; or NULL. */
const char *explain_features(const struct feature *features, const u64 *reg, enum etmx_reg which);
/* The back end's explanation, in whole sentences. */
struct strings explain(const struct etmx_caps *caps, const struct etmx_image *image);
/* The addresses at which @image starts trace, or stops it. */
struct numbers start_points(const struct etmx_caps *caps, const struct etmx_image *image);
struct numbers stop_points(const struct etmx_caps *caps, const struct etmx_image *image);

/* One --after, with the start/stop switch free, can be exact. */
static inline bool after_is_a_start(const struct request *request)
{
	return request_count(request, OPT_AFTER) == 1 && !request_find(request, OPT_FUNCTION) &&
	       !request_find(request, OPT_START) && !request_find(request, OPT_STOP);
}

/* compile.c: the start/stop register for the request. @point gives a comparator's bit. */
u32 compile_start_stop(struct compiler *compiler,
		       u16 (*point)(struct compiler *compiler, u64 address, const char *by));

#endif
