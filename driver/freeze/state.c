// SPDX-License-Identifier: GPL-2.0
/* Arming, freezing and thawing. */
#include <linux/cleanup.h>
#include <linux/irq_work.h>
#include <linux/sched.h>
#include <linux/slab.h>
#include <linux/smp.h>
#include <linux/string.h>
#include <linux/timekeeping.h>

#include "../etmx.h"

#define REVIEW_PERIOD HZ
/* How long an arming waits for its first run. */
#define PATIENCE (60 * HZ)

/* While an oops is expected the units are silent, but there is no hit yet. */
enum { DISARMED, ARMED, EXPECTING_OOPS, FROZEN };

static atomic_t state;
static struct etmx_hit first_hit;
static struct pid *hit_process, *hit_thread;
static bool has_hit;
static bool perf_has_run;
/*
 * What oops_in_progress is between reports. A task that dies of a kernel fault never takes its
 * count back, so after one it is not 0.
 */
static int past_oopses;
static atomic_t oops_has_ended;
static struct cpumask units_in_use;
static DEFINE_PER_CPU(call_single_data_t, silencers);

/* Covers the watches and what follows. A hit takes no lock: it can come from anywhere. */
static DEFINE_MUTEX(lock);
static char *watch_text;
static unsigned long armed_at;
/* For the hit's copy of the user stack. It outlasts an arming that lapses, as the hit does. */
static char *stack;

static void review(struct work_struct *work);
static DECLARE_DELAYED_WORK(review_work, review);

bool etmx_is_frozen(void)
{
	int now = atomic_read(&state);

	return now == FROZEN || now == EXPECTING_OOPS;
}

/* Silences or thaws this CPU's unit, whichever is due by now. With interrupts off. */
void etmx_follow_freeze(void *unused)
{
	struct etmx_unit *unit = etmx_this_unit();

	if (unit && etmx_is_frozen())
		etmx_hw_pause(unit);
	else if (unit)
		etmx_hw_resume(unit);
}

static void after_hit(struct irq_work *work)
{
	/* The probe may have hit while this CPU's unit was being started. */
	etmx_follow_freeze(NULL);
	mod_delayed_work(system_wq, &review_work, 0);
}

static struct irq_work after_hit_work = IRQ_WORK_INIT_HARD(after_hit);

static void silence_units(void)
{
	int cpu;

	/* Only its own CPU knows that a unit has power. None is waited for: it may be stuck. */
	for_each_online_cpu(cpu)
		if (cpu != smp_processor_id())
			smp_call_function_single_async(cpu, &per_cpu(silencers, cpu));
	etmx_follow_freeze(NULL);
}

bool etmx_freeze_is_in_oops(void)
{
	return READ_ONCE(oops_in_progress) > READ_ONCE(past_oopses);
}

void etmx_freeze_end_oops(void)
{
	atomic_set(&oops_has_ended, true);
}

/* Silences the units until a hit, or until the oops is over. Returns false if they were silent. */
bool etmx_freeze_expect_oops(void)
{
	guard(irqsave)();
	if (atomic_cmpxchg(&state, ARMED, EXPECTING_OOPS) != ARMED)
		return false;
	silence_units();
	return true;
}

/* Returns false if this is not the first hit. With interrupts off. */
static bool begin_hit(const struct etmx_cause *cause, struct task_struct *task, int cpu)
{
	int was = atomic_read(&state);

	do {
		if (was != ARMED && was != EXPECTING_OOPS)
			return false;
	} while (!atomic_try_cmpxchg(&state, &was, FROZEN));
	silence_units();

	first_hit = (struct etmx_hit){
		.cause = *cause,
		.cpu = cpu,
		.time = ktime_get_mono_fast_ns(),
	};
	if (task) {
		first_hit.pid = task_tgid_nr(task);
		first_hit.tid = task_pid_nr(task);
		hit_process = get_task_pid(task, PIDTYPE_TGID);
		hit_thread = get_task_pid(task, PIDTYPE_PID);
	}
	return true;
}

static void publish_hit(void)
{
	/* Pairs with etmx_freeze_read_hit(). */
	smp_store_release(&has_hit, true);
	irq_work_queue(&after_hit_work);
}

void etmx_freeze_hit(const struct etmx_cause *cause)
{
	guard(irqsave)();
	if (!begin_hit(cause, current, smp_processor_id()))
		return;
	etmx_save_user_state(&first_hit.user, stack);
	publish_hit();
}

void etmx_freeze_hit_by(const struct etmx_cause *cause, struct task_struct *task, int cpu)
{
	guard(irqsave)();
	if (begin_hit(cause, task, cpu))
		publish_hit();
}

bool etmx_freeze_read_hit(struct etmx_hit *hit)
{
	guard(mutex)(&lock);
	/* Pairs with publish_hit(). */
	if (!smp_load_acquire(&has_hit))
		return false;
	*hit = first_hit;
	hit->local_pid = pid_vnr(hit_process);
	hit->local_tid = pid_vnr(hit_thread);
	return true;
}

ssize_t etmx_freeze_read_stack(char *buffer, loff_t offset, size_t size)
{
	guard(mutex)(&lock);
	/* Pairs with publish_hit(). */
	if (!smp_load_acquire(&has_hit))
		return 0;
	return memory_read_from_buffer(buffer, size, &offset, stack, first_hit.user.stack_size);
}

/* While it is disarmed. */
static void forget_hit(void)
{
	WRITE_ONCE(has_hit, false);
	put_pid(xchg(&hit_process, NULL));
	put_pid(xchg(&hit_thread, NULL));
}

static void disarm(void)
{
	atomic_set(&state, DISARMED);
	if (!watch_text)
		return;
	etmx_remove_watches();
	on_each_cpu(etmx_follow_freeze, NULL, true);
	kfree(watch_text);
	watch_text = NULL;
}

/* Whoever armed it may have been killed, and the next user must not find the units silent. */
static void disarm_if_abandoned(void)
{
	bool had_its_turn = READ_ONCE(perf_has_run) || time_after(jiffies, armed_at + PATIENCE);

	if (atomic_read(&state) == DISARMED || (had_its_turn && cpumask_empty(&units_in_use)))
		disarm();
}

static void review(struct work_struct *work)
{
	static u64 announced;

	guard(mutex)(&lock);
	/* Pairs with publish_hit(). */
	if (smp_load_acquire(&has_hit) && first_hit.time != announced) {
		announced = first_hit.time;
		etmx_freeze_notify();
		etmx_remove_watches();
	}
	if (atomic_xchg(&oops_has_ended, false) || !etmx_freeze_is_in_oops())
		WRITE_ONCE(past_oopses, READ_ONCE(oops_in_progress));
	/* It was not of a kind that is watched. */
	if (!etmx_freeze_is_in_oops() &&
	    atomic_cmpxchg(&state, EXPECTING_OOPS, ARMED) == EXPECTING_OOPS)
		on_each_cpu(etmx_follow_freeze, NULL, true);
	disarm_if_abandoned();
	if (watch_text)
		schedule_delayed_work(&review_work, REVIEW_PERIOD);
}

int etmx_freeze_arm(const struct etmx_watch *watches, unsigned int count, const char *text)
{
	char *copy __free(kfree) = kstrdup(text, GFP_KERNEL);
	int cpu, ret;

	if (!copy)
		return -ENOMEM;

	guard(mutex)(&lock);
	disarm_if_abandoned();
	if (watch_text)
		return -EBUSY;
	stack = stack ?: kvmalloc(ETMX_MAX_STACK_SIZE, GFP_KERNEL);
	if (!stack)
		return -ENOMEM;
	ret = etmx_insert_watches(watches, count);
	if (ret)
		return ret;

	for_each_possible_cpu(cpu)
		per_cpu(silencers, cpu).func = etmx_follow_freeze;
	watch_text = no_free_ptr(copy);
	armed_at = jiffies;
	forget_hit();
	WRITE_ONCE(perf_has_run, false);
	WRITE_ONCE(past_oopses, READ_ONCE(oops_in_progress));
	atomic_set(&oops_has_ended, false);
	atomic_set_release(&state, ARMED);
	schedule_delayed_work(&review_work, REVIEW_PERIOD);
	return 0;
}

void etmx_freeze_disarm(void)
{
	guard(mutex)(&lock);
	disarm();
	forget_hit();
	kvfree(stack);
	stack = NULL;
}

ssize_t etmx_freeze_show_watches(char *text)
{
	guard(mutex)(&lock);
	disarm_if_abandoned();
	return sysfs_emit(text, "%s\n", watch_text ?: "none");
}

/* The core keeps a unit's device awake for as long as a sysfs run or a perf session has it. */
void etmx_freeze_set_in_use(int cpu, bool in_use)
{
	if (in_use)
		cpumask_set_cpu(cpu, &units_in_use);
	else
		cpumask_clear_cpu(cpu, &units_in_use);
}

void etmx_freeze_perf_run_ended(void)
{
	if (!READ_ONCE(perf_has_run))
		WRITE_ONCE(perf_has_run, true);
}

/* Leaves the probes to the work item, because the caller may hold the hotplug lock. */
void etmx_freeze_lapse(void)
{
	if (atomic_xchg(&state, DISARMED) != DISARMED)
		mod_delayed_work(system_wq, &review_work, 0);
}

void etmx_freeze_stop(void)
{
	etmx_freeze_disarm();
	etmx_unregister_crash_hooks();
	irq_work_sync(&after_hit_work);
	cancel_delayed_work_sync(&review_work);
}
