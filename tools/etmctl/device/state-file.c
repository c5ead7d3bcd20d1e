// SPDX-License-Identifier: GPL-2.0
/* The saved state file. Documentation/power.rst describes it. */
#include <fcntl.h>

#include "config/line.h"
#include "config/script.h"
#include "state.h"
#include "util/blank.h"
#include "util/ini-line.h"

#define LIVE_PREFIX "live_"

static void write_cpu(FILE *file, const struct cpu_state *cpu)
{
	fprintf(file, "\n[cpu %u]\n", cpu->cpu);
	for (unsigned int n = 0; n < CAPABILITY_IDRS && id_register_name(cpu->family, n); n++)
		fprintf(file, "%s = 0x%x\n", id_register_name(cpu->family, n), cpu->idr[n]);
	list_for_each(setting, &cpu->request)
		fprintf(file, "option = %s\n", escape(setting_text(setting) + 2, ";#\\"));
	for (enum etmx_reg reg = 0; reg < ETMX_NR_REGS; reg++)
		if (cpu->image.reg[reg])
			fprintf(file, "%s = 0x%llx\n", reg_file_name(reg), cpu->image.reg[reg]);
	if (cpu->sink)
		fprintf(file, "tracing_into = %s\n", cpu->sink);
	list_for_each(live, &cpu->live)
		fprintf(file, LIVE_PREFIX "%s = 0x%llx\n", etmx_live_name(live->reg).text,
			live->value);
}

static void write_state(FILE *file, const struct state *state)
{
	fprintf(file, "[etmctl state]\nversion = %d\nboot_id = %s\n", STATE_VERSION,
		state->boot_id);
	list_for_each(cpu, &state->cpus)
		write_cpu(file, cpu);
	list_for_each(sink, &state->sinks) {
		fprintf(file, "\n[sink %s]\nactivated = %llu\n", sink->name, sink->activated);
		if (sink->buffer_size)
			fprintf(file, "buffer_size = 0x%llx\n", sink->buffer_size);
	}
	fprintf(file, "\n[end]\ncpus = %zu\n", state->cpus.count);
}

int state_write(const char *path, const struct state *state, bool durable)
{
	char *temporary = format("%s.XXXXXX", path);
	int fd, ret = 0;
	FILE *file;

	if (refuse_sink_device(path))
		return FAILED;
	fd = mkostemp(temporary, O_CLOEXEC);
	file = fd < 0 ? NULL : fdopen(fd, "w");
	if (!file)
		return fail("cannot write %s: %m", path);
	write_state(file, state);
	if (fflush(file) || (durable && fsync(fd)))
		ret = fail("cannot write %s: %m", path);
	ret = finish_file(file, path) ?: ret;
	if (!ret && rename(temporary, path))
		ret = fail("cannot write %s: %m", path);
	if (ret)
		unlink(temporary);
	return ret;
}

struct reader {
	struct state *state;
	/* Those of this section so far. */
	struct strings keys;
	u64 version;
	bool ended;
};

static int take_live(struct cpu_state *cpu, const char *name, const char *value)
{
	for (enum etmx_reg reg = 0; reg < ETMX_NR_REGS; reg++) {
		u32 bits = etmx_bank_of(reg)->live;

		if (bits && !strcasecmp(name, etmx_live_name(reg).text)) {
			struct live_value *live = list_add(&cpu->live);

			live->reg = reg;
			return parse_number(value, 0, etmx_get(bits, bits), &live->value);
		}
	}
	return fail("there is no live state called '%s'", name);
}

/* These tell which family the rest is for. */
static int take_id_register(struct cpu_state *cpu, const char *key, const char *value)
{
	for (size_t i = 0; i < ARRAY_SIZE(unit_families); i++) {
		for (unsigned int n = 0; n < CAPABILITY_IDRS; n++) {
			u64 number;

			if (strcasecmp(key, id_register_name(&unit_families[i], n) ?: "=") != 0)
				continue;
			if (parse_number(value, 0, ~0U, &number))
				return FAILED;
			cpu->family = &unit_families[i];
			cpu->idr[n] = number;
			return 0;
		}
	}
	return fail("there is no register called '%s'", key);
}

static int take_cpu_line(struct cpu_state *cpu, const char *key, const char *value)
{
	enum etmx_reg reg = etmx_reg_by_name(key);

	if (reg != ETMX_NR_REGS)
		return parse_number(value, 0, ~0ULL, &cpu->image.reg[reg]);
	if (!strncasecmp(key, LIVE_PREFIX, strlen(LIVE_PREFIX)))
		return take_live(cpu, key + strlen(LIVE_PREFIX), value);

	if (!strcasecmp(key, "option")) {
		struct option_line option = option_line_split(value);

		option.value = option.value ? unescape(option.value) : NULL;
		return request_add_line(&cpu->request, option);
	}
	if (!strcasecmp(key, "tracing_into")) {
		cpu->sink = copy(value);
		return 0;
	}
	return take_id_register(cpu, key, value);
}

static int take_sink_line(struct sink_state *sink, const char *key, const char *value)
{
	if (!strcasecmp(key, "activated"))
		return parse_number(value, 0, 1, &sink->activated);
	if (!strcasecmp(key, "buffer_size"))
		return parse_size(value, 1, ~0U, &sink->buffer_size);
	return fail("a sink has no '%s'", key);
}

static int take_header_line(struct reader *reader, const char *key, const char *value)
{
	if (!strcasecmp(key, "boot_id"))
		reader->state->boot_id = copy(value);
	else if (strcasecmp(key, "version") != 0)
		return fail("the header has no '%s'", key);
	else if (parse_number(value, 1, ~0U, &reader->version))
		return FAILED;
	else if (reader->version > STATE_VERSION)
		return fail("this state has format %s; use a newer etmctl", value);
	return 0;
}

static int begin_cpu(struct state *state, const char *number)
{
	u64 cpu;

	if (parse_number(number, 0, ~0U, &cpu))
		return fail(
			"'%s' in the heading above is not a CPU's number; write it like [cpu 0]",
			number);
	list_for_each(earlier, &state->cpus)
		if (earlier->cpu == cpu)
			return fail("CPU %llu appears twice; keep one", cpu);
	list_append(&state->cpus, (struct cpu_state){ .cpu = cpu, .family = unit_families });
	return 0;
}

static int begin_sink(struct state *state, const char *name)
{
	list_for_each(earlier, &state->sinks)
		if (!strcasecmp(earlier->name, name))
			return fail("sink %s appears twice; keep one", name);
	list_add(&state->sinks)->name = copy(name);
	return 0;
}

/* What follows @word in a heading such as [cpu 0], [cpu0] or [CPU_0]; NULL if it is another. */
static const char *after_word(const char *section, const char *word)
{
	if (strncasecmp(section, word, strlen(word)) != 0)
		return NULL;
	section += strlen(word);
	section += strspn(section, "_");
	return section + blank_span(section);
}

static void note_if_repeated(struct reader *reader, const struct ini_line *line)
{
	if (line->begins_section)
		reader->keys = (struct strings){};
	if (!strcasecmp(line->key, "option"))
		return;
	list_for_each(key, &reader->keys) {
		if (!strcasecmp(*key, line->key)) {
			note("%s:%u: '%s' overrides an earlier line under [%s]; remove one",
			     line->file, line->number, line->text, line->section);
			return;
		}
	}
	list_append(&reader->keys, copy(line->key));
}

static int take_end_line(struct reader *reader, const char *value)
{
	size_t found = reader->state->cpus.count;
	u64 count;

	if (parse_number(value, 0, ~0U, &count))
		return FAILED;
	if (count != found)
		return fail("the file has %zu CPUs, not %s; if that is meant, write cpus = %zu",
			    found, value, found);
	reader->ended = true;
	return 0;
}

static int take_line(void *context, const struct ini_line *line)
{
	const char *section = line->section, *key = line->key, *value = line->value;
	const char *cpu = after_word(section, "cpu"), *sink = after_word(section, "sink");
	struct reader *reader = context;
	struct state *state = reader->state;

	note_if_repeated(reader, line);
	if (value && !strcasecmp(after_word(section, "etmctl") ?: "", "state"))
		return take_header_line(reader, key, value);
	if (!reader->version)
		return fail(
			"this is not a file that 'etmctl save' wrote; those begin with [etmctl state] and a version");
	if (!value)
		return fail("'%s' has no value; write NAME = VALUE", line->text);

	if (cpu) {
		if (line->begins_section && begin_cpu(state, cpu))
			return FAILED;
		return take_cpu_line(&state->cpus.at[state->cpus.count - 1], key, value);
	}
	if (sink && *sink) {
		if (line->begins_section && begin_sink(state, sink))
			return FAILED;
		return take_sink_line(&state->sinks.at[state->sinks.count - 1], key, value);
	}
	if (strcasecmp(section, "end") != 0)
		return fail(
			"there is no section [%s] in this format; it has [cpu N], [sink NAME] and [end]",
			section);
	return take_end_line(reader, value);
}

/* The families share some names, and the lines that tell them apart may have come later. */
static void give_live_to_family(struct cpu_state *cpu)
{
	list_for_each(live, &cpu->live)
		for (enum etmx_reg reg = 0; reg < ETMX_NR_REGS; reg++)
			if (&unit_families[etmx_family_with(reg)] == cpu->family &&
			    etmx_bank_of(reg)->live &&
			    same(etmx_live_name(reg).text, etmx_live_name(live->reg).text))
				live->reg = reg;
}

int state_read(const char *path, struct state *state)
{
	FILE *file = open_text(path);
	struct reader reader = { .state = state };

	*state = (struct state){ .boot_id = "" };
	if (!file || read_ini_lines(file, path, take_line, &reader))
		return FAILED;
	if (!reader.ended)
		return fail("%s is cut short: it has no [end]; save it again", path);

	list_for_each(cpu, &state->cpus) {
		give_live_to_family(cpu);
		cpu->request = request_over(&(struct request){}, &cpu->request);
		if (request_check(&cpu->request))
			return fail_in(FAILED, format("%s: [cpu %u]", path, cpu->cpu));
	}
	return 0;
}
