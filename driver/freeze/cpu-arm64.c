// SPDX-License-Identifier: GPL-2.0
/* What the flight recorder asks of a 64-bit CPU: about a fault, and a thread's registers and stack. */
#include <linux/compat.h>
#include <linux/highmem.h>
#include <linux/kdebug.h>
#include <linux/mm.h>
#include <linux/sched/task_stack.h>

#include <asm/esr.h>
#include <asm/pointer_auth.h>

#include "../etmx.h"

unsigned long etmx_first_argument(const struct pt_regs *regs)
{
	return regs->regs[0];
}

bool etmx_is_in_syscall(const struct pt_regs *regs)
{
	return in_syscall(regs);
}

struct etmx_syndrome etmx_read_syndrome(void)
{
	return (struct etmx_syndrome){
		.status = read_sysreg(esr_el1),
		.address = read_sysreg(far_el1),
	};
}

static bool is_abort(u32 esr)
{
	return ESR_ELx_EC(esr) == ESR_ELx_EC_DABT_CUR || ESR_ELx_EC(esr) == ESR_ELx_EC_IABT_CUR;
}

bool etmx_is_memory_fault(const struct die_args *oops)
{
	u32 esr = lower_32_bits(oops->err);

	return is_abort(esr) || ESR_ELx_EC(esr) == ESR_ELx_EC_PC_ALIGN ||
	       ESR_ELx_EC(esr) == ESR_ELx_EC_SP_ALIGN;
}

void etmx_find_fault_address(const struct die_args *oops, const struct etmx_syndrome *syndrome,
			     struct etmx_cause *cause)
{
	u32 esr = lower_32_bits(oops->err);

	if (is_abort(esr) && !(esr & ESR_ELx_FnV) && lower_32_bits(syndrome->status) == esr) {
		cause->address = syndrome->address;
		cause->has_address = true;
	}
}

/*
 * The mapping's end cannot be looked up without a lock. But the arguments lie
 * above a process's first stack, and C libraries put a thread's TLS above its own.
 */
static size_t stack_size(unsigned long sp)
{
	unsigned long to_arguments = READ_ONCE(current->mm->start_stack) - sp;
	unsigned long to_tls = read_sysreg(tpidr_el0) - sp;

	/* Either wraps round if it lies below. */
	return min3(to_arguments, to_tls, ETMX_MAX_STACK_SIZE);
}

/* Unlike a user access, this never touches a device that is mapped next to the stack. */
static bool copy_from_page(char *to, unsigned long address, size_t size)
{
	struct page *page;

	if (get_user_pages_fast_only(address & PAGE_MASK, 1, 0, &page) != 1)
		return false;
	memcpy_from_page(to, page, offset_in_page(address), size);
	put_page(page);
	return true;
}

/* A page may be missing because nothing has touched it, as after a stack overflow. */
static size_t copy_stack(char *to, unsigned long sp)
{
	size_t size = stack_size(sp), end = 0, at, part;

	for (at = 0; at < size; at += part) {
		part = min_t(size_t, size - at, PAGE_SIZE - offset_in_page(sp + at));
		if (copy_from_page(to + at, sp + at, part))
			end = at + part;
		else
			memset(to + at, 0, part);
	}
	return end;
}

void etmx_save_user_state(struct etmx_user_state *state, char *stack)
{
	const struct pt_regs *regs = task_pt_regs(current);

	if (!current->mm || (current->flags & PF_KTHREAD) || is_compat_task())
		return;

	state->is_valid = true;
	memcpy(state->x, regs->regs, sizeof(state->x));
	state->sp = regs->sp;
	state->pc = regs->pc;
	state->pac_mask = system_supports_address_auth() ? ptrauth_user_pac_mask() : 0;
	state->stack_size = copy_stack(stack, untagged_addr(state->sp));
}
