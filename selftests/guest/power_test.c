// SPDX-License-Identifier: GPL-2.0
/* Power-down, hotplug, suspend, loading and unloading. */
#include "lib/board-test.h"
#include "lib/storm.h"

#define CPU 1

/*
 * Trace is on between a and b. Event 0 marks c, but only the first time; event 1
 * marks h once d and then e have run; event 2 marks h once f has run four times.
 */
static void begin_half_way(void)
{
	static const char letters[] = "abcdefh";

	set_files(CPU, USER_STOPPED);
	for (int n = 0; letters[n]; n++)
		set_files(CPU, "regs/trcacvr%d=%llx", n, address_of(format("step_%c", letters[n])));
	set_files(CPU, "regs/trcvissctlr=20001; sshot_ctrl=4; regs/trcrsctlr2=30001");
	set_files(
		CPU,
		"regs/trcrsctlr8=40008; regs/trcrsctlr9=40010; regs/trcseqevr0=8; regs/trcseqevr1=9");
	set_files(CPU, "regs/trcrsctlr10=40020; cntr_ctrl=a; cntr_val=4");
	set_files(
		CPU,
		"regs/trcrsctlr4=40040; regs/trcrsctlr5=20040; regs/trcrsctlr6=40040; regs/trcrsctlr7=20001");
	set_files(CPU, "event=838202; event_instren=7");
	begin_trace(CPU);
	run_on(CPU, "steps gacdff");
}

/* Each piece of state, if it were lost or had run on, would change this. */
static void finish(struct __test_metadata *_metadata)
{
	struct strings lines, seen = {};

	run_on(CPU, "steps chefhfhbg");
	lines = split(end_trace(), "\n");
	list_for_each(line, &lines)
		if (starts_with(*line, "step_") || starts_with(*line, "[event "))
			list_append(&seen, format("%c", (*line)[**line == '[' ? 7 : 5]));
	EXPECT_STREQ("a0cdffchef1hf12hb", join(&seen, "", ""));
}

CASE(triggers_survive_a_thousand_power_downs)
{
	u64 saves;

	NEEDS_MODEL();
	begin_half_way();
	saves = get_number(CPU, "stats/saves");
	power_down(CPU, 1000);
	EXPECT_LE(saves + 1000, get_number(CPU, "stats/saves"));
	EXPECT_LE(saves + 1000, get_number(CPU, "stats/restores"));
	EXPECT_STREQ("0", get_file(CPU, "stats/power_losses"));
	finish(_metadata);
}

CASE(triggers_survive_hotplug)
{
	NEEDS_A53();
	NEEDS_RUNS_TO_OUTLAST_HOTPLUG();
	begin_half_way();
	for (int i = 0; i < 3; i++) {
		set_online(CPU, false);
		EXPECT_STREQ("0x2", get_file(CPU, "live/cntr_val0"));
		set_online(CPU, true);
	}
	finish(_metadata);
}

CASE(triggers_survive_suspend_to_idle)
{
	NEEDS_MODEL();
	begin_half_way();
	suspend("s2idle");
	finish(_metadata);
}

CASE(triggers_survive_aborted_idle_entries_and_a_unit_that_keeps_power)
{
	static const char *const settings[] = { "refuse-suspend", "keep-power" };

	NEEDS_MODEL();
	for (size_t i = 0; i < ARRAY_SIZE(settings); i++) {
		u64 saves, power_downs;

		begin_half_way();
		sh("vboard-set %d defaults; vboard-set %d %s 1", CPU, CPU, settings[i]);
		saves = get_number(CPU, "stats/saves");
		power_downs = model_count(CPU, "power_downs");
		while (get_number(CPU, "stats/saves") < saves + 20)
			usleep(10000);
		EXPECT_EQ(power_downs, model_count(CPU, "power_downs"));
		finish(_metadata);
	}
}

CASE(triggers_survive_with_every_register_programmed)
{
	NEEDS_MODEL();
	write_file("/sys/module/coresight_etmx/parameters/program_all", "1");
	begin_half_way();
	power_down(CPU, 5);
	allow_deep_idle(false);
	EXPECT_EQ(0, model_register(CPU, "TRCCIDCVR0"));
	finish(_metadata);
}

CASE(power_lost_without_notice_is_counted_and_mended)
{
	NEEDS_MODEL();
	load_driver(OURS);
	begin_half_way();
	power_down(CPU, 1);
	allow_deep_idle(false);
	sh("vboard-set %d lose-power", CPU);
	allow_deep_idle(true);
	power_down(CPU, 2);
	allow_deep_idle(false);
	EXPECT_EQ(1, model_register(CPU, "TRCPRGCTLR"));
	finish(_metadata);
	EXPECT_STREQ("1", get_file(CPU, "stats/power_losses"));
	EXPECT_HAS(run("etmctl decode capture").err, "1 power-down that came without notice");
}

CASE(pm_save_enable_1_asks_for_power_and_mends_the_loss)
{
	NEEDS_MODEL();
	load_driver(OURS " pm_save_enable=1");
	/* A loss can cut a packet short, which hides the sync point after it. Another comes soon. */
	set_files(CPU, USER_STARTED "; syncfreq=8");
	begin_trace(CPU);
	power_down(CPU, 5);
	EXPECT_STREQ("0", get_file(CPU, "stats/saves"));
	EXPECT_LE(5, get_number(CPU, "stats/power_losses"));
	allow_deep_idle(false);
	EXPECT_EQ(8, model_register(CPU, "TRCPDCR"));
	run_on(CPU, "steps ab");
	EXPECT_STREQ("ab", steps_in(end_trace()));
}

CASE(an_idle_unit_is_left_alone)
{
	u64 accesses;

	NEEDS_MODEL();
	accesses = model_count(CPU, "accesses");
	power_down(CPU, 20);
	EXPECT_EQ(accesses, model_count(CPU, "accesses"));
}

CASE(no_file_touches_an_unpowered_unit)
{
	u64 accesses;

	NEEDS_MODEL();
	set_files(CPU, USER_STARTED);
	begin_trace(CPU);
	set_online(CPU, false);
	accesses = model_count(CPU, "accesses");
	run("cd " DEVICES "/etm%d; cat * mgmt/* trcidr/* regs/* live/* stats/*", CPU);
	set_files(CPU, "addr_range=%llx %llx; commit=1", address_of("step_b"), end_of("step_b"));
	EXPECT_EQ(accesses, model_count(CPU, "accesses"));

	set_online(CPU, true);
	run_on(CPU, "steps ab");
	set_online(CPU, false);
	accesses = model_count(CPU, "accesses");
	set_files(CPU, "enable_source=0");
	EXPECT_EQ(going_offline_ends_a_run() ? ENODEV : ENXIO, set_file(CPU, "enable_source", "1"));
	EXPECT_EQ(accesses, model_count(CPU, "accesses"));
	set_online(CPU, true);
	EXPECT_STREQ("b", steps_in(trace(CPU, "steps ab")));
}

/* The model counts an access to a trace register while the OS lock is set. */
CASE(every_file_can_be_read_while_the_os_lock_is_set)
{
	struct strings paths =
		split(sh("ls %1$s/mgmt/* %1$s/live/* %1$s/stats/*", unit_file(CPU, "")), "\n");

	NEEDS_MODEL();
	ASSERT_LT(20, paths.count);
	allow_deep_idle(false);
	for (int tracing = 0; tracing < 2; tracing++) {
		if (tracing)
			begin_trace(CPU);
		list_for_each(path, &paths)
			sh("vboard-set %d lose-power; exec cat %s", CPU, *path);
	}
	sh("vboard-set %d lose-power", CPU);
	set_files(CPU, "enable_source=0");
	EXPECT_STREQ("0x0", get_file(CPU, "mgmt/trcclaimclr"));
}

CASE(a_power_down_and_an_enable_stay_cheap)
{
	const char *before, *after;
	u64 accesses;

	NEEDS_MODEL();
	allow_deep_idle(false);
	activate_a_sink();
	accesses = model_count(CPU, "accesses");
	set_files(CPU, "enable_source=1");
	EXPECT_EQ(22, model_count(CPU, "accesses") - accesses);

	/* Counted on the CPU itself, so that no power-down is half done. */
	before = sh("taskset %x vboard-stat %d", 1 << CPU, CPU);
	allow_deep_idle(true);
	power_down(CPU, 20);
	after = sh("taskset %x vboard-stat %d", 1 << CPU, CPU);
	EXPECT_EQ(29 * (number_after(after, "power_downs=") - number_after(before, "power_downs=")),
		  number_after(after, "accesses=") - number_after(before, "accesses="));
}

CASE(a_cpu_that_is_offline_at_load_appears_later)
{
	set_online(CPU, false);
	load_driver(OURS);
	EXPECT_FALSE(has_device("etm1"));
	load_driver(OURS);
	set_online(CPU, true);
	while (!has_device("etm1/regs"))
		usleep(10000);
	EXPECT_EQ(FIB_15_CALLS, count_lines(record("-C 1 --user", "fib 15"), "fib"));
}

CASE(it_loads_by_insmod_and_unloads_cleanly)
{
	load_driver(NULL);
	EXPECT_STREQ("",
		     run("ls -d " DEVICES "/etm* /sys/bus/event_source/devices/cs_etm/cpu*").out);
	sh("/sbin/insmod $(/sbin/modinfo -n " OURS ")");
	EXPECT_EQ(FIB_15_CALLS, count_lines(record("--user", "fib 15"), "fib"));
	begin_trace(0);
	EXPECT_REFUSAL(1, "in use", "/sbin/rmmod " OURS);
}

CASE(it_refuses_to_load_beside_mainline)
{
	load_driver(MAINLINE);
	EXPECT_REFUSAL(1, "busy", "/sbin/modprobe " OURS);
	EXPECT_HAS(sh("dmesg"), "modprobe -r coresight-etm4x");
}

CASE(running_out_of_trace_ids_is_explained)
{
	int error;

	SKIP_UNLESS(!run("grep -qw coresight_trace_id_get_system_id /proc/kallsyms").status,
		    "needs trace IDs from the core");
	load_driver(OURS);
	activate_a_sink();
	sh("/sbin/insmod data/take-ids.ko");
	error = set_file(CPU, "enable_source", "1");
	sh("/sbin/rmmod take-ids");
	EXPECT_EQ(EINVAL, error);
	EXPECT_HAS(get_file(CPU, "last_error"), "trace IDs have run out");
	set_files(CPU, "enable_source=1");
}

CASE(boot_enable_starts_tracing_at_load)
{
	load_driver(OURS " boot_enable=1");
	EXPECT_STREQ("0", get_file(0, "enable_source"));
	activate_a_sink();
	load_driver(OURS " boot_enable=1");
	EXPECT_STREQ("1", get_file(0, "enable_source"));
	/* The ring keeps only the CPU that was busy last. */
	sh("taskset 1 etmctl stop -o capture");
	EXPECT_LT(0, number_after(decoded("summary"), "): "));
}

static unsigned int write_files(unsigned int *seed)
{
	return write_at_random(seed).writes;
}

/* With the sink activated, the writers could keep the module in use for ever. */
static unsigned int plug_and_reload(unsigned int *seed)
{
	const char *sink = find_files(DEVICES "/*et[bf]0/enable_sink").at[0];

	write_path(sink, "1");
	for (int online = 0; online <= 1; online++) {
		set_online(1, online);
		usleep(200000);
	}
	write_path(sink, "0");
	while (!try_to_unload())
		;
	sh("/sbin/modprobe " OURS);
	return 1;
}

CASE(four_processes_write_at_random_through_enable_hotplug_and_reload)
{
	static const struct storm_user users[] = {
		{ "reload", plug_and_reload }, { "first", write_files },  { "second", write_files },
		{ "third", write_files },      { "fourth", write_files },
	};
	unsigned int written = 0;

	/* On a slow board the module is away for most of a storm, and few writes reach it. */
	for (unsigned int seed = 1; seed <= 4 && written <= 200; seed++) {
		const struct storm_score *scores = run_storm(users, ARRAY_SIZE(users), seed, 6);

		for (size_t i = 1; i < ARRAY_SIZE(users); i++)
			written += scores[i].successes;
	}
	EXPECT_LT(200, written);

	sh("etmctl stop --discard; etmctl reset");
	EXPECT_EQ(FIB_15_CALLS, count_lines(record("--user", "fib 15"), "fib"));
}

TEST_HARNESS_MAIN
