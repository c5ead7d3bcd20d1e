// SPDX-License-Identifier: GPL-2.0
/* Stops a sink at a panic, and reads it after the reboot. A TMC has these registers where an ETB does. */
#include <linux/amba/bus.h>
#include <linux/delay.h>
#include <linux/io.h>
#include <linux/mm.h>
#include <linux/of.h>
#include <linux/of_address.h>
#include <linux/pm_runtime.h>
#include <linux/slab.h>

#include "../etmx.h"
#include "sink.h"

#define SINK_WORDS	  0x004
#define SINK_STATUS	  0x00c
#define SINK_READ_DATA	  0x010
#define SINK_READ_POINTER 0x014
#define SINK_CONTROL	  0x020
#define SINK_WRITE_DATA	  0x024
#define TMC_MODE	  0x028
#define SINK_FFSR	  0x300
#define SINK_FFCR	  0x304
#define ETB_WRITE_POINTER 0x018
#define TMC_DEVID	  0xfc8

#define STATUS_FULL	   BIT(0)
#define STATUS_TMC_READY   BIT(2)
#define CONTROL_ENABLED	   BIT(0)
#define FFSR_STOPPED	   BIT(1)
#define FFCR_FLUSH	   BIT(6)
#define FFCR_STOP_ON_FLUSH BIT(12)
#define DEVID_KIND	   GENMASK(7, 6)
#define DEVID_KIND_ETR	   1

#define STOP_TIMEOUT_US 10000

/* A sink's name is that of a child of its AMBA device. */
static int has_child(struct device *dev, const void *name)
{
	struct device *child = device_find_child_by_name(dev, name);

	put_device(child);
	return !!child;
}

static bool is_driven_by(const struct device *dev, const char *driver)
{
	return !strcmp(dev_driver_string(dev), driver);
}

static int metadata_index(const struct etmx_sink *sink)
{
	return of_property_match_string(dev_of_node(sink->dev), "memory-region-names", "metadata");
}

/* The core uses the first few words of that region. */
static int map_reserved(struct etmx_sink *sink)
{
	struct device_node *node = of_parse_phandle(dev_of_node(sink->dev), "memory-region",
						    metadata_index(sink));
	struct resource region;
	int ret = of_address_to_resource(node, 0, &region);

	of_node_put(node);
	if (ret || resource_size(&region) < 4 * ETMX_RECORD_SIZE)
		return -EOPNOTSUPP;
	sink->reserved = memremap(region.end + 1 - ETMX_RECORD_SIZE, ETMX_RECORD_SIZE, MEMREMAP_WC);
	return sink->reserved ? 0 : -ENOMEM;
}

static int map_registers(struct etmx_sink *sink)
{
	const struct resource *registers = &to_amba_device(sink->dev)->res;
	bool is_etr;
	int ret;

	sink->base = ioremap(registers->start, resource_size(registers));
	if (!sink->base)
		return -ENOMEM;
	ret = pm_runtime_resume_and_get(sink->dev);
	if (ret)
		return ret;
	is_etr = !sink->is_etb &&
		 FIELD_GET(DEVID_KIND, readl(sink->base + TMC_DEVID)) == DEVID_KIND_ETR;
	pm_runtime_put(sink->dev);
	return is_etr ? -EOPNOTSUPP : 0;
}

static int map_sink(struct etmx_sink *sink)
{
	sink->is_etb = is_driven_by(sink->dev, "coresight-etb10");
	if (!sink->is_etb && !is_driven_by(sink->dev, "coresight-tmc"))
		return -EOPNOTSUPP;
	if (ETMX_CORE_SAVES_AT_PANIC && !sink->is_etb && metadata_index(sink) >= 0)
		return map_reserved(sink);
	return map_registers(sink);
}

int etmx_sink_open(struct etmx_sink *sink, const char *name)
{
	int ret;

	*sink = (struct etmx_sink){ .dev = bus_find_device(&amba_bustype, NULL, name, has_child) };
	if (!sink->dev)
		return -ENODEV;
	ret = map_sink(sink);
	if (ret)
		etmx_sink_close(sink);
	return ret;
}

void etmx_sink_close(struct etmx_sink *sink)
{
	if (sink->base)
		iounmap(sink->base);
	if (sink->reserved)
		memunmap(sink->reserved);
	put_device(sink->dev);
}

static bool has_stopped(const struct etmx_sink *sink)
{
	if (sink->is_etb)
		return readl(sink->base + SINK_FFSR) & FFSR_STOPPED;
	return readl(sink->base + SINK_STATUS) & STATUS_TMC_READY;
}

/* If the flush never ends, disabling it loses only what was on its way. */
static void flush(const struct etmx_sink *sink)
{
	u32 ffcr = readl(sink->base + SINK_FFCR) | FFCR_STOP_ON_FLUSH;
	unsigned int waited;

	writel(ffcr, sink->base + SINK_FFCR);
	writel(ffcr | FFCR_FLUSH, sink->base + SINK_FFCR);
	for (waited = 0; waited < STOP_TIMEOUT_US && !has_stopped(sink); waited++)
		udelay(1);
}

/* In bytes. An ETB starts each run at 0, and counts words. */
static u32 oldest_trace(const struct etmx_sink *sink, bool is_full)
{
	if (!sink->is_etb)
		return readl(sink->base + SINK_READ_POINTER);
	return is_full ? sizeof(u32) * readl(sink->base + ETB_WRITE_POINTER) : 0;
}

static bool is_collecting(const struct etmx_sink *sink)
{
	return pm_runtime_active(sink->dev) &&
	       (readl(sink->base + SINK_CONTROL) & CONTROL_ENABLED) &&
	       (sink->is_etb || !readl(sink->base + TMC_MODE));
}

/* A reset forgets the pointers. So the record marks the end of the trace, and gives its start. */
static void seal_ram(const struct etmx_sink *sink, const char *text)
{
	__le32 record[ETMX_RECORD_SIZE / sizeof(u32)] = {};
	unsigned int i;
	bool is_full;

	writel(CORESIGHT_UNLOCK, sink->base + ETMX_LAR);
	flush(sink);
	is_full = readl(sink->base + SINK_STATUS) & STATUS_FULL;
	snprintf((char *)record, sizeof(record), "%s full=%d start=%u\n", text, is_full,
		 oldest_trace(sink, is_full));
	writel(0, sink->base + SINK_CONTROL);
	for (i = 0; i < ARRAY_SIZE(record); i++)
		writel(le32_to_cpu(record[i]), sink->base + SINK_WRITE_DATA);
	writel(ETMX_CLAIM_SELF_HOSTED, sink->base + ETMX_CLAIMCLR);
	writel(0, sink->base + ETMX_LAR);
}

void etmx_sink_seal(const struct etmx_sink *sink, const char *text)
{
	if (sink->reserved)
		snprintf(sink->reserved, ETMX_RECORD_SIZE, "%s\n", text);
	else if (is_collecting(sink))
		seal_ram(sink, text);
	dsb(sy);
}

/* The claim tag keeps the sink's own driver from starting it meanwhile. */
static ssize_t read_ram(const struct etmx_sink *sink, void **data)
{
	u32 count = readl(sink->base + SINK_WORDS), i;
	__le32 *words;

	if ((readl(sink->base + SINK_CONTROL) & CONTROL_ENABLED) ||
	    readl(sink->base + ETMX_CLAIMCLR))
		return -EBUSY;
	words = kvmalloc_array(count, sizeof(*words), GFP_KERNEL);
	if (!words)
		return -ENOMEM;

	writel(CORESIGHT_UNLOCK, sink->base + ETMX_LAR);
	writel(ETMX_CLAIM_SELF_HOSTED, sink->base + ETMX_CLAIMSET);
	writel(0, sink->base + SINK_READ_POINTER);
	for (i = 0; i < count; i++)
		words[i] = cpu_to_le32(readl_relaxed(sink->base + SINK_READ_DATA));
	writel(ETMX_CLAIM_SELF_HOSTED, sink->base + ETMX_CLAIMCLR);
	writel(0, sink->base + ETMX_LAR);
	*data = words;
	return (ssize_t)(count * sizeof(*words));
}

ssize_t etmx_sink_read(const struct etmx_sink *sink, void **data)
{
	ssize_t ret;

	if (sink->reserved) {
		*data = kmemdup(sink->reserved, ETMX_RECORD_SIZE, GFP_KERNEL);
		return *data ? ETMX_RECORD_SIZE : -ENOMEM;
	}
	ret = pm_runtime_resume_and_get(sink->dev);
	if (ret)
		return ret;
	ret = read_ram(sink, data);
	pm_runtime_put(sink->dev);
	return ret;
}
