// SPDX-License-Identifier: GPL-2.0
/* Runs commands, and picks their output apart. */
#include <json.h>
#include <sys/mman.h>
#include <sys/wait.h>

#include "shell.h"
#include "util/client.h"

static void print_note(struct client *client, const char *text)
{
	fprintf(stderr, "etmctl: %s\n", escape(text, ""));
}

static void abort_for_memory(struct client *client, size_t size)
{
	abort();
}

/* kselftest's harness and libFuzzer have main(). */
static ATTRIBUTE(constructor) void enter_client(void)
{
	static struct client client = { .note = print_note, .out_of_memory = abort_for_memory };

	client_enter(&client);
}

void release_all(void)
{
	arena_release(&current_client()->arena);
	current_client()->error = NULL;
}

void fail_case(const char *format, ...)
{
	va_list args;

	va_start(args, format);
	fprintf(stderr, "# %s\n", escape(format_list(format, args), ""));
	va_end(args);
	exit(EXIT_FAILURE);
}

static const char *take_text(int fd)
{
	off_t size = lseek(fd, 0, SEEK_END);
	char *text = alloc(size + 1);

	if (pread(fd, text, size, 0) != size)
		fail_case("cannot read a command's output: %m");
	if (size && text[size - 1] == '\n')
		text[size - 1] = '\0';
	close(fd);
	return text;
}

static struct result run_command(const char *command)
{
	int out = memfd_create("out", MFD_CLOEXEC), err = memfd_create("err", MFD_CLOEXEC), status;
	pid_t child = fork();

	if (child == 0) {
		dup2(out, STDOUT_FILENO);
		dup2(err, STDERR_FILENO);
		execl("/bin/sh", "sh", "-ec", command, NULL);
		_exit(127);
	}
	if (child < 0 || waitpid(child, &status, 0) < 0)
		fail_case("cannot run %s: %m", command);
	return (struct result){
		.status = WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status),
		.out = take_text(out),
		.err = take_text(err),
	};
}

struct result run(const char *format, ...)
{
	const char *command;
	va_list args;

	va_start(args, format);
	command = format_list(format, args);
	va_end(args);
	return run_command(command);
}

const char *sh(const char *format, ...)
{
	struct result result;
	const char *command;
	va_list args;

	va_start(args, format);
	command = format_list(format, args);
	va_end(args);
	result = run_command(command);
	if (result.status)
		fail_case("'%s' gave status %d: %s", command, result.status, result.err);
	return result.out;
}

struct result as_nobody(const char *command)
{
	struct result result;

	if (setresuid(65534, 65534, 0))
		fail_case("cannot change user: %m");
	result = run("%s", command);
	if (setresuid(0, 0, 0))
		fail_case("cannot change user: %m");
	return result;
}

const char *enter_scratch(void)
{
	char *dir = format("/tmp/etmctl-test-XXXXXX");

	if (!mkdtemp(dir) || chdir(dir))
		fail_case("cannot make a folder: %m");
	return dir;
}

void write_file(const char *path, const char *text)
{
	FILE *file = fopen(path, "we");

	if (!file || fputs(text, file) < 0 || fclose(file))
		fail_case("cannot write %s: %m", path);
}

struct strings split(const char *text, const char *separators)
{
	char *rest = copy(text), *part;
	struct strings parts = {};

	while ((part = strsep(&rest, separators))) {
		part += strspn(part, " ");
		if (*part)
			list_append(&parts, part);
	}
	return parts;
}

const char *without_time(const char *line)
{
	const char *rest = line + strspn(line, "0123456789.");

	return *rest == ' ' ? rest + strspn(rest, " ") : line;
}

int count_lines(const char *text, const char *line)
{
	struct strings lines = split(text, "\n");
	int count = 0;

	list_for_each(each, &lines)
		count += same(*each, line) || same(without_time(*each), line);
	return count;
}

u64 number_after(const char *text, const char *label)
{
	const char *found = strstr(text, label);

	if (!found)
		fail_case("'%s' is not in: %s", label, text);
	return strtoull(found + strlen(label), NULL, 0);
}

const char *json_at(const char *text, const char *pointer)
{
	json_object *top = json_tokener_parse(text), *member;
	const char *value;

	if (!top || json_pointer_get(top, pointer, &member))
		fail_case("%s is not in this JSON: %s", pointer, text);
	value = copy(json_object_get_string(member) ?: "null");
	json_object_put(top);
	return value;
}

unsigned int seeded(unsigned int *seed, unsigned int below)
{
	*seed = *seed * 1664525 + 1013904223;
	return (*seed >> 8) % below;
}
