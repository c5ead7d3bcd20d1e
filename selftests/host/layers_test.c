// SPDX-License-Identifier: GPL-2.0
/* The layers of the source point one way, and the library keeps to its side. */
#include "lib/host-test.h"

#define LIBRARY "libetmtrace/"
#define TOOL	"etmctl/"

/* A folder may include only its own headers, and those of the folders before it. */
static const char *const layers[] = {
	LIBRARY "include", LIBRARY "util",     LIBRARY "code",	     LIBRARY "capture",
	LIBRARY "decode",  LIBRARY "analysis", LIBRARY "etmtrace.c", TOOL "include",
	TOOL "output",	   TOOL "replay",      TOOL "locate",	     TOOL "config",
	TOOL "device",	   TOOL "process",     TOOL "session",	     TOOL "record",
	TOOL "check",	   TOOL "cmd",	       TOOL "main.c",
};

static size_t layer_of(const char *path)
{
	for (size_t i = 0; i < ARRAY_SIZE(layers); i++)
		if (starts_with(path, layers[i]) && strchr("/", path[strlen(layers[i])]))
			return i;
	fail_case("%s is in no layer; add its folder to the list", path);
}

/* As the compiler finds it. NULL if it is the driver's, or is generated. */
static const char *find_header(const char *source, const char *name)
{
	const char *const paths[] = { format("%.*s%s", (int)(basename(source) - source), source,
					     name),
				      format(TOOL "%s", name), format(LIBRARY "%s", name) };

	if (strstr(name, ".."))
		fail_case("%s includes %s; name it from the top of its program", source, name);
	for (size_t i = 0; i < ARRAY_SIZE(paths); i++)
		if (!access(format("%s/tools/%s", getenv("TOP"), paths[i]), F_OK))
			return paths[i];
	return NULL;
}

CASE(no_file_includes_a_header_from_a_layer_above_it)
{
	struct strings lines =
		split(sh("cd $TOP/tools; grep -r --include '*.[ch]' '^#include \"' " LIBRARY
			 " " TOOL),
		      "\n");

	EXPECT_LT(300, lines.count);
	list_for_each(line, &lines) {
		struct strings parts = split(*line, ":\"");
		const char *header = find_header(parts.at[0], parts.at[2]);
		size_t layer = layer_of(parts.at[0]);

		EXPECT_TRUE(!header || layer_of(header) <= layer)
		TH_LOG("%s includes %s", parts.at[0], header);
	}
}

CASE(every_file_opens_with_its_job)
{
	EXPECT_STREQ(
		"",
		sh("cd $TOP; find driver tools selftests -name '*.[ch]' -exec awk 'FNR == 2 && !/^\\/\\*/ { print FILENAME }' {} +"));
}

CASE(the_library_calls_nothing_that_prints_or_exits)
{
	const char *needed = sh("nm -u $(dirname $(command -v etmctl))/libetmtrace.a");

	EXPECT_HAS(needed, " U mmap");
	write_file("needed", needed);
	EXPECT_STREQ(
		"",
		run("grep -E ' (__)?(std(out|err)|v?printf|puts|putchar|perror|v?(err|warn)x?|error|_?exit|abort|assert_fail|raise|signal|sigaction|dlopen)(_chk)?$' needed")
			.out);
}

TEST_HARNESS_MAIN
