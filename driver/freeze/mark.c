// SPDX-License-Identifier: GPL-2.0
/* Noticing a mark: a file with a name of a certain form is mapped. See etmctl-mark.h. */
#include <linux/kprobes.h>
#include <linux/mm.h>
#include <linux/sched/task_stack.h>
#include <linux/slab.h>

#include "../etmx.h"

/* After it come two numbers and the name, with a blank between each. */
#define PREFIX "memfd:etmctl-mark "

/* By the index of the watch; NULL for those of other kinds. */
static const char *names[ETMX_MAX_WATCHES];
static struct kprobe kprobe;
static bool is_registered;

/* NULL if it is not a mark. A memfd has no links, so nothing can rename it. */
static const char *name_of_mark(const struct vm_area_struct *area)
{
	const struct file *file = area->vm_file;
	const char *text;

	if (!file || !(area->vm_flags & VM_EXEC) || !IS_ROOT(file->f_path.dentry))
		return NULL;
	text = file->f_path.dentry->d_name.name;
	if (!str_has_prefix(text, PREFIX))
		return NULL;
	text = strchr(text + strlen(PREFIX), ' ');
	text = text ? strchr(text + 1, ' ') : NULL;
	return text ? text + 1 : NULL;
}

static int on_mapping(struct kprobe *self, struct pt_regs *regs)
{
	const char *name = name_of_mark((struct vm_area_struct *)etmx_first_argument(regs));
	struct etmx_cause cause = { .name = "mark" };

	for (; name && cause.watch < ARRAY_SIZE(names); cause.watch++) {
		/* Pairs with etmx_insert_mark_watch(). */
		const char *wanted = smp_load_acquire(&names[cause.watch]);

		if (wanted && !strcmp(name, wanted) && etmx_watch_is_due(cause.watch)) {
			cause.pc = instruction_pointer(task_pt_regs(current));
			etmx_freeze_hit(&cause);
		}
	}
	return 0;
}

int etmx_insert_mark_watch(const struct etmx_watch *watch, unsigned int index)
{
	const char *name = kstrdup(watch->path, GFP_KERNEL);
	int ret;

	if (!name)
		return -ENOMEM;
	/* Pairs with on_mapping(). */
	smp_store_release(&names[index], name);
	if (is_registered)
		return 0;

	/* This is where perf, and so the recorder, learns of the mark. */
	kprobe = (struct kprobe){ .symbol_name = "perf_event_mmap", .pre_handler = on_mapping };
	ret = etmx_register_kprobe(&kprobe);
	is_registered = !ret;
	return ret;
}

void etmx_remove_mark_watches(void)
{
	unsigned int i;

	if (is_registered)
		unregister_kprobe(&kprobe);
	is_registered = false;
	for (i = 0; i < ARRAY_SIZE(names); i++) {
		kfree(names[i]);
		names[i] = NULL;
	}
}
