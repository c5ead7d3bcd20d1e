/* SPDX-License-Identifier: GPL-2.0 */
/* For the suites that decode outputs-setup's captures of workloads/flow.c. */
#ifndef SELFTESTS_OUTPUTS_H
#define SELFTESTS_OUTPUTS_H

#include "lib/host-test.h"

#define DECODE "etmctl decode "
#define SOURCE "selftests/workloads/flow.c"
/* ODD_NAME in flow.c, as a mark; a thread's name has room for all but the last character. */
#define ODD_THREAD "a\"b\\c;d,e\\x0a\\x1b[2J\\xff"
#define ODD_MARK   ODD_THREAD "\xc3\xa9"

/* Where each call must be, below main(). */
static const struct {
	const char *path;
	int count;
} known_calls[] = {
	{ "cases > tail_a > tail_b > tail_c > leaf", 1 },
	{ "cases > after_tail_calls", 1 },
	{ "cases > use_library > qsort@plt", 0 },
	{ "cases > use_library > qsort", 3 },
	{ "cases > use_library > after_library", 1 },
	{ "cases > dive > dive > dive > landed", 1 },
	{ "cases > after_longjmp", 1 },
	{ "cases > take_signals > after_signal", 1 },
	{ "cases > take_signals > after_escape", 1 },
	{ "cases > be_interrupted > after_ticks", 1 },
	{ "cases > migrate > hopper > hop > hopped", 20 },
	{ "hot > often", 900 },
};

static inline int count_endings(const struct strings *lines, const char *ending)
{
	int count = 0;

	list_for_each(line, lines)
		count += strlen(*line) >= strlen(ending) &&
			 same(*line + strlen(*line) - strlen(ending), ending);
	return count;
}

/* Each line of `calls`, after the lines that it is inside, as in " > main > puts". */
static inline struct strings paths_of(const char *capture)
{
	sh(DECODE "--format calls -o calls %s", capture);
	return split(sh("perl $TOP/selftests/host/call-paths.pl calls"), "\n");
}

static inline struct strings timeline_of(const char *capture)
{
	struct result result;

	sh(DECODE "--format perfetto -o t.json %s", capture);
	result = run("node $TOP/selftests/host/read-timeline.mjs $RECORDED/chrome-parser t.json");
	if (result.status || *result.err)
		fail_case("Chrome's parser says: %s", result.err);
	return split(result.out, "\n");
}

/* Leaves them in the file "slices", as slices.mjs prints them, and returns its checksum. */
static inline const char *slices_of(const char *name, const char *arguments)
{
	const char *file = same(name, "perfetto") ? "t.json" : "t.pftrace";

	return sh(DECODE "--format %s -o %s %s; node $TOP/selftests/host/slices.mjs %s > slices;"
			 "cksum < slices",
		  name, file, arguments, file);
}

static inline u64 number_from(const char *command)
{
	return strtoull(sh("%s", command), NULL, 10);
}

static inline void expect_known_calls(struct __test_metadata *_metadata,
				      const struct strings *paths)
{
	for (size_t i = 0; i < ARRAY_SIZE(known_calls); i++) {
		EXPECT_EQ(known_calls[i].count,
			  count_endings(paths, format("> main > %s", known_calls[i].path)))
		TH_LOG("%s", known_calls[i].path);
	}
	EXPECT_EQ(3, count_endings(paths, "> compare"));
	EXPECT_EQ(2, count_endings(paths, "> [signal] > handler > in_handler"));
	EXPECT_EQ(5, count_endings(paths, "> [signal] > tick"));
	EXPECT_EQ(40, count_endings(paths, "> hopper > hop > hopped"));
	EXPECT_EQ(1, count_endings(paths, "> in_child"));
	/* The exec leaves nothing of the old program. */
	list_for_each(path, paths)
		EXPECT_FALSE(strstr(*path, "> main > ") &&
			     strstr(strstr(*path, "> main > "), "> _start"));
}

#endif
