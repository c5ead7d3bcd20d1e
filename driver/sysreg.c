// SPDX-License-Identifier: GPL-2.0
/* The unit's registers as system registers, whose encodings follow from their offsets. */
#include <asm/sysreg.h>

#include "etmx.h"

#define ENCODING(offset) \
	sys_reg(2, 1, ((offset) >> 9), (((offset) >> 2) & 15), (((offset) >> 6) & 7))

/* Each register needs an instruction of its own. The caller knows which of them exist. */
/* clang-format off */
#define FOUR(each, at, step)	each(at) each((at) + (step)) \
				each((at) + 2 * (step)) each((at) + 3 * (step))
#define SIXTEEN(each, at, step)	FOUR(each, at, step) FOUR(each, (at) + 4 * (step), step) \
				FOUR(each, (at) + 8 * (step), step) FOUR(each, (at) + 12 * (step), step)

#define WRITABLE(each) \
	SIXTEEN(each, 0x000, 4) FOUR(each, 0x040, 4) FOUR(each, 0x080, 4) \
	SIXTEEN(each, 0x100, 4) SIXTEEN(each, 0x140, 4) \
	SIXTEEN(each, 0x200, 4) SIXTEEN(each, 0x240, 4) SIXTEEN(each, 0x280, 4) \
	FOUR(each, 0x2c0, 4) FOUR(each, 0x2d0, 4) each(TRCOSLAR) \
	SIXTEEN(each, 0x400, 8) SIXTEEN(each, 0x480, 8) SIXTEEN(each, 0x600, 8) \
	FOUR(each, 0x680, 4) each(TRCCLAIMSET) each(TRCCLAIMCLR)

/* Of the configuration, only what hardware changes is ever read. */
#define READABLE(each) \
	each(TRCSTATR) each(0x080) each(0x11c) FOUR(each, 0x160, 4) \
	FOUR(each, 0x2a0, 4) FOUR(each, 0x2b0, 4) \
	FOUR(each, 0x180, 4) each(0x190) each(0x194) FOUR(each, 0x1e0, 4) each(0x1f0) each(0x1f4) \
	each(TRCOSLSR) each(TRCCLAIMCLR) each(TRCAUTHSTATUS) each(TRCDEVARCH) each(TRCDEVID)

#define READ_CASE(at)	case (at): value = read_sysreg_s(ENCODING(at)); break;
#define WRITE_CASE(at)	case (at): write_sysreg_s(value, ENCODING(at)); break;
/* clang-format on */

u64 etmx_sysreg_read(u32 offset, bool relaxed, bool is_64bit)
{
	u64 value = 0;

	switch (offset) {
		READABLE(READ_CASE)
	default:
		WARN_ONCE(true, "no system register to read at 0x%x\n", offset);
	}
	return value;
}

void etmx_sysreg_write(u64 value, u32 offset, bool relaxed, bool is_64bit)
{
	switch (offset) {
		WRITABLE(WRITE_CASE)
	default:
		WARN_ONCE(true, "no system register to write at 0x%x\n", offset);
	}
}
