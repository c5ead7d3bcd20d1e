// SPDX-License-Identifier: GPL-2.0
/* A perf.data, read and then decoded. */
#include "capture/perf/perf.h"
#include "decoding/fake.h"
#include "fuzz.h"

static int ignore_event(struct consumer *self, const struct event *event)
{
	return 0;
}

void fuzz(struct bytes input)
{
	struct capture *capture = alloc(sizeof(*capture));
	struct decode_job *job;

	if (perf_parse("", input, capture))
		return;
	capture_find_files(capture, &(struct file_search){});
	job = job_for(capture);
	use_capture(capture);
	/* libopencsd has a target of its own. */
	list_for_each(source, &capture->sources)
		if (core_of(source) != CORE_A64)
			return;
	job->decoder = &native_decoder;
	job->in_time_order = true;
	decode(job, &(struct consumer){ .take = ignore_event });
	all_losses(job);
}
