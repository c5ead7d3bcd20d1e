// SPDX-License-Identifier: GPL-2.0
/* /sys/kernel/coresight-etmx: the files that concern every unit at once. */
#include <linux/cleanup.h>
#include <linux/kobject.h>
#include <linux/slab.h>

#include "../etmx.h"
#include "sink.h"

static struct kobject *directory;

static int arm(const char *text)
{
	struct etmx_watch *watches __free(kfree) = kcalloc(ETMX_MAX_WATCHES, sizeof(*watches),
							   GFP_KERNEL);
	char *lines __free(kfree) = kstrdup(text, GFP_KERNEL);
	int count;

	if (!watches || !lines)
		return -ENOMEM;
	count = etmx_parse_watches(lines, watches);
	return count < 0 ? count : etmx_freeze_arm(watches, count, text);
}

static ssize_t freeze_on_store(struct kobject *kobj, struct kobj_attribute *attr, const char *text,
			       size_t size)
{
	char *copy __free(kfree) = kstrdup(text, GFP_KERNEL);
	const char *request;

	if (!copy)
		return -ENOMEM;
	/* sysfs hands over a longer write in parts. */
	if (size >= PAGE_SIZE)
		return -E2BIG;
	request = strim(copy);
	if (!strcmp(request, "none")) {
		etmx_freeze_disarm();
		return size;
	}
	return arm(request) ?: (ssize_t)size;
}

static ssize_t freeze_on_show(struct kobject *kobj, struct kobj_attribute *attr, char *text)
{
	return etmx_freeze_show_watches(text);
}

static ssize_t frozen_show(struct kobject *kobj, struct kobj_attribute *attr, char *text)
{
	struct etmx_hit hit;

	if (!etmx_freeze_read_hit(&hit))
		return sysfs_emit(text, "no\n");
	return sysfs_emit(
		text, "cause=%s cpu=%d pid=%d tid=%d pc=0x%lx address=0x%lx signal=%d time=%llu\n",
		hit.cause.name, hit.cpu, hit.pid, hit.tid, hit.cause.pc, hit.cause.address,
		hit.cause.signal, hit.time);
}

static int show_registers(const struct etmx_user_state *user, char *text, int size)
{
	unsigned int i;

	for (i = 0; i < ARRAY_SIZE(user->x); i++)
		size += sysfs_emit_at(text, size, "x%u=0x%llx\n", i, user->x[i]);
	return size + sysfs_emit_at(text, size, "sp=0x%llx\nuser_pc=0x%llx\npac_mask=0x%llx\n",
				    user->sp, user->pc, user->pac_mask);
}

static ssize_t frozen_details_show(struct kobject *kobj, struct kobj_attribute *attr, char *text)
{
	struct etmx_hit hit;
	int size;

	if (!etmx_freeze_read_hit(&hit))
		return 0;
	size = sysfs_emit(text, "watch=%u\nhas_address=%d\nat_delivery=%d\n", hit.cause.watch,
			  hit.cause.has_address, hit.cause.at_delivery);
	if (hit.user.is_valid)
		size = show_registers(&hit.user, text, size);
	if (hit.cause.began)
		size += sysfs_emit_at(text, size, "began=%llu\n", hit.cause.began);
	return size + sysfs_emit_at(text, size, "local_pid=%d\nlocal_tid=%d\n", hit.local_pid,
				    hit.local_tid);
}

static ssize_t frozen_stack_read(struct file *file, struct kobject *kobj, ETMX_BIN_ATTRIBUTE *attr,
				 char *buffer, loff_t offset, size_t size)
{
	return etmx_freeze_read_stack(buffer, offset, size);
}

static ssize_t layouts_show(struct kobject *kobj, struct kobj_attribute *attr, char *text)
{
	return etmx_show_layouts(text);
}

static struct kobj_attribute layouts_attr = __ATTR_RO(layouts);
static struct kobj_attribute freeze_on_attr = __ATTR_RW_MODE(freeze_on, 0600);
static struct kobj_attribute frozen_attr = __ATTR_RO_MODE(frozen, 0400);
static struct kobj_attribute frozen_details_attr = __ATTR_RO_MODE(frozen_details, 0400);
static BIN_ATTR_ADMIN_RO(frozen_stack, 0);

static struct attribute *attrs[] = {
	&layouts_attr.attr,
	&freeze_on_attr.attr,
	&frozen_attr.attr,
	&frozen_details_attr.attr,
	NULL,
};

static ETMX_BIN_ATTRIBUTE *bin_attrs[] = { &bin_attr_frozen_stack, NULL };
static const struct attribute_group group = { .attrs = attrs, .bin_attrs = bin_attrs };

void etmx_freeze_notify(void)
{
	sysfs_notify(directory, NULL, frozen_attr.attr.name);
}

int etmx_freeze_init(void)
{
	int ret;

	directory = kobject_create_and_add("coresight-etmx", kernel_kobj);
	if (!directory)
		return -ENOMEM;
	ret = sysfs_create_group(directory, &group) ?: etmx_add_text_file(directory);
	ret = ret ?: etmx_add_sink_file(directory);
	if (ret)
		kobject_put(directory);
	return ret;
}

void etmx_freeze_exit(void)
{
	sysfs_remove_group(directory, &group);
	etmx_freeze_stop();
	kobject_put(directory);
	etmx_forget_sink_memory();
}
