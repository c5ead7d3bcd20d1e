// SPDX-License-Identifier: GPL-2.0
/*
 * perf.data, without a board. The sample is perf 7.3's recording of workloads/bare.c, and the
 * other files are made up around it, or around trace from silicon.
 */
#include "capture/perf/perf.h"
#include "decoding/fake.h"
#include "decoding/perf-writer.h"
#include "lib/host-test.h"
#include "lib/shared-captures.h"

#define SAMPLES	 "$TOP/selftests/samples"
#define IMPORTED SAMPLES "/capture-v3-imported"
#define BARE_ID	 "a876885cf32755c71d19b20758fb40897eb7f4af"
/* As in qemu-user's log. */
#define WHOLE_RUN ": 53360 instructions, 4073 calls"
#define DECODE	  "etmctl decode "
#define RANGES	  DECODE "--format ranges "
#define KERNEL	  0xffff800080010000ULL

/* Leaves perf.data, the program that ran, another build of it, and an empty cache. */
static void use_sample(void)
{
	sh("cp " SAMPLES "/perf.data .; cp " IMPORTED "/files/0-bare program; mkdir other;"
	   "cp " SAMPLES "/capture-v3/files/0-bare other/bare");
	setenv("PERF_BUILDID_DIR", format("%s/cache", sh("pwd")), true);
}

static struct capture *open_capture(const char *path)
{
	struct capture *capture = alloc(sizeof(*capture));

	if (capture_read(sh("echo %s", path), capture))
		fail_case("%s", error_text());
	return capture;
}

static struct bytes file_bytes(const char *path)
{
	struct bytes bytes;

	if (map_file(sh("echo %s", path), &bytes))
		fail_case("%s", error_text());
	return bytes;
}

CASE(the_sample_and_its_import_give_the_whole_run)
{
	const char *summary;

	use_sample();
	summary = sh(DECODE "--image program perf.data");
	EXPECT_HAS(summary, WHOLE_RUN);
	EXPECT_HAS(summary, "Traced: ");
	EXPECT_HAS(summary, "Losses: none");
	EXPECT_STREQ(summary, sh(DECODE IMPORTED));
	EXPECT_STREQ(summary, sh(DECODE "--decoder opencsd --image program perf.data"));
	EXPECT_STREQ(summary, sh("cat perf.data | " DECODE "--image program -"));
	EXPECT_REFUSAL(0, "--core is not used", DECODE "--core a53 --image program perf.data");
	EXPECT_STREQ("53360",
		     sh(DECODE
			"--format instructions --image program perf.data | grep -c '^ *40'"));
}

CASE(an_import_is_whole_or_is_not_there)
{
	use_sample();
	sh("etmctl import perf.data --image program -o c");
	EXPECT_STREQ(sh(RANGES "c | wc -l"),
		     sh("trc_pkt_lister -ss_dir c -decode_only -logstdout | grep -c INSTR_RANGE"));
	EXPECT_REFUSAL(1, "already holds a capture", "etmctl import perf.data -o c");
	EXPECT_REFUSAL(1, "File too large",
		       "ulimit -f 40; etmctl import perf.data --image program -o d");
	EXPECT_NE(0, access("d", F_OK));
	EXPECT_REFUSAL(2, "with -o", "etmctl import perf.data");
	EXPECT_REFUSAL(1, "is not a perf.data", "etmctl import program -o e");

	/* What was missing can still be supplied. */
	EXPECT_REFUSAL(0, BARE_ID, "etmctl import perf.data -o f");
	EXPECT_REFUSAL(1, BARE_ID, DECODE "f");
	EXPECT_HAS(sh(DECODE "--image program f"), WHOLE_RUN);
}

CASE(a_missing_file_is_named_once_with_its_cost)
{
	const char *err;

	use_sample();
	err = run(DECODE "perf.data").err;
	EXPECT_HAS(err,
		   "no code for /tmp/work/bare (build ID " BARE_ID "), where the path was lost ");
	EXPECT_HAS(err, "give it with --image, or under --symfs");
	EXPECT_STREQ("1", sh(DECODE "perf.data 2>&1 | grep -c 'no code for'"));
	/* Each time stands for a range, as each branch does, but for those at the 19 exceptions. */
	EXPECT_GE(19,
		  llabs((s64)(number_after(sh(RANGES IMPORTED " | wc -l"), "") -
			      number_after(err, "was lost ") - number_after(err, "times, with "))));
}

CASE(another_build_is_never_used)
{
	use_sample();
	EXPECT_REFUSAL(1, "other/bare has build ID 89e7778c",
		       DECODE "--image other/bare perf.data");
	EXPECT_REFUSAL(1, "other/bare has build ID 89e7778c", DECODE "--symfs other perf.data");
	EXPECT_HAS(sh(DECODE "--symfs other --image program perf.data"), WHOLE_RUN);
}

/* Each copy has the build ID, and a name for main that tells it from the others. */
static void plant(const char *path, const char *name)
{
	sh("mkdir -p $(dirname %s); aarch64-linux-gnu-objcopy --redefine-sym main=%s program %s",
	   path, name, path);
}

/* The sample's trace, with its program at @path. */
static struct perf_writer *begin_like_sample(const char *path)
{
	struct perf_writer *perf = alloc(sizeof(*perf));

	perf_send_units(perf, open_capture(IMPORTED), 2);
	perf_send_map(perf, path, 0x400000, 0x1000, 0);
	return perf;
}

static struct bytes sample_trace(void)
{
	return file_bytes(IMPORTED "/sink0.bin");
}

/* For any thread, whatever it has mapped. */
#define FOR_ALL "--image " IMPORTED "/files/0-bare@0 "

/* One range. */
static struct bytes short_trace_of(u64 address, u32 tid)
{
	struct writer *writer = alloc(sizeof(*writer));

	send_sync(writer);
	send_trace_on(writer);
	send_context(writer, address, is_kernel_address(address), tid);
	send_atoms(writer, "E");
	return writer_bytes(writer);
}

static struct bytes short_trace(u64 address)
{
	return short_trace_of(address, PERF_TID);
}

static struct perf_writer *begin_with_ids(void)
{
	struct perf_writer *perf = alloc(sizeof(*perf));
	struct capture capture = {};

	fake_source(&capture, PROTOCOL_ETE, CONFIGR_CID, NULL);
	perf_send_units(perf, &capture, 2);
	return perf;
}

static u64 main_address(void)
{
	return number_after(sh("nm program | sed -n 's/^\\(.*\\) T main/0x\\1/p'"), "");
}

CASE(code_is_taken_in_order_of_trust)
{
	static const char *const places[][2] = {
		{ "cache/.build-id/a8/76885cf32755c71d19b20758fb40897eb7f4af/elf", "in_cache" },
		{ "root/$PWD/bin/prog", "in_symfs" },
		{ "given", "as_image" },
		{ "bin/prog", "at_path" },
	};
	struct perf_writer *perf = begin_with_ids();
	const char *path = format("%s/bin/prog", sh("pwd"));

	use_sample();
	perf_send_map(perf, path, 0x400000, 0x1000, 0);
	perf_list_build_id(perf, path, BARE_ID);
	perf_send_trace(perf, 0, short_trace(main_address()), RAW_FORMAT);
	perf_save(perf, "p");
	for (size_t i = 0; i < ARRAY_SIZE(places); i++)
		plant(places[i][0], places[i][1]);
	for (size_t i = 0; i < ARRAY_SIZE(places); i++) {
		EXPECT_HAS(sh(DECODE "--symfs root $(test -e given && echo --image given) p"),
			   places[i][1]);
		sh("rm %s", places[i][0]);
	}
}

CASE(a_file_without_a_recorded_build_id_is_used_with_a_warning)
{
	struct perf_writer *perf = begin_with_ids();

	use_sample();
	perf_send_map(perf, "/bin/program", 0x400000, 0x1000, 0);
	perf_send_trace(perf, 0, short_trace(main_address()), RAW_FORMAT);
	perf_save(perf, "p");
	EXPECT_REFUSAL(0, "no build ID was recorded for /bin/program", DECODE "--symfs . p");
}

CASE(perfs_records_name_the_thread_if_the_kernel_writes_no_id)
{
	use_sample();
	for (int is_system_wide = 0; is_system_wide < 2; is_system_wide++) {
		struct perf_writer *perf = begin_with_ids();

		perf->is_system_wide = is_system_wide;
		perf_send_map(perf, "/program", 0x400000, 0x1000, 0);
		perf_send_trace(perf, 0, short_trace_of(main_address(), 0), RAW_FORMAT);
		perf_save(perf, is_system_wide ? "system" : "command");
	}
	EXPECT_HAS(sh(DECODE "--symfs . --format calls --tid 77 command"), "main");
	EXPECT_REFUSAL(1, "CONFIG_PID_IN_CONTEXTIDR", DECODE "--symfs . system");
}

CASE(trace_from_silicon_decodes_in_every_version_of_the_metadata)
{
	static const char *const names[] = { "TC2", "Snowball", "juno_r1_1", "ts_marker" };

	NEEDS_CAPTURES();
	for (size_t i = 0; i < 3 * ARRAY_SIZE(names); i++) {
		const struct capture *capture = open_capture(format(CAPTURES "/%s", names[i / 3]));
		const struct trace_buffer *buffer = capture->sources.at[0].buffer;
		struct perf_writer perf = {};

		perf_send_units(&perf, capture, i % 3);
		perf_send_trace(&perf, 0, buffer->bytes, buffer->framed ? 0 : RAW_FORMAT);
		perf_save(&perf, "p");
		list_for_each(source, &capture->sources)
			EXPECT_HAS(sh(RANGES "%s --id %u p | sha256sum", save_code(&capture->code),
				      source_trace_id(source)),
				   expected_hash(names[i / 3], source_trace_id(source)));
	}
}

CASE(cpus_on_different_sinks_may_have_one_trace_id)
{
	struct capture capture = *open_capture(IMPORTED);
	struct trace_source unit = capture.sources.at[0];
	struct bytes trace = sample_trace();
	struct perf_writer perf = {};
	const char *summary;

	/* CPU 2 never traces, and the metadata gives it the same ID. */
	list_append(&capture.sources, unit);
	list_append(&capture.sources, unit);
	perf_send_units(&perf, &capture, 2);
	perf_send_trace_id(&perf, 0, source_trace_id(&unit), 0xa);
	perf_send_trace_id(&perf, 1, source_trace_id(&unit), 0xb);
	perf_send_trace(&perf, 0, trace, 0);
	perf_send_trace(&perf, 1, trace, 0);
	perf_send_trace(&perf, 1, trace, 0);
	perf_save(&perf, "p");
	summary = sh(DECODE FOR_ALL "p");
	EXPECT_EQ(53360, number_after(strstr(summary, "CPU 0"), "): "));
	EXPECT_EQ(2 * 53360, number_after(strstr(summary, "CPU 1") ?: "): 0", "): "));
	EXPECT_LACKS(summary, "CPU 2");
}

CASE(the_decoder_starts_afresh_in_each_fragment)
{
	struct perf_writer *perf = begin_like_sample("/a"), *first = begin_like_sample("/a"),
			   *second = begin_like_sample("/a");
	struct bytes trace = sample_trace();
	const size_t cut = 100 * FRAME_SIZE;
	const char *apart;

	perf_send_trace(first, 0, bytes_at(trace, 0, cut), 0);
	perf_save(first, "first");
	perf_send_trace(second, 0, bytes_at(trace, cut, trace.size), 0);
	perf_save(second, "second");
	/* One copy holds both writes. */
	perf_send_write(perf, 0, 0, cut, 0);
	perf_send_write(perf, 0, cut, trace.size - cut, PERF_AUX_FLAG_TRUNCATED);
	perf_send_copy(perf, 0, 0, trace);
	perf_save(perf, "p");

	apart = sh("{ " RANGES FOR_ALL "first; " RANGES FOR_ALL "second; } | cksum");
	EXPECT_STRNE(apart, sh(RANGES IMPORTED " | cksum"));
	EXPECT_STREQ(apart, sh(RANGES FOR_ALL "p | cksum"));
	EXPECT_STREQ(apart, sh(RANGES FOR_ALL "--decoder opencsd p | cksum"));
	EXPECT_STREQ(apart, sh("etmctl import p -o c; " RANGES FOR_ALL "c | cksum"));
	EXPECT_HAS(sh(DECODE FOR_ALL "--format folded c"), "[unknown]");
	EXPECT_HAS(sh(DECODE FOR_ALL "c"), "trace was lost 1 time when perf's buffer");
	EXPECT_LACKS(sh(DECODE FOR_ALL "c"), "overflow");
}

CASE(a_loss_shows_on_the_cpu_where_the_thread_goes_on)
{
	struct perf_writer perf = { .is_per_thread = true };
	struct capture capture = {};

	use_sample();
	fake_source(&capture, PROTOCOL_ETE, 0, NULL);
	fake_source(&capture, PROTOCOL_ETE, 0, NULL);
	perf_send_units(&perf, &capture, 2);
	perf_send_map(&perf, "/program", 0x400000, 0x1000, 0);
	perf_send_trace(&perf, 1, short_trace(main_address()),
			RAW_FORMAT | PERF_AUX_FLAG_COLLISION);
	perf_send_trace(&perf, 0, short_trace(main_address()), RAW_FORMAT);
	perf_save(&perf, "p");
	EXPECT_STREQ("CPU 1\nCPU 0\ntrace lost",
		     sh(DECODE "--symfs . --format instructions p | grep -oE 'CPU .|trace lost'"));
}

CASE(threads_decode_fragments_as_one_does)
{
	struct perf_writer *perf = begin_like_sample("/a");
	struct bytes trace = sample_trace();
	unsigned int seed = 1;

	for (int i = 0; i < 200; i++)
		perf_send_trace(perf, 0,
				bytes_at(trace,
					 (u64)seeded(&seed, 2) * seeded(&seed, 400) * FRAME_SIZE,
					 trace.size),
				seeded(&seed, 2));
	perf_save(perf, "p");
	EXPECT_STREQ(sh(DECODE FOR_ALL "--format events -j 1 p | cksum"),
		     sh(DECODE FOR_ALL "--format events -j 3 p | cksum"));
	EXPECT_STREQ(sh(DECODE FOR_ALL "-j 1 p"), sh(DECODE FOR_ALL "-j 3 p"));
}

CASE(lost_records_and_lost_trace_are_reported)
{
	struct perf_writer *perf = begin_like_sample("/a");
	struct bytes trace = sample_trace();
	const char *summary;

	/* The first has lost its record, and the second was never copied. */
	perf_send_lost(perf, 5);
	perf_send_copy(perf, 0, 0, trace);
	perf_send_write(perf, 0, trace.size, 4096, 0);
	perf->heads[0] = trace.size + 4096;
	perf_send_trace(perf, 0, trace, 0);
	perf_save(perf, "p");
	summary = sh(DECODE FOR_ALL "p");
	EXPECT_EQ(2 * 53360, number_after(strstr(summary, "CPU 0"), "): "));
	EXPECT_HAS(summary, "perf lost 5 records");
	EXPECT_HAS(summary, "4096 bytes of trace that the kernel wrote are not in the file");
}

CASE(simpleperfs_records_and_features_are_read)
{
	struct perf_writer *perf = begin_with_ids(), maps = {};
	const char *path = "/data/app/base.apk!/lib/arm64-v8a/libbare.so";

	use_sample();
	perf_send_map(&maps, path, 0x7000000, 0x1000, 0);
	perf->first_maps = maps.records;
	perf_pack(&perf->first_maps);
	perf_list_build_id(perf, path, BARE_ID);
	perf_send_long(perf, 100000);
	perf_pack(&perf->records);
	perf->packs_trace = true;
	perf->time = maps.time;
	perf_send_trace(perf, 0, short_trace(main_address() - 0x400000 + 0x7000000), RAW_FORMAT);
	perf_save(perf, "p");

	sh("mkdir -p binary_cache/a; cp program binary_cache/a/b;"
	   "printf '0x12=c\\r0x" BARE_ID "=a/b\\r\\n' > binary_cache/build_id_list");
	EXPECT_HAS(sh(DECODE "--symfs binary_cache --format calls p"), "main");
}

CASE(a_file_without_trace_says_so)
{
	struct perf_writer empty = {};

	perf_send_map(&empty, "/a", 0x400000, 0x1000, 0);
	perf_save(&empty, "samples");
	EXPECT_REFUSAL(1, "samples has no CoreSight trace; record with -e cs_etm//",
		       DECODE "samples");
	perf_save(begin_with_ids(), "idle");
	EXPECT_REFUSAL(1, "was recorded with cs_etm, but holds no trace", DECODE "idle");
	EXPECT_REFUSAL(1, "standard input is empty", DECODE "- < /dev/null");
	EXPECT_REFUSAL(1, "standard input is not a perf.data", "echo a | " DECODE "-");
	EXPECT_REFUSAL(1, "big-endian", "printf 2ELIFREP > big; " DECODE "big");
}

CASE(what_is_whole_in_a_file_that_is_cut_short_decodes)
{
	struct bytes file = file_bytes(SAMPLES "/perf.data");
	struct result part;
	u64 most = 0;

	for (size_t size = strlen(PERF_MAGIC); size < file.size; size += 7) {
		struct capture capture;

		if (perf_parse("p", bytes_at(file, 0, size), &capture)) {
			EXPECT_EQ(0, most);
			EXPECT_HAS(error_text(), "copy it again");
			continue;
		}
		EXPECT_NE(NULL, capture.cut_short);
		EXPECT_LE(most, buffer_size(capture.sources.at[0].buffer));
		most = buffer_size(capture.sources.at[0].buffer);
	}
	EXPECT_EQ(sample_trace().size, most);

	use_sample();
	part = run("head -c 9000 perf.data > p; " RANGES "--image program p");
	EXPECT_HAS(part.err, "cut short: p has ");
	EXPECT_LT(50000, strlen(part.out));
	EXPECT_TRUE(starts_with(sh(RANGES IMPORTED), part.out));
}

/* Every count in the output of @command, doubled. */
static const char *doubled(const char *command, const char *pattern)
{
	return sh("%s | perl -pe 's/%s/2 * $&/e' | sort", command, pattern);
}

CASE(profiles_of_several_inputs_add_up)
{
	static const char *const formats[][2] = {
		{ "autofdo --binary program", ":\\K\\d+$" },
		{ "bolt --binary program", "^\\S+ \\S+ \\S+ \\K\\d+" },
		{ "folded --image program", " \\K\\d+$" },
	};
	struct result result;

	use_sample();
	for (size_t i = 0; i < ARRAY_SIZE(formats); i++) {
		const char *twice = doubled(format(DECODE "--format %s perf.data", formats[i][0]),
					    formats[i][1]);

		EXPECT_LT(200, strlen(twice));
		EXPECT_STREQ(twice,
			     sh(DECODE "--format %s perf.data " IMPORTED " | sort", formats[i][0]));
	}

	/* The second has another build. */
	result = run(DECODE "--format bolt --binary program perf.data " SAMPLES "/capture-v3");
	EXPECT_STREQ(sh(DECODE "--format bolt --binary program perf.data"), result.out);
	EXPECT_HAS(result.err, "capture-v3 adds nothing: program is not among");
	EXPECT_REFUSAL(1, "nowhere is not a capture",
		       DECODE "--format folded -o out " IMPORTED " nowhere");
	EXPECT_NE(0, access("out", F_OK));
	EXPECT_REFUSAL(2, "only the formats autofdo", DECODE "perf.data perf.data");
}

CASE(an_empty_profile_is_an_error_that_says_why)
{
	struct perf_writer *perf = begin_with_ids();

	use_sample();
	EXPECT_REFUSAL(1,
		       "is not the build that was traced; use that one, whose build ID is " BARE_ID,
		       DECODE "--format autofdo --binary other/bare perf.data");
	EXPECT_REFUSAL(1, "none of the 2 inputs adds anything",
		       DECODE "--format autofdo --binary other/bare perf.data perf.data");
	EXPECT_REFUSAL(1, "is not among the capture's programs",
		       DECODE "--format autofdo --binary $WORKLOADS/flow perf.data");

	perf_send_map(perf, "/a", 0x400000, 0x1000, 0);
	perf_list_build_id(perf, "/a", BARE_ID);
	perf_send_map(perf, "/bare", 0x500000, 0x1000, 0);
	perf_send_trace(perf, 0, short_trace(main_address()), RAW_FORMAT);
	perf_save(perf, "p");
	EXPECT_REFUSAL(1, "none of other/bare is in the trace",
		       DECODE "--format bolt --image program --binary other/bare p");
}

/* Linked for KERNEL, and run 0x200000 higher. */
static void build_kernel(const char *name, const char *first)
{
	sh("printf '.globl _stext; .type _stext, %%%%function; _stext: %s; b work; nop\\n"
	   ".type work, %%%%function; work: ret\\n' > k.S;"
	   "aarch64-linux-gnu-gcc -nostdlib -static -Wl,-Ttext=0x%llx,-e_stext,--build-id -o %s k.S",
	   first, KERNEL, name);
}

CASE(a_vmlinux_gives_a_profile_of_the_kernel_as_it_was_linked)
{
	const char *profile = "1\nffff800080010000-ffff800080010004:1\n0";
	struct perf_writer *perf = begin_with_ids();
	const u64 loaded = KERNEL + 0x200000;

	use_sample();
	build_kernel("vmlinux", "nop");
	build_kernel("other/vmlinux", "nop; nop");
	perf_send_map(perf, "[kernel.kallsyms]_stext", loaded, 0x1000, loaded);
	perf_list_build_id(perf, "[kernel.kallsyms]",
			   sh("readelf -n vmlinux | grep -oP 'ID: \\K.*'"));
	perf_send_trace(perf, 0, short_trace(loaded), RAW_FORMAT);
	perf_save(perf, "p");
	EXPECT_REFUSAL(1, "give its vmlinux with --image", DECODE "p");
	EXPECT_STREQ(profile, sh(DECODE "--format autofdo --binary vmlinux p"));
	EXPECT_REFUSAL(1, "is not the build", DECODE "--format autofdo --binary other/vmlinux p");

	/* In memory, the first instruction has been patched into a branch. */
	build_kernel("patched", "b work");
	sh("mkdir -p d/kcore_dir; mv p d/data;"
	   "aarch64-linux-gnu-objcopy -j .text --change-addresses 0x200000 patched d/kcore_dir/kcore;"
	   "printf '%llx T _stext\\n%llx t work\\n' > d/kcore_dir/kallsyms",
	   loaded, loaded + 12);
	EXPECT_STREQ("1\nffff800080010000-ffff800080010000:1\n0",
		     sh(DECODE "--format autofdo --binary vmlinux d"));
	EXPECT_REFUSAL(1, "not the build of the kernel",
		       DECODE "--format autofdo --binary other/vmlinux d");
}

TEST_HARNESS_MAIN
