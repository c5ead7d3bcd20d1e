/* SPDX-License-Identifier: GPL-2.0 */
/* Tells quickly whether a range has a WFI or WFE in it. Few pages of code have any. */
#ifndef DECODE_WAITS_H
#define DECODE_WAITS_H

#include "event.h"

#define CODE_PAGE_SIZE 1024
#define NR_CODE_PAGES  1024

struct code_page {
	u64 start;
	const struct space *space;
	bool may_wait;
};

/* A cache, which begins as zeros. */
struct waits {
	struct code_page pages[NR_CODE_PAGES];
};

/* For range_has_wait(). */
bool search_for_wait(struct code_page *page, const struct event *range);

static inline bool range_has_wait(struct waits *waits, const struct event *range)
{
	u64 start = range->start;
	struct code_page *page = &waits->pages[start / CODE_PAGE_SIZE % NR_CODE_PAGES];
	bool is_inside = ((start ^ page->start) | ((range->end - 1) ^ page->start)) <
			 CODE_PAGE_SIZE;

	if (is_inside && page->space == range->context.space && !page->may_wait)
		return false;
	return search_for_wait(page, range);
}

#endif
