// SPDX-License-Identifier: GPL-2.0
/* churn ROUNDS: everyday work in the C library, on data that never repeats. */
#include <regex.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define NR_LINES 200

static int by_text(const void *a, const void *b)
{
	return strcmp(*(char *const *)a, *(char *const *)b);
}

static int make_line(char **line)
{
	long key = random(), value = random();

	return asprintf(line, "%lx %s=%g", key, value % 2 ? "width" : "height", (double)value / 7);
}

static double value_of(const regex_t *pattern, const char *line)
{
	return regexec(pattern, line, 0, NULL, 0) ? 0 : strtod(strchr(line, '=') + 1, NULL);
}

int main(int argc, char **argv)
{
	char *lines[NR_LINES];
	regex_t pattern;
	double total = 0;

	if (argc != 2 || regcomp(&pattern, "[a-f]+[0-9] (width|height)=", REG_EXTENDED | REG_NOSUB))
		return 2;
	for (long rounds = strtol(argv[1], NULL, 10); rounds > 0; rounds--) {
		for (int i = 0; i < NR_LINES; i++)
			if (make_line(&lines[i]) < 0)
				return 1;
		qsort(lines, NR_LINES, sizeof(*lines), by_text);
		for (int i = 0; i < NR_LINES; i++) {
			total += value_of(&pattern, lines[i]);
			free(lines[i]);
		}
	}
	printf("%g\n", total);
	return 0;
}
