// SPDX-License-Identifier: GPL-2.0
/* Which thread had a CPU at a time, for trace that has no thread IDs. */
#include "history.h"

/* The entries lie in order of time, so their addresses do too. */
static int by_cpu_and_time(const void *left, const void *right)
{
	const struct history_entry *a = *(const struct history_entry *const *)left;
	const struct history_entry *b = *(const struct history_entry *const *)right;

	if (a->cpu != b->cpu)
		return a->cpu < b->cpu ? -1 : 1;
	return (a > b) - (a < b);
}

void history_sort_switches(struct history *history)
{
	if (history->switches.count)
		qsort(history->switches.at, history->switches.count,
		      sizeof(const struct history_entry *), by_cpu_and_time);
}

/* NULL if @cpu has had none by @time. */
static const struct history_entry *last_switch(const struct history *history, u32 cpu, u64 time)
{
	size_t low = 0, high = history->switches.count;

	while (low < high) {
		size_t middle = low + (high - low) / 2;
		const struct history_entry *entry = history->switches.at[middle];

		if (entry->cpu < cpu || (entry->cpu == cpu && entry->time <= time))
			low = middle + 1;
		else
			high = middle;
	}
	return low && history->switches.at[low - 1]->cpu == cpu ? history->switches.at[low - 1] :
								  NULL;
}

bool history_has_switches(const struct history *history, u32 cpu)
{
	return last_switch(history, cpu, ~0ULL);
}

u32 history_thread_on(const struct history *history, u32 cpu, u64 time)
{
	const struct history_entry *entry = last_switch(history, cpu, time);

	return entry ? entry->tid : 0;
}
