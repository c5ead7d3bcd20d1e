// SPDX-License-Identifier: GPL-2.0
/* Reading /proc/etmctl-oops makes the kernel oops, at address 0x48. */
#include <linux/module.h>
#include <linux/proc_fs.h>

static int *nowhere = (int *)0x48;

static int oops_on_purpose(struct seq_file *file, void *unused)
{
	return *READ_ONCE(nowhere);
}

static int __init oops_init(void)
{
	return proc_create_single("etmctl-oops", 0400, NULL, oops_on_purpose) ? 0 : -ENOMEM;
}
module_init(oops_init);

MODULE_DESCRIPTION("An oops for etmctl's selftests");
MODULE_LICENSE("GPL");
