// SPDX-License-Identifier: GPL-2.0
/* Turns --stop-on and --slower-than into the lines of the driver's freeze_on. */
#include <limits.h>

#include "include/etmctl-mark.h"
#include "recording.h"
#include "util/blank.h"

/* The driver's limits. A sysfs file takes less than the smallest page. */
#define MAX_CAUSES    16
#define MAX_LINES     64
#define MAX_CONDITION 4095

#define MARK "mark:"

static int add_place(struct recording *recording, const char *prefix, const struct place *place,
		     struct strings *lines)
{
	pid_t pid = recording->target.pid;
	char path[PATH_MAX];

	if (!place->program) {
		list_append(lines, format("%skernel %d 0x%llx", prefix, pid, place->address));
		return 0;
	}
	if (!realpath(place->program->path, path))
		return fail("no probe can be put in %s: %m", place->program->path);
	list_append(lines, format("%suser %d 0x%llx %s", prefix, pid,
				  program_offset_of(place->program, place->address), path));
	return 0;
}

bool condition_is_event(const char *text)
{
	return same(text, "crash") || same(text, "data-abort");
}

/* With a second colon, it is a C++ name. */
static bool is_mark(const char *text)
{
	return starts_with(text, MARK) && text[strlen(MARK)] != ':';
}

static int add_stop_on(struct recording *recording, const char *text, struct strings *lines)
{
	const char *nth = recording->job->nth ? format("nth %llu ", recording->job->nth) : "";
	pid_t pid = recording->target.pid;
	struct place place;
	int ret;

	if (condition_is_event(text)) {
		list_append(lines, format("%s %d", text, pid));
		return 0;
	}
	if (is_mark(text)) {
		const char *name = trim(copy(text + strlen(MARK)));

		if (!*name || strchr(name, '\n'))
			return bad_usage("a mark needs a name, on one line");
		list_append(lines, format("%smark %d %.*s", nth, pid, ETMCTL_MARK_NAME_MAX, name));
		return 0;
	}

	ret = locate_place(tidy_location(text), &recording->scope, &place);
	if (!ret && !place.program)
		list_append(&recording->flight.in_kernel, place.address);
	return ret ?: add_place(recording, nth, &place, lines);
}

static int add_timing(struct recording *recording, struct strings *lines)
{
	const struct record_job *job = recording->job;
	struct exits exits = {};
	struct place entry;
	int ret = locate_place(job->limit.function, &recording->scope, &entry) ?:
			  find_exits(&recording->scope, &entry, &exits);

	if (!ret && lines->count + exits.places.count >= MAX_LINES)
		return fail("it has %zu ways out, and the driver can probe %zu; name its caller",
			    exits.places.count, MAX_LINES - 1 - lines->count);
	list_for_each(place, &exits.places)
		ret = ret ?: add_place(recording, "exit ", place, lines);
	ret = ret ?: add_place(recording, format("entry %llu ", job->limit.time), &entry, lines);
	if (ret)
		return ret;

	list_for_each(warning, &exits.warnings)
		capture_warn(&recording->capture,
			     format("--function %s: %s", job->limit.function, *warning));
	freeze_add_watch(&recording->capture.freeze, format("a call of %s slower than %s",
							    job->limit.function, job->limit.text));
	return 0;
}

int condition_plan(struct recording *recording)
{
	const struct record_job *job = recording->job;
	size_t most = MAX_CAUSES - !!job->limit.function;
	struct strings lines = {};
	int ret;

	if (job->stop_on.count > most)
		return bad_usage("--stop-on is given %zu times; keep at most %zu",
				 job->stop_on.count, most);
	list_for_each(text, &job->stop_on) {
		ret = add_stop_on(recording, *text, &lines);
		if (ret)
			return fail_in(ret, format("--stop-on %s", *text));
		freeze_add_watch(&recording->capture.freeze,
				 job->nth && !condition_is_event(*text) ?
					 format("%s --nth %llu", *text, job->nth) :
					 *text);
	}
	ret = job->limit.function ? add_timing(recording, &lines) : 0;
	if (ret)
		return fail_in(ret, format("--function %s", job->limit.function));

	recording->flight.condition = join(&lines, "\n", "\n");
	if (strlen(recording->flight.condition) > MAX_CONDITION)
		return fail(
			"the paths of the files to be probed are too long together; name fewer places, or move the files");
	return 0;
}
