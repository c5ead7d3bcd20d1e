// SPDX-License-Identifier: GPL-2.0
/* The capture folder, formats 2 and 3. The samples are flight recordings of workloads/bare.c. */
#include "lib/host-test.h"

#define SAMPLE "rm -rf c; cp -r $TOP/selftests/samples/capture-v2 c; "
#define WHOLE  "CPU 0 (trace ID 0x10): 1077 instructions"

/* When the sample's program was loaded, and a time just after its trace. */
#define LOADED "57124285536 128 128"
#define LATER  "59000000000 128 128"

CASE(format_2_opens_whole)
{
	struct result summary = run(SAMPLE "etmctl decode c");
	const char *last = sh("etmctl decode --last 3 c");

	EXPECT_HAS(summary.out, WHOLE);
	EXPECT_HAS(summary.out, "5 power-downs survived");
	EXPECT_STREQ("", summary.err);
	EXPECT_HAS(last, "Thread 128, on CPU 0, reached into_kernel.");
	EXPECT_HAS(last, "[thread 128 (bare)]");
	EXPECT_HAS(last, " 1.4549");
	EXPECT_HAS(sh("etmctl decode --format calls c"), "[event 0: loop]");
}

CASE(format_3_opens_whole)
{
	struct result summary = run("cp -r $TOP/selftests/samples/capture-v3 c; etmctl decode c");

	EXPECT_HAS(summary.out, "1055 instructions, 84 calls, 2 power-downs survived");
	EXPECT_HAS(summary.out, "Stop on crash or into_kernel: thread 128 reached into_kernel");
	EXPECT_STREQ("", summary.err);
	EXPECT_HAS(sh("etmctl decode --format calls c"), " 0.272396387  main\n");
	EXPECT_HAS(sh("etmctl decode --format calls c"), "[event 0: loop]");

	/* The saved registers are shown only if the trace lacks the instruction. */
	EXPECT_HAS(sh("sed -i s/^pc=.*/pc=0x400294/ c/etmctl.ini; etmctl decode --last 1 c"),
		   "[unwound from the stack in memory]\n  into_kernel (unconfirmed)\n  main");
}

/* The same program makes as many calls in the 64-bit sample of format 1. */
CASE(format_3_from_a_ptm_opens_whole)
{
	const char *calls =
		sh("etmctl decode --format calls $TOP/selftests/samples/capture-v3-ptm");

	EXPECT_HAS(calls, " 0.096743917  [thread 78 (bare)]\n");
	EXPECT_EQ(1279, count_lines(calls, "recurse"));
}

CASE(only_the_end_of_a_name_makes_it_a_linkers_veneer)
{
	const char *calls = "rm -rf c; cp -r $TOP/selftests/samples/capture-v3-ptm c\n"
			    "arm-linux-gnueabihf-objcopy --redefine-sym next=%s c/files/0-bare\n"
			    "etmctl decode --format calls c";

	EXPECT_EQ(2327, count_lines(sh(calls, "__copy_from_arm_board"), "__copy_from_arm_board"));
	EXPECT_GT(2327, count_lines(sh(calls, "__copy_from_arm"), "__copy_from_arm"));
}

CASE(a_call_window_keeps_the_outermost_calls_of_its_function)
{
	const char *shape =
		"etmctl decode --format calls %s | cut -c15- | grep -E '^ +(recurse|next)$'";
	const char *all;

	sh("cp -r $TOP/selftests/samples/capture-v3 c");
	all = sh(shape, "--within recurse c");
	sh("printf '[window]\\noptions=\"--function recurse\"\\naddress=0x40025c\\nnth=0\\n' >> c/etmctl.ini");
	EXPECT_STREQ(all, sh(shape, "c"));
	EXPECT_LACKS(sh("etmctl decode --format events c"), " main+");

	sh("sed -i s/^nth=0/nth=1/ c/etmctl.ini");
	EXPECT_STREQ("1", sh("%s | grep -c '^  recurse'", format(shape, "c")));
	EXPECT_TRUE(starts_with(all, sh(shape, "c")));
	EXPECT_REFUSAL(1, "no call in the capture matches '--function recurse'",
		       "sed -i s/^nth=1/nth=99/ c/etmctl.ini; etmctl decode c");
}

CASE(it_reads_the_same_with_crlf_boms_and_loose_spacing)
{
	const char *clean = sh(SAMPLE "etmctl decode --format calls c");

	sh("sed -i '/^\\(map\\|name\\)/s/ /  /g; s/=/ = /; s/$/\\r/; 1s/^/\\xef\\xbb\\xbf/' c/*.ini");
	EXPECT_STREQ(clean, sh("etmctl decode --format calls c"));
}

CASE(a_cause_is_read_in_any_case_or_refused)
{
	EXPECT_HAS(sh(SAMPLE "sed -i s/location/Location/ c/etmctl.ini; etmctl decode --last 1 c"),
		   "reached into_kernel");
	EXPECT_REFUSAL(
		1, "the cause is signal, oops, location, trigger, panic, mark or slow, not 'place'",
		SAMPLE "sed -i s/location/place/ c/etmctl.ini; etmctl decode c");
}

CASE(names_come_back_with_the_bytes_that_they_had)
{
	const char *calls = sh(
		SAMPLE
		"printf '%%s\\n' 'mark=" LATER
		" 0 -1 9223372036854775807 \" a\\x3b\\x23\\x1b\\xff\\xe2\\x80\\xae\\xc3\\xa9 \"' >> c/etmctl.ini\n"
		"etmctl decode --format calls c");

	EXPECT_HAS(calls, "[mark -1 9223372036854775807:  a;#\\x1b\\xff\\xe2\\x80\\xae\xc3\xa9 ]");
}

CASE(code_that_was_replaced_later_is_not_used_earlier)
{
	const char *clean = sh(SAMPLE "etmctl decode --format ranges c");

	sh("echo 'map=" LATER " 0 0x40' >> c/etmctl.ini");
	EXPECT_STREQ(clean, sh("etmctl decode --format ranges c"));
	sh("echo 'map=57124285537 128 128 0 0x40' >> c/etmctl.ini");
	EXPECT_STRNE(clean, run("etmctl decode --format ranges c").out);
}

CASE(a_truncated_or_unfinished_folder_says_so_and_decodes)
{
	struct result result = run(SAMPLE "truncate -s 160 c/tmc_etr0.bin; etmctl decode c");

	EXPECT_EQ(0, result.status);
	EXPECT_HAS(result.err, "cut short: tmc_etr0 has 160 of its 352 bytes");
	EXPECT_LT(0, number_after(result.out, "0x10): "));

	result = run(SAMPLE "truncate -s 4096 c/files/0-bare; etmctl decode c");
	EXPECT_HAS(result.err, "files/0-bare has 4096 of its 67216 bytes");
	EXPECT_HAS(result.out, WHOLE);
	EXPECT_REFUSAL(0, "it was never finished", SAMPLE "touch c/incomplete; etmctl decode c");
}

CASE(a_copy_must_be_the_program_that_ran_and_inside_the_folder)
{
	EXPECT_HAS(
		run(SAMPLE "sed -i s/build_id=cf/build_id=00/ c/etmctl.ini; etmctl decode c").err,
		"but the one that ran had 0075");
	EXPECT_HAS(
		run(SAMPLE "mv c/files/0-bare .; ln -s $PWD/0-bare c/files; etmctl decode c").err,
		"outside the capture's folder");
	EXPECT_REFUSAL(1, "there is no [file7] above",
		       SAMPLE "echo 'map=" LOADED " 7 0' >> c/etmctl.ini; etmctl decode c");
}

TEST_HARNESS_MAIN
