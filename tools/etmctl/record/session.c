// SPDX-License-Identifier: GPL-2.0
#include "session.h"

#define KERNEL_BUFFER_SIZE  (1 << 20)
#define DEFAULT_BUFFER_SIZE (64 << 20)

static int choose_sink(const struct unit *unit, const struct sink_choice *choice,
		       struct node **chosen)
{
	struct nodes sinks = node_sinks(unit->node), buffers = {};
	/* Each CPU has a TRBE of its own, so one name stands for them all. */
	const char *name = choice->name && same(choice->name, "trbe") ?
				   format("trbe%u", unit->cpu) :
				   choice->name;

	*chosen = NULL;
	list_for_each(sink, &sinks) {
		if (!is_buffer(*sink) || ((*sink)->kind == NODE_TRBE && !choice->may_stream))
			continue;
		list_append(&buffers, *sink);
		if (name ? same((*sink)->name, name) : !*chosen || (*sink)->kind > (*chosen)->kind)
			*chosen = *sink;
	}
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

int session_plan(const struct board *board, const struct units *units,
		 const struct sink_choice *choice, struct session *session)
{
	if (check_nothing_traces(board))
		return FAILED;

	*session = (struct session){};
	list_for_each(unit, units) {
		struct traced_cpu *cpu = list_add(session);

		cpu->unit = *unit;
		if (choose_sink(*unit, choice, &cpu->sink))
			return fail_on(*unit, FAILED);
		if (choice->buffer_size && cpu->sink->kind < NODE_ETR)
			return fail("%s has a fixed size; leave out --buffer-size",
				    cpu->sink->name);
	}
	return 0;
}

/* The kernel takes the first activated sink on the way, so no other may be. */
static int activate_sink(const struct traced_cpu *cpu, struct change *change)
{
	struct nodes sinks = node_sinks(cpu->unit->node);

	list_for_each(sink, &sinks)
		if ((*sink)->kind != NODE_TRBE && change_file(change, (*sink)->dir, "enable_sink",
							      *sink == cpu->sink ? "1" : "0"))
			return FAILED;
	return 0;
}

static int size_buffer(const struct node *sink, u64 size, struct change *change)
{
	u64 page = getpagesize();

	return change_file(change, sink->dir, "buffer_size",
			   format("0x%llx", (size + page - 1) / page * page));
}

static int start_cpu(struct traced_cpu *cpu, const struct sink_choice *choice,
		     struct change *change)
{
	const struct node *sink = cpu->sink;
	u64 buffer_size = choice->buffer_size;
	size_t before;

	cpu->restores = attr_number_or(cpu->unit->dir, "stats/restores", 0);
	cpu->power_losses = attr_number_or(cpu->unit->dir, "stats/power_losses", 0);
	if (sink->kind == NODE_TRBE)
		return trbe_start(cpu, choice) ? fail_on(cpu->unit, FAILED) : 0;
	if (activate_sink(cpu, change) || (buffer_size && size_buffer(sink, buffer_size, change)))
		return FAILED;

	/* The kernel's own size holds milliseconds. Try for more, unless someone chose it. */
	before = change->count;
	if (!buffer_size && !choice->keep_size && sink->kind == NODE_ETR &&
	    !attr_number_or(sink->dir, "mgmt/ctl", 0) &&
	    attr_number_or(sink->dir, "buffer_size", 0) == KERNEL_BUFFER_SIZE) {
		for (u64 size = DEFAULT_BUFFER_SIZE; size > KERNEL_BUFFER_SIZE; size /= 4) {
			if (!size_buffer(sink, size, change) &&
			    !change_tracing(change, cpu->unit, true))
				return 0;
			change_undo(change, before);
		}
	}
	return change_tracing(change, cpu->unit, true);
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

/* The last source to leave a sink makes the kernel flush it. */
void session_stop(const struct session *session)
{
	list_for_each(cpu, session) {
		if (cpu->trbe)
			trbe_stop(cpu->trbe);
		else if (unit_set_tracing(cpu->unit, false))
			note("CPU %u: %s", cpu->unit->cpu, error_text());
	}
}

void session_close(const struct session *session)
{
	list_for_each(cpu, session)
		if (cpu->trbe)
			trbe_close(cpu->trbe);
}

/* The registers count 32-bit words. */
u64 fixed_sink_size(const struct node *sink)
{
	if (sink->kind >= NODE_ETR)
		return 0;
	return sizeof(u32) *
	       attr_number_or(sink->dir, "mgmt/rsz", attr_number_or(sink->dir, "mgmt/rdp", 0));
}
