/* SPDX-License-Identifier: GPL-2.0 */
/* The one program that a profile or a coverage report is about. */
#ifndef ANALYSIS_BINARY_H
#define ANALYSIS_BINARY_H

#include "capture/capture.h"
#include "function.h"

struct binary {
	/* NULL if none was named. */
	struct program *program;
	/* For each of the capture's programs, whether it is the same build. */
	struct table matches;
};

/* @name is a file here, or else the name of one of the capture's programs. */
int find_binary(const struct capture *capture, const char *name, struct program **program);
bool is_in_binary(struct binary *binary, const struct function *function);
/* For when none of it ran. */
int fail_for_idle_binary(const struct binary *binary);

#endif
