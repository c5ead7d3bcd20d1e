// SPDX-License-Identifier: GPL-2.0
/* Adds up a format over many captures. Only one is in memory at a time. */
#include "destination.h"
#include "output.h"

struct total {
	/* What each run begins as. */
	const struct output *model;
	const struct output_format *format;
	const char *binary;
	const struct inputs *inputs;
	size_t nr_added;
};

/* Fails only if it cannot be read. In a fleet, many inputs will have nothing to add. */
static int add_input(struct total *total, const char *path)
{
	struct capture *capture = alloc(sizeof(*capture));
	struct output *output = alloc(sizeof(*output));
	struct consumer *consumer = NULL;
	int ret = total->inputs->load(total->inputs, path, capture);

	if (ret)
		return ret;
	*output = *total->model;
	output->capture = capture;
	if (!output_prepare(output, total->format, total->binary))
		consumer = output_begin(output, total->format);
	if (consumer && output_decode(output, consumer, isatty(STDERR_FILENO)))
		return fail_in(FAILED, path);
	ret = consumer ? output_end(output, total->format, consumer) : FAILED;

	list_for_each(loss, &output->losses)
		note("%s: %s", path, *loss);
	list_for_each(text, &output->analysis.notes)
		note("%s: %s", path, *text);
	if (ret)
		note("%s adds nothing: %s", path, error_text());
	total->nr_added += !ret;
	return 0;
}

static int add_all(struct total *total)
{
	list_for_each(path, &total->inputs->paths) {
		struct arena arena = {}, *usual = alloc_from(&arena);
		int ret = add_input(total, *path);

		alloc_from(usual);
		error_set("%s", ret ? error_text() : "");
		arena_release(&arena);
		if (ret)
			return ret;
	}
	if (!total->nr_added)
		return fail("none of the %zu inputs adds anything, for the reasons above",
			    total->inputs->paths.count);
	return 0;
}

int output_add_up(struct output *output, const struct output_format *format, const char *binary,
		  const struct inputs *inputs, const char *path)
{
	struct total total = {
		.model = output, .format = format, .binary = binary, .inputs = inputs
	};
	int ret;

	if (binary && access(binary, F_OK))
		return fail(
			"cannot read %s: %m; for several inputs, --binary must be the file itself",
			binary);
	if (destination_open(&output->writer, path))
		return FAILED;
	output->sums = sums_create();
	ret = add_all(&total);
	if (!ret)
		format->write_sums(&output->writer, sums_list(output->sums));
	return destination_close(&output->writer, ret);
}
