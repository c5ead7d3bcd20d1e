// SPDX-License-Identifier: GPL-2.0
#include "cmd.h"
#include "output/output.h"

#define ANY_ID (~0ULL)

static const struct output_format *const formats[] = { &summary_format, &calls_format,
						       &events_format, &ranges_format };

static int print_source(const struct capture *capture, const struct trace_source *source,
			const struct output_format *output)
{
	struct consumer *consumer = output->begin(source, &capture->code);
	struct decode_job job = { capture, .threads = capture->threads };
	struct strings losses;

	list_append(&job.sources, (struct census){ source });
	if (decode(&job, consumer))
		return FAILED;
	if (output->end)
		output->end(consumer);
	fflush(stdout);
	losses = decode_losses(&job);
	list_for_each(loss, &losses)
		note("%s", *loss);
	return 0;
}

static int find_format(const char *name, const struct output_format **output)
{
	struct strings names = {};

	for (size_t i = 0; i < ARRAY_SIZE(formats); i++) {
		*output = formats[i];
		if (!name || same(name, formats[i]->name))
			return 0;
		list_append(&names, formats[i]->name);
	}
	return bad_usage("there is no format '%s'; use %s", name, join(&names, ", ", " or "));
}

static int load(const struct arguments *arguments, struct capture *capture)
{
	const char *tid = arguments->flag[FLAG_TID];
	struct numbers thread = {};
	int ret;

	if (tid && parse_number(tid, 0, ~0U, list_add(&thread)))
		return fail_in(BAD_USAGE, "--tid");
	ret = capture_read(arguments->operands[0], capture);
	list_for_each(image, &arguments->images)
		ret = ret ?: space_add_image(&capture->shared, *image);
	code_index(&capture->code);
	if (ret || !tid)
		return ret;

	capture->threads = thread;
	list_for_each(source, &capture->sources)
		if (!(source_register(source, "TRCCONFIGR", CONFIGR_CID) & CONFIGR_CID))
			return fail("%s has no thread IDs; trace with --context-id",
				    source_title(source));
	return 0;
}

static int run(struct arguments *arguments)
{
	const char *id_text = arguments->flag[FLAG_ID];
	const struct output_format *output;
	struct strings others = {};
	struct capture capture;
	u64 id = ANY_ID;
	int ret;

	if (id_text && parse_number(id_text, 0, 0x7f, &id))
		return fail_in(BAD_USAGE, "--id");
	ret = find_format(arguments->flag[FLAG_FORMAT], &output) ?: load(arguments, &capture);
	if (ret)
		return ret;

	list_for_each(source, &capture.sources) {
		if (id != ANY_ID && id != source_trace_id(source))
			list_append(&others, format("0x%x", source_trace_id(source)));
		else if (print_source(&capture, source, output))
			return FAILED;
	}
	if (others.count == capture.sources.count)
		return fail("the capture has no trace ID 0x%llx; it has %s", id,
			    join(&others, ", ", " and "));
	return 0;
}

const struct command decode_command = {
	.name = "decode",
	.usage = "[--format NAME] [--id ID] DIR",
	.summary = "Decode a capture, on any machine",
	.examples = "  etmctl decode run1\n"
		    "  etmctl decode --format calls run1 | less\n"
		    "  etmctl decode --format ranges --id 0x10 run1\n",
	.flags = BIT(FLAG_FORMAT) | BIT(FLAG_ID) | BIT(FLAG_TID) | BIT(FLAG_IMAGE),
	.operands = ONE_OPERAND,
	.run = run,
};
