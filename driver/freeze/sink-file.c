// SPDX-License-Identifier: GPL-2.0
/* sink_memory: writing a sink's name takes a copy of what it has kept, and reading gives that. */
#include <linux/cleanup.h>
#include <linux/mm.h>
#include <linux/mutex.h>
#include <linux/slab.h>
#include <linux/string.h>
#include <linux/sysfs.h>

#include "sink.h"

static DEFINE_MUTEX(lock);
static void *copy;
static size_t copy_size;

void etmx_forget_sink_memory(void)
{
	kvfree(copy);
	copy = NULL;
	copy_size = 0;
}

/* sysfs puts a zero after what was written. */
static ssize_t sink_memory_write(struct file *file, struct kobject *kobj, ETMX_BIN_ATTRIBUTE *attr,
				 char *name, loff_t offset, size_t size)
{
	struct etmx_sink sink;
	ssize_t ret = etmx_sink_open(&sink, strim(name));

	if (ret)
		return ret;

	guard(mutex)(&lock);
	etmx_forget_sink_memory();
	ret = etmx_sink_read(&sink, &copy);
	etmx_sink_close(&sink);
	if (ret < 0)
		return ret;
	copy_size = ret;
	return (ssize_t)size;
}

static ssize_t sink_memory_read(struct file *file, struct kobject *kobj, ETMX_BIN_ATTRIBUTE *attr,
				char *buffer, loff_t offset, size_t size)
{
	guard(mutex)(&lock);
	return memory_read_from_buffer(buffer, size, &offset, copy, copy_size);
}

static struct bin_attribute sink_memory_attr = {
	.attr = { .name = "sink_memory", .mode = 0600 },
	.read = sink_memory_read,
	.write = sink_memory_write,
};

int etmx_add_sink_file(struct kobject *directory)
{
	return sysfs_create_bin_file(directory, &sink_memory_attr);
}
