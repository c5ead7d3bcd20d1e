// SPDX-License-Identifier: GPL-2.0
/* First decodes the two in step until they part, and then each alone, for its stack and its sums. */
#include "diff.h"
#include "times.h"
#include "turns.h"

/* A decode whose turns are taken one at a time. It holds only those of one step. */
struct reader {
	struct turns turns;
	struct decode_job job;
	struct decoding *decoding;
	LIST(struct turn) queue;
	size_t used;
	size_t read;
	int state;
};

static void enqueue(struct turns *turns, const struct turn *turn)
{
	struct reader *reader = (struct reader *)turns;

	list_set(&reader->queue, reader->used, *turn);
	reader->used++;
}

static struct reader *open_reader(const struct analysis *like)
{
	struct analysis *analysis = alloc(sizeof(*analysis));
	struct reader *reader = alloc(sizeof(*reader));

	reader->job = *like->job;
	reader->job.in_small_steps = true;
	analysis->job = &reader->job;
	reader->turns = (struct turns){ .stacks.analysis = analysis, .take = enqueue };
	reader->decoding = decode_begin(&reader->job, turns_begin(&reader->turns));
	reader->state = reader->decoding ? 1 : FAILED;
	return reader;
}

/* NULL at the end, or after a failure. */
static const struct turn *next_turn(struct reader *reader)
{
	while (reader->read == reader->used && reader->state > 0) {
		reader->read = reader->used = 0;
		reader->state = decode_step(reader->decoding);
	}
	return reader->read < reader->used ? &reader->queue.at[reader->read++] : NULL;
}

static bool have_one_name(const struct program *a, const struct program *b)
{
	return a == b || (a && b && same(basename(a->path), basename(b->path)));
}

/* A copy under another name is the same program. */
static bool is_same_program(const struct program *a, const struct program *b)
{
	if (a && b && a->build_id && b->build_id)
		return same(a->build_id, b->build_id);
	return have_one_name(a, b);
}

static bool is_same_address(struct linked_address a, struct linked_address b)
{
	return a.address == b.address && is_same_program(a.program, b.program);
}

/* Since their last turn both have run straight on, so the branch that comes first decides. */
static enum parting compare(const struct turn *const turns[2], struct diff *diff)
{
	const struct turn *a = turns[0], *b = turns[1];

	for (int i = 0; i < 2; i++)
		diff->sides[i].is_cause = !turns[i] || turns[i]->is_loss;
	if ((a && a->is_loss) || (b && b->is_loss))
		return ONE_IS_LOST;
	if (!a || !b)
		return a || b ? ONE_ENDS : NEVER_PART;

	diff->sides[0].is_cause = a->from.address <= b->from.address;
	diff->sides[1].is_cause = b->from.address <= a->from.address;
	if (a->from.address != b->from.address)
		return PART_AT_BRANCH;
	if (have_one_name(a->to.program, b->to.program) &&
	    !is_same_program(a->to.program, b->to.program))
		return BUILDS_DIFFER;
	return a->from.program ? PART_AT_BRANCH : PART_AT_START;
}

static bool agree(const struct turn *a, const struct turn *b)
{
	return a && b && !a->is_loss && !b->is_loss && a->from.address == b->from.address &&
	       is_same_address(a->to, b->to);
}

/* Sets @index to that of the first turn that differs, and @end to that of the branch, as linked. */
static int find_parting(struct diff *diff, u64 *index, u64 *end)
{
	struct reader *readers[2] = { open_reader(diff->sides[0].analysis),
				      open_reader(diff->sides[1].analysis) };
	const struct turn *turns[2];

	for (*index = 0;; ++*index) {
		for (int i = 0; i < 2; i++)
			turns[i] = next_turn(readers[i]);
		if (!agree(turns[0], turns[1]))
			break;
	}
	diff->parting = compare(turns, diff);
	diff->common = *index ? *index - 1 : 0;
	*end = diff->parting == PART_AT_BRANCH ?
		       min_t(u64, turns[0]->from.address, turns[1]->from.address) :
		       0;
	for (int i = 0; i < 2; i++)
		if (readers[i]->state > 0)
			decode_end(readers[i]->decoding);
	return readers[0]->state < 0 || readers[1]->state < 0 ? FAILED : 0;
}

struct survey {
	struct consumer consumer;
	struct turns turns;
	struct times *times;
	struct diff *diff;
	struct diff_side *side;
	/* As from find_parting(). */
	u64 index;
	u64 branch_end;
	bool is_past_branch;
};

static void keep_stack(struct survey *survey, const struct stack *stack, const struct event *range,
		       u64 end)
{
	const struct context *context = &range->context;
	u64 address = instruction_before(context->space, instruction_set_of(context), end);
	struct backtrace *backtrace = &survey->side->backtrace;

	*backtrace = (struct backtrace){ .analysis = survey->side->analysis,
					 .space = context->space };
	backtrace_add_traced(backtrace, stack->frames, stack->depth, address, true);
	survey->diff->branch = space_place_of(context->space, address);
}

/* A range ends at every branch, taken or not. */
static void reach(struct turns *turns, const struct stack *stack, const struct event *range)
{
	struct survey *survey = container_of(turns, struct survey, turns);
	struct diff_side *side = survey->side;

	if ((survey->is_past_branch || turns->count > survey->index) && !side->next.program) {
		side->next = space_place_of(range->context.space, range->start);
	} else if (turns->count == survey->index && !survey->is_past_branch) {
		keep_stack(survey, stack, range, range->end);
		survey->is_past_branch = turns->from.address == survey->branch_end;
	}
}

static int take(struct consumer *self, const struct event *event)
{
	struct survey *survey = (struct survey *)self;

	if (survey->times)
		stacks_follow(&survey->times->stacks, event);
	return survey->turns.stacks.consumer.take(&survey->turns.stacks.consumer, event);
}

static int survey_side(struct diff *diff, struct diff_side *side, u64 index, u64 branch_end)
{
	struct survey survey = {
		.consumer.take = take,
		.turns = { .stacks.analysis = side->analysis, .reach = reach },
		.times = diff->has_times ? times_create(side->analysis) : NULL,
		.diff = diff,
		.side = side,
		.index = index,
		.branch_end = branch_end,
	};

	turns_begin(&survey.turns);
	if (decode(side->analysis->job, &survey.consumer))
		return FAILED;
	if (survey.times)
		stacks_finish(&survey.times->stacks);
	side->has_other_threads = survey.turns.has_other_threads;
	return 0;
}

static int by_name(const void *left, const void *right)
{
	const struct function_diff *a = left, *b = right;

	return strcmp(a->name, b->name) ?: strcmp(a->program, b->program);
}

static void list_functions(struct diff *diff, int side)
{
	list_for_each(each, &diff->sides[side].analysis->functions.all) {
		const struct function *function = *each;
		struct function_diff entry = {
			.name = function->name,
			.program = function->program ? program_name(function->program) : "",
		};

		entry.calls[side] = function->counts.calls;
		entry.time[side] = function->times.self + function->times.untraced +
				   function->times.own_off_cpu;
		if (entry.calls[side] || entry.time[side])
			list_append(&diff->functions, entry);
	}
}

static void pair_functions(struct diff *diff)
{
	struct function_diff *all = diff->functions.at;
	size_t kept = 0;

	if (all)
		qsort(all, diff->functions.count, sizeof(*all), by_name);
	list_for_each(entry, &diff->functions) {
		if (!kept || by_name(&all[kept - 1], entry)) {
			all[kept++] = *entry;
			continue;
		}
		for (int i = 0; i < 2; i++) {
			all[kept - 1].calls[i] += entry->calls[i];
			all[kept - 1].time[i] += entry->time[i];
		}
	}
	diff->functions.count = kept;
}

int diff_run(struct diff *diff)
{
	u64 index, branch_end;

	diff->has_times = job_can_tell_time(diff->sides[0].analysis->job) &&
			  job_can_tell_time(diff->sides[1].analysis->job);
	if (find_parting(diff, &index, &branch_end))
		return FAILED;
	for (int i = 0; i < 2; i++) {
		if (survey_side(diff, &diff->sides[i], index, branch_end))
			return FAILED;
		list_functions(diff, i);
	}
	pair_functions(diff);
	return 0;
}
