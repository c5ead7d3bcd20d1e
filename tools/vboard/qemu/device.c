// SPDX-License-Identifier: GPL-2.0
/* `-device vboard,board=NAME` maps the model into the machine. */
#include "qemu/osdep.h"

#include "registers.h"

#include "exec/address-spaces.h"
#include "hw/boards.h"
#include "hw/qdev-properties.h"
#include "qapi/error.h"
#include "qemu/timer.h"
#include "sysemu/reset.h"

#include "../model/model.h"

/* Timestamps tick with the CPUs' generic timer, at 62.5 MHz. */
#define NS_PER_TICK 16

struct vboard {
	DeviceState parent;
	MemoryRegion registers;
	char *board;
};

uint64_t host_timestamp(void)
{
	return qemu_clock_get_ns(QEMU_CLOCK_VIRTUAL) / NS_PER_TICK;
}

/* RAM only: reaching a device would need a lock that a running CPU does not hold. */
bool host_dma_write(uint64_t address, const void *data, size_t size)
{
	MemoryRegion *ram = current_machine->ram;
	uint64_t offset = address - ram->addr;

	if (offset > current_machine->ram_size - size)
		return false;
	memcpy(memory_region_get_ram_ptr(ram) + offset, data, size);
	return true;
}

static uint64_t vboard_read(void *opaque, hwaddr offset, unsigned int size)
{
	return board_read(offset, size);
}

static void vboard_write(void *opaque, hwaddr offset, uint64_t value, unsigned int size)
{
	board_write(offset, value, size);
}

static const MemoryRegionOps vboard_ops = {
	.read = vboard_read,
	.write = vboard_write,
	.endianness = DEVICE_LITTLE_ENDIAN,
	.valid = { .min_access_size = 4, .max_access_size = 8 },
	.impl = { .min_access_size = 4, .max_access_size = 8 },
};

static void vboard_reset(void *opaque)
{
	board_reset();
}

static void vboard_realize(DeviceState *device, Error **error)
{
	struct vboard *vboard = (struct vboard *)device;
	unsigned int cpus = current_machine->smp.cpus;

	if (!vboard->board || cpus > BOARD_MAX_CPUS || !board_create(vboard->board, cpus)) {
		error_setg(error, "no such board with %u CPUs", cpus);
		return;
	}
	for (unsigned int cpu = 0; cpu < cpus; cpu++) {
		ARMCPU *core = ARM_CPU(qemu_get_cpu(cpu));

		core->env.vboard.watching = &unit_flags(board_unit(cpu))->watching;
		vboard_define_registers(core);
	}
	memory_region_init_io(&vboard->registers, OBJECT(device), &vboard_ops, NULL, "vboard",
			      BOARD_SIZE);
	memory_region_add_subregion(get_system_memory(), BOARD_BASE, &vboard->registers);
	qemu_register_reset(vboard_reset, NULL);
}

static Property vboard_properties[] = {
	DEFINE_PROP_STRING("board", struct vboard, board),
	DEFINE_PROP_END_OF_LIST(),
};

static void vboard_class_init(ObjectClass *class, void *data)
{
	DeviceClass *device = DEVICE_CLASS(class);

	device->realize = vboard_realize;
	device->hotpluggable = false;
	device_class_set_props(device, vboard_properties);
}

static const TypeInfo vboard_types[] = { {
	.name = "vboard",
	.parent = TYPE_DEVICE,
	.instance_size = sizeof(struct vboard),
	.class_init = vboard_class_init,
} };

DEFINE_TYPES(vboard_types)
