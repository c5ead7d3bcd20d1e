// SPDX-License-Identifier: GPL-2.0
/* Not getopt: it takes abbreviations, and a new option would then break someone's script. */
#include "cmd.h"
#include "config/preset.h"
#include "session/session.h"

static const struct {
	const char *name;
	const char *value;
	const char *help;
	char letter;
} flags[NR_FLAGS] = {
	[FLAG_CPUS] = { "cpus", "CPUS", "only these CPUs, as in 0,2-3", 'C' },
	[FLAG_OUTPUT] = { "output", "PATH", "the folder or file to write", 'o' },
	[FLAG_PRESET] = { "preset", "NAME", "begin with a preset; other options override it" },
	[FLAG_SINK] = { "sink", "NAME", "this sink, not the best one in reach" },
	[FLAG_BUFFER_SIZE] = { "buffer-size", "BYTES",
			       "the size of an ETR's buffer (64M), or each TRBE's (16M)" },
	[FLAG_DRY_RUN] = { "dry-run", NULL, "print the echo lines, and change nothing" },
	[FLAG_CORE] = { "core", "NAME", "as in cortex-a53, for --dry-run or a bare dump" },
	[FLAG_DISCARD] = { "discard", NULL, "keep no capture" },
	[FLAG_SAVE] = { "save", "FILE", "also save the state, so that restore goes on from here" },
	[FLAG_FORMAT] = { "format", "NAME", "what to write; the default is summary" },
	[FLAG_ID] = { "id", "ID", "only this trace ID, as in 0x10" },
	[FLAG_TID] = { "tid", "TID", "only this thread" },
	[FLAG_CODE_FILE] = { "image", "FILE[@ADDRESS]",
			     "a traced program, or its debug file; repeatable" },
	[FLAG_CPU] = { "cpu", "CPUS", "only the trace of these CPUs, as in 0,2-3" },
	[FLAG_PID] = { "pid", "PID", "only this process, with all its threads" },
	[FLAG_LAST] = { "last", "N", "the last N calls, the call stack and the last instruction" },
	[FLAG_BINARY] = { "binary", "FILE", "the program that a profile is for" },
	[FLAG_SYMFS] = { "symfs", "DIR", "look here for the programs, and their debug files" },
	[FLAG_NO_DEMANGLE] = { "no-demangle", NULL,
			       "show C++ and Rust names as the linker has them" },
	[FLAG_PLT] = { "plt", NULL, "show the linker's stubs as functions" },
	[FLAG_INLINES] = { "inlines", NULL, "show inlined functions" },
	[FLAG_TOP] = { "top", "N", "list this many functions or calls" },
	[FLAG_NO_TIMES] = { "no-times", NULL,
			    "summary: count only instructions, which is quicker" },
	[FLAG_DURATIONS] = { "durations", NULL, "calls: show how long each took" },
	[FLAG_WITHIN] = { "within", "FUNCTION", "calls: only this function, and what it calls" },
	[FLAG_WEIGHT] = { "weight", "WHAT", "folded: add up instructions, time or cycles" },
	[FLAG_FROM] = { "from", "WHEN", "only from this time on, as in 1.5, 20ms or mark:NAME" },
	[FLAG_TO] = { "to", "WHEN", "only up to this time" },
	[FLAG_SEEK] = { "seek", NULL, "decode only that part, and do without its outer calls" },
	[FLAG_MIN_DURATION] = { "min-duration", "TIME",
				"only calls this long or longer, as in 10us" },
	[FLAG_DEPTH] = { "depth", "N", "only the outermost N levels of calls" },
	[FLAG_DECODER] = { "decoder", "NAME",
			   "native or opencsd, instead of the fastest that can" },
	[FLAG_JOBS] = { "jobs", "N", "decode on this many threads, not one for each core", 'j' },
	[FLAG_DURATION] = { "duration", "SECONDS", "stop after this long, as in 2.5" },
	[FLAG_STOP_ON] = { "stop-on", "WHAT",
			   "keep what led up to a crash, data-abort, LOC, mark:NAME or (start) panic" },
	[FLAG_SLOWER_THAN] = { "slower-than", "TIME",
			       "keep what led up to a call of --function that takes longer" },
	[FLAG_KEEP] = { "keep", "N", "record again after each stop, into DIR/1 to DIR/N" },
	[FLAG_WHOLE] = { "whole", NULL, "keep all of a long run, by pausing it to drain the sink" },
	[FLAG_MAX_SIZE] = { "max-size", "BYTES", "with --whole: stop after about this much trace" },
	[FLAG_COMPRESS] = { "compress", NULL, "store the trace with zstd, as --whole does" },
	[FLAG_NO_COMPRESS] = { "no-compress", NULL, "store it as other tools can read it" },
	[FLAG_FUNCTION] = { "function", "F", "latency: time the calls of this function" },
	[FLAG_CALL] = { "call", "F:N", "only the Nth call of F, as latency numbers them" },
	[FLAG_GDB] = { "gdb", NULL, "start gdb on it; arguments for gdb may follow --" },
	[FLAG_SCRIPT] = { "script", NULL, "print the commands that give gdb the call stacks" },
	[FLAG_JSON] = { "json", NULL, "print JSON" },
	[FLAG_DOT] = { "dot", NULL, "print a graph for Graphviz" },
	[FLAG_TEST] = { "test", NULL, "trace a known path on every CPU, and check the result" },
	[FLAG_REPORT] = { "report", "FILE", "with --test: save the results for a bug report" },
	[FLAG_PREPARE] = { "prepare", NULL,
			   "save the kernel's code again, as after loading a module" },
};

const char *flag_name(enum flag flag)
{
	return flags[flag].name;
}

static void print_option(const char *usage, const char *help)
{
	printf("  %-29s %s\n", usage, help);
}

static void print_trace_options(void)
{
	for (enum option_id id = 0; id < NR_OPTIONS; id++) {
		const struct trace_option *option = &trace_options[id];
		const char *value = option->value ? format(" %s", option->value) : "";

		if (id == OPT_TIMESTAMPS)
			puts("\nFeatures; --no-NAME takes one out of a preset:");
		else if (id == OPT_USER)
			puts("\nFilters:");
		else if (id == OPT_FUNCTION)
			puts("\nTriggers:");
		if (option->kind == TAKES_OPTIONAL_NUMBER)
			value = format("[=%s]", option->value);
		print_option(format("    --%s%s", option->name, value), option->help);
	}
	puts("\nLOC is SYMBOL, SYMBOL+OFFSET, SYMBOL@FILE or 0xADDRESS. SPAN is a function, a\n"
	     "library, or LOW-HIGH with both ends inside. Numbers are decimal unless they\n"
	     "start with 0x.");
}

void print_command_help(const struct command *command)
{
	printf("Usage: etmctl %s %s\n%s.\n\nExamples:\n%s\nOptions:\n", command->name,
	       command->usage, command->summary, command->examples);
	for (enum flag flag = 0; flag < NR_FLAGS; flag++)
		if (command->flags & BIT(flag))
			print_option(format("%s--%s %s",
					    flags[flag].letter ?
						    format("-%c, ", flags[flag].letter) :
						    "    ",
					    flags[flag].name, flags[flag].value ?: ""),
				     flags[flag].help);
	print_option("-h, --help", "print this");
	if (command->takes_trace_options)
		print_trace_options();
}

static enum flag find_flag(const struct command *command, const char *word)
{
	for (enum flag flag = 0; flag < NR_FLAGS; flag++)
		if ((command->flags & BIT(flag)) &&
		    (word[1] == '-' ? same(word + 2, flags[flag].name) :
				      word[1] == flags[flag].letter))
			return flag;
	return NR_FLAGS;
}

static int unknown_option(const struct command *command, const char *word)
{
	struct strings names = {};
	const char *hint;

	for (enum flag flag = 0; flag < NR_FLAGS; flag++)
		if (command->flags & BIT(flag))
			list_append(&names, flags[flag].name);
	if (command->takes_trace_options)
		option_names(&names);
	hint = suggest(word + strspn(word, "-"), &names, "--");
	return bad_usage("%s has no option %s%s", command->name, word,
			 *hint ? hint : format("; see 'etmctl %s --help'", command->name));
}

static int set_flag(struct arguments *arguments, enum flag flag, const char *value)
{
	if (flags[flag].value && (!value || !*value))
		return bad_usage("--%s needs a value: %s", flags[flag].name, flags[flag].value);
	if (!flags[flag].value && value)
		return bad_usage("--%s takes no value", flags[flag].name);
	if (flag == FLAG_STOP_ON)
		list_append(&arguments->stop_on, value);
	else if (flag == FLAG_CALL)
		list_append(&arguments->calls, value);
	else if (flag == FLAG_CODE_FILE)
		list_append(&arguments->code_files, value);
	else if (arguments->flag[flag] && !same(arguments->flag[flag], value ?: ""))
		return bad_usage("--%s is given twice, differently; keep one", flags[flag].name);
	arguments->flag[flag] = value ?: "";
	return 0;
}

/* Takes the option at *@argv, and its value if that is the next word. */
static int take_option(const struct command *command, char ***argv, struct arguments *arguments)
{
	char *value = copy(*(*argv)++);
	const char *word = value[1] == '-' ? strsep(&value, "=") : format("%.2s", value);
	enum flag flag = find_flag(command, word);
	enum option_id id = NR_OPTIONS;
	bool needs_value, off = false;

	if (word[1] != '-')
		value = value[2] ? value + 2 : NULL;
	else if (command->takes_trace_options)
		id = option_find(word + 2, &off);
	if (flag == NR_FLAGS && id == NR_OPTIONS)
		return unknown_option(command, word);

	if (flag != NR_FLAGS)
		needs_value = flags[flag].value;
	else
		needs_value = !off && trace_options[id].kind != TAKES_NOTHING &&
			      trace_options[id].kind != TAKES_OPTIONAL_NUMBER;
	if (needs_value && !value && **argv && !starts_with(**argv, "--"))
		value = *(*argv)++;
	if (flag != NR_FLAGS)
		return set_flag(arguments, flag, value);
	return request_add(&arguments->request, word + 2, value);
}

static bool operands_fit(enum operands wanted, size_t count)
{
	switch (wanted) {
	case NO_OPERAND:
		return count == 0;
	case ONE_OPERAND:
		return count == 1;
	case SOME_OPERANDS:
	case COMMAND_OPERANDS:
		return count > 0;
	default:
		return true;
	}
}

static int check_operands(const struct command *command, const struct strings *operands)
{
	if (operands_fit(command->operands, operands->count))
		return 0;
	return bad_usage("%s; usage: etmctl %s %s",
			 operands->count ?
				 format("unexpected '%s'", operands->at[operands->count - 1]) :
				 "something is missing",
			 command->name, command->usage);
}

static bool has_any_flag(const struct arguments *arguments, u64 wanted)
{
	for (enum flag flag = 0; flag < NR_FLAGS; flag++)
		if ((wanted & BIT(flag)) && arguments->flag[flag])
			return true;
	return false;
}

static u64 turned_off(const struct request *request)
{
	u64 options = 0;

	list_for_each(setting, request)
		if (setting->off)
			options |= BIT(setting->id);
	return options;
}

int parse_arguments(const struct command *command, char **argv, struct arguments *arguments)
{
	struct strings operands = {};
	struct preset preset = {};
	bool options_over = false;
	int ret = 0;

	*arguments = (struct arguments){};
	while (*argv && !ret && !arguments->help) {
		if (options_over || **argv != '-' || !(*argv)[1]) {
			list_append(&operands, *argv++);
			options_over |= command->operands >= COMMAND_OPERANDS;
		} else if (same(*argv, "--")) {
			options_over = true;
			argv++;
		} else if (same(*argv, "--help") || same(*argv, "-h")) {
			arguments->help = true;
		} else {
			ret = take_option(command, &argv, arguments);
		}
	}

	if (arguments->help)
		return 0;
	if (!ret && !has_any_flag(arguments, command->lone_flags))
		ret = check_operands(command, &operands);
	if (!ret && arguments->flag[FLAG_PRESET])
		ret = preset_load(arguments->flag[FLAG_PRESET], &preset);
	list_append(&operands, NULL);
	arguments->operands = (char *const *)operands.at;
	arguments->turned_off = turned_off(&preset.request) | turned_off(&arguments->request);
	arguments->request = request_over(&preset.request, &arguments->request);
	return ret || command->checks_request ? ret : request_check(&arguments->request);
}

int parse_sink_choice(const struct arguments *arguments, struct sink_choice *choice)
{
	const char *size = arguments->flag[FLAG_BUFFER_SIZE];

	*choice = (struct sink_choice){ .name = arguments->flag[FLAG_SINK] };
	if (size && parse_size(size, 1, BIT(31), &choice->buffer_size))
		return fail_in(BAD_USAGE, "--buffer-size");
	return 0;
}
