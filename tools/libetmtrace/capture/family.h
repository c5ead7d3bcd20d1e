/* SPDX-License-Identifier: GPL-2.0 */
/* The families of trace unit, and what a source's registers say about its trace. */
#ifndef CAPTURE_FAMILY_H
#define CAPTURE_FAMILY_H

#include "util/util.h"

struct trace_source;

/* Each is a row of trace_families[]. */
enum protocol { PROTOCOL_ETM4, PROTOCOL_ETE, PROTOCOL_ETM3, PROTOCOL_PTM, NR_PROTOCOLS };

enum core { CORE_A64, CORE_A32, CORE_R, CORE_M };

/* Where a family's trace has Linux's thread IDs. */
enum thread_ids { NO_THREAD_IDS, THREAD_IN_CONTEXT_ID, THREAD_IN_VMID };

struct trace_family {
	/* The `type` of a snapshot's device. The first is the one that we write. */
	struct device_type {
		const char *name;
		const char *version;
	} types[2];
	/* A source cannot be decoded without these. */
	const char *required_registers[4];
	const char *trace_id_register;
	/* Only then can it be in an Armv8 core. */
	bool has_etm4_packets;
	bool (*has_times)(const struct trace_source *source);
	bool (*has_cycles)(const struct trace_source *source);
	enum thread_ids (*thread_ids)(const struct trace_source *source);
	/* The enum exception_number that means the same as its own @number. */
	u8 (*exception_kind)(const struct trace_source *source, u64 number);
	/* NULL if @number has no name. */
	const char *(*exception_name)(const struct trace_source *source, u64 number);
};

extern const struct trace_family *const trace_families[NR_PROTOCOLS];
extern const struct trace_family etm4_family, ete_family, etm3_family, ptm_family;

const struct trace_family *family_of(const struct trace_source *source);
unsigned int source_trace_id(const struct trace_source *source);
bool source_has_times(const struct trace_source *source);
bool source_has_cycles(const struct trace_source *source);
/* Otherwise its trace does not tell user code from the kernel's, and every level is 0. */
bool source_has_levels(const struct trace_source *source);
bool source_thread_is_vmid(const struct trace_source *source);
bool source_is_armv7(const struct trace_source *source);
enum core core_of(const struct trace_source *source);
/* As in "irq". For a number with no name it allocates, so keep the result. */
const char *exception_name(const struct trace_source *source, u64 number);

/* In ETMv4 and ETE, on cores that run Linux. */
enum exception_number {
	EXCEPTION_RESET = 0,
	EXCEPTION_DEBUG_HALT = 1,
	EXCEPTION_CALL = 2,
	EXCEPTION_TRAP = 3,
	EXCEPTION_SYSTEM_ERROR = 4,
	EXCEPTION_BREAKPOINT = 6,
	EXCEPTION_WATCHPOINT = 7,
	EXCEPTION_ALIGNMENT = 10,
	EXCEPTION_INSTRUCTION_FAULT = 11,
	EXCEPTION_DATA_FAULT = 12,
	EXCEPTION_IRQ = 14,
	EXCEPTION_FIQ = 15,
	/* None of those. */
	EXCEPTION_OTHER = 255,
};

enum exception_number exception_kind(const struct trace_source *source, u64 number);

#endif
