// SPDX-License-Identifier: GPL-2.0
/* Bare dumps, decoded with --core. */
#include "decode/stream.h"
#include "decoding/fake.h"
#include "lib/host-test.h"
#include "lib/shared-captures.h"

#define FOREIGN "cp -r $TOP/selftests/samples/capture-v1 c; rm c/etmctl.ini; "
#define RANGES	"etmctl decode --format ranges "
#define CODE	"--image code@0x400004 "

CASE(a_bare_dump_needs_only_its_core_and_code)
{
	const char *clean = sh(FOREIGN RANGES "c");

	/* Without the start of its ELF header, so that it is taken as raw code. */
	sh("tail -c +5 c/code0.bin > code");
	EXPECT_EQ(0, strcmp(clean, sh(RANGES "--core a53 " CODE "c/tmc_etr0.bin")));
	EXPECT_HAS(sh("etmctl decode --format packets --core a53 c/tmc_etr0.bin"),
		   "tmc_etr0.bin (trace ID 0x10)");
	EXPECT_REFUSAL(1, "add --core and --image", RANGES "c/tmc_etr0.bin");
	EXPECT_REFUSAL(2, "cortex-a53, cortex-a57", RANGES "--core z80 " CODE "c/tmc_etr0.bin");
	EXPECT_REFUSAL(1, "has no sync point", RANGES "--core a53 " CODE "c/code0.bin");
}

static const char *ranges_in_dump(struct writer *writer)
{
	/* bl +2; b.ne -1; ret */
	static const u32 code[] = { 0x94000002, B_NE(-1), RET };
	const struct bytes streams[] = { {}, writer_bytes(writer) };

	save_bytes("dump", in_frames(streams, ARRAY_SIZE(streams), 1));
	save_bytes("code", (struct bytes){ .data = (const u8 *)code, .size = sizeof(code) });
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

static struct capture *snapshot(const char *name)
{
	struct capture *capture = alloc(sizeof(*capture));

	if (capture_read(sh("echo " CAPTURES "/%s", name), capture))
		fail_case("%s", error_text());
	return capture;
}

/* The hash of what the file "dump" gives for one trace ID, with the snapshot's code. */
static const char *hash_of_dump(const struct capture *capture, const char *core, unsigned int id)
{
	return sh(RANGES "--core %s --id %u %s dump | sha256sum", core, id,
		  save_code(&capture->code));
}

CASE(frames_may_start_at_any_offset)
{
	const struct capture *capture;
	struct bytes frames;

	NEEDS_CAPTURES();
	capture = snapshot("juno_r1_1");
	frames = capture->sources.at[0].buffer->bytes;
	for (int offset = 1; offset < FRAME_SIZE; offset++) {
		save_bytes("frames", frames);
		sh("{ tail -c %d frames; cat frames; } > dump", offset);
		EXPECT_HAS(hash_of_dump(capture, "a53", 0x10), expected_hash("juno_r1_1", 0x10));
	}
	EXPECT_HAS(run(RANGES "--core a53 %s dump", save_code(&capture->code)).err,
		   "seems to have its first whole frame at byte 15");
}

CASE(a_trace_ports_sync_words_are_taken_out)
{
	const struct capture *capture;
	struct writer port = {};
	unsigned int seed = 1;
	struct bytes frames;

	NEEDS_CAPTURES();
	capture = snapshot("juno_r1_1");
	frames = capture->sources.at[0].buffer->bytes;
	send_bytes(&port, 0x12, 0x34, 0x56);
	for (size_t at = 0; at < frames.size; at += 2) {
		if (at % FRAME_SIZE == 0 && (!at || !seeded(&seed, 8)))
			send_bytes(&port, 0xff, 0xff, 0xff, 0x7f);
		if (!seeded(&seed, 16))
			send_bytes(&port, 0xff, 0x7f);
		send_raw(&port, frames.data + at, 2);
	}
	save_bytes("dump", writer_bytes(&port));
	EXPECT_HAS(hash_of_dump(capture, "cortex-a72", 0x10), expected_hash("juno_r1_1", 0x10));
}

static struct bytes without_frames(const struct trace_source *source)
{
	size_t size = source->buffer->bytes.size;
	struct piece piece = { .data = alloc(PIECE_ROOM(size)) };
	struct stream stream;

	stream_open(&stream, source->buffer, source_trace_id(source));
	stream_read(&stream, &piece, size);
	return (struct bytes){ .data = piece.data, .size = piece.size };
}

CASE(one_units_bytes_need_no_frames)
{
	static const struct {
		const char *name;
		const char *core;
		unsigned int id;
	} dumps[] = {
		{ "trace_file_cid_vmid", "neoverse-n2", 2 },
		{ "juno_r1_1", "a57", 0x10 },
		{ "Snowball", "cortex-a9", 0x10 },
	};

	NEEDS_CAPTURES();
	for (size_t i = 0; i < ARRAY_SIZE(dumps); i++) {
		const struct capture *capture = snapshot(dumps[i].name);

		save_bytes("dump", without_frames(capture->sources.at));
		EXPECT_HAS(hash_of_dump(capture, dumps[i].core, 0),
			   expected_hash(dumps[i].name, dumps[i].id));
	}
}

CASE(the_options_of_an_armv7_unit_are_worked_out)
{
	const struct capture *capture;

	NEEDS_CAPTURES();
	capture = snapshot("Snowball");
	save_bytes("dump", capture->sources.at[0].buffer->bytes);
	EXPECT_HAS(hash_of_dump(capture, "a9", 0x10), expected_hash("Snowball", 0x10));
	EXPECT_HAS(hash_of_dump(capture, "a9", 0x11), expected_hash("Snowball", 0x11));
	EXPECT_HAS(run(RANGES "--core a9 %s dump", save_code(&capture->code)).err,
		   "traced with cycle counts, and");

	/* Two kinds of core share this buffer. */
	capture = snapshot("TC2");
	save_bytes("dump", capture->sources.at[0].buffer->bytes);
	EXPECT_HAS(hash_of_dump(capture, "a7", 0x10), expected_hash("TC2", 0x10));
	EXPECT_HAS(hash_of_dump(capture, "a15", 0x13), expected_hash("TC2", 0x13));
}

TEST_HARNESS_MAIN
