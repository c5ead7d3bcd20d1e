// SPDX-License-Identifier: GPL-2.0
/* The unit's registers as system registers, whose encodings follow from their offsets. */
#include <asm/sysreg.h>

#include "../etmx.h"

#define ENCODING(at) sys_reg(2, 1, ((at) >> 9), (((at) >> 2) & 15), (((at) >> 6) & 7))

/* Each register needs an instruction of its own. The caller knows which of them exist. */
#define TRY_READ(at)                                  \
	(offset == (at) && ({                         \
		 value = read_sysreg_s(ENCODING(at)); \
		 true;                                \
	 }))
#define TRY_WRITE(at)                                 \
	(offset == (at) && ({                         \
		 write_sysreg_s(value, ENCODING(at)); \
		 true;                                \
	 }))

#define TWO(access, at, size)	(access(at) || access((at) + (size)))
#define FOUR(access, at, size)	(TWO(access, at, size) || TWO(access, (at) + 2 * (size), size))
#define EIGHT(access, at, size) (FOUR(access, at, size) || FOUR(access, (at) + 4 * (size), size))
#define SIXTEEN(access, at, size) \
	(EIGHT(access, at, size) || EIGHT(access, (at) + 8 * (size), size))

u64 etm4_sysreg_read(u32 offset, bool relaxed, bool is_64bit)
{
	u64 value = 0;

	if (TRY_READ(TRCSTATR) || TRY_READ(ETMX_CLAIMCLR) || TRY_READ(ETMX_OSLSR) ||
	    TRY_READ(ETMX_AUTHSTATUS))
		return value;
	/* Of the configuration, only what hardware changes. */
	if (TRY_READ(0x080) || TRY_READ(0x11c) || FOUR(TRY_READ, 0x160, 4) ||
	    EIGHT(TRY_READ, 0x2a0, 4))
		return value;
	/* The ID registers. */
	if (EIGHT(TRY_READ, 0x180, 4) || EIGHT(TRY_READ, 0x1e0, 4) || TRY_READ(TRCDEVARCH) ||
	    TRY_READ(TRCDEVID))
		return value;
	WARN_ONCE(true, "no system register to read at 0x%x\n", offset);
	return 0;
}

void etm4_sysreg_write(u64 value, u32 offset, bool relaxed, bool is_64bit)
{
	if (TRY_WRITE(ETMX_CLAIMSET) || TRY_WRITE(ETMX_CLAIMCLR) || TRY_WRITE(ETMX_OSLAR))
		return;
	/* Control and ViewInst. */
	if (SIXTEEN(TRY_WRITE, 0x000, 4) || TWO(TRY_WRITE, 0x040, 4) || FOUR(TRY_WRITE, 0x080, 4))
		return;
	/* The sequencer, inputs and counters. */
	if (SIXTEEN(TRY_WRITE, 0x100, 4) || SIXTEEN(TRY_WRITE, 0x140, 4))
		return;
	/* Selectors and single-shots. */
	if (SIXTEEN(TRY_WRITE, 0x200, 4) || SIXTEEN(TRY_WRITE, 0x240, 4) ||
	    SIXTEEN(TRY_WRITE, 0x280, 4) || EIGHT(TRY_WRITE, 0x2c0, 4))
		return;
	/* Comparators. */
	if (SIXTEEN(TRY_WRITE, 0x400, 8) || SIXTEEN(TRY_WRITE, 0x480, 8) ||
	    SIXTEEN(TRY_WRITE, 0x600, 8) || FOUR(TRY_WRITE, 0x680, 4))
		return;
	WARN_ONCE(true, "no system register to write at 0x%x\n", offset);
}
