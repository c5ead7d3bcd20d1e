// SPDX-License-Identifier: GPL-2.0
/*
 * Locations in an exception level that is not traced.
 *
 * Comparators match at every level, so such a point still starts, stops, arms or marks the
 * trace. A user function's calls include the kernel code that they enter. That leaves ranges,
 * and a kernel function under --user, as what cannot work.
 */
#include "explain.h"
#include "levels.h"

bool traces_only(const struct request *request, enum option_id level)
{
	return request_find(request, level) &&
	       !request_find(request, level == OPT_USER ? OPT_KERNEL : OPT_USER);
}

/* The --user or --kernel that leaves out all of @location, or NULL. */
static const struct setting *left_out_by(const struct request *request,
					 const struct location *location)
{
	if (traces_only(request, OPT_USER) && is_kernel_address(location->low))
		return request_find(request, OPT_USER);
	if (traces_only(request, OPT_KERNEL) && !is_kernel_address(location->high))
		return request_find(request, OPT_KERNEL);
	return NULL;
}

static const char *describe(const struct setting *setting, const struct setting *level)
{
	const char *program = setting->location.not_in, *by = setting_text(level);

	if (level->preset)
		by = format("%s, from preset %s,", by, level->preset);
	if (program)
		return format(
			"%s: %s and its libraries have no such function, and %s leaves out the kernel's",
			setting_text(setting), program, by);
	return format("%s: that is %s code, and %s leaves it out", setting_text(setting),
		      level->id == OPT_USER ? "kernel" : "user", by);
}

static int refuse(const struct setting *setting, const struct setting *level)
{
	bool is_user = level->id == OPT_USER;
	const char *other = is_user ? "name a program's function, as in SYMBOL@FILE" :
				      "name the kernel's, as in SYMBOL@kernel";

	return fail("%s, so nothing can be traced; %s, or use %s", describe(setting, level),
		    setting->location.not_in ? "check the name" : other,
		    is_user ? "--kernel" : "--user");
}

static bool has_traced_range(const struct request *request)
{
	request_for_each(range, request, OPT_RANGE)
		if (!left_out_by(request, &range->location))
			return true;
	return false;
}

int check_levels(const struct request *request, struct strings *warnings)
{
	list_for_each(setting, request) {
		const struct setting *level = left_out_by(request, &setting->location);

		if (!level)
			continue;
		if ((setting->id == OPT_FUNCTION && level->id == OPT_USER) ||
		    (setting->id == OPT_RANGE && !has_traced_range(request)))
			return refuse(setting, level);
		if (trace_options[setting->id].kind == TAKES_SPAN)
			list_append(warnings, format("warning: %s, so the option has no effect",
						     describe(setting, level)));
	}
	return 0;
}

/* With --function, the one start point is the function's entry. */
static bool starts_in_kernel(const struct etmx_image *image)
{
	u64 starts = FIELD_GET(VISSCTLR_START, image->reg[TRCVISSCTLR]);

	return starts && is_kernel_address(image->reg[TRCACVR + __ffs64(starts)]);
}

int check_can_trace(const struct etmx_caps *caps, const struct etmx_image *image,
		    const struct request *request, bool activates)
{
	const struct setting *function = request_find(request, OPT_FUNCTION);
	struct strings reasons = why_silent(caps, image, activates);

	if (function && starts_in_kernel(image) &&
	    (image->reg[TRCVICTLR] & VICTLR_EXCLUDE_EL(caps->kernel_el)))
		list_append(&reasons, format("%s is kernel code, which is not traced",
					     setting_text(function)));
	/* Events are marked in the trace even when no instruction is. */
	if (!reasons.count || (image->reg[TRCEVENTCTL1R] & EVENTCTL1R_INSTEN))
		return 0;
	return fail("%s", reasons.at[0]);
}
