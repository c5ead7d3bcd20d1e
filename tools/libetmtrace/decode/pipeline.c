// SPDX-License-Identifier: GPL-2.0
/* Puts the stages together for one source, and drives its decoder. */
#include "pipeline.h"

int pipeline_open(struct decoding *decoding, size_t max_held, struct consumer *consumer)
{
	struct pipeline *pipeline = &decoding->pipelines.at[decoding->nr_opened++];
	const struct trace_source *source = pipeline->stats->source;
	const struct decode_job *job = decoding->shared.job;

	consumer = trim_events(job, pipeline->stats, consumer);
	if (job->cuts)
		consumer = cut_events(&job->cuts->edges[source - job->capture->sources.at],
				      consumer);
	if (job->wants_times || job->in_time_order) {
		pipeline->timing = timing_open(job->capture, source, max_held, consumer);
		consumer = timing_consumer(pipeline->timing);
	}
	if (freeze_may_use_probes(&job->capture->freeze))
		consumer = pipeline->steps = hide_steps(consumer);
	return decoder_open(&pipeline->decoder, &decoding->shared, source, consumer);
}

int pipeline_step(struct decoding *decoding, struct pipeline *pipeline)
{
	const struct decode_job *job = decoding->shared.job;
	const struct stream *stream = &pipeline->decoder.stream;
	int ret = decoder_step(&pipeline->decoder);

	decoding->consumed += stream->consumed - pipeline->consumed;
	pipeline->consumed = stream->consumed;
	if (job->progress)
		job->progress->update(job->progress, decoding->consumed, decoding->total);
	if (ret)
		return min_t(int, ret, 0);

	pipeline->has_ended = true;
	stats_count_bytes(pipeline->stats, job->capture, stream);
	if (pipeline->steps && steps_flush(pipeline->steps))
		return FAILED;
	return pipeline->timing ? timing_flush(pipeline->timing) : 0;
}

void pipeline_close(struct pipeline *pipeline)
{
	decoder_close(&pipeline->decoder);
	if (pipeline->timing)
		timing_close(pipeline->timing);
	queue_free(&pipeline->ready);
}
