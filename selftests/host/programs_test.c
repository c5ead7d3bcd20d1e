// SPDX-License-Identifier: GPL-2.0
/*
 * Optimised, threaded, stripped and generated code, some of it Debian's. The captures are made
 * once for all cases; $RECORDED may name a folder that selftests/programs/setup has filled.
 */
#include "lib/host-test.h"

#define DECODE "etmctl decode "
#define FOLDED DECODE "--format folded "
#define SQLITE "bin/sqlite3 -batch :memory: '.read query.sql'"
#define TOTAL  "shop::total(shop::item const&, long)"
/* As in compiler.c. */
#define LOOP_INSTRUCTIONS(nops) (1000 * ((nops) + 2) + 1)

/* How many things agree; or 0, if any does not. */
static u64 agreeing(const char *mode, const char *arguments)
{
	const char *out = sh(
		"export QEMU_SET_ENV=LD_LIBRARY_PATH=$PWD/lib,HOME=/nowhere,GODEBUG=asyncpreemptoff=1,GOMAXPROCS=1\n"
		"QEMU_LD_PREFIX=$PWD/sysroot perl $TOP/selftests/programs/truth.pl %s %s",
		mode, arguments);

	if (strchr(out, '\n'))
		fail_case("%s", out);
	return strtoull(out, NULL, 10);
}

/* Of the folded stacks that match an extended regular expression. */
static u64 weight_of(const char *arguments, const char *pattern)
{
	return strtoull(
		sh(FOLDED
		   "%s | { grep -E '%s' || true; } | awk '{ n += $NF } END { printf \"%%.0f\", n }'",
		   arguments, pattern),
		NULL, 10);
}

static int calls_of(const char *capture, const char *function)
{
	return count_lines(sh(DECODE "--format calls %s", capture), function);
}

/* The functions that are called from outside the window, each with its count. */
static const char *outermost_in(const char *capture)
{
	return sh(
		DECODE
		"--format calls %s | sed -nE 's/^( +[0-9.]+)?  ([^ [].*)/\\2/p' | sort | uniq -c | xargs",
		capture);
}

static const char *said_by(const char *capture)
{
	return sh("cat %s.err", capture);
}

CASE(calls_equal_those_in_qemus_log)
{
	use_captures();
	EXPECT_LE(20, agreeing("calls", "bin/shop-gcc . shop-gcc bin/shop-gcc"));
	EXPECT_LE(20, agreeing("calls", "bin/shop-clang . shop-clang bin/shop-clang"));
	/* What Go's runtime does is different each time. */
	EXPECT_LE(8, agreeing("calls", "bin/pipeline '^main[.]' pipeline bin/pipeline"));
	EXPECT_LE(500, agreeing("calls", "lib/libsqlite3.so.0 . sqlite3 " SQLITE));
}

CASE(branch_coverage_equals_qemus_log)
{
	use_captures();
	EXPECT_LE(30, agreeing("branches", "bin/shop-gcc . shop-gcc bin/shop-gcc"));
	EXPECT_LE(30, agreeing("branches", "bin/shop-clang . shop-clang bin/shop-clang"));
}

/* Go enters it in the middle. */
CASE(coverage_counts_the_calls_that_the_call_tree_has)
{
	use_captures();
	EXPECT_LT(0, calls_of("pipeline", "runtime.duffzero"));
	EXPECT_HAS(sh(DECODE "--format lcov pipeline | grep -F runtime.duffzero"),
		   format("FNDA:%d,", calls_of("pipeline", "runtime.duffzero")));
}

CASE(stacks_agree_with_gdbs)
{
	use_captures();
	EXPECT_LE(20, agreeing("stacks", "bin/shop-gcc . shop-gcc bin/shop-gcc"));
	EXPECT_LE(20, agreeing("stacks", "bin/shop-clang . shop-clang bin/shop-clang"));
	EXPECT_LE(5, agreeing("stacks", "bin/pipeline '^main[.]' pipeline bin/pipeline"));
	EXPECT_LE(40, agreeing("stacks", "lib/libsqlite3.so.0 . sqlite3 " SQLITE));
}

CASE(every_format_agrees_on_each_functions_own_instructions)
{
	static const char *const captures[] = { "shop-gcc", "shop-clang", "pipeline", "turns",
						"stripped", "sqlite3",	  "threads",  "luajit" };

	use_captures();
	for (size_t i = 0; i < ARRAY_SIZE(captures); i++) {
		EXPECT_STREQ("", sh("perl $TOP/selftests/host/own-counts.pl %s", captures[i]))
		TH_LOG("%s", captures[i]);
	}
}

CASE(stubs_are_hidden_and_lead_to_named_code)
{
	use_captures();
	EXPECT_EQ(0, weight_of("turns", "@plt"));
	EXPECT_EQ(100 * 4, weight_of("--plt turns", ";copy;memcpy@plt [0-9]"));
	EXPECT_LT(100 * 4096 / 64, weight_of("turns", ";main;copy;memcpy [0-9]"));
	EXPECT_EQ(100, calls_of("turns", "memcmp"));
	EXPECT_EQ(0, calls_of("turns", "bcmp"));
}

CASE(a_tail_call_keeps_its_caller_and_a_loop_of_them_does_not_grow)
{
	use_captures();
	EXPECT_LE(3000, weight_of("turns", ";main;wrapper;helper [0-9]"));
	EXPECT_EQ(501, calls_of("turns", "ping"));
	EXPECT_EQ(0, weight_of("turns", "pong;ping"));
}

CASE(coroutines_have_stacks_of_their_own)
{
	use_captures();
	EXPECT_EQ(10 * 2, weight_of("turns", "^turns;reader;read_some "));
	EXPECT_EQ(10 * 2, weight_of("turns", "^turns;writer;write_some "));
	EXPECT_EQ(22 * 2, weight_of("turns", ";main;schedule;resumed "));
	/* Both wait in yield(), so only its return shows which was resumed. */
	EXPECT_LT(0, weight_of("turns", "^turns;.unknown coroutine.;yield "));

	EXPECT_EQ(weight_of("pipeline", ";main.produce "),
		  weight_of("pipeline", "^pipeline;main.main.func1;main.producer;main.produce "));
	EXPECT_EQ(weight_of("pipeline", ";main.consume "),
		  weight_of("pipeline", "^pipeline;main.main.func2;main.consumer;main.consume "));
	EXPECT_EQ(0,
		  weight_of("pipeline", "bgsweep.*main[.]|consumer.*producer|producer.*consumer"));
}

CASE(missing_code_is_a_frame_and_an_exec_ends_a_name)
{
	use_captures();
	sh("cp -rL turns bare; rm bare/files/*libc.so.6");
	EXPECT_LT(0, weight_of("bare", ";.no code.;main;"));

	EXPECT_LT(0, weight_of("exec", "^sh;.*;execve "));
	EXPECT_EQ(0, weight_of("exec", "^turns;.*execve|^sh;.*;schedule"));
	EXPECT_HAS(sh(DECODE "--format perfetto exec | grep thread_name"), "\"sh, then turns\"");
}

CASE(people_get_demangled_names_and_programs_get_linkage_names)
{
	static const char *const for_people[] = { "summary --top 999", "calls", "instructions",
						  "perfetto", "folded" };
	static const char *const for_programs[] = { "events", "lcov", "calls --no-demangle" };
	const char *count = DECODE "--format %s overload | grep -cF '%s'";

	use_captures();
	for (size_t i = 0; i < ARRAY_SIZE(for_people); i++) {
		EXPECT_STRNE("0", run(count, for_people[i], TOTAL).out);
		EXPECT_STREQ("0", run(count, for_people[i], "_ZN4shop").out);
	}
	for (size_t i = 0; i < ARRAY_SIZE(for_programs); i++) {
		EXPECT_STRNE("0", run(count, for_programs[i], "_ZN4shop5total").out);
		EXPECT_STREQ("0", run(count, for_programs[i], "shop::").out);
	}
	EXPECT_HAS(said_by("overloaded"),
		   TOTAL ", which is _ZN4shop5totalERKNS_4itemEl; or shop::total(std::vector<");

	sh("aarch64-linux-gnu-objcopy --redefine-sym helper=_ZN4rust6helper17h0123456789abcdefE bin/turns renamed");
	sh("aarch64-linux-gnu-objcopy --redefine-sym wrapper=_RNvCs1234_4rust7wrapper renamed");
	EXPECT_LT(0, weight_of("--image renamed stripped", ";rust::wrapper;rust::helper "));
}

CASE(inlined_functions_are_shown_when_asked_for)
{
	use_captures();
	EXPECT_EQ(0, weight_of("shop-gcc", "with_tax"));
	EXPECT_LT(0, weight_of("--inlines shop-gcc", "::total[^;]*;[^;]*with_tax[^;]* .inlined. "));
	EXPECT_LT(0,
		  weight_of("--inlines shop-clang", "::total[^;]*;[^;]*with_tax[^;]* .inlined. "));
	EXPECT_HAS(sh(DECODE "--format instructions --inlines overload"), "with_tax");
	EXPECT_HAS(sh(DECODE "--format calls --inlines --within shop::with_tax shop-clang"),
		   "with_tax");
}

CASE(a_stripped_program_gets_names_from_any_file_with_its_build_id)
{
	static const char *const ways[] = {
		DECODE "--image bin/turns",
		DECODE "--image turns.debug",
		DECODE "--image linked",
		DECODE "--symfs root",
		DECODE "--symfs by-id",
		"DEBUGINFOD_CACHE_PATH=$PWD/cache DEBUGINFOD_URLS=file://$PWD/server " DECODE,
	};
	const char *id, *unnamed;

	use_captures();
	id = sh("aarch64-linux-gnu-readelf -n bin/turns | sed -n 's/.*Build ID: //p'");
	sh("aarch64-linux-gnu-objcopy --only-keep-debug bin/turns turns.debug\n"
	   "aarch64-linux-gnu-objcopy --add-gnu-debuglink turns.debug bin/stripped linked\n"
	   "install -D bin/turns root/tmp/programs/bin/stripped\n"
	   "install -D turns.debug by-id/.build-id/%.2s/%s.debug\n"
	   "install -D turns.debug server/buildid/%s/debuginfo",
	   id, id + 2, id);
	for (size_t i = 0; i < ARRAY_SIZE(ways); i++) {
		EXPECT_HAS(sh("%s --format folded stripped", ways[i]), ";main;wrapper;helper ");
		EXPECT_HAS(sh("%s --format lcov stripped", ways[i]), "\nFNDA:501,ping\n");
	}

	/* Its functions still have their bounds. */
	unnamed = sh(
		"aarch64-linux-gnu-nm bin/turns | sed -nE 's/0*(.*) T helper/stripped[+]0x\\1 /p'");
	EXPECT_EQ(weight_of("turns", ";helper "), weight_of("stripped", unnamed));

	sh("mkdir other; cp bin/waits other/stripped");
	EXPECT_REFUSAL(1, "give a copy of that build", DECODE "--image other/stripped stripped");
	EXPECT_LACKS(sh(FOLDED "--symfs other stripped"), ";main");
	EXPECT_REFUSAL(1, "is not a folder", DECODE "--symfs nowhere stripped");
}

/* By the program's own clock, which also counts the calls that read it. */
#define EXPECT_NEAR(truth, time)                                                           \
	do {                                                                               \
		u64 wanted = truth, found = time;                                          \
		EXPECT_TRUE(found <= wanted + wanted / 50 && found >= wanted - wanted / 4) \
		TH_LOG("%llu ns, by the program's clock %llu", found, wanted);             \
	} while (0)

CASE(times_agree_with_the_programs_clock)
{
	static const char *const captures[] = { "waits", "waits-user" };
	static const char *const functions[] = { "nap", "compute" };

	use_captures();
	for (size_t i = 0; i < ARRAY_SIZE(captures) * ARRAY_SIZE(functions); i++) {
		const char *capture = captures[i / 2], *function = functions[i % 2];
		u64 truth = number_after(sh("cat %s.out", capture), format("%s ", function));

		EXPECT_NEAR(truth, weight_of(format("--weight time %s", capture),
					     format(";%s[; ]", function)));
		EXPECT_NEAR(
			truth,
			strtoull(
				sh(DECODE
				   "--format calls --durations --within %1$s %2$s | awk '$NF == \"%1$s\" { printf \"%%.0f\", $2 * 1000 }'",
				   function, capture),
				NULL, 10));
	}
	EXPECT_LE(390000000, weight_of("--weight time waits", ";nap;.*;.off CPU. "));
	EXPECT_LE(390000000, weight_of("--weight time waits-user", ";nap;.*;.untraced. "));
	/* The sleep comes first, and is in no total. */
	sh(DECODE
	   "--top 1 waits | grep -E '( +[^ ]+){5,7}%% +[34][0-9][0-9] ms +[345][0-9][0-9] ms +1  clock_nanosleep$'");
	EXPECT_LACKS(sh(DECODE "--no-times waits"), "longest");
}

CASE(cycles_reach_every_format_that_adds_up)
{
	u64 all, own;

	use_captures();
	all = number_after(
		sh(DECODE
		   "--format instructions waits-user | awk '$3 ~ /^cycles?]/ { n += substr($2, 2) } END { print \"n=\" n }'"),
		"n=");
	own = weight_of("--weight cycles waits-user", ";compute ");
	EXPECT_EQ(
		all,
		number_after(
			sh(DECODE
			   "--format events waits-user | awk '/^cycles/ { n += $2 } END { print \"n=\" n }'"),
			"n="));
	/* The model takes at least a cycle for each instruction. */
	EXPECT_LE(weight_of("waits-user", ";compute ") * 9 / 10, own);
	EXPECT_EQ(own,
		  number_after(strstr(sh(DECODE "--top 1 waits-user"), " cycles "), "function\n"));
	EXPECT_HAS(sh(DECODE "--format calls --durations --within compute waits-user"),
		   " cycles  compute");
	EXPECT_REFUSAL(1, "trace with --cycles", FOLDED "--weight cycles waits");
}

CASE(function_follows_every_thread)
{
	static const char *const captures[] = { "threads", "pool" };

	use_captures();
	for (size_t i = 0; i < ARRAY_SIZE(captures); i++) {
		EXPECT_HAS(said_by(captures[i]), "may have several threads");
		EXPECT_LACKS(said_by(captures[i]), "only, because");
		EXPECT_STREQ("302 work", outermost_in(captures[i]));
		EXPECT_EQ(302, calls_of(captures[i], "inside"));
		EXPECT_EQ(0, calls_of(captures[i], "outside") + calls_of(captures[i], "[signal]"));
		EXPECT_HAS(sh(DECODE "%s", captures[i]), "Losses: none");
	}
	EXPECT_REFUSAL(0, "was taken with --function work", DECODE "--format lcov threads");
}

CASE(a_trigger_that_may_miss_calls_says_so)
{
	use_captures();
	EXPECT_HAS(sh(DECODE "forked"),
		   "started 1 thread or process, whose calls of compute are not in the trace");
	EXPECT_HAS(sh(DECODE "filtered"),
		   "goes by addresses alone, so calls may be missing or run on");
}

CASE(nth_counts_over_the_process_or_says_that_it_cannot)
{
	use_captures();
	EXPECT_STREQ("1 work", outermost_in("nth"));
	EXPECT_EQ(1, calls_of("nth", "chosen"));
	EXPECT_STREQ(sh(DECODE "--format ranges --decoder native nth | cksum"),
		     sh(DECODE "--format ranges --decoder opencsd nth | cksum"));
	EXPECT_REFUSAL(0, "there is no telling which that is", DECODE "nth-wrapped");
	EXPECT_EQ(1, calls_of("nth-wrapped", "chosen"));
}

CASE(function_ends_with_the_call_however_that_ends)
{
	use_captures();
	EXPECT_STREQ("2 escape", outermost_in("escape"));
	EXPECT_EQ(2, calls_of("escape", "inside"));
	EXPECT_EQ(0, calls_of("escape", "outside"));

	EXPECT_HAS(said_by("recursion"), "because recurse is recursive");
	EXPECT_STREQ("1 recurse", outermost_in("recursion"));
	EXPECT_EQ(4, calls_of("recursion", "recurse"));

	EXPECT_HAS(said_by("indirect"), "makes a tail call to another function");
	EXPECT_STREQ("5 shop::quote(shop::item const&, long)", outermost_in("indirect"));
	EXPECT_EQ(0, calls_of("indirect", "printf"));

	EXPECT_EQ(calls_of("shop-clang", TOTAL), calls_of("thrown", TOTAL));
	EXPECT_LT(0, calls_of("thrown", "__cxa_throw"));
	EXPECT_EQ(0, weight_of("thrown", "apologise|::queue"));

	EXPECT_EQ(weight_of("turns", ";wrapper[; ]"), weight_of("tail", "."));
}

CASE(an_exception_ends_a_timed_call_and_go_cannot_be_timed)
{
	const char *latency;

	use_captures();
	EXPECT_HAS(said_by("slow"), "into a call of check slower than 400ms");
	EXPECT_EQ(2, calls_of("slow", "__cxa_throw"));
	latency = sh(DECODE "--format latency --function check slow");
	EXPECT_HAS(latency, "check:4 had not returned");
	EXPECT_HAS(said_by("slow-go"), "Go moves calls between threads");
}

CASE(function_and_range_take_debians_libraries)
{
	use_captures();
	EXPECT_EQ(calls_of("shop-gcc", "malloc"), calls_of("malloc", "malloc"));
	EXPECT_EQ(0, weight_of("malloc", "shop::"));
	EXPECT_STREQ("100 memcmp", outermost_in("memcmp"));
	EXPECT_EQ(calls_of("sqlite3", "sqlite3_step"), calls_of("step", "sqlite3_step"));
	EXPECT_EQ(0, calls_of("step", "sqlite3_open_v2"));
	EXPECT_EQ(weight_of("--plt sqlite3", ";sqlite3VdbeExec "),
		  weight_of("--plt library", ";sqlite3VdbeExec "));
	EXPECT_EQ(0, weight_of("library", ";malloc "));
}

CASE(generated_code_is_decoded_as_it_was_when_it_ran)
{
	use_captures();
	EXPECT_HAS(sh(DECODE "dump"), "Losses: none");
	EXPECT_EQ(LOOP_INSTRUCTIONS(1), weight_of("dump", ";generate_and_run[^;]*;short loop "));
	EXPECT_EQ(LOOP_INSTRUCTIONS(8), weight_of("dump", ";generate_and_run[^;]*;long loop "));

	/* A map has no times. */
	EXPECT_HAS(sh(DECODE "protect"), "Losses: none");
	EXPECT_EQ(LOOP_INSTRUCTIONS(1) + LOOP_INSTRUCTIONS(8),
		  weight_of("protect", ";(short loop or long|long loop or short) loop "));

	EXPECT_HAS(sh(DECODE "writable"), "may have changed since it ran");
	EXPECT_LT(0, weight_of("writable", ".generated."));
}

CASE(luajit_decodes_with_its_hot_loop)
{
	use_captures();
	/* Nearly all of a million turns, each of several instructions. */
	EXPECT_LT(3 * 990000, weight_of("luajit", ";.generated. [0-9]"));
	EXPECT_LACKS(sh(DECODE "luajit"), "wrong");
}

CASE(kernel_code_that_is_gone_by_the_end_is_kept)
{
	use_captures();
	EXPECT_STREQ("7", sh(DECODE "--format calls bpf | grep -c ' bpf_prog_.*_answer$'"));
	EXPECT_HAS(sh(DECODE "bpf"), "Losses: none");
	EXPECT_LT(0,
		  weight_of("unloaded", "delete_module[^;]*;(cleanup_module|etb_driver_exit)[; ]"));
	EXPECT_HAS(sh(DECODE "unloaded"), "Losses: none");
}

int main(int argc, char **argv)
{
	unsetenv("DEBUGINFOD_URLS");
	return run_with_captures(argc, argv, "programs/setup");
}
