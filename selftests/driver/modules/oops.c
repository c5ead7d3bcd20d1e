// SPDX-License-Identifier: GPL-2.0
/* Reading /proc/etmctl-oops makes the kernel oops at address 0x48, and etmctl-bug at no address. */
#include <linux/module.h>
#include <linux/proc_fs.h>

static int *nowhere = (int *)0x48;

static int oops_on_purpose(struct seq_file *file, void *unused)
{
	return *READ_ONCE(nowhere);
}

/* An oops that is no memory fault. */
static int bug_on_purpose(struct seq_file *file, void *unused)
{
	/* Undefined in each instruction set. */
	asm volatile(".inst %c0" : : "i"(IS_ENABLED(CONFIG_ARM) ? 0xe7f000f0 : 0));
	return 0;
}

static int __init oops_init(void)
{
	struct proc_dir_entry *first = proc_create_single("etmctl-oops", 0400, NULL,
							  oops_on_purpose);

	if (first && proc_create_single("etmctl-bug", 0400, NULL, bug_on_purpose))
		return 0;
	proc_remove(first);
	return -ENOMEM;
}
module_init(oops_init);

MODULE_DESCRIPTION("An oops for etmctl's selftests");
MODULE_LICENSE("GPL");
