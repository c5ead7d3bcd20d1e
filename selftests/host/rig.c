// SPDX-License-Identifier: GPL-2.0
/* Drives the hardware model with no emulator around it. */
#include "rig.h"

#include "etm3/arch/regs.h"
#include "model/control.h"

size_t rig_dma_bytes;
u8 rig_dma[256];

uint64_t host_timestamp(void)
{
	return 0;
}

bool host_dma_write(uint64_t address, const void *data, size_t size)
{
	for (size_t i = 0; i < size && rig_dma_bytes + i < sizeof(rig_dma); i++)
		rig_dma[rig_dma_bytes + i] = ((const u8 *)data)[i];
	rig_dma_bytes += size;
	return true;
}

bool host_translate(unsigned int cpu, uint64_t *address)
{
	return *address < RIG_UNMAPPED;
}

const char *rig_ask(const char *command)
{
	char *reply = alloc(8192), *end = reply;

	for (; *command; command++)
		control_write(*command);
	control_write('\n');
	while ((*end = control_read()))
		end++;
	return reply;
}

void rig_write(u32 address, u32 value)
{
	board_write(address, value, sizeof(value));
}

u32 rig_read(u32 address)
{
	return board_read(address, sizeof(u32));
}

void rig_run(unsigned int count, u32 waypoint, struct cpu_context context)
{
	for (unsigned int i = 0; i < count; i++) {
		u64 pc = 0x1000 + 0x100 * (i % 50);

		unit_cpu_reached(board_unit(0), pc, context);
		unit_cpu_waypoint(board_unit(0), pc,
				  (struct cpu_instruction){ .opcode = waypoint });
	}
}

void rig_unlock(enum block block)
{
	rig_write(block + 0xfb0, 0xc5acce55);
}

static void unlock_unit(void)
{
	rig_unlock(ETM);
	rig_write(ETM + 0x300, 0);
}

static struct etmx_caps create_etm3(const char *core)
{
	struct etmx_caps caps = {};

	board_create("a15", 1);
	rig_ask(format("set 0 core %s", core));
	caps.idr[ETMIDR] = rig_read(ETM + 0x1e4);
	caps.idr[ETMCCR] = rig_read(ETM + 0x4);
	caps.idr[ETMCCER] = rig_read(ETM + 0x1e8);
	etm3_caps_init(&caps, 0xbf000000);
	return caps;
}

struct etmx_caps rig_create(const char *core)
{
	struct etmx_caps caps = {};

	if (same(core, "a7") || same(core, "a9") || same(core, "a15"))
		return create_etm3(core);
	board_create("a53", 1);
	rig_ask(format("set 0 core %s", core));
	unlock_unit();
	for (unsigned int n = 0; n < 6; n++)
		caps.idr[n] = rig_read(ETM + 0x1e0 + 4 * n);
	etm4_caps_init(&caps, 1);
	return caps;
}

void rig_enable(const struct etmx_image *image, const struct etmx_resources *used)
{
	bool is_etm3 = used->family == ETMX_ETM3;
	const u32 programming = 0x400;
	enum etmx_reg reg;

	unlock_unit();
	etmx_for_each_reg(reg, used) {
		const struct etmx_bank *bank = etmx_bank_of(reg);

		board_write(ETM + bank->offset + (reg - bank->first) * bank->size,
			    image->reg[reg] | (reg == ETMCR ? programming : 0), bank->size);
	}
	rig_write(ETM + (is_etm3 ? 0x200 : 0x40), 0x10);
	if (is_etm3)
		rig_write(ETM, image->reg[ETMCR]);
	else
		rig_write(ETM + 0x4, 1);
}
