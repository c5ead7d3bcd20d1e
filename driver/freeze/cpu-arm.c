// SPDX-License-Identifier: GPL-2.0
/* What the flight recorder asks of a 32-bit CPU about a fault. */
#include <linux/kdebug.h>

#include <asm/cp15.h>

#include "../etmx.h"

#define DFSR __ACCESS_CP15(c5, 0, c0, 0)
#define DFAR __ACCESS_CP15(c6, 0, c0, 0)

unsigned long etmx_first_argument(const struct pt_regs *regs)
{
	return regs->ARM_r0;
}

/* Every other way into the kernel leaves -1 there, and no call that signals its caller does. */
bool etmx_is_in_syscall(const struct pt_regs *regs)
{
	return regs->ARM_ORIG_r0 != ~0UL;
}

struct etmx_syndrome etmx_read_syndrome(void)
{
	return (struct etmx_syndrome){ .status = read_sysreg(DFSR), .address = read_sysreg(DFAR) };
}

/* An abort passes its fault status, which is never 0. BUG() and an undefined instruction pass 0. */
bool etmx_is_memory_fault(const struct die_args *oops)
{
	return oops->err;
}

void etmx_find_fault_address(const struct die_args *oops, const struct etmx_syndrome *syndrome,
			     struct etmx_cause *cause)
{
	if (oops->err && syndrome->status == oops->err) {
		cause->address = syndrome->address;
		cause->has_address = true;
	}
}

/* Nothing that reads a capture can unwind a 32-bit stack, so none is kept. */
void etmx_save_user_state(struct etmx_user_state *state, char *stack)
{
}
