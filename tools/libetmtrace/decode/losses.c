// SPDX-License-Identifier: GPL-2.0
/* Says what a decode could not show, and what to do about it. */
#include "emitter.h"
#include "stages.h"

static bool is_known_id(const struct capture *capture, const struct trace_buffer *buffer,
			unsigned int id)
{
	list_for_each(source, &capture->sources)
		if (source->buffer == buffer && source_trace_id(source) == id)
			return true;
	return false;
}

void stats_count_bytes(struct source_stats *stats, const struct capture *capture,
		       const struct stream *stream)
{
	stats->bytes = stream->offset;
	stats->fragment_losses = stream->fragment_losses;
	stats->damaged_frames = stream->damaged_frames;
	stats->frame_fault = stream->reader.fault;
	for (unsigned int id = FIRST_SOURCE_ID; id <= LAST_SOURCE_ID; id++) {
		if (!stream->bytes_by_id[id] || is_known_id(capture, stream->buffer, id))
			continue;
		stats->stray_bytes += stream->bytes_by_id[id];
		list_append(&stats->stray_ids, id);
	}
}

/* Nothing counts the bytes that were never written, so their measure is time. */
static const char *share_lost(const struct trace_source *source)
{
	double lost = (double)source->lost_time, whole = (double)source->run_time;

	if (!source->run_time)
		return "an unknown amount";
	return format("%.3f s of the run's %.3f s (%.0f%%)", lost / NS_PER_SECOND,
		      whole / NS_PER_SECOND, 100 * lost / whole);
}

/* Each of the sources that share a sink has its counts. */
static void add_drain_losses(const struct trace_source *source, struct strings *losses)
{
	const char *name = escape(source->buffer->name, "");

	if (source->truncations && source->buffer->framed)
		list_append(
			losses,
			format("%s: trace was lost %s, when the buffer wrapped before it was drained; raise --buffer-size, or add a filter",
			       name, counted(source->truncations, "time", "times")));
	if (source->unheld_drains)
		list_append(
			losses,
			format("%s: what could not be held ran untraced during %s: %s; add a filter",
			       name, counted(source->unheld_drains, "drain", "drains"),
			       share_lost(source)));
}

static void add_buffer_losses(const struct source_stats *stats, struct strings *losses)
{
	const struct trace_buffer *buffer = stats->source->buffer;
	const char *name = escape(buffer->name, "");
	struct strings ids = {};

	if (buffer_has_wrapped(buffer))
		list_append(losses,
			    format("%s: the buffer wrapped, so the beginning is lost", name));
	if (stats->damaged_frames)
		list_append(
			losses,
			format("%s: %s of its compressed file would not expand (%s); copy it again",
			       name, counted(stats->damaged_frames, "part", "parts"),
			       stats->frame_fault));
	add_drain_losses(stats->source, losses);
	list_for_each(id, &stats->stray_ids)
		list_append(&ids, format("0x%llx", *id));
	if (ids.count)
		list_append(
			losses,
			format("%s: %s under unknown trace %s %s, which no unit of this capture has",
			       name, counted(stats->stray_bytes, "byte", "bytes"),
			       ids.count == 1 ? "ID" : "IDs", join(&ids, ", ", " and ")));
}

static const char *size_of_truncations(const struct trace_source *source)
{
	u64 skipped = find_seams(source->buffer).skipped_bytes;

	return format("%s, and %s before the next sync points",
		      source->run_time && !source->lost_time ?
			      "what ran until its interrupt was taken" :
			      share_lost(source),
		      counted(skipped, "byte", "bytes"));
}

static void add_source_losses(const struct source_stats *stats, struct strings *losses)
{
	const struct trace_source *source = stats->source;
	const char *title = source_title(source);
	const u64 *count = stats->count;
	/* Each of these shows in the trace as an overflow. */
	u64 seams = source->truncations + source->unheld_drains + source->offlines +
		    stats->fragment_losses;
	u64 without_code = count[EVENT_NO_CODE] - stats->in_named_files;
	u64 overflows = count[EVENT_OVERFLOW] - min_t(u64, count[EVENT_OVERFLOW], seams);

	if (source->power_losses)
		list_append(losses,
			    format("%s: trace was lost in %s that came without notice", title,
				   counted(source->power_losses, "power-down", "power-downs")));
	if (source->truncations && !source->buffer->framed)
		list_append(
			losses,
			format("%s: trace was lost %s when the sink had no room: %s; raise --buffer-size, or add a filter",
			       title, counted(source->truncations, "time", "times"),
			       size_of_truncations(source)));
	if (source->offlines)
		list_append(
			losses,
			format("%s: it went offline %s, and was not traced while it was going or just after it came back",
			       title, counted(source->offlines, "time", "times")));
	if (overflows)
		list_append(losses, format("%s: trace was lost in %s; add a filter, or --stall",
					   title, counted(overflows, "overflow", "overflows")));
	if (count[EVENT_BAD_PACKET])
		list_append(losses,
			    format("%s: trace was skipped after %s", title,
				   counted(count[EVENT_BAD_PACKET], "bad packet", "bad packets")));
	if (without_code)
		list_append(
			losses,
			format("%s: no code for %s, the first being 0x%llx; --image can supply it",
			       title, counted(without_code, "address", "addresses"),
			       stats->first_without_code));
	if (stats->has_unknown_thread && source->buffer->fragments.count &&
	    family_of(source)->has_etm4_packets)
		list_append(
			losses,
			format("%s: some trace has no ID of a thread that perf knew; that takes CONFIG_PID_IN_CONTEXTIDR and no PID namespace, or else 'perf record --per-thread'",
			       title));
	if (stats->guessed_code)
		list_append(
			losses,
			format("%s: different code ran at one address, and without timestamps and a clock the code shown there may be wrong; %s",
			       title,
			       source->buffer->fragments.count ?
				       "perf tells which only if the unit has the kernel's clock" :
				       "record with --timestamps"));
}

/* Only a time can tell two threads with one ID apart. */
static void add_shared_ids(const struct decode_job *job, struct strings *losses)
{
	const struct history *history = &job->capture->history;
	bool can_tell = job_can_tell_time(job);
	size_t count = 0;
	u32 first = 0;

	list_for_each(thread, &history->threads)
		if (!can_tell && job_shares_id(job, (*thread)->tid) &&
		    numbers_have(&job->threads, (*thread)->tid) && !count++)
			first = (*thread)->tid;
	if (count)
		list_append(
			losses,
			format("%s left out, the first being %u: other processes had the same, and without timestamps and a clock they cannot be told apart",
			       counted(count, "thread ID is", "thread IDs are"), first));
}

struct strings decode_losses(const struct decode_job *job)
{
	struct strings losses = {};

	list_for_each(stats, &job->sources) {
		const struct source_stats *first = job->sources.at;

		while (first->source->buffer != stats->source->buffer)
			first++;
		if (first == stats)
			add_buffer_losses(stats, &losses);
		add_source_losses(stats, &losses);
	}
	add_shared_ids(job, &losses);
	if (job->cuts && job->cuts->doubt)
		list_append(&losses, job->cuts->doubt);
	list_for_each(finding, &job->findings)
		list_append(&losses, *finding);
	return losses;
}

struct strings all_losses(const struct decode_job *job)
{
	struct strings losses = {}, decoded = decode_losses(job);
	const struct capture *capture = job->capture;

	if (capture->cut_short)
		list_append(&losses, format("the capture was cut short: %s", capture->cut_short));
	list_for_each(warning, &capture->warnings)
		list_append(&losses, *warning);
	list_for_each(loss, &decoded)
		list_append(&losses, *loss);
	return losses;
}
