// SPDX-License-Identifier: GPL-2.0
/*
 * Everything at once. Each kind of user is a process with a seeded list of steps; only how they
 * interleave differs from run to run. Any step may be refused, but none may upset the kernel or
 * the model. STORM_SEED and STORM_ROUNDS choose another storm.
 */
#include <signal.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <sys/wait.h>

#include "lib/board-test.h"

#define PICK(seed, array) ((array)[seeded(seed, ARRAY_SIZE(array))])
#define WRITES_IN_A_ROUND 150
#define UNLOAD_TRIES	  20
#define NAPS_IN_A_ROUND	  20

static int any_cpu(unsigned int *seed)
{
	return (int)seeded(seed, cpu_count());
}

static bool succeeds(const char *command)
{
	struct result result = run("%s", command);

	/* perf exits with 129 for an event that is gone, and higher still for an errno. */
	if (result.status > 128 + SIGHUP && result.status <= 128 + SIGSYS)
		fail_case("'%s' was killed by signal %d", command, result.status - 128);
	return !result.status;
}

static const char *any_value(unsigned int *seed)
{
	static const char *const words[] = {
		"0",
		"1",
		"2",
		"3",
		"ff",
		"400000 500000",
		"400100",
		"ffff800080000000",
		"instr",
		"ctxid",
		"1 1",
		"ffffffffffffffff",
		"TRCVICTLR=201 TRCCONFIGR=41",
		"junk",
	};

	return seeded(seed, 3) ? PICK(seed, words) : format("%llx", BIT(seeded(seed, 32)));
}

static struct strings unit_files;

/* Returns whether a run began with what was written. */
static bool write_files(unsigned int *seed)
{
	static const char *const acts[] = { "enable_source=1", "enable_source=1", "enable_source=0",
					    "commit=1", "reset=1" };
	static const char *const watches[] = { "none", "data-abort 0",
					       "user 0 0 /usr/bin/busybox" };
	bool has_run = false;

	write_path(DEVICES "/tmc_etr0/enable_sink", "1");
	write_path(FREEZE_ON, PICK(seed, watches));
	for (int i = 0; i < WRITES_IN_A_ROUND; i++) {
		struct strings act = split(PICK(seed, acts), "=");
		int cpu = any_cpu(seed);

		put(cpu, unit_files.at[seeded(seed, unit_files.count)], any_value(seed));
		get(cpu, unit_files.at[seeded(seed, unit_files.count)]);
		if (!seeded(seed, 4) && !put(cpu, act.at[0], act.at[1]))
			has_run |= same(act.at[0], "enable_source") && same(act.at[1], "1");
	}
	for (int cpu = 0; cpu < cpu_count(); cpu++) {
		put(cpu, "enable_source", "0");
		put(cpu, "reset", "1");
	}
	return has_run;
}

static bool run_etmctl(unsigned int *seed)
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

	return succeeds(format("rm -rf capture; etmctl %s", PICK(seed, commands)));
}

static bool run_perf(unsigned int *seed)
{
	static const char *const events[] = {
		"--per-thread -e cs_etm//u",
		"-e cs_etm/timestamp,cycacc/u",
		"--per-thread -e cs_etm/autofdo/u",
		"--per-thread -e cs_etm/etmctl/u",
		"-S -C 0 -e cs_etm//k",
	};

	return succeeds(format("perf record -q -N -B --no-bpf-event -m,16 %s -- ./workload naps 5",
			       PICK(seed, events)));
}

static bool plug_and_nap(unsigned int *seed)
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

/* The others keep it in use, so this waits for a gap. */
static bool unload(void)
{
	for (int tries = 0; tries < UNLOAD_TRIES; tries++) {
		for (int cpu = 0; cpu < cpu_count(); cpu++)
			put(cpu, "enable_source", "0");
		if (!syscall(SYS_delete_module, "coresight_etmx", 0))
			return true;
		usleep(50000);
	}
	return false;
}

static bool reload(unsigned int *seed)
{
	static const char *const parameters[] = { "", "boot_enable=1", "program_all=1" };
	const char *parameter = PICK(seed, parameters);

	usleep(seeded(seed, 8000000));
	if (!unload())
		return false;
	sh("/sbin/modprobe " OURS " %s", parameter);
	return true;
}

static const struct user {
	const char *name;
	/* Returns whether it got what it asked for. */
	bool (*step)(unsigned int *seed);
} users[] = {
	{ "sysfs", write_files }, { "sysfs again", write_files }, { "etmctl", run_etmctl },
	{ "perf", run_perf },	  { "hotplug", plug_and_nap },	  { "reload", reload },
};

struct score {
	unsigned int steps;
	unsigned int successes;
};

static bool all_have_done(const struct score *scores, unsigned int rounds)
{
	for (size_t i = 0; i < ARRAY_SIZE(users); i++)
		if (__atomic_load_n(&scores[i].steps, __ATOMIC_RELAXED) < rounds)
			return false;
	return true;
}

/* The quick users go on until the slowest is done, up to a bound. */
static pid_t start_user(size_t index, struct score *scores, unsigned int seed, unsigned int rounds)
{
	struct score *score = &scores[index];
	pid_t child = fork();

	if (child)
		return child;
	seed = seed * ARRAY_SIZE(users) + index;
	while (!all_have_done(scores, rounds) && score->steps < 4 * rounds) {
		score->successes += users[index].step(&seed);
		score->steps++;
		/* A CPU loses power only when every user leaves it alone. */
		usleep(seeded(&seed, 300000));
	}
	_exit(0);
}

static void list_unit_files(void)
{
	unit_files = split(
		sh("cd %s; ls -pd * regs/* live/* stats/* mgmt/* | grep -vE '/$|uevent|enable_source'",
		   unit_file(0, "")),
		"\n");
}

TEST_F_TIMEOUT(board, a_storm_of_users_leaves_the_board_working, 4 * CASE_TIMEOUT)
{
	unsigned int seed = number_after(getenv("STORM_SEED") ?: "1", "");
	unsigned int rounds = number_after(getenv("STORM_ROUNDS") ?: "12", "");
	struct score *scores = mmap(NULL, ARRAY_SIZE(users) * sizeof(*scores),
				    PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
	pid_t children[ARRAY_SIZE(users)];
	u64 power_downs;

	NEEDS_MODEL();
	ASSERT_NE(MAP_FAILED, scores);
	power_downs = model_count(0, "power_downs");
	list_unit_files();
	for (size_t i = 0; i < ARRAY_SIZE(users); i++)
		children[i] = start_user(i, scores, seed, rounds);
	for (size_t i = 0; i < ARRAY_SIZE(users); i++) {
		int status = -1;

		waitpid(children[i], &status, 0);
		TH_LOG("%s: %u of %u steps succeeded", users[i].name, scores[i].successes,
		       scores[i].steps);
		EXPECT_EQ(0, status);
		EXPECT_LT(0, scores[i].successes);
	}
	EXPECT_LT(power_downs, model_count(0, "power_downs"));

	write_path(FREEZE_ON, "none");
	tidy_board();
	EXPECT_EQ(FIB_15_CALLS, count_lines(record("--user", "fib 15"), "fib"));
}

TEST_HARNESS_MAIN
