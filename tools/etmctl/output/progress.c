// SPDX-License-Identifier: GPL-2.0
/* Shows how far a decode has got, and takes the line away at the end. */
#include "progress.h"

#define FIRST_UPDATE NS_PER_SECOND
#define UPDATE_EVERY (NS_PER_SECOND / 4)
#define CLEAR_LINE   "\r\033[K"

struct progress_line {
	struct progress progress;
	u64 began;
	u64 next_update;
	bool is_shown;
};

static void update(struct progress *self, u64 done, u64 total)
{
	struct progress_line *line = (struct progress_line *)self;
	u64 elapsed = monotonic_time() - line->began;
	double part = (double)done / (double)total;

	if (elapsed < line->next_update || !done)
		return;
	fprintf(stderr, CLEAR_LINE "decoding: %d%%, about %.0f s to go", (int)(100 * part),
		(double)elapsed / NS_PER_SECOND * (1 - part) / part);
	line->next_update = elapsed + UPDATE_EVERY;
	line->is_shown = true;
}

int decode_with_progress(struct decode_job *job, struct consumer *consumer, bool shows)
{
	struct progress_line line = {
		.progress.update = update,
		.began = monotonic_time(),
		.next_update = FIRST_UPDATE,
	};
	int ret;

	job->progress = shows ? &line.progress : NULL;
	ret = decode(job, consumer);
	job->progress = NULL;
	if (line.is_shown)
		fputs(CLEAR_LINE, stderr);
	return ret;
}
