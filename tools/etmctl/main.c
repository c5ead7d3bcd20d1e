// SPDX-License-Identifier: GPL-2.0
/* The table of commands. etmctl is the library's client, and prints what that has to say. */
#include <err.h>

#include "cmd/cmd.h"
#include "util/client.h"

static const struct command *const commands[] = {
	&doctor_command, &list_command,	   &presets_command, &set_command,   &show_command,
	&reset_command,	 &record_command,  &mark_command,    &start_command, &status_command,
	&stop_command,	 &recover_command, &decode_command,  &diff_command,  &replay_command,
	&import_command, &save_command,	   &restore_command,
};

static void print_help(FILE *out)
{
	fputs("Usage: etmctl COMMAND [OPTION...]\n"
	      "Controls Arm instruction trace, records it and decodes it.\n\nCommands:\n",
	      out);
	for (size_t i = 0; i < ARRAY_SIZE(commands); i++)
		fprintf(out, "  %-9s %s\n", commands[i]->name, commands[i]->summary);
	fputs("\n'etmctl COMMAND --help' has its options and examples.\n", out);
}

static int run(const struct command *command, char **argv)
{
	struct arguments arguments;
	int ret = parse_arguments(command, argv, &arguments);

	if (ret)
		return ret;
	if (!arguments.help)
		return command->run(&arguments);
	print_command_help(command);
	return 0;
}

static int dispatch(char **argv)
{
	struct strings names = {};
	const char *hint;

	if (!argv[0]) {
		print_help(stderr);
		return bad_usage("name a command");
	}
	if (same(argv[0], "--help") || same(argv[0], "-h") || same(argv[0], "help")) {
		print_help(stdout);
		return 0;
	}
	for (size_t i = 0; i < ARRAY_SIZE(commands); i++) {
		if (same(argv[0], commands[i]->name))
			return run(commands[i], argv + 1);
		list_append(&names, commands[i]->name);
	}
	hint = suggest(argv[0], &names, "");
	return bad_usage("there is no command '%s'%s", argv[0],
			 *hint ? hint : "; see 'etmctl --help'");
}

static void print_note(struct client *client, const char *text)
{
	fprintf(stderr, "etmctl: %s\n", escape(text, ""));
}

static void exit_for_memory(struct client *client, size_t size)
{
	err(EXIT_FAILURE, "cannot allocate %zu bytes", size);
}

int main(int argc, char **argv)
{
	/* Its memory is left for exit to free, which is quicker. */
	static struct client client = { .note = print_note, .out_of_memory = exit_for_memory };
	int ret;

	client_enter(&client);
	ret = dispatch(argv + 1);
	if (!ret)
		ret = finish_file(stdout, "the output");
	else
		fflush(stdout);
	if (ret)
		note("%s", error_text());
	return -ret;
}
