// SPDX-License-Identifier: GPL-2.0
/*
 * `decode --last`, away from the board, for each way that workloads/faulty.c dies. The captures
 * are recorded once for all cases; $RECORDED may name a folder that crashes-setup has filled.
 */
#include <endian.h>

#include "lib/host-test.h"

#define SOURCE	"selftests/workloads/faulty.c"
#define STACK	"Call stack, innermost first:\n"
#define UNWOUND "  [unwound from the stack in memory]\n"
#define SEGV	"signal 11 (Segmentation fault)"

static struct result last(const char *capture)
{
	return run("etmctl decode --last 3 $RECORDED/%s", capture);
}

static unsigned int line_of(const char *comment)
{
	return line_in(SOURCE, format("/* %s */", comment));
}

static const char *frame(const char *function, const char *comment)
{
	return format("  %s at faulty.c:%u\n", function, line_of(comment));
}

/* From the last frame that a wrapped ring holds. */
static const char *down_to_main(void)
{
	return format("%s" UNWOUND "%s", frame("serve", "the way"), frame("main", "the serving"));
}

static const char *instruction(const char *text, const char *comment)
{
	return format("%s\n  ./" SOURCE ":%u", text, line_of(comment));
}

static const char *after(const char *text, const char *title)
{
	return strstr(text, title) ?: "";
}

static const char *record_said(const char *capture)
{
	return sh("cat $RECORDED/%s.said", capture);
}

/* Decodes a copy of @capture, in the folder c, that @command has changed. */
static struct result last_after(const char *capture, const char *command)
{
	sh("rm -rf c; cp -r $RECORDED/%s c; %s", capture, command);
	return run("etmctl decode --last 3 c");
}

CASE(the_function_that_faulted_is_innermost_with_its_line_and_signal)
{
	static const struct {
		const char *way, *signal, *instruction, *comment;
	} faults[] = {
		{ "store", SEGV " for address 0x0", "str w1, [x0]", "the store" },
		{ "undefined", "signal 4 (Illegal instruction)", "", "the undefined instruction" },
		{ "trap", "signal 5 (Trace/breakpoint trap)", "brk #0x3e8", "the trap" },
	};

	for (size_t i = 0; i < ARRAY_SIZE(faults); i++) {
		const char *way = faults[i].way, *out = last(way).out;

		EXPECT_HAS(out, format("got %s.\n", faults[i].signal));
		EXPECT_HAS(record_said(way), format("got %s;", faults[i].signal));
		EXPECT_HAS(sh("etmctl decode $RECORDED/%s", way),
			   format("got %s;", faults[i].signal));
		EXPECT_LACKS(record_said(way), "missed");
		EXPECT_HAS(out,
			   format(STACK "%s%s", frame(way, faults[i].comment), down_to_main()));
		EXPECT_HAS(out, "  _start\n\nFaulting instruction:\n");
		EXPECT_HAS(out, instruction(faults[i].instruction, faults[i].comment));
		EXPECT_LACKS(out, "Branch");
	}
}

CASE(a_capture_without_a_freeze_ends_at_the_fault_too)
{
	const char *out = last("plain-undefined").out;

	EXPECT_HAS(out, "killed by signal 4 (Illegal instruction)");
	EXPECT_HAS(out, format(STACK "%s%s", frame("undefined", "the undefined instruction"),
			       frame("serve", "the way")));
	EXPECT_HAS(after(last("plain-trap").out, "ends in a fault at:"),
		   instruction("brk #0x3e8", "the trap"));
	EXPECT_HAS(after(last("plain-misaligned").out, "Branch that went there:"),
		   instruction("blr x0", "the wild call"));
}

CASE(inlined_functions_and_nameless_code_have_frames_of_their_own)
{
	EXPECT_HAS(
		last("inlined").out,
		format(STACK
		       "  inner at faulty.c:%u (inlined)\n  outer at faulty.c:%u (inlined)\n%s%s",
		       line_of("the inlined store"), line_of("the inner call"),
		       frame("inlined", "the outer call"), down_to_main()));
	EXPECT_HAS(last("library").out, STACK "  strlen\n");
	EXPECT_HAS(last("library").out,
		   format("\n%s%s", frame("in_library", "the library call"), down_to_main()));
}

CASE(a_wild_call_or_jump_shows_the_branch_that_went_there)
{
	static const char *const ways[] = { "null", "unmapped", "variable", "misaligned" };
	const char *out;

	for (size_t i = 0; i < ARRAY_SIZE(ways); i++) {
		out = last(ways[i]).out;
		EXPECT_HAS(out,
			   format(STACK "  [%s]\n%s%s",
				  same(ways[i], "misaligned") ? "misaligned address" : "no code",
				  frame("call", "the wild call"), down_to_main()));
		EXPECT_HAS(after(out, "Branch that went there:"),
			   instruction("blr x0", "the wild call"));
		EXPECT_LACKS(record_said(ways[i]), "missed");
	}
	EXPECT_HAS(out, "got signal 7 (Bus error)");
	EXPECT_HAS(out, "  busy+0x2  (misaligned)\n");

	EXPECT_HAS(after(last("constant").out, "Branch that went there:"),
		   instruction("blr x0", "the wild call"));
	out = last("jump").out;
	EXPECT_HAS(out,
		   format("  [no code]\n%s%s", frame("jump", "the wild jump"), down_to_main()));
	EXPECT_HAS(after(out, "Branch that went there:"), instruction("br x16", "the wild jump"));
}

CASE(a_wild_branch_is_shown_though_some_instructions_ran_after_it)
{
	const char *out = last("middle").out;

	EXPECT_HAS(after(out, "Faulting instruction:"), instruction("str x0, [x0]", "the landing"));
	EXPECT_HAS(after(out, "(landing+0x4):"), instruction("blr x0", "the wild call"));
	EXPECT_HAS(after(last("return").out, "(landing+0x4):"),
		   instruction("ret", "the wild return"));
}

CASE(a_smashed_return_address_shows_the_return)
{
	const char *inner = format(STACK "  [no code]\n%s%s", frame("return_to", "the wild return"),
				   frame("serve", "the way"));
	struct result result = last("whole-smash");

	EXPECT_HAS(result.out, format("%s%s", inner, frame("main", "the serving")));
	EXPECT_HAS(after(result.out, "Branch that went there:"),
		   instruction("ret", "the wild return"));
	EXPECT_STREQ("", result.err);

	result = last("smash");
	EXPECT_HAS(result.out, format("%s  [cut short]\n", inner));
	EXPECT_HAS(result.err, "is damaged");
}

CASE(a_signal_that_was_sent_is_shown_at_its_system_call)
{
	const char *out = last("abort").out;

	EXPECT_HAS(out, "got signal 6 (Aborted).\n");
	EXPECT_HAS(out, format("  abort\n%s%s", frame("aborts", "the abort"), down_to_main()));
	EXPECT_HAS(after(out, "The signal came at:"), "  svc #0\n");

	out = last("quit").out;
	EXPECT_HAS(out, "got signal 3 (Quit).\n");
	EXPECT_HAS(out, format(STACK "  pause\n%s", frame("wait_for_quit", "the wait")));
	EXPECT_HAS(out, frame("main", "the serving"));
	EXPECT_HAS(after(out, "The signal came at:"), "  svc #0\n");
	EXPECT_LACKS(record_said("quit"), "missed");
}

CASE(a_signal_that_is_caught_or_dumps_no_core_is_no_crash)
{
	EXPECT_HAS(record_said("survive"), "crash never came");
	EXPECT_HAS(last("survive").out, "killed by signal 15 (Terminated)");
}

CASE(a_stack_goes_on_below_a_signal_handler_and_down_to_a_threads_start)
{
	const char *below = format("  [signal]\n%s%s%s%s", frame("store", "the store"),
				   frame("in_handler", "the handled store"),
				   frame("serve", "the way"), frame("main", "the serving"));
	const char *handler = frame("abort_later", "the handler's abort");
	struct result result = last("thread");

	EXPECT_HAS(last("handler").out, format("%s" UNWOUND "%s", handler, below));
	EXPECT_HAS(last("whole-handler").out, format("%s%s", handler, below));

	EXPECT_HAS(result.out, format("%s" UNWOUND "  libc.so.6+0x",
				      frame("thread_main", "the thread's store")));
	EXPECT_LACKS(result.out, "unconfirmed");
	EXPECT_LACKS(result.out, "cut short");
}

CASE(a_return_address_that_its_call_cannot_have_left_is_not_believed)
{
	static const char *const ways[] = { "junk", "stale" };

	for (size_t i = 0; i < ARRAY_SIZE(ways); i++) {
		struct result result = last(ways[i]);

		EXPECT_HAS(result.out,
			   format("%s  [cut short]\n", frame("spoil", "the spoilt store")));
		EXPECT_HAS(result.err, "is damaged");
	}
}

CASE(frames_that_do_not_lead_to_the_start_are_unconfirmed)
{
	struct result result = last("recurse");

	EXPECT_HAS(result.out, " times) (unconfirmed)\n  [cut short]\n");
	EXPECT_HAS(result.err, "leads outside the 262144 bytes that were copied");

	result = last_after("store", "truncate -s 64 c/stack.bin");
	EXPECT_HAS(result.out,
		   format(UNWOUND "  main at faulty.c:%u (unconfirmed)\n", line_of("the serving")));
	EXPECT_HAS(result.out, "(unconfirmed)\n  [cut short]\n");
}

CASE(a_stack_that_is_missing_or_disagrees_with_the_trace_adds_nothing)
{
	static const char *const changes[] = {
		"rm c/stack.bin",
		"sed -i /^sp=/d c/etmctl.ini",
		"sed -i 's/^x30=.*/x30=0/' c/etmctl.ini",
		"sed -i \"s/^user_pc=.*/user_pc=$(($(sed -n s/^pc=//p c/etmctl.ini) - 8))/\" c/etmctl.ini",
		"tr '\\0-\\377' '\\1-\\377\\0' < $RECORDED/store/stack.bin > c/stack.bin",
	};

	for (size_t i = 0; i < ARRAY_SIZE(changes); i++) {
		struct result result = last_after("store", changes[i]);

		EXPECT_EQ(0, result.status);
		EXPECT_HAS(result.out, format("%s  [cut short]\n", frame("serve", "the way")));
	}
}

/* The board's cores do not sign addresses, so this does, where the mask allows. */
CASE(signed_return_addresses_are_unwound)
{
	const u64 signature = 0x2dULL << 48;
	struct bytes stack;
	FILE *file = fopen("signed", "we");

	ASSERT_EQ(0, map_file(format("%s/store/stack.bin", getenv("RECORDED")), &stack));
	for (size_t at = 0; at + sizeof(u64) <= stack.size; at += sizeof(u64)) {
		u64 word;

		memcpy(&word, stack.data + at, sizeof(word));
		word |= htole64(signature);
		fwrite(&word, sizeof(word), 1, file);
	}
	ASSERT_EQ(0, finish_file(file, "signed"));

	EXPECT_LACKS(last_after("store", "cp signed c/stack.bin").out, "main");
	EXPECT_HAS(
		last_after(
			"store",
			"cp signed c/stack.bin; sed -i 's/^pac_mask=.*/pac_mask=0x7f000000000000/' c/etmctl.ini")
			.out,
		down_to_main());
}

CASE(the_user_stack_is_there_when_the_trace_has_none_of_it)
{
	const char *out = last("filtered").out;

	EXPECT_HAS(after(out, "Missed; it happened at:"),
		   format(UNWOUND "%s%s%s", frame("store", "the store"), frame("serve", "the way"),
			  frame("main", "the serving")));

	out = last("kernel").out;
	EXPECT_HAS(out, STACK "  __arm64_sys_tgkill\n");
	EXPECT_HAS(after(out, UNWOUND),
		   format("  abort\n%s%s%s", frame("aborts", "the abort"),
			  frame("serve", "the way"), frame("main", "the serving")));
}

int main(int argc, char **argv)
{
	return run_with_captures(argc, argv, "host/crashes-setup");
}
