// SPDX-License-Identifier: GPL-2.0
/*
 * `record --whole`: holds the target before a sink fills, drains the sinks, and lets it go on.
 * A thread of its own watches and holds, since the main one may be busy copying a program.
 * The two take turns through a socket, so only one at a time touches the sinks or this state.
 */
#include <poll.h>
#include <pthread.h>
#include <sys/socket.h>

#include "process/freezer.h"
#include "recording.h"

/* A sink is looked at often enough for this many bytes a nanosecond, but no more often than this. */
#define PEAK_RATE	  1
#define SHORTEST_INTERVAL (NS_PER_SECOND / 2000)
/* It is drained when half full. After each drain that comes late, at half of that, down to this. */
#define FIRST_DIVISOR 2
#define LAST_DIVISOR  16

struct watched_sink {
	const struct traced_cpu *cpu;
	u64 size;
};

struct whole {
	/* It has no path if the whole system is traced. */
	struct freezer freezer;
	LIST(struct watched_sink) sinks;
	u64 divisor;
	u64 truncations;
	/* How many more bytes --max-size allows. */
	u64 allowance;
	/* When the last thread stopped; 0 if some did not. */
	u64 held_at;
	pthread_t thread;
	int main_end;
	int thread_end;
};

static u64 threshold_of(const struct whole *whole, const struct watched_sink *sink)
{
	return min_t(u64, sink->size / whole->divisor, whole->allowance);
}

static bool is_due(const struct whole *whole)
{
	list_for_each(sink, &whole->sinks)
		if (sink_ops_of(sink->cpu)->has_taken(sink->cpu, threshold_of(whole, sink)))
			return true;
	return false;
}

static struct timespec interval_of(const struct whole *whole)
{
	u64 interval = NS_PER_SECOND - 1;

	list_for_each(sink, &whole->sinks)
		interval = min_t(u64, interval, sink->size / whole->divisor / PEAK_RATE / 2);
	return (struct timespec){ .tv_nsec = max_t(u64, interval, SHORTEST_INTERVAL) };
}

static bool pass_turn(int fd)
{
	return send(fd, "", 1, MSG_NOSIGNAL) > 0;
}

static bool await_turn(int fd)
{
	char nothing;

	return recv(fd, &nothing, 1, 0) > 0;
}

static void *watch_sinks(void *data)
{
	struct whole *whole = data;
	struct pollfd end = { .fd = whole->thread_end, .events = POLLIN };

	/* The target's threads may be keeping every CPU busy. */
	sched_setscheduler(0, SCHED_FIFO, &(struct sched_param){ .sched_priority = 1 });
	for (;;) {
		struct timespec interval = interval_of(whole);

		do {
			if (ppoll(&end, 1, &interval, NULL) > 0)
				return NULL;
		} while (!is_due(whole));
		whole->held_at = whole->freezer.path && freezer_hold(&whole->freezer) ?
					 monotonic_time() :
					 0;
		if (!pass_turn(end.fd) || !await_turn(end.fd))
			return NULL;
		if (whole->freezer.path)
			freezer_let_go(&whole->freezer);
	}
}

static int check_triggers(const struct recording *recording)
{
	bool has_trigger = recording->needs_one_cpu && !recording->capture.window.options;

	list_for_each(cpu, &recording->session)
		if (!cpu->unit->driver->has_run_state &&
		    (has_trigger || request_is_stateful(&cpu->request)))
			return fail(
				"each drain would reset the trigger, whose state %s cannot restore; load coresight-etmx, or leave out --whole",
				cpu->unit->driver->name);
	return 0;
}

int whole_prepare(struct recording *recording)
{
	struct whole *whole = alloc(sizeof(*whole));

	*whole = (struct whole){
		.divisor = FIRST_DIVISOR,
		.allowance = recording->job->max_size,
	};
	if (check_triggers(recording) ||
	    (recording->target.pid && freezer_open(&whole->freezer, recording->target.pid)))
		return FAILED;
	recording->whole = whole;
	return 0;
}

/* Each look preempts the target, and a TRBE with errata skips a page at every switch. */
static void avoid_traced_cpus(const struct recording *recording)
{
	cpu_set_t others;

	if (sched_getaffinity(0, sizeof(others), &others))
		return;
	list_for_each(cpu, &recording->session)
		CPU_CLR(cpu->unit->cpu, &others);
	if (CPU_COUNT(&others))
		pthread_setaffinity_np(recording->whole->thread, sizeof(others), &others);
}

int whole_start(struct recording *recording)
{
	struct whole *whole = recording->whole;
	int ends[2];

	list_for_each(cpu, &recording->session) {
		struct watched_sink sink = { .cpu = cpu };

		if (first_on_sink(&recording->session, cpu) == cpu &&
		    sink_ops_of(cpu)->open_gauge(cpu, &sink.size))
			return FAILED;
		if (sink.size)
			list_append(&whole->sinks, sink);
	}
	if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends))
		return fail("cannot watch the sinks: %m");
	whole->main_end = ends[0];
	whole->thread_end = ends[1];
	errno = pthread_create(&whole->thread, NULL, watch_sinks, whole);
	if (errno)
		return fail("cannot watch the sinks: %m");
	avoid_traced_cpus(recording);
	return 0;
}

int whole_fd(const struct whole *whole)
{
	return whole->main_end;
}

/* A process may move itself to another cgroup, as a container's runtime does. Returns 0 if none has. */
static pid_t find_escaped(const struct recording *recording)
{
	struct numbers processes;
	struct scratch scratch;
	pid_t escaped = 0;

	scratch_begin(&scratch);
	processes = all_processes();
	list_for_each(pid, &processes)
		if (sideband_follows(&recording->sideband, *pid) &&
		    !freezer_has(&recording->whole->freezer, (pid_t)*pid))
			escaped = (pid_t)*pid;
	return scratch_end(&scratch, escaped);
}

static bool is_all_held(struct recording *recording)
{
	pid_t escaped;

	if (!recording->whole->held_at)
		return false;
	sideband_read(&recording->sideband);
	escaped = find_escaped(recording);
	if (escaped)
		capture_warn_once(&recording->capture,
				  format("process %d is in another cgroup, so it cannot be held",
					 escaped));
	return !escaped;
}

/* It is the time for which no thread ran, so it is a little less than any of them lost. */
static void add_hold(struct recording *recording)
{
	u64 held_at = recording->whole->held_at;

	sideband_add(&recording->sideband, (struct history_entry){
						   .kind = HISTORY_HOLD,
						   .time = held_at,
						   .pid = recording->target.pid,
						   .tid = recording->target.pid,
						   .duration = monotonic_time() - held_at,
					   });
}

int whole_check_size(const struct recording *recording)
{
	if (session_streamed(&recording->session) < recording->job->max_size)
		return 0;
	return fail("it reached --max-size");
}

int whole_drain(struct recording *recording)
{
	struct session *session = &recording->session;
	struct whole *whole = recording->whole;
	bool is_held;

	await_turn(whole->main_end);
	if (session_pause(session, &recording->capture))
		return FAILED;
	is_held = is_all_held(recording);
	if (session_drain(session, &recording->capture, &recording->folder, !is_held) ||
	    whole_check_size(recording))
		return FAILED;

	if (session_truncations(session) > whole->truncations && whole->divisor < LAST_DIVISOR)
		whole->divisor *= 2;
	whole->truncations = session_truncations(session);
	whole->allowance = recording->job->max_size - session_streamed(session);
	if (is_held)
		add_hold(recording);
	pass_turn(whole->main_end);
	return 0;
}

void whole_stop(struct recording *recording)
{
	struct whole *whole = recording->whole;

	close(whole->main_end);
	pthread_join(whole->thread, NULL);
	close(whole->thread_end);
	list_for_each(cpu, &recording->session)
		cpu->source.run_time = monotonic_time() - recording->capture.clock.start;
}

void whole_release(struct whole *whole)
{
	freezer_close(&whole->freezer);
}
