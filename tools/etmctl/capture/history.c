// SPDX-License-Identifier: GPL-2.0
#include "history.h"

/* Where the thread is, or belongs. */
static size_t thread_index(const struct history *history, u32 tid)
{
	size_t low = 0, high = history->threads.count;

	while (low < high) {
		size_t middle = low + (high - low) / 2;

		if (history->threads.at[middle]->tid < tid)
			low = middle + 1;
		else
			high = middle;
	}
	return low;
}

static struct thread *latest_thread(const struct history *history, u32 tid)
{
	size_t i = thread_index(history, tid);

	return i < history->threads.count && history->threads.at[i]->tid == tid ?
		       history->threads.at[i] :
		       NULL;
}

const struct thread *history_thread(const struct history *history, u32 tid, u64 time)
{
	const struct thread *thread = latest_thread(history, tid);

	while (thread && thread->namesake && time && time < thread->since)
		thread = thread->namesake;
	return thread;
}

const struct space *process_space(const struct process *process, u64 time)
{
	size_t i = process->eras.count - 1;

	while (i && time && time < process->eras.at[i].since)
		i--;
	return &process->eras.at[i].space;
}

static struct space *present_space(const struct process *process)
{
	return &process->eras.at[process->eras.count - 1].space;
}

static void begin_era(struct process *process, u64 time, const struct space *inherited)
{
	struct era era = { time };

	if (inherited)
		list_for_each(mapping, &inherited->mappings)
			list_append(&era.space.mappings, *mapping);
	list_append(&process->eras, era);
}

static struct process *process_for(struct history *history, const struct deed *deed,
				   const struct thread *parent)
{
	const struct thread *leader = latest_thread(history, deed->pid);
	struct process *process;

	if (parent && parent->process->pid == deed->pid)
		return parent->process;
	if (leader && deed->tid != deed->pid)
		return leader->process;

	process = alloc(sizeof(*process));
	process->pid = deed->pid;
	begin_era(process, deed->time, parent ? present_space(parent->process) : NULL);
	list_append(&history->processes, process);
	return process;
}

static struct thread *add_thread(struct history *history, const struct deed *deed)
{
	const struct thread *parent = deed->parent ? latest_thread(history, deed->parent) : NULL;
	struct thread *thread = alloc(sizeof(*thread));
	size_t i = thread_index(history, deed->tid);

	*thread = (struct thread){ deed->tid, deed->time, parent ? parent->name : "",
				   process_for(history, deed, parent),
				   latest_thread(history, deed->tid) };
	if (!thread->namesake) {
		list_append(&history->threads, NULL);
		memmove(&history->threads.at[i + 1], &history->threads.at[i],
			(history->threads.count - 1 - i) * sizeof(struct thread *));
	}
	history->threads.at[i] = thread;
	return thread;
}

static bool is_in(const struct space *space, const struct mapping *mapping)
{
	const struct mapping *there = space_mapping_at(space, mapping->address);

	return there && there->program == mapping->program && there->bias == mapping->bias;
}

static void follow_map(struct process *process, const struct deed *deed)
{
	struct space added = {};

	space_add_program(&added, deed->program, deed->bias);
	list_for_each(mapping, &added.mappings) {
		if (is_in(present_space(process), mapping))
			continue;
		if (space_overlaps(present_space(process), mapping))
			begin_era(process, deed->time, present_space(process));
		space_add(present_space(process), mapping);
	}
}

static void follow(struct history *history, const struct deed *deed)
{
	struct thread *thread = latest_thread(history, deed->tid);

	if (!thread || deed->kind == DEED_BIRTH)
		thread = add_thread(history, deed);
	if (deed->kind == DEED_NAME)
		thread->name = deed->name;
	else if (deed->kind == DEED_EXEC)
		begin_era(thread->process, deed->time, NULL);
	else if (deed->kind == DEED_MAP)
		follow_map(thread->process, deed);
	else if (deed->kind == DEED_MARK)
		list_append(&history->marks, deed);
}

/*
 * Each era also gets the code of the one before and the one after, where it has
 * none. So a time that is a little out matters only at addresses that were reused.
 */
static void lend_code(struct process *process, struct space *to, const struct space *from)
{
	list_for_each(mapping, &from->mappings) {
		if (!space_overlaps(to, mapping))
			space_add(to, mapping);
		else if (!is_in(to, mapping))
			process->reuses_addresses = true;
	}
}

static void join_eras(struct process *process, const struct space *shared)
{
	struct era *eras = process->eras.at;

	for (size_t i = process->eras.count - 1; i; i--)
		lend_code(process, &eras[i - 1].space, &eras[i].space);
	for (size_t i = 1; i < process->eras.count; i++)
		lend_code(process, &eras[i].space, &eras[i - 1].space);
	list_for_each(era, &process->eras)
		era->space.below = shared;
}

/* What was there from the start all has one time, and must come in the order of the kinds. */
static int by_time(const void *left, const void *right)
{
	const struct deed *a = left, *b = right;

	if (a->time != b->time)
		return a->time < b->time ? -1 : 1;
	return (int)a->kind - (int)b->kind ?: (a->tid != a->pid) - (b->tid != b->pid);
}

void history_replay(struct history *history, const struct space *shared)
{
	*history = (struct history){ history->deeds };
	if (history->deeds.count)
		qsort(history->deeds.at, history->deeds.count, sizeof(struct deed), by_time);
	list_for_each(deed, &history->deeds)
		follow(history, deed);
	list_for_each(process, &history->processes)
		join_eras(*process, shared);
}
