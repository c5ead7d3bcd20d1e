// SPDX-License-Identifier: GPL-2.0
/* The table of families, and the questions that go through it. */
#include "capture.h"

const struct trace_family *const trace_families[NR_PROTOCOLS] = {
	[PROTOCOL_ETM4] = &etm4_family,
	[PROTOCOL_ETE] = &ete_family,
	[PROTOCOL_ETM3] = &etm3_family,
	[PROTOCOL_PTM] = &ptm_family,
};

const struct trace_family *family_of(const struct trace_source *source)
{
	return trace_families[source->protocol];
}

unsigned int source_trace_id(const struct trace_source *source)
{
	return source_register(source, family_of(source)->trace_id_register, 0) & 0x7f;
}

bool source_has_times(const struct trace_source *source)
{
	return family_of(source)->has_times(source);
}

bool source_has_cycles(const struct trace_source *source)
{
	return family_of(source)->has_cycles(source);
}

bool source_can_tell_time(const struct capture *capture, const struct trace_source *source)
{
	return capture->clock.rate && source_has_times(source);
}

bool source_follows_switches(const struct capture *capture, const struct trace_source *source)
{
	return source->has_cpu && history_has_switches(&capture->history, source->cpu) &&
	       source_can_tell_time(capture, source);
}

bool source_has_threads(const struct capture *capture, const struct trace_source *source)
{
	const struct trace_buffer *buffer = source->buffer;

	return family_of(source)->thread_ids(source) != NO_THREAD_IDS ||
	       (buffer->fragments.count && buffer->fragments.at[0].thread) ||
	       source_follows_switches(capture, source);
}

bool source_thread_is_vmid(const struct trace_source *source)
{
	return family_of(source)->thread_ids(source) == THREAD_IN_VMID;
}

bool source_is_armv7(const struct trace_source *source)
{
	return !family_of(source)->has_etm4_packets || starts_with(source->core_type, "ARMv7");
}

enum core core_of(const struct trace_source *source)
{
	if (strstr(source->core_type, "-M"))
		return CORE_M;
	if (strstr(source->core_type, "-R"))
		return CORE_R;
	return source_is_armv7(source) ? CORE_A32 : CORE_A64;
}

bool source_has_levels(const struct trace_source *source)
{
	return family_of(source)->has_etm4_packets || source->kernel_start;
}

enum exception_number exception_kind(const struct trace_source *source, u64 number)
{
	return family_of(source)->exception_kind(source, number);
}

const char *exception_name(const struct trace_source *source, u64 number)
{
	return family_of(source)->exception_name(source, number) ?:
								   format("exception %llu", number);
}
