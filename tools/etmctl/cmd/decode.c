// SPDX-License-Identifier: GPL-2.0
#include <sys/stat.h>

#include "cmd.h"
#include "output/output.h"
#include "output/select.h"

#define MAX_LAST 1000000

/* It is listed from the bytes, and not from events. */
static const struct output_format packets_format = { "packets" };

static const struct output_format *const formats[] = {
	&summary_format, &calls_format,	 &instructions_format, &packets_format, &perfetto_format,
	&ctf_format,	 &dinero_format, &folded_format,       &autofdo_format, &bolt_format,
	&lcov_format,	 &events_format, &ranges_format,
};

struct order {
	const struct output_format *format;
	struct selection selection;
	u64 last;
	/* NULL for standard output. */
	const char *path;
};

static int find_format(const struct arguments *arguments, const struct output_format **format)
{
	const char *name = arguments->flag[FLAG_FORMAT];
	struct strings names = {};

	if (arguments->flag[FLAG_LAST]) {
		*format = &last_format;
		return name ? bad_usage("--last has a layout of its own; leave out --format") : 0;
	}
	for (size_t i = 0; i < ARRAY_SIZE(formats); i++) {
		*format = formats[i];
		if (!name || same(name, formats[i]->name))
			return 0;
		list_append(&names, formats[i]->name);
	}
	return bad_usage("there is no format '%s'; use %s", name, join(&names, ", ", " or "));
}

static int parse_flag(const char *text, const char *name, u64 least, u64 most, u64 *number)
{
	*number = ANY;
	return text && parse_number(text, least, most, number) ? fail_in(BAD_USAGE, name) : 0;
}

static int parse_selection(const char *const *flag, struct selection *selection)
{
	if (flag[FLAG_CPU] && parse_cpus(flag[FLAG_CPU], &selection->cpus))
		return fail_in(BAD_USAGE, "--cpu");
	if (parse_flag(flag[FLAG_ID], "--id", 0, 0x7f, &selection->id) ||
	    parse_flag(flag[FLAG_PID], "--pid", 0, ~0U, &selection->pid))
		return BAD_USAGE;
	return parse_flag(flag[FLAG_TID], "--tid", 0, ~0U, &selection->tid);
}

static int parse_order(const struct arguments *arguments, struct order *order)
{
	const char *const *flag = arguments->flag;
	int ret;

	*order = (struct order){};
	if (flag[FLAG_OUTPUT] && !same(flag[FLAG_OUTPUT], "-"))
		order->path = flag[FLAG_OUTPUT];
	ret = find_format(arguments, &order->format) ?: parse_selection(flag, &order->selection);
	ret = ret ?: parse_flag(flag[FLAG_LAST], "--last", 1, MAX_LAST, &order->last);
	if (ret)
		return ret;

	if (order->format->metadata && !order->path)
		return bad_usage("%s is a folder; name it with -o", order->format->name);
	if (order->format->binary_use == NEEDS_BINARY && !flag[FLAG_BINARY])
		return bad_usage("a profile is for one program; name it with --binary");
	if (order->format->binary_use == TAKES_NO_BINARY && flag[FLAG_BINARY])
		return bad_usage("--binary is for the formats autofdo, bolt and lcov");
	return 0;
}

static int load(const struct arguments *arguments, struct capture *capture)
{
	const char *core = arguments->flag[FLAG_CORE];
	int ret;

	if (core)
		return dump_read(arguments->operands[0], core, &arguments->images, capture);
	ret = capture_read(arguments->operands[0], capture);
	list_for_each(image, &arguments->images)
		ret = ret ?: space_add_image(&capture->shared, *image);
	return ret;
}

/* Not a pipe, since a pager may have the terminal. */
static bool is_file(int fd)
{
	struct stat status;

	return !fstat(fd, &status) && S_ISREG(status.st_mode);
}

static int prepare(const struct arguments *arguments, const struct order *order,
		   struct output *output)
{
	const char *binary = arguments->flag[FLAG_BINARY];
	struct decode_job *job = &output->job;

	if (select_trace(&order->selection, job) ||
	    (binary && find_binary(output->capture, binary, &output->binary)))
		return FAILED;
	list_for_each(census, &job->sources)
		output->has_times |= order->format->is_timeline && source_has_times(census->source);
	job->in_time_order = output->has_times;
	job->shows_progress = isatty(STDERR_FILENO) &&
			      (order->path || order->format->is_report || is_file(STDOUT_FILENO));
	output->last = order->last;
	return 0;
}

static void gather_losses(struct output *output)
{
	const struct capture *capture = output->capture;
	struct strings losses = decode_losses(&output->job);

	if (capture->cut_short)
		list_append(&output->losses,
			    format("the capture was cut short: %s", capture->cut_short));
	list_for_each(warning, &capture->warnings)
		list_append(&output->losses, *warning);
	list_for_each(loss, &losses)
		list_append(&output->losses, *loss);
}

/* Scripts go through every trace ID with these formats, and some CPUs are idle. */
static bool may_be_empty(const struct order *order)
{
	return order->selection.id != ANY &&
	       (order->format == &ranges_format || order->format == &events_format);
}

static int write_packets(const struct selection *selection, struct output *output)
{
	const char *reason;

	/* The other formats keep to the recorded command even when nobody asks. */
	if (selection->pid == ANY && selection->tid == ANY)
		output->job.threads.count = 0;
	if (list_packets(&output->job, stdout))
		return FAILED;
	gather_losses(output);
	reason = why_no_trace(&output->job);
	return reason ? fail("%s", reason) : 0;
}

static int write_output(const struct order *order, struct output *output)
{
	struct consumer *consumer;
	const char *reason;

	if (order->format == &packets_format)
		return write_packets(&order->selection, output);
	consumer = order->format->begin(output);
	if (!consumer || decode(&output->job, consumer))
		return FAILED;
	gather_losses(output);
	reason = why_nothing_ran(&order->selection, &output->job);
	if (reason && !may_be_empty(order))
		return fail("%s", reason);
	if (reason)
		list_append(&output->notes, reason);
	return order->format->end ? order->format->end(consumer) : 0;
}

static int deliver(const struct order *order, struct output *output)
{
	const char *metadata = order->format->metadata;

	if (metadata) {
		if (destination_open_folder(order->path))
			return FAILED;
		return destination_close_folder(order->path, metadata, write_output(order, output));
	}
	if (order->path && destination_open(order->path))
		return FAILED;
	return destination_close(write_output(order, output));
}

static int run(struct arguments *arguments)
{
	struct output *output = alloc(sizeof(*output));
	struct capture *capture = alloc(sizeof(*capture));
	const char *const *flag = arguments->flag;
	struct order order;
	int ret;

	output->capture = capture;
	output->job.capture = capture;
	ret = decode_parse_flags(&output->job, flag[FLAG_DECODER], flag[FLAG_JOBS]);
	ret = ret ?: parse_order(arguments, &order);
	ret = ret ?: load(arguments, capture);
	ret = ret ?: prepare(arguments, &order, output);
	ret = ret ?: deliver(&order, output);

	list_for_each(loss, &output->losses)
		note("%s", *loss);
	list_for_each(text, &output->notes)
		if (!ret)
			note("%s", *text);
	return ret;
}

const struct command decode_command = {
	.name = "decode",
	.usage = "[--format NAME | --last N] [-o PATH] DIR",
	.summary = "Decode a capture, on any machine",
	.examples =
		"  etmctl decode run1\n"
		"  etmctl decode --format calls run1 | less\n"
		"  etmctl decode --format perfetto -o run1.json run1\n"
		"  etmctl decode --format autofdo --binary ./prog -o prog.txt run1\n"
		"  etmctl decode --last 20 crash1\n"
		"\nFormats: summary, calls, instructions, packets, perfetto, ctf, dinero, folded,\n"
		"autofdo, bolt, lcov, events and ranges.\n",
	.flags = BIT(FLAG_FORMAT) | BIT(FLAG_OUTPUT) | BIT(FLAG_ID) | BIT(FLAG_TID) |
		 BIT(FLAG_IMAGE) | BIT(FLAG_CPU) | BIT(FLAG_PID) | BIT(FLAG_LAST) |
		 BIT(FLAG_BINARY) | BIT(FLAG_CORE) | BIT(FLAG_DECODER) | BIT(FLAG_JOBS),
	.operands = ONE_OPERAND,
	.run = run,
};
