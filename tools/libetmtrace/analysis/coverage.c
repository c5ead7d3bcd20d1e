// SPDX-License-Identifier: GPL-2.0
/* Counts the runs of each address, and then maps them to source lines. */
#include "calls.h"
#include "code/lines.h"
#include "coverage.h"

/* How a program has been seen to run. */
enum { AT_ALL, IN_AARCH32 };

/* No instruction is there. */
#define ELSEWHERE (~0ULL / 2)

/* On one source. */
struct thread_coverage {
	struct last_branches branches;
	/* At each level: where that branch was seen to lead, or ELSEWHERE; 0 if nothing came since. */
	u64 led_to[NR_LEVELS];
	/* As of its last step. */
	bool is_in_user_code;
};

struct report {
	struct coverage *coverage;
	struct program *program;
	/* In order of address: how often the code ran, from there to the next. */
	struct table_entries counts;
	struct coverage_records records;
	const struct symbol *last_function;
	/* By a line's file. */
	struct table paths;
	/* By path and line. */
	struct table statements;
};

/* With --binary, lines come from that file: it may have been stripped for the board. */
static struct program *program_for(struct coverage *coverage, const struct function *function)
{
	struct binary *binary = coverage->binary;

	if (!binary->program)
		return function->program;
	return is_in_binary(binary, function) ? binary->program : NULL;
}

static struct thread_coverage *thread_at(struct coverage *coverage, const struct context *context)
{
	struct table_entry *entry = table_get(&coverage->threads, context->source,
					      context->has_thread ? context->thread : 0);

	entry->item = entry->item ?: alloc(sizeof(struct thread_coverage));
	return entry->item;
}

/* Go calls into the middle of some functions, and the kernel steps over what it emulates. */
static bool is_call_inside(const struct site *site, const struct branch *before, u64 led_to)
{
	return before->ending == CALLS && before->end != site->address &&
	       (!led_to || site->address - led_to <= INSTRUCTION_SIZE);
}

/* Of the range or tally @event, each time after @before. */
static void add_runs(struct coverage *coverage, const struct event *event,
		     const struct branch *before, u64 led_to, u64 runs)
{
	struct site site = site_at(&coverage->analysis->functions, event->context.space,
				   event->start);
	struct program *program = program_for(coverage, site.function);

	if (!program)
		return;
	if (!table_get(&coverage->seen, program, AT_ALL)->count++)
		list_append(&coverage->programs, program);
	if (!event->context.is_a64)
		table_get(&coverage->seen, program, IN_AARCH32)->count++;
	table_get(&coverage->steps, program, event->start - site.bias)->count += runs;
	table_get(&coverage->steps, program, event->end - site.bias)->count -= runs;
	if (is_call(&site, before) || is_call_inside(&site, before, led_to))
		table_get(&coverage->calls, program,
			  site.function->size ? site.function->address : event->start - site.bias)
			->count += runs;
}

/* For the branch that ends at @end. */
static void add_jumps(struct coverage *coverage, const struct space *space, u64 end, s64 count)
{
	struct site site = site_at(&coverage->analysis->functions, space, end - INSTRUCTION_SIZE);
	struct program *program = program_for(coverage, site.function);

	if (program)
		table_get(&coverage->jumps, program, site.address - site.bias)->count += count;
}

static int take(struct consumer *self, const struct event *event)
{
	struct coverage *coverage = (struct coverage *)self;
	struct thread_coverage *thread = thread_at(coverage, &event->context);
	struct branch *branch = last_branch_at(&thread->branches, &event->context);
	const struct branch told = { .end = event->from, .ending = event->ending };
	u64 *led_to = &thread->led_to[event->context.level % NR_LEVELS];
	const struct space *space = event->context.space;

	if (event->type == EVENT_RANGE) {
		add_runs(coverage, event, branch, *led_to, 1);
		*led_to = 0;
		*branch = (struct branch){ .end = event->end, .ending = event->ending };
		if (event->ending == JUMPS)
			add_jumps(coverage, space, event->end, 1);
	} else if (event->type == EVENT_TALLY) {
		add_runs(coverage, event, &told, 0, event->value);
		if (event->ending == JUMPS)
			add_jumps(coverage, space, event->from, event->value);
	} else if (event->type == EVENT_BRANCH) {
		/* The last plain range's branch is told again, by a tally or by this. */
		if (branch->ending == JUMPS)
			add_jumps(coverage, space, branch->end, -1);
		if (event->ending == JUMPS)
			add_jumps(coverage, space, event->from, 1);
		*branch = told;
	} else if (event->type == EVENT_EXCEPTION) {
		branch_interrupt(branch, &coverage->analysis->functions, event);
		*led_to = *led_to ?: event->start;
	} else if (breaks_flow(event)) {
		coverage->has_holes |= event->type == EVENT_GAP && thread->is_in_user_code;
		*led_to = *led_to ?: ELSEWHERE;
	}
	if (is_step(event))
		thread->is_in_user_code = event->type == EVENT_RANGE && !event->context.level;
	return 0;
}

struct coverage *coverage_create(struct analysis *analysis, struct binary *binary)
{
	struct coverage *coverage = alloc(sizeof(*coverage));

	coverage->consumer.take = take;
	coverage->analysis = analysis;
	coverage->binary = binary;
	return coverage;
}

static u64 most_runs(const struct table_entries *counts, u64 start, u64 end)
{
	size_t low = 0, high = counts->count;
	u64 most;

	while (low < high) {
		size_t middle = low + (high - low) / 2;

		if (counts->at[middle].key <= start)
			low = middle + 1;
		else
			high = middle;
	}
	for (most = low ? counts->at[low - 1].count : 0;
	     low < counts->count && counts->at[low].key < end; low++)
		most = max_t(u64, most, counts->at[low].count);
	return most;
}

static const char *path_of(struct report *report, const struct line *line)
{
	struct table_entry *path = table_get(&report->paths, line->file, 0);

	path->item = path->item ?: (void *)escape(line_path(line), "");
	return path->item;
}

static void add_line(void *context, const struct line *line, u64 start, u64 end)
{
	struct report *report = context;
	const struct symbol *function = code_symbol_at(program_code(report->program), start);
	struct coverage_record record = {
		.path = path_of(report, line),
		.kind = COVERED_LINE,
		.line = line->number,
		.count = most_runs(&report->counts, start, end),
	};

	list_append(&report->records, record);
	table_get(&report->statements, record.path, record.line)->count++;
	/* Several lines may share the first address. The function's own comes first. */
	if (function && function->address == start && function != report->last_function) {
		record.kind = COVERED_FUNCTION;
		record.name = escape(function->name, ",");
		record.count = table_get(&report->coverage->calls, report->program, start)->count;
		list_append(&report->records, record);
		report->last_function = function;
	}
}

/* Until they are sorted, their addresses stand for their places. */
static void add_branches(void *context, const struct line *line, u64 start, u64 end)
{
	struct report *report = context;
	struct bytes code = code_at(program_code(report->program), start);
	u64 size = min_t(u64, code.size, end - start);

	for (u64 at = start; at - start + INSTRUCTION_SIZE <= size; at += INSTRUCTION_SIZE) {
		struct coverage_record record = { .kind = COVERED_LINE, .line = line->number };

		if (!a64_classify(code.data + (at - start), false).is_conditional)
			continue;
		record.path = path_of(report, line);
		record.count = most_runs(&report->counts, at, at + 1);
		/* Readers want a record of the line too. */
		if (!table_get(&report->statements, record.path, record.line)->count)
			list_append(&report->records, record);
		record.kind = COVERED_BRANCH;
		record.branch = at;
		record.taken = table_get(&report->coverage->jumps, report->program, at)->count;
		list_append(&report->records, record);
	}
}

static int compare(u64 a, u64 b)
{
	return (a > b) - (a < b);
}

static int compare_lines(const struct coverage_record *a, const struct coverage_record *b)
{
	return strcmp(a->path, b->path) ?: compare(a->kind, b->kind) ?: compare(a->line, b->line);
}

static int by_place(const void *left, const void *right)
{
	const struct coverage_record *a = left, *b = right;
	int order = compare_lines(a, b) ?: compare(a->branch, b->branch);

	return order ?: strcmp(a->name ?: "", b->name ?: "");
}

void coverage_sort(struct coverage_records *records)
{
	if (records->count)
		qsort(records->at, records->count, sizeof(*records->at), by_place);
}

/* Leaves one record for each line, and numbers its branches. */
static void merge_lines(struct coverage_records *records)
{
	struct coverage_record *last = NULL;
	size_t kept = 0;

	list_for_each(record, records) {
		bool is_same_line = last && !compare_lines(last, record);

		if (is_same_line && record->kind == COVERED_LINE) {
			last->count = max_t(u64, last->count, record->count);
			continue;
		}
		if (record->kind == COVERED_BRANCH)
			record->branch = is_same_line ? last->branch + 1 : 0;
		last = &records->at[kept++];
		*last = *record;
	}
	records->count = kept;
}

struct coverage_records coverage_of(struct coverage *coverage, struct program *program)
{
	struct report report = {
		.coverage = coverage,
		.program = program,
		.counts = table_list(&coverage->steps, program),
	};

	for (size_t i = 1; i < report.counts.count; i++)
		report.counts.at[i].count += report.counts.at[i - 1].count;
	lines_visit_statements(program, add_line, &report);
	if (!table_get(&coverage->seen, program, IN_AARCH32)->count)
		lines_visit(program, add_branches, &report);
	coverage_sort(&report.records);
	merge_lines(&report.records);
	return report.records;
}

const char *why_partial(const struct coverage *coverage, bool has_losses)
{
	const struct decode_job *job = coverage->analysis->job;
	bool has_points = false;

	list_for_each(stats, &job->sources) {
		const struct trace_source *source = stats->source;

		if (source->filter)
			return format("the trace was taken with %s", source->filter);
		has_points |= source->starts.count || source->stops.count;
	}
	if (has_losses)
		return "some trace is missing";
	if (has_points || coverage->has_holes)
		return "the trace seems to have been filtered";
	if (job->filters_marks || job->sources.count < job->capture->sources.count)
		return "only a part of the capture was chosen";
	return NULL;
}
