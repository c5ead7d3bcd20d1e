// SPDX-License-Identifier: GPL-2.0
/*
 * Walks a perf.data. A file has a header, its events' attributes, the records, and then the
 * features. A pipe has only records, some of which carry the attributes and features.
 */
#include "perf.h"

#define PIPE_HEADER_SIZE 16
#define FILE_HEADER_SIZE 104
#define SECTION_SIZE	 16
#define NR_FEATURES	 256
#define MAX_ARGUMENTS	 64

enum feature {
	FEATURE_BUILD_IDS = 2,
	FEATURE_COMMAND = 11,
	/* These two are simpleperf's. */
	FEATURE_BRANCH_LIST = 133,
	FEATURE_FIRST_MAPS = 134,
};

enum origin { FROM_FILE, FROM_FEATURE, FROM_UNPACKER };

static int walk_records(struct perf_data *perf, struct bytes *rest, enum origin origin);

static void cut_short(const struct perf_data *perf, const char *how)
{
	perf->capture->cut_short = perf->capture->cut_short ?: format("%s %s", perf->name, how);
}

/* Returns false, and takes nothing, unless the whole record is there. */
static bool take_record(struct bytes *rest, struct record *record)
{
	const size_t header_size = sizeof(struct perf_event_header);
	struct bytes after = *rest;
	u64 size;

	record->type = take_u32(&after);
	record->misc = take_field(&after, sizeof(u16));
	size = take_field(&after, sizeof(u16));
	if (record->type >= FIRST_SIMPLEPERF_RECORD)
		size |= (u64)record->misc << 16;
	if (size < header_size || size > rest->size)
		return false;
	record->body = take_bytes(&after, size - header_size);
	*rest = after;
	return true;
}

static void take_command(struct perf_data *perf, struct bytes rest)
{
	u32 count = take_u32(&rest);
	struct strings words = {};

	while (words.count < min_t(u32, count, MAX_ARGUMENTS) && rest.size) {
		u32 size = take_u32(&rest);
		const char *word = text_in(take_bytes(&rest, size));

		list_append(&words, words.count ? word : basename(word));
	}
	if (count > MAX_ARGUMENTS)
		list_append(&words, "...");
	if (words.count)
		perf->capture->target = join(&words, " ", " ");
}

static int take_feature(struct perf_data *perf, u64 feature, struct bytes rest)
{
	struct record record;

	switch (feature) {
	case FEATURE_BUILD_IDS:
		while (take_record(&rest, &record))
			perf_take_build_id(perf, record);
		break;
	case FEATURE_COMMAND:
		take_command(perf, rest);
		break;
	case FEATURE_BRANCH_LIST:
		perf->other_contents =
			"only the counts that simpleperf made of it; record without --decode-etm";
		break;
	case FEATURE_FIRST_MAPS:
		return walk_records(perf, &rest, FROM_FEATURE);
	default:
		break;
	}
	return 0;
}

/* The trace follows the record, and is not counted in its size. */
static void take_copy(struct perf_data *perf, struct bytes body, struct bytes *rest)
{
	u64 size = take_u64(&body);
	struct aux_copy copy = { .offset = take_u64(&body), .time = perf->latest_time };

	take_bytes(&body, sizeof(u64) + sizeof(u32));
	copy.tid = take_u32(&body);
	copy.cpu = take_u32(&body);
	copy.bytes = take_bytes(rest, size);
	if (copy.bytes.size < size)
		cut_short(perf, "ends in the middle of its trace");
	/* Only simpleperf compresses trace too. */
	if (perf->unpacker && unpack_frame(&copy.bytes))
		cut_short(perf, format("lacks some trace: %s", error_text()));
	else
		list_append(&perf->copies, copy);
}

static int take_compressed(struct perf_data *perf, struct record record)
{
	struct bytes waiting;
	int ret;

	if (record.type == RECORD_PADDED_COMPRESSED) {
		u64 size = take_u64(&record.body);

		record.body = bytes_at(record.body, 0, size);
	}
	perf->unpacker = perf->unpacker ?: unpacker_create();
	if (unpacker_feed(perf->unpacker, record.body, &waiting)) {
		cut_short(perf, format("cannot be read to its end: %s", error_text()));
		return 1;
	}
	ret = walk_records(perf, &waiting, FROM_UNPACKER);
	unpacker_keep(perf->unpacker, waiting.size);
	return ret;
}

static void take_attr(struct perf_data *perf, struct bytes body)
{
	struct bytes size = bytes_at(body, offsetof(struct perf_event_attr, size), sizeof(u32));
	struct bytes attr = take_bytes(&body, take_u32(&size));

	perf_add_event(perf, attr, body);
}

static void take_conversion(struct perf_data *perf, struct bytes body)
{
	struct time_conversion *conversion = &perf->conversion;

	conversion->shift = take_u64(&body);
	conversion->multiplier = take_u64(&body);
	conversion->zero = take_u64(&body);
	/* In the longer form, a flag says whether the kernel gave them. */
	conversion->is_valid = conversion->multiplier && conversion->shift < 64 &&
			       (body.size <= 2 * sizeof(u64) || body.data[2 * sizeof(u64)]);
}

/* These can be followed by more than they hold, or lead to more records. */
static int take_outer(struct perf_data *perf, struct record record, struct bytes *rest)
{
	u64 feature;

	if (record.type == RECORD_AUXTRACE) {
		take_copy(perf, record.body, rest);
	} else if (record.type == RECORD_TRACING_DATA) {
		take_bytes(rest, take_u32(&record.body));
	} else if (record.type == RECORD_FEATURE) {
		feature = take_u64(&record.body);
		return feature == FEATURE_FIRST_MAPS ? 0 : take_feature(perf, feature, record.body);
	}
	return 0;
}

/* Returns 0 to go on, 1 if nothing more can be read, or a failure. */
static int take(struct perf_data *perf, struct record record, struct bytes *rest,
		enum origin origin)
{
	switch (record.type) {
	case RECORD_ATTR:
		take_attr(perf, record.body);
		return 0;
	case RECORD_SIMPLEPERF_EVENT_IDS:
		perf_add_simpleperf_ids(perf, record.body);
		return 0;
	case RECORD_BUILD_ID:
		perf_take_build_id(perf, record);
		return 0;
	case RECORD_AUXTRACE_INFO:
		return perf_take_units(perf, record.body);
	case RECORD_TIME_CONV:
		take_conversion(perf, record.body);
		return 0;
	case RECORD_COMPRESSED:
	case RECORD_PADDED_COMPRESSED:
		return origin == FROM_UNPACKER ? 0 : take_compressed(perf, record);
	default:
		if (record.type >= RECORD_ATTR)
			return origin == FROM_FILE ? take_outer(perf, record, rest) : 0;
		perf->nr_records++;
		perf_take_sideband(perf, record);
		return 0;
	}
}

/* Leaves in *@rest what is not a whole record. Returns as take() does. */
static int walk_records(struct perf_data *perf, struct bytes *rest, enum origin origin)
{
	struct record record;
	int ret = 0;

	while (!ret && take_record(rest, &record))
		ret = take(perf, record, rest, origin);
	return ret;
}

static int walk_data(struct perf_data *perf, struct bytes data, struct bytes file)
{
	int ret = walk_records(perf, &data, FROM_FILE);

	if (!ret && data.size)
		cut_short(perf, format("has no whole record at byte %td", data.data - file.data));
	return min_t(int, ret, 0);
}

/* *@table begins with the offset and size of a section. Returns whether all of it is in @file. */
static bool take_section(struct bytes *table, struct bytes file, struct bytes *section)
{
	bool is_listed = table->size >= SECTION_SIZE;
	u64 offset = take_u64(table), size = take_u64(table);

	*section = bytes_at(file, offset, size);
	return is_listed && section->size == size;
}

static void take_events(struct perf_data *perf, struct bytes attrs, u64 size, struct bytes file)
{
	while (size > SECTION_SIZE && attrs.size >= size) {
		struct bytes attr = take_bytes(&attrs, size - SECTION_SIZE), ids;

		take_section(&attrs, file, &ids);
		perf_add_event(perf, attr, ids);
	}
}

static int take_features(struct perf_data *perf, struct bytes present, struct bytes table,
			 struct bytes file)
{
	for (unsigned int feature = 0; feature < NR_FEATURES; feature++) {
		struct bytes section;

		if (!(present.data[feature / 8] & BIT(feature % 8)))
			continue;
		if (!take_section(&table, file, &section))
			cut_short(perf, "lacks its end, which may have held its build IDs");
		if (take_feature(perf, feature, section) < 0)
			return FAILED;
	}
	return 0;
}

int perf_walk(struct perf_data *perf, struct bytes file)
{
	struct bytes header = bytes_at(file, strlen(PERF_MAGIC), file.size), attrs, data;
	u64 header_size = take_u64(&header), attr_size, start, size;

	if (header_size == PIPE_HEADER_SIZE)
		return walk_data(perf, header, file);
	if (file.size < FILE_HEADER_SIZE)
		return fail("%s ends inside its header, so it holds nothing; copy it again",
			    perf->name);

	attr_size = take_u64(&header);
	take_section(&header, file, &attrs);
	take_events(perf, attrs, attr_size, file);
	start = take_u64(&header);
	size = take_u64(&header);
	take_bytes(&header, SECTION_SIZE);
	/* The recorder fills the size in when it ends. */
	data = bytes_at(file, start, size ?: file.size);
	if (!size)
		cut_short(perf, "was never finished, so it has no build IDs");
	else if (data.size < size)
		cut_short(perf,
			  format("has %zu of the %llu bytes of its records", data.size, size));

	/* Features come first, since they may have the processes that were there at the start. */
	if (size && data.size == size &&
	    take_features(perf, header, bytes_at(file, start + size, file.size), file))
		return FAILED;
	/* Those were compressed apart. */
	perf->unpacker = NULL;
	return walk_data(perf, data, file);
}
