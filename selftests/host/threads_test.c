// SPDX-License-Identifier: GPL-2.0
/* Trace that has no thread IDs gets them from its timestamps and the history's switches. */
#include "decoding/fake.h"
#include "lib/host-test.h"

#define BASE   0x1000
#define SAMPLE "cp -r $TOP/selftests/samples/capture-v3-switches c; "

/* At one address, so that the length of a range shows whose code was used. */
static const u32 short_loop[] = { NOP, B_NE(-1) };
static const u32 long_loop[] = { NOP, NOP, NOP, B_NE(-3) };

static const struct decoder_ops *const decoders[] = { &native_decoder, &opencsd_decoder };

/* One turn of a loop, after a gap. It has no timestamp if @time is 0. */
static void send_turn(struct writer *writer, u64 time)
{
	send_trace_on(writer);
	send_address(writer, BASE);
	send_atoms(writer, "E");
	if (time)
		send_timestamp(writer, time);
}

static void add_switch(struct capture *capture, u64 time, u32 cpu, u32 tid)
{
	list_append(&capture->history.entries, (struct history_entry){ .kind = HISTORY_SWITCH,
								       .time = time,
								       .pid = tid,
								       .tid = tid,
								       .cpu = cpu });
}

/* CPU 0 runs thread 1 from 100, 2 from 200, a stranger from 300, and 1 again from 400. */
static struct decode_job *job_of(const u64 *times, size_t count, const struct decoder_ops *decoder)
{
	struct capture *capture = alloc(sizeof(*capture));
	struct writer writer = {};
	struct decode_job *job;

	send_sync(&writer);
	send_context(&writer, BASE, 0, 77);
	send_timestamp(&writer, 101);
	for (size_t i = 0; i < count; i++)
		send_turn(&writer, times[i]);

	capture->clock = (struct clock){ .rate = NS_PER_SECOND };
	fake_exec(capture, 1, 1, fake_program(BASE, short_loop, ARRAY_SIZE(short_loop)));
	fake_exec(capture, 1, 2, fake_program(BASE, long_loop, ARRAY_SIZE(long_loop)));
	add_switch(capture, 400, 0, 1);
	add_switch(capture, 100, 0, 1);
	add_switch(capture, 150, 1, 2);
	add_switch(capture, 200, 0, 2);
	add_switch(capture, 300, 0, 0);
	fake_source(capture, PROTOCOL_ETM4, CONFIGR_CID | CONFIGR_TS,
		    fake_buffer(writer_bytes(&writer), false));
	job = job_for(capture);
	job->decoder = decoder;
	list_append(&job->threads, 1);
	list_append(&job->threads, 2);
	return job;
}

struct turns {
	struct consumer consumer;
	struct strings list;
};

static int take(struct consumer *self, const struct event *event)
{
	if (event->type == EVENT_RANGE)
		list_append(&((struct turns *)self)->list,
			    format("%u:%llu", event->context.thread, event->value));
	return 0;
}

/* The thread and the instructions of each range; and then the losses. */
static const char *turns_of(struct decode_job *job)
{
	struct turns turns = { .consumer = { .take = take } };
	struct strings losses;

	if (decode(job, &turns.consumer))
		fail_case("%s", error_text());
	losses = decode_losses(job);
	list_for_each(loss, &losses)
		list_append(&turns.list, *loss);
	return join(&turns.list, " ", " ");
}

CASE(each_part_between_gaps_has_the_thread_and_the_code_of_its_time)
{
	static const u64 times[] = { 110, 0, 199, 200, 350, 450 };

	for (size_t i = 0; i < ARRAY_SIZE(decoders); i++)
		EXPECT_STREQ("1:2 1:2 1:2 2:4 1:2",
			     turns_of(job_of(times, ARRAY_SIZE(times), decoders[i])));
}

CASE(a_part_with_no_timestamp_before_a_switch_is_not_certain)
{
	static const u64 times[] = { 110, 0, 250 };

	for (size_t i = 0; i < ARRAY_SIZE(decoders); i++) {
		const char *turns = turns_of(job_of(times, ARRAY_SIZE(times), decoders[i]));

		EXPECT_HAS(turns, "1:2 1:2 2:4 ");
		EXPECT_HAS(turns, "the thread is not certain in 1 place");
	}
}

CASE(a_stored_capture_with_switches_opens_whole)
{
	const char *calls = sh(SAMPLE "etmctl decode --format calls --tid 2 c");

	EXPECT_HAS(calls, " 0.174747110  [thread 2 (bare)]\n");
	EXPECT_EQ(1279, count_lines(calls, "recurse"));
	EXPECT_EQ(18, count_lines(calls, "system_call"));

	/* That is 0.184 s into the run. */
	sh("echo 'switch=6502164576 0 0 0' >> c/etmctl.ini");
	EXPECT_EQ(14, count_lines(sh("etmctl decode --format calls c"), "system_call"));
}

CASE(switches_without_a_clock_are_said_to_be_of_no_use)
{
	EXPECT_REFUSAL(
		0, "no clock to tell threads by",
		SAMPLE
		"sed -i -e /^rate=/d -e /^frequency=/d c/*.ini; etmctl decode --format calls c");
}

CASE(packets_are_said_not_to_be_chosen_by_thread)
{
	EXPECT_REFUSAL(0, "so all are shown", SAMPLE "etmctl decode --format packets --tid 2 c");
	EXPECT_STREQ("", run("etmctl decode --format packets c").err);
}

TEST_HARNESS_MAIN
