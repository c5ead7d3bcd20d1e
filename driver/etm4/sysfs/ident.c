// SPDX-License-Identifier: GPL-2.0
/* Files that describe the unit: its counts, mgmt/ and trcidr/. */
#include "files.h"

static int get_selector_pairs(struct etmx_unit *unit, const struct etmx_file *file, u64 *value)
{
	*value = FIELD_GET(IDR4_NUMRSPAIR, unit->caps.idr[4]) + !!unit->caps.has.of[ETMX_EVENT];
	return 0;
}

/* TRFCR.TS, which chooses the virtual counter. Without it the clock is unknown. */
static ssize_t show_ts_source(struct etmx_unit *unit, const struct etmx_file *file, char *text)
{
	return sysfs_emit(text, "%d\n", unit->family.has_trfcr ? 1 : -1);
}

static ssize_t show_kernel_el(struct etmx_unit *unit, const struct etmx_file *file, char *text)
{
	return sysfs_emit(text, "%u\n", unit->caps.kernel_el);
}

struct etmx_file etm4_count_files[] = {
	ETMX_RO(cpu, .show = etmx_show_cpu),
	ETMX_RO(ts_source, .show = show_ts_source),
	ETMX_RO(kernel_el, .show = show_kernel_el),
	ETMX_RO(nr_resource, .get = get_selector_pairs),
	ETMX_ID_FIELD(nr_addr_cmp, 4, IDR4_NUMACPAIRS),
	ETMX_ID_FIELD(nr_pe_cmp, 4, IDR4_NUMPC),
	ETMX_ID_FIELD(nr_ss_cmp, 4, IDR4_NUMSSCC),
	ETMX_ID_FIELD(numcidc, 4, IDR4_NUMCIDC),
	ETMX_ID_FIELD(numvmidc, 4, IDR4_NUMVMIDC),
	ETMX_ID_FIELD(nr_ext_inp, 5, IDR5_NUMEXTIN),
	ETMX_ID_FIELD(nrseqstate, 5, IDR5_NUMSEQSTATE),
	ETMX_ID_FIELD(nr_cntr, 5, IDR5_NUMCNTR),
	{},
};

#define IDR(n) ETMX_ID_FIELD(trcidr##n, n, U32_MAX)

struct etmx_file etm4_trcidr_files[] = {
	IDR(0), IDR(1),	 IDR(2),  IDR(3),  IDR(4),  IDR(5), IDR(8),
	IDR(9), IDR(10), IDR(11), IDR(12), IDR(13), {},
};

static int get_power_control(struct etmx_unit *unit, const struct etmx_file *file, u64 *value)
{
	*value = 0;
	return unit->family.skip_power_up ? 0 : etmx_get_from_hardware(unit, file, value);
}

#define MAPPED(name, offset) \
	ETMX_RO(name, .get = etmx_get_from_hardware, .arg = (offset), .flags = ETMX_MEMORY_MAPPED)

struct etmx_file etm4_mgmt_files[] = {
	ETMX_RO(trcconfig, .get = etmx_get_in_force, .reg = TRCCONFIGR),
	ETMX_RO(trctraceid, .get = etmx_get_trace_id),
	ETMX_HARDWARE(trcauthstatus, ETMX_AUTHSTATUS),
	ETMX_HARDWARE(trcclaimclr, ETMX_CLAIMCLR),
	ETMX_HARDWARE(trcdevarch, TRCDEVARCH),
	ETMX_HARDWARE(trcdevid, TRCDEVID),
	MAPPED(trcdevtype, TRCDEVTYPE),
	MAPPED(trclsr, ETMX_LSR),
	ETMX_HARDWARE(trcoslsr, ETMX_OSLSR),
	ETMX_RO(trcpdcr, .get = get_power_control, .arg = ETMX_PDCR, .flags = ETMX_MEMORY_MAPPED),
	MAPPED(trcpdsr, ETMX_PDSR),
	MAPPED(trcpidr0, ETMX_PIDR(0)),
	MAPPED(trcpidr1, ETMX_PIDR(1)),
	MAPPED(trcpidr2, ETMX_PIDR(2)),
	MAPPED(trcpidr3, ETMX_PIDR(3)),
	{},
};
