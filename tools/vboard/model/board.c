// SPDX-License-Identifier: GPL-2.0
/* Which blocks each board has, and how they are wired. dts/ tells Linux the same. */
#include <string.h>

#include "control.h"
#include "etm.h"
#include "etm3.h"

#define ETF_SIZE (64 * 1024)
#define ETB_SIZE (32 * 1024)

/* Each block has one page, counted from BOARD_BASE. */
enum page {
	PAGE_FUNNEL,
	PAGE_ETF,
	PAGE_REPLICATOR,
	PAGE_ETR,
	PAGE_TPIU,
	PAGE_ETB,
	PAGE_CLUSTER_FUNNEL,
	PAGE_CLUSTER_ETF = PAGE_CLUSTER_FUNNEL + 2,
	PAGE_SINK_CTI = 0x0a,
	PAGE_ETM = 0x10,
	PAGE_CPU_CTI = 0x20,
	PAGE_CONTROL = 0xff,
};

static struct component *blocks[PAGE_CONTROL];
static struct unit *units[BOARD_MAX_CPUS];

static struct component *place(enum page page, struct component *block, struct component *to,
			       unsigned int port)
{
	block->out[0] = (struct atb_port){ to, port };
	blocks[page] = block;
	component_reset(block);
	return block;
}

static void place_etm(unsigned int cpu, const char *core, struct component *to, unsigned int port)
{
	units[cpu] = &etm_create(core, (struct atb_port){ to, port })->unit;
}

static struct component *place_replicator_etr_tpiu(void)
{
	struct component *etr = place(PAGE_ETR, etr_create(), NULL, 0);
	struct component *replicator = place(PAGE_REPLICATOR, replicator_create(), etr, 0);

	replicator->out[1].to = place(PAGE_TPIU, tpiu_create(), NULL, 0);
	return replicator;
}

static struct component *place_etf_and_beyond(void)
{
	return place(PAGE_ETF, etf_create(ETF_SIZE), place_replicator_etr_tpiu(), 0);
}

static void place_cluster(const char *core, unsigned int cpus, struct component *to)
{
	struct component *funnel = place(PAGE_FUNNEL, funnel_create(), to, 0);

	for (unsigned int cpu = 0; cpu < cpus; cpu++)
		place_etm(cpu, core, funnel, cpu);
}

static void place_a53_cluster(unsigned int cpus)
{
	struct component *cti = place(PAGE_SINK_CTI, cti_create(), NULL, 0);

	place_cluster("a53", cpus, place_etf_and_beyond());
	cti_connect_flush(cti, 0, blocks[PAGE_ETF]);
	cti_connect_flush(cti, 2, blocks[PAGE_ETR]);
	for (unsigned int cpu = 0; cpu < cpus; cpu++)
		units[cpu]->cti = place(PAGE_CPU_CTI + cpu, cti_create(), NULL, 0);
}

static void place_mixed_clusters(unsigned int cpus, struct component *to)
{
	static const char *const cores[] = { "a53", "a57", "minimal", "maximal" };
	struct component *funnel = place(PAGE_FUNNEL, funnel_create(), to, 0);

	for (unsigned int i = 0; i < 2; i++)
		place(PAGE_CLUSTER_FUNNEL + i, funnel_create(),
		      place(PAGE_CLUSTER_ETF + i, etf_create(ETF_SIZE), funnel, i), 0);
	for (unsigned int cpu = 0; cpu < cpus && cpu < COUNT_OF(cores); cpu++)
		place_etm(cpu, cores[cpu], blocks[PAGE_CLUSTER_FUNNEL + cpu / 2], cpu % 2);
}

static void place_ete_cluster(unsigned int cpus)
{
	place_cluster("ete", cpus, place_etf_and_beyond());
	for (unsigned int cpu = 0; cpu < cpus; cpu++) {
		board_etm(cpu)->has_system_registers = true;
		board_etm(cpu)->trbe = trbe_create(board_etm(cpu), cpu);
	}
}

static void place_quirky_cluster(unsigned int cpus)
{
	place_cluster("erratum", cpus, place_etf_and_beyond());
	for (unsigned int cpu = 0; cpu < cpus; cpu++) {
		board_etm(cpu)->has_system_registers = true;
		board_etm(cpu)->lacks_power_control = cpu % 2;
	}
}

static void place_armv7_cluster(const char *core, unsigned int cpus)
{
	struct component *etb = place(PAGE_ETB, etb_create(ETB_SIZE), NULL, 0);
	struct component *replicator = place(PAGE_REPLICATOR, replicator_create(), etb, 0);
	struct component *funnel = place(PAGE_FUNNEL, funnel_create(), replicator, 0);

	replicator->out[1].to = place(PAGE_ETR, etr_create(), NULL, 0);
	for (unsigned int cpu = 0; cpu < cpus; cpu++)
		units[cpu] = etm3_create(core, (struct atb_port){ funnel, cpu });
}

bool board_create(const char *name, unsigned int cpus)
{
	if (!strcmp(name, "a53") || !strcmp(name, "bare"))
		place_a53_cluster(cpus);
	else if (!strcmp(name, "ete") || !strcmp(name, "ete-etr") || !strcmp(name, "ete-n2"))
		place_ete_cluster(cpus);
	else if (!strcmp(name, "quirks"))
		place_quirky_cluster(cpus);
	else if (!strcmp(name, "etb"))
		place_cluster("a53", cpus, place(PAGE_ETB, etb_create(ETB_SIZE), NULL, 0));
	else if (!strcmp(name, "mixed"))
		place_mixed_clusters(cpus, place_replicator_etr_tpiu());
	else if (!strcmp(name, "a15") || !strcmp(name, "a7"))
		place_armv7_cluster(name, cpus);
	return board_unit(cpus - 1);
}

struct unit *board_unit(unsigned int cpu)
{
	return cpu < BOARD_MAX_CPUS ? units[cpu] : NULL;
}

void board_sleep(void)
{
	for (unsigned int page = 0; page < COUNT_OF(blocks); page++)
		if (blocks[page])
			component_reset(blocks[page]);
}

void board_reset(void)
{
	board_sleep();
	for (unsigned int cpu = 0; board_unit(cpu); cpu++)
		unit_reset(units[cpu]);
}

void board_flush_sources(void)
{
	for (unsigned int cpu = 0; board_unit(cpu); cpu++)
		unit_flush(units[cpu]);
}

uint64_t board_read(uint32_t offset, unsigned int size)
{
	unsigned int page = offset / CS_PAGE;

	if (page == PAGE_CONTROL)
		return control_read();
	if (blocks[page])
		return component_read(blocks[page], offset % CS_PAGE);
	if (board_unit(page - PAGE_ETM))
		return unit_read(units[page - PAGE_ETM], offset % CS_PAGE, size);
	return 0;
}

void board_write(uint32_t offset, uint64_t value, unsigned int size)
{
	unsigned int page = offset / CS_PAGE;

	if (page == PAGE_CONTROL)
		control_write(value);
	else if (blocks[page])
		component_write(blocks[page], offset % CS_PAGE, value);
	else if (board_unit(page - PAGE_ETM))
		unit_write(units[page - PAGE_ETM], offset % CS_PAGE, value, size);
}
