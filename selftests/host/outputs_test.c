// SPDX-License-Identifier: GPL-2.0
/* What every format must do alike: agree, choose threads, report losses and keep text as text. */
#include <signal.h>

#include "outputs.h"

#define COUNTED " | grep -oE '(hopped|in_child)$' | uniq -c | xargs"

static const char *const formats[] = {
	"summary",
	"calls",
	"instructions",
	"packets",
	"perfetto",
	"pftrace",
	"folded",
	"lcov",
	"dinero",
	"events",
	"autofdo --binary flow",
	"bolt --binary flow",
	"ranges",
};

CASE(formats_agree_on_each_functions_own_instructions)
{
	use_captures();
	EXPECT_STREQ("", sh("perl $TOP/selftests/host/own-counts.pl hot"));
	EXPECT_STREQ("3", sh(DECODE "--format calls --plt user | grep -c ' qsort@plt$'"));
}

/* libopencsd gives each range alone, so it takes none of the short cuts. */
CASE(no_decoder_or_number_of_threads_changes_a_format)
{
	static const char *const compared[] = {
		"summary --top 9999",
		"summary --no-times",
		"calls --durations",
		"pftrace",
		"folded",
		"folded --weight time --plt",
		"lcov",
		"autofdo --binary flow",
	};

	use_captures();
	for (size_t i = 0; i < ARRAY_SIZE(compared); i++) {
		EXPECT_STREQ(sh(DECODE "--format %s --decoder opencsd user | cksum", compared[i]),
			     sh(DECODE "--format %s --jobs %zu user | cksum", compared[i],
				1 + i % 3))
		TH_LOG("%s", compared[i]);
	}
}

CASE(a_symbols_name_stays_text)
{
	struct strings paths;

	use_captures();
	/* As long as the name that it replaces. */
	sh("cp -rL hot odd; perl -0777 -pi -e 's/\\0seldom\\0/\\0\\n;,\"\\033\\xff\\0/g' odd/files/*flow");
	for (size_t i = 0; i < ARRAY_SIZE(formats); i++) {
		if (same(formats[i], "pftrace"))
			continue;
		EXPECT_STREQ("0",
			     run(DECODE
				 "--format %s odd > out; LC_ALL=C grep -caP '[\\x1b\\xff]' out",
				 formats[i])
				     .out)
		TH_LOG("%s", formats[i]);
	}
	EXPECT_HAS(sh(DECODE "--format folded odd"), ";hot;\\x0a\\x3b,\"\\x1b\\xff 100");
	EXPECT_HAS(sh(DECODE "--format lcov odd"), "\nFNDA:100,\\x0a;\\x2c\"\\x1b\\xff\n");
	EXPECT_HAS(sh(DECODE "--format ctf -o ctf odd; babeltrace2 ctf | grep -m1 xff"),
		   "\"\\\\x0a;,\\\"\\\\x1b\\\\xff\"");
	EXPECT_HAS(sh(DECODE "--format calls user | grep mark"), ": " ODD_MARK "]");
	EXPECT_HAS(sh(DECODE "--format calls user | grep thread"), " (" ODD_THREAD ")]");

	EXPECT_STREQ(slices_of("perfetto", "odd"), slices_of("pftrace", "odd"));
	paths = timeline_of("odd");
	EXPECT_EQ(100, count_endings(&paths, "> hot > \\x0a;,\"\\x1b\\xff"));
}

CASE(processes_and_cpus_can_be_chosen)
{
	const char *thread =
		"--format calls user | grep -B100000 -m1 ' %s$' | grep -oP 'thread \\d+' | tail -n 1";
	u64 parent, child;

	use_captures();
	parent = number_after(sh(DECODE "%s", format(thread, "main")), "thread ");
	child = number_after(sh(DECODE "%s", format(thread, "in_child")), "thread ");
	EXPECT_STREQ("40 hopped", sh(DECODE "--format calls --pid %llu user" COUNTED, parent));
	EXPECT_STREQ("20 hopped", sh(DECODE "--format calls --tid %llu user" COUNTED, parent));
	EXPECT_STREQ("20 hopped",
		     sh(DECODE "--format calls --cpu 1 --pid %llu user" COUNTED, parent));
	EXPECT_STREQ("1 in_child", sh(DECODE "--format calls --pid %llu user" COUNTED, child));
	for (size_t i = 0; i < ARRAY_SIZE(formats); i++)
		sh(DECODE "--format %1$s -o all user; " DECODE
			  "--format %1$s --pid %2$llu -o child user; " DECODE
			  "--format %1$s --cpu 0 -o cpu user; test -s child -a -s cpu; "
			  "test $(cksum all child cpu | cut -d' ' -f1 | sort -u | wc -l) = 3",
		   formats[i], child);

	EXPECT_REFUSAL(1, format("no process 99999; it has %llu (flow)", parent),
		       DECODE "--pid 99999 user");
	EXPECT_REFUSAL(1, "has no CPU 5; it has CPUs 0-1", DECODE "--cpu 5 user");
	EXPECT_REFUSAL(1, "thread 99999 ran nothing", DECODE "--tid 99999 user");
	EXPECT_REFUSAL(2, "--cpu", DECODE "--cpu one user");
}

CASE(every_format_reports_losses_and_refuses_an_empty_capture)
{
	struct strings paths;

	use_captures();
	sh("cp -rL hot empty; : > empty/tmc_etr0.bin");
	sh("cp -rL hot damaged; touch damaged/incomplete");
	sh("perl -e 'print \"\\x0a\" x 32' | dd of=damaged/tmc_etr0.bin bs=16 seek=64 conv=notrunc");
	for (size_t i = 0; i < ARRAY_SIZE(formats); i++) {
		EXPECT_REFUSAL(1, "there is no trace in the capture", DECODE "--format %s empty",
			       formats[i]);
		EXPECT_REFUSAL(0, "the buffer wrapped", DECODE "--format %s ring", formats[i]);
		EXPECT_REFUSAL(0, "cut short", DECODE "--format %s damaged", formats[i]);
	}
	EXPECT_REFUSAL(0, "bad packet",
		       DECODE "--format calls damaged > out; grep -F '[trace lost]' out");

	paths = timeline_of("damaged");
	EXPECT_LE(1, count_endings(&paths, "> [trace lost] {}"));
	EXPECT_EQ(900, count_endings(&paths, "> main > hot > often"));
}

CASE(a_failed_write_is_an_error_and_spoils_nothing)
{
	use_captures();
	for (size_t i = 0; i < ARRAY_SIZE(formats); i++)
		EXPECT_REFUSAL(1, "No space left", DECODE "--format %s hot > /dev/full",
			       formats[i]);
	EXPECT_REFUSAL(1, "No such file", DECODE "-o none/out hot");

	sh("mkdir d; echo good > d/out; chmod 640 d/out; ln -s d/out link");
	EXPECT_REFUSAL(1, "File too large", "ulimit -f 8; " DECODE "--format calls -o d/out hot");
	EXPECT_REFUSAL(1, "ran nothing", DECODE "--format perfetto --tid 1 -o link hot");
	EXPECT_STREQ("out\ngood", sh("ls -A d; cat d/out"));
	EXPECT_HAS(sh(DECODE "-o link hot; stat -c %%a d/out; cat d/out"), "640\nTraced: ");
	EXPECT_HAS(sh("echo first > log; " DECODE "-o /dev/stdout hot >> log; cat log"),
		   "first\nTraced: ");

	EXPECT_STREQ(format("%d", 128 + SIGPIPE),
		     run("(" DECODE "--format instructions both || echo $? >&2) | head -n 1").err);
}

CASE(every_example_in_the_manual_runs)
{
	struct strings examples = split(sh("sed -n 's/^  \\$ //p' $TOP/Documentation/decoding.rst"),
					"\n");

	sh("ln -s $RECORDED/hot run1; ln -s run1 run2; ln -s $RECORDED/crash crash1; cp $RECORDED/flow prog; ln -s $TOP/selftests $TOP/tools .");
	EXPECT_LT(10, examples.count);
	list_for_each(example, &examples) {
		const char *out = sh("%s", *example);

		EXPECT_TRUE(*out || strstr(*example, " -o ") || strstr(*example, " --output="))
		TH_LOG("%s printed nothing", *example);
	}
}

int main(int argc, char **argv)
{
	return run_with_captures(argc, argv, "host/outputs-setup");
}
