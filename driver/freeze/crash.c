// SPDX-License-Identifier: GPL-2.0
/* Noticing a fault, a fatal signal or an oops, by tracepoints and the die notifier. */
#include <linux/cleanup.h>
#include <linux/kdebug.h>
#include <linux/sched/signal.h>
#include <linux/sched/task_stack.h>
#include <linux/tracepoint.h>
#include <trace/events/printk.h>
#include <trace/events/signal.h>

#include "../etmx.h"

#define CRASHES	    BIT(ETMX_WATCH_CRASH)
#define DATA_ABORTS BIT(ETMX_WATCH_DATA_ABORT)
#define PANICS	    BIT(ETMX_WATCH_PANIC)

/* The last exception on the CPU where an oops was expected, as its report began. */
static struct {
	const struct task_struct *task;
	struct etmx_syndrome registers;
} syndrome;

static void hit_if_watched(unsigned long kinds, struct etmx_cause *cause)
{
	guard(rcu)();
	if (etmx_find_watch(kinds, &cause->watch))
		etmx_freeze_hit(cause);
}

static bool is_memory_signal(int signal)
{
	return signal == SIGSEGV || signal == SIGBUS;
}

/* Whether the instruction at this task's pc raised the signal. */
static bool is_fault(int signal, const struct kernel_siginfo *info)
{
	if (!is_memory_signal(signal) && signal != SIGILL && signal != SIGTRAP && signal != SIGFPE)
		return false;
	if (info == SEND_SIG_NOINFO || info == SEND_SIG_PRIV || !SI_FROMKERNEL(info) ||
	    info->si_code == SI_KERNEL)
		return false;

	/* These are reported some time after the instruction that caused them. */
	if ((signal == SIGSEGV && info->si_code == SEGV_MTEAERR) ||
	    (signal == SIGBUS && info->si_code == BUS_MCEERR_AO) ||
	    (signal == SIGTRAP && info->si_code == TRAP_PERF))
		return false;

	/* A system call lets a task send itself any code. */
	return in_task() && !etmx_is_in_syscall(task_pt_regs(current));
}

static bool dumps_core(int signal, const struct k_sigaction *action)
{
	return sig_kernel_coredump(signal) && action->sa.sa_handler == SIG_DFL &&
	       !(current->signal->flags & SIGNAL_UNKILLABLE);
}

static struct etmx_cause signal_cause(int signal)
{
	return (struct etmx_cause){
		.name = "signal",
		.pc = instruction_pointer(task_pt_regs(current)),
		.signal = signal,
	};
}

/* A fault is taken here, since the task may be preempted before the signal is delivered. */
static void on_signal_generate(void *unused, int signal, struct kernel_siginfo *info,
			       struct task_struct *task, int group, int result)
{
	/* Only the task itself replaces it. */
	struct sighand_struct *handlers = rcu_dereference_protected(current->sighand, true);
	struct etmx_cause cause;
	unsigned long kinds = 0;

	if (task != current || !is_fault(signal, info))
		return;

	cause = signal_cause(signal);
	if (is_memory_signal(signal)) {
		cause.address = (unsigned long)info->si_addr;
		cause.has_address = true;
		kinds |= DATA_ABORTS;
	}
	/* A debugger may yet discard it. */
	if (!current->ptrace && dumps_core(signal, &handlers->action[signal - 1]))
		kinds |= CRASHES;
	hit_if_watched(kinds, &cause);
}

/* Only here is it certain that a signal kills, and which thread takes it. */
static void on_signal_deliver(void *unused, int signal, struct kernel_siginfo *info,
			      struct k_sigaction *action)
{
	struct etmx_cause cause;

	if (!dumps_core(signal, action))
		return;

	cause = signal_cause(signal);
	cause.at_delivery = true;
	hit_if_watched(CRASHES, &cause);
}

/*
 * The die notifier comes after a report that alone can fill a small sink, so
 * the units are stopped at its first line. So they are at a panic's.
 */
static void on_console(void *unused, const char *text, size_t length)
{
	unsigned int index;

	if (!etmx_freeze_is_in_oops())
		return;

	guard(rcu)();
	if (etmx_find_watch(CRASHES | DATA_ABORTS | PANICS, &index) && etmx_freeze_expect_oops()) {
		syndrome.task = current;
		syndrome.registers = etmx_read_syndrome();
	}
}

static int on_die(struct notifier_block *self, unsigned long action, void *data)
{
	const struct die_args *args = data;
	struct etmx_cause cause = { .name = "oops" };

	if (action != DIE_OOPS || !args->regs)
		return NOTIFY_DONE;

	cause.pc = instruction_pointer(args->regs);
	/* Nothing passes the address on, and any later exception may have replaced it. */
	if (syndrome.task == current)
		etmx_find_fault_address(args, &syndrome.registers, &cause);
	hit_if_watched(etmx_is_memory_fault(args) ? CRASHES | DATA_ABORTS : CRASHES, &cause);
	etmx_note_oops(&cause);
	etmx_freeze_end_oops();
	return NOTIFY_DONE;
}

static struct notifier_block die_notifier = { .notifier_call = on_die, .priority = INT_MAX };
static bool is_registered;

static struct hook {
	const char *name;
	void *handler;
	struct tracepoint *tracepoint;
} hooks[] = {
	{ "signal_generate", on_signal_generate },
	{ "signal_deliver", on_signal_deliver },
	{ "console", on_console },
};

static void match_tracepoint(struct tracepoint *tracepoint, void *data)
{
	struct hook *hook = data;

	if (!strcmp(tracepoint->name, hook->name))
		hook->tracepoint = tracepoint;
}

/* By name, since the signal tracepoints are not exported. */
static int register_hook(struct hook *hook)
{
	if (!IS_ENABLED(CONFIG_TRACEPOINTS))
		return -EOPNOTSUPP;

	check_trace_callback_type_signal_generate(on_signal_generate);
	check_trace_callback_type_signal_deliver(on_signal_deliver);
	check_trace_callback_type_console(on_console);

	for_each_kernel_tracepoint(match_tracepoint, hook);
	if (!hook->tracepoint)
		return -EOPNOTSUPP;
	return tracepoint_probe_register(hook->tracepoint, hook->handler, NULL);
}

static void unregister_hooks(unsigned int count)
{
	if (!IS_ENABLED(CONFIG_TRACEPOINTS))
		return;
	while (count--)
		tracepoint_probe_unregister(hooks[count].tracepoint, hooks[count].handler, NULL);
	tracepoint_synchronize_unregister();
}

/*
 * They stay until the module goes. A tracepoint patches a branch into the
 * kernel's text, which is copied after a run and must be what was traced.
 */
int etmx_register_crash_hooks(void)
{
	unsigned int i;

	if (is_registered)
		return 0;

	for (i = 0; i < ARRAY_SIZE(hooks); i++) {
		int ret = register_hook(&hooks[i]);

		if (ret) {
			pr_err("cannot freeze on crashes without tracepoint %s (%pe); is CONFIG_TRACEPOINTS set?\n",
			       hooks[i].name, ERR_PTR(ret));
			unregister_hooks(i);
			return ret;
		}
	}
	register_die_notifier(&die_notifier);
	is_registered = true;
	return 0;
}

void etmx_unregister_crash_hooks(void)
{
	if (!is_registered)
		return;
	unregister_die_notifier(&die_notifier);
	unregister_hooks(ARRAY_SIZE(hooks));
}
