// SPDX-License-Identifier: GPL-2.0
/* Keeps the sums in a tree, in an arena of their own. */
#include <search.h>

#include "sums.h"
#include "util/client.h"

struct sums {
	void *tree;
	struct arena arena;
};

static int compare(u64 a, u64 b)
{
	return (a > b) - (a < b);
}

static int by_key(const void *left, const void *right)
{
	const struct sum *a = left, *b = right;
	int order = strcmp(a->text, b->text) ?: !a->name - !b->name;

	order = order ?: compare(a->first, b->first) ?: compare(a->second, b->second);
	return order ?: strcmp(a->name ?: "", b->name ?: "");
}

static void leave(void *sum)
{
}

static void sums_free(void *data)
{
	struct sums *sums = data;

	tdestroy(sums->tree, leave);
	arena_release(&sums->arena);
}

struct sums *sums_create(void)
{
	struct sums *sums = alloc(sizeof(*sums));

	cleanup_add(sums_free, sums);
	return sums;
}

void sums_add(struct sums *sums, struct sum sum)
{
	struct sum **known = tfind(&sum, &sums->tree, by_key), *added;
	struct arena *usual;

	if (known) {
		(*known)->count += sum.count;
		return;
	}
	usual = alloc_from(&sums->arena);
	added = alloc(sizeof(*added));
	*added = sum;
	added->text = copy(sum.text);
	added->name = sum.name ? copy(sum.name) : NULL;
	alloc_from(usual);
	if (!tsearch(added, &sums->tree, by_key))
		current_client()->out_of_memory(current_client(), sizeof(*added));
}

static void visit(const void *node, VISIT when, void *list)
{
	if (when == postorder || when == leaf)
		list_append((struct sum_list *)list, **(struct sum *const *)node);
}

struct sum_list sums_list(const struct sums *sums)
{
	struct sum_list list = {};

	twalk_r(sums->tree, visit, &list);
	return list;
}
