// SPDX-License-Identifier: GPL-2.0
/*
 * Noticing a fault or a location. The signal tracepoint and the die notifier
 * come after the kernel has printed its report, which alone can fill a small
 * sink, so faults are caught with kprobes ahead of that.
 */
#include <linux/cleanup.h>
#include <linux/kprobes.h>
#include <linux/namei.h>
#include <linux/sched/signal.h>
#include <linux/sched/task_stack.h>
#include <linux/security.h>
#include <linux/uprobes.h>

#include "../etmx.h"

static struct pid *watched;

static bool is_watched(void)
{
	struct task_struct *task;

	if (!watched)
		return true;

	guard(rcu)();
	for (task = current; task->pid; task = rcu_dereference(task->real_parent))
		if (task_tgid(task) == watched)
			return true;
	return false;
}

static bool is_memory_signal(int signal)
{
	return signal == SIGSEGV || signal == SIGBUS;
}

static int hit_signal(int signal, unsigned long address)
{
	if (is_memory_signal(signal) && is_watched())
		etmx_freeze_hit("signal", task_pt_regs(current)->pc, address, signal);
	return 0;
}

static int hit_oops(const struct pt_regs *faulted, unsigned long address)
{
	if (is_watched())
		etmx_freeze_hit("oops", faulted->pc, address, 0);
	return 0;
}

static int hit_location(const struct pt_regs *regs)
{
	if (is_watched())
		etmx_freeze_hit("location", regs->pc, 0, 0);
	return 0;
}

/* (signo, code, far, str) */
static int on_force_sig_fault(struct kprobe *probe, struct pt_regs *regs)
{
	return hit_signal(regs->regs[0], regs->regs[2]);
}

/* (far, str, pkey) */
static int on_force_sig_fault_pkey(struct kprobe *probe, struct pt_regs *regs)
{
	return hit_signal(SIGSEGV, regs->regs[0]);
}

/* (code, far, lsb, str) */
static int on_force_sig_mceerr(struct kprobe *probe, struct pt_regs *regs)
{
	return hit_signal(SIGBUS, regs->regs[1]);
}

/* (msg, addr, esr, regs) */
static int on_die_kernel_fault(struct kprobe *probe, struct pt_regs *regs)
{
	return hit_oops((struct pt_regs *)regs->regs[3], regs->regs[1]);
}

/* (str, regs, signo, sicode, far, err): external aborts and misaligned stacks. */
static int on_notify_die(struct kprobe *probe, struct pt_regs *regs)
{
	struct pt_regs *faulted = (struct pt_regs *)regs->regs[1];

	if (user_mode(faulted) || !is_memory_signal(regs->regs[2]))
		return 0;
	return hit_oops(faulted, regs->regs[4]);
}

static int on_kernel_location(struct kprobe *probe, struct pt_regs *regs)
{
	return hit_location(regs);
}

static int on_user_location(ETMX_UPROBE_PARAMETERS)
{
	return hit_location(regs);
}

static const struct {
	const char *function;
	kprobe_pre_handler_t handler;
	bool optional;
} fault_paths[] = {
	{ "arm64_force_sig_fault", on_force_sig_fault },
	{ "arm64_force_sig_fault_pkey", on_force_sig_fault_pkey, .optional = true },
	{ "arm64_force_sig_mceerr", on_force_sig_mceerr },
	{ "die_kernel_fault", on_die_kernel_fault },
	{ "arm64_notify_die", on_notify_die },
};

static struct kprobe kprobes[ARRAY_SIZE(fault_paths)];
static struct kprobe *inserted[ARRAY_SIZE(fault_paths)];
static int nr_inserted;

static struct uprobe_consumer consumer = { .handler = on_user_location };
static struct uprobe *uprobe;
static struct path probed_file;

static int insert_kprobe(const char *function, unsigned long address, kprobe_pre_handler_t handler)
{
	struct kprobe *probe = &kprobes[nr_inserted];
	int ret;

	*probe = (struct kprobe){
		.symbol_name = function,
		.addr = (kprobe_opcode_t *)address,
		.pre_handler = handler,
	};
	ret = security_locked_down(LOCKDOWN_KPROBES) ?: register_kprobe(probe);
	if (!ret)
		inserted[nr_inserted++] = probe;
	return ret;
}

static int probe_fault_paths(void)
{
	unsigned int i;

	for (i = 0; i < ARRAY_SIZE(fault_paths); i++) {
		int ret = insert_kprobe(fault_paths[i].function, 0, fault_paths[i].handler);

		if (ret && !(ret == -ENOENT && fault_paths[i].optional)) {
			pr_err("cannot freeze on faults: no kprobe can be put on %s (%pe)\n",
			       fault_paths[i].function, ERR_PTR(ret));
			return ret;
		}
	}
	return 0;
}

static int probe_kernel(unsigned long address)
{
	int ret = insert_kprobe(NULL, address, on_kernel_location);

	/* It means that no function is there. */
	return ret == -ENOENT ? -EINVAL : ret;
}

static int probe_file(const char *name, unsigned long offset)
{
	struct uprobe *probe = ERR_PTR(-EINVAL);
	struct inode *inode;
	int ret = kern_path(name, LOOKUP_FOLLOW, &probed_file);

	if (ret)
		return ret;

	inode = d_real_inode(probed_file.dentry);
	if (S_ISREG(inode->i_mode) && offset < i_size_read(inode))
		probe = uprobe_register(inode, offset, 0, &consumer);
	if (IS_ERR(probe)) {
		path_put(&probed_file);
		return PTR_ERR(probe);
	}
	uprobe = probe;
	return 0;
}

/* Afterwards no handler is running. It does nothing if there are no probes. */
void etmx_remove_probes(void)
{
	unregister_kprobes(inserted, nr_inserted);
	nr_inserted = 0;
	if (uprobe) {
		uprobe_unregister_nosync(uprobe, &consumer);
		uprobe_unregister_sync();
		path_put(&probed_file);
		uprobe = NULL;
	}
	put_pid(watched);
	watched = NULL;
}

static struct pid *find_process(pid_t pid)
{
	struct task_struct *task;

	guard(rcu)();
	task = pid_task(find_vpid(pid), PIDTYPE_PID);
	return task ? get_pid(task_tgid(task)) : NULL;
}

int etmx_insert_probes(const struct etmx_watch *watch)
{
	int ret;

	if (watch->pid) {
		watched = find_process(watch->pid);
		if (!watched)
			return -ESRCH;
	}

	if (watch->kind == ETMX_WATCH_DATA_ABORT)
		ret = probe_fault_paths();
	else if (watch->kind == ETMX_WATCH_KERNEL)
		ret = probe_kernel(watch->address);
	else
		ret = probe_file(watch->path, watch->address);
	if (ret)
		etmx_remove_probes();
	return ret;
}
