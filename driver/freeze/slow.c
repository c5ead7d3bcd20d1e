// SPDX-License-Identifier: GPL-2.0
/*
 * Noticing a call that takes too long: at its return, or by a timer if it has not returned by then.
 *
 * The function may be any in the kernel, even one that the timer code calls with its locks held.
 * So the probes take no lock and never touch the timer, which finds the running calls by itself.
 */
#include <linux/cleanup.h>
#include <linux/hash.h>
#include <linux/hrtimer.h>
#include <linux/sched/signal.h>

#include "../etmx.h"

#define CALL_BITS 10
#define NR_CALLS  BIT(CALL_BITS)
/* How many neighbouring slots an owner may have its call in. */
#define NR_CHOICES 8
/* So that a short limit does not become a storm of interrupts. */
#define LEAST_PERIOD NSEC_PER_MSEC

/* An owner's outermost call. Only the owner writes it, until it is overdue. */
static struct call {
	/* 0 if the slot is free. */
	atomic_t owner;
	pid_t tid;
	unsigned long sp;
	/* 0 unless the rest is filled in. */
	atomic64_t began;
} calls[NR_CALLS];

static struct hrtimer timer;
static unsigned int entry_watch;
/* 0 while no function is timed. */
static u64 limit;

/* A thread, by its ID. A CPU's idle task and its interrupts have none, so they are below 0. */
static int this_owner(void)
{
	if (in_task() && current->pid)
		return current->pid;
	return -1 - (int)(2 * raw_smp_processor_id() + in_task());
}

static int cpu_of_owner(int owner)
{
	return (-1 - owner) / 2;
}

static struct call *choice_of(int owner, unsigned int n)
{
	return &calls[(hash_32(owner, CALL_BITS) + n) % NR_CALLS];
}

static struct call *find_call(int owner)
{
	unsigned int n;

	for (n = 0; n < NR_CHOICES; n++)
		if (atomic_read(&choice_of(owner, n)->owner) == owner)
			return choice_of(owner, n);
	return NULL;
}

static struct call *claim_call(int owner)
{
	unsigned int n;

	for (n = 0; n < NR_CHOICES; n++)
		if (!atomic_cmpxchg(&choice_of(owner, n)->owner, 0, owner))
			return choice_of(owner, n);
	return NULL;
}

/* If not, another thread had the same ID, and exited in the call. */
static bool was_made_by(const struct task_struct *task, u64 began)
{
	return task->start_time <= began;
}

/* Stacks grow down, so anything else means that the call has been left, if only by a jump. */
static bool is_inside(const struct call *call, unsigned long sp)
{
	return sp < call->sp;
}

static void hit(u64 began, struct task_struct *task, int cpu)
{
	etmx_freeze_hit_by(&(struct etmx_cause){ .name = "slow",
						 .watch = entry_watch,
						 .began = began },
			   task, cpu);
}

void etmx_begin_call(unsigned long sp)
{
	int owner = this_owner();
	struct call *call = find_call(owner);

	if (call && is_inside(call, sp) && was_made_by(current, atomic64_read(&call->began)))
		return;
	call = call ?: claim_call(owner);
	if (!call)
		return;
	call->sp = sp;
	WRITE_ONCE(call->tid, current->pid);
	atomic64_set_release(&call->began, ktime_get_mono_fast_ns());
}

void etmx_end_call(unsigned long sp)
{
	struct call *call = find_call(this_owner());
	u64 began;

	if (!call || is_inside(call, sp))
		return;
	began = atomic64_xchg(&call->began, 0);
	atomic_set_release(&call->owner, 0);
	if (began && was_made_by(current, began) && began + limit < ktime_get_mono_fast_ns())
		hit(began, current, raw_smp_processor_id());
}

static void take_overdue(struct call *call, u64 began)
{
	int owner = atomic_read(&call->owner);
	struct task_struct *task;

	guard(rcu)();
	task = pid_task(find_pid_ns(READ_ONCE(call->tid), &init_pid_ns), PIDTYPE_PID);
	/* If it has just returned, its exit has seen to it, and the slot may be another's. */
	if (atomic64_cmpxchg(&call->began, began, 0) != began)
		return;
	if (owner < 0)
		hit(began, task, cpu_of_owner(owner));
	else if (task && !(task->flags & PF_EXITING) && was_made_by(task, began))
		hit(began, task, task_cpu(task));
	else
		atomic_set_release(&call->owner, 0);
}

/* A call that begins after this cannot be overdue for another whole limit. */
static enum hrtimer_restart check_calls(struct hrtimer *self)
{
	u64 now = ktime_get_mono_fast_ns(), next = now + limit;
	struct call *call;

	for (call = calls; call < calls + NR_CALLS; call++) {
		u64 began = atomic64_read(&call->began);

		if (!began)
			continue;
		/* Pairs with etmx_begin_call(). */
		smp_rmb();
		if (began + limit < now)
			take_overdue(call, began);
		else
			next = min(next, began + limit);
	}
	hrtimer_set_expires(self, max_t(u64, next, ktime_get_mono_fast_ns() + LEAST_PERIOD));
	return HRTIMER_RESTART;
}

int etmx_start_timing_calls(const struct etmx_watch *entry, unsigned int index)
{
	/* A 32-bit function's return also pops its frame, so the stack pointer would not tell. */
	if (!IS_ENABLED(CONFIG_ARM64))
		return -EOPNOTSUPP;
	entry_watch = index;
	limit = entry->limit;
	hrtimer_setup(&timer, check_calls, CLOCK_MONOTONIC, HRTIMER_MODE_REL_HARD);
	hrtimer_start(&timer, limit, HRTIMER_MODE_REL_HARD);
	return 0;
}

void etmx_stop_timing_calls(void)
{
	if (!limit)
		return;
	hrtimer_cancel(&timer);
	memset(calls, 0, sizeof(calls));
	limit = 0;
}
