/* SPDX-License-Identifier: GPL-2.0 */
/* Traces from real silicon, which are kept beside the checkout. */
#ifndef SELFTESTS_SHARED_CAPTURES_H
#define SELFTESTS_SHARED_CAPTURES_H

#include "test.h"

#define CAPTURES "$TOP/../shared/captures"

static inline bool has_captures(void)
{
	bool present = !run("test -e " CAPTURES "/expected.tsv").status;

	if (!present && same(getenv("CI") ?: "", "true"))
		fail_case("../shared/captures is missing");
	return present;
}

#define NEEDS_CAPTURES() SKIP_UNLESS(has_captures(), "../shared/captures is missing")

#endif
