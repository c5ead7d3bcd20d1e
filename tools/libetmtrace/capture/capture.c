// SPDX-License-Identifier: GPL-2.0
/* What is asked of a capture once it is in memory. */
#include <limits.h>

#include "capture.h"

/* Bare timestamps would be mistaken for the history's times. */
static bool has_bare_times(const struct capture *capture)
{
	list_for_each(source, &capture->sources)
		if (!capture->clock.rate && source_has_times(source))
			return true;
	return false;
}

void capture_assemble(struct capture *capture)
{
	struct space *dumps = alloc(sizeof(*dumps));

	history_replay(&capture->history, &capture->shared);
	if (has_bare_times(capture))
		history_merge_names(&capture->history);
	space_add_program(dumps, program_of_code("[memory]", &capture->code), 0);
	dumps->below = &capture->history.kernel;
	capture->shared.below = dumps;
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

void source_add_register(struct trace_source *source, const char *name, u64 value)
{
	list_append(&source->registers, (struct named_value){ .name = name, .value = value });
}

u64 source_register(const struct trace_source *source, const char *name, u64 otherwise)
{
	list_for_each(reg, &source->registers)
		if (!strcasecmp(reg->name, name))
			return reg->value;
	return otherwise;
}

const char *source_title(const struct trace_source *source)
{
	return format("%s (trace ID 0x%x)",
		      source->has_cpu ? format("CPU %u", source->cpu) : escape(source->name, ""),
		      source_trace_id(source));
}

bool source_has_order(const struct trace_source *source)
{
	return source_has_times(source) || source->buffer->fragments.count;
}

u64 buffer_size(const struct trace_buffer *buffer)
{
	if (buffer->fragments.count) {
		const struct fragment *last = &buffer->fragments.at[buffer->fragments.count - 1];

		return last->offset + last->bytes.size;
	}
	if (buffer->zstd_frames.count) {
		const struct zstd_frame *last =
			&buffer->zstd_frames.at[buffer->zstd_frames.count - 1];

		return last->offset + last->size;
	}
	return buffer->bytes.size;
}

void buffer_add_fragment(struct trace_buffer *buffer, struct fragment fragment)
{
	fragment.offset = buffer->fragments.count ? buffer_size(buffer) : 0;
	list_append(&buffer->fragments, fragment);
}

struct bytes barrier_bytes(void)
{
	static const u32 barrier[] = { 0x7fffffff, 0x7fffffff, 0x7fffffff, 0x7fffffff };

	return (struct bytes){ .data = (const u8 *)barrier, .size = sizeof(barrier) };
}

bool starts_with_barrier(struct bytes frames)
{
	return frames.size >= FRAME_SIZE && !memcmp(frames.data, barrier_bytes().data, FRAME_SIZE);
}

bool buffer_has_wrapped(const struct trace_buffer *buffer)
{
	return buffer->wrapped || (!buffer->fragments.count && starts_with_barrier(buffer->bytes));
}

void capture_warn(struct capture *capture, const char *text)
{
	note("%s", text);
	list_append(&capture->warnings, text);
}

void capture_warn_once(struct capture *capture, const char *text)
{
	list_for_each(warning, &capture->warnings)
		if (same(*warning, text))
			return;
	capture_warn(capture, text);
}
