// SPDX-License-Identifier: GPL-2.0
/* bench CAPTURES SILICON: each figure beside its baseline. Documentation/decoder.rst has the method. */
#include "capture/capture.h"
#include "measure.h"

#define COUNTS "etmctl decode --no-times "

static double compare_summary(const char *name, const char *command, const char *dir,
			      const char *target)
{
	double ours = cost_of(format("%s--jobs 1 --decoder native", command), dir).seconds;
	const char *summary = sh("cat output");
	double baseline = cost_of(format("%s--jobs 1 --decoder opencsd", command), dir).seconds;

	if (!same(summary, sh("cat output")))
		fail_case("the decoders disagree on %s", dir);
	print_row(name, "--decoder opencsd", ours, baseline, target);
	return ours;
}

static void compare_ranges(const char *name, const char *dir)
{
	double ours = cost_of("etmctl decode --format ranges", dir).seconds;
	u64 ranges = number_after(sh("wc -l < output"), "");
	double baseline = cost_of("trc_pkt_lister -decode_only -logstdout -ss_dir", dir).seconds;

	if (ranges != number_after(sh("grep -c _INSTR_RANGE output"), ""))
		fail_case("trc_pkt_lister finds other ranges in %s", dir);
	print_row(format("ranges, %s", name), "trc_pkt_lister", ours, baseline, "100x");
}

static void compare_calls(const char *captures)
{
	double ours = cost_of("etmctl decode --format calls", format("%s/small", captures)).seconds;
	double baseline =
		cost_of(format("perf script --call-trace --symfs %s/root --force -i", captures),
			format("%s/perf.data", captures))
			.seconds;

	print_row("calls, churn 20", "perf script", ours, baseline, "20x");
}

static void compare_with_perf(const char *captures)
{
	const char *options = format("--symfs %s/root", captures);
	const char *file = format("%s/perf.data", captures);

	print_row("ranges, perf.data", "perf script",
		  cost_of(format("etmctl decode --format ranges %s", options), file).seconds,
		  cost_of(format("perf script --itrace=b %s --force -i", options), file).seconds,
		  "50x");
	print_row("summary, perf.data", "perf report",
		  cost_of(format("etmctl decode %s", options), file).seconds,
		  cost_of(format("perf report --stdio %s --force -i", options), file).seconds,
		  "50x");
}

static double megabytes_for(const char *captures, unsigned int inputs)
{
	struct strings files = {};

	while (files.count < inputs)
		list_append(&files, format("%s/perf.data", captures));
	return run_once(format("etmctl decode --format autofdo --binary %s/root/tmp/churn %s",
			       captures, join(&files, " ", " ")))
		.megabytes;
}

/*
 * The first 1/@parts of @large's trace, as a bare snapshot. Its code is then in
 * one address space, so that libopencsd can be given buffers.
 */
static const char *part_of(const char *large, unsigned int parts)
{
	const struct trace_buffer *buffer = open_capture(large)->sources.at[0].buffer;
	const char *dir = format("part%u", parts);

	sh("mkdir %s; cd %s; cp -r %s/*.ini %s/files .; rm " EXTRAS_FILE "; sed -i s/" PROCESS_DUMP
	   "/dump_/ cpu*.ini;"
	   "head -c %zu %s/%s.bin > %s.bin",
	   dir, dir, large, large, buffer->bytes.size / parts / FRAME_SIZE * FRAME_SIZE, large,
	   buffer->name, buffer->name);
	return dir;
}

static void measure_scaling(const char *large)
{
	double input = (double)open_capture(large)->sources.at[0].buffer->bytes.size / 1e6;
	const char *whole = part_of(large, 1), *part = part_of(large, 10);
	double timed = compare_summary("times, a tenth of large", "etmctl decode ", part, "");
	double tenth = compare_summary("counts, a tenth of large", COUNTS, part, "20x");
	struct cost one = cost_of(COUNTS "--jobs 1", whole);
	struct cost two = cost_of(COUNTS "--jobs 2", whole);

	print_row("counts, large, two threads", "one thread", two.seconds, one.seconds, "1.6x");
	printf("\nlarge is %.0f MB, at %.0f MB a second on one thread, or %.0f with times.\n",
	       input, input / one.seconds, input / 10 / timed);
	printf("Ten times the trace takes %.1f times as long (target: at most 11).\n",
	       one.seconds / tenth);
	printf("Memory beside the mapped input: %.0f MB on one thread, %.0f MB on two (target: under 256).\n",
	       one.megabytes - input, two.megabytes - input);
}

int main(int argc, char **argv)
{
	const char *large;

	if (argc != 3)
		fail_case("run this through selftests/bench/decoding");
	large = format("%s/large", argv[1]);

	printf("%-28s %-20s %8s %9s %7s  %s\n", "Decoding, in seconds", "against", "ours",
	       "baseline", "faster", "target");
	if (access(argv[2], F_OK)) {
		printf("(%s is missing, and is left out)\n", argv[2]);
	} else {
		sh("ln -s '%s' silicon", argv[2]);
		compare_summary("counts, silicon", COUNTS, "silicon", "20x");
		compare_ranges("silicon", "silicon");
	}
	compare_ranges("a hundredth of large", part_of(large, 100));
	compare_calls(argv[1]);
	compare_with_perf(argv[1]);
	measure_scaling(large);
	printf("Memory for a profile: %.0f MB for 5 perf.data files, %.0f MB for 50.\n",
	       megabytes_for(argv[1], 5), megabytes_for(argv[1], 50));
	return 0;
}
