// SPDX-License-Identifier: GPL-2.0
#include "capture.h"

u64 source_register(const struct trace_source *source, const char *name, u64 otherwise)
{
	list_for_each(reg, &source->registers)
		if (!strcasecmp(reg->name, name))
			return reg->value;
	return otherwise;
}

unsigned int source_trace_id(const struct trace_source *source)
{
	return source_register(source, "TRCTRACEIDR", source_register(source, "ETMTRACEIDR", 0)) &
	       0x7f;
}

const char *source_title(const struct trace_source *source)
{
	return format("%s (trace ID 0x%x)",
		      source->has_cpu ? format("CPU %u", source->cpu) : escape(source->name, ""),
		      source_trace_id(source));
}

bool buffer_has_wrapped(const struct trace_buffer *buffer)
{
	static const u32 barrier[] = { 0x7fffffff, 0x7fffffff, 0x7fffffff, 0x7fffffff };

	return buffer->bytes.size >= sizeof(barrier) &&
	       !memcmp(buffer->bytes.data, barrier, sizeof(barrier));
}
