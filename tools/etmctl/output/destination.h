/* SPDX-License-Identifier: GPL-2.0 */
/* Where output goes. A new file takes its name only once it is whole. */
#ifndef OUTPUT_DESTINATION_H
#define OUTPUT_DESTINATION_H

#include "writer.h"

/* Points @out at @path, or at standard output if that is NULL. One can be open at a time. */
int destination_open(struct writer *out, const char *path);
/* Keeps the file if @ret is 0, and removes it otherwise. Returns the outcome. */
int destination_close(struct writer *out, int ret);
/* The same for a folder of two files, of which @out writes "stream". */
int destination_open_folder(struct writer *out, const char *dir);
int destination_close_folder(struct writer *out, const char *dir, const char *metadata, int ret);

#endif
