// SPDX-License-Identifier: GPL-2.0
/* Locates each setting that names a place, and checks them against the levels that are traced. */
#include "config/levels.h"
#include "resolve.h"

int request_locate(struct request *request, const struct etmx_caps *caps, struct scope *scope)
{
	static const enum location_kind kinds[] = {
		[TAKES_POINT] = LOCATE_POINT,
		[TAKES_SPAN] = LOCATE_SPAN,
		[TAKES_FUNCTION] = LOCATE_FUNCTION,
	};

	scope->kernel_start = caps->kernel_start;
	scope->kernel_only = traces_only(request, OPT_KERNEL);
	scope->user_only = traces_only(request, OPT_USER);
	list_for_each(setting, request) {
		enum option_kind kind = trace_options[setting->id].kind;
		int ret = 0;

		if (kind >= TAKES_POINT)
			ret = locate(setting->text, kinds[kind], scope, &setting->location);
		if (ret)
			return fail_in(ret, setting_text(setting));
	}
	if (check_levels(request, caps->kernel_start, &scope->warnings))
		return FAILED;
	scope_tell_warnings(scope);
	return 0;
}
