// SPDX-License-Identifier: GPL-2.0
/* ETMv3 and PTM, the units of Armv7 cores. */
#include "etm3/arch/regs.h"
#include "capture.h"

static bool has_times(const struct trace_source *source)
{
	return source_register(source, "ETMCR", 0) & ETMCR_TIMESTAMPS;
}

static bool has_cycles(const struct trace_source *source)
{
	return source_register(source, "ETMCR", 0) & ETMCR_CYCLES;
}

static enum thread_ids thread_ids(const struct trace_source *source)
{
	return THREAD_IN_CONTEXT_ID;
}

static u8 kind_of_exception(const struct trace_source *source, u64 number)
{
	static const u8 kinds[] = {
		[1] = EXCEPTION_DEBUG_HALT,   [2] = EXCEPTION_CALL,
		[4] = EXCEPTION_SYSTEM_ERROR, [9] = EXCEPTION_TRAP,
		[10] = EXCEPTION_CALL,	      [11] = EXCEPTION_INSTRUCTION_FAULT,
		[12] = EXCEPTION_DATA_FAULT,  [14] = EXCEPTION_IRQ,
		[15] = EXCEPTION_FIQ,
	};

	if (core_of(source) == CORE_M || number >= ARRAY_SIZE(kinds))
		return EXCEPTION_OTHER;
	return kinds[number] ?: EXCEPTION_OTHER;
}

/* Scripts know those of other people's captures by their numbers. */
static const char *name_exception(const struct trace_source *source, u64 number)
{
	if (!source->kernel_start)
		return NULL;
	return etm4_family.exception_name(source, kind_of_exception(source, number));
}

const struct trace_family etm3_family = {
	.types = { { .name = "ETM", .version = "3" } },
	.required_registers = { "ETMCR", "ETMTRACEIDR", "ETMIDR", "ETMCCER" },
	.trace_id_register = "ETMTRACEIDR",
	.has_times = has_times,
	.has_cycles = has_cycles,
	.thread_ids = thread_ids,
	.exception_kind = kind_of_exception,
	.exception_name = name_exception,
};

const struct trace_family ptm_family = {
	.types = { { .name = "PTM", .version = "" }, { .name = "PFT", .version = "" } },
	.required_registers = { "ETMCR", "ETMTRACEIDR", "ETMIDR", "ETMCCER" },
	.trace_id_register = "ETMTRACEIDR",
	.has_times = has_times,
	.has_cycles = has_cycles,
	.thread_ids = thread_ids,
	.exception_kind = kind_of_exception,
	.exception_name = name_exception,
};
