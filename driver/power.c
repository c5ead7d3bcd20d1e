// SPDX-License-Identifier: GPL-2.0
/* A unit loses power with its CPU: following idle and hotplug, and reaching it only when it is up. */
#include <linux/cpu.h>
#include <linux/cpu_pm.h>
#include <linux/moduleparam.h>
#include <linux/smp.h>

#include "compat/hotplug.h"
#include "etmx.h"

#define PM_SAVE_NEVER 1

static int pm_save_enable;
/* Mainline's driver for the older units has no such choice, so nor do we. */
#ifdef ETMX_WITH_ETM4
module_param(pm_save_enable, int, 0444);
MODULE_PARM_DESC(pm_save_enable,
		 "1: do not stop for idle, but ask for power; 0, 2: save and restore");
#endif

static DEFINE_PER_CPU(struct etmx_unit *, units);
static enum cpuhp_state online_state;

/* With interrupts off. NULL if this CPU has none. */
struct etmx_unit *etmx_this_unit(void)
{
	return __this_cpu_read(units);
}

struct cpu_call {
	struct etmx_unit *unit;
	etmx_cpu_fn *fn;
	void *data;
	int ret;
};

static void make_call(void *info)
{
	struct cpu_call *call = info;

	call->ret = call->fn(call->unit, call->data);
}

static int call_on_cpu(struct etmx_unit *unit, etmx_cpu_fn *fn, void *data, bool or_offline)
{
	struct cpu_call call = { .unit = unit, .fn = fn, .data = data, .ret = -ENXIO };

	etmx_hotplug_lock();
	if (smp_call_function_single(unit->cpu, make_call, &call, true) && or_offline)
		make_call(&call);
	etmx_hotplug_unlock();
	return call.ret;
}

/* Returns what @fn does, or -ENXIO if the CPU is offline. */
int etmx_on_cpu(struct etmx_unit *unit, etmx_cpu_fn *fn, void *data)
{
	return call_on_cpu(unit, fn, data, false);
}

/* If the CPU is offline, @fn runs here. The unit is not tracing then, and must not be touched. */
int etmx_on_cpu_or_offline(struct etmx_unit *unit, etmx_cpu_fn *fn, void *data)
{
	lockdep_assert_held(&unit->lock);
	return call_on_cpu(unit, fn, data, true);
}

/* Only a memory-mapped unit can ask for power, and under ACPI nobody listens. */
bool etmx_saves_in_idle(const struct etmx_unit *unit)
{
	return pm_save_enable != PM_SAVE_NEVER || !unit->access.io_mem || !dev_of_node(unit->dev);
}

void etmx_power_save(struct etmx_unit *unit)
{
	if (unit && unit->state == ETMX_TRACING) {
		etmx_hw_pause(unit);
		unit->stats.saves++;
	}
}

void etmx_power_restore(struct etmx_unit *unit)
{
	bool saved;

	if (!unit)
		return;
	saved = unit->state == ETMX_PAUSED;
	etmx_hw_recover(unit);
	unit->stats.restores += saved && unit->state == ETMX_TRACING;
}

/* Never vetoes: a broken trace unit is no reason to keep a CPU awake. */
static int cpu_pm_event(struct notifier_block *block, unsigned long event, void *unused)
{
	struct etmx_unit *unit = etmx_this_unit();

	if (!unit || (ETMX_CORE_FOLLOWS_IDLE && etmx_saves_in_idle(unit)))
		return NOTIFY_OK;

	if (event == CPU_PM_ENTER && etmx_saves_in_idle(unit))
		etmx_power_save(unit);
	else if (event == CPU_PM_EXIT || event == CPU_PM_ENTER_FAILED)
		etmx_power_restore(unit);
	return NOTIFY_OK;
}

static struct notifier_block cpu_pm_notifier = { .notifier_call = cpu_pm_event };

static int cpu_coming_up(unsigned int cpu)
{
	etmx_power_restore(per_cpu(units, cpu));
	return 0;
}

static int cpu_going_down(unsigned int cpu)
{
	etmx_power_save(per_cpu(units, cpu));
	return 0;
}

/* The CoreSight core takes its own lock before the hotplug lock, so it cannot be called here. */
static int cpu_went_online(unsigned int cpu)
{
	struct etmx_unit *unit = per_cpu(units, cpu);

	if (!unit)
		return 0;

	/* Its unit restarted before the CPU could be told of a freeze or a thaw. */
	smp_call_function_single(cpu, etmx_follow_freeze, NULL, true);
	schedule_work(&unit->online_work);
	return 0;
}

static int attach(struct etmx_unit *unit, void *unused)
{
	return cmpxchg(&per_cpu(units, unit->cpu), NULL, unit) ? -EEXIST : 0;
}

static int detach(struct etmx_unit *unit, void *unused)
{
	per_cpu(units, unit->cpu) = NULL;
	return 0;
}

int etmx_power_attach(struct etmx_unit *unit)
{
	return call_on_cpu(unit, attach, NULL, true);
}

/* Done on the unit's CPU, so that no notifier is still using it afterwards. */
void etmx_power_detach(struct etmx_unit *unit)
{
	call_on_cpu(unit, detach, NULL, true);
}

int etmx_power_init(void)
{
	int ret;

	ret = etmx_follow_hotplug(cpu_coming_up, cpu_going_down);
	if (ret) {
		pr_err("mainline's ETM driver has the trace units; %s\n",
		       ETMX_MAINLINE_IS_BUILT_IN ?
			       "it is built in, so boot with initcall_blacklist=" ETMX_MAINLINE_INITCALL :
			       "end its runs, run 'modprobe -r " ETMX_MAINLINE
			       "', and load this one again");
		return ret;
	}

	ret = cpuhp_setup_state_nocalls(CPUHP_AP_ONLINE_DYN, "arm/etmx:online", cpu_went_online,
					NULL);
	if (ret < 0)
		goto remove_starting;
	online_state = ret;

	ret = cpu_pm_register_notifier(&cpu_pm_notifier);
	if (ret)
		goto remove_online;
	return 0;

remove_online:
	cpuhp_remove_state_nocalls(online_state);
remove_starting:
	etmx_unfollow_hotplug();
	return ret;
}

void etmx_power_exit(void)
{
	cpu_pm_unregister_notifier(&cpu_pm_notifier);
	cpuhp_remove_state_nocalls(online_state);
	etmx_unfollow_hotplug();
}
