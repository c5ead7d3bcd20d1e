// SPDX-License-Identifier: GPL-2.0
/* Other people's captures, and ours when they are cut short. */
#include "decoding/fake.h"
#include "lib/host-test.h"
#include "lib/shared-captures.h"

#define SAMPLE	"rm -rf c; cp -r $TOP/selftests/samples/capture-v1 c; "
#define FOREIGN SAMPLE "rm c/etmctl.ini; "
#define RANGES	"etmctl decode --format ranges "
#define CODE	"--image code@0x400004 "

static void write_bytes(const char *path, struct bytes bytes)
{
	FILE *file = fopen(path, "we");

	if (!file || fwrite(bytes.data, 1, bytes.size, file) != bytes.size || fclose(file))
		fail_case("cannot write %s: %m", path);
}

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
	write_bytes("c/tmc_etr0.bin", writer_bytes(&blocks));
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

CASE(a_bare_dump_needs_only_its_core_and_code)
{
	const char *clean = sh(FOREIGN RANGES "c");

	/* Without the start of its ELF header, so that it is taken as raw code. */
	sh("tail -c +5 c/code0.bin > code");
	EXPECT_EQ(0, strcmp(clean, sh(RANGES "--core a53 " CODE "c/tmc_etr0.bin")));
	EXPECT_HAS(sh("etmctl decode --format packets --core a53 c/tmc_etr0.bin"),
		   "tmc_etr0.bin (trace ID 0x10)");
	EXPECT_REFUSAL(1, "add --core and --image", RANGES "c/tmc_etr0.bin");
	EXPECT_REFUSAL(2, "use cortex-a53", RANGES "--core z80 " CODE "c/tmc_etr0.bin");
	EXPECT_REFUSAL(1, "has no sync point", RANGES "--core a53 " CODE "c/code0.bin");
}

static const char *ranges_in_dump(struct writer *writer)
{
	/* bl +2; b.ne -1; ret */
	static const u32 code[] = { 0x94000002, B_NE(-1), RET };
	const struct bytes streams[] = { {}, writer_bytes(writer) };

	write_bytes("dump", in_frames(streams, ARRAY_SIZE(streams), 1));
	write_bytes("code", (struct bytes){ (const u8 *)code, sizeof(code) });
	return sh(RANGES "--core a55 --image code@0x1000 --id 0x11 dump");
}

CASE(a_bare_dump_shows_whether_it_has_a_return_stack)
{
	struct writer with = {}, without = {};

	send_sync(&with);
	send_context(&with, 0x1000, 0, 1);
	send_bytes(&with, 0xf7, 0xf7, 0xf7);
	EXPECT_STREQ("1000 1004\n1008 100c\n1004 1008", ranges_in_dump(&with));

	send_sync(&without);
	send_context(&without, 0x1008, 0, 1);
	send_atoms(&without, "E");
	/* With a return stack, this would find it empty. */
	send_exception(&without, EXCEPTION_IRQ, 0x1004, true);
	send_address(&without, 0x1004);
	send_atoms(&without, "E");
	EXPECT_STREQ("1008 100c\n1004 1008", ranges_in_dump(&without));
}

CASE(dumps_from_silicon_decode_as_their_snapshots_do)
{
	static const char *const names[] = { "juno-ret-stck", "juno_r1_1" };

	NEEDS_CAPTURES();
	for (size_t i = 0; i < ARRAY_SIZE(names); i++)
		EXPECT_STREQ(sh(RANGES CAPTURES "/%s | cksum", names[i]),
			     sh("cd " CAPTURES
				"/%s; at=$(grep -oP 'address=\\K\\w+' cpu_0.ini);" RANGES
				"--core a53 --image kernel_dump.bin@$at cstrace.bin | cksum",
				names[i]));
}

TEST_HARNESS_MAIN
