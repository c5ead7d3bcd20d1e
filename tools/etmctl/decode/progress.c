// SPDX-License-Identifier: GPL-2.0
#include <time.h>

#include "stages.h"

#define FIRST_UPDATE NS_PER_SECOND
#define UPDATE_EVERY (NS_PER_SECOND / 4)
#define CLEAR_LINE   "\r\033[K"

static u64 now(void)
{
	struct timespec time;

	clock_gettime(CLOCK_MONOTONIC, &time);
	return time.tv_sec * NS_PER_SECOND + time.tv_nsec;
}

void progress_begin(struct progress *progress, u64 total)
{
	*progress = (struct progress){ total, now(), FIRST_UPDATE };
}

void progress_update(struct progress *progress, u64 done)
{
	u64 elapsed = now() - progress->began;
	double part = (double)done / (double)progress->total;

	if (elapsed < progress->next_update || !done)
		return;
	fprintf(stderr, CLEAR_LINE "decoding: %d%%, about %.0f s to go", (int)(100 * part),
		(double)elapsed / NS_PER_SECOND * (1 - part) / part);
	progress->next_update = elapsed + UPDATE_EVERY;
	progress->is_shown = true;
}

void progress_end(const struct progress *progress)
{
	if (progress->is_shown)
		fputs(CLEAR_LINE, stderr);
}
