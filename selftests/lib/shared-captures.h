/* SPDX-License-Identifier: GPL-2.0 */
/* Traces from real silicon, which are kept beside the checkout. */
#ifndef SELFTESTS_SHARED_CAPTURES_H
#define SELFTESTS_SHARED_CAPTURES_H

#include "test.h"

#define CAPTURES "$TOP/../shared/captures"
#define CASES	 "$TOP/../shared/cases"

static inline bool has_captures(void)
{
	bool present = !run("test -e " CAPTURES "/expected.tsv").status;

	if (!present && same(getenv("CI") ?: "", "true"))
		fail_case("../shared/captures is missing");
	return present;
}

/* Of the ranges that OpenCSD finds under one trace ID of a snapshot. */
static inline const char *expected_hash(const char *name, unsigned int id)
{
	return sh("grep -oP '^%s\\t\\S+\\t0x%02x\\t.*\\K\\w{64}' " CAPTURES "/expected.tsv", name,
		  id);
}

#define NEEDS_CAPTURES() SKIP_UNLESS(has_captures(), "../shared/captures is missing")

#endif
