// SPDX-License-Identifier: GPL-2.0
/* ETMv4, and ETE, which has the same registers and nearly the same packets. */
#include "etm4/arch/regs.h"
#include "capture.h"

static bool has_times(const struct trace_source *source)
{
	return source_register(source, "TRCCONFIGR", 0) & CONFIGR_TS;
}

static bool has_cycles(const struct trace_source *source)
{
	return source_register(source, "TRCCONFIGR", 0) & CONFIGR_CCI;
}

/* A kernel at EL2 writes them to CONTEXTIDR_EL2, which is traced as the VMID. */
static enum thread_ids thread_ids(const struct trace_source *source)
{
	const u64 at_el2 = CONFIGR_VMID | CONFIGR_VMIDOPT;
	u64 config = source_register(source, "TRCCONFIGR", 0);

	if ((config & at_el2) == at_el2)
		return THREAD_IN_VMID;
	return config & CONFIGR_CID ? THREAD_IN_CONTEXT_ID : NO_THREAD_IDS;
}

static u8 kind_of_exception(const struct trace_source *source, u64 number)
{
	return min_t(u64, number, EXCEPTION_OTHER);
}

static const char *name_exception(const struct trace_source *source, u64 number)
{
	static const char *const names[] = {
		[EXCEPTION_RESET] = "reset",
		[EXCEPTION_DEBUG_HALT] = "debug halt",
		[EXCEPTION_CALL] = "system call",
		[EXCEPTION_TRAP] = "trap",
		[EXCEPTION_SYSTEM_ERROR] = "system error",
		[EXCEPTION_BREAKPOINT] = "breakpoint",
		[EXCEPTION_WATCHPOINT] = "watchpoint",
		[EXCEPTION_ALIGNMENT] = "alignment fault",
		[EXCEPTION_INSTRUCTION_FAULT] = "instruction fault",
		[EXCEPTION_DATA_FAULT] = "data fault",
		[EXCEPTION_IRQ] = "irq",
		[EXCEPTION_FIQ] = "fiq",
	};

	/* An M-profile core numbers them otherwise. */
	return number < ARRAY_SIZE(names) && core_of(source) != CORE_M ? names[number] : NULL;
}

const struct trace_family etm4_family = {
	.types = { { .name = "ETM", .version = "4" } },
	.required_registers = { "TRCCONFIGR", "TRCTRACEIDR", "TRCIDR0", "TRCIDR2" },
	.trace_id_register = "TRCTRACEIDR",
	.has_etm4_packets = true,
	.has_times = has_times,
	.has_cycles = has_cycles,
	.thread_ids = thread_ids,
	.exception_kind = kind_of_exception,
	.exception_name = name_exception,
};

const struct trace_family ete_family = {
	.types = { { .name = "ETE", .version = "" } },
	.required_registers = { "TRCCONFIGR", "TRCTRACEIDR", "TRCIDR0", "TRCIDR2" },
	.trace_id_register = "TRCTRACEIDR",
	.has_etm4_packets = true,
	.has_times = has_times,
	.has_cycles = has_cycles,
	.thread_ids = thread_ids,
	.exception_kind = kind_of_exception,
	.exception_name = name_exception,
};
