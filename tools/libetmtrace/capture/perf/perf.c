// SPDX-License-Identifier: GPL-2.0
/* Makes a capture of a perf.data: a file, a pipe, or the folder that --kcore writes. */
#include <fcntl.h>
#include <sys/stat.h>

#include "perf.h"

#define SWAPPED_MAGIC "2ELIFREP"
#define KCORE_DIR     "kcore_dir"
#define READ_SIZE     (1024 * 1024UL)

static bool starts_with_magic(struct bytes file, const char *magic)
{
	return file.size >= strlen(magic) && !memcmp(file.data, magic, strlen(magic));
}

static bool is_kind(const char *path, mode_t kind)
{
	struct stat status;

	return !stat(path, &status) && (status.st_mode & S_IFMT) == kind;
}

static bool is_pipe(const char *path)
{
	return same(path, "-") || is_kind(path, S_IFIFO);
}

static const char *data_file(const char *path)
{
	return is_kind(path, S_IFDIR) ? format("%s/data", path) : path;
}

bool is_perf_data(const char *path)
{
	struct bytes file;

	if (is_pipe(path))
		return true;
	return is_kind(data_file(path), S_IFREG) && !map_file(data_file(path), &file) &&
	       (starts_with_magic(file, PERF_MAGIC) || starts_with_magic(file, SWAPPED_MAGIC));
}

static void free_contents(void *contents)
{
	free((void *)((struct bytes *)contents)->data);
}

static int read_pipe(const char *path, const char *name, struct bytes *file)
{
	int fd __close_fd = same(path, "-") ? dup(STDIN_FILENO) : open(path, O_RDONLY | O_CLOEXEC);
	struct bytes *contents = alloc(sizeof(*contents));
	ssize_t got;

	if (isatty(fd))
		return fail("%s is a terminal; pipe 'perf record -o -' into it", name);
	cleanup_add(free_contents, contents);
	do {
		u8 *grown = realloc((void *)contents->data,
				    (contents->size / READ_SIZE + 1) * READ_SIZE);

		if (!grown)
			return fail_for_memory();
		contents->data = grown;
		got = read(fd, grown + contents->size, READ_SIZE - contents->size % READ_SIZE);
		contents->size += max_t(ssize_t, got, 0);
	} while (got > 0 || (got < 0 && errno == EINTR));
	*file = *contents;
	return got ? fail("cannot read %s: %m", name) : 0;
}

static bool has_kernel_counter(const struct perf_data *perf)
{
	list_for_each(unit, &perf->units)
		if (!unit->has_kernel_counter)
			return false;
	return perf->conversion.is_valid && !perf->has_other_clock && !perf->counts_records;
}

static void set_clock(const struct perf_data *perf)
{
	const struct time_conversion *conversion = &perf->conversion;
	double ticks_per_ns, rate, ticks;

	if (!has_kernel_counter(perf))
		return;
	ticks_per_ns = (double)BIT_ULL(conversion->shift) / (double)conversion->multiplier;
	rate = ticks_per_ns * NS_PER_SECOND + 0.5;
	ticks = ticks_per_ns * (double)(s64)(perf->first_time - conversion->zero) + 0.5;
	if (rate < (double)BIT(63) && ticks >= 0 && ticks < (double)BIT(63))
		perf->capture->clock = (struct clock){ .rate = (u64)rate,
						       .timestamp = (u64)ticks,
						       .time = perf->first_time,
						       .start = perf->first_time };
}

static int fail_for_no_trace(const struct perf_data *perf, bool has_fragments)
{
	const char *name = perf->name;

	if (perf->other_contents && !has_fragments)
		return fail("%s has no CoreSight trace, but %s", name, perf->other_contents);
	if (perf->capture->cut_short)
		return fail("%s, and no trace comes before that; record or copy it again",
			    perf->capture->cut_short);
	if (!perf->units.count)
		return fail("%s has no CoreSight trace; record with -e cs_etm//", name);
	if (has_fragments)
		return fail(
			"%s has trace only under IDs that it gives to no CPU; record with a perf as new as the kernel",
			name);
	return fail(
		"%s was recorded with cs_etm, but holds no trace; check perf's filters, and that the units have a sink%s",
		name, perf->is_snapshot ? " and a snapshot was taken" : "");
}

int perf_parse(const char *name, struct bytes file, struct capture *capture)
{
	struct perf_data perf = { .name = name, .capture = capture };
	struct aux_fragments fragments = {};

	*capture = (struct capture){};
	if (starts_with_magic(file, SWAPPED_MAGIC))
		return fail("%s is from a big-endian machine; only perf itself can decode it",
			    name);
	if (!starts_with_magic(file, PERF_MAGIC))
		return fail("%s is %s; give it what 'perf record -o -' writes", name,
			    file.size ? "not a perf.data" : "empty");
	if (perf_walk(&perf, file))
		return FAILED;
	if (perf.units.count) {
		fragments = perf_cut_fragments(&perf);
		perf_add_sources(&perf, &fragments);
	}
	if (!capture->sources.count)
		return fail_for_no_trace(&perf, fragments.count);

	perf_apply_build_ids(&perf);
	set_clock(&perf);
	if (perf.lost_records)
		list_append(
			&capture->warnings,
			format("perf lost %s, so threads and code may be missing or wrong; give perf record a larger -m",
			       counted(perf.lost_records, "record", "records")));
	return 0;
}

static int read_kernel(const char *dir, struct code *code)
{
	struct program *memory;
	struct bytes symbols;
	const char *path;

	if (capture_path(dir, KCORE_DIR "/kcore", &path) || program_open(path, &memory))
		return FAILED;
	list_for_each(segment, &memory->code.segments)
		list_append(&code->segments, *segment);
	if (capture_path(dir, KCORE_DIR "/kallsyms", &path) || map_file(path, &symbols))
		return FAILED;
	while (symbols.size) {
		const u8 *end = memchr(symbols.data, '\n', symbols.size);

		code_add_kallsyms_line(code,
				       text_in(take_bytes(&symbols,
							  end ? (size_t)(end - symbols.data) + 1 :
								symbols.size)));
	}
	code_index(code);
	return 0;
}

int perf_read(const char *path, struct capture *capture)
{
	const char *name = same(path, "-") ? "standard input" : data_file(path);
	struct bytes file = {};

	if ((is_pipe(path) ? read_pipe(path, name, &file) : map_file(name, &file)) ||
	    perf_parse(name, file, capture))
		return FAILED;
	if (is_kind(format("%s/" KCORE_DIR, path), S_IFDIR) && read_kernel(path, &capture->code))
		list_append(&capture->warnings,
			    format("the copy of the kernel is of no use: %s", error_text()));
	capture_assemble(capture);
	return 0;
}
