// SPDX-License-Identifier: GPL-2.0
/* Adds up what the decoders found to be wrong or unknown, and puts it in words. */
#include "decode/opencsd/opencsd.h"
#include "stages.h"

/* Fewer can come of one patched instruction, or one damaged byte. */
#define MIN_MISFITS 4

/* One piece of a program, wherever it was loaded. */
struct segment_fit {
	const struct program *program;
	u64 linked_at;
	u64 agreements;
	u64 contradictions;
	u64 stray_returns;
	u64 first_contradiction;
};

struct source_findings {
	u64 count[NR_FINDINGS];
	u64 untraced_instructions;
	bool has_uncounted;
};

/* What the lack of one file cost. */
struct file_cost {
	u64 visits;
	u64 branches;
};

struct audit {
	struct consumer consumer;
	struct decode_job *job;
	LIST(struct segment_fit) segments;
	/* For each of the capture's sources. */
	struct source_findings *sources;
	/* By history_entry.file. */
	struct file_cost *files;
};

static struct segment_fit *fit_of(struct audit *audit, const struct mapping *mapping)
{
	struct segment_fit wanted = {
		.program = mapping->program,
		.linked_at = mapping->address - mapping->bias,
	};

	list_for_each(fit, &audit->segments)
		if (fit->program == wanted.program && fit->linked_at == wanted.linked_at)
			return fit;
	list_append(&audit->segments, wanted);
	return &audit->segments.at[audit->segments.count - 1];
}

static void add_evidence(struct audit *audit, const struct event *event)
{
	const struct mapping *mapping = space_mapping_at(event->context.space, event->start);
	struct segment_fit *fit;

	if (!mapping)
		return;
	fit = fit_of(audit, mapping);
	if (event->value == FOUND_AGREEMENT)
		fit->agreements++;
	else if (event->value == FOUND_STRAY_RETURN)
		fit->stray_returns++;
	else if (!fit->contradictions++)
		fit->first_contradiction = event->start;
}

static void add_cost(struct audit *audit, const struct event *event)
{
	struct file_cost *cost = &audit->files[missing_file_at(event->context.space, event->start)];

	cost->visits += event->value == FOUND_NO_CODE;
	cost->branches += event->end;
}

static struct source_findings *findings_of(const struct audit *audit,
					   const struct trace_source *source)
{
	return &audit->sources[source - audit->job->capture->sources.at];
}

static int take(struct consumer *self, const struct event *event)
{
	struct audit *audit = (struct audit *)self;
	struct source_findings *findings = findings_of(audit, event->context.source);

	if (event->value < FIRST_SHARED_FINDING && !job_wants(audit->job, &event->context))
		return 0;
	findings->count[event->value]++;
	if (event->value == FOUND_UNTRACED) {
		findings->untraced_instructions += event->start;
		findings->has_uncounted |= !event->start;
	} else if (event->value < FOUND_UNTRACED) {
		add_evidence(audit, event);
	} else if (event->value == FOUND_NO_CODE || event->value == FOUND_SKIPPED_BRANCHES) {
		add_cost(audit, event);
	}
	return 0;
}

struct consumer *audit_begin(struct decode_job *job)
{
	struct audit *audit = alloc(sizeof(*audit));

	*audit = (struct audit){ .consumer = { .take = take }, .job = job };
	audit->sources = alloc(job->capture->sources.count * sizeof(*audit->sources));
	audit->files = alloc((job->capture->history.files.count + 1) * sizeof(*audit->files));
	job->findings = (struct strings){};
	return &audit->consumer;
}

/* The wrong code fails most checks. Code that was only patched passes nearly all. */
static bool is_misfit(const struct segment_fit *fit)
{
	u64 misfits = fit->contradictions + fit->stray_returns;

	return fit->contradictions && misfits >= MIN_MISFITS && 2 * misfits >= fit->agreements;
}

static const char *name_of(const struct segment_fit *fit)
{
	const char *path = escape(fit->program->path, "");

	return fit->program->file.size ? path : format("%s at 0x%llx", path, fit->linked_at);
}

static void report_segments(const struct audit *audit, struct strings *findings)
{
	size_t before = findings->count;

	list_for_each(fit, &audit->segments)
		if (is_misfit(fit))
			list_append(
				findings,
				format("%s does not fit the trace, which contradicts it %s, first after 0x%llx; what is shown for it is wrong, so give --image the code that ran, at the address where it ran",
				       name_of(fit), counted(fit->contradictions, "time", "times"),
				       fit->first_contradiction));
	/* Through the return stack, one wrong image can make others seem a little wrong. */
	if (findings->count > before)
		return;
	list_for_each(fit, &audit->segments)
		if (fit->contradictions)
			list_append(
				findings,
				format("%s: the path shown is wrong in %s, the first after 0x%llx; the code there was patched, or the trace is damaged",
				       name_of(fit),
				       counted(fit->contradictions, "place", "places"),
				       fit->first_contradiction));
}

static void report_files(const struct audit *audit, struct strings *findings)
{
	const struct history *history = &audit->job->capture->history;

	list_for_each(file, &history->files) {
		const struct file_cost *cost = &audit->files[file - history->files.at + 1];
		const char *branches = counted(cost->branches, "branch", "branches");

		if (cost->visits)
			list_append(
				findings,
				format("no code for %s (%s%s), where the path was lost %s%s; %s",
				       escape(file_title(file), ""),
				       file->build_id ? "build ID " : "no build ID",
				       file->build_id ?: "", counted(cost->visits, "time", "times"),
				       cost->branches ? format(", with %s", branches) : "",
				       why_missing(file)));
	}
}

static const char *library_faults(const struct source_findings *found)
{
	static const char *const subjects[NR_FINDINGS] = {
		[FOUND_SPECULATION] = "speculation",
		[FOUND_Q] = "Q elements",
		[FOUND_FAILED_TRANSACTION] = "failed transactions",
		[FOUND_INSTRUMENTATION] = "instrumentation packets",
		[FOUND_RESET] = "resets",
		[FOUND_RECENT_BRANCH] = "branches from Armv8.8 on",
		[FOUND_RETURN_STACK_CASE] = "the return stack at a source address or an exception",
	};
	struct strings met = {};

	for (enum finding finding = FIRST_LIBRARY_FINDING; finding < NR_FINDINGS; finding++)
		if (found->count[finding])
			list_append(&met, subjects[finding]);
	return met.count ? join(&met, ", ", " and ") : NULL;
}

static const char *untraced_instructions(const struct source_findings *found)
{
	if (!found->has_uncounted)
		return counted(found->untraced_instructions, "instruction", "instructions");
	if (!found->untraced_instructions)
		return "an unknown number of instructions";
	return format("more than %s",
		      counted(found->untraced_instructions, "instruction", "instructions"));
}

static void report_switches(const struct audit *audit, const struct trace_source *source,
			    struct strings *findings)
{
	const struct capture *capture = audit->job->capture;
	u64 untimed = findings_of(audit, source)->count[FOUND_UNTIMED_SWITCH];

	if (untimed)
		list_append(
			findings,
			format("%s: the thread is not certain in %s with no timestamp, just before a switch; the earlier thread is shown",
			       source_title(source), counted(untimed, "place", "places")));
	if (history_has_switches(&capture->history, source->cpu) &&
	    !source_follows_switches(capture, source))
		list_append(
			findings,
			format("%s: it has no thread IDs, and no clock to tell threads by, so all programs are mixed together",
			       source_title(source)));
}

static void report_source(const struct audit *audit, const struct source_stats *stats,
			  struct strings *findings)
{
	const struct source_findings *found = findings_of(audit, stats->source);
	const char *title = source_title(stats->source), *faults = library_faults(found);

	report_switches(audit, stats->source, findings);
	if (found->count[FOUND_UNTRACED])
		list_append(
			findings,
			format("%s: the path of %s is unknown, in %s; trace without --q-elements",
			       title, untraced_instructions(found),
			       counted(found->count[FOUND_UNTRACED], "Q element", "Q elements")));
	if (found->count[FOUND_STALE_RETURN])
		list_append(
			findings,
			format("%s: missing code put the return stack out of step, so the path shown is wrong after at least %s; supply the code, or trace without --return-stack",
			       title,
			       counted(found->count[FOUND_STALE_RETURN], "return", "returns")));
	if (stats->count[EVENT_TRANSACTION_FAILED])
		list_append(
			findings,
			format("%s: the instructions of %s that failed, or whose outcome was not traced, are left out",
			       title,
			       counted(stats->count[EVENT_TRANSACTION_FAILED], "transaction",
				       "transactions")));
	if (stats->count[EVENT_UNCOMMITTED])
		list_append(
			findings,
			format("%s: trace stopped %s with speculative instructions, which may have run and are left out",
			       title, counted(stats->count[EVENT_UNCOMMITTED], "time", "times")));
	if (faults)
		list_append(
			findings,
			format("%s: libopencsd %s can be wrong about %s, which this trace has; %s",
			       title, ocsd_get_version_str(), faults,
			       audit->job->decoder == &opencsd_decoder ?
				       "leave out --decoder" :
				       "etmctl's own decoder does not cover this source"));
}

void audit_end(struct consumer *self)
{
	const struct audit *audit = (struct audit *)self;
	struct decode_job *job = audit->job;

	report_files(audit, &job->findings);
	report_segments(audit, &job->findings);
	list_for_each(stats, &job->sources)
		report_source(audit, stats, &job->findings);
}
