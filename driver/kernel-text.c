// SPDX-License-Identifier: GPL-2.0
/*
 * The kernel's code, by address. Trace decodes only against the text as Linux has patched it, and
 * a 32-bit kernel has no /proc/kcore to show that. This file asks for the same rights.
 */
#include <linux/capability.h>
#include <linux/kallsyms.h>
#include <linux/security.h>
#include <linux/sysfs.h>
#include <linux/uaccess.h>

#include "etmx.h"

/* The exception vectors, and the page of their stubs. They run at an alias that has no symbols. */
#define VECTORS	     0xffff0000UL
#define VECTORS_SIZE (2 * PAGE_SIZE)

/* Only what has a symbol is read, which keeps away from devices and from programs' memory. */
static bool is_code(unsigned long address)
{
	char name[KSYM_SYMBOL_LEN];

	if (address - VECTORS < VECTORS_SIZE)
		return true;
	sprint_symbol_no_offset(name, address);
	return !str_has_prefix(name, "0x");
}

/* sysfs asks for a page at most. */
static ssize_t kernel_text_read(struct file *file, struct kobject *kobj, ETMX_BIN_ATTRIBUTE *attr,
				char *buffer, loff_t offset, size_t size)
{
	unsigned long address = offset;
	int ret = capable(CAP_SYS_RAWIO) ? security_locked_down(LOCKDOWN_KCORE) : -EPERM;

	if (ret)
		return ret;
	if (address != offset || !is_code(address))
		return 0;
	size = min_t(size_t, size, PAGE_SIZE - offset_in_page(address));
	return copy_from_kernel_nofault(buffer, (const void *)address, size) ?: (ssize_t)size;
}

static BIN_ATTR_ADMIN_RO(kernel_text, 0);

int etmx_add_text_file(struct kobject *directory)
{
	return IS_ENABLED(CONFIG_ARM) ? sysfs_create_bin_file(directory, &bin_attr_kernel_text) : 0;
}
