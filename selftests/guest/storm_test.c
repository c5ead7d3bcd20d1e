// SPDX-License-Identifier: GPL-2.0
/* Every kind of user at once. STORM_SEED and STORM_ROUNDS choose another storm. */
#include <signal.h>
#include <sys/file.h>

#include "lib/board-test.h"
#include "lib/storm.h"

#define NAPS_IN_A_ROUND 20

static bool succeeds(const char *command)
{
	struct result result = run("%s", command);

	/* perf exits with 129 for an event that is gone, and higher still for an errno. */
	if (result.status > 128 + SIGHUP && result.status <= 128 + SIGSYS)
		fail_case("'%s' was killed by signal %d", command, result.status - 128);
	return !result.status;
}

/*
 * If a perf run ends while an ETR is being read, Linux's TMC driver never lets go of the ETR,
 * whichever driver the source has. So those two take turns.
 */
static bool succeeds_in_turn(const char *command)
{
	FILE *turn __close_file = fopen("turn", "we");

	if (!turn || flock(fileno(turn), LOCK_EX))
		fail_case("cannot wait for a turn at the ETR: %m");
	return succeeds(command);
}

/* Counts only if a run began with what was written. */
static unsigned int write_files(unsigned int *seed)
{
	static const char *const watches[] = { "none", "data-abort 0",
					       "user 0 0 /usr/bin/busybox" };

	write_path(DEVICES "/tmc_etr0/enable_sink", "1");
	write_path(FREEZE_ON, PICK(seed, watches));
	return write_at_random(seed).runs > 0;
}

static unsigned int run_etmctl(unsigned int *seed)
{
	static const char *const commands[] = {
		"set --preset timing",
		"set --user --function target@workload --nth 3",
		"start",
		"stop --discard",
		"stop -o capture",
		"status",
		"save saved",
		"restore saved",
		"record --user --no-timestamps --buffer-size 1M -o capture -- ./workload naps 5",
		"record --user --buffer-size 1M --stop-on data-abort -o capture -- ./crash",
	};
	const char *command = format("rm -rf capture; etmctl %s", PICK(seed, commands));

	return strstr(command, "-o capture") ? succeeds_in_turn(command) : succeeds(command);
}

static unsigned int run_perf(unsigned int *seed)
{
	static const char *const events[] = {
		"--per-thread -e cs_etm//u",
		"-e cs_etm/timestamp,cycacc/u",
		"--per-thread -e cs_etm/autofdo/u",
		"--per-thread -e cs_etm/etmctl/u",
		"-S -C 0 -e cs_etm//k",
	};

	return succeeds_in_turn(
		format("perf record -q -N -B --no-bpf-event -m,16 %s -- ./workload naps 5",
		       PICK(seed, events)));
}

static unsigned int plug_and_nap(unsigned int *seed)
{
	set_online(cpu_count() - 1, false);
	usleep(seeded(seed, 50000));
	set_online(cpu_count() - 1, true);
	for (int i = 0; i < NAPS_IN_A_ROUND; i++) {
		keep_to(any_cpu(seed));
		usleep(seeded(seed, 20000));
	}
	return true;
}

static unsigned int reload(unsigned int *seed)
{
	static const char *const parameters[] = { "", "boot_enable=1", "program_all=1" };
	const char *parameter = PICK(seed, parameters);

	usleep(seeded(seed, 8000000));
	if (!try_to_unload())
		return false;
	sh("/sbin/modprobe " OURS " %s", parameter);
	return true;
}

static const struct storm_user users[] = {
	{ "sysfs", write_files }, { "sysfs again", write_files }, { "etmctl", run_etmctl },
	{ "perf", run_perf },	  { "hotplug", plug_and_nap },	  { "reload", reload },
};

TEST_F_TIMEOUT(board, a_storm_of_users_leaves_the_board_working, 4 * CASE_TIMEOUT)
{
	unsigned int seed = number_after(getenv("STORM_SEED") ?: "1", "");
	unsigned int rounds = number_after(getenv("STORM_ROUNDS") ?: "12", "");
	const struct storm_score *scores;
	u64 power_downs;

	NEEDS_MODEL();
	power_downs = model_count(0, "power_downs");
	scores = run_storm(users, ARRAY_SIZE(users), seed, rounds);
	for (size_t i = 0; i < ARRAY_SIZE(users); i++) {
		TH_LOG("%s: %u of %u steps succeeded", users[i].name, scores[i].successes,
		       scores[i].steps);
		EXPECT_LT(0, scores[i].successes);
	}
	EXPECT_LT(power_downs, model_count(0, "power_downs"));

	write_path(FREEZE_ON, "none");
	tidy_board();
	EXPECT_EQ(FIB_15_CALLS, count_lines(record("--user", "fib 15"), "fib"));
}

TEST_HARNESS_MAIN
