// SPDX-License-Identifier: GPL-2.0
/* `etmctl record`: its arguments. */
#include <stdint.h>

#include "cmd.h"
#include "output/excerpt.h"
#include "record/record.h"

#define MAX_SECONDS  1e9
#define MAX_CAPTURES 1000

static int parse_duration(const char *text, u64 *duration)
{
	char *end;
	double seconds = strtod(text, &end);

	if (end == text || (*end && !same(end, "s")) || !(seconds > 0 && seconds <= MAX_SECONDS))
		return bad_usage("--duration takes seconds, as in 10 or 0.5, not '%s'", text);
	*duration = (u64)(seconds * NS_PER_SECOND) ?: 1;
	return 0;
}

static int parse_whole(const struct arguments *arguments, struct record_job *job)
{
	const char *max_size = arguments->flag[FLAG_MAX_SIZE];

	job->sink.is_whole = arguments->flag[FLAG_WHOLE];
	if (job->sink.is_whole && job_awaits_freeze(job))
		return bad_usage(
			"--whole keeps all of a run, and %s only its end; give one of them",
			job->stop_on.count ? "--stop-on" : "--slower-than");
	if (max_size && !job->sink.is_whole)
		return bad_usage("--max-size limits --whole; add that, or use --buffer-size");
	if (max_size && parse_size(max_size, 1, BIT(62), &job->max_size))
		return fail_in(BAD_USAGE, "--max-size");
	return 0;
}

/* The whole system is not held, so compressing would lengthen its gaps. */
static int parse_compression(const struct arguments *arguments, struct record_job *job)
{
	bool is_asked = arguments->flag[FLAG_COMPRESS],
	     is_refused = arguments->flag[FLAG_NO_COMPRESS];

	if (is_asked && is_refused)
		return bad_usage("give either --compress or --no-compress, not both");
	job->sink.compresses = is_asked ||
			       (job->sink.is_whole && (job->argv || job->pid) && !is_refused);
	return 0;
}

static void take_out(struct request *request, enum option_id id)
{
	struct setting off = { .id = id, .off = true };

	*request = request_over(request, &(struct request){ .at = &off, .count = 1 });
}

/* The function is then what is timed, and no filter: what led up to the call is wanted too. */
static int parse_limit(const char *text, struct record_job *job)
{
	const struct setting *function = request_find(&job->request, OPT_FUNCTION);

	if (!function)
		return bad_usage(
			"--slower-than times the calls of a function; name it with --function");
	if (request_find(&job->request, OPT_NTH) || request_find(&job->request, OPT_ONCE))
		return bad_usage("--slower-than times every call; leave out --nth and --once");
	if (parse_time(text, &job->limit.time))
		return fail_in(BAD_USAGE, "--slower-than");
	if (!job->limit.time)
		return bad_usage("every call is slower than 0; use --stop-on %s", function->text);
	job->limit.function = function->text;
	job->limit.text = text;
	take_out(&job->request, OPT_FUNCTION);
	return 0;
}

/* With --function, --nth counts that one's calls instead. */
static void parse_nth(struct record_job *job)
{
	const struct setting *nth = request_find(&job->request, OPT_NTH);

	if (!nth || request_find(&job->request, OPT_FUNCTION))
		return;
	list_for_each(text, &job->stop_on)
		if (!condition_is_event(*text))
			job->nth = nth->number;
	if (job->nth)
		take_out(&job->request, OPT_NTH);
}

static int parse_freeze(const struct arguments *arguments, struct record_job *job)
{
	const char *limit = arguments->flag[FLAG_SLOWER_THAN], *keep = arguments->flag[FLAG_KEEP];

	if (limit && parse_limit(limit, job))
		return BAD_USAGE;
	parse_nth(job);
	if (keep && !job_awaits_freeze(job))
		return bad_usage(
			"--keep records again after a stop; add --stop-on or --slower-than");
	if (keep && parse_number(keep, 1, MAX_CAPTURES, &job->keep))
		return fail_in(BAD_USAGE, "--keep");
	return 0;
}

static int run(struct arguments *arguments)
{
	const char *duration = arguments->flag[FLAG_DURATION], *pid = arguments->flag[FLAG_PID];
	struct record_job job = {
		.argv = arguments->operands[0] ? arguments->operands : NULL,
		.dir = arguments->flag[FLAG_OUTPUT],
		.cpus = arguments->flag[FLAG_CPUS],
		.max_size = ~0ULL,
		.stop_on = arguments->stop_on,
		.request = arguments->request,
		.adds_timestamps = !(arguments->turned_off & BIT(OPT_TIMESTAMPS)),
	};
	int ret = parse_freeze(arguments, &job) ?: request_check(&job.request);

	if (ret)
		return ret;
	job.replaces = arguments->flag[FLAG_PRESET] || request_has_filters(&job.request);
	if (!job.dir)
		return bad_usage("say where the capture goes, with -o DIR");
	if (pid && job.argv)
		return bad_usage("give either a command or --pid, not both");
	if (pid && parse_number(pid, 1, INT32_MAX, &job.pid))
		return fail_in(BAD_USAGE, "--pid");
	if (duration && parse_duration(duration, &job.duration))
		return BAD_USAGE;
	ret = parse_sink_choice(arguments, &job.sink) ?: parse_whole(arguments, &job);
	ret = ret ?: parse_compression(arguments, &job);
	return ret ?: record(&job);
}

const struct command record_command = {
	.name = "record",
	.usage = "[-C CPUS] [OPTION...] -o DIR [--pid PID | -- COMMAND...]",
	.summary = "Trace a command, a process or the whole system into a capture",
	.examples =
		"  etmctl record --user -o run1 -- ./server --check\n"
		"  etmctl record --user --function parse --nth 100 -o run2 -- ./server\n"
		"  etmctl record --kernel --function ksys_write --once -o run3 -- echo hello\n"
		"  etmctl record --user --stop-on crash -o crashed -- ./server\n"
		"  etmctl record --user --function handle --slower-than 5ms --keep 3 -o slow --pid 812\n"
		"  etmctl record --user --stop-on mark:timeout --nth 2 -o marked -- ./server\n"
		"  etmctl record --user --whole -o run4 -- ./server --replay day.log\n"
		"  etmctl record --duration 0.1 -o everything\n"
		"\n"
		"Features, --user and --kernel add to the configuration in place. A preset, or any\n"
		"other filter or trigger, replaces it. Either way it is put back afterwards.\n"
		"Thread IDs are always added, and timestamps unless --no-timestamps is given.\n",
	.flags = BIT(FLAG_CPUS) | BIT(FLAG_OUTPUT) | BIT(FLAG_PRESET) | BIT(FLAG_SINK) |
		 BIT(FLAG_BUFFER_SIZE) | BIT(FLAG_PID) | BIT(FLAG_DURATION) | BIT(FLAG_STOP_ON) |
		 BIT(FLAG_SLOWER_THAN) | BIT(FLAG_KEEP) | BIT(FLAG_WHOLE) | BIT(FLAG_MAX_SIZE) |
		 BIT(FLAG_COMPRESS) | BIT(FLAG_NO_COMPRESS),
	.takes_trace_options = true,
	.checks_request = true,
	.operands = ANY_OPERANDS,
	.run = run,
};
