/* SPDX-License-Identifier: GPL-2.0 */
/*
 * libetmtrace reads Arm instruction trace: etmctl's captures, and Arm snapshot folders.
 * Link with `pkg-config --libs etmtrace`. The manual's library.rst has a whole program.
 *
 * It never prints or exits. A handle is for one thread at a time, and handles share nothing.
 * The library owns every structure and string, and later versions may add members at the end
 * of a structure, or values to an enumeration.
 */
#ifndef ETMTRACE_H
#define ETMTRACE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

struct etmtrace;

enum etmtrace_event_type {
	/* Instructions ran from @start up to, but not including, @end. */
	ETMTRACE_RANGE = 0,
	/* Exception @exception was taken. It would return to @start, which is 0 if not known. */
	ETMTRACE_EXCEPTION = 1,
	/* Instructions may have run that were not traced, as when a filter leaves them out. */
	ETMTRACE_GAP = 2,
	/* Trace was lost or damaged here, or the capture has no code for @start if that is not 0. */
	ETMTRACE_LOSS = 3,
};

/* What the last instruction of a range did. */
enum etmtrace_branch {
	ETMTRACE_NOT_TAKEN = 0,
	ETMTRACE_JUMP = 1,
	ETMTRACE_CALL = 2,
	ETMTRACE_RETURN = 3,
	ETMTRACE_EXCEPTION_RETURN = 4,
};

struct etmtrace_event {
	enum etmtrace_event_type type;
	enum etmtrace_branch branch;
	uint64_t start;
	uint64_t end;
	uint64_t instructions;
	/* Nanoseconds since the recording began; or -1 if the capture has no timestamps or no clock. */
	int64_t time;
	/* Linux's IDs. Each is -1 if the capture does not tell. */
	int64_t pid;
	int64_t tid;
	int32_t cpu;
	/* Tells the trace units apart, even where @cpu cannot. */
	uint32_t trace_id;
	/* As the unit's architecture numbers them. In ETMv4, 2 is a system call and 14 an IRQ. */
	uint32_t exception;
	/* 0 for user code. ETMv3 and PTM do not tell, and always give 0. */
	uint8_t exception_level;
	/* The range is where a call, or a tail call, enters its function. */
	bool begins_call;
};

struct etmtrace_symbol {
	/* NULL if the code there has no name. Like @file, it may hold any byte but 0. */
	const char *name;
	/* Its path on the machine that was traced, or a word in brackets for code of no file. */
	const char *file;
	/* From the start of the function; or, with no @name, the address as @file was linked. */
	uint64_t offset;
};

/**
 * etmtrace_open() - open a capture
 * @path:	its folder, or a perf.data, which must not change while it is open
 * @trace:	gets a handle, which needs etmtrace_close() even if this fails
 *
 * Return: 0, or -1 with the reason in etmtrace_error().
 */
int etmtrace_open(const char *path, struct etmtrace **trace);

/**
 * etmtrace_next() - decode the next event
 * @trace:	the handle
 * @event:	gets the event, which lasts until the next call
 *
 * Events come in order of time if the trace has timestamps, and otherwise one unit after
 * another. A capture of a command gives only that command's threads.
 *
 * Return: 1 for an event, 0 at the end, or -1. Damaged trace is a loss, and no failure.
 */
int etmtrace_next(struct etmtrace *trace, const struct etmtrace_event **event);

/**
 * etmtrace_symbol() - find what an address meant to the thread of the latest event
 * @trace:	the handle
 * @address:	as in an event
 * @symbol:	gets the result, which lasts until the next call. Its strings last until the
 *		handle is closed.
 *
 * Return: 1, or 0 if the capture has no code there, or -1.
 */
int etmtrace_symbol(struct etmtrace *trace, uint64_t address,
		    const struct etmtrace_symbol **symbol);

/**
 * etmtrace_loss() - say what is missing from the events, or may be wrong
 * @trace:	the handle
 * @index:	from 0
 *
 * The list is whole only once etmtrace_next() has returned 0.
 *
 * Return: a line of UTF-8 that lasts until the handle is closed, or NULL after the last.
 */
const char *etmtrace_loss(const struct etmtrace *trace, size_t index);

/**
 * etmtrace_error() - say why a call returned -1
 * @trace:	the handle, or the NULL that etmtrace_open() gives if it has no memory
 *
 * After a failure, etmtrace_next() and etmtrace_symbol() fail too.
 *
 * Return: a line of UTF-8 that lasts until the handle is closed, or NULL if nothing has failed.
 */
const char *etmtrace_error(const struct etmtrace *trace);

/**
 * etmtrace_close() - free a handle, and all that came from it
 * @trace:	the handle, or NULL
 */
void etmtrace_close(struct etmtrace *trace);

#ifdef __cplusplus
}
#endif

#endif
