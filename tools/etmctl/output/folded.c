// SPDX-License-Identifier: GPL-2.0
/* For flame graphs: each call stack on a line, with the instructions that ran in it. */
#include <stdint.h>

#include "stack.h"

/* When there are this many, they are printed and forgotten. Readers add up repeated lines. */
#define MAX_NODES (256 * 1024)
/* What is deeper counts towards its caller. */
#define MAX_DEPTH 1000

struct node {
	const struct node *parent;
	const char *name;
	u64 instructions;
};

struct folded {
	struct stacks stacks;
	struct node *nodes;
	size_t count;
	/* A frame's tag is this plus the index of its node, unless that has been forgotten. */
	u64 first_tag;
	/* By parent and name. */
	struct table children;
};

static void put_path(const struct node *node)
{
	if (node->parent) {
		put_path(node->parent);
		put_char(';');
	}
	put_text(node->name);
}

static void put_nodes(struct folded *folded)
{
	for (const struct node *node = folded->nodes; node < folded->nodes + folded->count;
	     node++) {
		if (!node->instructions)
			continue;
		put_path(node);
		put_char(' ');
		put_decimal(node->instructions);
		put_char('\n');
	}
	folded->first_tag += folded->count;
	folded->count = 0;
	table_empty(&folded->children);
}

static struct node *child_of(struct folded *folded, const struct node *parent, const char *name)
{
	struct entry *entry = table_entry(&folded->children, name, (uintptr_t)parent);

	if (!entry->item) {
		folded->nodes[folded->count] = (struct node){ parent, name };
		entry->item = &folded->nodes[folded->count++];
	}
	return entry->item;
}

static struct node *root_of(struct folded *folded, struct stack *stack)
{
	const struct thread *task = stack->context.task;

	if (!task || !*task->name)
		return NULL;
	stack->label = stack->label ?: escape(task->name, ";");
	return child_of(folded, NULL, stack->label);
}

static struct node *node_of(struct folded *folded, struct stack *stack, size_t depth)
{
	struct frame *frame = &stack->frames[depth - 1];
	struct function *function = frame->function;
	struct node *node;

	if (frame->tag >= folded->first_tag)
		return &folded->nodes[frame->tag - folded->first_tag];

	function->label = function->label ?: escape(function->name, ";");
	node = depth > 1 ? node_of(folded, stack, depth - 1) : root_of(folded, stack);
	node = child_of(folded, node, function->label);
	frame->tag = folded->first_tag + (node - folded->nodes);
	return node;
}

static int take(struct consumer *self, const struct event *event)
{
	struct folded *folded = (struct folded *)self;
	struct stack *stack = stacks_follow(&folded->stacks, event);

	if (event->type != EVENT_RANGE)
		return 0;
	if (folded->count + MAX_DEPTH >= MAX_NODES)
		put_nodes(folded);
	node_of(folded, stack, min_t(size_t, stack->depth, MAX_DEPTH))->instructions +=
		event->value;
	return put_result();
}

static struct consumer *begin(struct output *output)
{
	struct folded *folded = alloc(sizeof(*folded));

	*folded = (struct folded){ { { take }, output },
				   alloc(MAX_NODES * sizeof(struct node)),
				   .first_tag = 1 };
	return &folded->stacks.consumer;
}

static int end(struct consumer *self)
{
	put_nodes((struct folded *)self);
	return 0;
}

const struct output_format folded_format = { "folded", begin, end, .is_timeline = true };
