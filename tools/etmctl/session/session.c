// SPDX-License-Identifier: GPL-2.0
/* Chooses sinks, and starts, finds and stops runs. */
#include "sysfs-sink.h"

/* Each CPU may have a sink of its own, so the name of their kind stands for them all. */
static const char *sink_name_for(const struct unit *unit, const char *name)
{
	for (const struct sink_type *const *type = sink_types; name && *type; type++)
		if ((*type)->is_per_cpu && same(name, (*type)->name))
			return format("%s%u", name, unit->cpu);
	return name;
}

static bool suits(const struct node *sink, const struct sink_choice *choice)
{
	const struct sink_ops *ops = sink->type->ops;

	if (choice->outlasts_reset)
		return ops->outlasts_reset && ops->outlasts_reset(sink);
	return !ops->needs_program || choice->may_stream;
}

static int choose_sink(const struct unit *unit, const struct sink_choice *choice,
		       struct node **chosen)
{
	struct nodes sinks = node_sinks(unit->node), buffers = {};
	const char *name = sink_name_for(unit, choice->name);

	*chosen = NULL;
	list_for_each(sink, &sinks) {
		const struct sink_type *type = (*sink)->type;

		if (!type || !suits(*sink, choice))
			continue;
		list_append(&buffers, *sink);
		if (name ? same((*sink)->name, name) :
			   !*chosen || type->preference > (*chosen)->type->preference)
			*chosen = *sink;
	}
	if (choice->outlasts_reset && !*chosen && !why_no_buffer(unit))
		return fail(
			"%s would lose its trace in the reboot; that takes an ETF, an ETB, or an ETR with reserved memory",
			name ?: "each of its sinks");
	if (!buffers.count)
		return fail(
			"%s",
			why_no_buffer(unit) ?:
				"its only sink is a TRBE, which needs a program to stay and drive it; use 'etmctl record'");
	if (!*chosen)
		return fail("it cannot reach an on-chip sink called %s; it reaches %s", name,
			    nodes_join(&buffers, ", "));
	return 0;
}

/* Reading a sink empties it, and activating one can divert another run's trace. */
int check_nothing_traces(const struct board *board)
{
	list_for_each(unit, &board->units)
		if (unit_is_tracing(*unit))
			return fail("CPU %u is already tracing; run 'etmctl stop' first",
				    (*unit)->cpu);
	return 0;
}

int session_plan(struct board *board, const char *cpus, const struct sink_choice *choice,
		 struct session *session)
{
	struct units units;
	int ret = board_open_to_change(board) ?: choose_units(board, cpus, USABLE_UNITS, &units);

	if (ret)
		return ret;
	board_link(board, sink_types);
	if (check_nothing_traces(board))
		return FAILED;

	*session = (struct session){};
	list_for_each(unit, &units) {
		struct traced_cpu *cpu = list_add(session);

		cpu->unit = *unit;
		if (choose_sink(*unit, choice, &cpu->sink))
			return fail_on(*unit, FAILED);
		if (choice->buffer_size && sink_ops_of(cpu)->fixed_size)
			return fail("%s has a fixed size; leave out --buffer-size",
				    cpu->sink->name);
	}
	return 0;
}

static int start_cpu(struct traced_cpu *cpu, const struct sink_choice *choice,
		     struct change *change)
{
	cpu->restores = attr_number_or(cpu->unit->dir, "stats/restores", 0);
	cpu->power_losses = attr_number_or(cpu->unit->dir, "stats/power_losses", 0);
	cpu->streams = choice->is_whole;
	cpu->compresses = choice->compresses;
	if (!is_buffer(cpu->sink))
		return sysfs_sink_start(cpu, choice, change);
	return sink_ops_of(cpu)->start(cpu, choice, change);
}

int session_start(struct session *session, const struct sink_choice *choice, bool may_skip,
		  struct change *change)
{
	struct session started = {};
	struct strings skipped = {};

	list_for_each(cpu, session) {
		if (!start_cpu(cpu, choice, change))
			list_append(&started, *cpu);
		else if (may_skip)
			list_append(&skipped, error_text());
		else
			return FAILED;
	}
	if (!started.count)
		return FAILED;

	list_for_each(reason, &skipped)
		note("skipping %s", *reason);
	*session = started;
	return 0;
}

static const char *counts_path(const struct unit *unit)
{
	return run_path(format("counts%u", unit->cpu));
}

void session_remember(const struct session *session)
{
	list_for_each(cpu, session) {
		FILE *file __close_file = fopen(counts_path(cpu->unit), "we");

		if (file)
			fprintf(file, "restores=%llu\npower_losses=%llu\n", cpu->restores,
				cpu->power_losses);
	}
}

void session_forget(const struct session *session)
{
	list_for_each(cpu, session)
		unlink(counts_path(cpu->unit));
}

static int take_count(void *context, const char *section, const char *key, const char *value)
{
	struct traced_cpu *cpu = context;

	return parse_number(value ?: "", 0,
			    attr_number_or(cpu->unit->dir, format("stats/%s", key), 0),
			    same(key, "restores") ? &cpu->restores : &cpu->power_losses);
}

static int add_found(struct session *session, struct unit *unit)
{
	struct traced_cpu *cpu;

	if (unit_identify(unit))
		return fail_on(unit, FAILED);
	cpu = list_add(session);
	cpu->unit = unit;
	cpu->sink = node_running_sink(unit->node);
	/* Such a sink may be activated, but no run from sysfs goes to it. */
	if (cpu->sink && is_buffer(cpu->sink) && sink_ops_of(cpu)->needs_program)
		cpu->sink = NULL;
	/* A run that was started by hand counts from when the driver was loaded. */
	if (read_ini(counts_path(unit), take_count, cpu)) {
		cpu->restores = 0;
		cpu->power_losses = 0;
	}
	return 0;
}

int session_find(const struct board *board, struct session *session)
{
	*session = (struct session){};
	list_for_each(unit, &board->units)
		if (unit_is_tracing(*unit) && add_found(session, *unit))
			return FAILED;
	return 0;
}

void session_add_ended(const struct board *board, struct session *session)
{
	list_for_each(unit, &board->units) {
		if (unit_is_tracing(*unit) || access(counts_path(*unit), F_OK) ||
		    !node_running_sink((*unit)->node))
			continue;
		if (add_found(session, *unit))
			note("%s", error_text());
		else
			note("CPU %u: its run had already ended; some kernels end it when the CPU goes offline",
			     (*unit)->cpu);
	}
}

u64 power_downs_survived(const struct traced_cpu *cpu)
{
	return attr_number_or(cpu->unit->dir, "stats/restores", cpu->restores) - cpu->restores;
}

/* A run that sysfs began may lead to a port, or to no sink that can be told. */
void session_stop(const struct session *session)
{
	list_for_each(cpu, session)
		if (cpu->sink && is_buffer(cpu->sink))
			sink_ops_of(cpu)->stop(cpu);
		else
			sysfs_sink_stop(cpu);
}

void session_close(const struct session *session)
{
	list_for_each(cpu, session)
		if (sink_ops_of(cpu)->close)
			sink_ops_of(cpu)->close(cpu);
}
