// SPDX-License-Identifier: GPL-2.0
/* For the files that describe the unit itself, as opposed to what is staged. */
#include <linux/pm_runtime.h>

#include "../hw.h"
#include "file.h"

int etmx_get_id_field(struct etmx_unit *unit, const struct etmx_file *file, u64 *value)
{
	*value = etmx_get(file->mask, unit->caps.idr[file->arg]);
	return 0;
}

ssize_t etmx_show_cpu(struct etmx_unit *unit, const struct etmx_file *file, char *text)
{
	return sysfs_emit(text, "%d\n", unit->cpu);
}

/* Replaces the offset in @data with that register's value. */
static int read_register(struct etmx_unit *unit, void *data)
{
	u64 *value = data;
	/* The others are management registers, which no lock hides. */
	bool is_trace_register = *value == ETMX_CLAIMCLR || *value < ETMX_OSLAR;

	if (is_trace_register)
		etmx_hw_unlock(unit);
	*value = etmx_read(unit, *value);
	if (is_trace_register)
		etmx_hw_lock(unit);
	return 0;
}

int etmx_get_from_hardware(struct etmx_unit *unit, const struct etmx_file *file, u64 *value)
{
	int ret = pm_runtime_resume_and_get(unit->dev);

	if (ret)
		return ret;
	*value = file->arg;
	ret = etmx_on_cpu(unit, read_register, value);
	pm_runtime_put(unit->dev);
	return ret;
}

static int read_active(struct etmx_unit *unit, void *image)
{
	if (unit->state != ETMX_OFF)
		*(struct etmx_image *)image = unit->run.active;
	return 0;
}

int etmx_get_in_force(struct etmx_unit *unit, const struct etmx_file *file, u64 *value)
{
	struct etmx_image *image = &unit->spare.active;

	*image = unit->staged.image;
	etmx_complete_image(unit, image, false);
	etmx_on_cpu_or_offline(unit, read_active, image);
	*value = image->reg[file->reg];
	return 0;
}

int etmx_get_trace_id(struct etmx_unit *unit, const struct etmx_file *file, u64 *value)
{
	int id = coresight_trace_id_get_cpu_id(unit->cpu);

	if (id < 0)
		dev_err_ratelimited(unit->dev, "CPU%d: %s\n", unit->cpu, ETMX_NO_TRACE_ID);
	*value = id;
	return min(id, 0);
}
