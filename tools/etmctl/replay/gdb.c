// SPDX-License-Identifier: GPL-2.0
/* Starts gdb on a capture. */
#include <limits.h>
#include <sys/mman.h>

#include "server.h"

asm(".pushsection .rodata; unwinder_text: .incbin \"tools/etmctl/replay/unwinder.py\"; .byte 0; .popsection");

/*
 * The decode takes a while, and no argument can be read. `finish` would show an unknown result as 0.
 * Without the lock, gdb does not say which thread a reverse step is for.
 */
const char *gdb_script(void)
{
	return format(
		"python\n%send\n"
		"set remotetimeout unlimited\n"
		"set print frame-arguments presence\nset print entry-values no\nset print finish off\n"
		"define target hookpost-remote\nset scheduler-locking step\nend\n",
		unwinder_text);
}

static const char *for_shell(const char *word)
{
	const char *quote = strchr(word, '\'');

	return quote ? format("'%.*s'\\'%s", (int)(quote - word), word, for_shell(quote + 1)) :
		       format("'%s'", word);
}

int gdb_start(const struct strings *own_arguments, char *const *gdb_arguments)
{
	struct strings command = {}, argv = {};
	int script = memfd_create("etmctl", 0);
	char self[PATH_MAX];

	if (script < 0 || dprintf(script, "%s", gdb_script()) < 0 ||
	    !realpath("/proc/self/exe", self))
		return fail("cannot prepare gdb's commands: %m");
	list_for_each(word, own_arguments)
		list_append(&command, for_shell(*word));

	list_append(&argv, "gdb");
	list_append(&argv, "-q");
	list_append(&argv, format("-ix=/proc/self/fd/%d", script));
	list_append(&argv, format("-ex=target remote | %s replay %s", for_shell(self),
				  join(&command, " ", " ")));
	while (*gdb_arguments)
		list_append(&argv, *gdb_arguments++);
	list_append(&argv, NULL);

	/* Plain gdb knows only its own machine's processor. */
	execvp("gdb-multiarch", (char *const *)argv.at);
	execvp("gdb", (char *const *)argv.at);
	return fail("cannot run gdb: %m; install gdb-multiarch");
}
