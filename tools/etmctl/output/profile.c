// SPDX-License-Identifier: GPL-2.0
/* Profiles of one binary for optimisers: AutoFDO's text format, and BOLT's pre-aggregated one. */
#include "analysis/branch-counts.h"
#include "output.h"

/* The texts of their sums. */
#define RUNS	 "runs"
#define BRANCHES "branches"

struct profile {
	struct counted_pairs runs;
	struct counted_pairs branches;
};

static void add_pairs(struct sums *sums, const char *text, struct counted_pairs pairs)
{
	list_for_each(pair, &pairs)
		sums_add(sums, (struct sum){ .text = text,
					     .first = pair->first,
					     .second = pair->second,
					     .count = pair->count });
}

static struct profile profile_of(struct sum_list sums)
{
	struct profile profile = {};

	list_for_each(sum, &sums) {
		struct counted_pairs *pairs = same(sum->text, RUNS) ? &profile.runs :
								      &profile.branches;

		list_append(pairs, (struct counted_pair){ .first = sum->first,
							  .second = sum->second,
							  .count = sum->count });
	}
	return profile;
}

static int end(struct consumer *self,
	       void (*write_profile)(struct writer *out, struct profile profile))
{
	const struct branch_counts *counts = (struct branch_counts *)self;
	struct profile profile = { .runs = counted_runs(counts),
				   .branches = counted_branches(counts) };
	struct output *output = output_of(counts->analysis);

	if (!profile.runs.count)
		return fail_for_idle_binary(counts->binary);
	if (output->sums) {
		add_pairs(output->sums, RUNS, profile.runs);
		add_pairs(output->sums, BRANCHES, profile.branches);
	} else {
		write_profile(&output->writer, profile);
	}
	return 0;
}

static int refuse_32_bit(const struct program *binary)
{
	if (binary->is_32_bit)
		return fail("%s is not for AArch64, and only such code has profiles", binary->path);
	return 0;
}

static struct consumer *begin_autofdo(struct output *output)
{
	if (refuse_32_bit(output->binary.program))
		return NULL;
	output->job.detail = TALLIES;
	return &branch_counts_create(&output->analysis, &output->binary)->consumer;
}

static void write_autofdo_pairs(struct writer *out, struct counted_pairs pairs, const char *joint)
{
	write_format(out, "%zu\n", pairs.count);
	list_for_each(pair, &pairs)
		write_format(out, "%llx%s%llx:%llu\n", pair->first, joint, pair->second,
			     pair->count);
}

static void write_autofdo(struct writer *out, struct profile profile)
{
	write_autofdo_pairs(out, profile.runs, "-");
	write_autofdo_pairs(out, profile.branches, "->");
}

static int end_autofdo(struct consumer *self)
{
	return end(self, write_autofdo);
}

static void write_autofdo_sums(struct writer *out, struct sum_list sums)
{
	write_autofdo(out, profile_of(sums));
}

static struct consumer *begin_bolt(struct output *output)
{
	struct branch_counts *counts = branch_counts_create(&output->analysis, &output->binary);

	counts->runs_overlap = true;
	return refuse_32_bit(output->binary.program) ? NULL : &counts->consumer;
}

static void write_bolt_pairs(struct writer *out, struct counted_pairs pairs, char kind,
			     const char *suffix)
{
	list_for_each(pair, &pairs)
		write_format(out, "%c %llx %llx %llu%s\n", kind, pair->first, pair->second,
			     pair->count, suffix);
}

static void write_bolt(struct writer *out, struct profile profile)
{
	/* The trace does not say which branches were mispredicted. */
	write_bolt_pairs(out, profile.branches, 'B', " 0");
	write_bolt_pairs(out, profile.runs, 'F', "");
}

static int end_bolt(struct consumer *self)
{
	return end(self, write_bolt);
}

static void write_bolt_sums(struct writer *out, struct sum_list sums)
{
	write_bolt(out, profile_of(sums));
}

const struct output_format autofdo_format = {
	.name = "autofdo",
	.begin = begin_autofdo,
	.end = end_autofdo,
	.write_sums = write_autofdo_sums,
	.is_report = true,
	.needs_binary = true,
	.keeps_linkage_names = true,
};
const struct output_format bolt_format = {
	.name = "bolt",
	.begin = begin_bolt,
	.end = end_bolt,
	.write_sums = write_bolt_sums,
	.is_report = true,
	.needs_binary = true,
	.keeps_linkage_names = true,
};
