/* SPDX-License-Identifier: GPL-2.0 */
/* What every suite includes: kselftest's harness, and checks on text. */
#ifndef SELFTESTS_TEST_H
#define SELFTESTS_TEST_H

#include "shell.h"

/* The harness brings its own. */
#undef __printf
#include <kselftest_harness.h>

/* Generous even for the debug kernel: it catches a hang, and measures nothing. */
#define CASE_TIMEOUT 900

#define EXPECT_HAS(text, part)                                              \
	do {                                                                \
		const char *haystack = (text), *needle = (part);            \
		EXPECT_TRUE(strstr(haystack, needle))                       \
		TH_LOG("'%s' is not in: %s", needle, escape(haystack, "")); \
	} while (0)

#define EXPECT_LACKS(text, part)                                        \
	do {                                                            \
		const char *haystack = (text), *needle = (part);        \
		EXPECT_FALSE(strstr(haystack, needle))                  \
		TH_LOG("'%s' is in: %s", needle, escape(haystack, "")); \
	} while (0)

/* The command must exit with @code, and say @words on standard error. */
#define EXPECT_REFUSAL(code, words, ...)                  \
	do {                                              \
		struct result refusal = run(__VA_ARGS__); \
		EXPECT_EQ(code, refusal.status)           \
		TH_LOG("%s", escape(refusal.err, ""));    \
		EXPECT_HAS(refusal.err, words);           \
	} while (0)

#define SKIP_UNLESS(condition, why)                       \
	do {                                              \
		if (!(condition))                         \
			SKIP(exit(KSFT_SKIP), "%s", why); \
	} while (0)

#endif
