// SPDX-License-Identifier: GPL-2.0
/* Mainline's scripts give the same errors, and the same registers in use, on our driver. */
#include <sys/stat.h>

#include "lib/board-test.h"

#define SEQUENCES 32
#define WRITES	  60

/* Makes the writes, enables, and returns each errno and then what the model is using. */
static const char *outcome(const char *script)
{
	struct strings writes = split(script, ";"), lines = {};

	list_for_each(write, &writes) {
		struct strings sides = split(*write, "=");

		list_append(&lines,
			    format("%s: %d", *write, set_file(1, sides.at[0], sides.at[1])));
	}
	list_append(&lines, format("enable: %d", set_file(1, "enable_source", "1")));
	list_append(&lines, sh("vboard-regs 1 used"));
	set_file(1, "enable_source", "0");
	return join(&lines, "\n", "\n");
}

/* Only a reload gives mainline its first state back. */
static const char *outcome_on(const char *driver, const char *script)
{
	load_driver(driver);
	return outcome(script);
}

/* The lines that differ, as "<mainline" and ">ours". */
static const char *differences(const char *mainline, const char *ours)
{
	struct strings left = split(mainline, "\n"), right = split(ours, "\n"), lines = {};

	for (size_t i = 0; i < max_t(size_t, left.count, right.count); i++) {
		const char *a = i < left.count ? left.at[i] : "",
			   *b = i < right.count ? right.at[i] : "";

		if (!same(a, b))
			list_append(&lines, format("<%s >%s", a, b));
	}
	return join(&lines, " ", " ");
}

static const char *compare(const char *script)
{
	const char *mainline = outcome_on(MAINLINE, script);

	return differences(mainline, outcome_on(OURS, script));
}

static void prepare(void)
{
	allow_deep_idle(false);
	activate_a_sink();
}

/* A line for each, with its mode and what reading it gives. */
static const char *listing(const char *files)
{
	struct strings names = split(files, " "), lines = {};

	list_for_each(name, &names) {
		struct stat status;

		if (stat(unit_file(1, *name), &status))
			fail_case("%s: %m", *name);
		list_append(&lines, format("%s %o %s", *name, status.st_mode, get_file(1, *name)));
	}
	return join(&lines, "\n", "\n");
}

CASE(every_mainline_file_is_there_and_reads_the_same)
{
	const char *files, *mainline;

	NEEDS_MODEL();
	prepare();
	/* The single-shot's status is junk until it has been programmed. */
	outcome_on(MAINLINE, "sshot_ctrl=1");
	load_driver(MAINLINE);
	files = sh(
		"cd " DEVICES
		"/etm1; echo $(find . mgmt trcidr -maxdepth 1 -type f | grep -v waiting_for | sort)");
	mainline = listing(files);
	load_driver(OURS);
	/* 5.10 has neither ts_source nor mgmt/trcdevarch. */
	EXPECT_EQ(54 + 14 + 12 + 2 - 2 * is_linux_5_10(), split(files, " ").count);
	EXPECT_STREQ("", differences(mainline, listing(files)));
}

CASE(published_recipe_for_one_process)
{
	NEEDS_MODEL();
	prepare();
	/* The difference is a fix: the qualifier reaches the range's upper half. */
	EXPECT_STREQ(
		"<TRCACATR1=0x0 >TRCACATR1=0x4",
		compare("mode=0x4c000850; addr_idx=0; addr_range=0x400000 0x436000 0; bb_ctrl=0x101; ctxid_idx=0; ctxid_pid=0x3842; addr_ctxtype=ctxid; cntr_idx=0; cntr_ctrl=0; cntrldvr=0; res_idx=2; res_ctrl=0x20001; event_ts=0x2"));
	EXPECT_HAS(sh("vboard-violations 1"), "range-halves=");
}

CASE(published_recipe_for_comparator_tagging)
{
	const char *script =
		"addr_idx=0; addr_range=0x1000 0x5000 0; addr_start=0x2000; addr_idx=2; addr_start=0x2000; addr_stop=0x3000; addr_idx=3; addr_stop=0x3000";

	NEEDS_MODEL();
	prepare();
	EXPECT_STREQ("", compare(script));
	EXPECT_HAS(outcome_on(OURS, script), format("addr_stop=0x3000: %d", EPERM));
}

CASE(published_recipe_for_strobing)
{
	NEEDS_MODEL();
	prepare();
	EXPECT_STREQ(
		"",
		compare("res_idx=2; res_ctrl=0x20001; res_idx=3; res_ctrl=0x20002; cntr_idx=0; cntrldvr=0x1388; cntr_ctrl=0x10001; cntr_idx=1; cntrldvr=0x2710; cntr_ctrl=0x8102; seq_idx=0; seq_event=0x81; seq_idx=1; seq_event=0; event_vinst=3"));
	EXPECT_EQ(0x8102, model_register(1, "TRCCNTCTLR1"));
}

/*
 * Good and bad values for each file. What is left out is what the manual lists as
 * fixed: mode without bit 27, one-sided qualifiers, points out of order, and so on.
 */
static const char *const choices[][2] = {
	{ "mode", "8000000|8000001|8000850|e3818f2|a6018f0|zz" },
	{ "event", "0|2|4030281|ff02030405" },
	{ "event_instren", "0|5|ff" },
	{ "event_ts", "0|4|182" },
	{ "event_vinst", "1|3|81|105|-1" },
	{ "s_exlevel_vinst", "0|f|3" },
	{ "ns_exlevel_vinst", "0|6|f1" },
	{ "syncfreq", "0|8|14|2c" },
	{ "cyc_threshold", "4|3|fff" },
	{ "bb_ctrl", "0|100|101|20c" },
	{ "pe", "0|1" },
	{ "vinst_pe_cmp_start_stop", "0|1" },
	{ "seq_idx", "0|1|2|3" },
	{ "seq_event", "0|2|8103|10405" },
	{ "seq_reset_event", "0|6|107" },
	{ "seq_state", "0|2|4" },
	{ "cntr_idx", "0|1|2" },
	{ "cntr_ctrl", "0|1|10203|8102" },
	{ "cntr_val", "0|ffff|10000" },
	{ "cntrldvr", "7|0x10|10000" },
	{ "res_idx", "2|3|4|5|6|f|1|10" },
	{ "res_ctrl", "0|20003|200f0|30001|40081|50003|60001|70001|3|1020010" },
	{ "sshot_idx", "0|1" },
	{ "sshot_ctrl", "0|1|10f00ff" },
	{ "ctxid_idx", "0|1" },
	{ "ctxid_pid", "0|120000|340000" },
	{ "ctxid_masks", "0|3|103 5" },
	{ "vmid_idx", "0|1" },
	{ "vmid_val", "0|12" },
	{ "addr_context", "1|8" },
	{ "addr_instdatatype", "instr" },
};

/* Addresses rise with the comparator's number, and a qualifier goes on both of a pair. */
static const char *random_address_write(unsigned int *seed)
{
	static const char *const files[] = { "addr_single", "addr_start", "addr_stop" };
	static const char *const qualifiers[] = {
		"addr_ctxtype=ctxid",	  "addr_ctxtype=all",	    "addr_ctxtype=none",
		"addr_exlevel_s_ns=0x21", "addr_exlevel_s_ns=0x80", "addr_exlevel_s_ns=10"
	};
	unsigned int n = seeded(seed, 8), kind = seeded(seed, 8);
	unsigned int address = 0x1000 * (n + 1) + 4 * seeded(seed, 256);
	const char *qualifier = qualifiers[seeded(seed, ARRAY_SIZE(qualifiers))];

	if (kind < ARRAY_SIZE(files))
		return format("addr_idx=%u; %s=%x", n, files[kind], address);
	if (kind < 6)
		return format("addr_idx=%u; addr_range=%x %x %s", n, address,
			      kind == 3 ? 0x100 : address + 0x1000, kind == 4 ? "1" : "");
	if (kind == 6)
		return "addr_idx=8";
	return format("addr_idx=%u; %s; addr_idx=%u; %s", n, qualifier, n ^ 1, qualifier);
}

static const char *random_script(unsigned int seed)
{
	struct strings writes = {};

	list_append(&writes, "res_idx=2; cyc_threshold=10");
	/* Unused comparators hold 0, and a range must not end below its start. */
	for (int n = 0; n < 8; n++)
		if (seed % 4 == 0 && n % 2 == 0)
			list_append(&writes,
				    format("addr_idx=%d; addr_range=%d000 %d000", n, n + 1, n + 2));
	for (int i = 0; i < WRITES; i++) {
		const char *const *choice = choices[seeded(&seed, ARRAY_SIZE(choices))];
		struct strings values = split(choice[1], "|");

		if (seeded(&seed, 4) == 0)
			list_append(&writes, random_address_write(&seed));
		else
			list_append(&writes, format("%s=%s", choice[0],
						    values.at[seeded(&seed, values.count)]));
	}
	return join(&writes, ";", ";");
}

static bool mainline_breaks_the_rules(const char *script, const char **result)
{
	u64 violations;

	load_driver(MAINLINE);
	violations = model_count(1, "violations");
	*result = outcome(script);
	return model_count(1, "violations") != violations;
}

static const char *before_enable(const char *result)
{
	return format("%.*s", (int)(strstr(result, "enable:") - result), result);
}

CASE(seeded_random_writes)
{
	/* We check a resource that is programmed even if nothing selects it. This selects all. */
	const char *select_all = "res_idx=e; res_ctrl=200f3; res_idx=d; res_ctrl=30001; event=e0d";
	const char *ours[SEQUENCES], *mainline, *unused;
	int enabled = 0;
	u64 violations;

	NEEDS_MODEL();
	prepare();
	violations = model_count(1, "violations");
	for (unsigned int seed = 0; seed < SEQUENCES; seed++) {
		set_files(1, "reset=1");
		ours[seed] = outcome(random_script(seed));
	}
	EXPECT_EQ(violations, model_count(1, "violations"));

	for (unsigned int seed = 0; seed < SEQUENCES; seed++) {
		const char *script = random_script(seed);
		bool forbidden = mainline_breaks_the_rules(script, &mainline);

		/* Where mainline programs something forbidden, we refuse to enable instead. */
		if (strstr(ours[seed], format("enable: %d", EINVAL))) {
			EXPECT_TRUE(forbidden ||
				    mainline_breaks_the_rules(format("%s; %s", script, select_all),
							      &unused));
			EXPECT_STREQ("", differences(before_enable(mainline),
						     before_enable(ours[seed])));
		} else {
			EXPECT_STREQ("", differences(mainline, ours[seed]))
			TH_LOG("seed %u", seed);
			enabled++;
		}
	}
	EXPECT_LE(SEQUENCES / 3, enabled);
}

TEST_HARNESS_MAIN
