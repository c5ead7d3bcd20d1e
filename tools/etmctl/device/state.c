// SPDX-License-Identifier: GPL-2.0
/* Gathers the state to save, and remembers the options that `set` was given. */
#include "state.h"

#define REQUESTS_FILE "requests"

const char *boot_id(void)
{
	return attr_read("/proc/sys/kernel/random", "boot_id") ?: "unknown";
}

struct cpu_state cpu_state_of(const struct unit *unit, const struct etmx_image *image)
{
	struct cpu_state cpu = {
		.cpu = unit->cpu,
		.family = &unit_families[unit->caps.has.family],
		.image = *image,
	};

	memcpy(cpu.idr, unit->caps.idr, sizeof(cpu.idr));
	return cpu;
}

static bool mentions(const struct state *state, unsigned int cpu)
{
	list_for_each(each, &state->cpus)
		if (each->cpu == cpu)
			return true;
	return false;
}

void remember_requests(const struct state *news)
{
	const char *path = run_path(REQUESTS_FILE);
	struct state old, all = { .boot_id = "this one" };

	if (!state_read(path, &old))
		list_for_each(cpu, &old.cpus)
			if (!mentions(news, cpu->cpu))
				list_append(&all.cpus, *cpu);
	list_for_each(cpu, &news->cpus)
		if (request_has_filters(&cpu->request))
			list_append(&all.cpus, *cpu);

	if (!all.cpus.count)
		unlink(path);
	else if (state_write(path, &all, false))
		note("%s; a saved state will not outlast a reboot", error_text());
}

/* The words are stale once anything else has changed the registers. */
struct request recall_request(const struct unit *unit, const struct etmx_image *image)
{
	struct state known;

	if (!state_read(run_path(REQUESTS_FILE), &known))
		list_for_each(cpu, &known.cpus)
			if (cpu->cpu == unit->cpu && !memcmp(&cpu->image, image, sizeof(*image)))
				return cpu->request;
	return (struct request){};
}

static int gather_cpu(const struct unit *unit, struct cpu_state *cpu)
{
	struct etmx_image image;
	const struct node *sink;

	if (unit_read_image(unit, &image))
		return FAILED;
	*cpu = cpu_state_of(unit, &image);
	cpu->request = recall_request(unit, &image);
	if (!unit_is_tracing(unit))
		return 0;

	sink = node_running_sink(unit->node);
	if (!sink)
		return fail(
			"it is tracing, but no sink on its path is activated; activate its sink again");
	cpu->sink = sink->name;
	return 0;
}

int state_gather(const struct board *board, struct state *state)
{
	struct units units;

	*state = (struct state){ .boot_id = boot_id() };
	if (choose_units(board, NULL, ANY_UNITS, &units))
		return FAILED;
	list_for_each(unit, &units)
		if (gather_cpu(*unit, list_add(&state->cpus)))
			return fail_on(*unit, FAILED);

	list_for_each(node, &board->nodes) {
		const char *dir = (*node)->dir;

		if (is_sink(*node))
			list_append(&state->sinks,
				    (struct sink_state){
					    .name = (*node)->name,
					    .activated = attr_number_or(dir, "enable_sink", 0),
					    .buffer_size =
						    is_buffer(*node) &&
								    (*node)->type->has_size_file ?
							    attr_number_or(dir, "buffer_size", 0) :
							    0 });
	}
	return 0;
}

int state_gather_live(const struct board *board, struct state *state)
{
	list_for_each(cpu, &state->cpus) {
		const struct unit *unit = board_unit(board, cpu->cpu);

		if (!cpu->sink)
			continue;
		if (attr_number_or(unit->dir, "pending", 0))
			note("CPU %u: saving its pending configuration, which will begin afresh",
			     cpu->cpu);
		else if (!unit->driver->has_run_state && request_is_stateful(&cpu->request))
			note("CPU %u: saving a trigger's progress needs the coresight-etmx driver",
			     cpu->cpu);
		else if (unit_read_live(unit, &cpu->image, &cpu->live))
			return fail_on(unit, FAILED);
	}
	return 0;
}
