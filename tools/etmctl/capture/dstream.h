/* SPDX-License-Identifier: GPL-2.0 */
#ifndef CAPTURE_DSTREAM_H
#define CAPTURE_DSTREAM_H

#include "util/util.h"

/* A copy of the formatter frames in a dstream_coresight buffer, as a sink would hold them. */
struct bytes dstream_frames(struct bytes port);

#endif
