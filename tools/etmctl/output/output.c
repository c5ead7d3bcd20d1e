// SPDX-License-Identifier: GPL-2.0
/* The table of formats, and one run of a format from capture to file. */
#include <sys/stat.h>

#include "destination.h"
#include "output.h"
#include "progress.h"

static const struct output_format *const formats[] = {
	&summary_format, &calls_format, &instructions_format, &packets_format, &perfetto_format,
	&pftrace_format, &ctf_format,	&dinero_format,	      &folded_format,  &autofdo_format,
	&bolt_format,	 &lcov_format,	&events_format,	      &ranges_format,  &latency_format,
};

int find_format(const char *name, const struct output_format **format)
{
	struct strings names = {};

	for (size_t i = 0; i < ARRAY_SIZE(formats); i++) {
		*format = formats[i];
		if (!name || same(name, formats[i]->name))
			return 0;
		list_append(&names, formats[i]->name);
	}
	return bad_usage("there is no format '%s'; use %s", name, join(&names, ", ", " or "));
}

/* Not a pipe, since a pager may have the terminal. */
static bool is_file(int fd)
{
	struct stat status;

	return !fstat(fd, &status) && S_ISREG(status.st_mode);
}

int output_prepare(struct output *output, const struct output_format *format, const char *binary)
{
	struct decode_job *job = &output->job;

	job->capture = output->capture;
	output->analysis.job = job;
	if (select_trace(&output->selection, job) || excerpt_locate(&output->excerpt, job) ||
	    excerpt_seek(&output->excerpt, &output->analysis, output->capture) ||
	    (binary && find_binary(output->capture, binary, &output->binary.program)))
		return FAILED;
	list_for_each(stats, &job->sources) {
		output->has_times |= format->is_timeline && source_has_times(stats->source);
		job->in_time_order |= format->is_timeline && source_has_order(stats->source);
		output->has_cycles |= source_has_cycles(stats->source);
	}
	if (format->keeps_linkage_names)
		output->analysis.functions.view.demangle = NULL;
	return 0;
}

int output_find_cuts(struct output *output)
{
	if (window_find_cuts(&output->job))
		return FAILED;
	return output->call.function ? window_cut_to_call(&output->analysis, &output->call) : 0;
}

struct consumer *output_begin(struct output *output, const struct output_format *format)
{
	return output_find_cuts(output) ? NULL : format->begin(output);
}

int output_decode(struct output *output, struct consumer *consumer, bool shows_progress)
{
	return decode_with_progress(&output->job, split_at_inlines(&output->analysis, consumer),
				    shows_progress);
}

int output_end(struct output *output, const struct output_format *format, struct consumer *consumer)
{
	const char *reason = why_nothing_ran(&output->selection, &output->job);

	output->losses = all_losses(&output->job);
	/* The trace that was passed over may have had instructions. */
	if (reason && output->excerpt.seeks && excerpt_check(&output->excerpt))
		return FAILED;
	if (reason && !(format->takes_idle_id && output->selection.id != ANY))
		return fail("%s", reason);
	if (reason)
		list_append(&output->analysis.notes, reason);
	return (format->end ? format->end(consumer) : 0) ?: excerpt_check(&output->excerpt);
}

static int write_output(struct output *output, const struct output_format *format, bool to_path)
{
	bool shows_progress = isatty(STDERR_FILENO) &&
			      (to_path || format->is_report || is_file(output->writer.fd));
	struct consumer *consumer;

	if (format->write_all)
		return format->write_all(output);
	consumer = output_begin(output, format);
	if (!consumer || output_decode(output, consumer, shows_progress))
		return FAILED;
	return output_end(output, format, consumer);
}

static int deliver(struct output *output, const struct output_format *format, const char *path)
{
	struct writer *out = &output->writer;

	if (format->metadata)
		return destination_open_folder(out, path) ?:
			       destination_close_folder(out, path, format->metadata,
							write_output(output, format, true));
	return destination_open(out, path) ?:
		       destination_close(out, write_output(output, format, path));
}

int output_run(struct output *output, const struct output_format *format, const char *binary,
	       const char *path)
{
	int ret = output_prepare(output, format, binary) ?: deliver(output, format, path);

	list_for_each(loss, &output->losses)
		note("%s", *loss);
	list_for_each(text, &output->analysis.notes)
		if (!ret)
			note("%s", *text);
	return ret;
}
