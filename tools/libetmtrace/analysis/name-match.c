// SPDX-License-Identifier: GPL-2.0
/* Compares each function's name only once, since that may demangle it. */
#include "name-match.h"

enum verdict { UNDECIDED, MATCHES, DIFFERS };

static bool is_named(const struct function *function, const char *name, const struct view *view)
{
	return same(name, function->name) || view->is_name_of(name, function->linkage_name ?: "");
}

bool name_matches(struct name_match *match, const struct functions *functions,
		  const struct function *function)
{
	struct table_entry *verdict = table_get(&match->known, function, 0);

	if (verdict->count == UNDECIDED)
		verdict->count = is_named(function, match->name, &functions->view) ? MATCHES :
										     DIFFERS;
	match->has_matched |= verdict->count == MATCHES;
	return verdict->count == MATCHES;
}

int name_match_check(const struct name_match *match, const struct functions *functions,
		     const char *advice)
{
	struct strings names = {};
	const char *hint;

	if (match->has_matched)
		return 0;
	list_for_each(function, &functions->all)
		list_append(&names, (*function)->name);
	hint = suggest(match->name, &names, "");
	return fail("no function '%s' is in the trace%s", match->name, *hint ? hint : advice);
}
