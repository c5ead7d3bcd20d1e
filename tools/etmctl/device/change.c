// SPDX-License-Identifier: GPL-2.0
/* Makes each change to the board, and keeps what would undo it. */
#include "change.h"

sigset_t ending_signals(void)
{
	static const int numbers[] = { SIGHUP, SIGINT, SIGQUIT, SIGPIPE, SIGTERM };
	sigset_t signals;

	sigemptyset(&signals);
	for (size_t i = 0; i < ARRAY_SIZE(numbers); i++)
		sigaddset(&signals, numbers[i]);
	return signals;
}

void change_begin(struct change *change)
{
	sigset_t signals = ending_signals();

	*change = (struct change){};
	sigprocmask(SIG_BLOCK, &signals, NULL);
}

int change_file(struct change *change, const char *dir, const char *file, const char *value)
{
	const char *old = attr_read(dir, file);

	if (!old)
		return FAILED;
	if (same(old, value))
		return 0;
	if (attr_write(dir, file, value))
		return FAILED;
	list_append(change, (struct undo){ .dir = dir, .file = file, .value = old });
	return 0;
}

int change_by_pair(struct change *change, const char *dir, const char *file, const char *opposite,
		   const char *value)
{
	if (attr_write(dir, file, value))
		return FAILED;
	list_append(change, (struct undo){ .dir = dir, .file = opposite, .value = value });
	return 0;
}

int change_image(struct change *change, const struct unit *unit, const struct etmx_image *image,
		 bool afresh)
{
	struct etmx_image *old = alloc(sizeof(*old));

	if (unit_read_image(unit, old))
		return fail_on(unit, FAILED);
	if (!afresh && !memcmp(old, image, sizeof(*old)))
		return 0;
	list_append(change,
		    (struct undo){ .unit = unit, .image = old, .fresh = afresh ? image : NULL });
	return unit_write_image(unit, image) ? fail_on(unit, FAILED) : 0;
}

int change_tracing(struct change *change, const struct unit *unit, bool on)
{
	if (unit_set_tracing(unit, on))
		return fail_on(unit, FAILED);
	list_append(change, (struct undo){ .dir = unit->dir,
					   .file = "enable_source",
					   .value = on ? "0" : "1" });
	return 0;
}

void change_undo(struct change *change, size_t keep)
{
	const char *cause = error_text();

	while (change->count > keep) {
		const struct undo *undo = &change->at[--change->count];

		if (undo->unit ? unit_write_image(undo->unit, undo->image) :
				 attr_write(undo->dir, undo->file, undo->value))
			note("could not undo a change: %s", error_text());
	}
	error_set("%s", cause);
}

int change_finish(struct change *change, int ret)
{
	sigset_t pending, ending = ending_signals();

	sigpending(&pending);
	sigandset(&pending, &pending, &ending);
	if (!ret && !sigisemptyset(&pending))
		ret = fail("interrupted; nothing was changed");
	list_for_each(step, change)
		if (!ret && step->fresh)
			ret = step->unit->driver->reset_files(step->unit, step->fresh);
	if (ret)
		change_undo(change, 0);
	return ret;
}
