// SPDX-License-Identifier: GPL-2.0
/* bench-formats CAPTURES RELEASE: each format's speed on long runs, beside its baseline. */
#include "measure.h"

/* The two commands take turns, so that a busy machine slows both. Each one's best time counts. */
#define ROUNDS	       3
#define ENOUGH_SECONDS 20

#define ONE_THREAD " decode --jobs 1 -o /dev/null --format "
#define OURS	   "etmctl" ONE_THREAD

struct row {
	const char *what;
	const char *against;
	const char *ours;
	const char *baseline;
	const char *target;
	bool by_wall_clock;
};

static double megabytes_in(const char *dir)
{
	return (double)buffer_size(open_capture(dir)->sources.at[0].buffer) / 1e6;
}

static void compare(const char *dir, struct row row)
{
	double best[2] = {}, spent[2] = {};

	for (int i = 0; i < 2 * ROUNDS; i++) {
		int side = i % 2;
		struct cost cost;
		double seconds;

		if (spent[side] >= ENOUGH_SECONDS)
			continue;
		cost = run_once(side ? row.baseline : row.ours);
		seconds = row.by_wall_clock ? cost.seconds : cost.cpu_seconds;
		spent[side] += seconds;
		best[side] = i < 2 ? seconds : min_t(double, best[side], seconds);
	}
	print_row(format("%s, %s", row.what, dir), row.against, best[0], best[1],
		  format("%-6s %6.0f", row.target, megabytes_in(dir) / best[0]));
	fflush(stdout);
}

static void compare_decoders(const char *dir, const char *what, const char *options)
{
	compare(dir, (struct row){ .what = what,
				   .against = "--decoder opencsd",
				   .ours = format(OURS "%s %s", options, dir),
				   .baseline = format(OURS "%s --decoder opencsd %s", options, dir),
				   .target = "100x" });
}

static void compare_releases(const char *release, const char *dir, const char *ours,
			     const char *theirs, const char *target)
{
	compare(dir,
		(struct row){ .what = ours,
			      .against = format("released %s", theirs),
			      .ours = format(OURS "%s %s", ours, dir),
			      .baseline = format("%s" ONE_THREAD "%s %s.old", release, theirs, dir),
			      .target = target });
}

/* The hundredth that follows the middle. */
static void compare_window(const char *dir)
{
	double last = strtod(sh("etmctl decode --format calls %s | tail -n 1", dir), NULL);

	compare(dir, (struct row){ .what = "1% by --seek",
				   .against = "all of pftrace",
				   .ours = format(OURS "pftrace --seek --from %f --to %f %s",
						  last / 2, last / 2 + last / 100, dir),
				   .baseline = format(OURS "pftrace %s", dir),
				   .target = "20x" });
}

/* The release reads only format 2, which lacks these keys. */
static void link_capture(const char *captures, const char *dir)
{
	sh("ln -s %s/%s .; cp -r %s/ %s.old\n"
	   "sed -i -E 's/^version=.*/version=2/; /^(lost_time|run_time|unheld_drains|offlines)=/d' %s.old/" EXTRAS_FILE,
	   captures, dir, dir, dir, dir);
}

static void compare_formats(const char *release, const char *dir, const char *binary)
{
	compare_decoders(dir, "counts", "summary --no-times");
	compare_decoders(dir, "times", "summary");
	/* Debian's sqlite3 has no source lines. */
	if (same(binary, "churn"))
		compare_decoders(dir, "lcov", "lcov");
	compare_decoders(dir, "autofdo", format("autofdo --binary %s", binary));
	compare_releases(release, dir, "folded", "folded", "4x");
	compare_releases(release, dir, "calls", "calls", "4x");
	compare_releases(release, dir, "pftrace", "perfetto", "4x");
	compare_releases(release, dir, "instructions", "instructions", "8x");
	compare_window(dir);
}

int main(int argc, char **argv)
{
	if (argc != 3)
		fail_case("run this through selftests/bench/decoding");
	link_capture(argv[1], "large");
	link_capture(argv[1], "sqlite3");
	sh("ln -s %s/two .", argv[1]);

	printf("\n%-28s %-20s %8s %9s %7s  %-6s %6s\n", "Formats, in CPU seconds", "against",
	       "ours", "baseline", "faster", "target", "MB/s");
	compare_formats(argv[2], "large", "churn");
	compare_formats(argv[2], "sqlite3", "libsqlite3.so.0");
	compare("two", (struct row){ .what = "folded, two threads",
				     .against = "one, by the clock",
				     .ours = "etmctl decode --jobs 2 --format folded two",
				     .baseline = "etmctl decode --jobs 1 --format folded two",
				     .target = "1.7x",
				     .by_wall_clock = true });
	return 0;
}
