// SPDX-License-Identifier: GPL-2.0
/* What libopencsd 1.3.3 gets wrong: speculation, Q, transactions, instrumentation and resets. */
#include "decoding/fake.h"
#include "lib/host-test.h"

#define BASE   0x1000
#define TSTART 0xd5233060
#define TEXIT  0xd6ff03e0
#define DEPTH  16

/* A loop, another around it, a transaction with a third, and an exception return. */
static const u32 code[] = {
	NOP, B_NE(-1), NOP, NOP, B_NE(-4), TSTART, NOP, B_NE(-1), NOP, TEXIT,
};

enum header {
	INSTRUMENTATION = 0x09,
	TRANSACTION_START = 0x0a,
	TRANSACTION_COMMIT = 0x0b,
	COMMIT = 0x2d,
	CANCEL = 0x2e,
	CANCEL_AND_MISPREDICT = 0x2f,
	MISPREDICT = 0x30,
	Q_COUNT = 0xac,
	Q_ALONE = 0xaf,
};

#define TRANSACTION_FAILURE 0x18

static struct writer begin(void)
{
	struct writer writer = {};

	send_sync(&writer);
	send_context(&writer, BASE, 0, 1);
	return writer;
}

/* An ETE v1.3, which can have @depth elements speculative. */
static struct decode_job *job_of(struct writer *writer, u64 config, u64 depth)
{
	struct capture *capture = alloc(sizeof(*capture));
	struct trace_source *source;

	space_add_program(&capture->shared, fake_program(BASE, code, ARRAY_SIZE(code)), 0);
	source = fake_source(capture, PROTOCOL_ETE, CONFIGR_CID | CONFIGR_VMID | config,
			     fake_buffer(writer_bytes(writer), false));
	list_append(&source->registers, (struct named_value){ .name = "TRCIDR8", .value = depth });
	list_append(&source->registers,
		    (struct named_value){ .name = "TRCDEVARCH", .value = 0x47735a13 });
	list_for_each(reg, &source->registers)
		if (same(reg->name, "TRCIDR0") && config & CONFIGR_QE)
			reg->value |= IDR0_QSUPP;
	return job_for(capture);
}

struct texts {
	struct consumer consumer;
	struct strings list;
};

static int take(struct consumer *self, const struct event *event)
{
	static const char *const names[NR_EVENT_TYPES] = {
		[EVENT_EXCEPTION] = "exception",     [EVENT_BAD_PACKET] = "bad",
		[EVENT_TIMESTAMP] = "time",	     [EVENT_INSTRUMENTATION] = "written",
		[EVENT_UNTRACED] = "untraced",	     [EVENT_TRANSACTION_FAILED] = "failed",
		[EVENT_UNCOMMITTED] = "uncommitted",
	};
	struct strings *list = &((struct texts *)self)->list;

	if (event->type == EVENT_RANGE)
		list_append(list, format("%llx-%llx", event->start - BASE, event->end - BASE));
	else if (names[event->type])
		list_append(list, format("%s=%llx", names[event->type], event->value));
	return 0;
}

/* Ranges, as offsets from BASE, and the events that matter here, with their values. */
static const char *events_of(struct decode_job *job)
{
	struct texts texts = { .consumer = { .take = take } };

	if (decode(job, &texts.consumer))
		fail_case("%s", error_text());
	return join(&texts.list, " ", " ");
}

static const char *losses_of(struct decode_job *job, const struct decoder_ops *decoder)
{
	struct strings losses;

	digest_of(job, decoder, 1);
	losses = decode_losses(job);
	return join(&losses, "\n", "\n");
}

/* Sends @atom as a unit might that first guesses wrong. Returns the new depth. */
static unsigned int send_after_guess(struct writer *writer, unsigned int *seed, unsigned int depth,
				     bool atom)
{
	unsigned int wrong = seeded(seed, DEPTH - depth);
	bool mispredicts = seeded(seed, 2);

	send_atoms(writer, atom != mispredicts ? "E" : "N");
	for (unsigned int i = 0; i < wrong; i++) {
		if (seeded(seed, 4))
			send_atoms(writer, seeded(seed, 2) ? "E" : "N");
		else
			send_exception(writer, EXCEPTION_IRQ, BASE + 0x20, false);
	}
	if (wrong)
		send_bytes(writer, mispredicts ? CANCEL_AND_MISPREDICT : CANCEL, wrong);
	else if (mispredicts)
		send_bytes(writer, MISPREDICT);
	return depth + 1;
}

CASE(a_speculative_run_decodes_as_libopencsd_decodes_the_same_run_without_speculation)
{
	for (unsigned int each = 0; each < 20; each++) {
		struct writer plain = begin(), guessing = begin();
		unsigned int seed = each, depth = 0;
		bool in_second_loop = false;
		struct decode_job *job;

		for (int i = 0; i < 2000; i++) {
			bool atom = in_second_loop || seeded(&seed, 2);
			unsigned int commits;

			in_second_loop = !atom;
			send_atoms(&plain, atom ? "E" : "N");
			depth = send_after_guess(&guessing, &seed, depth, atom);
			commits = depth == DEPTH - 1 || !seeded(&seed, 4) ?
					  1 + seeded(&seed, depth) :
					  0;
			if (commits)
				send_bytes(&guessing, COMMIT, commits);
			depth -= commits;
		}
		send_bytes(&guessing, COMMIT, depth);
		job = job_of(&guessing, 0, DEPTH);
		EXPECT_EQ(digest_of(job_of(&plain, 0, 0), &opencsd_decoder, 1).of_ranges,
			  digest_of(job, NULL, 2).of_ranges);
		EXPECT_EQ(2000, job->sources.at[0].count[EVENT_RANGE]);
		EXPECT_STREQ("", losses_of(job, NULL));
	}
}

CASE(the_oldest_element_is_committed_when_the_unit_can_hold_no_more)
{
	struct writer writer = begin();
	struct decode_job *job;

	send_atoms(&writer, "ENEEE");
	send_timestamp(&writer, 9);
	job = job_of(&writer, CONFIGR_TS, 2);
	EXPECT_STREQ("0-8 0-8 8-14 time=9 uncommitted=2", events_of(job));
	EXPECT_HAS(losses_of(job, NULL), "speculative instructions, which may have run");
}

CASE(a_commit_of_more_than_was_traced_is_damage)
{
	struct writer writer = begin();

	send_atoms(&writer, "E");
	send_bytes(&writer, COMMIT, 2);
	EXPECT_STREQ("bad=0", events_of(job_of(&writer, 0, DEPTH)));
}

CASE(a_q_element_is_a_range_only_if_it_can_have_run_in_one_way)
{
	struct writer writer = begin();
	struct decode_job *job;

	send_bytes(&writer, Q_COUNT, 2);
	send_address(&writer, BASE + 8);
	send_bytes(&writer, Q_COUNT, 7);
	send_address(&writer, BASE);
	send_bytes(&writer, Q_ALONE);
	send_address(&writer, BASE + 8);
	send_atoms(&writer, "E");
	job = job_of(&writer, CONFIGR_QE, 0);
	EXPECT_STREQ("0-8 untraced=7 untraced=0 8-14", events_of(job));
	EXPECT_HAS(losses_of(job, NULL),
		   "the path of more than 7 instructions is unknown, in 2 Q elements");
	EXPECT_HAS(losses_of(job, &opencsd_decoder), "can be wrong about Q elements");
}

static struct writer in_transaction(void)
{
	struct writer writer = begin();

	send_atoms(&writer, "NNE");
	send_bytes(&writer, TRANSACTION_START);
	send_atoms(&writer, "E");
	send_timestamp(&writer, 9);
	return writer;
}

#define UP_TO_TSTART "0-8 8-14 14-18 "

CASE(a_transaction_is_shown_only_if_it_commits)
{
	struct writer commits = in_transaction(), fails = in_transaction(), ends = in_transaction();
	struct decode_job *job;

	send_bytes(&commits, TRANSACTION_COMMIT);
	send_atoms(&commits, "N");
	job = job_of(&commits, CONFIGR_TS, 0);
	EXPECT_STREQ(UP_TO_TSTART "18-20 time=9 18-20", events_of(job));
	EXPECT_STREQ("", losses_of(job, &native_decoder));

	send_exception_without_address(&fails, TRANSACTION_FAILURE);
	send_address(&fails, BASE);
	send_atoms(&fails, "E");
	job = job_of(&fails, CONFIGR_TS, 0);
	EXPECT_STREQ(UP_TO_TSTART "time=9 failed=0 0-8", events_of(job));
	EXPECT_HAS(losses_of(job, &native_decoder),
		   "the instructions of 1 transaction that failed");
	EXPECT_HAS(losses_of(job, &opencsd_decoder), "can be wrong about failed transactions");

	EXPECT_STREQ(UP_TO_TSTART "time=9 failed=0", events_of(job_of(&ends, CONFIGR_TS, 0)));
}

CASE(an_instrumentation_packet_gives_its_value)
{
	struct writer writer = begin();
	struct decode_job *job;

	send_atoms(&writer, "E");
	send_bytes(&writer, INSTRUMENTATION, 1, 8, 7, 6, 5, 4, 3, 2, 1);
	send_atoms(&writer, "E");
	job = job_of(&writer, 0, 0);
	EXPECT_STREQ("0-8 written=102030405060708 0-8", events_of(job));
	EXPECT_STREQ("", losses_of(job, NULL));
	EXPECT_HAS(losses_of(job, &opencsd_decoder), "can be wrong about instrumentation packets");
}

CASE(a_reset_is_an_exception_and_not_damage)
{
	struct writer writer = begin();

	send_atoms(&writer, "E");
	send_exception_without_address(&writer, EXCEPTION_RESET);
	send_context(&writer, BASE + 8, 0, 1);
	send_atoms(&writer, "E");
	EXPECT_STREQ("0-8 exception=0 8-14", events_of(job_of(&writer, 0, 0)));
}

CASE(texit_ends_a_range)
{
	struct writer writer = begin();
	struct decode_job *job;

	send_address(&writer, BASE + 0x20);
	send_atoms(&writer, "E");
	send_address(&writer, BASE);
	send_atoms(&writer, "E");
	job = job_of(&writer, 0, 0);
	EXPECT_STREQ("20-28 0-8", events_of(job));
	EXPECT_HAS(losses_of(job, &opencsd_decoder), "can be wrong about branches from Armv8.8 on");
}

TEST_HARNESS_MAIN
