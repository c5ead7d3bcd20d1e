/* SPDX-License-Identifier: GPL-2.0 */
/* Trace from a trace port. */
#ifndef CAPTURE_IMPORT_DSTREAM_H
#define CAPTURE_IMPORT_DSTREAM_H

#include "util/util.h"

/* A copy of the formatter frames among the sync words, as a sink would hold them. */
struct bytes port_frames(struct bytes port);
/* The same, for a dstream_coresight buffer. */
struct bytes dstream_frames(struct bytes blocks);

#endif
