// SPDX-License-Identifier: GPL-2.0
/* Decodes a fresh capture, so that the user hears of a loss while a new run is still easy. */
#include "analysis/window.h"
#include "decode/freeze-event.h"
#include "output/progress.h"
#include "sink.h"

struct search {
	struct consumer consumer;
	const struct freeze *freeze;
	bool found;
};

static int take(struct consumer *self, const struct event *event)
{
	struct search *search = (struct search *)self;

	search->found |= search->freeze->cause && may_be_freeze(search->freeze, event);
	return 0;
}

static struct request filters_among(const struct request *request)
{
	struct request filters = {};

	list_for_each(setting, request)
		if (setting->id >= OPT_USER)
			list_append(&filters, *setting);
	return filters;
}

static const char *why_empty(const struct session *session, const struct capture *capture)
{
	struct request filters = {};

	list_for_each(cpu, session) {
		struct strings reasons = unit_why_silent(cpu->unit, &cpu->image);

		if (reasons.count)
			return format("CPU %u can never trace: %s", cpu->unit->cpu, reasons.at[0]);
		if (cpu->source.power_losses)
			return format("CPU %u lost power without notice", cpu->unit->cpu);
		if (capture->threads.count && buffer_has_wrapped(cpu->source.buffer))
			return "other programs' trace pushed it out of the buffer; keep to a quiet CPU with -C";
		if (!filters.count)
			filters = filters_among(&cpu->request);
	}
	if (capture->window.options)
		return format("no call matches '%s'", capture->window.options);
	if (filters.count)
		return format("nothing that ran on the traced CPUs passed '%s'; loosen that",
			      request_text(&filters));
	return "nothing that passes the filters ran on the traced CPUs; 'etmctl show' explains them";
}

static int fail_as_empty(const struct session *session, struct capture *capture,
			 struct capture_folder *folder)
{
	const char *why = format("the capture is empty: %s", why_empty(session, capture));

	list_append(&capture->warnings, why);
	return capture_checkpoint(folder, capture) ?: fail("%s", why);
}

static void advise_on_wraps(const struct session *session)
{
	list_for_each(cpu, session) {
		if (!cpu->streams && buffer_has_wrapped(cpu->source.buffer)) {
			note("%s filled up, so it holds only the last %zu bytes; add a filter%s, or use 'record --whole'",
			     cpu->sink->name, cpu->source.buffer->bytes.size,
			     fixed_sink_size(cpu->sink) ? "" : ", raise --buffer-size");
			return;
		}
	}
}

int report_sizes(const struct session *session, struct capture *capture,
		 struct capture_folder *folder)
{
	size_t total = 0;

	list_for_each(cpu, session) {
		const struct trace_buffer *buffer = cpu->source.buffer;

		if (first_on_sink(session, cpu) == cpu && buffer->bytes.size)
			note("%s holds %zu bytes of trace", buffer->name, buffer->bytes.size);
		total += buffer->bytes.size;
	}
	advise_on_wraps(session);
	return total ? 0 : fail_as_empty(session, capture, folder);
}

static void report_freeze(const struct freeze *freeze, bool is_in_trace)
{
	if (!freeze->cause) {
		note("%s never came, so the capture holds the end of the run", freeze->awaited);
		return;
	}
	note("froze %s thread %llu on CPU %llu %s; 'etmctl decode --last 20' shows the way there",
	     freeze->began ? "when" : format("at 0x%llx, where", freeze->pc), freeze->tid,
	     freeze->cpu, freeze_text(freeze));
	if (!is_in_trace && freeze_is_exact(freeze))
		note("missed: that instruction is not in the trace; it was filtered out, or other trace pushed it out of the buffer");
}

int report_contents(const struct session *session, struct capture *capture,
		    struct capture_folder *folder)
{
	struct search search = { .consumer = { .take = take }, .freeze = &capture->freeze };
	struct decode_job job = { .capture = capture,
				  .threads = capture->threads,
				  .detail = TALLIES };
	struct strings losses;
	u64 traced = 0;

	capture_assemble(capture);
	list_for_each(source, &capture->sources)
		list_append(&job.sources, (struct source_stats){ .source = source });
	if (window_find_cuts(&job) ||
	    decode_with_progress(&job, &search.consumer, isatty(STDERR_FILENO)))
		return FAILED;

	list_for_each(stats, &job.sources) {
		note("%s: %llu bytes, %llu instructions", source_title(stats->source), stats->bytes,
		     stats->instructions);
		traced += stats->instructions + stats->count[EVENT_NO_CODE] +
			  stats->count[EVENT_UNIT];
	}
	if (capture->history.holds.count)
		note("it was held %s, for %.3f s in all",
		     counted(capture->history.holds.count, "time", "times"),
		     (double)history_held_by(&capture->history, ~0ULL) / NS_PER_SECOND);
	losses = decode_losses(&job);
	list_for_each(loss, &losses)
		note("%s", *loss);
	if (capture->freeze.awaited)
		report_freeze(&capture->freeze, search.found);
	else
		advise_on_wraps(session);
	return traced ? 0 : fail_as_empty(session, capture, folder);
}
