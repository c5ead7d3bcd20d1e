// SPDX-License-Identifier: GPL-2.0
/* Asks the dynamic loader which libraries a program needs. */
#include <fcntl.h>
#include <limits.h>
#include <spawn.h>
#include <sys/wait.h>

#include "locate.h"

/* A line is "\tNAME => PATH (ADDRESS)". */
static struct strings read_list(FILE *list)
{
	struct strings paths = {};
	char line[2 * PATH_MAX];

	while (list && fgets(line, sizeof(line), list)) {
		const char *arrow = strstr(line, " => "), *end = strrchr(line, '(');

		if (arrow && end > arrow + strlen(" => ")) {
			arrow += strlen(" => ");
			list_append(&paths, format("%.*s", (int)(end - 1 - arrow), arrow));
		}
	}
	return paths;
}

struct strings needed_libraries(const char *loader, const char *program)
{
	char *const argv[] = { copy(loader), copy("--list"), copy(program), NULL };
	posix_spawn_file_actions_t actions;
	FILE *list __close_file = NULL;
	struct strings paths = {};
	int ends[2], error;
	pid_t pid;

	if (pipe2(ends, O_CLOEXEC))
		return paths;
	posix_spawn_file_actions_init(&actions);
	posix_spawn_file_actions_adddup2(&actions, ends[1], STDOUT_FILENO);
	error = posix_spawn(&pid, loader, &actions, NULL, argv, environ);
	posix_spawn_file_actions_destroy(&actions);
	close(ends[1]);

	list = fdopen(ends[0], "r");
	paths = read_list(list);
	if (!error)
		waitpid(pid, NULL, 0);
	return paths;
}
