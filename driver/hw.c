// SPDX-License-Identifier: GPL-2.0
/*
 * Running the unit. There is one way to start it and one way to stop it;
 * enable, idle, hotplug and live reads all use those two.
 */
#include <linux/delay.h>
#include <linux/moduleparam.h>

#include "hw.h"

#define STATUS_TIMEOUT_US 100

static bool program_all;
module_param(program_all, bool, 0644);
MODULE_PARM_DESC(program_all, "Program unused registers too, for silicon that needs it");

/* The OS lock stays clear, since it would stop the unit. */
void etmx_hw_lock(struct etmx_unit *unit)
{
	if (unit->access.io_mem)
		etmx_write(unit, ETMX_LAR, 0);
}

/* Not iopoll.h: on older kernels that reads the time, which suspend-to-idle has stopped. */
int etmx_hw_wait(struct etmx_unit *unit, unsigned int offset, u32 mask, u32 wanted)
{
	unsigned int waited;

	for (waited = 0; waited <= STATUS_TIMEOUT_US; waited++) {
		etmx_hw_synchronise(unit);
		if ((etmx_read(unit, offset) & mask) == wanted) {
			/* Or the CPU may make the next access before this one (Arm ARM D4.2). */
			isb();
			return 0;
		}
		udelay(1);
	}
	return -ETIMEDOUT;
}

const struct etmx_resources *etmx_hw_wanted(const struct etmx_unit *unit)
{
	return READ_ONCE(program_all) ? &unit->caps.has : &unit->run.used;
}

static u32 changing_bits(const struct etmx_run *run, enum etmx_reg reg)
{
	return etmx_live_bits(&run->used, reg) | etmx_bank_of(reg)->unnamed_live;
}

u64 etmx_hw_value(const struct etmx_run *run, enum etmx_reg reg)
{
	u64 live = changing_bits(run, reg);

	return (run->active.reg[reg] & ~live) | (run->live.reg[reg] & live);
}

static void read_live_state(struct etmx_unit *unit)
{
	struct etmx_run *run = &unit->run;
	enum etmx_reg reg;

	etmx_for_each_reg(reg, &run->used)
		if (changing_bits(run, reg))
			run->live.reg[reg] = etmx_read(unit, etmx_reg_offset(reg));
}

static u32 read_claims(struct etmx_unit *unit)
{
	return etmx_read(unit, ETMX_CLAIMCLR) & (ETMX_CLAIM_EXTERNAL | ETMX_CLAIM_SELF_HOSTED);
}

static void disclaim(struct etmx_unit *unit)
{
	etmx_write(unit, ETMX_CLAIMCLR, ETMX_CLAIM_SELF_HOSTED);
	isb();
}

/* Not the core's call, which on 5.10 cannot reach system registers. */
static int claim(struct etmx_unit *unit, struct etmx_problem *problem)
{
	u32 others = read_claims(unit);

	/* A debugger may be doing the same. Whoever then sees the other's tag gives way. */
	if (!others) {
		etmx_write(unit, ETMX_CLAIMSET, ETMX_CLAIM_SELF_HOSTED);
		isb();
		if (read_claims(unit) == ETMX_CLAIM_SELF_HOSTED)
			return 0;
		disclaim(unit);
	}

	if (others & ETMX_CLAIM_SELF_HOSTED)
		etmx_refuse(
			problem, ETMX_REG_PREFIX
			"CLAIMCLR.CLR shows that other software holds the unit; if that has ended, reload this driver");
	else
		etmx_refuse(
			problem, ETMX_REG_PREFIX
			"CLAIMCLR.CLR shows that a debugger or firmware holds the unit; detach it first");
	return -EBUSY;
}

/* Power loss resets the claim tags with everything else. */
static bool is_claimed(struct etmx_unit *unit)
{
	return read_claims(unit) & ETMX_CLAIM_SELF_HOSTED;
}

/* Gives up a unit that has been disabled. */
static void release(struct etmx_unit *unit, bool is_idle)
{
	etmx_hw_release(unit, is_idle);
	disclaim(unit);
}

static int start(struct etmx_unit *unit, struct etmx_problem *problem)
{
	bool is_idle = false;
	int ret;

	if (etmx_is_frozen() || unit->is_shut_down) {
		unit->state = ETMX_PAUSED;
		return 0;
	}

	etmx_hw_unlock(unit);
	ret = claim(unit, problem);
	if (ret)
		goto lock;
	ret = -ETIME;
	if (etmx_hw_disable(unit)) {
		etmx_refuse(problem, ETMX_NEVER_IDLE "; a blocked funnel or sink can cause this");
		goto release;
	}

	if (etmx_hw_enable(unit)) {
		etmx_refuse(problem, ETMX_NEVER_BUSY "; check the unit's clocks");
		goto disable;
	}

	/* The instructions that follow must see the unit enabled. */
	dsb(sy);
	isb();
	etmx_hw_lock(unit);
	unit->state = ETMX_TRACING;
	return 0;

disable:
	etmx_hw_synchronise_trace(unit);
	is_idle = !etmx_hw_disable(unit);
release:
	release(unit, is_idle);
lock:
	etmx_hw_lock(unit);
	return ret;
}

/* A unit that fails at every idle entry must not flood the log. */
static void report_failure(struct etmx_unit *unit, const char *what, const char *why)
{
	unsigned long failures = ++unit->stats.failures;

	if (is_power_of_2(failures))
		dev_err(&unit->csdev->dev, "CPU%d: %s (failure %lu): %s\n", unit->cpu, what,
			failures, why);
}

/* If the live state cannot be read, the run goes on from the last that could. */
static void stop(struct etmx_unit *unit)
{
	bool lost, is_idle;

	/* First, so that a freeze from a probe in what follows finds nothing to stop. */
	WRITE_ONCE(unit->state, ETMX_PAUSED);

	etmx_hw_synchronise_trace(unit);
	etmx_hw_unlock(unit);
	lost = !is_claimed(unit);
	unit->stats.power_losses += lost;
	is_idle = !etmx_hw_disable(unit);
	if (!is_idle)
		report_failure(unit, "cannot stop cleanly", ETMX_NEVER_IDLE);
	else if (!lost)
		read_live_state(unit);
	release(unit, is_idle);
	etmx_hw_lock(unit);

	/* The writes must have landed before the CPU can lose power. */
	dsb(sy);
}

/*
 * A kernel that crashes in mid-run leaves the next one a unit that is claimed, and still tracing.
 * If a debugger has claimed it since, whatever it is doing is the debugger's. Needs it unlocked.
 */
void etmx_hw_clear_stale_claim(struct etmx_unit *unit)
{
	u32 tags = read_claims(unit);

	if (!(tags & ETMX_CLAIM_SELF_HOSTED))
		return;
	if (tags & ETMX_CLAIM_EXTERNAL) {
		disclaim(unit);
		return;
	}

	/* If it will not stop, the first enable says so. */
	etmx_hw_synchronise_trace(unit);
	release(unit, !etmx_hw_disable(unit));
}

/* Begins unit->run. After a failure, the unit is as it was. */
int etmx_hw_begin(struct etmx_unit *unit, struct etmx_problem *problem)
{
	if (etmx_hw_needs_authentication(unit) &&
	    FIELD_GET(AUTHSTATUS_NSNID, etmx_read(unit, ETMX_AUTHSTATUS)) == AUTHSTATUS_DISABLED) {
		etmx_refuse(
			problem, ETMX_REG_PREFIX
			"AUTHSTATUS.NSNID forbids trace; firmware or a fuse must allow non-invasive debug");
		return -EACCES;
	}
	return start(unit, problem);
}

void etmx_hw_pause(struct etmx_unit *unit)
{
	if (unit->state == ETMX_TRACING)
		stop(unit);
}

void etmx_hw_end(struct etmx_unit *unit)
{
	etmx_hw_pause(unit);
	unit->state = ETMX_OFF;
}

/* Assumes nothing about what the unit kept. If it fails, the next call tries again. */
void etmx_hw_resume(struct etmx_unit *unit)
{
	struct etmx_problem problem;

	if (unit->state == ETMX_PAUSED && start(unit, &problem))
		report_failure(unit, "cannot resume", problem.text);
}

/* It only reads, so it leaves the locks alone. OSLSR can be read under both. */
static bool is_undisturbed(struct etmx_unit *unit)
{
	return !(etmx_read(unit, ETMX_OSLSR) & OSLSR_OSLK) && is_claimed(unit);
}

/* Gets a run going again if it has stopped without our doing. */
void etmx_hw_recover(struct etmx_unit *unit)
{
	if (unit->state == ETMX_TRACING && !is_undisturbed(unit))
		stop(unit);
	/* A unit that kept its power has still lost what is the CPU's. */
	if (unit->state == ETMX_TRACING)
		etmx_hw_restore_cpu(unit);
	etmx_hw_resume(unit);
}
