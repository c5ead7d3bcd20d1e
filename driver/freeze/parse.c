// SPDX-License-Identifier: GPL-2.0
/* Reads what is written to freeze_on. */
#include <linux/string.h>

#include "../etmx.h"

static const char *const kinds[] = {
	[ETMX_WATCH_CRASH] = "crash",	[ETMX_WATCH_DATA_ABORT] = "data-abort",
	[ETMX_WATCH_KERNEL] = "kernel", [ETMX_WATCH_USER] = "user",
	[ETMX_WATCH_PANIC] = "panic",	[ETMX_WATCH_MARK] = "mark",
};

static const char *next_word(char **rest)
{
	char *word = strsep(rest, " \t");

	if (*rest)
		*rest = skip_spaces(*rest);
	return word ?: "";
}

static bool parse_positive(const char *word, u64 *number)
{
	return !kstrtou64(word, 10, number) && *number && *number <= S64_MAX / 2;
}

/* Returns the first word after it; or "" if it is wrong. */
static const char *parse_prefix(char **rest, struct etmx_watch *watch)
{
	const char *word = next_word(rest);

	if (!strcmp(word, "nth")) {
		if (!parse_positive(next_word(rest), &watch->nth))
			return "";
	} else if (!strcmp(word, "entry")) {
		watch->role = ETMX_PLACE_BEGINS_CALL;
		if (!parse_positive(next_word(rest), &watch->limit))
			return "";
	} else if (!strcmp(word, "exit")) {
		watch->role = ETMX_PLACE_ENDS_CALL;
	} else {
		return word;
	}
	return next_word(rest);
}

static bool parse_watch(char *rest, struct etmx_watch *watch)
{
	int kind = match_string(kinds, ARRAY_SIZE(kinds), parse_prefix(&rest, watch));
	bool is_place = kind == ETMX_WATCH_KERNEL || kind == ETMX_WATCH_USER;

	if (kind < 0 || kstrtoint(next_word(&rest), 10, &watch->pid) || watch->pid < 0)
		return false;
	watch->kind = kind;
	if (!is_place && (watch->role || (watch->nth && kind != ETMX_WATCH_MARK)))
		return false;
	if (is_place && (kstrtoul(next_word(&rest), 16, &watch->address) ||
			 !IS_ALIGNED(watch->address, ETMX_INSTRUCTION_ALIGNMENT)))
		return false;
	if (kind == ETMX_WATCH_PANIC &&
	    (watch->pid || kstrtoul(next_word(&rest), 16, &watch->address)))
		return false;
	watch->path = rest;
	return !!rest ==
	       (kind == ETMX_WATCH_USER || kind == ETMX_WATCH_PANIC || kind == ETMX_WATCH_MARK);
}

static int refuse_timing(void)
{
	pr_err("freeze_on can time one function: give its 'exit' lines, and then one 'entry' line\n");
	return -EINVAL;
}

int etmx_parse_watches(char *lines, struct etmx_watch watches[ETMX_MAX_WATCHES])
{
	bool has_entry = false;
	int count, exits = 0;

	for (count = 0; lines; count++) {
		if (count == ETMX_MAX_WATCHES)
			return -E2BIG;
		if (!parse_watch(strim(strsep(&lines, "\n")), &watches[count])) {
			pr_err("freeze_on takes 'none', or lines of 'crash PID', 'data-abort PID', '[nth N] mark PID NAME', '[nth N | entry NS | exit] PLACE' or 'panic 0 ID SINK'; a place is 'kernel PID ADDRESS' or 'user PID OFFSET PATH', at a multiple of %d\n",
			       ETMX_INSTRUCTION_ALIGNMENT);
			return -EINVAL;
		}
		/* A call that began before its exits were probed would seem never to return. */
		if (has_entry && watches[count].role != ETMX_PLACE_FREEZES)
			return refuse_timing();
		has_entry |= watches[count].role == ETMX_PLACE_BEGINS_CALL;
		exits += watches[count].role == ETMX_PLACE_ENDS_CALL;
	}
	if (count - exits > ETMX_MAX_CAUSES)
		return -E2BIG;
	return exits && !has_entry ? refuse_timing() : count;
}
