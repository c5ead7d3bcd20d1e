// SPDX-License-Identifier: GPL-2.0
/* `etmctl list`: prints the units and their paths, as text, JSON or a graph. */
#include "cmd.h"
#include "config/back-end.h"
#include "output/json.h"
#include "session/sink.h"

static const struct {
	const char *key;
	enum etmx_resource resource;
} resources[] = {
	{ "address_comparators", ETMX_ADDRESS },
	{ "counters", ETMX_COUNTER },
	{ "sequencer_states", ETMX_STATE },
	{ "single_shots", ETMX_SINGLE_SHOT },
	{ "selectors", ETMX_SELECTOR },
	{ "events", ETMX_EVENT },
	{ "context_id_comparators", ETMX_CONTEXT_ID },
	{ "vmid_comparators", ETMX_VMID },
};

static unsigned int how_many(const struct unit *unit, enum etmx_resource resource)
{
	return __builtin_popcount(unit->caps.has.of[resource]);
}

static const char *core_name(const struct unit *unit)
{
	static const struct {
		unsigned int part;
		const char *name;
	} cores[] = { { 0x95d, "Cortex-A53" }, { 0x95e, "Cortex-A57" },	 { 0x95a, "Cortex-A72" },
		      { 0x959, "Cortex-A73" }, { 0x9da, "Cortex-A35" },	 { 0xd05, "Cortex-A55" },
		      { 0xd0a, "Cortex-A75" }, { 0xd0c, "Neoverse N1" }, { 0xd0d, "Cortex-A77" },
		      { 0xd41, "Cortex-A78" }, { 0x955, "Cortex-A5" },	 { 0x956, "Cortex-A7" },
		      { 0x921, "Cortex-A8" },  { 0x950, "Cortex-A9" },	 { 0x95f, "Cortex-A15" } };
	const unsigned int by_arm = 0xb000;
	u64 id = management_register(unit, "pidr1") << 8 | management_register(unit, "pidr0");

	for (size_t i = 0; i < ARRAY_SIZE(cores); i++)
		if (id == (by_arm | cores[i].part))
			return cores[i].name;
	return "unknown core";
}

static struct strings features(const struct unit *unit)
{
	struct strings names = {};

	for (enum option_id id = 0; id < NR_OPTIONS; id++)
		if (has_feature(&unit->caps, id))
			list_append(&names, trace_options[id].name);
	return names;
}

static void print_unit(const struct unit *unit)
{
	struct strings counts = {}, names = features(unit);
	struct nodes sinks = node_sinks(unit->node);

	printf("CPU %u: %s, %s, %s, driver %s\n", unit->cpu, unit->node->name, core_name(unit),
	       unit->family->architecture(&unit->caps), unit->driver->name);
	for (size_t i = 0; i < ARRAY_SIZE(resources); i++) {
		unsigned int count = how_many(unit, resources[i].resource);

		if (count)
			list_append(&counts, format("%u %s%s", count,
						    etmx_resource_name(resources[i].resource),
						    count == 1 ? "" : "s"));
	}
	printf("  resources: %s\n  features: %s\n", join(&counts, ", ", ", "),
	       join(&names, ", ", ", "));
	list_for_each(sink, &sinks) {
		struct nodes path = node_path(unit->node, *sink);

		printf("  path: %s%s\n", nodes_join(&path, " -> "),
		       is_buffer(*sink) ? "" : " (off chip)");
	}
	if (why_no_buffer(unit))
		printf("  warning: %s\n", why_no_buffer(unit));
}

static void add_unit(json_object *object, const struct unit *unit)
{
	struct nodes sinks = node_sinks(unit->node);
	struct strings names = features(unit);
	json_object *counts, *paths;

	json_number(object, "cpu", unit->cpu);
	json_text(object, "device", unit->node->name);
	json_text(object, "core", core_name(unit));
	json_text(object, "architecture", unit->family->architecture(&unit->caps));
	json_text(object, "driver", unit->driver->name);
	json_texts(object, "features", &names);
	counts = json_child(object, "resources", json_object_new_object());
	for (size_t i = 0; i < ARRAY_SIZE(resources); i++)
		json_number(counts, resources[i].key, how_many(unit, resources[i].resource));

	paths = json_child(object, "sinks", json_object_new_array());
	list_for_each(sink, &sinks) {
		json_object *entry = json_child(paths, NULL, json_object_new_object());
		struct nodes path = node_path(unit->node, *sink);
		struct strings hops = {};

		list_for_each(hop, &path)
			list_append(&hops, (*hop)->name);
		json_text(entry, "name", (*sink)->name);
		json_flag(entry, "on_chip", is_buffer(*sink));
		json_texts(entry, "path", &hops);
	}
}

static void print_graph(const struct board *board)
{
	puts("digraph coresight {\n\trankdir=LR;");
	list_for_each(node, &board->nodes) {
		const char *name = escape((*node)->name, "\"\\");

		printf("\t\"%s\" [shape=%s];\n", name, is_sink(*node) ? "cylinder" : "box");
		list_for_each(next, &(*node)->outputs)
			printf("\t\"%s\" -> \"%s\";\n", name, escape((*next)->name, "\"\\"));
	}
	puts("}");
}

static int run(struct arguments *arguments)
{
	struct board board;
	struct units units;
	int ret;

	if (arguments->flag[FLAG_JSON] && arguments->flag[FLAG_DOT])
		return bad_usage("choose --json or --dot, not both");
	ret = board_open(&board) ?:
		      choose_units(&board, arguments->flag[FLAG_CPUS], ANY_UNITS, &units);
	if (ret)
		return ret;
	board_link(&board, sink_types);

	if (arguments->flag[FLAG_DOT]) {
		print_graph(&board);
	} else if (arguments->flag[FLAG_JSON]) {
		json_object *cpus = json_object_new_array();

		list_for_each(unit, &units)
			add_unit(json_child(cpus, NULL, json_object_new_object()), *unit);
		json_print_cpus(cpus);
	} else {
		list_for_each(unit, &units)
			print_unit(*unit);
	}
	return 0;
}

const struct command list_command = {
	.name = "list",
	.usage = "[-C CPUS] [--json|--dot]",
	.summary = "List the trace units, their resources and their paths to each sink",
	.examples = "  etmctl list\n"
		    "  etmctl list --dot | dot -Tsvg > board.svg\n",
	.flags = BIT(FLAG_CPUS) | BIT(FLAG_JSON) | BIT(FLAG_DOT),
	.run = run,
};
