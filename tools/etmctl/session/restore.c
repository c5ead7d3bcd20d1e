// SPDX-License-Identifier: GPL-2.0
/* Puts a saved state back, once all of it is known to fit this board and this boot. */
#include <ctype.h>

#include "commands.h"
#include "config/back-end.h"
#include "config/compile.h"
#include "resolve.h"

#define SET_AGAIN "; configure it again with 'etmctl set'"

static const char *in_capitals(const char *text)
{
	char *capitals = copy(text);

	for (char *c = capitals; *c; c++)
		*c = (char)toupper((u8)*c);
	return capitals;
}

static int check_hardware(struct unit *unit, const struct cpu_state *cpu)
{
	struct etmx_problem problem;

	if (unit_identify(unit))
		return FAILED;
	if (cpu->family != unit->family)
		return fail("the state is from different hardware: its unit was no %s" SET_AGAIN,
			    unit->family->architecture(&unit->caps));
	for (unsigned int n = 0; n < CAPABILITY_IDRS; n++)
		if (cpu->idr[n] != unit->caps.idr[n])
			return fail(
				"the state is from different hardware: %s was 0x%x there, and is 0x%x here" SET_AGAIN,
				in_capitals(id_register_name(unit->family, n)), cpu->idr[n],
				unit->caps.idr[n]);
	for (enum etmx_reg reg = 0; reg < ETMX_NR_REGS; reg++)
		if (cpu->image.reg[reg] && reg != TRCSYNCPR &&
		    etmx_check_fields(&unit->caps, reg, cpu->image.reg[reg], &problem))
			return fail("%s: %s", etmx_reg_name(reg).text, problem.text);
	if (cpu->live.count && !unit->driver->has_run_state)
		return fail(
			"restoring a trigger's progress needs the coresight-etmx driver; load that");
	return 0;
}

/* A range over the whole of the kernel's half means the same in every boot. */
static bool holds_kernel_address(const struct etmx_caps *caps, const struct etmx_image *image,
				 const struct etmx_resources *used)
{
	const struct back_end *back_end = back_end_of(caps);

	for (unsigned int n = 0; n < ETMX_MAX_ADDRESSES; n++) {
		u64 address = image->reg[back_end->addresses + n];

		if ((used->of[ETMX_ADDRESS] & BIT(n)) && address >= caps->kernel_start &&
		    !back_end->is_edge(caps, address))
			return true;
	}
	return false;
}

/* Thread IDs and the kernel's addresses change at reboot, and programs get rebuilt. */
static int carry_across_boot(const struct unit *unit, struct cpu_state *cpu, struct scope *scope)
{
	struct etmx_resources used;

	etmx_find_used(&unit->caps, &cpu->image, &used);
	if (used.of[ETMX_CONTEXT_ID] || used.of[ETMX_VMID])
		return fail(
			"the state names a thread or virtual machine of an earlier boot" SET_AGAIN);
	if (!cpu->request.count)
		return holds_kernel_address(&unit->caps, &cpu->image, &used) ?
			       fail("the state holds kernel addresses of an earlier boot, and not their names" SET_AGAIN) :
			       0;

	if (request_locate(&cpu->request, &unit->caps, scope))
		return FAILED;
	list_for_each(setting, &cpu->request)
		if (setting->location.raw_kernel_address)
			return fail("%s is a kernel address of an earlier boot" SET_AGAIN,
				    setting_text(setting));
	etmx_default_image(&unit->caps, &cpu->image);
	return compile(&cpu->request, &unit->caps, 0, &cpu->image);
}

static int check_cpu(const struct board *board, struct cpu_state *cpu, struct scope *new_boot)
{
	struct unit *unit = board_unit(board, cpu->cpu);

	if (!unit)
		return fail(
			"the state is from different hardware: it has CPU %u, which has no trace unit here",
			cpu->cpu);
	if (check_hardware(unit, cpu) || (new_boot && carry_across_boot(unit, cpu, new_boot)) ||
	    unit_adapt_image(unit, &cpu->image))
		return fail_on(unit, FAILED);
	if (cpu->sink && !node_path(unit->node, board_node(board, cpu->sink)).count)
		return fail(
			"the state is from different hardware, or a sink's driver is not loaded: CPU %u cannot reach %s",
			cpu->cpu, cpu->sink);
	return 0;
}

/* As the board spells it. */
static const char *sink_name(const struct board *board, const char *name)
{
	list_for_each(node, &board->nodes)
		if (name && !strcasecmp((*node)->name, name))
			return (*node)->name;
	return name;
}

static int check_state(const struct board *board, struct state *state)
{
	bool new_boot = strcasecmp(state->boot_id, boot_id()) != 0;
	struct scope scope = {};

	list_for_each(cpu, &state->cpus) {
		cpu->sink = sink_name(board, cpu->sink);
		if (check_cpu(board, cpu, new_boot ? &scope : NULL))
			return FAILED;
	}
	list_for_each(sink, &state->sinks) {
		sink->name = sink_name(board, sink->name);
		if (!board_node(board, sink->name))
			return fail(
				"the state is from different hardware, or a sink's driver is not loaded: there is no %s here",
				sink->name);
	}
	return check_nothing_traces(board);
}

static int apply_sinks(const struct board *board, const struct state *state, struct change *change)
{
	list_for_each(sink, &state->sinks) {
		const char *dir = board_node(board, sink->name)->dir;

		if (change_file(change, dir, "enable_sink", sink->activated ? "1" : "0") ||
		    (sink->buffer_size &&
		     change_file(change, dir, "buffer_size", format("0x%llx", sink->buffer_size))))
			return FAILED;
	}
	return 0;
}

static int apply(const struct board *board, const struct state *state, struct change *change,
		 struct session *session)
{
	static const struct sink_choice as_it_is = { .keep_size = true };

	list_for_each(cpu, &state->cpus) {
		struct unit *unit = board_unit(board, cpu->cpu);

		if (change_image(change, unit, &cpu->image, true))
			return FAILED;
		if (unit_write_live(unit, &cpu->live))
			return fail_on(unit, FAILED);
		if (cpu->sink)
			list_append(session,
				    (struct traced_cpu){ .unit = unit,
							 .sink = board_node(board, cpu->sink) });
	}
	if (apply_sinks(board, state, change))
		return FAILED;
	/* Starting activates sinks as it needs them, so they are put back as saved after it. */
	if (session->count && session_start(session, &as_it_is, false, change))
		return FAILED;
	return apply_sinks(board, state, change);
}

int state_restore(const struct board *board, struct state *state)
{
	struct session session = {};
	struct change change;

	if (check_state(board, state))
		return FAILED;
	change_begin(&change);
	if (change_finish(&change, apply(board, state, &change, &session)))
		return FAILED;
	remember_requests(state);
	session_remember(&session);
	return 0;
}
