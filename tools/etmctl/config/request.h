/* SPDX-License-Identifier: GPL-2.0 */
/* What the user asked for, in words: options from a preset, the command line or a saved state. */
#ifndef CONFIG_REQUEST_H
#define CONFIG_REQUEST_H

#include "arch/image.h"
#include "locate/location.h"

enum option_id {
	/* Each of these sets a register field, and takes no resource. */
	OPT_TIMESTAMPS,
	OPT_CYCLES,
	OPT_BRANCH_BROADCAST,
	OPT_RETURN_STACK,
	OPT_CONTEXT_ID,
	OPT_VMID,
	OPT_STALL,
	OPT_SYNC,
	OPT_LOADS,
	OPT_STORES,
	OPT_CONDITIONAL,
	OPT_Q_ELEMENTS,
	OPT_ATB_TRIGGER,
	OPT_LOW_POWER_OVERRIDE,
	OPT_INSTRUCTION_PRIORITY,
	OPT_NO_OVERFLOW,
	OPT_TRACE_RESET,
	OPT_TRACE_ERRORS,
	OPT_USER,
	FIRST_LEVEL_OPTION = OPT_USER,
	OPT_KERNEL,
	/* These describe filters and triggers. */
	OPT_TID,
	FIRST_FILTER_OPTION = OPT_TID,
	OPT_RANGE,
	OPT_EXCLUDE,
	OPT_START,
	OPT_STOP,
	OPT_STARTED,
	OPT_FUNCTION,
	OPT_NTH,
	OPT_AFTER,
	OPT_ONCE,
	OPT_EVENT,
	OPT_STROBE,
	NR_OPTIONS,
};

enum option_kind {
	TAKES_NOTHING,
	TAKES_NUMBER,
	TAKES_OPTIONAL_NUMBER,
	TAKES_SIZE,
	TAKES_WORD,
	TAKES_STROBE,
	/* The rest take a location. */
	TAKES_POINT,
	TAKES_SPAN,
	TAKES_FUNCTION,
};

struct trace_option {
	const char *name;
	enum option_kind kind;
	/* How help shows the value; for TAKES_WORD, the words between bars. */
	const char *value;
	const char *help;
	u64 least;
	u64 most;
};

extern const struct trace_option trace_options[NR_OPTIONS];

struct setting {
	enum option_id id;
	/* As typed; NULL if there was no value. */
	const char *text;
	u64 number;
	u64 period;
	/* Filled in by request_locate(). */
	struct location location;
	bool off;
	/* The name of the preset that it came from, or NULL. */
	const char *preset;
};

struct request {
	struct setting *at;
	size_t count;
};

/* Also finds "no-NAME", and then sets @off. Returns NR_OPTIONS for an unknown name. */
enum option_id option_find(const char *name, bool *off);
void option_names(struct strings *names);

/* Without blanks around its signs, or quotes around its file. */
const char *tidy_location(const char *text);

int request_add(struct request *request, const char *name, const char *value);
/*
 * @base's settings, except for the options that @request mentions, and then
 * @request's. None of the result is `off`, which is what the functions below expect.
 */
struct request request_over(const struct request *base, const struct request *request);
/* Refuses options that make no sense together. */
int request_check(const struct request *request);
const struct setting *request_find(const struct request *request, enum option_id id);
size_t request_count(const struct request *request, enum option_id id);
bool request_has_filters(const struct request *request);
/* Whether it keeps state in one CPU's unit, which does not follow a thread that moves. */
bool request_is_stateful(const struct request *request);
/* As in "--range main". */
const char *setting_text(const struct setting *setting);
const char *request_text(const struct request *request);

/* The first setting of option @id after @previous, which may be NULL. */
struct setting *request_next(const struct request *request, enum option_id id,
			     const struct setting *previous);

#define request_for_each(item, request, id)                                      \
	for (const struct setting *item = request_next(request, id, NULL); item; \
	     item = request_next(request, id, item))

#endif
