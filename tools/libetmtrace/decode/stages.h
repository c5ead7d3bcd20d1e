/* SPDX-License-Identifier: GPL-2.0 */
/* The stages after the decoder: probes, timing, cutting, trimming, and the findings that are set aside. */
#ifndef DECODE_STAGES_H
#define DECODE_STAGES_H

#include "decode.h"
#include "queue.h"
#include "stream.h"

/* steps.c: leaves out the missing code of probes. Flush it after the source's last event. */
struct consumer *hide_steps(struct consumer *next);
int steps_flush(struct consumer *steps);

/* timing.c: fills in event.time and adds the marks, holding up to @max_held events back. */
struct timing;

struct timing *timing_open(const struct capture *capture, const struct trace_source *source,
			   size_t max_held, struct consumer *next);
struct consumer *timing_consumer(struct timing *timing);
/* After the source's last event. */
int timing_flush(struct timing *timing);
void timing_close(struct timing *timing);

/* cut.c: makes the trace look as if the unit had been on only from each even edge to the next. */
struct consumer *cut_events(const struct numbers *edges, struct consumer *next);

/* trim.c: passes on, and counts, only the wanted threads between start and stop points. */
struct consumer *trim_events(const struct decode_job *job, struct source_stats *stats,
			     struct consumer *next);
/* Whether a thread that @job asks for had this ID, and one that it does not had it too. */
bool job_shares_id(const struct decode_job *job, u32 tid);
bool job_wants(const struct decode_job *job, const struct context *context);

/* findings.c: takes the decoders' findings, and at the end puts them in the job, in words. */
struct consumer *audit_begin(struct decode_job *job);
void audit_end(struct consumer *audit);

/* losses.c */
void stats_count_bytes(struct source_stats *stats, const struct capture *capture,
		       const struct stream *stream);

#endif
