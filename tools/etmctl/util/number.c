// SPDX-License-Identifier: GPL-2.0
#include <ctype.h>
#include <sched.h>

#include "util.h"

static int parse_scaled(const char *text, const char *suffixes, u64 least, u64 most, u64 *number)
{
	const char *suffix = NULL;
	unsigned int shift = 0;
	char *end;

	errno = 0;
	*number = strtoull(text, &end, strncasecmp(text, "0x", 2) != 0 ? 10 : 16);
	if (*end && !end[1])
		suffix = strchr(suffixes, toupper((u8)*end));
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
		const char *first = strsep(&last, "-");
		u64 low, high;

		if (parse_number(first, 0, CPU_SETSIZE - 1, &low) ||
		    parse_number(last ?: first, low, CPU_SETSIZE - 1, &high))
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
