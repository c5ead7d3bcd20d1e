// SPDX-License-Identifier: GPL-2.0
/*
 * Programming the unit. There is one way to start it and one way to stop it;
 * enable, idle, hotplug and live reads all use those two.
 */
#include <linux/io-64-nonatomic-lo-hi.h>
#include <linux/iopoll.h>
#include <linux/moduleparam.h>

#include <asm/virt.h>

#include "etmx.h"

#define STATR_IDLE	  BIT(0)
#define STATR_PMSTABLE	  BIT(1)
#define OSLSR_OSLM	  (BIT(4) | BIT(3) | BIT(0))
#define OSLSR_OSLM_OWN	  BIT(3)
#define PDCR_PU		  BIT(3)
#define CLAIM_SELF_HOSTED BIT(1)

#define STATUS_TIMEOUT_US 100

static bool program_all;
module_param(program_all, bool, 0644);
MODULE_PARM_DESC(program_all, "Program unused registers too, for silicon that needs it");

static u32 unit_read(struct etmx_unit *unit, unsigned int offset)
{
	return readl_relaxed(unit->base + offset);
}

static void unit_write(struct etmx_unit *unit, unsigned int offset, u32 value)
{
	writel_relaxed(value, unit->base + offset);
}

static unsigned int offset_of(enum etmx_reg reg)
{
	const struct etmx_bank *bank = etmx_bank_of(reg);

	return bank->offset + (reg - bank->first) * bank->size;
}

/* Accesses to one device stay in order, so the locks need no barrier of their own. */
static void unlock(struct etmx_unit *unit)
{
	unit_write(unit, TRCLAR, CORESIGHT_UNLOCK);
}

static void lock(struct etmx_unit *unit)
{
	unit_write(unit, TRCLAR, 0);
}

static void set_os_lock(struct etmx_unit *unit, bool locked)
{
	if (unit->has_os_lock) {
		unit_write(unit, TRCOSLAR, locked);
		isb();
	}
}

static void request_power(struct etmx_unit *unit, bool keep)
{
	if (!unit->skip_power_up)
		unit_write(unit, TRCPDCR, keep ? PDCR_PU : 0);
}

static int wait_for_status(struct etmx_unit *unit, u32 mask, u32 wanted)
{
	u32 status;

	return readl_relaxed_poll_timeout_atomic(unit->base + TRCSTATR, status,
						 (status & mask) == wanted, 1, STATUS_TIMEOUT_US);
}

static int disable_and_wait(struct etmx_unit *unit)
{
	unit_write(unit, TRCPRGCTLR, 0);
	return wait_for_status(unit, STATR_IDLE | STATR_PMSTABLE, STATR_IDLE | STATR_PMSTABLE);
}

int etmx_hw_identify(struct etmx_unit *unit, void *unused)
{
	struct etmx_caps *caps = &unit->caps;
	unsigned int n;

	if ((unit_read(unit, TRCDEVARCH) & DEVARCH_ANY_REVISION) != DEVARCH_ETMV4 ||
	    unit_read(unit, TRCDEVTYPE) != DEVTYPE_PE_TRACE)
		return -ENODEV;

	unit->has_os_lock = (unit_read(unit, TRCOSLSR) & OSLSR_OSLM) == OSLSR_OSLM_OWN;
	unlock(unit);
	set_os_lock(unit, false);

	/* TRCIDR6 and 7 are reserved. */
	for (n = 0; n < ETMX_NR_IDRS; n++)
		if (n != 6 && n != 7)
			caps->idr[n] = unit_read(unit, TRCIDR(n));
	etmx_caps_init(caps, is_kernel_in_hyp_mode() ? 2 : 1);
	caps->va_bits = max_t(u8, caps->va_bits, vabits_actual);

	for (n = 0; n < etmx_count(caps, ETMX_SINGLE_SHOT); n++) {
		unit->single_shot_abilities[n] = unit_read(unit, offset_of(TRCSSCSR + n)) &
						 SSCSR_ABILITIES;
		if (!(unit->single_shot_abilities[n] & SSCSR_PC))
			caps->has.of[ETMX_SINGLE_SHOT_PE] &= ~BIT(n);
	}
	lock(unit);
	return 0;
}

static void program(struct etmx_unit *unit)
{
	const struct etmx_run *run = &unit->run;
	const struct etmx_resources *wanted = READ_ONCE(program_all) ? &unit->caps.has : &run->used;
	enum etmx_reg reg;

	etmx_for_each_reg(reg, wanted) {
		u64 live = etmx_live_bits(&run->used, reg);
		u64 value = (run->active.reg[reg] & ~live) | (run->live.reg[reg] & live);

		if (etmx_bank_of(reg)->size == sizeof(u64))
			writeq_relaxed(value, unit->base + offset_of(reg));
		else
			unit_write(unit, offset_of(reg), value);
	}
	unit_write(unit, TRCTRACEIDR, run->trace_id);
}

static void read_live_state(struct etmx_unit *unit)
{
	struct etmx_run *run = &unit->run;
	enum etmx_reg reg;

	etmx_for_each_reg(reg, &run->used)
		if (etmx_live_bits(&run->used, reg))
			run->live.reg[reg] = unit_read(unit, offset_of(reg));
}

static int start(struct etmx_unit *unit, struct etmx_problem *problem)
{
	int ret = -ETIME;

	if (etmx_is_frozen()) {
		unit->state = ETMX_PAUSED;
		return 0;
	}

	unlock(unit);
	set_os_lock(unit, false);
	if (coresight_claim_device_unlocked(unit->csdev)) {
		etmx_refuse(
			problem,
			"TRCCLAIMCLR.CLR shows that a debugger or firmware holds the unit; detach it first");
		ret = -EBUSY;
		goto lock;
	}
	if (disable_and_wait(unit)) {
		etmx_refuse(problem,
			    "TRCSTATR.IDLE never rose; a blocked funnel or sink can cause this");
		goto disclaim;
	}

	program(unit);
	request_power(unit, true);
	unit_write(unit, TRCPRGCTLR, 1);
	if (wait_for_status(unit, STATR_IDLE, 0)) {
		etmx_refuse(problem, "TRCSTATR.IDLE never fell; check the unit's clocks");
		goto disable;
	}

	/* The instructions that follow must see the unit enabled. */
	dsb(sy);
	isb();
	lock(unit);
	unit->state = ETMX_TRACING;
	return 0;

disable:
	disable_and_wait(unit);
	request_power(unit, false);
disclaim:
	unit_write(unit, TRCCLAIMCLR, CLAIM_SELF_HOSTED);
lock:
	lock(unit);
	return ret;
}

/* Power loss resets the claim tags with everything else. */
static bool lost_power(struct etmx_unit *unit)
{
	return !(unit_read(unit, TRCCLAIMCLR) & CLAIM_SELF_HOSTED);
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

	/* The trace of all earlier instructions must reach the unit before it stops. */
	dsb(sy);
	isb();
	tsb_csync();

	unlock(unit);
	lost = lost_power(unit);
	unit->stats.power_losses += lost;
	if (disable_and_wait(unit))
		report_failure(unit, "cannot stop cleanly", "TRCSTATR.IDLE never rose");
	else if (!lost)
		read_live_state(unit);
	request_power(unit, false);
	unit_write(unit, TRCCLAIMCLR, CLAIM_SELF_HOSTED);
	lock(unit);

	/* The writes must have landed before the CPU can lose power. */
	dsb(sy);
}

/* Begins unit->run. After a failure, the unit is as it was. */
int etmx_hw_begin(struct etmx_unit *unit, struct etmx_problem *problem)
{
	if (FIELD_GET(AUTHSTATUS_NSNID, unit_read(unit, TRCAUTHSTATUS)) == AUTHSTATUS_DISABLED) {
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

/* Gets a run going again if it has stopped without our doing. */
void etmx_hw_recover(struct etmx_unit *unit)
{
	if (unit->state == ETMX_TRACING && lost_power(unit))
		stop(unit);
	etmx_hw_resume(unit);
}
