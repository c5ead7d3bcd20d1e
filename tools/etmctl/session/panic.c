// SPDX-License-Identifier: GPL-2.0
/* Arms the driver for a panic, and keeps on disk the code that its trace will need. */
#include <fcntl.h>
#include <ftw.h>
#include <sys/random.h>
#include <sys/stat.h>

#include "commands.h"
#include "config/back-end.h"
#include "panic.h"
#include "sink.h"

int panic_configure(struct session *session, struct change *change)
{
	if (!session->at[0].unit->driver->can_freeze ||
	    !attr_exists(sys_path(DRIVER_DIR), "sink_memory"))
		return fail("--stop-on panic needs this release's coresight-etmx; load that");

	list_for_each(cpu, session) {
		if (unit_read_image(cpu->unit, &cpu->image))
			return fail_on(cpu->unit, FAILED);
		if (!why_no_thread_ids(cpu->unit))
			image_add_feature(&cpu->unit->caps, &cpu->image, OPT_CONTEXT_ID);
		shorten_sync_period(session, cpu);
		if (change_image(change, cpu->unit, &cpu->image, false))
			return FAILED;
	}
	if (!session_traces_kernel(session))
		return fail(
			"the configuration in place leaves out the kernel; run 'etmctl set --kernel'");
	return 0;
}

static u64 number_of(const char *path)
{
	return strtoull(strrchr(path, '.') + 1, NULL, 10);
}

const char *panic_prepared(u32 *id)
{
	struct strings paths = find_files(PANIC_DIR "/*.[0-9]*");
	const char *newest = NULL;

	list_for_each(path, &paths)
		if (access(format("%s/" INCOMPLETE_FILE, *path), F_OK) &&
		    !access(format("%s/" SNAPSHOT_FILE, *path), F_OK) &&
		    (!newest || number_of(*path) > number_of(newest)))
			newest = *path;
	if (newest)
		*id = strtoul(basename(newest), NULL, 16);
	return newest;
}

static int remove_one(const char *path, const struct stat *status, int type, struct FTW *place)
{
	return remove(path);
}

static void remove_prepared(const char *but)
{
	struct strings paths = find_files(PANIC_DIR "/*.[0-9]*");

	list_for_each(path, &paths)
		if (!but || !same(*path, but))
			nftw(*path, remove_one, 4, FTW_DEPTH | FTW_PHYS);
}

static int flush_to_disk(const char *path)
{
	int fd __close_fd = open(path, O_RDONLY | O_CLOEXEC);

	return fd < 0 || syncfs(fd) ? fail("cannot write %s to disk: %m", path) : 0;
}

static int save_without_trace(struct session *session, const char *dir)
{
	struct capture_folder folder = {};
	struct capture capture = { .target = "the whole system" };
	int ret = session_describe(session) ?: session_reserve(session, dir, &folder);

	if (!ret) {
		freeze_add_watch(&capture.freeze, "panic");
		session_list_sources(session, &capture);
		session_add_kernel(session, &capture);
		ret = capture_write(&folder, &capture) ?: flush_to_disk(dir);
	}
	if (ret && folder.dir)
		folder_remove(&folder);
	return ret;
}

/* The last one stays until the next is on disk, since the panic may come at any moment. */
static int prepare(struct session *session, u32 id)
{
	u32 last_id;
	const char *last = panic_prepared(&last_id);
	const char *dir = format(PANIC_DIR "/%08x.%llu", id, last ? number_of(last) + 1 : 1);

	mkdir("/var/lib/etmctl", 0700);
	mkdir(PANIC_DIR, 0700);
	remove_prepared(last);
	if (save_without_trace(session, dir))
		return FAILED;
	remove_prepared(dir);
	return 0;
}

int panic_arm(struct session *session, struct change *change)
{
	struct strings lines = {};
	u32 id;

	if (getrandom(&id, sizeof(id), 0) < 0)
		return fail("cannot choose a number for the run: %m");
	list_for_each(cpu, session)
		if (first_on_sink(session, cpu) == cpu)
			list_append(&lines, format("panic 0 %x %s", id, cpu->sink->name));

	/* First, since arming patches the kernel's text. */
	if (change_file(change, sys_path(DRIVER_DIR), "freeze_on", join(&lines, "\n", "\n")))
		return fail(
			"the driver cannot wait for a panic: %m; it needs CONFIG_TRACEPOINTS, a sink on the AMBA bus, and 'none' in %s",
			sys_path(DRIVER_DIR "/freeze_on"));
	return prepare(session, id);
}

static bool is_armed(u32 *id)
{
	const char *watches = attr_read(sys_path(DRIVER_DIR), "freeze_on") ?: "";

	if (!starts_with(watches, "panic 0 "))
		return false;
	*id = strtoul(watches + strlen("panic 0 "), NULL, 16);
	return true;
}

void panic_disarm(const struct session *session)
{
	u32 id;

	if (!is_armed(&id))
		return;
	attr_write(sys_path(DRIVER_DIR), "freeze_on", "none");
	remove_prepared(NULL);
	list_for_each(cpu, session)
		if (cpu->sink && attr_exists(cpu->sink->dir, "buf_mode_preferred"))
			attr_write(cpu->sink->dir, "buf_mode_preferred", "auto");
}

int panic_prepare_again(void)
{
	struct session session;
	struct board board;
	u32 id;

	if (board_open_to_change(&board))
		return FAILED;
	board_link(&board, sink_types);
	if (session_find(&board, &session))
		return FAILED;
	if (!session.count || !is_armed(&id))
		return fail("nothing is waiting for a panic; run 'etmctl start --stop-on panic'");
	return prepare(&session, id);
}
