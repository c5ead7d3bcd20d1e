// SPDX-License-Identifier: GPL-2.0
/* Files that describe a PTM or an ETMv3: its counts, and mgmt/. */
#include "files.h"

static int get_count(struct etmx_unit *unit, const struct etmx_file *file, u64 *value)
{
	*value = etmx_count(&unit->caps, file->arg);
	return 0;
}

#define COUNT(name, resource) ETMX_RO(name, .get = get_count, .arg = (resource))

struct etmx_file etm3_count_files[] = {
	ETMX_RO(cpu, .show = etmx_show_cpu),
	ETMX_RO(traceid, .get = etmx_get_trace_id),
	ETMX_HARDWARE(etmsr, ETMSR_AT),
	COUNT(nr_addr_cmp, ETMX_ADDRESS),
	COUNT(nr_cntr, ETMX_COUNTER),
	COUNT(nr_ctxid_cmp, ETMX_CONTEXT_ID),
	{},
};

static int get_control(struct etmx_unit *unit, const struct etmx_file *file, u64 *value)
{
	int ret = etmx_get_in_force(unit, file, value);

	*value |= unit->family.port;
	return ret;
}

/* The hardware's own would be junk whenever its CPU had been down. */
#define IN_FORCE(name, register) ETMX_RO(name, .get = etmx_get_in_force, .reg = (register))

struct etmx_file etm3_mgmt_files[] = {
	ETMX_ID_FIELD(etmccer, ETMCCER, U32_MAX),
	ETMX_ID_FIELD(etmccr, ETMCCR, U32_MAX),
	ETMX_ID_FIELD(etmidr, ETMIDR, U32_MAX),
	ETMX_RO(etmcr, .get = get_control, .reg = ETMCR),
	ETMX_RO(etmtraceidr, .get = etmx_get_trace_id),
	IN_FORCE(etmtecr1, ETMTECR1),
	IN_FORCE(etmtecr2, ETMTECR2),
	IN_FORCE(etmteevr, ETMTEEVR),
	IN_FORCE(etmtssvr, ETMTSSCR),
	ETMX_HARDWARE(etmauthstatus, ETMX_AUTHSTATUS),
	ETMX_HARDWARE(etmclaimclr, ETMX_CLAIMCLR),
	ETMX_HARDWARE(etmpidr0, ETMX_PIDR(0)),
	ETMX_HARDWARE(etmpidr1, ETMX_PIDR(1)),
	ETMX_HARDWARE(etmscr, ETMSCR_AT),
	{},
};
