// SPDX-License-Identifier: GPL-2.0
/* Copies each file as soon as it is seen to be mapped, since it may be another by the end. */
#include <elf.h>
#include <fcntl.h>
#include <limits.h>
#include <sys/auxv.h>
#include <sys/mman.h>
#include <sys/stat.h>

#include "mapped-files.h"

#define DELETED	  " (deleted)"
#define GENERATED "[generated]"
#define VDSO	  "[vdso]"
/* A file's times come from a clock that may be a tick behind. */
#define LONGEST_TICK (NS_PER_SECOND / 100)

struct mapped_file {
	const char *path;
	struct stat status;
	/* Open until it is copied. */
	int fd;
	/* NULL until then, and if it is of no use. */
	struct program *program;
};

/* A program that is run again and again has the same problem each time. */
void add_problem(struct mapped_files *files, const char *format, ...)
{
	char problem[PATH_MAX + 256];
	va_list args;

	va_start(args, format);
	vsnprintf(problem, sizeof(problem), format, args);
	va_end(args);
	list_for_each(old, &files->problems)
		if (same(*old, problem))
			return;
	list_append(&files->problems, copy(problem));
}

#define add_missing(files, ...)	 add_problem(files, "some code will be missing: " __VA_ARGS__)
#define add_changed(files, path) add_missing(files, "%s changed before it could be copied", path)

static u64 nanoseconds(const struct timespec *time)
{
	return time->tv_sec * NS_PER_SECOND + time->tv_nsec;
}

static bool has_same_contents(const struct stat *a, const struct stat *b)
{
	return a->st_dev == b->st_dev && a->st_ino == b->st_ino && a->st_size == b->st_size &&
	       nanoseconds(&a->st_mtim) == nanoseconds(&b->st_mtim);
}

/* How long before now it was; a time in the future comes from another machine's clock. */
static u64 age_of(const struct timespec *time)
{
	struct timespec now;

	clock_gettime(CLOCK_REALTIME, &now);
	return nanoseconds(&now) - nanoseconds(time);
}

/* The process may end at any moment, and take its links in /proc along. This outlasts it. */
struct found_file {
	/* Opened with O_PATH, which does nothing to a device. */
	int fd;
	char link[32];
	struct stat status;
};

static __printf(2, 3) bool find_at(struct found_file *found, const char *format, ...)
{
	char path[PATH_MAX + 32];
	va_list args;

	va_start(args, format);
	vsnprintf(path, sizeof(path), format, args);
	va_end(args);
	found->fd = open(path, O_PATH | O_CLOEXEC);
	snprintf(found->link, sizeof(found->link), "/proc/self/fd/%d", found->fd);
	return found->fd >= 0;
}

/* The link in /proc is to the very file, but its addresses may hold another by now. */
static bool find_mapping(struct found_file *found, pid_t pid, const struct area *area)
{
	size_t length = strlen(area->path);
	char target[PATH_MAX] = "";

	if (!find_at(found, "/proc/%d/map_files/%llx-%llx", pid, area->address,
		     area->address + area->size))
		return false;
	if (readlink(found->link, target, sizeof(target) - 1) > 0 &&
	    starts_with(target, area->path) && (!target[length] || same(target + length, DELETED)))
		return true;
	close(found->fd);
	return false;
}

static struct mapped_file *open_file(struct mapped_files *files, const struct found_file *found,
				     const char *path)
{
	const struct stat *status = &found->status;
	struct mapped_file *file;

	list_for_each(old, &files->known)
		if (has_same_contents(&(*old)->status, status) &&
		    nanoseconds(&(*old)->status.st_ctim) == nanoseconds(&status->st_ctim))
			return *old;

	file = alloc(sizeof(*file));
	*file = (struct mapped_file){ .path = copy(path), .status = *status, .fd = -1 };
	list_append(&files->known, file);
	if (S_ISREG(status->st_mode))
		file->fd = open(found->link, O_RDONLY | O_NONBLOCK | O_CLOEXEC);
	else
		errno = ENOEXEC;
	if (file->fd < 0)
		add_missing(files, "cannot read %s: %m", path);
	return file;
}

/* No 64-bit process has its vDSO below 4 GiB. */
static bool is_of_our_width(const struct area *vdso)
{
	return !(vdso->address >> 32) == (sizeof(void *) == sizeof(u32));
}

/* Every 32-bit process has the same one, so any that is still running will do. */
static void copy_32_bit_vdso(struct mapped_files *files, pid_t pid, const struct area *area)
{
	int memory __close_fd = open(format("/proc/%d/mem", pid), O_RDONLY | O_CLOEXEC);
	u8 first, *data;

	/* This is tried for each process until it works, and many have ended by then. */
	if (pread(memory, &first, 1, (off_t)area->address) != 1)
		return;
	data = alloc(area->size);
	if (pread(memory, data, area->size, (off_t)area->address) == (ssize_t)area->size)
		program_parse(VDSO, (struct bytes){ .data = data, .size = area->size },
			      &files->vdso_32);
}

struct mapped_file *area_file(struct mapped_files *files, pid_t pid, const struct area *area,
			      u64 time)
{
	struct mapped_file *file = NULL;
	bool is_mapped, has_ended;
	struct found_file found;
	u64 file_age, age;

	if (same(area->path, VDSO) && !is_of_our_width(area) && !files->vdso_32)
		copy_32_bit_vdso(files, pid, area);
	if (!area_is_file(area) || area_is_jitdump(area))
		return NULL;
	is_mapped = find_mapping(&found, pid, area);
	/* The process may have another root. */
	has_ended = !is_mapped && !find_at(&found, "/proc/%d/root%s", pid, area->path);
	if ((has_ended && !find_at(&found, "%s", area->path)) || fstat(found.fd, &found.status)) {
		add_missing(files, "cannot read %s: %m", area->path);
		return NULL;
	}

	/* A name may also have been given to another file, which changes only its ctime. */
	file_age = age_of(is_mapped ? &found.status.st_mtim : &found.status.st_ctim);
	age = monotonic_time() - time;
	if (file_age < age)
		add_changed(files, area->path);
	else
		file = open_file(files, &found, area->path);
	if (file && has_ended && file_age < age + LONGEST_TICK)
		add_problem(
			files,
			"%s was written at about the time that it ran, so the copy may be of other code",
			area->path);
	close(found.fd);
	return file;
}

static struct bytes read_whole(const struct mapped_file *file)
{
	u8 *data = alloc(file->status.st_size);
	size_t size = 0;
	ssize_t got;

	while ((got = pread(file->fd, data + size, file->status.st_size - size, (off_t)size)) > 0)
		size += got;
	return (struct bytes){ .data = data, .size = size };
}

/* To memory if the folder has no room, so that a rescue can still have it. */
static struct bytes copy_file(struct capture_folder *folder, const struct mapped_file *file,
			      const char *name)
{
	size_t size = file->status.st_size;
	void *original = map_descriptor(file->fd, size);
	struct bytes bytes = { .data = original, .size = size };

	if (original == MAP_FAILED || folder_append(folder, name, bytes) ||
	    map_file(format("%s/%s", folder->dir, name), &bytes)) {
		folder_drop(folder, name);
		bytes = read_whole(file);
	}
	if (original != MAP_FAILED)
		munmap(original, size);
	return bytes;
}

static void keep_file(struct mapped_files *files, struct mapped_file *file)
{
	struct programs *programs = &files->folder->programs;
	const char *name = copy_name_at(programs, programs->count, file->path);
	char magic[SELFMAG] = "";
	struct bytes bytes = {};
	struct stat after;

	if (pread(file->fd, magic, SELFMAG, 0) > 0 && !memcmp(magic, ELFMAG, SELFMAG))
		bytes = copy_file(files->folder, file, name);
	if (fstat(file->fd, &after) || !has_same_contents(&file->status, &after))
		add_changed(files, file->path);
	else if (program_parse(file->path, bytes, &file->program))
		add_missing(files, "%s", error_text());
	close(file->fd);
	file->fd = -1;

	if (!file->program) {
		folder_drop(files->folder, name);
		return;
	}
	program_find_debug_file(file->program);
	list_append(programs, file->program);
}

struct program *keep_generated(struct mapped_files *files, const struct code *code)
{
	struct capture_folder *folder = files->folder;
	const char *name = copy_name_at(&folder->programs, folder->programs.count, GENERATED);
	struct arena scratch = {}, *usual = alloc_from(&scratch);
	struct bytes made = elf_of_code(code), kept;
	struct program *program = NULL;

	alloc_from(usual);
	if (folder_append(folder, name, made) ||
	    map_file(format("%s/%s", folder->dir, name), &kept) ||
	    program_parse(GENERATED, kept, &program)) {
		add_missing(files, "%s", error_text());
		folder_drop(folder, name);
	} else {
		list_append(&folder->programs, program);
	}
	arena_release(&scratch);
	return program;
}

int open_file_of(pid_t pid, const char *path)
{
	struct found_file found;
	int fd = -1;

	if (!find_at(&found, "/proc/%d/root%s", pid, path) && !find_at(&found, "%s", path))
		return -1;
	errno = EINVAL;
	if (!fstat(found.fd, &found.status) && S_ISREG(found.status.st_mode))
		fd = open(found.link, O_RDONLY | O_NONBLOCK | O_CLOEXEC);
	close(found.fd);
	return fd;
}

/* Every process of our own width has the same vDSO as we do. */
static struct program *vdso_for(struct mapped_files *files, const struct area *area)
{
	/* NOLINTNEXTLINE(performance-no-int-to-ptr): the kernel hands it over as a number */
	struct bytes own = { .data = (const u8 *)getauxval(AT_SYSINFO_EHDR), .size = area->size };

	if (!own.data || area->offset)
		return NULL;
	if (!is_of_our_width(area))
		return files->vdso_32;
	if (!files->vdso && program_parse(VDSO, own, &files->vdso))
		add_missing(files, "%s", error_text());
	return files->vdso;
}

struct program *area_program(struct mapped_files *files, struct mapped_file *file,
			     const struct area *area, u64 *bias)
{
	struct program *program = same(area->path, VDSO) ? vdso_for(files, area) : NULL;

	if (file && file->fd >= 0)
		keep_file(files, file);
	program = file ? file->program : program;
	return program && program_bias_of(program, area->address, area->size, area->offset, bias) ?
		       program :
		       NULL;
}
