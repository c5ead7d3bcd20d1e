// SPDX-License-Identifier: GPL-2.0
/* Searches code for waits, and remembers the pages that have none. */
#include "waits.h"

static bool has_wait_at(const struct space *space, u64 start, u64 size)
{
	struct bytes code = space_code_at(space, start);

	code.size = min_t(u64, code.size, size);
	return a64_has_wait(code);
}

bool search_for_wait(struct code_page *page, const struct event *range)
{
	const struct space *space = range->context.space;
	u64 start = range->start, first = start - start % CODE_PAGE_SIZE;

	if (page->start != first || page->space != space)
		*page = (struct code_page){
			.start = first,
			.space = space,
			.may_wait = space_code_at(space, first).size < CODE_PAGE_SIZE ||
				    has_wait_at(space, first, CODE_PAGE_SIZE),
		};
	return range->context.is_a64 && has_wait_at(space, start, range->end - start);
}
