// SPDX-License-Identifier: GPL-2.0
/* The staged configuration as a whole: resetting it, applying it, and why something was refused. */
#include "file.h"

void etmx_reset_staged(struct etmx_unit *unit)
{
	memset(&unit->staged, 0, sizeof(unit->staged));
	etmx_default_image(&unit->caps, &unit->staged.image);
	unit->last_error.text[0] = '\0';
}

static int set_reset(struct etmx_unit *unit, const struct etmx_file *file, u64 value)
{
	etmx_reset_staged(unit);
	return 0;
}

static int set_commit(struct etmx_unit *unit, const struct etmx_file *file, u64 value)
{
	return value ? etmx_sysfs_commit(unit) : 0;
}

static ssize_t show_pending(struct etmx_unit *unit, const struct etmx_file *file, char *text)
{
	bool changed = memcmp(&unit->staged.image, &unit->applied, sizeof(unit->applied)) != 0;

	return sysfs_emit(text, "%d\n", unit->in_sysfs_run && changed);
}

static ssize_t show_last_error(struct etmx_unit *unit, const struct etmx_file *file, char *text)
{
	return sysfs_emit(text, "%s\n", unit->last_error.text);
}

static ssize_t show_has_thread_ids(struct etmx_unit *unit, const struct etmx_file *file, char *text)
{
	return sysfs_emit(text, "%d\n", IS_ENABLED(CONFIG_PID_IN_CONTEXTIDR));
}

struct etmx_file etmx_run_files[] = {
	ETMX_WO(reset, .set = set_reset),
	ETMX_WO(commit, .set = set_commit),
	ETMX_RO(pending, .show = show_pending),
	ETMX_RO(last_error, .show = show_last_error),
	ETMX_RO(has_thread_ids, .show = show_has_thread_ids),
	{},
};
