/* SPDX-License-Identifier: GPL-2.0 */
/* Which of a trace's functions have the name that the user gave. */
#ifndef ANALYSIS_NAME_MATCH_H
#define ANALYSIS_NAME_MATCH_H

#include "function.h"

/* It begins as zeros, but for @name. */
struct name_match {
	const char *name;
	struct table known;
	bool has_matched;
};

/* By the name as it is shown, or by any form that the view's is_name_of() takes. */
bool name_matches(struct name_match *match, const struct functions *functions,
		  const struct function *function);
/* After the decode: fails if nothing matched, with a similar name or else @advice. */
int name_match_check(const struct name_match *match, const struct functions *functions,
		     const char *advice);

#endif
