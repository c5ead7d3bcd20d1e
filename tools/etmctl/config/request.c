// SPDX-License-Identifier: GPL-2.0
/* Checks each option's value, and keeps the options in the order given. */
#include "etm4/arch/regs.h"
#include "request.h"
#include "util/blank.h"

/* Returns its place among the bar-separated @choices, from 1, or 0. */
static unsigned int find_word(const char *word, const char *choices)
{
	char *rest = copy(choices);

	for (unsigned int place = 1; rest; place++)
		if (!strcasecmp(word, strsep(&rest, "|")))
			return place;
	return 0;
}

static int parse_strobe(const struct trace_option *option, struct setting *setting)
{
	char *period = copy(setting->text);
	const char *window = trim(strsep(&period, ":"));

	if (!period)
		return bad_usage("write it as WINDOW:PERIOD, like 5000:100");
	return parse_number(window, option->least, option->most, &setting->number) ?:
		       parse_number(trim(period), option->least, option->most, &setting->period);
}

static int parse_sync(const struct trace_option *option, struct setting *setting)
{
	if (parse_size(setting->text, 0, option->most, &setting->number))
		return BAD_USAGE;
	if (setting->number &&
	    (setting->number < BIT(SYNCPR_MIN) || (setting->number & (setting->number - 1))))
		return bad_usage("use a power of two from 256 to 1M, or 0");
	return 0;
}

const char *tidy_location(const char *text)
{
	char *file = copy(text), *tidy = alloc(strlen(text) + 1), *end = tidy;
	char *points = strsep(&file, "@");

	while (points) {
		char sign = points[strcspn(points, "+-")];

		end = stpcpy(end, trim(strsep(&points, "+-")));
		*end++ = sign;
	}
	return file ? format("%s@%s", tidy, unquote(trim(file))) : tidy;
}

static int parse_value(const struct trace_option *option, struct setting *setting)
{
	bool is_switch = option->kind == TAKES_NOTHING || option->kind == TAKES_OPTIONAL_NUMBER;
	const char *text = setting->text;

	if (setting->off)
		return text ? bad_usage("it takes no value") : 0;
	if (is_switch && (!text || find_word(text, "yes|on|true|no|off|false"))) {
		setting->off = text && find_word(text, "no|off|false");
		setting->text = NULL;
		return 0;
	}
	if (!text || !*text)
		return bad_usage("it needs a value: %s", option->value ?: "yes or no");

	switch (option->kind) {
	case TAKES_NOTHING:
		setting->off = same(text, "0");
		setting->text = NULL;
		return find_word(text, "0|1") ? 0 : bad_usage("it takes yes or no, not '%s'", text);
	case TAKES_NUMBER:
	case TAKES_OPTIONAL_NUMBER:
		return parse_number(text, option->least, option->most, &setting->number);
	case TAKES_SIZE:
		return parse_sync(option, setting);
	case TAKES_WORD:
		setting->number = find_word(text, option->value);
		return setting->number ? 0 :
					 bad_usage("it takes %s, not '%s'", option->value, text);
	case TAKES_STROBE:
		return parse_strobe(option, setting);
	default:
		setting->text = tidy_location(text);
		return 0;
	}
}

static bool is_repeatable(enum option_id id)
{
	return trace_options[id].kind == TAKES_POINT || trace_options[id].kind == TAKES_SPAN;
}

int request_add(struct request *request, const char *name, const char *value)
{
	struct setting setting = { .text = value ? copy(value) : NULL };
	struct strings names = {};

	setting.id = option_find(name, &setting.off);
	if (setting.id == NR_OPTIONS) {
		option_names(&names);
		return bad_usage("there is no option '%s'%s", name, suggest(name, &names, ""));
	}
	if (parse_value(&trace_options[setting.id], &setting))
		return fail_in(BAD_USAGE, format("--%s", name));

	request_for_each(earlier, request, setting.id) {
		if (earlier->off == setting.off && same(earlier->text ?: "", setting.text ?: "") &&
		    setting.id != OPT_AFTER)
			return 0;
		if (!is_repeatable(setting.id))
			return bad_usage("--%s is given twice, differently; keep one",
					 trace_options[setting.id].name);
	}
	list_append(request, setting);
	return 0;
}

static bool is_level(enum option_id id)
{
	return id == OPT_USER || id == OPT_KERNEL;
}

static bool overrides(const struct request *request, enum option_id id)
{
	list_for_each(setting, request)
		if (setting->id == id || (is_level(id) && is_level(setting->id) && !setting->off))
			return true;
	return false;
}

struct request request_over(const struct request *base, const struct request *request)
{
	struct request merged = {};

	list_for_each(setting, base)
		if (!setting->off && !overrides(request, setting->id))
			list_append(&merged, *setting);
	list_for_each(setting, request)
		if (!setting->off)
			list_append(&merged, *setting);
	return merged;
}

struct setting *request_next(const struct request *request, enum option_id id,
			     const struct setting *previous)
{
	for (size_t i = previous ? previous - request->at + 1 : 0; i < request->count; i++)
		if (request->at[i].id == id)
			return &request->at[i];
	return NULL;
}

const struct setting *request_find(const struct request *request, enum option_id id)
{
	return request_next(request, id, NULL);
}

size_t request_count(const struct request *request, enum option_id id)
{
	size_t count = 0;

	request_for_each(setting, request, id)
		count++;
	return count;
}

int request_check(const struct request *request)
{
	bool function = request_find(request, OPT_FUNCTION);
	bool start = request_find(request, OPT_START), stop = request_find(request, OPT_STOP);

	if (request_find(request, OPT_NTH) && !function)
		return bad_usage("--nth counts the calls of a function; name it with --function");
	if (function && (start || stop))
		return bad_usage(
			"--function cannot go with --start or --stop: a unit has one start/stop switch; use --after or --range");
	if (request_find(request, OPT_ONCE) && !function && !stop)
		return bad_usage("--once needs something that ends; add --function or --stop");
	if (request_find(request, OPT_STARTED) && !start)
		return bad_usage("--started only matters with --start; leave it out");
	return 0;
}

bool request_has_filters(const struct request *request)
{
	list_for_each(setting, request)
		if (setting->id >= FIRST_FILTER_OPTION)
			return true;
	return false;
}

bool request_is_stateful(const struct request *request)
{
	return request_find(request, OPT_START) || request_find(request, OPT_STOP) ||
	       request_find(request, OPT_FUNCTION) || request_find(request, OPT_AFTER);
}

const char *setting_text(const struct setting *setting)
{
	const char *name = trace_options[setting->id].name;

	return setting->text ? format("--%s %s", name, setting->text) : format("--%s", name);
}

const char *request_text(const struct request *request)
{
	struct strings choices = {};

	list_for_each(setting, request)
		list_append(&choices, setting_text(setting));
	return join(&choices, " ", " ");
}
