// SPDX-License-Identifier: GPL-2.0
/* For flame graphs: each call stack on a line, with the instructions, time or cycles spent in it. */
#include <stdint.h>

#include "analysis/stack-ranges.h"
#include "output.h"

/* When there are this many, they are printed and forgotten. Readers add up repeated lines. */
#define MAX_NODES (256 * 1024)
/* What is deeper counts towards its caller. */
#define MAX_DEPTH 1000

struct node {
	const struct node *parent;
	const char *name;
	u64 weight;
};

struct folded {
	struct stacks stacks;
	struct node *nodes;
	size_t count;
	/* A frame's tag is this plus the index of its node, unless that has been forgotten. */
	u64 first_tag;
	/* By parent and name. */
	struct table children;
	/* Threads' names, escaped. */
	struct table labels;
	u64 unknown_time;
	/* No deeper frame has a node. */
	size_t max_depth;
};

static void write_path(struct writer *out, const struct node *node)
{
	if (node->parent) {
		write_path(out, node->parent);
		write_char(out, ';');
	}
	write_text(out, node->name);
}

static void write_weight(struct writer *out, u64 weight)
{
	write_char(out, ' ');
	write_decimal(out, weight);
	write_char(out, '\n');
}

static const char *path_of(const struct node *node)
{
	size_t size = 0;
	char *start;

	for (const struct node *each = node; each; each = each->parent)
		size += strlen(each->name) + 1;
	start = (char *)alloc(size + 1) + size;
	for (; node; node = node->parent) {
		start -= strlen(node->name);
		memcpy(start, node->name, strlen(node->name));
		*--start = ';';
	}
	return start + 1;
}

static void add_node(struct sums *sums, const struct node *node)
{
	struct arena arena = {}, *usual = alloc_from(&arena);

	sums_add(sums, (struct sum){ .text = path_of(node), .count = node->weight });
	alloc_from(usual);
	arena_release(&arena);
}

static void write_sums(struct writer *out, struct sum_list sums)
{
	list_for_each(sum, &sums) {
		write_text(out, sum->text);
		write_weight(out, sum->count);
	}
}

static void write_nodes(struct folded *folded)
{
	struct output *output = output_of(folded->stacks.analysis);

	for (const struct node *node = folded->nodes; node < folded->nodes + folded->count;
	     node++) {
		if (node->weight && output->sums) {
			add_node(output->sums, node);
		} else if (node->weight) {
			write_path(&output->writer, node);
			write_weight(&output->writer, node->weight);
		}
	}
	folded->first_tag += folded->count;
	folded->count = 0;
	table_empty(&folded->children);
}

static inline struct node *child_of(struct folded *folded, const struct node *parent,
				    const char *name)
{
	struct table_entry *entry = table_get(&folded->children, name, (uintptr_t)parent);

	if (!entry->item) {
		folded->nodes[folded->count] = (struct node){ .parent = parent, .name = name };
		entry->item = &folded->nodes[folded->count++];
	}
	return entry->item;
}

static struct node *root_of(struct folded *folded, const struct stack *stack)
{
	const struct thread *task = stack->context.task;
	struct table_entry *label;
	const char *name;

	if (!task || !*task->name)
		return NULL;
	name = thread_name_at(task, stack->time);
	label = table_get(&folded->labels, name, 0);
	label->item = label->item ?: (void *)escape(name, ";");
	return child_of(folded, NULL, label->item);
}

static inline const char *label_of(struct function *function)
{
	function->label = function->label ?: escape(function->name, ";");
	return function->label;
}

static struct node *node_of(struct folded *folded, struct stack *stack, size_t depth)
{
	struct frame *frame = &stack->frames[depth - 1];
	struct node *node;

	if (frame->tag >= folded->first_tag)
		return &folded->nodes[frame->tag - folded->first_tag];

	node = depth > 1 ? node_of(folded, stack, depth - 1) : root_of(folded, stack);
	node = child_of(folded, node, label_of(frame->function));
	frame->tag = folded->first_tag + (node - folded->nodes);
	return node;
}

/* To the frame at @depth, or to @leaf inside it if that is not NULL. */
static void add_weight(struct folded *folded, struct stack *stack, size_t depth, const char *leaf,
		       u64 weight)
{
	struct excerpt *excerpt = &output_of(folded->stacks.analysis)->excerpt;
	struct node *node;

	excerpt->has_any = true;
	if (depth + !!leaf > excerpt->depth) {
		depth = excerpt->depth;
		leaf = NULL;
	}
	if (folded->count + MAX_DEPTH + 1 >= MAX_NODES)
		write_nodes(folded);
	node = node_of(folded, stack, min_t(size_t, depth, MAX_DEPTH));
	(leaf ? child_of(folded, node, leaf) : node)->weight += weight;
}

/* To the frame on top, if it or its caller has a node. Returns false, or does as add_weight(). */
static inline bool add_plainly(struct folded *folded, struct stack *stack, u64 weight)
{
	struct frame *frame = &stack->frames[stack->depth - 1];
	struct node *node;

	if (frame->tag < folded->first_tag) {
		if (stack->depth < 2 || stack->depth > folded->max_depth ||
		    frame[-1].tag < folded->first_tag || folded->count + MAX_DEPTH + 1 >= MAX_NODES)
			return false;
		node = child_of(folded, &folded->nodes[frame[-1].tag - folded->first_tag],
				label_of(frame->function));
		frame->tag = folded->first_tag + (node - folded->nodes);
	}
	folded->nodes[frame->tag - folded->first_tag].weight += weight;
	return true;
}

static bool is_inside(const struct folded *folded, const struct event *event)
{
	return excerpt_has_time(&output_of(folded->stacks.analysis)->excerpt, event->time);
}

static inline ATTRIBUTE(always_inline) void add_instructions(struct folded *folded,
							     struct stack *stack,
							     struct function *running, u64 count)
{
	/* Code of unknown bounds need not be part of the function that was called. */
	bool is_own = running == stack_top(stack)->function || stack->last_branch.stub;

	if (!is_own || !add_plainly(folded, stack, count))
		add_weight(folded, stack, stack->depth, is_own ? NULL : label_of(running), count);
}

static inline ATTRIBUTE(always_inline) void add_range(struct stacks *stacks, struct stack *stack,
						      const struct extent *extent,
						      const struct range *range)
{
	add_instructions((struct folded *)stacks, stack, extent->self, range->instructions);
}

static int take_instructions(struct consumer *self, const struct event *event)
{
	struct folded *folded = (struct folded *)self;
	struct analysis *analysis = folded->stacks.analysis;

	if (event->type == EVENT_RANGES) {
		stacks_follow_ranges(&folded->stacks, event, add_range);
	} else {
		struct stack *stack = stacks_follow(&folded->stacks, event);

		if (event->type == EVENT_RANGE && is_inside(folded, event))
			add_instructions(folded, stack, latest_extent(&analysis->functions)->self,
					 event->value);
	}
	return write_result(&output_of(analysis)->writer);
}

static int take_cycles(struct consumer *self, const struct event *event)
{
	struct folded *folded = (struct folded *)self;
	struct stack *stack = stacks_follow(&folded->stacks, event);
	size_t depth = stack->depth;

	if (event->type != EVENT_CYCLES || stack->last_branch.is_broken ||
	    !is_inside(folded, event))
		return 0;
	/* They are of the instructions before an exception, until its handler has run some. */
	while (depth && !stack->frames[depth - 1].running)
		depth--;
	if (depth)
		add_weight(folded, stack, depth, NULL, event->value);
	return write_result(&output_of(folded->stacks.analysis)->writer);
}

static int take_time(struct consumer *self, const struct event *event)
{
	struct stacks *stacks = (struct stacks *)self;

	stacks_follow(stacks, event);
	return write_result(&output_of(stacks->analysis)->writer);
}

static void spent(struct stacks *stacks, struct stack *stack, u64 since)
{
	static const char *const leaves[] = { [UNTRACED] = "[untraced]", [OFF_CPU] = "[off CPU]" };
	struct folded *folded = (struct folded *)stacks;
	u64 time = excerpt_overlap(&output_of(stacks->analysis)->excerpt, since, stack->time);

	if (stack->activity == NOT_KNOWN)
		folded->unknown_time += time;
	else if (time)
		add_weight(folded, stack, stack->depth, leaves[stack->activity], time);
}

static int weigh(struct stacks *stacks, struct output *output)
{
	if (output->options.weight == BY_CYCLES) {
		if (!output->has_cycles)
			return fail("the trace has no cycle counts; trace with --cycles");
		stacks->consumer.take = take_cycles;
	} else if (output->options.weight == BY_TIME) {
		if (!output->has_times)
			return fail("the trace has no timestamps; trace with --timestamps");
		note_time_unit(output);
		output->job.wants_switches = true;
		stacks->consumer.take = take_time;
		stacks->spent = spent;
	}
	return 0;
}

static struct consumer *begin(struct output *output)
{
	struct folded *folded = alloc(sizeof(*folded));

	*folded = (struct folded){
		.stacks = { .consumer.take = take_instructions, .analysis = &output->analysis },
		.nodes = alloc(MAX_NODES * sizeof(struct node)),
		.first_tag = 1,
		.max_depth = min_t(u64, output->excerpt.depth, MAX_DEPTH),
	};
	output->job.interleaves_loosely = true;
	/* Instructions are inside or outside by the time of their own range. */
	if (output->options.weight != BY_INSTRUCTIONS || !excerpt_has_bounds(&output->excerpt))
		output->job.detail = JOINED_RANGES;
	return weigh(&folded->stacks, output) ? NULL : &folded->stacks.consumer;
}

static int end(struct consumer *self)
{
	struct folded *folded = (struct folded *)self;

	stacks_finish(&folded->stacks);
	write_nodes(folded);
	if (folded->unknown_time)
		list_append(
			&folded->stacks.analysis->notes,
			format("left out %s in gaps or losses, where the call stack is not known",
			       time_text(folded->unknown_time)));
	return 0;
}

const struct output_format folded_format = {
	.name = "folded",
	.begin = begin,
	.end = end,
	.write_sums = write_sums,
	.is_timeline = true,
};
