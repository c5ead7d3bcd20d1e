// SPDX-License-Identifier: GPL-2.0
/* Takes a unit's lock, keeps its counts and its power, and leaves the rest to its family. */
#include <stdlib.h>

#include "unit.h"

#define TRACE_SOURCE_OF_CPU 0x13
#define FIRST_CTI_INPUT	    4

void unit_violation(struct unit *unit, enum violation kind, uint32_t offset)
{
	unit->violations[kind]++;
	unit->last_violation[kind] = offset;
}

uint32_t unit_junk(struct unit *unit)
{
	uint32_t high = rand_r(&unit->random_state);

	return high << 16 ^ rand_r(&unit->random_state);
}

uint64_t unit_timestamp(const struct unit *unit)
{
	uint64_t now = unit->options.timestamps_stopped ? 0 : host_timestamp();

	return now - now % (unit->options.timestamp_step ?: 1);
}

/* While it has no power, it watches for its CPU to wake. */
void unit_set_running(struct unit *unit, bool running)
{
	unit->running = running;
	__atomic_store_n(&unit->flags.watching, running || !unit->powered, __ATOMIC_RELAXED);
}

struct unit_flags *unit_flags(struct unit *unit)
{
	return &unit->flags;
}

void unit_wipe(struct unit *unit)
{
	unit->ops->wipe(unit);
	unit->component.claim = 0;
	unit->component.locked = true;
	unit_set_running(unit, false);
}

void unit_init(struct unit *unit, const struct unit_ops *ops, const char *core)
{
	pthread_mutex_init(&unit->lock, NULL);
	unit->ops = ops;
	unit->component.devtype = TRACE_SOURCE_OF_CPU;
	unit->powered = true;
	ops->set_core(unit, core);
	unit_wipe(unit);
}

uint32_t unit_read_management(const struct unit *unit, uint32_t offset)
{
	if (offset == CS_AUTHSTATUS)
		return unit->options.forbidden ? 0x88 : 0xcc;
	if (offset == CS_CLAIMCLR)
		return unit->component.claim | (unit->options.debugger ? CLAIM_EXTERNAL : 0);
	return management_read(&unit->component, offset);
}

static bool begin_access(struct unit *unit, uint32_t offset)
{
	pthread_mutex_lock(&unit->lock);
	unit->accesses++;
	if (!unit->powered)
		unit_violation(unit, VIOLATION_UNPOWERED, offset);
	return unit->powered && unit->ops->admits(unit, offset);
}

uint64_t unit_read(struct unit *unit, uint32_t offset, unsigned int size)
{
	uint64_t value = 0;

	if (begin_access(unit, offset)) {
		value = unit->ops->read(unit, offset);
		if (size == sizeof(value))
			value |= (uint64_t)unit->ops->read(unit, offset + 4) << 32;
	}
	pthread_mutex_unlock(&unit->lock);
	return value;
}

static void write_unless_locked(struct unit *unit, uint32_t offset, uint32_t value)
{
	if (unit->component.locked && offset != CS_LAR)
		unit_violation(unit, VIOLATION_LOCKED, offset);
	else
		unit->ops->write(unit, offset, value);
}

void unit_write(struct unit *unit, uint32_t offset, uint64_t value, unsigned int size)
{
	if (begin_access(unit, offset)) {
		write_unless_locked(unit, offset, value);
		if (size == sizeof(value))
			write_unless_locked(unit, offset + 4, value >> 32);
	}
	pthread_mutex_unlock(&unit->lock);
}

void unit_flush(struct unit *unit)
{
	pthread_mutex_lock(&unit->lock);
	unit->ops->flush(unit);
	pthread_mutex_unlock(&unit->lock);
}

void unit_reset(struct unit *unit)
{
	pthread_mutex_lock(&unit->lock);
	unit_wipe(unit);
	pthread_mutex_unlock(&unit->lock);
}

bool unit_cpu_may_suspend(struct unit *unit)
{
	return !unit->options.refuse_suspend;
}

/* A unit can ask the platform to keep it powered. Like many, this one does not listen. */
void unit_cpu_power_down(struct unit *unit)
{
	pthread_mutex_lock(&unit->lock);
	if (!unit->options.keep_power) {
		unit->power_downs++;
		unit->powered = false;
		if (unit->cti)
			component_reset(unit->cti);
		unit_wipe(unit);
	}
	pthread_mutex_unlock(&unit->lock);
}

static bool observes(const struct unit *unit)
{
	return unit->running && !unit->options.forbidden;
}

static void unlock_and_trigger(struct unit *unit)
{
	uint8_t outputs = unit->outputs;

	unit->outputs = 0;
	pthread_mutex_unlock(&unit->lock);
	if (outputs && unit->cti)
		component_trigger(unit->cti, outputs << FIRST_CTI_INPUT);
}

void unit_cpu_reached(struct unit *unit, uint64_t pc, struct cpu_context context)
{
	pthread_mutex_lock(&unit->lock);
	if (!unit->powered) {
		unit->powered = true;
		unit_set_running(unit, unit->running);
	}
	if (observes(unit))
		unit->ops->reach(unit, pc, context);
	else
		unit->ops->lose_track(unit);
	unit->announced.is_pending = false;
	unlock_and_trigger(unit);
}

void unit_cpu_waypoint(struct unit *unit, uint64_t pc, struct cpu_instruction instruction)
{
	unit->announced = (struct announcement){ true, pc, instruction };
}

bool unit_needs_each_instruction(const struct unit *unit)
{
	return unit->ops->step;
}

void unit_cpu_instruction(struct unit *unit, uint64_t pc, struct cpu_instruction instruction,
			  bool has_passed)
{
	pthread_mutex_lock(&unit->lock);
	if (observes(unit))
		unit->ops->step(unit, pc);
	unit->announced = (struct announcement){ true, pc, instruction, has_passed };
	pthread_mutex_unlock(&unit->lock);
}

void unit_cpu_exception(struct unit *unit, enum exception_type type, uint64_t return_address,
			struct cpu_context context)
{
	pthread_mutex_lock(&unit->lock);
	if (observes(unit))
		unit->ops->take_exception(unit, type, return_address, context);
	unit->announced.is_pending = false;
	unlock_and_trigger(unit);
}

void unit_cpu_vanished(struct unit *unit)
{
	pthread_mutex_lock(&unit->lock);
	unit->ops->lose_track(unit);
	pthread_mutex_unlock(&unit->lock);
}
