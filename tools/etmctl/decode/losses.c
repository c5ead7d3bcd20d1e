// SPDX-License-Identifier: GPL-2.0
/* Says what a decode could not show, and what to do about it. */
#include "stages.h"

static bool is_known_id(const struct capture *capture, const struct trace_buffer *buffer,
			unsigned int id)
{
	list_for_each(source, &capture->sources)
		if (source->buffer == buffer && source_trace_id(source) == id)
			return true;
	return false;
}

void census_count_bytes(struct census *census, const struct capture *capture,
			const struct stream *stream)
{
	census->bytes = stream->offset;
	for (unsigned int id = FIRST_SOURCE_ID; id <= LAST_SOURCE_ID; id++) {
		if (!stream->bytes_by_id[id] || is_known_id(capture, stream->buffer, id))
			continue;
		census->stray_bytes += stream->bytes_by_id[id];
		list_append(&census->stray_ids, id);
	}
}

/* As in "1 overflow" or "2 overflows". */
static const char *counted(u64 count, const char *one, const char *many)
{
	return format("%llu %s", count, count == 1 ? one : many);
}

static void add_buffer_losses(const struct census *census, struct strings *losses)
{
	const struct trace_buffer *buffer = census->source->buffer;
	const char *name = escape(buffer->name, "");
	struct strings ids = {};

	if (buffer_has_wrapped(buffer))
		list_append(losses,
			    format("%s: the buffer wrapped, so the beginning is lost", name));
	list_for_each(id, &census->stray_ids)
		list_append(&ids, format("0x%llx", *id));
	if (ids.count)
		list_append(
			losses,
			format("%s: %s under unknown trace %s %s, which no unit of this capture has",
			       name, counted(census->stray_bytes, "byte", "bytes"),
			       ids.count == 1 ? "ID" : "IDs", join(&ids, ", ", " and ")));
}

static void add_source_losses(const struct census *census, struct strings *losses)
{
	const struct trace_source *source = census->source;
	const char *title = source_title(source);
	const u64 *count = census->count;
	/* Each truncation shows in the trace as an overflow. */
	u64 overflows = count[EVENT_OVERFLOW] -
			min_t(u64, count[EVENT_OVERFLOW], source->truncations);

	if (source->power_losses)
		list_append(losses,
			    format("%s: trace was lost in %s that came without notice", title,
				   counted(source->power_losses, "power-down", "power-downs")));
	if (source->truncations)
		list_append(
			losses,
			format("%s: trace was lost %s when the sink had no room; raise --buffer-size, or add a filter",
			       title, counted(source->truncations, "time", "times")));
	if (overflows)
		list_append(losses, format("%s: trace was lost in %s; add a filter, or --stall",
					   title, counted(overflows, "overflow", "overflows")));
	if (count[EVENT_BAD_PACKET])
		list_append(losses,
			    format("%s: trace was skipped after %s", title,
				   counted(count[EVENT_BAD_PACKET], "bad packet", "bad packets")));
	if (count[EVENT_NO_CODE])
		list_append(
			losses,
			format("%s: no code for %s, the first being 0x%llx; --image can supply it",
			       title, counted(count[EVENT_NO_CODE], "address", "addresses"),
			       census->first_without_code));
	if (census->guessed_code)
		list_append(
			losses,
			format("%s: different code ran at one address, and without timestamps and a clock the code shown there may be wrong; record with --timestamps",
			       title));
}

struct strings decode_losses(const struct decode_job *job)
{
	struct strings losses = {};

	list_for_each(census, &job->sources) {
		const struct census *first = job->sources.at;

		while (first->source->buffer != census->source->buffer)
			first++;
		if (first == census)
			add_buffer_losses(census, &losses);
		add_source_losses(census, &losses);
	}
	return losses;
}
