// SPDX-License-Identifier: GPL-2.0
/* Coverage, as a tracefile for lcov's tools. */
#include "analysis/coverage.h"
#include "output.h"

/* A sum's second key. With TAKEN, it comes just after the sum of that branch's runs. */
#define KIND   GENMASK_ULL(63, 62)
#define BRANCH GENMASK_ULL(61, 1)
#define TAKEN  BIT(0)

static struct consumer *begin(struct output *output)
{
	output->job.detail = TALLIES;
	return &coverage_create(&output->analysis, &output->binary)->consumer;
}

/* Each of these three returns the first record that is not of its kind. */
static const struct coverage_record *write_functions(struct writer *out,
						     const struct coverage_record *record,
						     const struct coverage_record *end)
{
	size_t found = 0, hit = 0;

	for (; record < end && record->kind == COVERED_FUNCTION; record++, found++) {
		write_format(out, "FN:%u,%s\nFNDA:%llu,%s\n", record->line, record->name,
			     record->count, record->name);
		hit += record->count > 0;
	}
	write_format(out, "FNF:%zu\nFNH:%zu\n", found, hit);
	return record;
}

/* To lcov, an instruction is a block with two branches. */
static const struct coverage_record *write_branches(struct writer *out,
						    const struct coverage_record *record,
						    const struct coverage_record *end)
{
	size_t found = 0, hit = 0;

	for (; record < end && record->kind == COVERED_BRANCH; record++) {
		const u64 ways[] = { record->taken, record->count - record->taken };

		for (size_t i = 0; i < ARRAY_SIZE(ways); i++, found++) {
			write_format(out, "BRDA:%u,%llu,%zu,%s\n", record->line, record->branch, i,
				     record->count ? format("%llu", ways[i]) : "-");
			hit += ways[i] > 0;
		}
	}
	write_format(out, "BRF:%zu\nBRH:%zu\n", found, hit);
	return record;
}

static const struct coverage_record *write_lines(struct writer *out,
						 const struct coverage_record *record,
						 const struct coverage_record *end)
{
	size_t found = 0, hit = 0;

	for (; record < end; record++, found++) {
		write_format(out, "DA:%u,%llu\n", record->line, record->count);
		hit += record->count > 0;
	}
	write_format(out, "LF:%zu\nLH:%zu\n", found, hit);
	return record;
}

static void write_files(struct writer *out, const struct coverage_records *all)
{
	const struct coverage_record *record = all->at, *end;

	for (size_t next = 0; next < all->count;) {
		while (next < all->count && same(all->at[next].path, record->path))
			next++;
		end = &all->at[next];
		write_format(out, "TN:\nSF:%s\n", record->path);
		record = write_functions(out, record, end);
		record = write_branches(out, record, end);
		record = write_lines(out, record, end);
		write_text(out, "end_of_record\n");
	}
}

static void add_records(struct sums *sums, const struct coverage_records *records)
{
	list_for_each(record, records) {
		struct sum sum = {
			.text = record->path,
			.name = record->name,
			.first = record->line,
			.second = FIELD_PREP(KIND, record->kind) |
				  FIELD_PREP(BRANCH, record->branch),
			.count = record->count,
		};

		sums_add(sums, sum);
		sum.second |= TAKEN;
		sum.count = record->taken;
		if (record->kind == COVERED_BRANCH)
			sums_add(sums, sum);
	}
}

static void write_sums(struct writer *out, struct sum_list sums)
{
	struct coverage_records records = {};

	list_for_each(sum, &sums) {
		if (records.count && (sum->second & TAKEN)) {
			records.at[records.count - 1].taken = sum->count;
			continue;
		}
		list_append(&records,
			    (struct coverage_record){ .path = sum->text,
						      .kind = FIELD_GET(KIND, sum->second),
						      .line = sum->first,
						      .name = sum->name,
						      .branch = FIELD_GET(BRANCH, sum->second),
						      .count = sum->count });
	}
	coverage_sort(&records);
	write_files(out, &records);
}

static int end(struct consumer *self)
{
	struct coverage *coverage = (struct coverage *)self;
	struct output *output = output_of(coverage->analysis);
	const char *partial = why_partial(coverage, output->losses.count);
	const struct program *binary = output->binary.program;
	bool has_lines = false;

	if (binary && !coverage->programs.count)
		return fail_for_idle_binary(&output->binary);
	list_for_each(program, &coverage->programs) {
		struct coverage_records records = coverage_of(coverage, *program);

		if (output->sums)
			add_records(output->sums, &records);
		else
			write_files(&output->writer, &records);
		has_lines |= records.count > 0;
	}
	if (!has_lines)
		return fail(
			"%s source lines; build with -g, and give --binary a copy that is not stripped",
			binary ? format("%s has no", binary->path) :
				 "none of the code that ran has");
	if (partial)
		list_append(
			&output->analysis.notes,
			format("warning: %s, so counts are too low, and code with a count of 0 may have run",
			       partial));
	return 0;
}

const struct output_format lcov_format = {
	.name = "lcov",
	.begin = begin,
	.end = end,
	.write_sums = write_sums,
	.is_report = true,
	.keeps_linkage_names = true,
};
