/* SPDX-License-Identifier: GPL-2.0 */
/* Reading a unit's registers through mainline's files. */
#ifndef DEVICE_INDEXED_FILES_H
#define DEVICE_INDEXED_FILES_H

#include "board.h"

/* It writes to the index files, and puts them back. */
int read_indexed_files(const struct unit *unit, struct etmx_image *image);

#endif
