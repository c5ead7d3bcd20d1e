// SPDX-License-Identifier: GPL-2.0
/* The watches that are armed, and the tasks that each one covers. */
#include <linux/cleanup.h>
#include <linux/sched/signal.h>

#include "../etmx.h"

static struct {
	enum etmx_watch_kind kind;
	/* NULL for any task. */
	struct pid *process;
	/* How many more times it is to be passed over. */
	atomic64_t early;
} armed[ETMX_MAX_WATCHES];
static unsigned int nr_armed;

static bool covers_current(unsigned int index)
{
	const struct pid *process = armed[index].process;
	struct task_struct *task;

	if (!process)
		return true;

	guard(rcu)();
	for (task = current; task->pid; task = rcu_dereference(task->real_parent))
		if (task_tgid(task) == process)
			return true;
	return false;
}

bool etmx_watch_is_due(unsigned int index)
{
	return covers_current(index) && atomic64_dec_if_positive(&armed[index].early) < 0;
}

/* The first that covers this task, of the kinds with a bit in @kinds. Call it under RCU. */
bool etmx_find_watch(unsigned long kinds, unsigned int *index)
{
	/* Pairs with insert_watch(). */
	unsigned int count = smp_load_acquire(&nr_armed), i;

	for (i = 0; i < count; i++) {
		if ((kinds & BIT(armed[i].kind)) && covers_current(i)) {
			*index = i;
			return true;
		}
	}
	return false;
}

/* Afterwards no handler is running. It does nothing if there are no watches. */
void etmx_remove_watches(void)
{
	unsigned int count = nr_armed;

	if (!count)
		return;
	WRITE_ONCE(nr_armed, 0);
	etmx_remove_probes();
	etmx_stop_timing_calls();
	etmx_remove_mark_watches();
	etmx_remove_panic_watches();
	synchronize_rcu();
	while (count--)
		put_pid(armed[count].process);
}

static struct pid *find_process(pid_t pid)
{
	struct task_struct *task;

	guard(rcu)();
	task = pid_task(find_vpid(pid), PIDTYPE_PID);
	return task ? get_pid(task_tgid(task)) : NULL;
}

static int insert_watch(const struct etmx_watch *watch)
{
	struct pid *process = watch->pid ? find_process(watch->pid) : NULL;
	unsigned int index = nr_armed;

	if (watch->pid && !process)
		return -ESRCH;
	armed[index].kind = watch->kind;
	armed[index].process = process;
	atomic64_set(&armed[index].early, watch->nth ? watch->nth - 1 : 0);
	/* Pairs with etmx_find_watch(). */
	smp_store_release(&nr_armed, index + 1);

	if (watch->kind == ETMX_WATCH_CRASH || watch->kind == ETMX_WATCH_DATA_ABORT)
		return etmx_register_crash_hooks();
	if (watch->kind == ETMX_WATCH_PANIC)
		return etmx_register_crash_hooks() ?: etmx_insert_panic_watch(watch);
	if (watch->kind == ETMX_WATCH_MARK)
		return etmx_insert_mark_watch(watch, index);
	if (watch->role == ETMX_PLACE_BEGINS_CALL)
		return etmx_start_timing_calls(watch, index) ?: etmx_insert_probe(watch, index);
	return etmx_insert_probe(watch, index);
}

/* All of them, or none. */
int etmx_insert_watches(const struct etmx_watch *watches, unsigned int count)
{
	unsigned int i;
	int ret = 0;

	for (i = 0; i < count && !ret; i++)
		ret = insert_watch(&watches[i]);
	if (ret)
		etmx_remove_watches();
	return ret;
}
