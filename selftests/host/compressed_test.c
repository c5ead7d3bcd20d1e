// SPDX-License-Identifier: GPL-2.0
/* Compressed captures. The zstd program makes these, but for the sample, which record made. */
#include "lib/host-test.h"
#include "lib/shared-captures.h"

#define SAMPLE "$TOP/selftests/samples/capture-v3-whole"
#define RANGES "etmctl decode --format ranges "

/* Makes the capture c, with @file in frames of @size bytes. They also stay in part.NNNN.zst. */
static void compress(const char *from, const char *file, unsigned int size)
{
	sh("rm -rf c part.*; cp -r %s c; chmod -R u+w c; split -d -a 4 -b %u c/%s part.; rm c/%s\n"
	   "zstd -q --rm part.*; cat part.*.zst > c/%s.zst",
	   from, size, file, file, file);
}

static void change_byte(const char *file, unsigned int offset)
{
	sh("printf '\\125' | dd of=%s bs=1 seek=%u conv=notrunc status=none", file, offset);
}

CASE(the_sample_opens_whole)
{
	struct result summary = run("etmctl decode " SAMPLE);

	EXPECT_HAS(summary.out, "Losses: none");
	EXPECT_HAS(summary.out, "53360 instructions, 4073 calls");
	EXPECT_HAS(summary.out, "Held: 1 time, for 212 ms in all");
	EXPECT_STREQ("", summary.err);
}

CASE(the_size_of_the_frames_changes_nothing)
{
	const unsigned int sizes[] = { 1001, 4096, 262144 };

	NEEDS_CAPTURES();
	for (size_t i = 0; i < ARRAY_SIZE(sizes); i++) {
		compress(CAPTURES "/bugfix-exact-match", "cstrace.bin", sizes[i]);
		EXPECT_STREQ(sh(RANGES CAPTURES "/bugfix-exact-match | cksum"),
			     sh(RANGES "--jobs %zu c | cksum", i + 1));
	}
	compress(CAPTURES "/juno_r1_1", "cstrace.bin", 1001);
	EXPECT_HAS(sh(RANGES "--id 0x10 c | sha256sum"), expected_hash("juno_r1_1", 0x10));
	EXPECT_STREQ(sh(RANGES CAPTURES "/juno_r1_1 | cksum"),
		     sh(RANGES "--decoder opencsd c | cksum"));

	compress(CAPTURES "/ts_marker", "session1.bin", 7);
	EXPECT_STREQ(sh("etmctl decode --format events " CAPTURES "/ts_marker | cksum"),
		     sh("etmctl decode --format events c | cksum"));
}

CASE(damage_costs_only_its_frame_and_is_reported)
{
	/* In the magic number, in the size, and among the data. */
	const unsigned int offsets[] = { 1, 6, 500 };
	const char *expected;

	NEEDS_CAPTURES();
	sh("cp -r " CAPTURES
	   "/bugfix-exact-match plain; chmod -R u+w plain; file=plain/cstrace.bin\n"
	   "{ head -c 64K $file; printf '\\377\\377\\377\\177%%.0s' 1 2 3 4; tail -c +131073 $file; } > cut; mv cut $file");
	expected = sh(RANGES "plain | cksum");
	for (size_t i = 0; i < ARRAY_SIZE(offsets); i++) {
		struct result result;

		compress(CAPTURES "/bugfix-exact-match", "cstrace.bin", 65536);
		change_byte("part.0001.zst", offsets[i]);
		result = run("cat part.*.zst > c/cstrace.bin.zst; " RANGES "c | cksum");
		EXPECT_STREQ(expected, result.out);
		EXPECT_HAS(result.err, "1 part of its compressed file would not expand");
		EXPECT_LACKS(result.err, "overflow");
		EXPECT_REFUSAL(1, "cannot expand", "etmctl import c -o d");
		EXPECT_NE(0, run("test -e d").status);
	}
}

CASE(a_file_that_is_cut_off_says_so_and_decodes)
{
	struct result result;

	compress("$TOP/selftests/samples/capture-v2", "tmc_etr0.bin", 160);
	result = run("truncate -s -1 c/tmc_etr0.bin.zst; etmctl decode c");
	EXPECT_HAS(result.err, "cut short: tmc_etr0 has 320 of its 352 bytes");
	EXPECT_LT(0, number_after(result.out, "0x10): "));
}

CASE(a_loss_that_spans_frames_is_measured_the_same)
{
	const char *losses =
		"etmctl decode %s 2>&1 | grep -m1 -o '[0-9]* bytes before the next sync'";

	NEEDS_CAPTURES();
	sh("cp -r " CAPTURES "/ts_marker plain; chmod -R u+w plain; file=plain/session1.bin\n"
	   "seam() { printf 'p%%.0s' $(seq 18); printf '\\0\\5'; }\n"
	   "{ cat $file; seam; printf ppp; cat $file; seam; printf pppp; } > cut; mv cut $file\n"
	   "printf '[etmctl]\\nversion=3\\n[ETE_0_s1]\\ntruncations=2\\n' > plain/etmctl.ini");
	EXPECT_STREQ("7 bytes before the next sync", sh(losses, "plain"));
	compress("plain", "session1.bin", 5);
	EXPECT_STREQ("7 bytes before the next sync", sh(losses, "c"));
}

CASE(import_expands_it_for_other_tools)
{
	sh("etmctl import " SAMPLE " -o d; cp -r " SAMPLE
	   " e; zstd -q -d --rm e/*.zst; diff -r d e");
	EXPECT_STREQ(sh(RANGES SAMPLE), sh(RANGES "d"));
	EXPECT_HAS(sh("trc_pkt_lister -ss_dir d -decode -logstdout"), "INSTR_RANGE");
	EXPECT_LACKS(run("trc_pkt_lister -ss_dir " SAMPLE " -decode -logstdout").out, "Idx:");

	EXPECT_REFUSAL(1, "already holds a capture", "etmctl import " SAMPLE " -o d");
	EXPECT_REFUSAL(1, "File too large",
		       "truncate -s 1M e/files/0-*; ulimit -f 130; etmctl import e -o f");
	EXPECT_NE(0, run("test -e f").status);
	EXPECT_REFUSAL(0, "it was never finished",
		       "touch d/incomplete; etmctl import d -o g; etmctl decode g");
}

CASE(what_etmctl_did_not_compress_is_refused)
{
	sh("cp -r " SAMPLE " c; head -c 1M /dev/zero | zstd > c/tmc_etr0.bin.zst");
	EXPECT_REFUSAL(1, "expand it with 'zstd -d'", "etmctl decode c");
	EXPECT_REFUSAL(1, "outside the capture's folder",
		       "ln -sf " SAMPLE "/tmc_etr0.bin.zst c; etmctl decode c");
	EXPECT_REFUSAL(
		1, "in fragments cannot be compressed",
		"cp -r $TOP/selftests/samples/capture-v3-imported d; zstd -q --rm d/*.bin; etmctl decode d");
}

TEST_HARNESS_MAIN
