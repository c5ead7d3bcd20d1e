// SPDX-License-Identifier: GPL-2.0
/* What a source's registers say about its trace. */
#include "arch/regs.h"
#include "emitter.h"

#define ETMCR_TIMESTAMPS BIT(28)

bool source_has_times(const struct trace_source *source)
{
	return source_register(source, "TRCCONFIGR", 0) & CONFIGR_TS ||
	       source_register(source, "ETMCR", 0) & ETMCR_TIMESTAMPS;
}

bool source_can_tell_time(const struct capture *capture, const struct trace_source *source)
{
	return capture->clock.rate && source->protocol < PROTOCOL_ETM3 && source_has_times(source);
}

bool source_thread_is_vmid(const struct trace_source *source)
{
	const u64 at_el2 = CONFIGR_VMID | CONFIGR_VMIDOPT;

	return (source_register(source, "TRCCONFIGR", 0) & at_el2) == at_el2;
}

bool source_has_threads(const struct trace_source *source)
{
	return source_register(source, "TRCCONFIGR", CONFIGR_CID) & CONFIGR_CID ||
	       source_thread_is_vmid(source);
}

enum core core_of(const struct trace_source *source)
{
	const char *type = source->core_type;

	if (strstr(type, "-M"))
		return CORE_M;
	if (strstr(type, "-R"))
		return CORE_R;
	return source->protocol >= PROTOCOL_ETM3 || starts_with(type, "ARMv7") ? CORE_A32 :
										 CORE_A64;
}
