// SPDX-License-Identifier: GPL-2.0
/* Numbers, sizes and lists of CPUs, as people write them. */
#include <ctype.h>
#include <sched.h>

#include "blank.h"

/* As in "K", " kB" or "KiB". Returns its place in @suffixes, or NULL. */
static const char *find_suffix(const char *text, const char *suffixes)
{
	text += blank_span(text);
	if (!*text ||
	    (text[1] && strcasecmp(text + 1, "B") != 0 && strcasecmp(text + 1, "iB") != 0))
		return NULL;
	return strchr(suffixes, toupper((u8)*text));
}

static int parse_scaled(const char *text, const char *suffixes, u64 least, u64 most, u64 *number)
{
	unsigned int shift = 0;
	const char *suffix;
	char *end;

	errno = 0;
	*number = strtoull(text, &end, strncasecmp(text, "0x", 2) != 0 ? 10 : 16);
	suffix = find_suffix(end, suffixes);
	if (!isdigit((u8)*text) || (*end && !suffix))
		return bad_usage("'%s' is not a number; write it in decimal, or in hex with 0x%s",
				 text, *suffixes ? ", and K, M or G if you like" : "");

	if (suffix)
		shift = 10 * (suffix - suffixes + 1);
	if (errno || *number > most >> shift || *number << shift < least)
		return bad_usage("%s is out of range; use %llu to %llu", text, least, most);
	*number <<= shift;
	return 0;
}

int parse_number(const char *text, u64 least, u64 most, u64 *number)
{
	return parse_scaled(text, "", least, most, number);
}

int parse_size(const char *text, u64 least, u64 most, u64 *size)
{
	return parse_scaled(text, "KMG", least, most, size);
}

int parse_cpus(const char *text, struct numbers *cpus)
{
	char *rest = copy(text), *last;

	while ((last = strsep(&rest, ","))) {
		const char *first = trim(strsep(&last, "-"));
		u64 low, high;

		if (parse_number(first, 0, CPU_SETSIZE - 1, &low) ||
		    parse_number(last ? trim(last) : first, low, CPU_SETSIZE - 1, &high))
			return bad_usage("'%s' is not a list of CPUs; write it like 0,2-3", text);
		for (; low <= high; low++)
			if (!numbers_have(cpus, low))
				list_append(cpus, low);
	}
	return 0;
}

const char *name_cpus(const struct numbers *cpus)
{
	struct strings runs = {};

	for (size_t i = 0; i < cpus->count; i++) {
		u64 first = cpus->at[i];

		while (i + 1 < cpus->count && cpus->at[i + 1] == cpus->at[i] + 1)
			i++;
		list_append(&runs, first == cpus->at[i] ? format("%llu", first) :
							  format("%llu-%llu", first, cpus->at[i]));
	}
	return format("CPU%s %s", cpus->count == 1 ? "" : "s", join(&runs, ",", ","));
}
