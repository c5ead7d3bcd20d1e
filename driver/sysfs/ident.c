// SPDX-License-Identifier: GPL-2.0
/* Files that describe the unit: its counts, mgmt/ and trcidr/. */
#include <linux/pm_runtime.h>

#include "../hw.h"
#include "file.h"

static int get_id_field(struct etmx_unit *unit, const struct etmx_file *file, u64 *value)
{
	*value = etmx_get(file->mask, unit->caps.idr[file->arg]);
	return 0;
}

static int get_selector_pairs(struct etmx_unit *unit, const struct etmx_file *file, u64 *value)
{
	*value = FIELD_GET(IDR4_NUMRSPAIR, unit->caps.idr[4]) + !!unit->caps.has.of[ETMX_EVENT];
	return 0;
}

static ssize_t show_cpu(struct etmx_unit *unit, const struct etmx_file *file, char *text)
{
	return sysfs_emit(text, "%d\n", unit->cpu);
}

/* TRFCR.TS, which chooses the virtual counter. Without it the clock is unknown. */
static ssize_t show_ts_source(struct etmx_unit *unit, const struct etmx_file *file, char *text)
{
	return sysfs_emit(text, "%d\n", unit->has_trfcr ? 1 : -1);
}

#define ID_FIELD(name, n, field) ETMX_RO(name, .get = get_id_field, .arg = (n), .mask = (field))

struct etmx_file etmx_count_files[] = {
	ETMX_RO(cpu, .show = show_cpu),
	ETMX_RO(ts_source, .show = show_ts_source),
	ETMX_RO(nr_resource, .get = get_selector_pairs),
	ID_FIELD(nr_addr_cmp, 4, IDR4_NUMACPAIRS),
	ID_FIELD(nr_pe_cmp, 4, IDR4_NUMPC),
	ID_FIELD(nr_ss_cmp, 4, IDR4_NUMSSCC),
	ID_FIELD(numcidc, 4, IDR4_NUMCIDC),
	ID_FIELD(numvmidc, 4, IDR4_NUMVMIDC),
	ID_FIELD(nr_ext_inp, 5, IDR5_NUMEXTIN),
	ID_FIELD(nrseqstate, 5, IDR5_NUMSEQSTATE),
	ID_FIELD(nr_cntr, 5, IDR5_NUMCNTR),
	{},
};

#define IDR(n) ID_FIELD(trcidr##n, n, U32_MAX)

struct etmx_file etmx_trcidr_files[] = {
	IDR(0), IDR(1),	 IDR(2),  IDR(3),  IDR(4),  IDR(5), IDR(8),
	IDR(9), IDR(10), IDR(11), IDR(12), IDR(13), {},
};

/* Replaces the offset in @data with that register's value. */
static int read_register(struct etmx_unit *unit, void *data)
{
	u64 *value = data;

	if (*value == TRCCLAIMCLR) {
		/* Alone in mgmt/, it is a trace register. */
		etmx_hw_unlock(unit);
		*value = etmx_read(unit, TRCCLAIMCLR);
		etmx_hw_lock(unit);
	} else if (*value == TRCPDCR && unit->skip_power_up) {
		*value = 0;
	} else {
		*value = etmx_read(unit, *value);
	}
	return 0;
}

static int get_from_hardware(struct etmx_unit *unit, const struct etmx_file *file, u64 *value)
{
	int ret = pm_runtime_resume_and_get(unit->dev);

	if (ret)
		return ret;
	*value = file->arg;
	ret = etmx_on_cpu(unit, read_register, value);
	pm_runtime_put(unit->dev);
	return ret;
}

static int read_config(struct etmx_unit *unit, void *value)
{
	if (unit->state != ETMX_OFF)
		*(u64 *)value = unit->run.active.reg[TRCCONFIGR];
	return 0;
}

static int get_config(struct etmx_unit *unit, const struct etmx_file *file, u64 *value)
{
	struct etmx_image *image = &unit->spare.active;

	*image = unit->staged.image;
	etmx_find_pids_in_vmid(&unit->caps, image);
	*value = image->reg[TRCCONFIGR];
	return etmx_on_cpu_or_offline(unit, read_config, value);
}

static int get_trace_id(struct etmx_unit *unit, const struct etmx_file *file, u64 *value)
{
	int id = coresight_trace_id_get_cpu_id(unit->cpu);

	if (id < 0)
		dev_err_ratelimited(unit->dev, "CPU%d: %s\n", unit->cpu, ETMX_NO_TRACE_ID);
	*value = id;
	return min(id, 0);
}

#define HARDWARE(name, offset) ETMX_RO(name, .get = get_from_hardware, .arg = (offset))
#define MAPPED(name, offset) \
	ETMX_RO(name, .get = get_from_hardware, .arg = (offset), .flags = ETMX_MEMORY_MAPPED)

struct etmx_file etmx_mgmt_files[] = {
	ETMX_RO(trcconfig, .get = get_config),
	ETMX_RO(trctraceid, .get = get_trace_id),
	HARDWARE(trcauthstatus, TRCAUTHSTATUS),
	HARDWARE(trcclaimclr, TRCCLAIMCLR),
	HARDWARE(trcdevarch, TRCDEVARCH),
	HARDWARE(trcdevid, TRCDEVID),
	MAPPED(trcdevtype, TRCDEVTYPE),
	MAPPED(trclsr, TRCLSR),
	HARDWARE(trcoslsr, TRCOSLSR),
	MAPPED(trcpdcr, TRCPDCR),
	MAPPED(trcpdsr, TRCPDSR),
	MAPPED(trcpidr0, TRCPIDR(0)),
	MAPPED(trcpidr1, TRCPIDR(1)),
	MAPPED(trcpidr2, TRCPIDR(2)),
	MAPPED(trcpidr3, TRCPIDR(3)),
	{},
};
