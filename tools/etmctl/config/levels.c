// SPDX-License-Identifier: GPL-2.0
/*
 * Locations in an exception level that is not traced.
 *
 * Comparators match at every level, so such a point still starts, stops, arms or marks the
 * trace. A user function's calls include the kernel code that they enter. That leaves ranges,
 * and a kernel function under --user, as what cannot work.
 */
#include "back-end.h"
#include "levels.h"

bool traces_only(const struct request *request, enum option_id level)
{
	return request_find(request, level) &&
	       !request_find(request, level == OPT_USER ? OPT_KERNEL : OPT_USER);
}

/* The --user or --kernel that leaves out all of @location, or NULL. */
static const struct setting *left_out_by(const struct request *request,
					 const struct location *location, u64 kernel_start)
{
	if (traces_only(request, OPT_USER) && location->low >= kernel_start)
		return request_find(request, OPT_USER);
	if (traces_only(request, OPT_KERNEL) && location->high < kernel_start)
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

static bool has_traced_range(const struct request *request, u64 kernel_start)
{
	request_for_each(range, request, OPT_RANGE)
		if (!left_out_by(request, &range->location, kernel_start))
			return true;
	return false;
}

int check_levels(const struct request *request, u64 kernel_start, struct strings *warnings)
{
	list_for_each(setting, request) {
		const struct setting *level = left_out_by(request, &setting->location,
							  kernel_start);

		if (!level)
			continue;
		if ((setting->id == OPT_FUNCTION && level->id == OPT_USER) ||
		    (setting->id == OPT_RANGE && !has_traced_range(request, kernel_start)))
			return refuse(setting, level);
		if (trace_options[setting->id].kind == TAKES_SPAN)
			list_append(warnings, format("warning: %s, so the option has no effect",
						     describe(setting, level)));
	}
	return 0;
}

int check_can_trace(const struct etmx_caps *caps, const struct etmx_image *image,
		    const struct request *request, bool activates)
{
	const struct setting *function = request_find(request, OPT_FUNCTION);
	const struct back_end *back_end = back_end_of(caps);
	struct strings reasons = back_end->why_silent(caps, image, activates);
	/* With --function, the one start point is the function's entry. */
	struct numbers starts = start_points(caps, image);

	if (function && starts.count && starts.at[0] >= caps->kernel_start &&
	    !back_end->can_trace_kernel(caps, image))
		list_append(&reasons, format("%s is kernel code, which is not traced",
					     setting_text(function)));
	if (!reasons.count || back_end->marks_trace(image))
		return 0;
	return fail("%s", reasons.at[0]);
}
