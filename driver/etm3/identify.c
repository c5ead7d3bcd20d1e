// SPDX-License-Identifier: GPL-2.0
/* What a PTM or an ETMv3 is, and what it has. */
#include <linux/property.h>
#include <linux/sched.h>

#include "../hw.h"

#define FIRST_ETM3_MINOR 3

int etmx_read_firmware(struct etmx_unit *unit)
{
	if (!device_property_read_bool(unit->dev, "arm,cp14"))
		return 0;
	return dev_err_probe(unit->dev, -ENODEV,
			     "a unit that is reached through CP14 needs " ETMX_MAINLINE "\n");
}

static bool is_known(const struct etmx_caps *caps)
{
	u32 id = caps->idr[ETMIDR];

	return etm3_is_ptm(caps) || (FIELD_GET(ETMIDR_MAJOR, id) == ETMIDR_MAJOR_ETM &&
				     FIELD_GET(ETMIDR_MINOR, id) >= FIRST_ETM3_MINOR);
}

int etmx_identify(struct etmx_unit *unit, void *unused)
{
	struct etmx_caps *caps = &unit->caps;
	u32 control;

	unit->os_lock_model = etmx_read(unit, ETMX_OSLSR) & OSLSR_OSLM;
	etmx_hw_unlock(unit);
	etmx_hw_clear_stale_claim(unit);

	/* A unit that is powered down need not answer. One that is not may be a debugger's. */
	control = etmx_read(unit, ETMCR_AT);
	if (control & ETMCR_POWER_DOWN)
		etmx_write(unit, ETMCR_AT, control & ~ETMCR_POWER_DOWN);
	caps->idr[ETMIDR] = etmx_read(unit, ETMIDR_AT);
	caps->idr[ETMCCR] = etmx_read(unit, ETMCCR_AT);
	caps->idr[ETMCCER] = etmx_read(unit, ETMCCER_AT);
	if (control & ETMCR_POWER_DOWN)
		etmx_write(unit, ETMCR_AT, control);
	etmx_hw_lock(unit);

	unit->family.port = (control & ETMCR_PORT) | ETMCR_PORT_ON;
	etm3_caps_init(caps, TASK_SIZE);
	return is_known(caps) ? 0 : -ENODEV;
}

const char *etmx_name_prefix(const struct etmx_unit *unit)
{
	return "etm";
}

void etmx_announce(const struct etmx_unit *unit)
{
	dev_info(&unit->csdev->dev, "CPU%d: %s.%lu\n", unit->cpu,
		 etm3_is_ptm(&unit->caps) ? "PTM v1" : "ETM v3",
		 FIELD_GET(ETMIDR_MINOR, unit->caps.idr[ETMIDR]));
}
