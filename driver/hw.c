// SPDX-License-Identifier: GPL-2.0
/*
 * Programming the unit. There is one way to start it and one way to stop it;
 * enable, idle, hotplug and live reads all use those two.
 */
#include <linux/delay.h>
#include <linux/moduleparam.h>

#include <asm/sysreg.h>

#include "hw.h"

#define STATR_IDLE	  BIT(0)
#define STATR_PMSTABLE	  BIT(1)
#define EVENTCTL1R_OE	  BIT(13)
#define RSR_TRACE_ACTIVE  BIT(12)
#define OSLSR_OSLK	  BIT(1)
#define OSLSR_OSLM_OWN	  BIT(3)
#define OSLSR_OSLM_CPU	  BIT(4)
#define PDCR_PU		  BIT(3)
#define CLAIM_EXTERNAL	  BIT(0)
#define CLAIM_SELF_HOSTED BIT(1)

#define TRFCR_USER	     BIT(0)
#define TRFCR_KERNEL	     BIT(1)
#define TRFCR_CONTEXTIDR_EL2 BIT(3)
#define TRFCR_VIRTUAL_TIME   BIT(5)

#define HIP08_COMMIT_REGISTER sys_reg(3, 1, 15, 2, 5)
#define HIP08_COMMIT_SPEED    GENMASK(13, 12)

#define STATUS_TIMEOUT_US 100

static bool program_all;
module_param(program_all, bool, 0644);
MODULE_PARM_DESC(program_all, "Program unused registers too, for silicon that needs it");

/* Memory-mapped accesses are in order without this. */
static void synchronise(struct etmx_unit *unit)
{
	if (!unit->access.io_mem)
		isb();
}

/*
 * Power-up sets both locks. The software lock drops writes, and under the OS lock some cores
 * answer any memory-mapped access to a trace register, the claim tags included, with an abort.
 * Accesses to one device stay in order, so the software lock needs no barrier of its own.
 */
void etmx_hw_unlock(struct etmx_unit *unit)
{
	if (unit->access.io_mem)
		etmx_write(unit, TRCLAR, CORESIGHT_UNLOCK);
	if (unit->os_lock_model == OSLSR_OSLM_OWN)
		etmx_write(unit, TRCOSLAR, 0);
	else if (unit->os_lock_model == OSLSR_OSLM_CPU)
		write_sysreg(0, oslar_el1);
	isb();
}

/* The OS lock stays clear, since it would stop the unit. */
void etmx_hw_lock(struct etmx_unit *unit)
{
	if (unit->access.io_mem)
		etmx_write(unit, TRCLAR, 0);
}

/* At EL2, this name reaches TRFCR_EL2. It takes effect at the next ISB. */
static void allow_trace(struct etmx_unit *unit, bool allow)
{
	u64 trfcr = TRFCR_VIRTUAL_TIME;

	if (!unit->has_trfcr)
		return;
	if (unit->caps.kernel_el == 2)
		trfcr |= TRFCR_CONTEXTIDR_EL2;
	if (allow && !unit->run.prohibits_user)
		trfcr |= TRFCR_USER;
	if (allow && !unit->run.prohibits_kernel)
		trfcr |= TRFCR_KERNEL;
	write_sysreg_s(trfcr, SYS_TRFCR_EL1);
}

/* The trace of all earlier instructions must reach the unit before it stops. */
static void prohibit_trace(struct etmx_unit *unit)
{
	allow_trace(unit, false);
	dsb(sy);
	isb();
	tsb_csync();
}

static void throttle_commit(struct etmx_unit *unit, bool slow)
{
	if (unit->throttles_commit)
		sysreg_clear_set_s(HIP08_COMMIT_REGISTER, HIP08_COMMIT_SPEED,
				   FIELD_PREP(HIP08_COMMIT_SPEED, slow));
}

static void request_power(struct etmx_unit *unit, bool keep)
{
	if (unit->access.io_mem && !unit->skip_power_up)
		etmx_write(unit, TRCPDCR, keep ? PDCR_PU : 0);
}

/* Not iopoll.h: on older kernels that reads the time, which suspend-to-idle has stopped. */
static int wait_for_status(struct etmx_unit *unit, u32 mask, u32 wanted)
{
	unsigned int waited;

	for (waited = 0; waited <= STATUS_TIMEOUT_US; waited++) {
		synchronise(unit);
		if ((etmx_read(unit, TRCSTATR) & mask) == wanted) {
			/* Or the CPU may make the next access before this one (Arm ARM D4.2). */
			isb();
			return 0;
		}
		udelay(1);
	}
	return -ETIMEDOUT;
}

static int disable_and_wait(struct etmx_unit *unit)
{
	etmx_write(unit, TRCPRGCTLR, 0);
	return wait_for_status(unit, STATR_IDLE | STATR_PMSTABLE, STATR_IDLE | STATR_PMSTABLE);
}

static void program(struct etmx_unit *unit)
{
	const struct etmx_run *run = &unit->run;
	const struct etmx_resources *wanted = READ_ONCE(program_all) ? &unit->caps.has : &run->used;
	bool is_ete = etmx_is_ete(&unit->caps);
	enum etmx_reg reg;

	etmx_for_each_reg(reg, wanted) {
		u64 live = etmx_live_bits(&run->used, reg);
		u64 value = (run->active.reg[reg] & ~live) | (run->live.reg[reg] & live);

		/* Such a unit sends nothing to the trace bus unless it is told to. */
		if (reg == TRCEVENTCTL1R && is_ete && (unit->caps.idr[5] & IDR5_ETE_OE))
			value |= EVENTCTL1R_OE;
		if (etmx_bank_of(reg)->size == sizeof(u64))
			csdev_access_relaxed_write64(&unit->access, value, etmx_reg_offset(reg));
		else
			etmx_write(unit, etmx_reg_offset(reg), value);
	}
	etmx_write(unit, TRCTRACEIDR, run->trace_id);
	if (is_ete)
		etmx_write(unit, TRCRSR, RSR_TRACE_ACTIVE);
}

static void read_live_state(struct etmx_unit *unit)
{
	struct etmx_run *run = &unit->run;
	enum etmx_reg reg;

	etmx_for_each_reg(reg, &run->used)
		if (etmx_live_bits(&run->used, reg))
			run->live.reg[reg] = etmx_read(unit, etmx_reg_offset(reg));
}

static int claim(struct etmx_unit *unit, struct etmx_problem *problem)
{
	if (!coresight_claim_device_unlocked(unit->csdev))
		return 0;

	if (etmx_read(unit, TRCCLAIMCLR) & CLAIM_SELF_HOSTED)
		etmx_refuse(
			problem,
			"TRCCLAIMCLR.CLR shows that other software holds the unit; if that has ended, reload this driver");
	else
		etmx_refuse(
			problem,
			"TRCCLAIMCLR.CLR shows that a debugger or firmware holds the unit; detach it first");
	return -EBUSY;
}

/* Power loss resets the claim tags with everything else. */
static bool is_claimed(struct etmx_unit *unit)
{
	return etmx_read(unit, TRCCLAIMCLR) & CLAIM_SELF_HOSTED;
}

/* Gives up a unit that has been disabled. */
static void release(struct etmx_unit *unit)
{
	throttle_commit(unit, false);
	request_power(unit, false);
	etmx_write(unit, TRCCLAIMCLR, CLAIM_SELF_HOSTED);
	isb();
}

static int start(struct etmx_unit *unit, struct etmx_problem *problem)
{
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
	if (disable_and_wait(unit)) {
		etmx_refuse(problem,
			    "TRCSTATR.IDLE never rose; a blocked funnel or sink can cause this");
		goto release;
	}

	program(unit);
	request_power(unit, true);
	throttle_commit(unit, true);
	allow_trace(unit, true);
	synchronise(unit);
	etmx_write(unit, TRCPRGCTLR, 1);
	if (wait_for_status(unit, STATR_IDLE, 0)) {
		etmx_refuse(problem, "TRCSTATR.IDLE never fell; check the unit's clocks");
		goto disable;
	}

	/* The instructions that follow must see the unit enabled. */
	dsb(sy);
	isb();
	etmx_hw_lock(unit);
	unit->state = ETMX_TRACING;
	return 0;

disable:
	prohibit_trace(unit);
	disable_and_wait(unit);
release:
	release(unit);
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
	bool lost;

	/* First, so that a freeze from a probe in what follows finds nothing to stop. */
	WRITE_ONCE(unit->state, ETMX_PAUSED);

	prohibit_trace(unit);
	etmx_hw_unlock(unit);
	lost = !is_claimed(unit);
	unit->stats.power_losses += lost;
	if (disable_and_wait(unit))
		report_failure(unit, "cannot stop cleanly", "TRCSTATR.IDLE never rose");
	else if (!lost)
		read_live_state(unit);
	release(unit);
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
	u32 tags = etmx_read(unit, TRCCLAIMCLR);

	if (!(tags & CLAIM_SELF_HOSTED))
		return;
	if (tags & CLAIM_EXTERNAL) {
		etmx_write(unit, TRCCLAIMCLR, CLAIM_SELF_HOSTED);
		isb();
		return;
	}

	/* If it will not stop, the first enable says so. */
	prohibit_trace(unit);
	disable_and_wait(unit);
	release(unit);
}

/* Begins unit->run. After a failure, the unit is as it was. */
int etmx_hw_begin(struct etmx_unit *unit, struct etmx_problem *problem)
{
	/* Where the kernel has a TRFCR, that decides in its place. */
	if (!unit->has_trfcr &&
	    FIELD_GET(AUTHSTATUS_NSNID, etmx_read(unit, TRCAUTHSTATUS)) == AUTHSTATUS_DISABLED) {
		etmx_refuse(
			problem,
			"TRCAUTHSTATUS.NSNID forbids trace; firmware or a fuse must allow non-invasive debug");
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

/* It only reads, so it leaves the locks alone. TRCOSLSR can be read under both. */
static bool is_undisturbed(struct etmx_unit *unit)
{
	return !(etmx_read(unit, TRCOSLSR) & OSLSR_OSLK) && is_claimed(unit);
}

/* Gets a run going again if it has stopped without our doing. */
void etmx_hw_recover(struct etmx_unit *unit)
{
	if (unit->state == ETMX_TRACING && !is_undisturbed(unit))
		stop(unit);
	/* A unit that kept its power has still lost what is the CPU's. */
	if (unit->state == ETMX_TRACING) {
		throttle_commit(unit, true);
		allow_trace(unit, true);
		isb();
	}
	etmx_hw_resume(unit);
}
