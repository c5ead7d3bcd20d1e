// SPDX-License-Identifier: GPL-2.0
#include <limits.h>

#include "capture.h"

void capture_assemble(struct capture *capture)
{
	struct space *dumps = alloc(sizeof(*dumps));

	space_add_program(dumps, program_of_code("[memory]", &capture->code), 0);
	capture->shared.below = dumps;
	history_replay(&capture->history, &capture->shared);
}

const struct space *capture_space(const struct capture *capture, u64 tid, u64 time)
{
	const struct thread *thread;

	if (tid == NO_THREAD && !capture->threads.count)
		return &capture->shared;
	thread = history_thread(&capture->history, tid == NO_THREAD ? capture->threads.at[0] : tid,
				time);
	return thread ? process_space(thread->process, time) : &capture->shared;
}

u64 clock_time(const struct clock *clock, u64 timestamp)
{
	double ticks = (double)(s64)(timestamp - clock->timestamp);
	double elapsed = ticks * NS_PER_SECOND / (double)clock->rate;

	/* A damaged timestamp can be anything. */
	return clock->time + (s64)max_t(double, min_t(double, elapsed, BIT(62)), -(double)BIT(62));
}

int capture_path(const char *dir, const char *name, const char **path)
{
	char folder[PATH_MAX], file[PATH_MAX];

	*path = format("%s/%s", dir, name);
	if (!realpath(dir, folder) || !realpath(*path, file))
		return fail("cannot read %s: %m", *path);
	if (!starts_with(file, format("%s/", folder)))
		return fail("%s is outside the capture's folder; copy it in", *path);
	return 0;
}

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

	return buffer->wrapped || (buffer->bytes.size >= sizeof(barrier) &&
				   !memcmp(buffer->bytes.data, barrier, sizeof(barrier)));
}

void capture_warn(struct capture *capture, const char *text)
{
	note("%s", text);
	list_append(&capture->warnings, text);
}
