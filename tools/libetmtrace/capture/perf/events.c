// SPDX-License-Identifier: GPL-2.0
/* The events that were recorded. Each chooses which fields end the kernel's records for it. */
#include "perf.h"

/* In the order in which they come. Each has 8 bytes. */
static const u64 id_fields[] = {
	PERF_SAMPLE_TID,       PERF_SAMPLE_TIME, PERF_SAMPLE_ID,
	PERF_SAMPLE_STREAM_ID, PERF_SAMPLE_CPU,	 PERF_SAMPLE_IDENTIFIER,
};

static void add_id(struct perf_data *perf, u64 id, u64 event)
{
	if (event < perf->sample_types.count)
		table_get(&perf->events_by_id, perf, id)->count = event + 1;
}

void perf_add_event(struct perf_data *perf, struct bytes attr, struct bytes ids)
{
	struct perf_event_attr known = {};
	u64 fields;

	if (attr.size)
		memcpy(&known, attr.data, min_t(size_t, attr.size, sizeof(known)));
	fields = known.sample_id_all ? known.sample_type : 0;
	list_append(&perf->sample_types, fields);
	perf->counts_records |= !(fields & PERF_SAMPLE_TIME);
	perf->has_other_clock |= known.use_clockid;
	while (ids.size)
		add_id(perf, take_u64(&ids), perf->sample_types.count - 1);
}

void perf_add_simpleperf_ids(struct perf_data *perf, struct bytes body)
{
	for (u64 count = take_u64(&body); count && body.size; count--) {
		u64 event = take_u64(&body);

		add_id(perf, take_u64(&body), event);
	}
}

/* The last bytes of @body, from @field on. */
static struct bytes from_field(struct bytes body, u64 fields, u64 field)
{
	bool has_reached = false;
	size_t size = 0;

	for (size_t i = 0; i < ARRAY_SIZE(id_fields); i++) {
		has_reached |= id_fields[i] == field;
		if (has_reached && fields & id_fields[i])
			size += sizeof(u64);
	}
	return bytes_at(body, body.size - min_t(size_t, size, body.size), size);
}

static u64 field_or(struct bytes body, u64 fields, u64 field, u64 otherwise)
{
	struct bytes rest = from_field(body, fields, field);

	return fields & field ? take_u64(&rest) : otherwise;
}

/* All events have their ID in one place. What the recorder made up has none, and is as the first. */
static u64 fields_of(struct perf_data *perf, struct bytes body)
{
	u64 first = perf->sample_types.count ? perf->sample_types.at[0] : 0;
	u64 id = field_or(body, first, PERF_SAMPLE_IDENTIFIER,
			  field_or(body, first, PERF_SAMPLE_ID, 0));
	u64 event = table_get(&perf->events_by_id, perf, id)->count;

	return event ? perf->sample_types.at[event - 1] : first;
}

struct sample_id perf_take_sample_id(struct perf_data *perf, struct bytes *body)
{
	u64 fields = fields_of(perf, *body);
	struct sample_id id = {
		.time = field_or(*body, fields, PERF_SAMPLE_TIME, 0),
		.tid = field_or(*body, fields, PERF_SAMPLE_TID, ~0ULL) >> 32,
		.cpu = field_or(*body, fields, PERF_SAMPLE_CPU, UNNAMED),
	};

	body->size -= from_field(*body, fields, *id_fields).size;
	if (perf->counts_records)
		id.time = perf->nr_records;
	else if (id.time == ~0ULL)
		id.time = 0;
	if (id.time)
		perf->first_time = min_t(u64, id.time, perf->first_time ?: id.time);
	perf->latest_time = max_t(u64, id.time, perf->latest_time);
	return id;
}
