/* SPDX-License-Identifier: GPL-2.0 */
/* What the targets that read options do with them. */
#ifndef SELFTESTS_FUZZ_PLAN_H
#define SELFTESTS_FUZZ_PLAN_H

#include "config/back-end.h"
#include "config/compile.h"
#include "session/resolve.h"

/* As `etmctl set --dry-run` would, for the ELF file called "program". */
static inline void plan_for(const char *core, struct request *request)
{
	struct scope scope = { .elsewhere = true };
	struct etmx_image image;
	struct etmx_caps caps;

	if (program_open("program", &scope.program) || core_caps(core, &caps))
		abort();
	space_add_program(&scope.space, scope.program, 0);
	etmx_default_image(&caps, &image);
	if (request_locate(request, &caps, &scope) || compile(request, &caps, 0, &image))
		return;
	explain(&caps, &image);
	back_end_of(&caps)->why_silent(&caps, &image, true);
}

static inline void plan(struct request *request)
{
	plan_for("a53", request);
	plan_for("a7", request);
}

#endif
