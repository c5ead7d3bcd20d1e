// SPDX-License-Identifier: GPL-2.0
/* /sys/kernel/coresight-etmx: the files that concern every unit at once. */
#include <linux/cleanup.h>
#include <linux/kobject.h>
#include <linux/slab.h>

#include <asm/insn-def.h>

#include "../etmx.h"

static struct kobject *directory;

static const char *const kinds[] = {
	[ETMX_WATCH_DATA_ABORT] = "data-abort",
	[ETMX_WATCH_KERNEL] = "kernel",
	[ETMX_WATCH_USER] = "user",
};

static const char *next_word(char **rest)
{
	char *word = strsep(rest, " \t");

	if (*rest)
		*rest = skip_spaces(*rest);
	return word ?: "";
}

static bool parse_watch(char *rest, struct etmx_watch *watch)
{
	int kind = match_string(kinds, ARRAY_SIZE(kinds), next_word(&rest));

	if (kind < 0 || kstrtoint(next_word(&rest), 10, &watch->pid) || watch->pid < 0)
		return false;
	watch->kind = kind;
	if (kind != ETMX_WATCH_DATA_ABORT && (kstrtoul(next_word(&rest), 16, &watch->address) ||
					      !IS_ALIGNED(watch->address, AARCH64_INSN_SIZE)))
		return false;
	watch->path = rest;
	return !!rest == (kind == ETMX_WATCH_USER);
}

static ssize_t freeze_on_store(struct kobject *kobj, struct kobj_attribute *attr, const char *text,
			       size_t size)
{
	char *line __free(kfree) = kstrdup(skip_spaces(text), GFP_KERNEL);
	char *words __free(kfree) = line ? kstrdup(strim(line), GFP_KERNEL) : NULL;
	struct etmx_watch watch = {};

	if (!words)
		return -ENOMEM;
	if (!strcmp(line, "none")) {
		etmx_freeze_disarm();
		return size;
	}
	if (!parse_watch(words, &watch)) {
		pr_err("freeze_on takes 'none', 'data-abort PID', 'kernel PID ADDRESS' or 'user PID OFFSET PATH'; an address or offset is a multiple of 4\n");
		return -EINVAL;
	}
	return etmx_freeze_arm(&watch, line) ?: (ssize_t)size;
}

static ssize_t freeze_on_show(struct kobject *kobj, struct kobj_attribute *attr, char *text)
{
	return etmx_freeze_show_watch(text);
}

static ssize_t frozen_show(struct kobject *kobj, struct kobj_attribute *attr, char *text)
{
	struct etmx_hit hit;

	if (!etmx_freeze_read_hit(&hit))
		return sysfs_emit(text, "no\n");
	return sysfs_emit(
		text, "cause=%s cpu=%d pid=%d tid=%d pc=0x%lx address=0x%lx signal=%d time=%llu\n",
		hit.cause, hit.cpu, hit.pid, hit.tid, hit.pc, hit.address, hit.signal, hit.time);
}

static struct kobj_attribute freeze_on_attr = __ATTR_RW_MODE(freeze_on, 0600);
static struct kobj_attribute frozen_attr = __ATTR_RO_MODE(frozen, 0400);
static struct attribute *attrs[] = { &freeze_on_attr.attr, &frozen_attr.attr, NULL };
static const struct attribute_group group = { .attrs = attrs };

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
	ret = sysfs_create_group(directory, &group);
	if (ret)
		kobject_put(directory);
	return ret;
}

void etmx_freeze_exit(void)
{
	sysfs_remove_group(directory, &group);
	etmx_freeze_stop();
	kobject_put(directory);
}
