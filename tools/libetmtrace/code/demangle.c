// SPDX-License-Identifier: GPL-2.0
/* Demangles by libiberty, and matches what people type against the result. */
#include <libiberty/demangle.h>
/* kernel.h has its own. */
#undef ARRAY_SIZE

#include "demangle.h"

#define IN_FULL (DMGL_PARAMS | DMGL_ANSI)

static const char *demangle_with(const char *name, int options)
{
	/* As in "@plt", or a symbol's version. */
	const char *suffix = strchrnul(name, '@');
	char *plain;

	if (!starts_with(name, "_Z") && !starts_with(name, "_R"))
		return name;
	plain = cplus_demangle(format("%.*s", (int)(suffix - name), name), options | DMGL_AUTO);
	if (plain)
		name = format("%s%s", plain, suffix);
	free(plain);
	return name;
}

const char *demangle(const char *linkage_name)
{
	return demangle_with(linkage_name, IN_FULL);
}

/* Passes what people do not type: blanks, and tags such as "[abi:cxx11]". */
static const char *next_typed(const char *at)
{
	for (;; at++) {
		if (starts_with(at, "[abi:") && strchr(at, ']'))
			at = strchr(at, ']');
		else if (*at != ' ')
			return at;
	}
}

/* Passes a template's arguments, if @at is at their start. */
static const char *after_arguments(const char *at)
{
	int depth = 0;

	for (const char *end = at; *at == '<' && *end; end++) {
		depth += (*end == '<') - (*end == '>');
		if (!depth)
			return next_typed(end + 1);
	}
	return at;
}

static bool matches(const char *text, const char *name)
{
	for (;; text++, name++) {
		text = next_typed(text);
		name = next_typed(name);
		if (*text != '<')
			name = after_arguments(name);
		if (*text != *name || !*text)
			return *text == *name;
	}
}

bool is_name_of(const char *text, const char *linkage_name)
{
	const char *full;

	if (same(text, linkage_name))
		return true;
	full = demangle(linkage_name);
	if (full == linkage_name)
		return false;
	/* A function's cold part is never what its name means. */
	if (strstr(full, "[clone .cold"))
		return matches(text, full);
	return matches(text, full) ||
	       matches(text, demangle_with(linkage_name, IN_FULL | DMGL_RET_DROP)) ||
	       matches(text, demangle_with(linkage_name, DMGL_NO_OPTS));
}
