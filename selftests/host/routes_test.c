// SPDX-License-Identifier: GPL-2.0
/* The short cuts of a decode, each held against the long way: batches, joins and seeking. */
#include "analysis/stack.h"
#include "decoding/fake.h"
#include "lib/host-test.h"

#define CONFIG	      (CONFIGR_CID | CONFIGR_VMID | CONFIGR_TS)
#define KiB	      1024UL
#define FUNCTION_SIZE 1600
#define NR_MARKS      200

static struct bytes walk_of(unsigned int seed, size_t size)
{
	return walk(&(struct walk_plan){ .seed = seed,
					 .protocol = PROTOCOL_ETM4,
					 .config = CONFIG,
					 .size = size,
					 .sync_period = 1024 },
		    &(u64){ 0 });
}

/* Every fifth is a stub. */
static void add_functions(struct program *program)
{
	const struct segment *segment = program->code.segments.at;

	for (u64 at = 0; at < segment->bytes.size; at += FUNCTION_SIZE)
		list_append(&program->code.symbols,
			    (struct symbol){ .address = segment->address + at,
					     .size = FUNCTION_SIZE,
					     .name = format("f%llu", at),
					     .is_stub = at / FUNCTION_SIZE % 5 == 4 });
}

/* A walk's timestamps begin at BIT(60), and one of them is one nanosecond. */
static struct capture *new_capture(void)
{
	struct capture *capture = alloc(sizeof(*capture));

	capture->clock = (struct clock){ .rate = NS_PER_SECOND, .timestamp = BIT(60) };
	walk_add_code(capture);
	add_functions(capture->shared.mappings.at->program);
	list_for_each(entry, &capture->history.entries)
		if (entry->kind == HISTORY_MAP)
			add_functions(entry->program);
	return capture;
}

/* In one buffer, if there are several. */
static struct capture *capture_of(unsigned int seed, size_t nr_sources, size_t size)
{
	struct capture *capture = new_capture();
	struct trace_buffer *buffer;
	struct bytes streams[3];

	for (size_t i = 0; i < nr_sources; i++)
		streams[i] = walk_of(seed + 100 * i, size);
	buffer = nr_sources > 1 ? fake_buffer(in_frames(streams, nr_sources, 1), true) :
				  fake_buffer(streams[0], false);
	for (size_t i = 0; i < nr_sources; i++)
		fake_source(capture, PROTOCOL_ETM4, CONFIG, buffer);
	return capture;
}

/* Takes batches apart, and keeps only the events from @from to @to. */
struct filter {
	struct consumer consumer;
	struct digest digest;
	u64 from;
	u64 to;
	u64 batched;
	u64 last_time;
};

static int keep_if_inside(struct filter *filter, const struct event *event)
{
	filter->last_time = event->time;
	if (event->time < filter->from || event->time > filter->to)
		return 0;
	return filter->digest.consumer.take(&filter->digest.consumer, event);
}

static int take_apart(struct consumer *self, const struct event *event)
{
	struct filter *filter = (struct filter *)self;

	if (event->type != EVENT_RANGES)
		return keep_if_inside(filter, event);
	filter->batched += event->value;
	for_each_range(range, event) {
		struct event plain = event_of_range(event, range);

		keep_if_inside(filter, &plain);
	}
	return 0;
}

static struct filter filtered(struct decode_job *job, enum detail detail, u64 from, u64 to)
{
	struct filter filter = { .consumer.take = take_apart, .from = from, .to = to };

	digest_init(&filter.digest);
	job->detail = detail;
	job->in_time_order = true;
	if (decode(job, &filter.consumer))
		fail_case("%s", error_text());
	return filter;
}

CASE(batches_have_the_same_ranges_at_the_same_times)
{
	for (unsigned int seed = 0; seed < 6; seed++) {
		struct decode_job *job = job_for(capture_of(seed, 1 + seed % 2, 300 * KiB));
		struct filter plain, batched;

		if (seed >= 3)
			list_append(&job->threads, WALK_TID);
		job->jobs = 1;
		plain = filtered(job, EACH_RANGE, 0, ~0ULL);
		job->jobs = 1 + seed % 3;
		batched = filtered(job, BATCHED_RANGES, 0, ~0ULL);
		EXPECT_EQ(0, plain.batched);
		EXPECT_LT(plain.digest.count / 4, batched.batched);
		EXPECT_EQ(plain.digest.count, batched.digest.count);
		EXPECT_EQ(plain.digest.of_all, batched.digest.of_all)
		TH_LOG("seed %u", seed);
	}
}

/* All that a user of the stacks can see of them. */
struct observer {
	struct stacks stacks;
	u64 digest;
	u64 saved_by_joining;
};

static void observe(struct stacks *stacks, struct stack *stack, struct frame *frame)
{
	u64 *digest = &((struct observer *)stacks)->digest;

	digest_range(digest, frame->function->address, frame->return_address, (int)frame->kind);
	digest_range(digest, stack->time, stack->depth, FALLS_THROUGH);
}

static void observe_time(struct stacks *stacks, struct stack *stack, u64 since)
{
	digest_range(&((struct observer *)stacks)->digest, since, stack->time,
		     (int)stack->activity);
}

static int follow(struct consumer *self, const struct event *event)
{
	struct observer *observer = (struct observer *)self;
	const struct stack *stack = stacks_follow(&observer->stacks, event);

	if (event->type == EVENT_RANGES)
		observer->saved_by_joining += event->from - event->value;
	if (event->type == EVENT_MARK && stack->context.source == event->context.source)
		digest_range(&observer->digest, stack->depth, stack->last_branch.ending == CALLS,
			     FALLS_THROUGH);
	return 0;
}

static struct observer observed(struct decode_job *job, enum detail detail)
{
	struct analysis *analysis = alloc(sizeof(*analysis));
	struct observer observer = { .stacks = { .consumer.take = follow,
						 .analysis = analysis,
						 .entered = observe,
						 .leaving = observe,
						 .spent = observe_time } };

	analysis->job = job;
	job->detail = detail;
	job->in_time_order = true;
	if (decode(job, &observer.stacks.consumer))
		fail_case("%s", error_text());
	stacks_finish(&observer.stacks);
	return observer;
}

static void add_marks(struct capture *capture, u64 until)
{
	for (u64 i = 1; i <= NR_MARKS; i++)
		list_append(&capture->history.entries,
			    (struct history_entry){ .kind = HISTORY_MARK,
						    .time = until / NR_MARKS * i,
						    .pid = WALK_TID,
						    .tid = WALK_TID,
						    .name = "" });
}

CASE(joined_ranges_give_the_same_stacks_at_the_same_times)
{
	for (unsigned int seed = 0; seed < 3; seed++) {
		struct capture *capture = capture_of(seed, 1, 300 * KiB);
		struct observer plain, joined;
		struct decode_job *job;

		add_marks(capture,
			  filtered(job_for(capture_of(seed, 1, 300 * KiB)), EACH_RANGE, 0, 0)
				  .last_time);
		job = job_for(capture);
		job->jobs = 1 + seed;
		plain = observed(job, EACH_RANGE);
		joined = observed(job, JOINED_RANGES);
		EXPECT_LT(10000, joined.saved_by_joining);
		EXPECT_EQ(plain.digest, joined.digest)
		TH_LOG("seed %u", seed);
	}
}

static int refuse(struct consumer *self, const struct event *event)
{
	return event->type == EVENT_RANGES ? fail("the disk is full") : 0;
}

CASE(a_consumers_failure_stops_the_thread_that_decodes_ahead)
{
	struct decode_job *job = job_for(capture_of(0, 1, 1024 * KiB));

	job->detail = BATCHED_RANGES;
	job->jobs = 2;
	EXPECT_EQ(FAILED, decode(job, &(struct consumer){ .take = refuse }));
	EXPECT_STREQ("the disk is full", error_text());
	/* They are counted at the end of the trace. */
	EXPECT_EQ(0, job->sources.at[0].bytes);
}

/* As perf writes them: each is a walk's own stretch, so it may begin inside a packet. */
static void cut_into_fragments(struct trace_buffer *buffer)
{
	const size_t size = 50 * KiB + 3;

	for (size_t at = 0; at < buffer->bytes.size; at += size)
		buffer_add_fragment(buffer,
				    (struct fragment){
					    .bytes = { .data = buffer->bytes.data + at,
						       .size = min_t(size_t, size,
								     buffer->bytes.size - at) },
					    .until = ~0ULL,
				    });
}

CASE(seeking_reads_a_little_of_the_buffer_and_finds_all_of_the_period)
{
	for (unsigned int seed = 0; seed < 3; seed++) {
		struct capture *capture = capture_of(seed, seed == 1 ? 3 : 1, 600 * KiB);
		struct decode_job *job = job_for(capture);
		struct trace_buffer *buffer = capture->sources.at->buffer;
		u64 last, from, to;
		struct filter whole;

		if (seed == 2)
			cut_into_fragments(buffer);
		last = filtered(job, EACH_RANGE, 0, 0).last_time;
		from = last / 50 * (1 + 20 * seed);
		to = from + last / 50;
		whole = filtered(job, EACH_RANGE, from, to);
		list_for_each(source, &capture->sources) {
			source_seek(source, &capture->clock, from, to);
			EXPECT_GT(buffer_size(buffer) / 5, bytes_to_read(source));
		}
		EXPECT_LT(1000, whole.digest.count);
		EXPECT_EQ(whole.digest.of_all,
			  filtered(job, BATCHED_RANGES, from, to).digest.of_all)
		TH_LOG("seed %u", seed);
	}
}

TEST_HARNESS_MAIN
