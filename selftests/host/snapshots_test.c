// SPDX-License-Identifier: GPL-2.0
/* Other people's captures, and ours when they are cut short. */
#include "decoding/fake.h"
#include "lib/host-test.h"
#include "lib/shared-captures.h"

#define SAMPLE	"rm -rf c; cp -r $TOP/selftests/samples/capture-v1 c; "
#define FOREIGN SAMPLE "rm c/etmctl.ini; "
#define RANGES	"etmctl decode --format ranges "

static struct bytes sample_frames(void)
{
	struct bytes frames;

	if (map_file(format("%s/selftests/samples/capture-v1/tmc_etr0.bin", getenv("TOP")),
		     &frames))
		fail_case("%s", error_text());
	return frames;
}

static const char *source_ini(const char *name)
{
	return format("[device]\nname=%s\nclass=trace_source\ntype=ETM4.1\n[regs]\n"
		      "trcconfigr(0x004)=0100 ; octal\nTRCTRACEIDR(id:0x10,size:32)=16#decimal\n"
		      "TRCIDR0(size:64) = 0x28000ea1\n;TRCIDR2=0\nTRCIDR2 (id:0x7a)=0x488\n",
		      name);
}

CASE(a_snapshot_with_every_oddity_reads_like_a_clean_one)
{
	const char *clean = sh(FOREIGN RANGES "c");
	struct capture capture;
	struct result odd;

	sh("mkdir -p odd/bin; cp c/tmc_etr0.bin odd/a=b.bin; cp c/code0.bin odd/bin/code; : > odd/empty;"
	   "echo junk > odd/unused.ini");
	write_file(
		"odd/snapshot.ini",
		"[snapshot]\nversion=1.0\ndescription=trace.ini\n[device_list]\ndevice1=core.ini\n"
		"device2=twin.ini\ndevice3=one.ini\ndevice4=two.ini\ndevice5=stm.ini\ndevice6=gone.ini\n"
		"[clusters]\nCluster 0=big: core 0,twin\n[trace]\nmetadata = trace.ini\n");
	write_file(
		"odd/core.ini",
		"[device]\nname=big: core 0\nclass=core\ntype=Neoverse-N1\n[regs]\nPC(size:64)=0\n"
		"[dump]\nfile=bin/code\naddress=0x400000\nlength=0x200\nspace=EL1N\n"
		"[dump.text]\naddress=0x400200\nfile=bin/code\noffset=0x200\n"
		"[dump__libc_freeres_fn]\nfile=missing\naddress=0\n[dump3a]\n#file=x\naddress=0\n");
	sh("sed 's/name=.*/name=twin/' odd/core.ini > odd/twin.ini");
	write_file("odd/one.ini", source_ini("ETM:1"));
	write_file("odd/two.ini", source_ini("ETM:2"));
	write_file("odd/stm.ini", "[device]\nname=STM\nclass=trace_source\ntype=STM\n");
	write_file("odd/trace.ini",
		   "[trace_buffers]\nbuffers=buffer1,buffer0,\n"
		   "[buffer1]\nname=ETB\nfile=a=b.bin\nformat=coresight\n"
		   "[buffer0]\nname=ETF\nfile=empty\nformat=coresight\n"
		   "[source_buffers]\nETM:2=ETF\nETM:1=ETB\nSTM=ETB\nPHANTOM=ETB\n"
		   "[core_trace_sources]\nbig: core 0=ETM:2\nbig: core 0=ETM:1\ntwin=PHANTOM\n"
		   "[timestamp]\nfrequency=0x1000\n");

	odd = run(RANGES "odd");
	EXPECT_EQ(0, odd.status);
	EXPECT_EQ(0, strcmp(clean, odd.out));
	EXPECT_HAS(odd.err, "odd/missing");
	EXPECT_HAS(odd.err, "odd/gone.ini is missing");
	ASSERT_EQ(0, capture_read("odd", &capture));
	EXPECT_EQ(2, capture.sources.count);
	EXPECT_EQ(2, capture.code.segments.count);
	EXPECT_EQ(0x1000, capture.clock.rate);
	EXPECT_EQ(CONFIGR_CID, source_register(capture.sources.at, "TRCCONFIGR", 0));
}

CASE(a_core_has_its_profile_in_any_letter_case)
{
	struct capture capture;

	sh(FOREIGN "sed -i s/ARM-AA64/cortex-m7/ c/cpu0.ini");
	ASSERT_EQ(0, capture_read("c", &capture));
	EXPECT_STREQ("Cortex-M7", capture.sources.at[0].core_type);
	sh("sed -i s/cortex-m7/armV7-r/ c/cpu0.ini");
	ASSERT_EQ(0, capture_read("c", &capture));
	EXPECT_STREQ("ARMv7-R", capture.sources.at[0].core_type);
}

CASE(a_port_capture_reads_like_a_sink)
{
	const char *clean = sh(FOREIGN RANGES "c");
	struct bytes frames = sample_frames();
	struct writer port = {}, blocks = {};
	unsigned int seed = 1;

	/* It begins inside a frame. */
	send_raw(&port, frames.data + 3, 6);
	for (size_t at = 0; at < frames.size; at += 2) {
		if (at % FRAME_SIZE == 0 && (!at || !seeded(&seed, 5)))
			send_bytes(&port, 0xff, 0xff, 0xff, 0x7f);
		if (!seeded(&seed, 30))
			send_bytes(&port, 0xff, 0x7f);
		send_raw(&port, frames.data + at, 2);
	}
	for (size_t at = 0; at < port.bytes.count; at += 504) {
		send_raw(&blocks, port.bytes.at + at, min_t(size_t, 504, port.bytes.count - at));
		if (at + 504 <= port.bytes.count)
			send_bytes(&blocks, 1, 2, 3, 4, 5, 6, 7, 8);
	}
	save_bytes("c/tmc_etr0.bin", writer_bytes(&blocks));
	EXPECT_EQ(0, strcmp(clean,
			    sh("sed -i s/=coresight/=dstream_coresight/ c/trace.ini;" RANGES "c")));
}

CASE(no_name_reaches_outside_the_folder)
{
	static const struct {
		const char *file, *named_in;
	} names[] = { { "etm0.ini", "snapshot.ini" },
		      { "trace.ini", "snapshot.ini" },
		      { "tmc_etr0.bin", "trace.ini" },
		      { "code0.bin", "cpu0.ini" } };
	static const char *const ways[] = { "sed -i \"s,=$f,=../c2/$f,\" c/$in",
					    "ln -sf $PWD/c2/$f c/$f",
					    "ln -s ../c2 c/d; sed -i \"s,=$f,=d/$f,\" c/$in" };

	sh(SAMPLE "mv c c2");
	for (size_t i = 0; i < ARRAY_SIZE(names); i++) {
		const char *start = format(SAMPLE "f=%s in=%s", names[i].file, names[i].named_in);

		for (size_t j = 0; j < ARRAY_SIZE(ways); j++) {
			struct result result = run("%s; %s; " RANGES "c", start, ways[j]);

			EXPECT_HAS(result.err, "is outside the capture's folder");
			EXPECT_STREQ("", result.out);
		}
		EXPECT_STREQ(
			"", run("%s; sed -i \"s,=$f,=$PWD/c2/$f,\" c/$in; " RANGES "c", start).out);
	}
	EXPECT_REFUSAL(1, "is outside", SAMPLE "ln -sf ../c2/etmctl.ini c; " RANGES "c");
}

CASE(a_pipe_in_the_folder_is_refused_and_not_waited_for)
{
	static const char *const files[] = { "trace.ini", "tmc_etr0.bin", "etmctl.ini",
					     "symbols.txt" };

	for (size_t i = 0; i < ARRAY_SIZE(files); i++)
		EXPECT_REFUSAL(1, "not a plain file",
			       SAMPLE "rm -f c/%s; mkfifo c/%s; timeout 100 " RANGES "c", files[i],
			       files[i]);
}

CASE(what_is_over_a_limit_is_refused)
{
	EXPECT_REFUSAL(1, "INI files can have 4 MiB",
		       SAMPLE "truncate -s 5M c/trace.ini;" RANGES "c");
	EXPECT_REFUSAL(1, "it can have 256 MiB",
		       SAMPLE "truncate -s 257M c/etmctl.ini;" RANGES "c");
	EXPECT_REFUSAL(1, "it can have 256 MiB",
		       SAMPLE "truncate -s 257M c/symbols.txt;" RANGES "c");
	EXPECT_REFUSAL(1, "an image can have 4096 MiB",
		       SAMPLE "sed -i /length/d c/cpu0.ini; truncate -s 4097M c/code0.bin;" RANGES
			      "c");
	EXPECT_REFUSAL(
		1, "can have 4096 images",
		SAMPLE
		"seq 4096 | sed 's/.*/[dump_&]\\nfile=code0.bin\\naddress=&/' >> c/cpu0.ini;" RANGES
		"c");
	EXPECT_REFUSAL(
		1, "can have 2048 devices",
		SAMPLE
		"seq 2048 | sed 's/$/=cpu0.ini/' > more; sed -i /device_list/rmore c/snapshot.ini;" RANGES
		"c");
	EXPECT_REFUSAL(
		1, "can have 1024 sources",
		SAMPLE
		"seq 1024 | sed 's/$/=x/' > more; sed -i /source_buffers/rmore c/trace.ini;" RANGES
		"c");
}

CASE(a_capture_that_is_cut_short_decodes_as_far_as_it_goes)
{
	const char *whole = sh(SAMPLE RANGES "c");
	struct result part = run(
		"sed -i 's/^cpu=0/&\\nsize=15888/' c/etmctl.ini; truncate -s 8003 c/tmc_etr0.bin;" RANGES
		"c");

	EXPECT_EQ(0, part.status);
	EXPECT_HAS(part.err, "cut short: tmc_etr0 has 8003 of its 15888 bytes");
	EXPECT_TRUE(starts_with(whole, part.out));
	EXPECT_LT(strlen(whole) * 4 / 10, strlen(part.out));

	part = run(SAMPLE "truncate -s 700 c/code0.bin;" RANGES "c");
	EXPECT_HAS(part.err, "cut short: code0.bin has 700 of its 992 bytes");
	EXPECT_HAS(part.out, "4001b0 ");
	EXPECT_REFUSAL(1, "cut short: tmc_etr0.bin is missing",
		       SAMPLE "rm c/tmc_etr0.bin;" RANGES "c");

	part = run(
		SAMPLE
		"sed -i s/version=1/version=2/ c/etmctl.ini;"
		"printf '[file0]\\npath=/a\\ncopy=a\\nsize=9\\n[history]\\nimage=0 0\\n' >> c/etmctl.ini;" RANGES
		"c");
	EXPECT_HAS(part.err, "cut short: a has 0 of its 9 bytes");
	EXPECT_EQ(0, strcmp(whole, part.out));
}

TEST_HARNESS_MAIN
