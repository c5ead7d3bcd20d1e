// SPDX-License-Identifier: GPL-2.0
/* Lists the devices in sysfs, links them, and takes the lock. */
#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>

#include "driver.h"
#include "family.h"

#define RUN_DIR	      "/run/etmctl"
#define LOCK_TRIES    100
#define LOCK_RETRY_US 20000

static enum node_kind kind_of(const char *dir)
{
	if (family_in(dir))
		return NODE_SOURCE;
	return attr_exists(dir, "enable_sink") ? NODE_SINK : NODE_OTHER;
}

static int by_cpu(const void *a, const void *b)
{
	return (int)(*(struct unit *const *)a)->cpu - (int)(*(struct unit *const *)b)->cpu;
}

static void add_unit(struct board *board, struct node *node)
{
	const struct unit_family *family = family_in(node->dir);
	struct unit *unit = alloc(sizeof(*unit));
	u64 cpu;

	if (attr_read_number(node->dir, "cpu", &cpu)) {
		note("skipping %s: %s", node->name, error_text());
		return;
	}
	*unit = (struct unit){
		.node = node,
		.dir = node->dir,
		.cpu = cpu,
		.driver = attr_exists(node->dir, "regs") ? &etmx_driver : family->mainline,
		.family = family,
	};
	list_append(&board->units, unit);
}

void board_scan(struct board *board)
{
	const char *devices = sys_path(DEVICES_DIR);
	struct strings names = attr_links(devices);

	*board = (struct board){};
	list_for_each(name, &names) {
		struct node *node = alloc(sizeof(*node));

		node->name = *name;
		node->dir = format("%s/%s", devices, *name);
		node->kind = kind_of(node->dir);
		list_append(&board->nodes, node);
		if (node->kind == NODE_SOURCE)
			add_unit(board, node);
	}
	if (board->units.count)
		qsort(board->units.at, board->units.count, sizeof(struct unit *), by_cpu);
}

int board_open(struct board *board)
{
	board_scan(board);
	return board->units.count ? 0 : fail("%s", why_no_units());
}

const char *run_path(const char *name)
{
	return format(RUN_DIR "/%s", name);
}

/* Held until etmctl exits, and shared with a process that it forks. */
static int lock_board(void)
{
	static bool is_locked;
	int fd;

	if (is_locked)
		return 0;
	mkdir(RUN_DIR, 0700);
	fd = open(RUN_DIR, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
	if (fd < 0)
		return fail("cannot lock " RUN_DIR ": %m");

	for (int i = 0; i < LOCK_TRIES; i++) {
		is_locked = !flock(fd, LOCK_EX | LOCK_NB);
		if (is_locked)
			return 0;
		usleep(LOCK_RETRY_US);
	}
	close(fd);
	return fail("another etmctl is changing the trace units; wait for it, or end it");
}

int board_open_to_change(struct board *board)
{
	if (board_open(board))
		return FAILED;
	if (access(format("%s/enable_source", board->units.at[0]->dir), W_OK))
		return fail("no permission to control the trace units; run etmctl as root");
	return lock_board();
}

static void link_node(const struct board *board, struct node *node)
{
	struct strings ports = find_files(format("%s/connections/out:*", node->dir));

	list_for_each(port, &ports)
		list_for_each(other, &board->nodes)
			if (same_file(*port, (*other)->dir))
				list_append(&node->outputs, *other);

	/* Before Linux 5.8 there is no way to see the wiring. */
	if (node->kind == NODE_SOURCE && !attr_exists(node->dir, "connections"))
		list_for_each(other, &board->nodes)
			if (is_sink(*other) && !(is_buffer(*other) && (*other)->type->is_per_cpu))
				list_append(&node->outputs, *other);
}

static void link_own_sinks(const struct board *board, const struct sink_type *type)
{
	list_for_each(unit, &board->units) {
		struct node *sink = board_node(board, format("%s%u", type->name, (*unit)->cpu));

		if (sink)
			list_append(&(*unit)->node->outputs, sink);
	}
}

void board_link(struct board *board, const struct sink_type *const *types)
{
	list_for_each(node, &board->nodes)
		for (size_t i = 0; types[i] && is_sink(*node) && !(*node)->type; i++)
			if (strstr((*node)->name, types[i]->name))
				(*node)->type = types[i];
	list_for_each(node, &board->nodes)
		link_node(board, *node);
	for (; *types; types++)
		if ((*types)->is_per_cpu)
			link_own_sinks(board, *types);
}

struct node *board_node(const struct board *board, const char *name)
{
	list_for_each(node, &board->nodes)
		if (same((*node)->name, name))
			return *node;
	return NULL;
}

struct unit *board_unit(const struct board *board, u64 cpu)
{
	list_for_each(unit, &board->units)
		if ((*unit)->cpu == cpu)
			return *unit;
	return NULL;
}

struct numbers units_cpus(const struct units *units)
{
	struct numbers cpus = {};

	list_for_each(unit, units)
		list_append(&cpus, (*unit)->cpu);
	return cpus;
}
