// SPDX-License-Identifier: GPL-2.0
/* Which part of a capture to decode, and why that came to nothing if it did. */
#include "select.h"

#define MAX_PROCESSES_NAMED 8

static int select_sources(const struct selection *selection, struct decode_job *job)
{
	struct strings ids = {};
	struct numbers cpus = {};

	list_for_each(source, &job->capture->sources) {
		if (source->has_cpu)
			list_append(&cpus, source->cpu);
		if (selection->cpus.count &&
		    !(source->has_cpu && numbers_have(&selection->cpus, source->cpu)))
			continue;
		list_append(&ids, format("0x%x", source_trace_id(source)));
		if (selection->id == ANY || selection->id == source_trace_id(source))
			list_append(&job->sources, (struct source_stats){ .source = source });
	}

	if (selection->cpus.count && !cpus.count)
		return fail(
			"the capture does not number its CPUs; choose by --id, as the summary shows it");
	list_for_each(cpu, &selection->cpus)
		if (!numbers_have(&cpus, *cpu))
			return fail("the capture has no CPU %llu; it has %s", *cpu,
				    name_cpus(&cpus));
	if (!ids.count)
		return fail("the capture has no trace source");
	if (!job->sources.count)
		return fail("the capture has no trace ID 0x%llx%s; it has %s", selection->id,
			    selection->cpus.count ? format(" on %s", name_cpus(&selection->cpus)) :
						    "",
			    join(&ids, ", ", " and "));
	return 0;
}

static bool is_recorded(const struct capture *capture, u64 tid)
{
	return !capture->threads.count || numbers_have(&capture->threads, tid);
}

static int no_such_process(const struct capture *capture, u64 pid)
{
	const struct thread *previous = history_thread(&capture->history, pid, 0);
	struct strings names = {};

	if (previous)
		return fail("%llu is a thread of process %u; use --tid", pid,
			    previous->process->pid);
	list_for_each(each, &capture->history.threads) {
		const struct thread *thread = *each;

		if (thread->tid != thread->process->pid || !is_recorded(capture, thread->tid))
			continue;
		if (names.count == MAX_PROCESSES_NAMED) {
			list_append(&names, "more");
			break;
		}
		list_append(&names, format("%u (%s)", thread->tid, thread->name));
	}
	return fail("the capture has no process %llu; it has %s", pid, join(&names, ", ", " and "));
}

/* A capture that knows no processes still has the ID of each one's first thread. */
static int find_threads(const struct capture *capture, u64 pid, struct numbers *threads)
{
	if (!capture->history.threads.count)
		list_append(threads, pid);
	list_for_each(latest, &capture->history.threads) {
		const struct thread *thread = *latest;

		do {
			if (thread->process->pid == pid)
				list_append(threads, thread->tid);
		} while ((thread = thread->previous));
	}
	return threads->count ? 0 : no_such_process(capture, pid);
}

static int select_threads(const struct selection *selection, struct decode_job *job)
{
	struct numbers threads = {};

	job->threads = job->capture->threads;
	if (selection->pid == ANY && selection->tid == ANY)
		return 0;
	list_for_each(stats, &job->sources)
		if (!source_has_threads(job->capture, stats->source))
			return fail("%s has no thread IDs; trace with --context-id",
				    source_title(stats->source));

	if (selection->pid != ANY && find_threads(job->capture, selection->pid, &threads))
		return FAILED;
	if (selection->tid != ANY) {
		if (threads.count && !numbers_have(&threads, selection->tid))
			return fail(
				"thread %llu is not in process %llu; give only one of --tid and --pid",
				selection->tid, selection->pid);
		threads = (struct numbers){};
		list_append(&threads, selection->tid);
	}
	job->threads = threads;
	job->pid = selection->pid == ANY ? 0 : selection->pid;
	job->filters_marks = true;
	return 0;
}

int select_trace(const struct selection *selection, struct decode_job *job)
{
	return select_sources(selection, job) ?: select_threads(selection, job);
}

static struct source_stats total_of(const struct decode_job *job)
{
	struct source_stats total = {};

	list_for_each(stats, &job->sources) {
		total.bytes += stats->bytes;
		total.stray_bytes += stats->stray_bytes;
		for (enum event_type type = 0; type < NR_EVENT_TYPES; type++)
			total.count[type] += stats->count[type];
	}
	return total;
}

static const char *name_sources(const struct decode_job *job)
{
	struct strings titles = {};

	if (job->sources.count == job->capture->sources.count)
		return "the capture";
	list_for_each(stats, &job->sources)
		list_append(&titles, source_title(stats->source));
	return join(&titles, ", ", " or ");
}

const char *why_no_trace(const struct decode_job *job)
{
	struct source_stats total = total_of(job);
	const char *reason = "nothing ran there that the filters and triggers let through";

	if (total.bytes)
		return NULL;
	if (job->capture->cut_short)
		reason = "the capture was cut short before any was written";
	else if (total.stray_bytes)
		reason = "what its buffer holds is under other trace IDs";
	return format("there is no trace in %s: %s", name_sources(job), reason);
}

const char *why_nothing_ran(const struct selection *selection, const struct decode_job *job)
{
	struct source_stats total = total_of(job);
	const char *sources = name_sources(job);

	if (total.count[EVENT_RANGE])
		return NULL;
	if (total.count[EVENT_NO_CODE])
		return format(
			"no instruction in %s could be decoded, for lack of its code; give the program with --image",
			sources);
	if (!total.bytes)
		return why_no_trace(job);
	if (job->cuts && selection->tid == ANY && selection->pid == ANY)
		return format("no call in %s matches '%s'", sources, job->capture->window.options);
	if (selection->tid != ANY)
		return format("thread %llu ran nothing that is in %s", selection->tid, sources);
	if (selection->pid != ANY)
		return format("process %llu ran nothing that is in %s", selection->pid, sources);
	return format(
		"no instruction%s is in the %llu bytes of trace in %s: the filters and triggers let none through, or no sync point was kept; --format packets shows what is there",
		job->threads.count ? " of the command" : "", total.bytes, sources);
}
