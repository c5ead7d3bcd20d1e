// SPDX-License-Identifier: GPL-2.0
/*
 * A timeline in Perfetto's own protocol buffers. Each track is a sequence of packets, so that a
 * packet need not name its track, and has only the time since the one before.
 */
#include "protobuf.h"
#include "timeline.h"

/* The numbers of the fields, for each message in Perfetto's schema. */
enum { TRACE_PACKET = 1 };
enum {
	PACKET_CLOCK_SNAPSHOT = 6,
	PACKET_TIMESTAMP = 8,
	PACKET_SEQUENCE_ID = 10,
	PACKET_TRACK_EVENT = 11,
	PACKET_INTERNED_DATA = 12,
	PACKET_SEQUENCE_FLAGS = 13,
	PACKET_DEFAULTS = 59,
	PACKET_TRACK_DESCRIPTOR = 60,
};

enum { DEFAULTS_TRACK_EVENT = 11, DEFAULTS_CLOCK_ID = 58 };
enum { SNAPSHOT_CLOCK = 1 };
enum { CLOCK_ID = 1, CLOCK_TIMESTAMP = 2, CLOCK_IS_INCREMENTAL = 3 };
enum { TRACK_UUID = 1, TRACK_PROCESS = 3, TRACK_THREAD = 4 };
enum { PROCESS_PID = 1, PROCESS_NAME = 6 };
enum { THREAD_PID = 1, THREAD_TID = 2, THREAD_NAME = 5 };
enum { INTERNED_CATEGORY = 1, INTERNED_NAME = 2 };
enum { ENTRY_ID = 1, ENTRY_TEXT = 2 };
enum { ANNOTATION_INTEGER = 4, ANNOTATION_POINTER = 7, ANNOTATION_NAME = 10 };
enum {
	TRACK_EVENT_CATEGORY_ID = 3,
	TRACK_EVENT_ANNOTATION = 4,
	TRACK_EVENT_TYPE = 9,
	TRACK_EVENT_NAME_ID = 10,
	TRACK_EVENT_TRACK_UUID = 11,
	TRACK_EVENT_NAME = 23,
};

enum track_event_type { SLICE_BEGIN = 1, SLICE_END = 2, INSTANT = 3 };
enum sequence_flag { STATE_CLEARED = 1, NEEDS_STATE = 2 };
/* The second is the first that a sequence may define for itself. */
enum clock_id { BOOTTIME = 6, DELTA_CLOCK = 64 };

/* A track's UUID is its sequence's ID, and a process's is its PID with this. */
#define PROCESS_UUID BIT(32)

/* A slice's beginning or end has fewer bytes, so each of its sizes takes one. */
#define MAX_EDGE_SIZE 127

struct sequence {
	u32 id;
	u64 time;
	u64 nr_names;
};

struct pftrace {
	struct timeline timeline;
	struct protobuf packet;
	u32 nr_sequences;
	/* By a name's address and a sequence: its ID there. */
	struct table names;
};

static size_t begin_packet(struct protobuf *packet, const struct sequence *sequence,
			   enum sequence_flag flag)
{
	size_t opened = protobuf_open(packet, TRACE_PACKET);

	protobuf_number(packet, PACKET_SEQUENCE_ID, sequence->id);
	protobuf_number(packet, PACKET_SEQUENCE_FLAGS, flag);
	return opened;
}

static void write_packet(struct pftrace *pftrace, size_t opened)
{
	struct protobuf *packet = &pftrace->packet;

	protobuf_close(packet, opened);
	write_bytes(pftrace->timeline.out, packet->data, packet->size);
	packet->size = 0;
}

static void add_entry(struct protobuf *packet, unsigned int field, u64 id, const char *text)
{
	size_t entry = protobuf_open(packet, field);

	protobuf_number(packet, ENTRY_ID, id);
	protobuf_text(packet, ENTRY_TEXT, text);
	protobuf_close(packet, entry);
}

static void add_clock(struct protobuf *packet, enum clock_id id)
{
	size_t clock = protobuf_open(packet, SNAPSHOT_CLOCK);

	protobuf_number(packet, CLOCK_ID, id);
	protobuf_number(packet, CLOCK_TIMESTAMP, 0);
	if (id == DELTA_CLOCK)
		protobuf_number(packet, CLOCK_IS_INCREMENTAL, true);
	protobuf_close(packet, clock);
}

/* No ID may be 0. */
static u64 category_id(enum category category)
{
	return category + 1;
}

static void write_first_packet(struct pftrace *pftrace, const struct sequence *sequence)
{
	struct protobuf *packet = &pftrace->packet;
	size_t opened = begin_packet(packet, sequence, STATE_CLEARED);
	size_t part = protobuf_open(packet, PACKET_DEFAULTS), inner;

	protobuf_number(packet, DEFAULTS_CLOCK_ID, DELTA_CLOCK);
	inner = protobuf_open(packet, DEFAULTS_TRACK_EVENT);
	protobuf_number(packet, TRACK_EVENT_TRACK_UUID, sequence->id);
	protobuf_close(packet, inner);
	protobuf_close(packet, part);

	part = protobuf_open(packet, PACKET_INTERNED_DATA);
	for (enum category category = 0; category < NR_CATEGORIES; category++)
		add_entry(packet, INTERNED_CATEGORY, category_id(category),
			  category_names[category]);
	protobuf_close(packet, part);

	part = protobuf_open(packet, PACKET_CLOCK_SNAPSHOT);
	add_clock(packet, BOOTTIME);
	add_clock(packet, DELTA_CLOCK);
	protobuf_close(packet, part);
	write_packet(pftrace, opened);
}

static void write_descriptor(struct pftrace *pftrace, const struct track *track, bool is_process)
{
	const struct sequence *sequence = track->data;
	struct protobuf *packet = &pftrace->packet;
	size_t opened = begin_packet(packet, sequence, NEEDS_STATE);
	size_t descriptor = protobuf_open(packet, PACKET_TRACK_DESCRIPTOR), owner;

	protobuf_number(packet, TRACK_UUID, is_process ? PROCESS_UUID | track->pid : sequence->id);
	owner = protobuf_open(packet, is_process ? TRACK_PROCESS : TRACK_THREAD);
	if (is_process) {
		protobuf_number(packet, PROCESS_PID, track->pid);
		protobuf_text(packet, PROCESS_NAME, track->process);
	} else {
		protobuf_number(packet, THREAD_PID, track->pid);
		protobuf_number(packet, THREAD_TID, track->tid);
		protobuf_text(packet, THREAD_NAME, track->name);
	}
	protobuf_close(packet, owner);
	protobuf_close(packet, descriptor);
	write_packet(pftrace, opened);
}

static void add_track(struct timeline *timeline, struct track *track)
{
	struct pftrace *pftrace = (struct pftrace *)timeline;
	struct sequence *sequence = alloc(sizeof(*sequence));

	sequence->id = ++pftrace->nr_sequences;
	track->data = sequence;
	write_first_packet(pftrace, sequence);
	if (track->process)
		write_descriptor(pftrace, track, true);
	write_descriptor(pftrace, track, false);
}

static size_t begin_timed_packet(struct protobuf *packet, struct sequence *sequence, u64 time)
{
	size_t opened = begin_packet(packet, sequence, NEEDS_STATE);

	protobuf_number(packet, PACKET_TIMESTAMP, time - sequence->time);
	sequence->time = time;
	return opened;
}

static size_t begin_event(struct protobuf *packet, enum track_event_type type)
{
	size_t event = protobuf_open(packet, PACKET_TRACK_EVENT);

	protobuf_number(packet, TRACK_EVENT_TYPE, type);
	return event;
}

/* The first packet to use a name defines it. Returns its ID. */
static u64 begin_first_slice(struct pftrace *pftrace, struct sequence *sequence,
			     const struct item *slice)
{
	struct protobuf *packet = &pftrace->packet;
	size_t opened = begin_timed_packet(packet, sequence, slice->time);
	size_t part = protobuf_open(packet, PACKET_INTERNED_DATA);

	add_entry(packet, INTERNED_NAME, ++sequence->nr_names, slice->name);
	protobuf_close(packet, part);
	part = begin_event(packet, SLICE_BEGIN);
	/* Most are, and so they go without. */
	if (slice->category != IN_USER)
		protobuf_number(packet, TRACK_EVENT_CATEGORY_ID, category_id(slice->category));
	protobuf_number(packet, TRACK_EVENT_NAME_ID, sequence->nr_names);
	protobuf_close(packet, part);
	write_packet(pftrace, opened);
	return sequence->nr_names;
}

/* Nearly all packets are these, so they are built in place. @name is 0 for a slice's end. */
static inline ATTRIBUTE(always_inline) void write_edge(struct writer *out,
						       struct sequence *sequence, u64 time,
						       enum category category, u64 name)
{
	u8 *start = (u8 *)write_room(out, MAX_EDGE_SIZE);
	u8 *packet = put_field(start, TRACE_PACKET, WIRE_SIZED, 0), *event, *at;

	at = put_field(packet, PACKET_SEQUENCE_ID, WIRE_VARINT, sequence->id);
	at = put_field(at, PACKET_SEQUENCE_FLAGS, WIRE_VARINT, NEEDS_STATE);
	at = put_field(at, PACKET_TIMESTAMP, WIRE_VARINT, time - sequence->time);
	event = put_field(at, PACKET_TRACK_EVENT, WIRE_SIZED, 0);
	at = put_field(event, TRACK_EVENT_TYPE, WIRE_VARINT, name ? SLICE_BEGIN : SLICE_END);
	if (category != IN_USER)
		at = put_field(at, TRACK_EVENT_CATEGORY_ID, WIRE_VARINT, category_id(category));
	if (name)
		at = put_field(at, TRACK_EVENT_NAME_ID, WIRE_VARINT, name);
	event[-1] = at - event;
	packet[-1] = at - packet;
	out->used += at - start;
	sequence->time = time;
}

static void begin_slice(struct timeline *timeline, struct track *track, const struct item *slice)
{
	struct pftrace *pftrace = (struct pftrace *)timeline;
	struct sequence *sequence = track->data;
	struct table_entry *id = table_get(&pftrace->names, slice->name, sequence->id);

	if (id->count)
		write_edge(timeline->out, sequence, slice->time, slice->category, id->count);
	else
		id->count = begin_first_slice(pftrace, sequence, slice);
}

static void end_slice(struct timeline *timeline, struct track *track, const struct item *slice,
		      u64 end)
{
	write_edge(timeline->out, track->data, end, IN_USER, 0);
}

static void add_instant(struct timeline *timeline, struct track *track, const struct item *instant)
{
	struct pftrace *pftrace = (struct pftrace *)timeline;
	struct protobuf *packet = &pftrace->packet;
	size_t opened = begin_timed_packet(packet, track->data, instant->time);
	size_t event = begin_event(packet, INSTANT);

	protobuf_number(packet, TRACK_EVENT_CATEGORY_ID, category_id(instant->category));
	protobuf_text(packet, TRACK_EVENT_NAME, instant->name);
	for (size_t i = 0; i < ARRAY_SIZE(instant->arguments) && instant->arguments[i].key; i++) {
		const struct argument *argument = &instant->arguments[i];
		size_t annotation = protobuf_open(packet, TRACK_EVENT_ANNOTATION);

		protobuf_text(packet, ANNOTATION_NAME, argument->key);
		protobuf_number(packet,
				argument->is_address ? ANNOTATION_POINTER : ANNOTATION_INTEGER,
				argument->value);
		protobuf_close(packet, annotation);
	}
	protobuf_close(packet, event);
	write_packet(pftrace, opened);
}

static const struct timeline_ops ops = {
	.add_track = add_track,
	.begin_slice = begin_slice,
	.end_slice = end_slice,
	.add_instant = add_instant,
	.max_slices = 10000000,
	.advice = "",
};

static struct consumer *begin(struct output *output)
{
	struct pftrace *pftrace = alloc(sizeof(*pftrace));

	if (!isatty(output->writer.fd))
		return timeline_begin(&pftrace->timeline, output, &ops);
	error_set("pftrace is not text; name a file with -o");
	return NULL;
}

const struct output_format pftrace_format = {
	.name = "pftrace",
	.begin = begin,
	.end = timeline_end,
	.is_timeline = true,
};
