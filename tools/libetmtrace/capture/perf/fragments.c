// SPDX-License-Identifier: GPL-2.0
/*
 * The recorder copies a ring whenever it wakes, so one copy holds many of the kernel's writes,
 * and snapshots overlap. This cuts the copies where the writes began and ended.
 */
#include "perf.h"

/* In a write's flags: it has no formatter frames. */
#define AUX_IS_RAW BIT(8)
/* Copies are padded to this. */
#define COPY_ALIGNMENT 8
#define IGNORE_PACKET  0x70

struct cutter {
	struct perf_data *perf;
	struct aux_fragments fragments;
	bool is_per_cpu;
	/* One thread made all the writes. */
	bool has_one_writer;
	/* How often trace was lost: before a copy was made, and by a unit that had to wait. */
	u64 overruns;
	u64 pauses;
	/* Written and never copied; and copied with no record of its writing. */
	u64 uncopied_bytes;
	u64 unlisted_bytes;
};

struct ring {
	/* Those that have not been passed. */
	const struct aux_write *writes;
	const struct aux_write *end;
	/* All before it has been cut. */
	u64 position;
	u64 time;
	bool is_framed;
	bool owes_loss;
};

static int compare(u64 a, u64 b)
{
	return (a > b) - (a < b);
}

static u32 ring_of_write(const struct cutter *cutter, const struct aux_write *write)
{
	return cutter->is_per_cpu ? write->at.cpu : write->at.tid;
}

static u32 ring_of_copy(const struct cutter *cutter, const struct aux_copy *copy)
{
	return cutter->is_per_cpu ? copy->cpu : copy->tid;
}

static int by_write(const void *left, const void *right, void *cutter)
{
	const struct aux_write *a = left, *b = right;

	return compare(ring_of_write(cutter, a), ring_of_write(cutter, b)) ?:
		       compare(a->offset, b->offset)			   ?:
		       compare(a->size, b->size);
}

static int by_copy(const void *left, const void *right, void *cutter)
{
	const struct aux_copy *a = left, *b = right;

	return compare(ring_of_copy(cutter, a), ring_of_copy(cutter, b)) ?:
		       compare(a->offset, b->offset);
}

static int by_time(const void *left, const void *right)
{
	const struct fragment *a = left, *b = right;

	return compare(a->until, b->until) ?: compare(a->offset, b->offset);
}

/* The recorder names no thread for the whole system. A TRBE is emptied at each switch. */
static u32 only_thread(const struct cutter *cutter, const struct ring *ring,
		       const struct aux_copy *copy, u32 writer)
{
	if (!copy->tid || copy->tid == UNNAMED)
		return 0;
	if (!cutter->is_per_cpu)
		return copy->tid;
	return writer != UNNAMED && (!ring->is_framed || cutter->has_one_writer) ? writer : 0;
}

static void add_fragment(struct cutter *cutter, struct ring *ring, const struct aux_copy *copy,
			 struct bytes bytes, struct sample_id at)
{
	struct fragment fragment = {
		.bytes = bytes,
		/* Until they are sorted, it keeps those of one time in order. */
		.offset = cutter->fragments.count,
		.since = ring->time,
		.until = max_t(u64, at.time, ring->time),
		.thread = only_thread(cutter, ring, copy, at.tid),
		.follows_loss = ring->owes_loss,
	};

	list_append(&cutter->fragments, (struct aux_fragment){ .fragment = fragment,
							       .cpu = at.cpu,
							       .is_framed = ring->is_framed });
	ring->time = fragment.until;
	ring->owes_loss = false;
}

/* A sink that has frames drops its oldest trace when there is no room; a TRBE stops. */
static void pass_write(struct cutter *cutter, struct ring *ring)
{
	const struct aux_write *write = ring->writes++;

	if (!(write->flags & AUX_IS_RAW))
		return;
	if (write->flags & PERF_AUX_FLAG_TRUNCATED)
		cutter->overruns++;
	else if (write->flags & PERF_AUX_FLAG_COLLISION)
		cutter->pauses++;
	ring->owes_loss |= write->flags & (PERF_AUX_FLAG_TRUNCATED | PERF_AUX_FLAG_COLLISION);
}

static void skip_to(struct cutter *cutter, struct ring *ring, u64 offset)
{
	while (ring->writes < ring->end && ring->writes->offset <= offset) {
		const struct aux_write *write = ring->writes;
		u64 from = max_t(u64, write->offset, ring->position);
		u64 end = write->offset + write->size, to = min_t(u64, end, offset);

		if (from < to) {
			cutter->uncopied_bytes += to - from;
			ring->owes_loss = true;
		}
		if (end > offset)
			break;
		pass_write(cutter, ring);
	}
	ring->position = offset;
}

static void cut_written(struct cutter *cutter, struct ring *ring, const struct aux_copy *copy,
			struct bytes bytes)
{
	const struct aux_write *write = ring->writes;

	ring->is_framed = !(write->flags & AUX_IS_RAW);
	if (ring->is_framed &&
	    (write->flags & PERF_AUX_FLAG_TRUNCATED || starts_with_barrier(bytes))) {
		cutter->overruns++;
		ring->owes_loss = true;
	}
	add_fragment(cutter, ring, copy, bytes, write->at);
}

/* Between writes there is padding, or trace whose record was lost. */
static void cut_unlisted(struct cutter *cutter, struct ring *ring, const struct aux_copy *copy,
			 struct bytes bytes)
{
	struct sample_id at = { .time = copy->time, .tid = UNNAMED, .cpu = copy->cpu };
	size_t padding = 0;

	while (padding < bytes.size &&
	       (!bytes.data[padding] || bytes.data[padding] == IGNORE_PACKET))
		padding++;
	/* In a snapshot, it may be left from an earlier time round the ring. */
	if (padding == bytes.size || (cutter->perf->is_snapshot && cutter->perf->writes.count))
		return;
	if (ring->writes < ring->end)
		at.time = min_t(u64, at.time, ring->writes->at.time);
	cutter->unlisted_bytes += bytes.size;
	add_fragment(cutter, ring, copy, bytes, at);
}

static void cut_copy(struct cutter *cutter, struct ring *ring, const struct aux_copy *copy,
		     u64 size)
{
	u64 end = copy->offset + min_t(u64, size, ~copy->offset);

	skip_to(cutter, ring, max_t(u64, ring->position, copy->offset));
	while (ring->position < end) {
		const struct aux_write *write = ring->writes < ring->end ? ring->writes : NULL;
		bool is_written = write && write->offset <= ring->position;
		u64 to = !write ? end : write->offset + (is_written ? write->size : 0);
		struct bytes bytes;

		to = min_t(u64, to, end);
		bytes = bytes_at(copy->bytes, ring->position - copy->offset, to - ring->position);
		if (is_written)
			cut_written(cutter, ring, copy, bytes);
		else
			cut_unlisted(cutter, ring, copy, bytes);
		ring->position = to;
		skip_to(cutter, ring, to);
	}
}

static struct ring ring_for(const struct cutter *cutter, const struct aux_copy *copy)
{
	const struct perf_data *perf = cutter->perf;
	struct ring ring = { .time = 1, .is_framed = !starts_with_sync(copy->bytes) };

	list_for_each(write, &perf->writes) {
		if (ring_of_write(cutter, write) != ring_of_copy(cutter, copy))
			continue;
		ring.writes = ring.writes ?: write;
		ring.end = write + 1;
		ring.is_framed = !(write->flags & AUX_IS_RAW);
	}
	return ring;
}

/* Returns the first copy of the next ring. */
static const struct aux_copy *cut_ring(struct cutter *cutter, const struct aux_copy *copy)
{
	const struct aux_copy *end = cutter->perf->copies.at + cutter->perf->copies.count;
	struct ring ring = ring_for(cutter, copy);

	for (bool has_next = true; has_next; copy++) {
		u64 size = copy->bytes.size;

		has_next = copy + 1 < end &&
			   ring_of_copy(cutter, copy + 1) == ring_of_copy(cutter, copy);
		if (has_next && size - (copy[1].offset - copy->offset) < COPY_ALIGNMENT)
			size = min_t(u64, size, copy[1].offset - copy->offset);
		cut_copy(cutter, &ring, copy, size);
	}
	/* What came after the last snapshot was never meant to be kept. */
	if (!cutter->perf->is_snapshot)
		skip_to(cutter, &ring, ~0ULL);
	return copy;
}

static void warn(const struct cutter *cutter)
{
	const struct perf_data *perf = cutter->perf;
	struct strings *warnings = &perf->capture->warnings;
	const char *uncopied = counted(cutter->uncopied_bytes, "byte", "bytes");

	if (perf->is_snapshot && (cutter->uncopied_bytes || cutter->overruns || cutter->pauses))
		list_append(warnings,
			    "these are snapshots, so each has only the last of what ran before it");
	if (perf->is_snapshot)
		return;
	if (cutter->overruns)
		list_append(
			warnings,
			format("trace was lost %s when perf's buffer or the sink had no room; give perf record a larger -m ,SIZE, or a --filter",
			       counted(cutter->overruns, "time", "times")));
	if (cutter->pauses)
		list_append(
			warnings,
			format("trace was lost %s while the kernel gave a full TRBE more room; give perf record a larger -m ,SIZE",
			       counted(cutter->pauses, "time", "times")));
	if (cutter->uncopied_bytes)
		list_append(warnings,
			    format("%s of trace that the kernel wrote are not in the file",
				   uncopied));
	if (cutter->unlisted_bytes && perf->lost_records)
		list_append(
			warnings,
			format("for %s of trace, the records of where it stopped and started are lost",
			       counted(cutter->unlisted_bytes, "byte", "bytes")));
}

struct aux_fragments perf_cut_fragments(struct perf_data *perf)
{
	struct cutter cutter = { .perf = perf, .has_one_writer = true };

	if (!perf->copies.count)
		return cutter.fragments;
	cutter.is_per_cpu = perf->copies.at[0].cpu != UNNAMED;
	list_for_each(write, &perf->writes)
		cutter.has_one_writer &= write->at.tid == perf->writes.at[0].at.tid;
	qsort_r(perf->copies.at, perf->copies.count, sizeof(*perf->copies.at), by_copy, &cutter);
	if (perf->writes.count)
		qsort_r(perf->writes.at, perf->writes.count, sizeof(*perf->writes.at), by_write,
			&cutter);
	for (const struct aux_copy *copy = perf->copies.at;
	     copy < perf->copies.at + perf->copies.count;)
		copy = cut_ring(&cutter, copy);
	if (cutter.fragments.count)
		qsort(cutter.fragments.at, cutter.fragments.count, sizeof(*cutter.fragments.at),
		      by_time);
	warn(&cutter);
	return cutter.fragments;
}
