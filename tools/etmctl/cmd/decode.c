// SPDX-License-Identifier: GPL-2.0
/* `etmctl decode`: its arguments. */
#include "cmd.h"
#include "code/demangle.h"
#include "output/output.h"

#define MAX_LAST	1000000
#define DEFAULT_TOP	10
#define DEFAULT_SLOWEST 3

/* The flags that only some formats take. */
static const struct {
	enum flag flag;
	const char *formats[8];
} format_flags[] = {
	{ .flag = FLAG_BINARY, .formats = { "autofdo", "bolt", "lcov" } },
	{ .flag = FLAG_PLT,
	  .formats = { "summary", "calls", "instructions", "perfetto", "pftrace", "ctf",
		       "folded" } },
	{ .flag = FLAG_INLINES,
	  .formats = { "summary", "calls", "instructions", "perfetto", "pftrace", "ctf",
		       "folded" } },
	{ .flag = FLAG_TOP, .formats = { "summary", "latency" } },
	{ .flag = FLAG_FUNCTION, .formats = { "latency" } },
	{ .flag = FLAG_JSON, .formats = { "latency" } },
	{ .flag = FLAG_NO_TIMES, .formats = { "summary" } },
	{ .flag = FLAG_DURATIONS, .formats = { "calls" } },
	{ .flag = FLAG_WITHIN, .formats = { "calls" } },
	{ .flag = FLAG_WEIGHT, .formats = { "folded" } },
	{ .flag = FLAG_FROM, .formats = { "calls", "perfetto", "pftrace", "ctf", "folded" } },
	{ .flag = FLAG_TO, .formats = { "calls", "perfetto", "pftrace", "ctf", "folded" } },
	{ .flag = FLAG_SEEK, .formats = { "calls", "perfetto", "pftrace", "ctf", "folded" } },
	{ .flag = FLAG_MIN_DURATION, .formats = { "calls", "perfetto", "pftrace", "ctf" } },
	{ .flag = FLAG_DEPTH, .formats = { "calls", "perfetto", "pftrace", "ctf", "folded" } },
};

static int parse_flag(const char *text, const char *name, u64 least, u64 most, u64 *number)
{
	*number = ANY;
	return text && parse_number(text, least, most, number) ? fail_in(BAD_USAGE, name) : 0;
}

int parse_selection(const char *const *flag, struct selection *selection)
{
	if (flag[FLAG_CPU] && parse_cpus(flag[FLAG_CPU], &selection->cpus))
		return fail_in(BAD_USAGE, "--cpu");
	if (parse_flag(flag[FLAG_ID], "--id", 0, 0x7f, &selection->id) ||
	    parse_flag(flag[FLAG_PID], "--pid", 0, ~0U, &selection->pid))
		return BAD_USAGE;
	return parse_flag(flag[FLAG_TID], "--tid", 0, ~0U, &selection->tid);
}

struct view view_from(const char *const *flag)
{
	return (struct view){
		.demangle = flag[FLAG_NO_DEMANGLE] ? NULL : demangle,
		.is_name_of = is_name_of,
		.shows_stubs = flag[FLAG_PLT],
		.shows_inlines = flag[FLAG_INLINES],
	};
}

static int parse_decoder(const char *const *flag, struct decode_job *job)
{
	const char *name = flag[FLAG_DECODER] ?: "auto";
	u64 jobs = 0;

	if (flag[FLAG_JOBS] && parse_number(flag[FLAG_JOBS], 1, MAX_JOBS, &jobs))
		return fail_in(BAD_USAGE, "--jobs");
	job->jobs = jobs;
	job->decoder = decoder_named(name);
	if (!job->decoder && !same(name, "auto"))
		return bad_usage("there is no decoder '%s'; use auto, native or opencsd", name);
	return 0;
}

static int parse_format(const char *const *flag, const struct output_format **format)
{
	if (!flag[FLAG_LAST])
		return find_format(flag[FLAG_FORMAT], format);
	*format = &last_format;
	return flag[FLAG_FORMAT] ? bad_usage("--last has a layout of its own; leave out --format") :
				   0;
}

static int check_flag(const struct output_format *format, enum flag flag, const char *const *takers)
{
	struct strings names = {};

	for (; *takers; takers++) {
		if (same(*takers, format->name))
			return 0;
		list_append(&names, *takers);
	}
	return bad_usage("--%s is for the format%s %s", flag_name(flag), names.count > 1 ? "s" : "",
			 join(&names, ", ", " and "));
}

static int check_format(const struct output_format *format, const char *const *flag,
			const char *path)
{
	if (format->metadata && !path)
		return bad_usage("%s is a folder; name it with -o", format->name);
	if (format->needs_binary && !flag[FLAG_BINARY])
		return bad_usage("a profile is for one program; name it with --binary");
	if (format == &latency_format && !flag[FLAG_FUNCTION])
		return bad_usage("latency is of one function's calls; name it with --function");
	if (flag[FLAG_CALL] && (format->write_all || flag[FLAG_SEEK]))
		return bad_usage(
			"calls are found by decoding from the beginning, so --call goes with neither packets nor --seek");
	for (size_t i = 0; i < ARRAY_SIZE(format_flags); i++)
		if (flag[format_flags[i].flag] &&
		    check_flag(format, format_flags[i].flag, format_flags[i].formats))
			return BAD_USAGE;
	return 0;
}

static int parse_weight(const char *name, enum weight *weight)
{
	static const char *const names[] = {
		[BY_INSTRUCTIONS] = "instructions",
		[BY_TIME] = "time",
		[BY_CYCLES] = "cycles",
	};

	for (*weight = 0; *weight < ARRAY_SIZE(names); ++*weight)
		if (!name || same(name, names[*weight]))
			return 0;
	return bad_usage("there is no weight '%s'; use instructions, time or cycles", name);
}

static int parse_layout(const char *const *flag, struct output *output)
{
	struct format_options *options = &output->options;

	output->analysis.functions.view = view_from(flag);
	*options = (struct format_options){
		.top = flag[FLAG_FUNCTION] ? DEFAULT_SLOWEST : DEFAULT_TOP,
		.function = flag[FLAG_FUNCTION],
		.is_json = flag[FLAG_JSON],
		.omits_times = flag[FLAG_NO_TIMES],
		.shows_durations = flag[FLAG_DURATIONS],
		.within = flag[FLAG_WITHIN],
	};
	if (flag[FLAG_TOP] && parse_flag(flag[FLAG_TOP], "--top", 1, ~0U, &options->top))
		return BAD_USAGE;
	return parse_flag(flag[FLAG_LAST], "--last", 1, MAX_LAST, &options->last) ?:
		       parse_weight(flag[FLAG_WEIGHT], &options->weight);
}

static int parse_excerpt(const char *const *flag, struct excerpt *excerpt)
{
	if (parse_moment(flag[FLAG_FROM], &excerpt->from))
		return fail_in(BAD_USAGE, "--from");
	if (parse_moment(flag[FLAG_TO], &excerpt->to))
		return fail_in(BAD_USAGE, "--to");
	excerpt->seeks = flag[FLAG_SEEK];
	if (excerpt->seeks && !excerpt_has_bounds(excerpt))
		return bad_usage("--seek needs a time to go to; add --from or --to");
	if (flag[FLAG_MIN_DURATION] && parse_time(flag[FLAG_MIN_DURATION], &excerpt->min_duration))
		return fail_in(BAD_USAGE, "--min-duration");
	return flag[FLAG_DEPTH] ? parse_flag(flag[FLAG_DEPTH], "--depth", 1, ~0U, &excerpt->depth) :
				  0;
}

/* A C++ name has colons of its own. */
int parse_call(const char *text, struct chosen_call *call)
{
	const char *colon = strrchr(text, ':');

	if (!colon || colon == text || parse_number(colon + 1, 1, ~0ULL, &call->number))
		return bad_usage(
			"--call takes a function and a number from 1, as in parse:12, not '%s'",
			text);
	call->function = format("%.*s", (int)(colon - text), text);
	return 0;
}

static int parse_one_call(const struct strings *calls, struct chosen_call *call)
{
	if (calls->count > 1)
		return bad_usage("decode takes one --call; 'etmctl diff' compares two");
	return calls->count ? parse_call(calls->at[0], call) : 0;
}

struct loader {
	struct inputs inputs;
	const struct arguments *arguments;
};

int load_capture(const struct arguments *arguments, const char *path, struct capture *capture)
{
	const char *const *flag = arguments->flag;
	struct strings files = arguments->code_files;
	int ret;

	if (flag[FLAG_CORE] && !is_perf_data(path)) {
		ret = dump_read(path, flag[FLAG_CORE], &files, capture);
		files.count = 0;
	} else {
		ret = capture_read(path, capture);
		if (!ret && flag[FLAG_CORE])
			note("%s names its own trace units, so --core is not used", path);
	}
	return ret ?: capture_supply(capture, &files, flag[FLAG_SYMFS], flag[FLAG_BINARY]);
}

static int load(const struct inputs *self, const char *path, struct capture *capture)
{
	return load_capture(((const struct loader *)self)->arguments, path, capture);
}

static int list_inputs(const struct output_format *format, struct loader *loader)
{
	struct strings *paths = &loader->inputs.paths;

	for (char *const *operand = loader->arguments->operands; *operand; operand++)
		list_append(paths, *operand);
	if (paths->count > 1 && !format->write_sums)
		return bad_usage(
			"unexpected '%s': only the formats autofdo, bolt, lcov and folded add up several inputs",
			paths->at[1]);
	return 0;
}

static int run(struct arguments *arguments)
{
	struct output *output = alloc(sizeof(*output));
	struct capture *capture = alloc(sizeof(*capture));
	const char *const *flag = arguments->flag;
	const char *path = same(flag[FLAG_OUTPUT] ?: "-", "-") ? NULL : flag[FLAG_OUTPUT];
	struct loader loader = { .inputs.load = load, .arguments = arguments };
	const struct output_format *format = NULL;
	int ret;

	ret = parse_decoder(flag, &output->job) ?: parse_format(flag, &format);
	ret = ret ?: parse_selection(flag, &output->selection);
	ret = ret ?: parse_layout(flag, output);
	ret = ret ?: parse_excerpt(flag, &output->excerpt);
	ret = ret ?: parse_one_call(&arguments->calls, &output->call);
	ret = ret ?: check_format(format, flag, path);
	ret = ret ?: list_inputs(format, &loader);
	if (ret)
		return ret;
	if (loader.inputs.paths.count > 1)
		return output_add_up(output, format, flag[FLAG_BINARY], &loader.inputs, path);
	output->capture = capture;
	return load(&loader.inputs, arguments->operands[0], capture) ?:
		       output_run(output, format, flag[FLAG_BINARY], path);
}

const struct command decode_command = {
	.name = "decode",
	.usage = "[--format NAME | --last N] [-o PATH] CAPTURE...",
	.summary = "Decode a capture or a perf.data, on any machine",
	.examples =
		"  etmctl decode run1\n"
		"  etmctl decode --format calls run1 | less\n"
		"  etmctl decode --format calls --durations --within parse run1\n"
		"  etmctl decode --format folded --weight time --symfs unstripped run1\n"
		"  etmctl decode --format perfetto -o run1.json run1\n"
		"  etmctl decode --format pftrace --from 1.5 --min-duration 10us -o run1.pftrace run1\n"
		"  etmctl decode --format autofdo --binary ./prog -o prog.txt run1\n"
		"  etmctl decode --format latency --function parse run1\n"
		"  etmctl decode --format calls --call parse:412 run1\n"
		"  etmctl decode --last 20 crash1\n"
		"  etmctl decode --format calls perf.data\n"
		"  etmctl decode --format bolt --binary ./prog -o prog.txt */perf.data\n"
		"\nFormats: summary, calls, instructions, packets, perfetto, pftrace, ctf, dinero,\n"
		"folded, autofdo, bolt, lcov, latency, events and ranges.\n",
	.flags = BIT(FLAG_FORMAT) | BIT(FLAG_OUTPUT) | BIT(FLAG_ID) | BIT(FLAG_TID) |
		 BIT(FLAG_CODE_FILE) | BIT(FLAG_CPU) | BIT(FLAG_PID) | BIT(FLAG_LAST) |
		 BIT(FLAG_BINARY) | BIT(FLAG_CORE) | BIT(FLAG_DECODER) | BIT(FLAG_JOBS) |
		 BIT(FLAG_SYMFS) | BIT(FLAG_NO_DEMANGLE) | BIT(FLAG_PLT) | BIT(FLAG_INLINES) |
		 BIT(FLAG_TOP) | BIT(FLAG_NO_TIMES) | BIT(FLAG_DURATIONS) | BIT(FLAG_WITHIN) |
		 BIT(FLAG_WEIGHT) | BIT(FLAG_FROM) | BIT(FLAG_TO) | BIT(FLAG_MIN_DURATION) |
		 BIT(FLAG_DEPTH) | BIT(FLAG_SEEK) | BIT(FLAG_FUNCTION) | BIT(FLAG_CALL) |
		 BIT(FLAG_JSON),
	.operands = SOME_OPERANDS,
	.run = run,
};
