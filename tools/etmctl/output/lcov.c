// SPDX-License-Identifier: GPL-2.0
/* Coverage for lcov's tools. A line ran as often as the instruction of it that ran most. */
#include "image/lines.h"
#include "stack.h"

struct lcov {
	struct stacks stacks;
	/* For each program and address, by how much the count of runs changes there. */
	struct table steps;
	/* For each program, the calls of the function at each address. */
	struct table calls;
	/* Those that ran. */
	LIST(struct program *) programs;
	struct table seen;
};

/* A function if it has a name, else a line. */
struct record {
	const char *path;
	const char *name;
	unsigned int line;
	u64 count;
};

struct report {
	struct lcov *lcov;
	struct program *program;
	/* In order of address: how often the code ran, from there to the next. */
	struct entries counts;
	LIST(struct record) records;
	const struct symbol *last_function;
	/* By a line's file. */
	struct table paths;
};

/* With --binary, lines come from that file: it may have been stripped for the board. */
static struct program *program_for(struct lcov *lcov, const struct function *function)
{
	struct output *output = lcov->stacks.output;

	if (!output->binary)
		return function->program;
	return is_in_binary(output, function) ? output->binary : NULL;
}

static void entered(struct stacks *stacks, struct stack *stack, struct frame *frame)
{
	struct lcov *lcov = (struct lcov *)stacks;
	struct program *program = program_for(lcov, frame->function);

	if (frame->kind == FRAME_CALL && program)
		table_entry(&lcov->calls, program, frame->function->address)->count++;
}

static int take(struct consumer *self, const struct event *event)
{
	struct lcov *lcov = (struct lcov *)self;
	struct program *program;
	struct site site;

	stacks_follow(&lcov->stacks, event);
	if (event->type != EVENT_RANGE)
		return 0;
	site = site_at(&lcov->stacks.output->functions, event->context.space, event->start);
	program = program_for(lcov, site.function);
	if (!program)
		return 0;
	if (!table_entry(&lcov->seen, program, 0)->count++)
		list_append(&lcov->programs, program);
	table_entry(&lcov->steps, program, event->start - site.bias)->count++;
	table_entry(&lcov->steps, program, event->end - site.bias)->count--;
	return 0;
}

static struct consumer *begin(struct output *output)
{
	struct lcov *lcov = alloc(sizeof(*lcov));

	lcov->stacks = (struct stacks){ { take }, output, entered };
	return &lcov->stacks.consumer;
}

static u64 most_runs(const struct entries *counts, u64 start, u64 end)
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
	struct entry *path = table_entry(&report->paths, line->file, 0);

	path->item = path->item ?: (void *)escape(line_path(line), "");
	return path->item;
}

static void add_line(void *context, const struct line *line, u64 start, u64 end)
{
	struct report *report = context;
	const struct symbol *function = code_symbol_at(program_code(report->program), start);
	struct record record = { path_of(report, line), NULL, line->number,
				 most_runs(&report->counts, start, end) };

	list_append(&report->records, record);
	/* Several lines may share the first address. The function's own comes first. */
	if (function && function->address == start && function != report->last_function) {
		record.name = escape(function->name, ",");
		record.count = table_entry(&report->lcov->calls, report->program, start)->count;
		list_append(&report->records, record);
		report->last_function = function;
	}
}

/* Within a file, its functions come first. */
static int by_place(const void *left, const void *right)
{
	const struct record *a = left, *b = right;

	return strcmp(a->path, b->path)				 ?:
		       !a->name - !b->name			 ?:
		       (a->line > b->line) - (a->line < b->line) ?:
		       strcmp(a->name ?: "", b->name ?: "");
}

/* Returns the first record that is a line. */
static const struct record *put_functions(const struct record *record, const struct record *end)
{
	size_t found = 0, hit = 0;

	for (; record < end && record->name; record++, found++) {
		put_format("FN:%u,%s\nFNDA:%llu,%s\n", record->line, record->name, record->count,
			   record->name);
		hit += record->count > 0;
	}
	put_format("FNF:%zu\nFNH:%zu\n", found, hit);
	return record;
}

static void put_lines(const struct record *record, const struct record *end)
{
	size_t found = 0, hit = 0;

	for (; record < end; found++) {
		unsigned int line = record->line;
		u64 count = 0;

		for (; record < end && record->line == line; record++)
			count = max_t(u64, count, record->count);
		put_format("DA:%u,%llu\n", line, count);
		hit += count > 0;
	}
	put_format("LF:%zu\nLH:%zu\n", found, hit);
}

static bool put_program(struct lcov *lcov, struct program *program)
{
	struct report report = { lcov, program, table_entries_of(&lcov->steps, program) };
	const struct record *records;

	for (size_t i = 1; i < report.counts.count; i++)
		report.counts.at[i].count += report.counts.at[i - 1].count;
	lines_for_each(program, add_line, &report);
	if (!report.records.count)
		return false;

	qsort(report.records.at, report.records.count, sizeof(*records), by_place);
	records = report.records.at;
	for (size_t first = 0, next = 0; first < report.records.count; first = next) {
		while (next < report.records.count && same(records[next].path, records[first].path))
			next++;
		put_format("TN:\nSF:%s\n", records[first].path);
		put_lines(put_functions(&records[first], &records[next]), &records[next]);
		put_text("end_of_record\n");
	}
	return true;
}

static int end(struct consumer *self)
{
	struct lcov *lcov = (struct lcov *)self;
	const struct output *output = lcov->stacks.output;
	bool has_lines = false;

	if (output->binary && !lcov->programs.count)
		return fail_for_idle_binary(output);
	list_for_each(program, &lcov->programs)
		has_lines |= put_program(lcov, *program);
	if (!has_lines)
		return fail(
			"%s source lines; build with -g, and give --binary a copy that is not stripped",
			output->binary ? format("%s has no", output->binary->path) :
					 "none of the code that ran has");
	return 0;
}

const struct output_format lcov_format = { "lcov", begin, end, .is_report = true,
					   .binary_use = TAKES_BINARY };
