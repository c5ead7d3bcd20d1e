// SPDX-License-Identifier: GPL-2.0
/*
 * latency, --call, diff and replay, on workloads/requests.c. The captures are recorded once for all
 * cases; $RECORDED may name a folder that questions-setup has filled.
 */
#include "lib/host-test.h"

#define SOURCE	"selftests/workloads/requests.c"
#define LATENCY "etmctl decode --format latency "

static const char *at_line(const char *comment)
{
	return format("requests.c:%u\n", line_in(SOURCE, format("/* %s */", comment)));
}

static u64 json_number_at(const char *json, const char *pointer)
{
	return number_after(json_at(json, pointer), "");
}

/* With what etmctl tells the user through it. */
static const char *gdb(const char *capture, const char *commands)
{
	write_file("commands", commands);
	return sh(
		"etmctl replay --gdb $RECORDED/%s -- -nx -batch -d $TOP -x commands 2>&1 | grep -v detached; echo .",
		capture);
}

CASE(latency_ranks_the_slow_request_first_and_names_the_callee)
{
	const char *json = sh(LATENCY "--function handle --json $RECORDED/slow");
	const char *text = sh(LATENCY "--function handle $RECORDED/slow");
	u64 rows = number_after(
		sh(LATENCY
		   "--function handle $RECORDED/slow | awk '/or more/ { n += $5 } END { print n }'"),
		"");

	EXPECT_STREQ("1000", json_at(json, "/count"));
	EXPECT_STREQ("412", json_at(json, "/slowest/0/number"));
	EXPECT_STREQ(json_at(json, "/max_ns"), json_at(json, "/slowest/0/time_ns"));
	EXPECT_LE(json_number_at(json, "/median_ns"), json_number_at(json, "/p99_ns"));
	EXPECT_HAS(text, "look_up, mostly in rebuild_table > mix\n");
	EXPECT_EQ(1000, rows);
}

CASE(a_calls_time_is_that_of_the_call_tree_and_its_parts_add_up_to_it)
{
	const char *json = sh(LATENCY "--function handle --json $RECORDED/slow");
	u64 time = json_number_at(json, "/max_ns");

	EXPECT_STREQ(
		format("%llu.%03llu", time / 1000, time % 1000),
		sh("etmctl decode --format calls --durations $RECORDED/slow | awk '$NF == \"handle\" && ++n == 412 { print $2 }'"));
	write_file("parts", json_at(json, "/slowest/0/parts"));
	EXPECT_EQ(
		time,
		number_after(
			sh("grep -oP '\"time_ns\": *\\K[0-9]+' parts | awk '{ n += $1 } END { printf \"%%.0f\", n }'"),
			""));
}

CASE(sleep_is_time_off_the_cpu)
{
	const char *json = sh(LATENCY "--function nap --json $RECORDED/sleeps");
	const char *text = sh(LATENCY
			      "--function measured --call measured:2 --json $RECORDED/sleeps");

	/* The program sleeps for 30 ms. */
	EXPECT_LT(29000000, json_number_at(json, "/median_ns"));
	EXPECT_HAS(text, "[off the CPU]");
	EXPECT_HAS(text, "[kernel]");
}

CASE(any_format_can_keep_to_one_call)
{
	EXPECT_STREQ(
		"handle look_up mix read_entry",
		sh("etmctl decode --format calls --call handle:411 $RECORDED/slow | awk '/^ / && !/\\[/ { print $NF }' | xargs"));
	EXPECT_HAS(sh("etmctl decode --format folded --call handle:412 $RECORDED/slow"),
		   "handle;look_up;rebuild_table;mix ");
	EXPECT_LACKS(sh("etmctl decode --format folded --call handle:413 $RECORDED/slow"),
		     "rebuild_table");
}

CASE(what_cannot_be_answered_is_refused)
{
	EXPECT_REFUSAL(1, "the trace has 20 calls of handle",
		       "etmctl decode --call handle:21 $RECORDED/quick");
	EXPECT_REFUSAL(1, "did you mean handle?", LATENCY "--function handel $RECORDED/quick");
	EXPECT_REFUSAL(1, "from its beginning to its end",
		       LATENCY "--function serve $RECORDED/crash");
	EXPECT_REFUSAL(2, "name it with --function", LATENCY "$RECORDED/quick");
	EXPECT_REFUSAL(2, "as in parse:12", "etmctl decode --call handle $RECORDED/quick");
	EXPECT_REFUSAL(2, "compares two things", "etmctl diff $RECORDED/quick");
	EXPECT_HAS(run(LATENCY "--function handle $RECORDED/crash").err, "1 more call is left out");
}

CASE(diff_names_the_line_of_the_if_in_two_calls)
{
	const char *report = sh("etmctl diff --call handle:411 --call handle:412 $RECORDED/slow");

	EXPECT_HAS(report, "part at\n  look_up+0x");
	EXPECT_HAS(report, format("%s\nA goes to ", at_line("the miss")));
	EXPECT_HAS(report, format("B's call stack, innermost first:\n  look_up at %s  handle at %s",
				  at_line("the miss"), at_line("the look-up")));
	EXPECT_HAS(report, " 1          65  mix\n           0           1  rebuild_table\n");
}

CASE(diff_sees_through_address_randomisation_and_interrupts)
{
	const char *first = "etmctl decode --format ranges --call main:1 $RECORDED/%s | head -n 3";

	EXPECT_STRNE(sh(first, "quick"), sh(first, "again"));
	EXPECT_HAS(sh("etmctl diff --call main:1 $RECORDED/quick $RECORDED/again"),
		   "The paths are the same, over ");
	EXPECT_HAS(sh("etmctl diff --call serve:1 $RECORDED/quick $RECORDED/missed"),
		   format("%s\nA goes to ", at_line("the miss")));
	/* Each of these two is interrupted many times, at other places. */
	EXPECT_HAS(sh("etmctl diff --call rebuild_table:1 $RECORDED/slow $RECORDED/missed"),
		   "The paths are the same, over ");
}

CASE(diff_says_when_there_is_no_telling)
{
	sh("cp -r $RECORDED/again c; rm c/files/*libc*");
	EXPECT_HAS(run("etmctl diff --call main:1 $RECORDED/quick c").out,
		   "Then B lacks trace or code, so there is no telling where they part");
}

CASE(gdb_goes_from_a_crash_back_to_the_line_that_chose_the_pointer)
{
	const char *session = gdb("crash", "bt\nprint $x0\nprint table[0]\n");

	EXPECT_HAS(session, format("in read_entry (...) at selftests/workloads/%s#1 ",
				   at_line("the fault")));
	EXPECT_HAS(session,
		   format("in handle (...) at selftests/workloads/%s#2 ", at_line("the read")));
	EXPECT_HAS(session, "$1 = <unavailable>");
	/* That is what the process ran before its exec. */
	EXPECT_LACKS(session, "busybox");
	EXPECT_HAS(session, "Cannot access memory");

	session = gdb(
		"crash",
		"reverse-finish\nbreak look_up\nreverse-continue\ndelete\nnext\nnext\nframe\nfinish\n");
	EXPECT_HAS(session,
		   format("#0  look_up (...) at selftests/workloads/%s", at_line("the choice")));
	EXPECT_HAS(session, "/* the look-up */");
	EXPECT_LACKS(session, "0x0\n");

	session = gdb(
		"crash",
		"reverse-finish\nwhile !$_caller_is(\"look_up\", 0)\nreverse-step\nend\nreverse-step\n");
	EXPECT_TRUE(ends_with(session, "return NULL; /* the choice */\n."))
	TH_LOG("%s", session);
}

CASE(gdb_crosses_threads_and_libraries)
{
	const char *session = gdb("threads",
				  "break pthread_create\nreverse-continue\nbt\nthread 2\nbt 2\n");

	EXPECT_HAS(session, "Thread 1 hit Breakpoint 1, ");
	EXPECT_HAS(session, "in pthread_create () from ");
	EXPECT_HAS(session, " in main (...) at ");
	/* The other thread has not begun by then. */
	EXPECT_LACKS(strstr(session, "Switching to thread 2"), "read_entry");
}

CASE(a_gap_stops_a_step_with_a_message)
{
	const char *session = gdb(
		"filtered",
		"break read_entry\nreverse-continue\ndelete\nreverse-finish\nreverse-next\nreverse-next\n");

	EXPECT_HAS(session, "the trace has a gap here");
	EXPECT_LACKS(gdb("crash", "reverse-continue\n"), "gap");
}

CASE(each_reverse_step_agrees_with_qemu_users_log)
{
	sh("qemu-aarch64 -singlestep -d exec,nochain -D log $WORKLOADS/bare; sed -E 's,^[^/]*/0*([^/]*)/.*,\\1,' log | tac > expected; test $(wc -l < expected) -gt 50000");
	write_file(
		"shown",
		gdb("bare",
		    "set $n = 0\nwhile $n++ < 1000\nprintf \"at %x\\n\", $pc\nreverse-stepi\nend\n"));
	sh("sed -n 's/^at //p' shown > stepped; head -n 1000 expected | cmp - stepped");

	/* gdb is too slow for them all. The program counter follows 31 registers and the stack pointer. */
	sh("sed 's/.*/$g#67$bs#d5/' expected | etmctl replay $RECORDED/bare | grep -oP 'x{496}.{16}\\K.{8}' | sed -E 's/(..)(..)(..)(..)/\\4\\3\\2\\1/; s/^0*//' | cmp - expected");
}

int main(int argc, char **argv)
{
	return run_with_captures(argc, argv, "host/questions-setup");
}
