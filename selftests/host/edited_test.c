// SPDX-License-Identifier: GPL-2.0
/* Snapshots, presets and saved states after a person has edited them. */
#include "lib/host-test.h"

#define SAMPLES "$TOP/selftests/samples/"
#define FOREIGN "rm -rf c; cp -r " SAMPLES "capture-v1 c; cd c; rm etmctl.ini; "
#define RANGES	"etmctl decode --format ranges ."
#define PLAN	"etmctl set --dry-run --core cortex-a53 "

struct edit {
	const char *command;
	const char *message;
};

CASE(an_edited_snapshot_reads_like_a_clean_one)
{
	static const char *const edits[] = {
		"sed -i s/^cpu0=/CPU0=/ trace.ini",
		"sed -i 's/=etm0/=ETM0/; s/^etm0=tmc_etr0/Etm0=TMC_ETR0/' trace.ini",
		"sed -i 's/^cpu0=etm0/\"cpu0\" = \"etm0\"/' trace.ini",
		"sed -i s/ETM4/ETMv4/ etm0.ini",
		"sed -i 's/ETM4/etm v4.2/' etm0.ini",
		"sed -i 's/\\[\\(.*\\)]/[ \\1 ]/' *.ini",
		"sed -i 's/^/\xc2\xa0/; s/=/\xc2\xa0=\xc2\xa0/; s/$/\xc2\xa0/' *.ini",
		"mkdir mem; mv code0.bin mem; sed -i 's/=code0/=mem\\\\code0/' cpu0.ini",
		"mv code0.bin 'a\\b'; sed -i 's/=code0.bin/=a\\\\b/' cpu0.ini",
		"mv code0.bin a#1.bin; sed -i s/code0/a#1/ cpu0.ini",
		"mv code0.bin 'a #1'; sed -i 's/code0.bin/\"a #1\";why/' cpu0.ini",
		"mv tmc_etr0.bin 't;[1]'; sed -i 's/tmc_etr0.bin/T;[1] # why/' trace.ini",
		"mv etm0.ini ETM0.INI; sed -i 's/=trace/=.\\\\Trace/' snapshot.ini",
		"sed -i 's/cpu0/A53#0/' cpu0.ini trace.ini",
		"sed -i '1i [buffer1]\\nname=tmc_etr0#1\\nfile=code0.bin\\nformat=coresight' trace.ini",
		"sed -i s/dump0/dump_process/ cpu0.ini",
		"sed -i s/0x3e0/8/ cpu0.ini; printf '[dump0]\\nfile=code0.bin\\naddress=0x400008\\noffset=8' >> cpu0.ini",
		"sed -i '/^etm0=/d' trace.ini; printf '[source_buffers]\\netm0=tmc_etr0\\nETM0=tmc_etr0' >> trace.ini",
		"sed -i '/^device1/a device2=etm0.ini' snapshot.ini",
	};
	const char *clean = sh(FOREIGN RANGES " | cksum");

	for (size_t i = 0; i < ARRAY_SIZE(edits); i++) {
		struct result result = run(FOREIGN "%s; " RANGES " | cksum", edits[i]);

		EXPECT_STREQ(clean, format("%s%s", result.out, result.err))
		TH_LOG("%s: %s", edits[i], result.err);
	}
}

CASE(a_comment_needs_no_blank_before_it)
{
	const char *clean = sh(FOREIGN RANGES " | cksum");
	struct result result = run(
		FOREIGN "sed -i '/=/s/$/;why/' *.ini; sed -i s/\\;/#/ cpu0.ini;" RANGES " | cksum");

	EXPECT_STREQ(clean, result.out);
	EXPECT_HAS(result.err, "cpu0.ini:7: taking 'code0.bin#why' to mean the file code0.bin");
	EXPECT_HAS(result.err, "trace.ini:13: taking 'cpu0' to mean 'cpu0#why'");
}

CASE(no_source_or_image_is_dropped_without_its_reason)
{
	static const struct edit edits[] = {
		{ "sed -i s/^cpu0=/cpu_0=/ trace.ini",
		  "trace.ini:13: going on without etm0, as no device is called 'cpu_0'; did you mean cpu0?" },
		{ "sed -i s/^etm0=/etm_0=/ trace.ini",
		  "trace.ini:10: going on without this source, as no device is called 'etm_0'" },
		{ "sed -i /^cpu0=/d trace.ini", "add CORE=etm0 under [core_trace_sources]" },
		{ "sed -i /^etm0=/d trace.ini", "add etm0=BUFFER under [source_buffers]" },
		{ "sed -i s/ETM4/ETM/ etm0.ini", "without etm0, as its type is 'ETM'" },
		{ "sed -i /^name/d etm0.ini", "etm0.ini has no 'name' under [device]" },
		{ "sed -i s/=etm0.ini/=/ snapshot.ini", "snapshot.ini:6: device1 names no file" },
		{ "sed -i s/=trace.ini/=/ snapshot.ini", "has no 'metadata' under [trace]" },
		{ "sed -i s/device_list/devices/ snapshot.ini", "nothing under [device_list]" },
		{ "sed -i s/0=tmc_etr0/0=tmc_etr/ trace.ini",
		  "trace.ini:10: no buffer is called 'tmc_etr'; did you mean tmc_etr0?" },
		{ "sed -i s/etr0.bin/etr#0.bin/ trace.ini",
		  "trace.ini:6: ./tmc_etr#0.bin is missing" },
		{ "sed -i s/code0/a#1/ cpu0.ini", "cpu0.ini:7: ./a#1.bin is missing" },
		{ "sed -i s/file=/file:/ cpu0.ini", "cpu0.ini:7: ignoring 'file:code0.bin'" },
		{ "sed -i /^file/d cpu0.ini", "has no 'file' under [dump0]" },
		{ "sed -i s/dump0/mem0/ cpu0.ini", "cpu0.ini:7: ignoring code0.bin, under [mem0]" },
		{ "echo offset=0x400 >> cpu0.ini", "has 992 bytes, so none at offset 0x400" },
		{ "echo ofset=4 >> cpu0.ini", "cpu0.ini:10: ignoring 'ofset'" },
		{ "echo file=more.bin >> cpu0.ini",
		  "cpu0.ini:10: ignoring file=more.bin, as line 7 has code0.bin" },
		{ "sed -i s/0x400000/400000h/ cpu0.ini", "cpu0.ini:8: '400000h' is not a number" },
	};

	for (size_t i = 0; i < ARRAY_SIZE(edits); i++)
		EXPECT_HAS(run(FOREIGN "%s; " RANGES, edits[i].command).err, edits[i].message);
}

CASE(a_name_that_could_mean_two_things_is_not_guessed)
{
	static const struct edit edits[] = {
		{ "cp code0.bin a; mv code0.bin a#1; sed -i s/code0.bin/a#1/ cpu0.ini",
		  "cpu0.ini:7: 'a#1' could be the file a#1 or a; write the exact name, in quotes" },
		{ "cp code0.bin aB; mv code0.bin Ab; sed -i s/code0.bin/ab/ cpu0.ini",
		  "cpu0.ini:7: 'ab' could be the file Ab or aB" },
		{ "printf '[buffer1]\\nname=tmc_etr0\\n' >> trace.ini",
		  "trace.ini:10: 'tmc_etr0' could be tmc_etr0 (./trace.ini:5) or tmc_etr0 (./trace.ini:15); rename one" },
	};

	for (size_t i = 0; i < ARRAY_SIZE(edits); i++) {
		struct result result = run(FOREIGN "%s; " RANGES, edits[i].command);

		EXPECT_HAS(result.err, edits[i].message);
		EXPECT_STREQ("", result.out);
	}
}

CASE(a_backslash_does_not_reach_outside_the_folder)
{
	EXPECT_REFUSAL(1, "is outside the capture's folder",
		       FOREIGN
		       "mv trace.ini ..; sed -i 's/=trace/=..\\\\trace/' snapshot.ini;" RANGES);
}

#define SYMBOLS FOREIGN "printf '%s' > symbols.txt; etmctl decode ."

CASE(symbols_are_read_however_they_were_saved)
{
	const char *clean = sh(SYMBOLS, "40018c 24 next\n4001b0 38 loop\n");
	struct result unended = run(SYMBOLS, "40018c 24 next\n4001b0 38 loop");

	EXPECT_HAS(clean, " loop");
	EXPECT_STREQ(clean, sh(SYMBOLS, "\ufeff40018c  24  next  \r\n\x20\n0x4001B0\t38\tloop\n"));
	EXPECT_STREQ(clean, unended.out);
	EXPECT_HAS(unended.err, "symbols.txt:2: '4001b0 38 loop' may be cut short");
	EXPECT_REFUSAL(0, "symbols.txt:2: '4001' may be cut short", SYMBOLS,
		       "40018c 24 next\n4001");
	EXPECT_REFUSAL(1, "symbols.txt:1: lines end in CR alone", SYMBOLS,
		       "40018c 24 next\r4001b0 38 loop\r");
}

CASE(our_own_file_is_read_after_an_edit)
{
	const char *decode = "rm -rf c; cp -r " SAMPLES
			     "capture-v2 c; sed -i '%s' c/etmctl.ini; etmctl decode c";

	EXPECT_STREQ(sh(decode, ""), sh(decode, "s/.etm0./[ ETM0 ]/; s/file0/File 0/"));
	EXPECT_REFUSAL(1, "etmctl.ini:2: 'two' is not a number", decode,
		       "s/version=2/version=two/");
}

CASE(a_preset_of_the_first_release_reads_the_same)
{
	EXPECT_STREQ(
		sh(PLAN
		   "--user --timestamps --cycles=64 --sync 4096 --strobe 5000:100 --range 0x400530-0x400590 --range 0x401000-0x401fff --exclude 0x400540-0x40054f"),
		sh(PLAN "--preset " SAMPLES "v1.preset"));
	EXPECT_HAS(sh("mkdir -p etmctl/presets; cp " SAMPLES
		      "v1.preset etmctl/presets; etmctl presets"),
		   "v1         The parser: its \"hot\" path, with time\n");
}

CASE(a_path_in_a_preset_is_kept_as_written)
{
	static const struct {
		const char *file, *line;
	} paths[] = {
		{ "a=b", "--range fib@./a=b" },
		{ "a=b", "range = fib@./a=b" },
		{ "a : b", "range fib@./a : b" },
		{ "a#1;2", "--range=fib@./a#1;2 # why" },
		{ "a #1", "range = \"fib@./a #1\" # why" },
		{ "a #1", "--range fib@'./a #1'" },
		{ "a - b+c@d", "range = fib @ ./a - b+c@d" },
		{ "a\u00a0z", "range\u00a0fib@./a\u00a0z\u00a0" },
	};
	const char *clean = sh(PLAN "--range fib@$WORKLOADS/workload");

	for (size_t i = 0; i < ARRAY_SIZE(paths); i++) {
		struct result result;

		write_file("p", paths[i].line);
		result = run("ln -sf $WORKLOADS/workload '%s'; " PLAN "--preset ./p",
			     paths[i].file);
		EXPECT_STREQ(clean, result.out)
		TH_LOG("%s: %s", paths[i].line, result.err);
	}
}

CASE(a_value_may_have_blanks_around_its_signs)
{
	write_file("p", "range = 0x400530 - 0x400590\nstart = 0x400500 + 0x30\n"
			"strobe = 100 : 10\nsync = 8 KiB\n");
	EXPECT_STREQ(
		sh(PLAN
		   "-C 0,2-3 --range 0x400530-0x400590 --start 0x400530 --strobe 100:10 --sync 8192"),
		sh(PLAN "-C '0, 2 - 3' --preset ./p"));
	EXPECT_REFUSAL(2, "'0x10 0x20' is not a number", PLAN "--range '0x10 0x20'");
	EXPECT_REFUSAL(2, "'8 Kelvin' is not a number", PLAN "--sync '8 Kelvin'");
}

CASE(two_options_on_a_line_are_refused)
{
	write_file("p", "vmid\n--range 0x10-0x20 --user\n");
	EXPECT_REFUSAL(1, "./p:2: a line holds one option; move --user to a line of its own",
		       PLAN "--preset ./p");
}

/* There are no units here, so a state that is read whole is refused only for that. */
static struct result restore_edited(const char *script)
{
	return run("sed '%s' " SAMPLES "v1.state > s; SYSFS_PATH=. etmctl restore s", script);
}

CASE(an_edited_state_is_read)
{
	static const char *const scripts[] = {
		"s/option = user/Option = User/",
		"s/option = nth 7/option = --nth=7/",
		"s/cpu 0/cpu0/; s/cpu 1/ CPU_1 /; s/sink /Sink  /; s/etmctl state/ETMCTL_STATE/",
		"s/ /\xc2\xa0/g",
	};
	const char *clean = restore_edited("").err;

	EXPECT_LACKS(clean, "etmctl: s");
	for (size_t i = 0; i < ARRAY_SIZE(scripts); i++)
		EXPECT_STREQ(clean, restore_edited(scripts[i]).err);
}

CASE(a_mistake_in_a_state_is_named)
{
	static const struct edit edits[] = {
		{ "s/version = 1/version = one/", "s:2: 'one' is not a number" },
		{ "s/cpu 1/cpu 0/", "CPU 0 appears twice; keep one" },
		{ "s/cpu 0/cpu zero/", "s:6: 'zero' in the heading above is not a CPU's number" },
		{ "s/cpu 0]/cpu 0/", "s:5: '[cpu 0' is not a heading" },
		{ "15a TRCSYNCPR = 8", "s:16: 'TRCSYNCPR = 8' overrides an earlier line" },
		{ "13s/function.*/no-function/",
		  "s: [cpu 0]: --nth counts the calls of a function" },
		{ "s/^cpus = 2/cpus = 3/", "if that is meant, write cpus = 2" },
	};

	for (size_t i = 0; i < ARRAY_SIZE(edits); i++)
		EXPECT_HAS(restore_edited(edits[i].command).err, edits[i].message);
}

TEST_HARNESS_MAIN
