// SPDX-License-Identifier: GPL-2.0
/* Replays the history, to give each thread its address space at each time. */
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

	while (thread && thread->previous && time && time < thread->since)
		thread = thread->previous;
	return thread;
}

const char *thread_name_at(const struct thread *thread, u64 time)
{
	if (!time)
		return thread->all_names;
	list_for_each(former, &thread->former_names)
		if (time < former->until)
			return former->name;
	return thread->name;
}

const struct space *process_space(const struct process *process, u64 time)
{
	size_t i = process->versions.count - 1;

	while (i && time && time < process->versions.at[i].since)
		i--;
	return &process->versions.at[i - process->versions.at[i].repeats].space;
}

static struct space *present_space(const struct process *process)
{
	return &process->versions.at[process->versions.count - 1].space;
}

static void begin_version(struct process *process, u64 time, const struct space *inherited)
{
	struct space_version version = { .since = time };

	if (inherited)
		list_for_each(mapping, &inherited->mappings)
			list_append(&version.space.mappings, *mapping);
	list_append(&process->versions, version);
}

static struct process *process_for(struct history *history, const struct history_entry *entry,
				   const struct thread *parent)
{
	const struct thread *leader = latest_thread(history, entry->pid);
	struct process *process;

	if (parent && parent->process->pid == entry->pid)
		return parent->process;
	if (leader && entry->tid != entry->pid)
		return leader->process;

	process = alloc(sizeof(*process));
	process->pid = entry->pid;
	begin_version(process, entry->time, parent ? present_space(parent->process) : NULL);
	list_append(&history->processes, process);
	return process;
}

static struct thread *add_thread(struct history *history, const struct history_entry *entry)
{
	const struct thread *parent = entry->parent ? latest_thread(history, entry->parent) : NULL;
	struct thread *thread = alloc(sizeof(*thread));
	size_t i = thread_index(history, entry->tid);

	*thread = (struct thread){
		.tid = entry->tid,
		.since = entry->time,
		.name = parent ? parent->name : "",
		.process = process_for(history, entry, parent),
		.previous = latest_thread(history, entry->tid),
		.is_unrelated = entry->kind == HISTORY_UNRELATED || entry->kind == HISTORY_MARK,
	};
	if (!thread->previous) {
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

static void add_mapping(struct process *process, u64 time, const struct mapping *mapping)
{
	if (is_in(present_space(process), mapping))
		return;
	if (space_overlaps(present_space(process), mapping) &&
	    process->versions.at[process->versions.count - 1].since != time)
		begin_version(process, time, present_space(process));
	space_add(present_space(process), mapping);
}

static void follow_map(struct process *process, const struct history_entry *entry)
{
	struct space added = {};

	space_add_program(&added, entry->program, entry->bias);
	list_for_each(mapping, &added.mappings)
		add_mapping(process, entry->time, mapping);
}

/* It has no program, and its file's number for a bias. */
static struct mapping missing_mapping(const struct history_entry *entry)
{
	struct bytes never_read = {
		.data = (const u8 *)entry,
		.size = min_t(u64, entry->size, BIT(48)),
	};

	return (struct mapping){ .address = entry->address,
				 .bytes = never_read,
				 .bias = entry->file };
}

/* Until the versions are joined, it keeps other code from standing in. */
static void follow_missing(struct process *process, const struct history_entry *entry)
{
	struct mapping mapping = missing_mapping(entry);

	if (entry->size)
		add_mapping(process, entry->time, &mapping);
}

static void set_missing_apart(struct space *space)
{
	struct space *missing = NULL;
	size_t kept = 0;

	list_for_each(mapping, &space->mappings) {
		if (mapping->program) {
			space->mappings.at[kept++] = *mapping;
		} else if (mapping->bias) {
			missing = missing ?: alloc(sizeof(*missing));
			list_append(&missing->mappings, *mapping);
		}
	}
	space->mappings.count = kept;
	space->missing = missing;
}

u32 missing_file_at(const struct space *space, u64 address)
{
	for (; space; space = space->below) {
		const struct mapping *mapping = space_mapping_at(space->missing, address);

		if (mapping)
			return mapping->bias;
	}
	return 0;
}

u32 history_name_file(struct history *history, const char *path, const char *build_id,
		      bool is_in_kernel)
{
	list_for_each(file, &history->files)
		if (same(file->path, path) && same(file->build_id ?: "", build_id ?: ""))
			return file - history->files.at + 1;
	list_append(&history->files, (struct named_file){ .path = path,
							  .build_id = build_id,
							  .is_in_kernel = is_in_kernel });
	return history->files.count;
}

static void follow_kernel(struct history *history, const struct history_entry *entry)
{
	struct mapping missing = missing_mapping(entry);

	if (entry->kind == HISTORY_MAP)
		space_add_program(&history->kernel, entry->program, entry->bias);
	else if (entry->kind == HISTORY_MISSING)
		space_add(&history->kernel, &missing);
}

/* The kernel reports an exec and its new name at one time, and the name is sorted first. */
static void follow_name(const struct history *history, struct thread *thread,
			const struct history_entry *entry)
{
	const struct history_entry *end = history->entries.at + history->entries.count;

	for (const struct history_entry *next = entry + 1; next < end && next->time == entry->time;
	     next++)
		if (next->kind == HISTORY_EXEC && next->tid == entry->tid && *thread->name &&
		    !same(thread->name, entry->name))
			list_append(&thread->former_names,
				    (struct former_name){ .until = entry->time,
							  .name = thread->name });
	thread->name = entry->name;
}

static void follow_hold(struct history *history, const struct history_entry *entry)
{
	const struct hold last = history->holds.count ?
					 history->holds.at[history->holds.count - 1] :
					 (struct hold){};
	/* Only in a damaged file do two overlap. */
	u64 began = max_t(u64, entry->time, last.ended);

	list_append(&history->holds,
		    (struct hold){ .began = began,
				   .ended = max_t(u64, entry->time + entry->duration, began),
				   .earlier = last.earlier + last.ended - last.began });
	list_append(&history->marks, entry);
}

u64 history_held_by(const struct history *history, u64 time)
{
	size_t low = 0, high = history->holds.count;
	const struct hold *hold;

	while (low < high) {
		size_t middle = low + (high - low) / 2;

		if (history->holds.at[middle].began < time)
			low = middle + 1;
		else
			high = middle;
	}
	if (!low)
		return 0;
	hold = &history->holds.at[low - 1];
	return hold->earlier + min_t(u64, time, hold->ended) - hold->began;
}

static void follow(struct history *history, const struct history_entry *entry)
{
	struct thread *thread = latest_thread(history, entry->tid);

	if (!thread || entry->kind == HISTORY_FORK || entry->kind == HISTORY_UNRELATED)
		thread = add_thread(history, entry);
	if (entry->kind == HISTORY_NAME)
		follow_name(history, thread, entry);
	else if (entry->kind == HISTORY_EXEC)
		begin_version(thread->process, entry->time, NULL);
	else if (entry->kind == HISTORY_MAP)
		follow_map(thread->process, entry);
	else if (entry->kind == HISTORY_MISSING)
		follow_missing(thread->process, entry);
	else if (entry->kind == HISTORY_MARK)
		list_append(&history->marks, entry);
	else if (entry->kind == HISTORY_HOLD)
		follow_hold(history, entry);
}

/*
 * Each version also gets the code of the one before and the one after, where it has
 * none. So a time that is a little out matters only at addresses that were reused.
 */
static void fill_from(struct process *process, struct space *to, const struct space *from)
{
	list_for_each(mapping, &from->mappings) {
		if (!space_overlaps(to, mapping))
			space_add(to, mapping);
		else if (!is_in(to, mapping))
			process->reuses_addresses = true;
	}
}

static bool is_same_space(const struct space *a, const struct space *b)
{
	return a->mappings.count && a->mappings.count == b->mappings.count &&
	       !memcmp(a->mappings.at, b->mappings.at, a->mappings.count * sizeof(*a->mappings.at));
}

static void join_versions(struct process *process, const struct space *shared)
{
	struct space_version *versions = process->versions.at;

	for (size_t i = process->versions.count - 1; i; i--)
		fill_from(process, &versions[i - 1].space, &versions[i].space);
	for (size_t i = 1; i < process->versions.count; i++) {
		fill_from(process, &versions[i].space, &versions[i - 1].space);
		if (is_same_space(&versions[i].space, &versions[i - 1].space))
			versions[i].repeats = versions[i - 1].repeats + 1;
	}
	list_for_each(version, &process->versions) {
		set_missing_apart(&version->space);
		version->space.below = shared;
	}
}

static const char *join_names(const struct thread *thread)
{
	struct strings names = {};

	if (!thread->former_names.count)
		return thread->name;
	list_for_each(former, &thread->former_names)
		list_append(&names, former->name);
	list_append(&names, thread->name);
	return join(&names, ", ", ", then ");
}

/* What was there from the start all has one time, and must come in the order of the kinds. */
static int by_time(const void *left, const void *right)
{
	const struct history_entry *a = left, *b = right;

	if (a->time != b->time)
		return a->time < b->time ? -1 : 1;
	return (int)a->kind - (int)b->kind ?: (a->tid != a->pid) - (b->tid != b->pid);
}

void history_replay(struct history *history, const struct space *shared)
{
	*history = (struct history){ .entries = history->entries, .files = history->files };
	if (history->entries.count)
		qsort(history->entries.at, history->entries.count, sizeof(struct history_entry),
		      by_time);
	list_for_each(entry, &history->entries) {
		if (entry->kind == HISTORY_SWITCH)
			list_append(&history->switches, entry);
		else if (entry->pid == KERNEL_ID)
			follow_kernel(history, entry);
		else
			follow(history, entry);
	}
	history_sort_switches(history);
	set_missing_apart(&history->kernel);
	list_for_each(process, &history->processes)
		join_versions(*process, shared);
	list_for_each(latest, &history->threads)
		for (struct thread *thread = *latest; thread; thread = thread->previous)
			thread->all_names = join_names(thread);
}

void history_merge_names(struct history *history)
{
	list_for_each(latest, &history->threads) {
		for (struct thread *thread = *latest; thread; thread = thread->previous) {
			thread->name = thread->all_names;
			thread->former_names.count = 0;
		}
	}
}
