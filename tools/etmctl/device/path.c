// SPDX-License-Identifier: GPL-2.0
/* Follows the links from a source to its sinks. */
#include "board.h"

/* Far more than any real chip has; it ends the walk if a device tree has a loop. */
#define MAX_HOPS 32

bool nodes_have(const struct nodes *nodes, const struct node *node)
{
	list_for_each(item, nodes)
		if (*item == node)
			return true;
	return false;
}

const char *nodes_join(const struct nodes *nodes, const char *separator)
{
	struct strings names = {};

	list_for_each(node, nodes)
		list_append(&names, (*node)->name);
	return join(&names, separator, separator);
}

static bool walk(struct nodes *path, struct node *from, const struct node *to)
{
	if (path->count == MAX_HOPS)
		return false;
	list_append(path, from);
	if (from == to)
		return true;
	list_for_each(next, &from->outputs)
		if (walk(path, *next, to))
			return true;
	path->count--;
	return false;
}

struct nodes node_path(struct node *from, const struct node *to)
{
	struct nodes path = {};

	walk(&path, from, to);
	return path;
}

static void visit(struct nodes *seen, struct node *node)
{
	if (nodes_have(seen, node))
		return;
	list_append(seen, node);
	list_for_each(next, &node->outputs)
		visit(seen, *next);
}

struct nodes node_sinks(struct node *from)
{
	struct nodes seen = {}, sinks = {};

	visit(&seen, from);
	list_for_each(node, &seen)
		if (is_sink(*node))
			list_append(&sinks, *node);
	return sinks;
}

/* enable_sink may have changed since the run began, so a buffer's own registers come first. */
struct node *node_running_sink(struct node *from)
{
	struct nodes sinks = node_sinks(from);

	list_for_each(sink, &sinks)
		if (is_buffer(*sink) && attr_number_or((*sink)->dir, "mgmt/ctl", 0) &&
		    !attr_number_or((*sink)->dir, "mgmt/mode", 0))
			return *sink;
	list_for_each(sink, &sinks)
		if (attr_number_or((*sink)->dir, "enable_sink", 0))
			return *sink;
	return NULL;
}
