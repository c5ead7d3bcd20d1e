// SPDX-License-Identifier: GPL-2.0
/* Chooses the reader for what the user has named. */
#include "import/snapshot.h"
#include "perf/perf.h"

int capture_read(const char *path, struct capture *capture)
{
	return is_perf_data(path) ? perf_read(path, capture) : snapshot_read(path, capture);
}
