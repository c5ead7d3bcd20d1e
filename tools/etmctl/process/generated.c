// SPDX-License-Identifier: GPL-2.0
/*
 * Copies anonymous code. Memory that is not writable stays as it is until it is next made
 * executable, which perf reports, so a copy is sure if no such report came before it was made.
 * Writable code changes unseen, so it is copied again and again, and is never sure.
 */
#include <fcntl.h>
#include <sys/stat.h>

#include "sideband.h"

#define MAX_BYTES_KEPT (256 * 1024 * 1024ULL)
/* So many zeros are no code. A decoder would take them for instructions that do not branch. */
#define BLANK_SIZE 64
#define READ_SIZE  (64 * 1024UL)
/* Between copies of writable code. The wait doubles, and is long beside the time for a copy. */
#define FIRST_WAIT    (NS_PER_SECOND / 200)
#define LAST_WAIT     (2 * NS_PER_SECOND)
#define WAIT_FOR_EACH 10

enum region_state { NEEDS_COPY, NEEDS_CHECK, IS_WRITABLE, IS_SETTLED };

struct region {
	struct generator *generator;
	enum region_state state;
	/* Its next entry in the history: the time, addresses and program. */
	struct history_entry entry;
	u64 copied_at;
	u64 wait;
};

static struct generator *generator_of(struct sideband *sideband, const struct history_entry *entry)
{
	struct generated *generated = &sideband->generated;
	struct generator *generator;

	list_for_each(known, &generated->generators)
		if ((*known)->pid == entry->pid)
			return *known;
	generator = alloc(sizeof(*generator));
	*generator = (struct generator){
		.pid = entry->pid,
		.since = entry->time > sideband->opened_at ? entry->time : 0,
		.dump = -1,
	};
	list_append(&generated->generators, generator);
	return generator;
}

static void add_to_history(struct sideband *sideband, struct region *region)
{
	region->entry.kind = region->entry.program ? HISTORY_MAP : HISTORY_MISSING;
	if (region->generator->dump < 0)
		sideband_add(sideband, region->entry);
	region->state = IS_SETTLED;
}

static void add_as_missing(struct sideband *sideband, struct region *region)
{
	region->entry.program = NULL;
	add_to_history(sideband, region);
}

static bool overlap(const struct region *a, const struct region *b)
{
	return a->generator == b->generator &&
	       a->entry.address < b->entry.address + b->entry.size &&
	       b->entry.address < a->entry.address + a->entry.size;
}

/* Returns whether @old is of no more use. */
static bool supersede(struct sideband *sideband, struct region *old, const struct region *later)
{
	if (old->state == NEEDS_CHECK && old->copied_at < later->entry.time)
		add_to_history(sideband, old);
	else if (old->state == NEEDS_CHECK || old->state == NEEDS_COPY)
		add_as_missing(sideband, old);
	return old->state == IS_SETTLED ||
	       (later->entry.address <= old->entry.address &&
		later->entry.address + later->entry.size >= old->entry.address + old->entry.size);
}

static void add_region(struct sideband *sideband, struct region region)
{
	struct generated *generated = &sideband->generated;
	size_t kept = 0;

	/* A process that was there before joins the history only once it has run. */
	list_for_each(old, &generated->regions) {
		if (overlap(old, &region) && old->entry.time > region.entry.time &&
		    old->state != IS_WRITABLE) {
			add_as_missing(sideband, &region);
			return;
		}
	}
	list_for_each(old, &generated->regions)
		if (!overlap(old, &region) || !supersede(sideband, old, &region))
			generated->regions.at[kept++] = *old;
	generated->regions.count = kept;
	list_append(&generated->regions, region);
}

static void open_dump(struct sideband *sideband, const struct history_entry *entry,
		      const char *path)
{
	struct generator *generator = generator_of(sideband, entry);

	if (generator->dump >= 0)
		return;
	generator->dump = open_file_of((pid_t)entry->pid, path);
	generator->dump_time = entry->time;
	if (generator->dump < 0)
		add_problem(sideband->files, "some code will be missing: cannot read %s: %m", path);
}

bool generated_take_area(struct sideband *sideband, const struct history_entry *entry,
			 const struct area *area)
{
	struct region region = { .state = NEEDS_COPY, .entry = *entry, .wait = FIRST_WAIT };

	if (area_is_jitdump(area)) {
		open_dump(sideband, entry, area->path);
		return true;
	}
	if (!same(area->path, ANONYMOUS) && !starts_with(area->path, "[anon:"))
		return false;
	region.generator = generator_of(sideband, entry);
	/* That thread may have ended, and its ID be another's, by the time of a later copy. */
	region.entry.tid = entry->pid;
	region.entry.address = area->address;
	region.entry.size = area->size;
	add_region(sideband, region);
	return true;
}

static void add_blocks(struct code *code, u64 address, struct bytes bytes)
{
	static const u8 blank[BLANK_SIZE];
	size_t start = 0;

	for (size_t at = 0; at <= bytes.size; at += BLANK_SIZE) {
		if (at < bytes.size && memcmp(bytes.data + at, blank, BLANK_SIZE) != 0)
			continue;
		if (at > start && code->segments.count < MAX_ELF_SEGMENTS)
			list_append(&code->segments,
				    (struct segment){ .address = address + start,
						      .bytes = { .data = memcpy(alloc(at - start),
										bytes.data + start,
										at - start),
								 .size = at - start } });
		start = at + BLANK_SIZE;
	}
}

/* Returns NULL unless all of it is still code. */
static const struct area *read_region(const struct history_entry *entry, struct code *code)
{
	int memory __close_fd = open(format("/proc/%u/mem", entry->pid), O_RDONLY | O_CLOEXEC);
	u64 end = entry->address + entry->size;
	u8 *piece = alloc(READ_SIZE);
	struct areas areas;

	for (u64 at = entry->address; at < end; at += READ_SIZE) {
		ssize_t size = min_t(u64, end - at, READ_SIZE);

		if (pread(memory, piece, size, (off_t)at) != size)
			return NULL;
		add_blocks(code, at, (struct bytes){ .data = piece, .size = size });
	}
	areas = areas_of((pid_t)entry->pid);
	list_for_each(area, &areas)
		if (area->address <= entry->address && area->address + area->size >= end &&
		    !area_is_file(area))
			return area;
	return NULL;
}

static bool is_same_code(const struct code *a, const struct code *b)
{
	for (size_t i = 0; a->segments.count == b->segments.count; i++) {
		const struct segment *left = &a->segments.at[i], *right = &b->segments.at[i];

		if (i == a->segments.count)
			return true;
		if (left->address != right->address || left->bytes.size != right->bytes.size ||
		    memcmp(left->bytes.data, right->bytes.data, left->bytes.size) != 0)
			break;
	}
	return false;
}

/* NULL if there is nothing to keep, or no room. */
static struct program *program_for(struct sideband *sideband, struct generator *generator,
				   const struct code *code)
{
	struct generated *generated = &sideband->generated;
	struct program *program;

	if (!code->segments.count)
		return NULL;
	list_for_each(known, &generator->programs)
		if (is_same_code(&(*known)->code, code))
			return *known;
	if (generated->bytes_kept > MAX_BYTES_KEPT) {
		add_problem(
			sideband->files,
			"some code will be missing: only the first %llu MiB of copies of generated code are kept",
			MAX_BYTES_KEPT >> 20);
		return NULL;
	}
	program = keep_generated(sideband->files, code);
	if (program) {
		generated->bytes_kept += program->file.size;
		list_append(&generator->programs, program);
	}
	return program;
}

/* Code is written before it runs, so a copy stands for the time since the one before. */
static void take_writable(struct sideband *sideband, struct region *region, struct program *program,
			  u64 time_taken)
{
	if (program && program != region->entry.program) {
		region->entry.program = program;
		add_to_history(sideband, region);
		add_problem(
			sideband->files,
			"process %u keeps generated code in writable memory, where it may have changed since it ran, so what is shown of it may be wrong; have the process write a jitdump file",
			region->entry.pid);
	}
	region->state = IS_WRITABLE;
	region->entry.time = region->copied_at;
	region->wait = max_t(u64, min_t(u64, 2 * region->wait, LAST_WAIT),
			     WAIT_FOR_EACH * time_taken);
}

static void copy_region(struct sideband *sideband, struct region *region)
{
	struct arena scratch = {}, *usual = alloc_from(&scratch);
	u64 began = monotonic_time();
	struct code code = {};
	const struct area *area = region->generator->dump < 0 ? read_region(&region->entry, &code) :
								NULL;
	struct program *program;

	alloc_from(usual);
	region->copied_at = monotonic_time();
	program = area ? program_for(sideband, region->generator, &code) : NULL;
	if (area && (area->is_writable || region->state == IS_WRITABLE)) {
		take_writable(sideband, region, program, region->copied_at - began);
	} else if (region->state == IS_WRITABLE) {
		region->state = IS_SETTLED;
	} else {
		region->entry.program = program;
		region->state = NEEDS_CHECK;
	}
	arena_release(&scratch);
}

static u64 due_time(const struct region *region)
{
	return region->state == IS_WRITABLE ? region->copied_at + region->wait : ~0ULL;
}

bool generated_keep_up(struct sideband *sideband, u64 horizon)
{
	bool has_more = false;

	list_for_each(region, &sideband->generated.regions) {
		if (region->state == NEEDS_CHECK && region->copied_at < horizon)
			add_to_history(sideband, region);
		else if (region->state == NEEDS_COPY || due_time(region) <= horizon)
			copy_region(sideband, region);
		has_more |= region->state == NEEDS_CHECK;
	}
	return has_more;
}

u64 generated_next_due(const struct generated *generated)
{
	u64 due = ~0ULL;

	list_for_each(region, &generated->regions)
		due = min_t(u64, due, due_time(region));
	return due;
}

/* An earlier process with the same ID may have left one. */
static bool is_stale(int fd, const struct generator *generator)
{
	struct timespec now;
	struct stat status;
	s64 seconds;

	if (fstat(fd, &status) || clock_gettime(CLOCK_REALTIME, &now))
		return true;
	seconds = (s64)((monotonic_time() - generator->since) / NS_PER_SECOND) + 2;
	return generator->since && status.st_mtime < now.tv_sec - seconds;
}

static void add_names(const struct generator *generator)
{
	int fd = open_file_of((pid_t)generator->pid, format("/tmp/perf-%u.map", generator->pid));
	FILE *file __close_file = fd < 0 ? NULL : fdopen(fd, "r");

	if (file && !is_stale(fd, generator))
		perf_map_read(file, generator);
}

/* Not mapped, since its process may cut it short at any time. */
static void add_dump(struct sideband *sideband, const struct generator *generator)
{
	int fd __close_fd = generator->dump;
	off_t size = lseek(fd, 0, SEEK_END);
	u8 *data = alloc(max_t(off_t, size, 0));

	size = pread(fd, data, max_t(off_t, size, 0), 0);
	jitdump_read(sideband, generator,
		     (struct bytes){ .data = data, .size = max_t(off_t, size, 0) });
}

void generated_finish(struct sideband *sideband)
{
	list_for_each(region, &sideband->generated.regions) {
		if (region->state == IS_WRITABLE)
			copy_region(sideband, region);
		if (region->state == NEEDS_COPY || region->state == NEEDS_CHECK)
			add_as_missing(sideband, region);
	}
	list_for_each(generator, &sideband->generated.generators) {
		if ((*generator)->dump >= 0)
			add_dump(sideband, *generator);
		if ((*generator)->programs.count)
			add_names(*generator);
	}
}
