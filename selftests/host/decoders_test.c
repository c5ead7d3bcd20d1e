// SPDX-License-Identifier: GPL-2.0
/* Our decoder against libopencsd, against what really ran, and against itself on more threads. */
#include <sys/mman.h>

#include "decode/opencsd/opencsd.h"
#include "decode/decoder.h"
#include "decode/parallel/parallel.h"
#include "decoding/fake.h"
#include "lib/host-test.h"
#include "lib/shared-captures.h"

#define IDS	   (CONFIGR_CID | CONFIGR_VMID)
#define EVERYTHING (IDS | CONFIGR_TS | CONFIGR_CCI | CONFIGR_RS)
#define KiB	   1024UL

#define EXPECT_SAME_EVENTS(a, b, ...)                  \
	do {                                           \
		struct digest left = (a), right = (b); \
		EXPECT_EQ(left.count, right.count)     \
		TH_LOG(__VA_ARGS__);                   \
		EXPECT_EQ(left.of_all, right.of_all)   \
		TH_LOG(__VA_ARGS__);                   \
	} while (0)

static struct decode_job *job_in(const char *dir)
{
	struct capture *capture = alloc(sizeof(*capture));

	if (capture_read(dir, capture))
		fail_case("%s", error_text());
	return job_for(capture);
}

static struct decode_job *job_of(struct bytes bytes, enum protocol protocol, u64 config)
{
	struct capture *capture = alloc(sizeof(*capture));

	walk_add_code(capture);
	fake_source(capture, protocol, config, fake_buffer(bytes, false));
	return job_for(capture);
}

static u64 total(const struct decode_job *job, enum event_type type)
{
	u64 count = 0;

	list_for_each(stats, &job->sources)
		count += stats->count[type];
	return count;
}

CASE(the_decoders_agree_on_every_shared_capture)
{
	struct strings folders;
	int ours = 0;

	NEEDS_CAPTURES();
	folders = split(sh("dirname " CAPTURES "/*/snapshot.ini"), "\n");
	list_for_each(folder, &folders) {
		struct decode_job *job = job_in(*folder);
		struct digest theirs, own;

		if (native_decoder.unsupported(job->capture->sources.at))
			continue;
		ours++;
		theirs = digest_of(job, &opencsd_decoder, 1);
		own = digest_of(job, &native_decoder, 2);
		/* Only ours says that speculation was left unresolved, with an event and a gap. */
		if (total(job, EVENT_UNCOMMITTED)) {
			EXPECT_EQ(theirs.of_ranges, own.of_ranges);
			EXPECT_EQ(theirs.count + 2 * total(job, EVENT_UNCOMMITTED), own.count);
		} else {
			EXPECT_SAME_EVENTS(theirs, own, "%s", *folder);
		}
	}
	EXPECT_LE(11, ours);
}

static const struct board_run {
	const char *name, *options;
	enum event_type shows;
} board_runs[] = {
	{ "processes", "--user -- sh -c 'churn 1 | cat'", EVENT_TIMESTAMP },
	{ "stack", "--return-stack --cycles -- workload naps 3", EVENT_CYCLES },
	{ "broadcast", "--user --branch-broadcast $vmid --sync 256 --event fib -- workload fib 12",
	  EVENT_UNIT },
	{ "overflow",
	  "--user -C 0 --no-timestamps -- sh -c 'vboard-set 0 overflow 9; workload fib 5'",
	  EVENT_OVERFLOW },
};

/* Into a folder named after @board. */
static void record_board_runs(const char *board, const char *vmid)
{
	const char *script = format("PATH=$PATH:/usr/libexec/etmctl vmid=%s; cd /tmp", vmid);

	for (const struct board_run *run = board_runs; run < board_runs + ARRAY_SIZE(board_runs);
	     run++)
		script = format("%s; etmctl record -o %s %s; cp -r %s /mnt", script, run->name,
				run->options, run->name);
	sh("mkdir %s", board);
	write_file(format("%s/script", board), script);
	sh("$TOP/tools/vboard/run --board %s --timeout 400 --share %s -- sh -e /mnt/script", board,
	   board);
}

CASE(the_decoders_agree_on_each_feature_from_the_board)
{
	record_board_runs("a53", "--vmid");
	/* There the VMID is always on, as the thread ID. */
	record_board_runs("ete", "");

	for (size_t i = 0; i < 2 * ARRAY_SIZE(board_runs); i++) {
		const struct board_run *run = &board_runs[i / 2];
		const char *dir = format("%s/%s", i % 2 ? "ete" : "a53", run->name);
		struct decode_job *job = job_in(dir);

		job->wants_times = true;
		EXPECT_SAME_EVENTS(digest_of(job, &opencsd_decoder, 1),
				   digest_of(job, &native_decoder, 2), "%s", dir);
		EXPECT_LT(1000, total(job, EVENT_RANGE));
		EXPECT_LT(0, total(job, EVENT_EXCEPTION));
		EXPECT_LT(0, total(job, run->shows))
		TH_LOG("%s", dir);
		EXPECT_EQ(0, total(job, EVENT_BAD_PACKET));
	}
}

CASE(both_follow_generated_runs_with_every_mix_of_features)
{
	static const u64 features[] = { CONFIGR_TS, CONFIGR_CCI, CONFIGR_RS, CONFIGR_BB };

	for (unsigned int seed = 0; seed < 2 * BIT(ARRAY_SIZE(features)); seed++) {
		struct walk_plan plan = {
			.seed = seed,
			.protocol = seed % 2 ? PROTOCOL_ETE : PROTOCOL_ETM4,
			.config = IDS,
			.size = 40 * KiB,
			.sync_period = 256 << seed % 5,
		};
		struct decode_job *job;
		struct digest ours;
		u64 ranges = 0;

		for (size_t i = 0; i < ARRAY_SIZE(features); i++)
			plan.config |= seed / 2 & BIT(i) ? features[i] : 0;
		job = job_of(walk(&plan, &ranges), plan.protocol, plan.config);
		ours = digest_of(job, &native_decoder, 1);
		EXPECT_EQ(ranges, ours.of_ranges)
		TH_LOG("seed %u", seed);
		EXPECT_LT(0, total(job, EVENT_OVERFLOW));
		EXPECT_LT(0, total(job, EVENT_NO_CODE));
		EXPECT_SAME_EVENTS(digest_of(job, &opencsd_decoder, 1), ours, "seed %u", seed);
	}
}

CASE(sources_that_share_a_buffer_come_out_whole)
{
	struct capture capture = {};
	struct trace_buffer *buffer;
	struct bytes streams[3];
	u64 ranges = 0;

	walk_add_code(&capture);
	for (unsigned int i = 0; i < ARRAY_SIZE(streams); i++)
		streams[i] = walk(&(struct walk_plan){ .seed = i,
						       .protocol = PROTOCOL_ETM4,
						       .config = EVERYTHING,
						       .size = 150 * KiB,
						       .sync_period = 4096 },
				  &ranges);
	buffer = fake_buffer(in_frames(streams, ARRAY_SIZE(streams), 1), true);
	for (size_t i = 0; i < ARRAY_SIZE(streams); i++)
		fake_source(&capture, PROTOCOL_ETM4, EVERYTHING, buffer);
	EXPECT_EQ(ranges, digest_of(job_for(&capture), &native_decoder, 3).of_ranges);
}

static struct bytes damaged(struct bytes bytes, unsigned int seed, unsigned int places)
{
	u8 *data = memcpy(alloc(bytes.size), bytes.data, bytes.size);

	while (places--)
		data[seeded(&seed, bytes.size)] = seeded(&seed, 256);
	return (struct bytes){ .data = data, .size = bytes.size };
}

/* Sync points are from 256 bytes apart to further than a thread's share. */
CASE(more_threads_give_the_same_events)
{
	for (unsigned int seed = 0; seed < 6; seed++) {
		struct walk_plan plan = {
			.seed = seed,
			.protocol = PROTOCOL_ETM4,
			.config = EVERYTHING,
			.size = 600 * KiB,
			.sync_period = 256 << 2 * seed,
		};
		u64 ranges = 0;
		struct bytes trace = walk(&plan, &ranges);
		struct decode_job *job = job_of(seed % 2 ? damaged(trace, seed, 20) : trace,
						plan.protocol, plan.config);

		EXPECT_SAME_EVENTS(digest_of(job, NULL, 1), digest_of(job, NULL, 2 + seed),
				   "seed %u", seed);
	}
}

/* A sum over each range with the one before it at its level, which no order can change. */
struct sum {
	struct consumer consumer;
	struct event last[2];
	u64 total;
	u64 tallies;
};

static int take_sum(struct consumer *self, const struct event *event)
{
	struct sum *sum = (struct sum *)self;
	struct event *last = &sum->last[event->context.level % 2];
	bool is_tally = event->type == EVENT_TALLY;
	const struct event *before = is_tally ? event : last;
	u64 digest = (size_t)event->context.space + event->context.thread;

	digest_range(&digest, before->from, event->start, before->ending);
	digest_range(&digest, event->end, 0, FALLS_THROUGH);
	if (is_tally || event->type == EVENT_RANGE)
		sum->total += digest * (is_tally ? event->value : 1);
	if (event->type == EVENT_RANGE || event->type == EVENT_BRANCH)
		*last = (struct event){ .ending = event->ending,
					.from = event->end ?: event->from };
	sum->tallies += is_tally;
	return 0;
}

CASE(tallies_add_up_to_the_ranges)
{
	for (unsigned int seed = 0; seed < 4; seed++) {
		/* Small traces get a cache that fills, and large ones get threads. */
		struct walk_plan plan = {
			.seed = seed,
			.protocol = seed % 2 ? PROTOCOL_ETE : PROTOCOL_ETM4,
			.config = seed % 3 ? IDS : EVERYTHING,
			.size = (seed < 2 ? 4 : 2100) * KiB,
			.sync_period = 4096,
		};
		struct decode_job *job = job_of(walk(&plan, &(u64){ 0 }), plan.protocol,
						plan.config);
		struct sum plain = { .consumer = { .take = take_sum } }, tallied = plain;
		struct source_stats stats;

		if (seed % 2)
			list_append(&job->threads, WALK_TID);
		job->jobs = 3;
		ASSERT_EQ(0, decode(job, &plain.consumer));
		stats = job->sources.at[0];
		job->detail = TALLIES;
		ASSERT_EQ(0, decode(job, &tallied.consumer));
		EXPECT_EQ(0, plain.tallies);
		EXPECT_LT(100, tallied.tallies);
		EXPECT_EQ(plain.total, tallied.total);
		EXPECT_EQ(stats.instructions, job->sources.at[0].instructions);
		EXPECT_EQ(stats.count[EVENT_RANGE], job->sources.at[0].count[EVENT_RANGE]);
	}
}

/* Which chunks get written depends on the scheduler, so this writes them all. */
static struct digest digest_by_chunks(const struct decode_job *job, u64 *redone)
{
	struct native *native = alloc(sizeof(*native)), fresh;
	const struct trace_source *source = job->capture->sources.at;
	struct chunk *chunk = chunk_create(64 * KiB);
	struct emitter emitter;
	struct digest digest;
	struct stream stream;

	digest_init(&digest);
	emitter_init(&emitter, job->capture, source, &digest.consumer);
	native_init(native, &emitter, blocks_create(1024 * KiB, EACH_RANGE));
	fresh = *native;
	stream_open(&stream, source->buffer, 0);
	while (chunk_read(chunk, &stream, 64 * KiB)) {
		chunk_decode(chunk, &fresh, native->blocks);
		*redone += !chunk_use(chunk, native);
	}
	return digest;
}

CASE(a_workers_chunk_is_used_only_if_it_began_in_the_right_state)
{
	static const u32 loop[] = { B_NE(0), B_NE(-1) };
	struct walk_plan plan = {
		.seed = 1,
		.protocol = PROTOCOL_ETM4,
		.config = EVERYTHING,
		.size = 300 * KiB,
		.sync_period = 4096,
	};
	struct capture capture = {};
	struct writer writer = {};
	struct decode_job *job;
	u64 ranges = 0, redone = 0;

	job = job_of(walk(&plan, &ranges), plan.protocol, plan.config);
	EXPECT_SAME_EVENTS(digest_of(job, &native_decoder, 1), digest_by_chunks(job, &redone),
			   "walk");
	EXPECT_GE(1, redone);

	/* It has more events than a chunk can hold, and sync points that no context follows. */
	for (int i = 0; i < 40; i++) {
		send_sync(&writer);
		if (i < 20)
			send_context(&writer, 0x1000, 0, 1);
		for (int j = 0; j < 4096; j++)
			send_bytes(&writer, 0xd4);
	}
	space_add_program(&capture.shared, fake_program(0x1000, loop, ARRAY_SIZE(loop)), 0);
	fake_source(&capture, PROTOCOL_ETM4, IDS, fake_buffer(writer_bytes(&writer), false));
	job = job_for(&capture);
	redone = 0;
	EXPECT_SAME_EVENTS(digest_of(job, &native_decoder, 1), digest_by_chunks(job, &redone),
			   "loop");
	EXPECT_EQ(40 * 4096 * 24, total(job, EVENT_RANGE));
	EXPECT_EQ(1, redone);
}

struct tail {
	struct consumer consumer;
	u64 ranges;
};

#define TAIL_MARK 0x5a5a5a5a

/* Starts afresh at the timestamp TAIL_MARK. */
static int take_tail(struct consumer *self, const struct event *event)
{
	struct tail *tail = (struct tail *)self;

	if (event->type == EVENT_TIMESTAMP && event->value == TAIL_MARK)
		tail->ranges = 0;
	if (event->type == EVENT_RANGE)
		digest_range(&tail->ranges, event->start, event->end, event->ending);
	return 0;
}

CASE(after_any_damage_what_follows_a_sync_point_is_right)
{
	u64 bad_packets = 0;

	for (unsigned int seed = 0; seed < 60; seed++) {
		struct walk_plan plan = {
			.seed = seed,
			.protocol = seed % 2 ? PROTOCOL_ETE : PROTOCOL_ETM4,
			.config = EVERYTHING,
			.size = 6 * KiB,
			.sync_period = 512,
		};
		struct bytes before = damaged(walk(&plan, &(u64){ 0 }), seed, 1 + seed), after;
		size_t skip = seeded(&plan.seed, 100), cut = seeded(&plan.seed, 100);
		struct writer writer = {};
		struct decode_job *job;
		u64 ranges = 0;

		after = walk(&plan, &ranges);
		send_raw(&writer, before.data + skip, before.size - skip - cut);
		for (int i = 0; i < 3; i++) {
			send_sync(&writer);
			send_overflow(&writer);
		}
		send_sync(&writer);
		send_timestamp(&writer, TAIL_MARK);
		send_raw(&writer, after.data, after.size);

		job = job_of(writer_bytes(&writer), plan.protocol, plan.config);
		for (int library = 0; library <= 1; library++) {
			struct tail tail = { .consumer = { .take = take_tail } };

			job->decoder = library ? &opencsd_decoder : NULL;
			ASSERT_EQ(0, decode(job, &tail.consumer));
			EXPECT_EQ(ranges, tail.ranges)
			TH_LOG("seed %u, libopencsd %d", seed, library);
			bad_packets += total(job, EVENT_BAD_PACKET);
		}
	}
	EXPECT_LT(200, bad_packets);
}

CASE(damage_to_the_protocols_that_only_libopencsd_knows_is_survived)
{
	static const char *const names[] = { "Snowball", "TC2", "ete_spec_1" };

	NEEDS_CAPTURES();
	for (size_t i = 0; i < ARRAY_SIZE(names); i++) {
		struct decode_job *job = job_in(sh("echo " CAPTURES "/%s", names[i]));
		struct trace_buffer *buffer = job->capture->sources.at[0].buffer;
		const struct bytes whole = buffer->bytes;
		u64 ranges = 0;

		for (unsigned int seed = 0; seed < 20; seed++) {
			buffer->bytes = damaged(whole, seed, 1 + whole.size / 100);
			digest_of(job, NULL, 1);
			ranges += total(job, EVENT_RANGE);
		}
		EXPECT_LT(100, ranges)
		TH_LOG("%s", names[i]);
	}
}

/* Whole packets of the kinds that speculation uses, in an order that no unit would send. */
static struct bytes jumble(unsigned int seed)
{
	static const u8 single[] = { 0x04, 0x07, 0x0a, 0x0b, 0x10, 0x30, 0x30,
				     0x31, 0x34, 0x35, 0x38, 0x3b, 0x71, 0x80,
				     0x88, 0x90, 0x90, 0xb0, 0xf6, 0xf7, 0xff };
	static const u8 counted[] = { 0x02, 0x2d, 0x2d, 0x2e, 0x2f, 0x95, 0xac };
	struct writer writer = {};

	for (int i = 0; i < 20000; i++) {
		unsigned int kind = seeded(&seed, 32);

		if (kind < 3)
			send_sync(&writer);
		if (kind < 2)
			send_context(&writer, WALK_USER, 0, WALK_TID);
		else if (kind < 4)
			send_exception(&writer, EXCEPTION_IRQ, WALK_USER, false);
		else if (kind < 11)
			send_bytes(&writer, counted[seeded(&seed, sizeof(counted))],
				   seeded(&seed, 3));
		else
			send_bytes(&writer, single[seeded(&seed, sizeof(single))]);
	}
	return writer_bytes(&writer);
}

CASE(both_decoders_survive_nonsense_from_a_unit_that_speculates)
{
	/* Few seeds cancel a source address at full depth, as 843 does. */
	for (unsigned int seed = 830; seed < 854; seed++) {
		struct capture capture = {};
		struct trace_source *source;
		struct decode_job *job;

		walk_add_code(&capture);
		source = fake_source(&capture, seed % 2 ? PROTOCOL_ETE : PROTOCOL_ETM4,
				     EVERYTHING | (seed & 2 ? CONFIGR_QE : 0),
				     fake_buffer(jumble(seed), false));
		list_append(&source->registers,
			    (struct named_value){ .name = "TRCIDR8", .value = seed % 3 ? 255 : 2 });
		job = job_for(&capture);
		digest_of(job, &native_decoder, 1);
		EXPECT_LT(100, total(job, EVENT_BAD_PACKET));
		digest_of(job, &opencsd_decoder, 1);
		EXPECT_LT(100, total(job, EVENT_BAD_PACKET));
		EXPECT_LT(10, total(job, EVENT_RANGE));
	}
}

CASE(trace_cut_at_any_byte_decodes_alike_and_is_not_called_bad)
{
	struct walk_plan plan = {
		.seed = 3,
		.protocol = PROTOCOL_ETM4,
		.config = EVERYTHING,
		.size = 300,
		.sync_period = 256,
	};
	struct bytes trace = walk(&plan, &(u64){ 0 });

	for (size_t size = 0; size <= trace.size; size++) {
		struct decode_job *job = job_of((struct bytes){ .data = trace.data, .size = size },
						plan.protocol, plan.config);
		struct digest ours = digest_of(job, &native_decoder, 1);

		EXPECT_EQ(0, total(job, EVENT_BAD_PACKET));
		EXPECT_EQ(digest_of(job, &opencsd_decoder, 1).of_ranges, ours.of_ranges)
		TH_LOG("%zu bytes", size);
	}
}

CASE(libopencsd_takes_over_at_aarch32_code)
{
	/* In A32: nop; bne to it. */
	static const u32 a32[] = { 0xe320f000, 0x1afffffd };
	struct walk_plan plan = {
		.seed = 1,
		.protocol = PROTOCOL_ETM4,
		.config = IDS | CONFIGR_TS,
		.size = 300 * KiB,
		.sync_period = 4096,
	};
	struct bytes a64 = walk(&plan, &(u64){ 0 });
	struct capture capture = {};
	struct writer writer = {};
	struct decode_job *job;
	struct digest digest;
	u64 instructions;

	walk_add_code(&capture);
	space_add_program(&capture.shared, fake_program(0x10000, a32, ARRAY_SIZE(a32)), 0);
	send_raw(&writer, a64.data, a64.size);
	send_bytes(&writer, 0x04, 0x02, 0x01, 0x85, 0, 0, 1, 0, 0, 0, 0, 0, 0x20);
	send_atoms(&writer, "EEN");
	send_raw(&writer, a64.data, a64.size);
	fake_source(&capture, plan.protocol, plan.config,
		    fake_buffer(writer_bytes(&writer), false));

	job = job_of(a64, plan.protocol, plan.config);
	digest_of(job, &native_decoder, 1);
	instructions = job->sources.at[0].instructions;
	job = job_for(&capture);
	digest = digest_of(job, &opencsd_decoder, 1);
	EXPECT_SAME_EVENTS(digest, digest_of(job, NULL, 1), "one thread");
	EXPECT_SAME_EVENTS(digest, digest_of(job, NULL, 2), "two threads");
	EXPECT_EQ(2 * instructions + 6, job->sources.at[0].instructions);

	job->decoder = &native_decoder;
	EXPECT_EQ(FAILED, decode(job, &digest.consumer));
	EXPECT_HAS(error_text(), "has AArch32 code, which only libopencsd decodes");
}

/* libopencsd 1.3.3 gets these wrong, so they are held against the architecture alone. */
CASE(newer_branches_and_returns_before_a_source_address_are_followed)
{
	/* bl +3; bc.ne +3; nop; retaasppc; cbgt +2; nop; ret */
	static const u32 code[] = { 0x94000003, 0x54000071, NOP, 0x5500001f, 0x74000040, NOP, RET };
	struct capture capture = {};
	struct writer writer = {};
	u64 ranges = 0;

	send_sync(&writer);
	send_context(&writer, 0x1000, 0, 1);
	send_atoms(&writer, "EE");
	send_source_address(&writer, 0x1004);
	send_atoms(&writer, "EE");
	digest_range(&ranges, 0x1000, 0x1004, CALLS);
	digest_range(&ranges, 0x100c, 0x1010, RETURNS);
	digest_range(&ranges, 0x1004, 0x1008, JUMPS);
	digest_range(&ranges, 0x1010, 0x1014, JUMPS);
	digest_range(&ranges, 0x1018, 0x101c, RETURNS);
	space_add_program(&capture.shared, fake_program(0x1000, code, ARRAY_SIZE(code)), 0);
	fake_source(&capture, PROTOCOL_ETE, IDS | CONFIGR_RS,
		    fake_buffer(writer_bytes(&writer), false));
	EXPECT_EQ(ranges, digest_of(job_for(&capture), &native_decoder, 1).of_ranges);
}

/* @size bytes with no sync point, which take little memory, and then @trace. */
static struct bytes after_filler(size_t size, struct bytes trace)
{
	const size_t tile = 2048 * KiB;
	u8 *all = mmap(NULL, size + tile, PROT_READ | PROT_WRITE,
		       MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
	int fd __close_fd = memfd_create("filler", 0);

	if (all == MAP_FAILED || write(fd, memset(all, 0xff, tile), tile) != tile)
		fail_case("cannot map the filler: %m");
	for (size_t at = 0; at < size; at += tile)
		if (mmap(all + at, tile, PROT_READ, MAP_SHARED | MAP_FIXED, fd, 0) == MAP_FAILED)
			fail_case("cannot map the filler: %m");
	memcpy(all + size, trace.data, trace.size);
	return (struct bytes){ .data = all, .size = size + trace.size };
}

CASE(a_stream_can_be_longer_than_4_gib)
{
	struct walk_plan plan = {
		.seed = 1,
		.protocol = PROTOCOL_ETM4,
		.config = EVERYTHING,
		.size = 200 * KiB,
		.sync_period = 4096,
	};
	u64 ranges = 0;
	struct bytes trace = walk(&plan, &ranges);
	struct decode_job *job = job_of(after_filler(BIT(32), trace), plan.protocol, plan.config);
	struct piece piece = {
		.data = (u8 *)trace.data,
		.size = trace.size,
		.reach = trace.size,
		.offset = BIT(32) - 1000,
		.is_last = true,
	};
	struct emitter emitter;
	struct opencsd opencsd;
	struct digest digest;

	EXPECT_EQ(ranges, digest_of(job, &native_decoder, 1).of_ranges);
	EXPECT_EQ(BIT(32) + trace.size, job->sources.at[0].bytes);

	/* libopencsd would take minutes to get there. Its index wraps within this piece. */
	digest_init(&digest);
	emitter_init(&emitter, job->capture, job->capture->sources.at, &digest.consumer);
	ASSERT_EQ(0, opencsd_init(&opencsd, &emitter, piece.offset) ?:
			     opencsd_decode(&opencsd, &piece));
	tree_destroy(&opencsd.tree);
	EXPECT_EQ(ranges, digest.of_ranges);
}

TEST_HARNESS_MAIN
