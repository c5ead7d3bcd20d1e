// SPDX-License-Identifier: GPL-2.0
/* The saved state file. Documentation/power.rst describes it. */
#include <fcntl.h>

#include "config/script.h"
#include "state.h"

#define LIVE_PREFIX "live_"

static void write_cpu(FILE *file, const struct cpu_state *cpu)
{
	fprintf(file, "\n[cpu %u]\n", cpu->cpu);
	for (unsigned int n = 0; n < STATE_IDRS; n++)
		fprintf(file, "trcidr%u = 0x%x\n", n, cpu->idr[n]);
	list_for_each(setting, &cpu->request)
		fprintf(file, "option = %s\n", escape(setting_words(setting) + 2, ";#\\"));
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
	char *draft = format("%s.XXXXXX", path);
	int fd = mkostemp(draft, O_CLOEXEC), ret = 0;
	FILE *file = fd < 0 ? NULL : fdopen(fd, "w");

	if (!file)
		return fail("cannot write %s: %m", path);
	write_state(file, state);
	if (fflush(file) || (durable && fsync(fd)))
		ret = fail("cannot write %s: %m", path);
	ret = finish_file(file, path) ?: ret;
	if (!ret && rename(draft, path))
		ret = fail("cannot write %s: %m", path);
	if (ret)
		unlink(draft);
	return ret;
}

struct reader {
	struct state *state;
	const char *section;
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

static int take_cpu_line(struct cpu_state *cpu, const char *key, const char *value)
{
	enum etmx_reg reg = etmx_reg_by_name(key);
	u64 n, number;

	if (reg != ETMX_NR_REGS)
		return parse_number(value, 0, ~0ULL, &cpu->image.reg[reg]);
	if (!strncasecmp(key, LIVE_PREFIX, strlen(LIVE_PREFIX)))
		return take_live(cpu, key + strlen(LIVE_PREFIX), value);

	if (!strcasecmp(key, "option")) {
		char *rest = copy(unescape(value));
		const char *name = strsep(&rest, " ");

		return request_add(&cpu->request, name, rest);
	}
	if (!strcasecmp(key, "tracing_into")) {
		cpu->sink = copy(value);
		return 0;
	}
	if (strncasecmp(key, "trcidr", 6) != 0 || parse_number(key + 6, 0, STATE_IDRS - 1, &n))
		return fail("there is no register called '%s'", key);
	if (parse_number(value, 0, ~0U, &number))
		return FAILED;
	cpu->idr[n] = number;
	return 0;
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
	else if (parse_number(value, 1, STATE_VERSION, &reader->version))
		return fail("this state has format %s; use a newer etmctl", value);
	return 0;
}

static int begin_cpu(struct state *state, const char *number)
{
	u64 cpu;

	if (parse_number(number, 0, ~0U, &cpu))
		return FAILED;
	list_for_each(earlier, &state->cpus)
		if (earlier->cpu == cpu)
			return fail("CPU %llu appears twice", cpu);
	list_add(&state->cpus)->cpu = cpu;
	return 0;
}

static int begin_sink(struct state *state, const char *name)
{
	list_for_each(earlier, &state->sinks)
		if (same(earlier->name, name))
			return fail("sink %s appears twice; keep one", name);
	list_add(&state->sinks)->name = name;
	return 0;
}

static int take_line(void *context, const char *section, const char *key, const char *value)
{
	struct reader *reader = context;
	struct state *state = reader->state;
	bool is_new = !same(section, reader->section);
	u64 count;

	if (is_new)
		reader->section = copy(section);
	if (value && !strcasecmp(section, "etmctl state"))
		return take_header_line(reader, key, value);
	if (!reader->version)
		return fail("this is not a file that 'etmctl save' wrote");
	if (!value)
		return fail("expected NAME = VALUE");

	if (!strncasecmp(section, "cpu ", 4)) {
		if (is_new && begin_cpu(state, section + 4))
			return FAILED;
		return take_cpu_line(&state->cpus.at[state->cpus.count - 1], key, value);
	}
	if (!strncasecmp(section, "sink ", 5)) {
		if (is_new && begin_sink(state, reader->section + 5))
			return FAILED;
		return take_sink_line(&state->sinks.at[state->sinks.count - 1], key, value);
	}
	if (strcasecmp(section, "end") != 0)
		return fail("there is no section [%s] in this format", section);
	reader->ended = !parse_number(value, state->cpus.count, state->cpus.count, &count);
	return reader->ended ? 0 : fail("the file has %zu CPUs, not %s", state->cpus.count, value);
}

int state_read(const char *path, struct state *state)
{
	struct reader reader = { state, "" };

	*state = (struct state){ .boot_id = "" };
	if (read_ini(path, take_line, &reader))
		return FAILED;
	return reader.ended ? 0 : fail("%s is cut short: it has no [end]; save it again", path);
}
