// SPDX-License-Identifier: GPL-2.0
/* Moves a TRBE's trace out of perf's buffer, with a seam wherever some is missing. */
#include "trbe.h"

/* An erratum's workaround starts each stretch of trace this far in. */
#define ERRATUM_SKIP 256

struct aux_record {
	struct perf_event_header header;
	u64 offset, size, flags;
	u64 time;
};

static void save_in_ring(struct trbe *trbe, struct bytes bytes)
{
	while (bytes.size) {
		size_t at = trbe->saved % trbe->end_size;
		size_t size = min_t(size_t, bytes.size, trbe->end_size - at);

		memcpy(trbe->end + at, bytes.data, size);
		trbe->saved += size;
		bytes = (struct bytes){ .data = bytes.data + size, .size = bytes.size - size };
	}
}

static void save_bytes(struct traced_cpu *cpu, struct capture_folder *folder, struct bytes bytes)
{
	struct trbe *trbe = trbe_of(cpu);

	if (trbe->end) {
		save_in_ring(trbe, bytes);
	} else {
		spool_append(cpu, folder, bytes);
		trbe->saved = cpu->streamed;
	}
}

static void save_up_to(struct traced_cpu *cpu, struct capture_folder *folder, u64 end)
{
	struct trbe *trbe = trbe_of(cpu);
	struct perf_event_mmap_page *page = trbe->ring.page;

	while (page->aux_tail < end) {
		u64 at = page->aux_tail % page->aux_size;
		u64 size = min_t(u64, end - page->aux_tail, page->aux_size - at);

		save_bytes(cpu, folder, (struct bytes){ .data = trbe->buffer + at, .size = size });
		if (trbe->seen)
			memcpy(trbe->seen + at, trbe->buffer + at, size);
		__atomic_store_n(&page->aux_tail, page->aux_tail + size, __ATOMIC_RELEASE);
	}
}

/* What a ring has dropped since is no loss of its own. */
static void forget_old_loss(struct traced_cpu *cpu)
{
	const struct trbe *trbe = trbe_of(cpu);

	if (trbe->end && trbe->saved - trbe->last_ran_out > trbe->end_size)
		cpu->source.lost_time = 0;
}

static void mark_loss(struct traced_cpu *cpu, struct capture_folder *folder)
{
	save_bytes(cpu, folder, seam_bytes());
	cpu->source.truncations++;
	trbe_of(cpu)->last_seam = trbe_of(cpu)->saved;
}

/* Returns when the buffer first had no room, or 0. */
static u64 take_trace(struct traced_cpu *cpu, struct capture_folder *folder)
{
	struct trbe *trbe = trbe_of(cpu);
	const struct perf_event_mmap_page *page = trbe->ring.page;
	u64 head = __atomic_load_n(&page->aux_head, __ATOMIC_ACQUIRE), ran_out_at = 0;
	const struct perf_event_header *record;

	while ((record = ring_peek(&trbe->ring))) {
		const struct aux_record *aux = (const void *)record;
		u64 flags = record->type == PERF_RECORD_AUX ? aux->flags : 0;

		/* At each half of the buffer, a TRBE drops trace until its interrupt is taken. */
		if (flags & (PERF_AUX_FLAG_TRUNCATED | PERF_AUX_FLAG_COLLISION)) {
			save_up_to(cpu, folder, aux->offset + aux->size);
			mark_loss(cpu, folder);
		}
		if (flags & PERF_AUX_FLAG_TRUNCATED)
			ran_out_at = ran_out_at ?: aux->time;
		/* One of the records that are gone may have said so. */
		if (record->type == PERF_RECORD_LOST)
			ran_out_at = ran_out_at ?: monotonic_time();
		ring_pop(&trbe->ring, record);
	}
	save_up_to(cpu, folder, head);
	return ran_out_at;
}

/* An event that had no room may be left enabled but idle, and only a restart helps it. */
static void restart_events(struct traced_cpu *cpu, struct capture_folder *folder)
{
	struct trbe *trbe = trbe_of(cpu);

	trbe_tell_events(trbe, PERF_EVENT_IOC_DISABLE);
	take_trace(cpu, folder);
	/* A context switch has restarted it already, and this made another gap. */
	if (trbe->saved != trbe->last_seam)
		mark_loss(cpu, folder);
	trbe_tell_events(trbe, PERF_EVENT_IOC_ENABLE);
}

static void resume(struct traced_cpu *cpu, struct capture_folder *folder, u64 ran_out_at)
{
	struct trbe *trbe = trbe_of(cpu);
	u64 now;

	if (!trbe->stopped_at && !trbe->is_offline)
		restart_events(cpu, folder);
	now = trbe->stopped_at ?: monotonic_time();
	forget_old_loss(cpu);
	cpu->source.lost_time += now - min_t(u64, now, ran_out_at);
	trbe->last_ran_out = trbe->saved;
}

void trbe_save(struct traced_cpu *cpu, struct capture_folder *folder)
{
	u64 ran_out_at = take_trace(cpu, folder);

	if (ran_out_at)
		resume(cpu, folder, ran_out_at);
}

/*
 * Linux resets the TRBE before it ends the event, and so never accounts for what was
 * written since the event last started. That is still there, after the head.
 */
void trbe_recover(struct traced_cpu *cpu, struct capture_folder *folder)
{
	struct trbe *trbe = trbe_of(cpu);
	const struct perf_event_mmap_page *page = trbe->ring.page;
	const u8 *buffer = trbe->buffer;
	u64 start, end = page->aux_size;

	trbe->is_offline = true;
	trbe_tell_events(trbe, PERF_EVENT_IOC_DISABLE);
	trbe_save(cpu, folder);

	start = page->aux_tail % page->aux_size;
	while (end > start && buffer[end - 1] == trbe->seen[end - 1])
		end--;
	if (end - start > ERRATUM_SKIP &&
	    !memcmp(buffer + start, trbe->seen + start, ERRATUM_SKIP)) {
		const struct bytes rest = { .data = buffer + start + ERRATUM_SKIP,
					    .size = end - start - ERRATUM_SKIP };

		if (starts_with_sync(rest))
			start += ERRATUM_SKIP;
	}
	if (end > start)
		save_bytes(cpu, folder,
			   (struct bytes){ .data = buffer + start, .size = end - start });
	memcpy(trbe->seen + start, buffer + start, end - start);
	save_bytes(cpu, folder, seam_bytes());
	cpu->source.offlines++;
}

static void unroll_ring(struct traced_cpu *cpu)
{
	const struct trbe *trbe = trbe_of(cpu);
	struct trace_source *source = &cpu->source;
	struct trace_buffer *buffer = source->buffer;
	size_t at = trbe->saved % trbe->end_size;
	u64 seams;
	u8 *data;

	buffer->bytes = (struct bytes){ .data = trbe->end, .size = trbe->saved };
	buffer->wrapped = trbe->saved > trbe->end_size;
	if (!buffer->wrapped)
		return;

	data = alloc(trbe->end_size);
	memcpy(mempcpy(data, trbe->end + at, trbe->end_size - at), trbe->end, at);
	buffer->bytes = (struct bytes){ .data = data, .size = trbe->end_size };
	seams = find_seams(buffer).count;
	source->offlines = min_t(u64, source->offlines, seams);
	source->truncations = min_t(u64, source->truncations, seams - source->offlines);
	forget_old_loss(cpu);
}

int trbe_finish(struct traced_cpu *cpu, struct capture_folder *folder)
{
	struct trbe *trbe = trbe_of(cpu);

	/* A drain may have failed to get a new one. */
	if (trbe->ring.page)
		trbe_save(cpu, folder);
	cpu->source.run_time = trbe->stopped_at - trbe->started_at;
	if (!trbe->end)
		return spool_map(cpu, folder);
	unroll_ring(cpu);
	return 0;
}

int trbe_save_paused(struct traced_cpu *cpu, struct capture_folder *folder, bool is_gap)
{
	u64 ran_out_at = take_trace(cpu, folder);

	if (ran_out_at)
		cpu->source.lost_time += monotonic_time() - ran_out_at;
	if (is_gap)
		save_bytes(cpu, folder, seam_bytes());
	return 0;
}
