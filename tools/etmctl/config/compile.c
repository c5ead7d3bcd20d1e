// SPDX-License-Identifier: GPL-2.0
/* The part of compiling that is the same for every family. */
#include "back-end.h"
#include "compile.h"

static int add_feature(const struct etmx_caps *caps, const struct setting *setting, u64 *reg)
{
	const struct back_end *back_end = back_end_of(caps);
	enum etmx_reg changed = back_end->features[setting->id].reg;

	if (setting->id == OPT_SYNC)
		return back_end->add_feature(caps, setting, reg);
	/* It only saves bytes, which is no reason for a preset to fail. */
	if (setting->id == OPT_RETURN_STACK && setting->preset && !has_feature(caps, setting->id))
		return 0;

	if (has_feature(caps, setting->id)) {
		if (back_end->add_feature(caps, setting, reg))
			return FAILED;
		if (!(reg[changed] & ~etmx_reg_fields(caps, changed)))
			return 0;
	}
	return fail("it cannot do %s; leave that out, or choose other CPUs with -C",
		    setting_text(setting));
}

u32 compile_start_stop(struct compiler *compiler,
		       u16 (*point)(struct compiler *compiler, u64 address, const char *by))
{
	const struct request *request = compiler->request;
	u32 starts = 0, stops = 0;

	request_for_each(start, request, after_is_a_start(request) ? OPT_AFTER : OPT_START)
		starts |= point(compiler, start->location.low,
				start->id == OPT_AFTER ? "--after" : "--start");
	request_for_each(stop, request, OPT_STOP)
		stops |= point(compiler, stop->location.low, "--stop");
	request_for_each(function, request, OPT_FUNCTION) {
		const char *by = format("the entry and returns of %s", function->text);

		starts |= point(compiler, function->location.low, by);
		list_for_each(address, &function->location.returns)
			stops |= point(compiler, *address, by);
	}
	return stops << 16 | starts;
}

static int check_points(const struct request *request)
{
	request_for_each(start, request, OPT_START)
		request_for_each(stop, request, OPT_STOP)
			if (start->location.low == stop->location.low)
				return fail("%s and %s are the same instruction; move one",
					    setting_text(start), setting_text(stop));
	request_for_each(after, request, OPT_AFTER) {
		const struct setting *next = request_next(request, OPT_AFTER, after);

		if (next && next->location.low == after->location.low)
			return fail(
				"%s comes twice in a row, and one visit would count as both; to count calls, use --function with --nth",
				setting_text(after));
	}
	return 0;
}

int compile(const struct request *request, const struct etmx_caps *caps, u32 owner,
	    struct etmx_image *image)
{
	const struct setting *tid = request_find(request, OPT_TID);
	struct compiler compiler = {
		.request = request,
		.reg = image->reg,
		.budget.caps = caps,
		.thread = tid ? tid->number : owner,
	};
	struct etmx_resources used;
	struct etmx_problem problem;
	struct etmx_image active;

	if (check_points(request))
		return FAILED;
	list_for_each(setting, request)
		if (setting->id < FIRST_LEVEL_OPTION && add_feature(caps, setting, image->reg))
			return FAILED;
	if (back_end_of(caps)->add_filters(&compiler, image) || budget_check(&compiler.budget))
		return FAILED;

	active = *image;
	return etmx_activate_image(caps, &active, &used, &problem) ? fail("%s", problem.text) : 0;
}
