// SPDX-License-Identifier: GPL-2.0
/* Noticing that a place in the code is reached: a kprobe in the kernel, or a uprobe in a file. */
#include <linux/kprobes.h>
#include <linux/namei.h>
#include <linux/security.h>
#include <linux/uprobes.h>

#include "../etmx.h"

/* Each has the index of its watch. */
static struct probe {
	struct kprobe kprobe;
	struct uprobe_consumer consumer;
	struct uprobe *uprobe;
	struct path file;
	enum etmx_place_role role;
	bool has_kprobe;
} probes[ETMX_MAX_WATCHES];

static int reach(const struct probe *probe, struct pt_regs *regs)
{
	struct etmx_cause cause = {
		.name = "location",
		.watch = probe - probes,
		.pc = instruction_pointer(regs),
	};

	if (probe->role == ETMX_PLACE_ENDS_CALL)
		etmx_end_call(kernel_stack_pointer(regs));
	else if (!etmx_watch_is_due(cause.watch))
		return 0;
	else if (probe->role == ETMX_PLACE_BEGINS_CALL)
		etmx_begin_call(kernel_stack_pointer(regs));
	else
		etmx_freeze_hit(&cause);
	return 0;
}

static int on_kernel_location(struct kprobe *kprobe, struct pt_regs *regs)
{
	return reach(container_of(kprobe, struct probe, kprobe), regs);
}

/* A probe that has one stays a trap, which trace shows. A branch in its place would not decode. */
static void after_kernel_location(struct kprobe *kprobe, struct pt_regs *regs, unsigned long flags)
{
}

static int on_user_location(ETMX_UPROBE_PARAMETERS)
{
	return reach(container_of(self, struct probe, consumer), regs);
}

int etmx_register_kprobe(struct kprobe *kprobe)
{
	int ret;

	if (IS_ENABLED(CONFIG_OPTPROBES))
		kprobe->post_handler = after_kernel_location;
	ret = security_locked_down(LOCKDOWN_KPROBES) ?: register_kprobe(kprobe);

	/* It means that no function is there. */
	return ret == -ENOENT ? -EINVAL : ret;
}

static int probe_kernel(struct probe *probe, unsigned long address)
{
	int ret;

	probe->kprobe.addr = (kprobe_opcode_t *)address;
	probe->kprobe.pre_handler = on_kernel_location;
	ret = etmx_register_kprobe(&probe->kprobe);
	probe->has_kprobe = !ret;
	return ret;
}

static int probe_file(struct probe *probe, const char *name, unsigned long offset)
{
	struct uprobe *uprobe = ERR_PTR(-EINVAL);
	struct inode *inode;
	int ret = kern_path(name, LOOKUP_FOLLOW, &probe->file);

	if (ret)
		return ret;

	probe->consumer.handler = on_user_location;
	inode = d_real_inode(probe->file.dentry);
	if (S_ISREG(inode->i_mode) && offset < i_size_read(inode))
		uprobe = uprobe_register(inode, offset, 0, &probe->consumer);
	if (IS_ERR(uprobe)) {
		path_put(&probe->file);
		return PTR_ERR(uprobe);
	}
	probe->uprobe = uprobe;
	return 0;
}

int etmx_insert_probe(const struct etmx_watch *watch, unsigned int index)
{
	probes[index].role = watch->role;
	if (watch->kind == ETMX_WATCH_KERNEL)
		return probe_kernel(&probes[index], watch->address);
	return probe_file(&probes[index], watch->path, watch->address);
}

/* Afterwards none of their handlers is running. */
void etmx_remove_probes(void)
{
	struct probe *probe, *end = probes + ARRAY_SIZE(probes);
	bool has_uprobes = false;

	for (probe = probes; probe < end; probe++) {
		if (probe->has_kprobe)
			unregister_kprobe(&probe->kprobe);
		if (probe->uprobe)
			uprobe_unregister_nosync(probe->uprobe, &probe->consumer);
		has_uprobes |= !!probe->uprobe;
	}
	if (has_uprobes)
		uprobe_unregister_sync();
	for (probe = probes; probe < end; probe++)
		if (probe->uprobe)
			path_put(&probe->file);
	memset(probes, 0, sizeof(probes));
}
