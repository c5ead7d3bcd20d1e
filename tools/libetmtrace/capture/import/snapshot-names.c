// SPDX-License-Identifier: GPL-2.0
/* What a name in a snapshot refers to. Snapshots are edited by hand, and often on Windows. */
#include <ctype.h>

#include "snapshot.h"

/* From the closest to the loosest. */
enum match { MATCH_EXACT, MATCH_ANY_CASE, MATCH_BUT_COMMENTS, NR_MATCHES };

static bool matches(enum match match, const struct pair *name, const struct pair *wanted)
{
	if (match == MATCH_EXACT)
		return same(name->value, wanted->value);
	if (match == MATCH_ANY_CASE)
		return !strcasecmp(name->value, wanted->value);
	return !strcasecmp(name->short_value, wanted->short_value);
}

int name_in_value(const struct names *names, const struct pair *pair, ssize_t *index)
{
	const struct pair *found = NULL;

	*index = -1;
	for (enum match match = 0; match < NR_MATCHES && !found; match++) {
		list_for_each(name, names) {
			if (!*name || !matches(match, *name, pair))
				continue;
			if (found)
				return fail("%s: '%s' could be %s (%s) or %s (%s); rename one",
					    pair_place(pair), pair->value, found->value,
					    pair_place(found), (*name)->value, pair_place(*name));
			found = *name;
			*index = name - names->at;
		}
		if (found && match == MATCH_BUT_COMMENTS)
			note("%s: taking '%s' to mean '%s' (%s); put a space before a comment",
			     pair_place(pair), pair->value, found->value, pair_place(found));
	}
	return 0;
}

int name_in_key(const struct names *names, const struct pair *pair, ssize_t *index)
{
	struct pair key = *pair;

	key.value = pair->key;
	key.short_value = pair->key;
	return name_in_value(names, &key, index);
}

const char *name_hint(const struct names *names, const char *wrong, const char *otherwise)
{
	struct strings known = {};
	const char *hint;

	list_for_each(name, names)
		if (*name)
			list_append(&known, (*name)->value);
	hint = suggest(wrong, &known, "");
	return *hint ? hint : otherwise;
}

/* A shell pattern for @name in @dir as Windows finds it: in any case, and with either slash. */
static const char *windows_pattern(const char *dir, const char *name)
{
	char *pattern = alloc(2 * strlen(dir) + 4 * strlen(name) + 2), *end = pattern;

	for (const char *c = dir; *c; c++)
		end += sprintf(end, strchr("*?[\\", *c) ? "\\%c" : "%c", *c);
	*end++ = '/';
	for (const char *c = name; *c; c++) {
		if (isalpha((u8)*c))
			end += sprintf(end, "[%c%c]", tolower(*c), toupper(*c));
		else
			end += sprintf(end, strchr("*?[", *c) ? "\\%c" : "%c",
				       *c == '\\' ? '/' : *c);
	}
	return pattern;
}

static void add_files_called(struct strings *found, const char *dir, const char *name)
{
	struct strings paths;

	if (!*name)
		return;
	if (!access(format("%s/%s", dir, name), F_OK) || errno != ENOENT) {
		list_append(found, name);
		return;
	}
	paths = find_files(windows_pattern(dir, name));
	list_for_each(path, &paths)
		if (!access(*path, F_OK))
			list_append(found, *path + strlen(dir) + 1);
}

int snapshot_file(const struct snapshot *snapshot, const struct pair *pair, const char **path)
{
	struct strings found = {};

	*path = NULL;
	add_files_called(&found, snapshot->dir, pair->value);
	if (!same(pair->short_value, pair->value))
		add_files_called(&found, snapshot->dir, pair->short_value);
	if (found.count > 1)
		return fail("%s: '%s' could be the file %s; write the exact name, in quotes",
			    pair_place(pair), pair->value, join(&found, ", ", " or "));
	if (found.count && capture_path(snapshot->dir, found.at[0], path))
		return fail_in(FAILED, pair_place(pair));
	if (found.count && strlen(found.at[0]) < strlen(pair->value))
		note("%s: taking '%s' to mean the file %s; put a space before a comment",
		     pair_place(pair), pair->value, found.at[0]);
	return 0;
}

const char *snapshot_lacks(const struct snapshot *snapshot, const struct pair *pair)
{
	return format("%s: %s/%s is missing", pair_place(pair), snapshot->dir, pair->value);
}
