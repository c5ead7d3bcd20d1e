// SPDX-License-Identifier: GPL-2.0
/*
 * Keeps the shared folder alive through a system suspend. Linux resets each virtio device on
 * resume, and its 9p driver never sets the queue up again. So that reset is ignored.
 */
#include "qemu/osdep.h"

#include "hw/sysbus.h"
#include "standard-headers/linux/virtio_mmio.h"
#include "sysemu/sysemu.h"

static uint64_t status_read(void *transport, hwaddr offset, unsigned int size)
{
	uint64_t status;

	memory_region_dispatch_read(transport, VIRTIO_MMIO_STATUS, &status, MO_32,
				    MEMTXATTRS_UNSPECIFIED);
	return status;
}

static void status_write(void *transport, hwaddr offset, uint64_t status, unsigned int size)
{
	if (status)
		memory_region_dispatch_write(transport, VIRTIO_MMIO_STATUS, status, MO_32,
					     MEMTXATTRS_UNSPECIFIED);
}

static void guard_share(Notifier *notifier, void *data)
{
	static const MemoryRegionOps ops = { .read = status_read, .write = status_write };
	static MemoryRegion guard;
	Object *share = object_resolve_path_type("", "virtio-9p-device", NULL);
	MemoryRegion *transport;

	if (!share)
		return;

	transport = sysbus_mmio_get_region(SYS_BUS_DEVICE(DEVICE(share)->parent_bus->parent), 0);
	memory_region_init_io(&guard, share, &ops, transport, "share-status", sizeof(uint32_t));
	memory_region_add_subregion(transport, VIRTIO_MMIO_STATUS, &guard);
}

static void watch_for_share(void)
{
	static Notifier machine_ready = { .notify = guard_share };

	qemu_add_machine_init_done_notifier(&machine_ready);
}

type_init(watch_for_share)
