// SPDX-License-Identifier: GPL-2.0
/* Searches code for waits, and remembers the pages that have none. */
#include "code/aarch32.h"
#include "waits.h"

static bool has_wait_at(const struct context *context, u64 start, u64 size)
{
	struct bytes code = space_code_at(context->space, start);

	code.size = min_t(u64, code.size, size);
	return context->is_a64 ? a64_has_wait(code) :
				 aarch32_has_wait(code, instruction_set_of(context));
}

bool search_for_wait(struct code_page *page, const struct event *range)
{
	const struct space *space = range->context.space;
	u64 start = range->start, first = start - start % CODE_PAGE_SIZE;

	/* A page of 32-bit code has no one way to be read. */
	if (range->context.is_a64 && (page->start != first || page->space != space))
		*page = (struct code_page){
			.start = first,
			.space = space,
			.may_wait = space_code_at(space, first).size < CODE_PAGE_SIZE ||
				    has_wait_at(&range->context, first, CODE_PAGE_SIZE),
		};
	return has_wait_at(&range->context, start, range->end - start);
}
