/* SPDX-License-Identifier: GPL-2.0 */
/* A command, and the arguments that it is given. */
#ifndef CMD_CMD_H
#define CMD_CMD_H

#include "config/request.h"

/* The flags that are not trace options. Each means the same to every command that takes it. */
enum flag {
	FLAG_CPUS,
	FLAG_OUTPUT,
	FLAG_PRESET,
	FLAG_SINK,
	FLAG_BUFFER_SIZE,
	FLAG_DRY_RUN,
	FLAG_CORE,
	FLAG_DISCARD,
	FLAG_SAVE,
	FLAG_FORMAT,
	FLAG_ID,
	FLAG_TID,
	FLAG_CODE_FILE,
	FLAG_CPU,
	FLAG_PID,
	FLAG_LAST,
	FLAG_BINARY,
	FLAG_SYMFS,
	FLAG_NO_DEMANGLE,
	FLAG_PLT,
	FLAG_INLINES,
	FLAG_TOP,
	FLAG_NO_TIMES,
	FLAG_DURATIONS,
	FLAG_WITHIN,
	FLAG_WEIGHT,
	FLAG_FROM,
	FLAG_TO,
	FLAG_SEEK,
	FLAG_MIN_DURATION,
	FLAG_DEPTH,
	FLAG_DECODER,
	FLAG_JOBS,
	FLAG_DURATION,
	FLAG_STOP_ON,
	FLAG_SLOWER_THAN,
	FLAG_KEEP,
	FLAG_WHOLE,
	FLAG_MAX_SIZE,
	FLAG_COMPRESS,
	FLAG_NO_COMPRESS,
	FLAG_FUNCTION,
	FLAG_CALL,
	FLAG_GDB,
	FLAG_SCRIPT,
	FLAG_JSON,
	FLAG_DOT,
	FLAG_TEST,
	FLAG_REPORT,
	FLAG_PREPARE,
	NR_FLAGS,
};

struct arguments {
	/* NULL if absent; "" for a flag that takes no value. */
	const char *flag[NR_FLAGS];
	/* Every value of the flags that may be repeated. */
	struct strings code_files;
	struct strings stop_on;
	struct strings calls;
	/* The trace options, over those of the --preset. */
	struct request request;
	/* A bit for each of them that was given as --no-NAME. */
	u64 turned_off;
	char *const *operands;
	bool help;
};

/* With the last two, options end at the first operand. */
enum operands { NO_OPERAND, ONE_OPERAND, SOME_OPERANDS, COMMAND_OPERANDS, ANY_OPERANDS };

struct command {
	const char *name;
	const char *usage;
	const char *summary;
	const char *examples;
	u64 flags;
	bool takes_trace_options;
	/* It gives some of them another meaning, and calls request_check() on the rest itself. */
	bool checks_request;
	/* With any of these flags, it needs no operand. */
	u64 lone_flags;
	enum operands operands;
	int (*run)(struct arguments *arguments);
};

extern const struct command decode_command, diff_command, replay_command, doctor_command,
	import_command, list_command, mark_command, presets_command, record_command,
	recover_command, reset_command, restore_command, save_command, set_command, show_command,
	start_command, status_command, stop_command;

int parse_arguments(const struct command *command, char **argv, struct arguments *arguments);
/* Without its dashes. */
const char *flag_name(enum flag flag);
void print_command_help(const struct command *command);

/* decode.c: what the commands that read captures share. */
struct capture;
struct chosen_call;
struct selection;
struct view;
struct view view_from(const char *const *flag);
int parse_call(const char *text, struct chosen_call *call);
int parse_selection(const char *const *flag, struct selection *selection);
int load_capture(const struct arguments *arguments, const char *path, struct capture *capture);

/* doctor-test.c. @report_path may be NULL. */
int doctor_test(const char *report_path);

/* What `start` and `record` share. */
struct sink_choice;
int parse_sink_choice(const struct arguments *arguments, struct sink_choice *choice);

#endif
