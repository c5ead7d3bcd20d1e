// SPDX-License-Identifier: GPL-2.0
/* What decode() adds to a decoder's events: spaces, times, marks, order and the count of losses. */
#include "decoding/fake.h"
#include "lib/host-test.h"
#include "output/progress.h"

#define CONFIG (CONFIGR_CID | CONFIGR_TS)
#define BASE   0x1000
#define SLEEPY (BASE + 8)
#define TID    7
#define OTHER  8

/* Each E is two instructions: at BASE a busy loop, and at SLEEPY one that waits. */
static const u32 short_loop[] = { NOP, B_NE(-1), WFI, B_NE(-1) };
static const u32 long_loop[] = { NOP, NOP, B_NE(-2) };

struct listing {
	struct consumer consumer;
	struct strings words;
	bool tells_times;
	bool tells_cpus;
};

static int take(struct consumer *self, const struct event *event)
{
	struct listing *listing = (struct listing *)self;
	const char *word;

	if (event->type == EVENT_RANGE)
		word = format("%llu", event->value);
	else if (event->type == EVENT_MARK)
		word = format("mark%llu/%u", event->value, event->context.thread);
	else if (event->type == EVENT_GAP)
		word = "gap";
	else
		return 0;
	if (listing->tells_cpus)
		word = format("%c:%s", 'a' + event->context.source->cpu, word);
	list_append(&listing->words,
		    listing->tells_times ? format("%s@%llu", word, event->time) : word);
	return 0;
}

/* Ranges as their lengths, gaps and marks; the same from both decoders. */
static const char *events_of(struct decode_job *job)
{
	const char *texts[2];

	for (int i = 0; i < 2; i++) {
		struct listing listing = {
			.consumer = { .take = take },
			.tells_times = job->wants_times || job->in_time_order,
			.tells_cpus = job->sources.count > 1,
		};

		job->decoder = i ? &native_decoder : &opencsd_decoder;
		if (decode(job, &listing.consumer))
			fail_case("%s", error_text());
		texts[i] = join(&listing.words, " ", " ");
	}
	if (!same(texts[0], texts[1]))
		fail_case("libopencsd gives '%s', and ours '%s'", texts[0], texts[1]);
	return texts[0];
}

static const char *losses_of(struct decode_job *job)
{
	struct strings losses;

	events_of(job);
	losses = decode_losses(job);
	return join(&losses, "\n", "\n");
}

/* One timestamp is one nanosecond. */
static struct capture *new_capture(void)
{
	struct capture *capture = alloc(sizeof(*capture));

	capture->clock.rate = NS_PER_SECOND;
	fake_exec(capture, 1, TID, fake_program(BASE, short_loop, ARRAY_SIZE(short_loop)));
	fake_exec(capture, 1, OTHER, fake_program(BASE, long_loop, ARRAY_SIZE(long_loop)));
	return capture;
}

/*
 * Packets, by words: atoms, "@TIME", "tid=N" or "sleepy" to go there, "nowhere",
 * "call" for a system call that returns to BASE, "gap", "overflow" and "bad".
 */
static struct bytes trace_of(const char *script)
{
	struct strings words = split(script, " ");
	struct writer writer = {};

	send_sync(&writer);
	list_for_each(each, &words) {
		const char *word = *each;

		if (*word == '@')
			send_timestamp(&writer, number_after(word, "@"));
		else if (starts_with(word, "tid="))
			send_context(&writer, BASE, 0, number_after(word, "="));
		else if (same(word, "sleepy") || same(word, "nowhere"))
			send_address(&writer, same(word, "sleepy") ? SLEEPY : 0x9000);
		else if (same(word, "call"))
			send_exception(&writer, EXCEPTION_CALL, BASE, false);
		else if (same(word, "gap"))
			send_trace_on(&writer);
		else if (same(word, "overflow"))
			send_overflow(&writer);
		else if (same(word, "bad"))
			send_bytes(&writer, 0x84);
		else if (same(word, "sync"))
			send_sync(&writer);
		else
			send_atoms(&writer, word);
	}
	return writer_bytes(&writer);
}

static struct trace_source *add_cpu(struct capture *capture, u64 config, const char *script)
{
	return fake_source(capture, PROTOCOL_ETM4, config, fake_buffer(trace_of(script), false));
}

static struct decode_job *timed_job(struct capture *capture, const char *script)
{
	struct decode_job *job;

	add_cpu(capture, CONFIG, script);
	job = job_for(capture);
	job->wants_times = true;
	return job;
}

static void add_mark(struct capture *capture, u64 time, u32 tid, u32 cpu)
{
	list_append(&capture->history.entries, (struct history_entry){ .kind = HISTORY_MARK,
								       .time = time,
								       .pid = tid,
								       .tid = tid,
								       .name = "",
								       .cpu = cpu });
}

CASE(each_thread_runs_its_own_code)
{
	struct capture *capture = new_capture();

	add_cpu(capture, CONFIG, "tid=7 EE tid=8 E tid=7 E");
	EXPECT_STREQ("2 2 3 2", events_of(job_for(capture)));
}

CASE(at_el2_the_thread_is_the_vmid)
{
	struct capture *capture = new_capture();

	fake_exec(capture, 1, TID + VMID_OFFSET,
		  fake_program(BASE, long_loop, ARRAY_SIZE(long_loop)));
	add_cpu(capture, CONFIGR_VMID | CONFIGR_VMIDOPT, "tid=7 E");
	add_cpu(capture, CONFIGR_VMID | CONFIGR_CID, "tid=7 E");
	EXPECT_STREQ("a:3 b:2", events_of(job_for(capture)));
}

static struct decode_job *job_with_exec_at_500(const char *script)
{
	struct capture *capture = new_capture();

	fake_exec(capture, 500, TID, fake_program(BASE, long_loop, ARRAY_SIZE(long_loop)));
	add_cpu(capture, CONFIG, script);
	return job_for(capture);
}

CASE(reused_addresses_are_told_apart_by_the_next_timestamp)
{
	struct decode_job *job = job_with_exec_at_500("tid=7 E call @400 gap tid=7 E call @600");

	EXPECT_STREQ("2 gap 3", events_of(job));
	EXPECT_STREQ("", losses_of(job));
	/* No context comes after these. */
	EXPECT_STREQ("2 gap 3", events_of(job_with_exec_at_500("tid=7 E @400 gap E @600")));
	EXPECT_STREQ("2 3", events_of(job_with_exec_at_500("tid=7 E @400 call E @600")));
}

CASE(a_reused_thread_id_is_told_apart_too)
{
	struct capture *capture = new_capture();

	list_append(&capture->history.entries, (struct history_entry){ .kind = HISTORY_FORK,
								       .time = 500,
								       .pid = TID,
								       .tid = TID,
								       .parent = OTHER });
	add_cpu(capture, CONFIG, "tid=7 E @400 tid=7 E @600");
	EXPECT_STREQ("2 3", events_of(job_for(capture)));
}

CASE(an_unrelated_thread_with_a_wanted_id_is_left_out)
{
	struct capture *capture = new_capture();
	struct decode_job *job;

	list_append(&capture->history.entries,
		    (struct history_entry){
			    .kind = HISTORY_UNRELATED, .time = 500, .pid = TID, .tid = TID });
	add_cpu(capture, CONFIG, "tid=7 E @400 tid=7 E @600");
	job = job_for(capture);
	list_append(&job->threads, TID);
	EXPECT_STREQ("2", events_of(job));
	EXPECT_STREQ("", losses_of(job));

	capture->clock.rate = 0;
	EXPECT_STREQ("", events_of(job));
	EXPECT_HAS(losses_of(job), "1 thread ID is left out, the first being 7");
}

CASE(a_chosen_process_does_not_get_another_ones_thread_with_the_same_id)
{
	struct capture *capture = new_capture();
	struct decode_job *job;

	list_append(&capture->history.entries, (struct history_entry){ .kind = HISTORY_FORK,
								       .time = 100,
								       .pid = OTHER,
								       .tid = TID,
								       .parent = OTHER });
	job = timed_job(capture, "tid=7 @10 E @20 tid=7 @110 E @120 @130");
	job->wants_times = false;
	list_append(&job->threads, TID);
	EXPECT_STREQ("2 3", events_of(job));
	job->pid = TID;
	EXPECT_STREQ("2", events_of(job));
	job->pid = OTHER;
	EXPECT_STREQ("3", events_of(job));
}

CASE(earlier_code_does_not_stand_in_for_a_file_that_was_not_copied)
{
	struct capture *capture = new_capture();
	struct decode_job *job;

	list_append(&capture->history.entries,
		    (struct history_entry){
			    .kind = HISTORY_EXEC, .time = 500, .pid = TID, .tid = TID });
	list_append(&capture->history.entries, (struct history_entry){ .kind = HISTORY_MISSING,
								       .time = 501,
								       .pid = TID,
								       .tid = TID,
								       .address = BASE,
								       .size = 4096 });
	add_cpu(capture, CONFIG, "tid=7 E call @400 gap tid=7 E @600");
	job = job_for(capture);
	EXPECT_STREQ("2 gap", events_of(job));
	EXPECT_HAS(losses_of(job), "no code for 1 address");
}

CASE(without_a_clock_reused_addresses_are_a_loss_for_wanted_threads)
{
	struct decode_job *job = job_with_exec_at_500("tid=7 E @400 tid=8 E");

	((struct capture *)job->capture)->clock.rate = 0;
	EXPECT_HAS(losses_of(job), "CPU 0 (trace ID 0x10): different code ran at one address");
	list_append(&job->threads, OTHER);
	EXPECT_STREQ("", losses_of(job));
}

CASE(time_is_shared_among_instructions)
{
	EXPECT_STREQ("2@100 2@100 2@120 3@140 3@170 3@200",
		     events_of(timed_job(new_capture(), "tid=7 E @100 EE tid=8 EE @200 E")));
}

CASE(time_is_not_shared_across_a_gap_a_loss_or_a_sleep)
{
	EXPECT_STREQ("2@100 2@100 gap@900 2@900 2@900",
		     events_of(timed_job(new_capture(), "tid=7 @100 EE gap tid=7 EE @900 @900")));
	EXPECT_STREQ("2@100 2@100 2@900",
		     events_of(timed_job(new_capture(),
					 "tid=7 @100 EE overflow sync tid=7 E @900 @900")));
	EXPECT_STREQ("2@100 2@100 2@100 2@900",
		     events_of(
			     timed_job(new_capture(), "tid=7 @100 E sleepy EE tid=7 E @900 @900")));
}

static const char *times_in(const char *script)
{
	return events_of(timed_job(new_capture(), script));
}

CASE(time_is_not_shared_with_code_that_is_missing)
{
	EXPECT_STREQ("2@100 2@100 2@900 2@900", times_in("tid=7 @100 EE nowhere E tid=7 E @900 E"));
}

CASE(only_what_follows_the_last_gap_gets_the_later_time)
{
	EXPECT_STREQ("2@100 gap@100 2@100 gap@900 2@900 2@900",
		     times_in("tid=7 @100 E gap tid=7 E gap tid=7 E @900 E"));
}

CASE(the_timestamp_of_switching_off_gives_no_time_to_instructions)
{
	EXPECT_STREQ("2@100 2@100", times_in("tid=7 @100 EE @900"));
	EXPECT_STREQ("2@100 gap@100 2@100", times_in("tid=7 @100 E gap tid=7 E @900"));
	EXPECT_STREQ("2@100 gap@100 2@100 gap@950 2@950",
		     times_in("tid=7 @100 E gap tid=7 E @900 sync gap tid=7 E @950 @990"));
}

CASE(a_timestamp_that_was_asked_for_counts_even_before_a_gap)
{
	EXPECT_STREQ("2@100 2@150", times_in("tid=7 @100 EE @200 @900"));
	EXPECT_STREQ("2@100 2@150", times_in("tid=7 @100 EE call @200"));
	EXPECT_STREQ("2@100 gap@500 2@500 gap@900 2@900",
		     times_in("tid=7 @100 E gap tid=7 E @500 gap tid=7 E @900 @990"));
}

CASE(time_never_falls_and_follows_the_clock)
{
	struct capture *capture = new_capture();

	EXPECT_STREQ("2@500 2@500 2@550",
		     events_of(timed_job(capture, "tid=7 @500 E @100 EE @600 @600")));
	capture = new_capture();
	capture->clock = (struct clock){ .rate = 1000000, .timestamp = 10, .time = 50000 };
	EXPECT_STREQ("2@52000 2@53000", events_of(timed_job(capture, "tid=7 @12 EE @14 @14")));
	capture = new_capture();
	capture->clock.rate = 0;
	EXPECT_STREQ("2@12 2@13", events_of(timed_job(capture, "tid=7 @12 EE @14 @14")));
}

CASE(marks_go_by_their_time_and_cpu)
{
	struct capture *capture = new_capture();
	struct decode_job *job;

	add_mark(capture, 50, TID, 0);
	add_mark(capture, 130, 99, 0);
	add_mark(capture, 140, TID, 1);
	/* On a CPU that was not traced. */
	add_mark(capture, 999, TID, 5);
	add_cpu(capture, CONFIG, "tid=7 @100 EE @200 @200");
	add_cpu(capture, CONFIG, "");
	job = job_for(capture);
	job->in_time_order = true;
	list_append(&job->threads, TID);
	EXPECT_STREQ("a:mark0/7@50 a:2@100 a:mark1/99@130 b:mark2/7@140 a:2@150 a:mark3/7@999",
		     events_of(job));
	job->filters_marks = true;
	EXPECT_LACKS(events_of(job), "mark1");
}

CASE(marks_need_no_timestamps)
{
	struct capture *capture = new_capture();
	struct decode_job *job;

	capture->clock.rate = 0;
	add_mark(capture, 50, TID, 0);
	add_cpu(capture, CONFIGR_CID, "tid=7 E");
	job = job_for(capture);
	job->wants_times = true;
	EXPECT_STREQ("2@0 mark0/7@0", events_of(job));
}

struct order_check {
	struct consumer consumer;
	u64 time;
	u64 falls;
	u64 turns;
	const struct trace_source *source;
};

static int check_order(struct consumer *self, const struct event *event)
{
	struct order_check *check = (struct order_check *)self;

	check->falls += event->time < check->time;
	check->turns += event->context.source != check->source;
	check->time = event->time;
	check->source = event->context.source;
	return 0;
}

CASE(a_merge_is_in_order_and_loses_nothing)
{
	struct order_check check = { .consumer = { .take = check_order } };
	struct capture capture = {};
	struct writer untimed = {};
	struct decode_job *job;
	u64 ranges[5];

	walk_add_code(&capture);
	for (unsigned int i = 0; i < 4; i++)
		fake_source(&capture, PROTOCOL_ETM4, CONFIG,
			    fake_buffer(walk(&(struct walk_plan){ .seed = i,
								  .protocol = PROTOCOL_ETM4,
								  .config = CONFIG,
								  .size = 50000,
								  .sync_period = 1024 },
					     &(u64){ 0 }),
					false));
	/* More than can be held back for a timestamp. */
	space_add_program(&capture.shared, fake_program(BASE, short_loop, ARRAY_SIZE(short_loop)),
			  0);
	send_sync(&untimed);
	send_context(&untimed, BASE, 0, 1);
	for (int i = 0; i < 10000; i++)
		send_bytes(&untimed, 0xd4);
	fake_source(&capture, PROTOCOL_ETM4, CONFIG, fake_buffer(writer_bytes(&untimed), false));

	job = job_for(&capture);
	digest_of(job, NULL, 1);
	for (size_t i = 0; i < ARRAY_SIZE(ranges); i++)
		ranges[i] = job->sources.at[i].count[EVENT_RANGE];
	job->in_time_order = true;
	ASSERT_EQ(0, decode(job, &check.consumer));
	EXPECT_EQ(0, check.falls);
	EXPECT_LT(100, check.turns);
	EXPECT_EQ(240000, ranges[4]);
	for (size_t i = 0; i < ARRAY_SIZE(ranges); i++)
		EXPECT_EQ(ranges[i], job->sources.at[i].count[EVENT_RANGE]);
}

CASE(a_wanted_thread_gets_its_gap_and_only_its_own_missing_code)
{
	struct capture *capture = new_capture();
	struct decode_job *job;

	add_cpu(capture, CONFIG, "tid=8 E nowhere E gap tid=7 E");
	job = job_for(capture);
	EXPECT_HAS(losses_of(job), "no code for 1 address, the first being 0x9000");
	list_append(&job->threads, TID);
	EXPECT_STREQ("gap 2", events_of(job));
	EXPECT_STREQ("", losses_of(job));
}

CASE(no_gap_ends_a_thread_because_another_ran_later)
{
	static const char *const rows[][2] = {
		{ "tid=7 E gap tid=8 E", "2" },
		{ "tid=7 E gap tid=8 E gap tid=8 E", "2" },
		{ "tid=7 E gap tid=8 E tid=7 E", "2 gap 2" },
		{ "tid=7 E gap sleepy E", "2 gap 2" },
	};

	for (size_t i = 0; i < ARRAY_SIZE(rows); i++) {
		struct capture *capture = new_capture();
		struct decode_job *job;

		add_cpu(capture, CONFIG, rows[i][0]);
		job = job_for(capture);
		list_append(&job->threads, TID);
		EXPECT_STREQ(rows[i][1], events_of(job));
	}
}

CASE(losses_in_a_stream_are_counted_even_at_its_end)
{
	struct capture *capture = new_capture();
	struct trace_source *source;

	add_cpu(capture, CONFIG, "tid=7 E bad E sync tid=7 E overflow sync tid=7 E overflow");
	source = add_cpu(capture, CONFIG, "tid=7 E overflow sync tid=7 E bad");
	source->truncations = 1;
	source->power_losses = 2;
	EXPECT_STREQ(
		"CPU 0 (trace ID 0x10): trace was lost in 2 overflows; add a filter, or --stall\n"
		"CPU 0 (trace ID 0x10): trace was skipped after 1 bad packet\n"
		"CPU 1 (trace ID 0x11): trace was lost in 2 power-downs that came without notice\n"
		"CPU 1 (trace ID 0x11): trace was lost 1 time when the sink had no room: an unknown amount, and 0 bytes before the next sync points; raise --buffer-size, or add a filter\n"
		"CPU 1 (trace ID 0x11): trace was skipped after 1 bad packet",
		losses_of(job_for(capture)));
}

CASE(a_buffer_reports_its_wrap_and_unknown_ids_once)
{
	const struct bytes streams[] = { trace_of("tid=7 E"), trace_of("tid=8 EE"), trace_of("") };
	struct bytes frames = in_frames(streams, ARRAY_SIZE(streams), 1);
	struct capture *capture = new_capture();
	struct writer twice = {};
	struct trace_buffer *buffer;
	struct decode_job *job;

	for (int i = 0; i < 2; i++) {
		for (int j = 0; j < 4; j++)
			send_bytes(&twice, 0xff, 0xff, 0xff, 0x7f);
		send_raw(&twice, frames.data, frames.size);
	}
	buffer = fake_buffer(writer_bytes(&twice), true);
	fake_source(capture, PROTOCOL_ETM4, CONFIG, buffer);
	fake_source(capture, PROTOCOL_ETM4, CONFIG, buffer);
	job = job_for(capture);
	EXPECT_STREQ("a:2 a:2 b:3 b:3 b:3 b:3", events_of(job));
	EXPECT_EQ(2 * streams[1].size, job->sources.at[1].bytes);
	EXPECT_STREQ(
		"sink: the buffer wrapped, so the beginning is lost\n"
		"sink: 32 bytes under unknown trace ID 0x12, which no unit of this capture has\n"
		"CPU 0 (trace ID 0x10): trace was lost in 1 overflow; add a filter, or --stall\n"
		"CPU 1 (trace ID 0x11): trace was lost in 1 overflow; add a filter, or --stall",
		losses_of(job));
}

static int take_slowly(struct consumer *self, const struct event *event)
{
	return event->type == EVENT_CONTEXT ? usleep(1100 * 1000) : 0;
}

CASE(a_long_decode_shows_its_progress_and_wipes_it)
{
	struct decode_job *job = timed_job(new_capture(), "tid=7 E @100 E");
	int saved __close_fd = dup(STDERR_FILENO);
	FILE *terminal __close_file = fopen("terminal", "w");

	dup2(fileno(terminal), STDERR_FILENO);
	decode_with_progress(job, &(struct consumer){ .take = take_slowly }, true);
	dup2(saved, STDERR_FILENO);
	EXPECT_HAS(sh("cat terminal"), "decoding: 100%, about 0 s to go\r\033[K");
}

TEST_HARNESS_MAIN
