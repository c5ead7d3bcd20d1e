// SPDX-License-Identifier: GPL-2.0
/* Runs a storm, and has the steps that every storm takes. */
#include <sys/mman.h>
#include <sys/syscall.h>
#include <sys/wait.h>

#include "storm.h"

#define WRITES_IN_A_ROUND 150
#define UNLOAD_TRIES	  20

static struct strings unit_files;

int any_cpu(unsigned int *seed)
{
	return (int)seeded(seed, cpu_count());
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

struct random_writes write_at_random(unsigned int *seed)
{
	static const char *const acts[] = { "enable_source=1", "enable_source=1", "enable_source=0",
					    "commit=1", "reset=1" };
	struct random_writes done = {};

	for (int i = 0; i < WRITES_IN_A_ROUND; i++) {
		struct strings act = split(PICK(seed, acts), "=");
		int cpu = any_cpu(seed);

		done.writes += !set_file(cpu, unit_files.at[seeded(seed, unit_files.count)],
					 any_value(seed));
		get_file(cpu, unit_files.at[seeded(seed, unit_files.count)]);
		if (!seeded(seed, 4) && !set_file(cpu, act.at[0], act.at[1]))
			done.runs += same(act.at[0], "enable_source") && same(act.at[1], "1");
	}
	for (int cpu = 0; cpu < cpu_count(); cpu++) {
		set_file(cpu, "enable_source", "0");
		set_file(cpu, "reset", "1");
	}
	return done;
}

bool try_to_unload(void)
{
	for (int tries = 0; tries < UNLOAD_TRIES; tries++) {
		for (int cpu = 0; cpu < cpu_count(); cpu++)
			set_file(cpu, "enable_source", "0");
		if (!syscall(SYS_delete_module, "coresight_etmx", 0))
			return true;
		usleep(50000);
	}
	return false;
}

struct storm {
	const struct storm_user *users;
	/* Shared between the processes. */
	struct storm_score *scores;
	size_t count;
	unsigned int rounds;
};

static bool all_have_done(const struct storm *storm)
{
	for (size_t i = 0; i < storm->count; i++)
		if (__atomic_load_n(&storm->scores[i].steps, __ATOMIC_RELAXED) < storm->rounds)
			return false;
	return true;
}

/* The quick users go on until the slowest is done, up to a bound. */
static pid_t start_user(const struct storm *storm, size_t index, unsigned int seed)
{
	struct storm_score *score = &storm->scores[index];
	pid_t child = fork();

	if (child)
		return child;
	seed = seed * storm->count + index;
	while (!all_have_done(storm) && score->steps < 4 * storm->rounds) {
		score->successes += storm->users[index].step(&seed);
		score->steps++;
		/* A CPU loses power only when every user leaves it alone. */
		usleep(seeded(&seed, 300000));
	}
	_exit(0);
}

const struct storm_score *run_storm(const struct storm_user *users, size_t count, unsigned int seed,
				    unsigned int rounds)
{
	struct storm storm = { .users = users, .count = count, .rounds = rounds };
	pid_t *children = alloc(count * sizeof(*children));
	const char *failed = NULL;

	storm.scores = mmap(NULL, count * sizeof(*storm.scores), PROT_READ | PROT_WRITE,
			    MAP_SHARED | MAP_ANONYMOUS, -1, 0);
	if (storm.scores == MAP_FAILED)
		fail_case("cannot map the scores: %m");
	unit_files = split(
		sh("cd %s; ls -pd * regs/* live/* stats/* mgmt/* | grep -vE '/$|uevent|enable_source'",
		   unit_file(0, "")),
		"\n");

	for (size_t i = 0; i < count; i++)
		children[i] = start_user(&storm, i, seed);
	for (size_t i = 0; i < count; i++) {
		int status = -1;

		waitpid(children[i], &status, 0);
		failed = status ? users[i].name : failed;
	}
	if (failed)
		fail_case("the storm's user '%s' failed", failed);
	return storm.scores;
}
