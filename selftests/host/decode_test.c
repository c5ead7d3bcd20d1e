// SPDX-License-Identifier: GPL-2.0
/* Decoding on the host: traces from real silicon, and our own format. */
#include "lib/host-test.h"
#include "lib/shared-captures.h"

#define SAMPLE "cp -r $TOP/selftests/samples/capture-v1 c; "

CASE(every_recorded_trace_gives_its_known_hash)
{
	struct strings rows;

	NEEDS_CAPTURES();
	rows = split(sh("tail -n +2 " CAPTURES "/expected.tsv"), "\n");
	EXPECT_LT(30, rows.count);
	list_for_each(row, &rows) {
		struct strings cells = split(*row, "\t");

		EXPECT_STREQ(cells.at[6], sh("etmctl decode --format ranges --id %s " CAPTURES
					     "/%s > out; sha256sum < out | cut -c-64",
					     cells.at[2], cells.at[0]))
		TH_LOG("%s, ID %s", cells.at[0], cells.at[2]);
	}
}

/* The figures are OpenCSD 1.8.0's. The first is the run of maxspec0_commopt1, with speculation. */
CASE(speculation_and_instrumentation_from_arms_models_decode_whole)
{
	const char *summary;

	NEEDS_CAPTURES();
	summary = sh("etmctl decode " CASES "/maxspec78_commopt0");
	EXPECT_HAS(summary, ": 6759 instructions, 170 calls, 16 exceptions");
	EXPECT_HAS(summary, "Losses: none");
	EXPECT_STREQ(sh("etmctl decode --format ranges " CAPTURES "/maxspec0_commopt1 | cksum"),
		     sh("etmctl decode --format ranges " CASES "/maxspec78_commopt0 | cksum"));
	EXPECT_HAS(sh("etmctl decode --decoder opencsd " CASES "/maxspec78_commopt0"),
		   "can be wrong about speculation");

	summary = sh("etmctl decode " CASES "/ete-ite-instr");
	EXPECT_HAS(summary, " 65 ");
	EXPECT_HAS(summary, "Losses: none");
	EXPECT_STREQ("26", sh("etmctl decode --format ranges " CASES "/ete-ite-instr | wc -l"));
	EXPECT_HAS(sh("etmctl decode --format events " CASES "/ete-ite-instr"),
		   "\ninstrumentation 0x");
}

/* In the image of juno_r1_1, returns land two instructions after their calls end. */
CASE(only_the_recorded_trace_with_another_kernels_image_is_called_a_misfit)
{
	NEEDS_CAPTURES();
	EXPECT_STREQ(
		"juno_r1_1",
		sh("cd " CAPTURES "; for name in $(tail -n +2 expected.tsv | cut -f1 | uniq); do\n"
		   "etmctl decode $name 2>&1 | grep -qE 'does not fit|was patched' && echo $name; done; true"));
}

CASE(without_an_id_each_is_decoded_in_turn)
{
	NEEDS_CAPTURES();
	EXPECT_STREQ(sh("for id in 0x10 0x11; do etmctl decode --format ranges --id $id " CAPTURES
			"/Snowball; done | cksum"),
		     sh("etmctl decode --format ranges " CAPTURES "/Snowball | cksum"));
}

/* Its PTMs count in Gray code, and its kernel returns by way of the frame pointer. */
CASE(a_cortex_a9s_times_rise_and_its_calls_return)
{
	const char *decode = "etmctl decode --id 0x10 " CAPTURES "/Snowball --format";

	NEEDS_CAPTURES();
	sh("%s events | sed -n 's/^timestamp //p' > stamps", decode);
	EXPECT_LT(10, number_after(sh("uniq stamps | wc -l"), ""));
	EXPECT_EQ(0, run("sort -nc stamps").status);
	EXPECT_GT(12, number_after(sh("%s folded | awk -F';' '{ print NF }' | sort -n | tail -n 1",
				      decode),
				   ""));
}

CASE(decoding_recovers_from_bad_packets_and_reports_them)
{
	struct result result;

	NEEDS_CAPTURES();
	result = run("etmctl decode --format events --id 0x10 " CAPTURES "/infrastructure");
	EXPECT_EQ(0, result.status);
	EXPECT_HAS(result.err, "bad packets");
	EXPECT_HAS(strstr(result.out, "bad-packet") ?: "", "\nrange ");
}

CASE(the_version_1_sample_opens_whole)
{
	const char *calls = sh(SAMPLE "etmctl decode --format calls c");

	EXPECT_EQ(
		600,
		count_lines(calls, "loop") + count_lines(calls, "branches") +
			count_lines(calls, "into_kernel") +
			number_after(
				sh("etmctl decode --format calls c | echo n=$(grep -c '^    recurse')"),
				"n="));
	EXPECT_EQ(count_lines(calls, "loop"), count_lines(calls, "[event 0: loop]"));
	EXPECT_HAS(sh("etmctl decode c"), "CPU 0 (trace ID 0x10): 53360 instructions");
	EXPECT_HAS(sh("etmctl decode c"), "power-downs survived");
}

CASE(a_capture_with_crlf_and_boms_reads_the_same)
{
	const char *clean = sh(SAMPLE "etmctl decode --format calls c");

	sh("sed -i 's/$/\\r/; 1s/^/\\xef\\xbb\\xbf/' c/*.ini");
	EXPECT_EQ(0, strcmp(clean, sh("etmctl decode --format calls c")));
}

CASE(names_stay_text)
{
	sh(SAMPLE "sed -i 's/=loop$/=lo\\x1b[2Jop/' c/etmctl.ini");
	EXPECT_HAS(sh("etmctl decode c"), "lo\\x1b[2Jop");
	EXPECT_LACKS(sh("etmctl decode --format calls c"), "\033");
}

CASE(missing_code_is_reported_and_can_be_supplied)
{
	const char *whole = sh(SAMPLE "etmctl decode --format ranges c");

	EXPECT_REFUSAL(1, "--image can supply it",
		       "tail -c +5 c/code0.bin > raw; rm c/code0.bin; etmctl decode c");
	EXPECT_EQ(0, strcmp(whole, sh("etmctl decode --format ranges --image raw@0x400004 c")));
}

CASE(an_image_that_does_not_fit_the_trace_is_named)
{
	/* Without its ELF header, it is taken as bare code. */
	sh(SAMPLE "tail -c +5 c/code0.bin > raw; sed -i '/dump0/,$d' c/cpu0.ini");
	EXPECT_HAS(sh("etmctl decode --image raw@0x400004 c"), "Losses: none");
	EXPECT_HAS(sh("etmctl decode --image raw@0x400104 c"), "raw at 0x400104 does not fit");
	EXPECT_HAS(sh("etmctl decode --image $WORKLOADS/workload c"), "/workload does not fit");
	EXPECT_HAS(run("etmctl decode --format calls --image raw@0x400104 c").err, "does not fit");
}

CASE(a_decode_of_no_instructions_fails)
{
	EXPECT_EQ(0, run(SAMPLE "etmctl decode --tid 193 c").status);
	EXPECT_EQ(1, run("etmctl decode --tid 194 c").status);
	EXPECT_EQ(1, run("rm c/code0.bin; etmctl decode --format ranges c").status);
}

CASE(bad_captures_are_refused_with_the_cause)
{
	EXPECT_REFUSAL(1, "is not a capture", "etmctl decode .");
	EXPECT_REFUSAL(1, "has no trace ID 0x20; it has 0x10", SAMPLE "etmctl decode --id 0x20 c");
	EXPECT_REFUSAL(1, "No space left", "etmctl decode --format ranges c > /dev/full");
	EXPECT_REFUSAL(1, "use a newer etmctl",
		       "sed -i s/version=1/version=99/ c/etmctl.ini; etmctl decode c");
	EXPECT_REFUSAL(
		1, "outside the capture's folder",
		"cp c/tmc_etr0.bin .; sed -i 's,file=,file=../,' c/trace.ini; etmctl decode c");
	EXPECT_REFUSAL(1, "has no 'TRCIDR2' under [regs]",
		       "sed -i /TRCIDR2/d c/etm0.ini; etmctl decode c");
}

CASE(either_decoder_and_any_number_of_jobs_can_be_asked_for)
{
	const char *summary = sh(SAMPLE "etmctl decode --decoder opencsd c");

	EXPECT_STREQ(summary, sh("etmctl decode --decoder native --jobs 3 c"));
	EXPECT_REFUSAL(2, "use auto, native or opencsd", "etmctl decode --decoder ours c");
	EXPECT_REFUSAL(2, "--jobs", "etmctl decode --jobs 0 c");
	EXPECT_REFUSAL(
		1, "has a core that is not Armv8-A or later, which only libopencsd decodes",
		"sed -i s/ARM-AA64/Cortex-R52/ c/cpu0.ini; etmctl decode --decoder native c");
}

CASE(packets_are_listed_without_code)
{
	const char *listing = sh(SAMPLE "rm c/code0.bin; etmctl decode --format packets c");

	EXPECT_HAS(
		listing,
		"CPU 0 (trace ID 0x10):\n         0  00 00 00 00 00 00 00 00 00 00 00 80  I_ASYNC");
	EXPECT_STREQ(sh("trc_pkt_lister -ss_dir c -logstdout | grep -o 'I_[A-Z].*' | cksum"),
		     sh("etmctl decode --format packets c | grep -o 'I_[A-Z].*' | cksum"));
	EXPECT_HAS(sh("etmctl decode --format packets --tid 193 c"), "I_ATOM");
	EXPECT_LACKS(sh("etmctl decode --format packets --tid 194 c"), "I_ATOM");
	EXPECT_REFUSAL(1, "No space left", "etmctl decode --format packets c > /dev/full");
}

CASE(packets_of_every_protocol_are_listed)
{
	NEEDS_CAPTURES();
	EXPECT_HAS(sh("etmctl decode --format packets " CAPTURES "/src_addr"), "I_SRC_ADDR");
	EXPECT_HAS(sh("etmctl decode --format packets --id 0x10 " CAPTURES "/TC2"), "P_HDR");
	EXPECT_HAS(sh("etmctl decode --format packets --id 0x13 " CAPTURES "/TC2"),
		   "BRANCH_ADDRESS");
	EXPECT_LACKS(sh("etmctl decode --format packets --id 0x13 " CAPTURES "/TC2"), "P_HDR");
}

CASE(what_the_fuzzers_found_stays_mended)
{
	EXPECT_REFUSAL(1, "a number is missing",
		       SAMPLE "printf '[history]\\nbirth=1\\n' >> c/etmctl.ini; etmctl decode c");
	/* A function whose size runs far past its code. */
	write_file(
		"huge.s",
		".globl _start; .type _start, %function; _start: nop; ret; .size _start, 1 << 60");
	EXPECT_HAS(sh("aarch64-linux-gnu-gcc -static -nostdlib huge.s -o huge;"
		      "timeout 100 etmctl set --dry-run --core a53 --function _start@huge"),
		   "trcvictlr");
}

TEST_HARNESS_MAIN
