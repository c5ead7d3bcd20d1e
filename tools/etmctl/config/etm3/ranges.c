// SPDX-License-Identifier: GPL-2.0
/*
 * A PTM's or an ETMv3's address filters. It has one list of ranges, which all include or all
 * exclude, and that list must stand for threads and levels too.
 */
#include "config/levels.h"
#include "etm3.h"

/* As the comparators have it: @end is outside. */
struct span {
	u64 start;
	u64 end;
};

struct spans {
	struct span *at;
	size_t count;
};

u32 tie_to_thread(struct compiler *compiler, u32 thread, const char *by)
{
	if (!thread)
		return 0;
	if (!compiler->reg[ETMCIDCVR])
		budget_take(&compiler->budget, ETMX_CONTEXT_ID, by);
	compiler->reg[ETMCIDCVR] = (u64)thread << ETM3_ASID_BITS;
	compiler->reg[ETMCIDCMR] = BIT(ETM3_ASID_BITS) - 1;
	return FIELD_PREP(ETMACTR_CONTEXT, 1);
}

static struct spans spans_of(const struct request *request, enum option_id id)
{
	struct spans spans = {};

	request_for_each(range, request, id)
		list_append(&spans, (struct span){ .start = range->location.low,
						   .end = min_t(u64, range->location.high + 1,
								ETM3_LAST_ADDRESS) });
	return spans;
}

static struct spans without(const struct spans *spans, struct span hole)
{
	struct spans rest = {};

	list_for_each(span, spans) {
		if (span->start < hole.start)
			list_append(&rest,
				    (struct span){ .start = span->start,
						   .end = min_t(u64, span->end, hole.start) });
		if (span->end > hole.end)
			list_append(&rest,
				    (struct span){ .start = max_t(u64, span->start, hole.end),
						   .end = span->end });
	}
	return rest;
}

static unsigned int add_range(struct compiler *compiler, struct span span, u32 extra,
			      const char *by)
{
	unsigned int n = budget_take_pair(&compiler->budget, ETMX_ADDRESS, by);

	compiler->reg[ETMACVR + n] = span.start;
	compiler->reg[ETMACVR + n + 1] = span.end;
	compiler->reg[ETMACTR + n] = etm3_instruction_type(compiler->budget.caps) | extra;
	compiler->reg[ETMACTR + n + 1] = compiler->reg[ETMACTR + n];
	compiler->reg[ETMTECR1] |= BIT(n / 2);
	return n;
}

static unsigned int levels_of(const struct request *request)
{
	if (traces_only(request, OPT_USER))
		return ETM3_USER;
	return traces_only(request, OPT_KERNEL) ? ETM3_KERNEL : ETM3_BOTH;
}

/* What is excluded is cut out of them. */
static int add_includes(struct compiler *compiler, struct etmx_image *image, struct spans spans,
			const char *by)
{
	const struct setting *tid = request_find(compiler->request, OPT_TID);
	struct spans holes = spans_of(compiler->request, OPT_EXCLUDE);
	u32 type = tie_to_thread(compiler, tid ? tid->number : 0, "--tid");
	const struct etmx_caps *caps = compiler->budget.caps;
	unsigned int levels = levels_of(compiler->request);

	list_for_each(hole, &holes)
		spans = without(&spans, *hole);
	image->reg[ETMTECR1] &= ~ETMTECR1_EXCLUDE;
	list_for_each(span, &spans) {
		unsigned int n;

		if ((levels == ETM3_USER && span->start >= caps->kernel_start) ||
		    (levels == ETM3_KERNEL && span->end <= caps->kernel_start))
			continue;
		n = add_range(compiler, *span, type,
			      holes.count ? format("%s around --exclude", by) : by);
		if (levels != ETM3_BOTH)
			etm3_narrow(caps, image, n, n + 1, levels);
	}
	if (!etm3_lists_addresses(image))
		return fail(
			"what it includes is also excluded, so nothing can be traced; change the filters");
	return 0;
}

/* @image may have filters already, from an earlier `set`. */
static int add_levels(struct compiler *compiler, struct etmx_image *image)
{
	const struct etmx_caps *caps = compiler->budget.caps;
	unsigned int levels = levels_of(compiler->request), n;
	struct etmx_problem problem;
	struct etmx_resources used;

	if (!request_has_filters(compiler->request)) {
		etm3_forget_levels(caps, image);
		if (!etm3_lists_addresses(image))
			image->reg[ETMTECR1] |= ETMTECR1_EXCLUDE;
		etmx_find_used(caps, image, &used);
		compiler->budget.of[ETMX_ADDRESS].taken = used.of[ETMX_ADDRESS];
	}
	if (levels == ETM3_BOTH || etm3_levels_traced(caps, image) == levels)
		return 0;

	n = image->reg[ETMTECR1] & ETMTECR1_EXCLUDE ?
		    budget_take_pair(&compiler->budget, ETMX_ADDRESS,
				     levels == ETM3_USER ? "--user" : "--kernel") :
		    0;
	if (etm3_keep_to_level(caps, image, levels, 3U << n, &problem))
		return fail("%s; change the filters", problem.text);
	return 0;
}

int compile_ranges(struct compiler *compiler, struct etmx_image *image)
{
	const struct request *request = compiler->request;
	struct spans spans = spans_of(request, OPT_RANGE);

	if (spans.count)
		return add_includes(compiler, image, spans, "--range");
	if (request_find(request, OPT_TID)) {
		list_append(&spans, (struct span){ .end = ETM3_LAST_ADDRESS });
		return add_includes(compiler, image, spans, "--tid");
	}

	spans = spans_of(request, OPT_EXCLUDE);
	list_for_each(span, &spans)
		add_range(compiler, *span, 0, "--exclude");
	if (!request_find(request, OPT_USER) && !request_find(request, OPT_KERNEL))
		return 0;
	return add_levels(compiler, image);
}
