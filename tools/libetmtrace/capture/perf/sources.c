// SPDX-License-Identifier: GPL-2.0
/*
 * Puts the fragments together again by the sink that they came from. Whichever CPU stops last
 * empties a shared sink into its own ring, so a ring says little about whose trace it holds.
 */
#include "perf.h"

struct sink {
	struct trace_buffer buffer;
	/* The kernel's number for one with frames; the CPU of a TRBE. */
	u32 number;
	/* The trace IDs that its frames name. */
	bool has_id[128];
};

struct sinks {
	struct sink **at;
	size_t count;
};

static struct sink *find_sink(const struct sinks *sinks, bool is_framed, u32 number)
{
	list_for_each(sink, sinks)
		if ((*sink)->buffer.framed == is_framed && (*sink)->number == number)
			return *sink;
	return NULL;
}

static struct sink *sink_for(const struct perf_data *perf, struct sinks *sinks,
			     const struct aux_fragment *from)
{
	const struct perf_unit *unit = perf_unit_of(perf, from->cpu);
	u32 number = from->is_framed ? 0 : UNNAMED;
	struct sink *sink;

	if (unit)
		number = from->is_framed ? unit->sink : from->cpu;
	sink = find_sink(sinks, from->is_framed, number);
	if (sink)
		return sink;

	sink = alloc(sizeof(*sink));
	sink->number = number;
	sink->buffer.framed = from->is_framed;
	if (from->is_framed)
		sink->buffer.name = format("sink%zu", sinks->count);
	else
		sink->buffer.name = unit ? format("trbe%u", number) : "trbe";
	list_append(sinks, sink);
	return sink;
}

static void note_ids(struct sink *sink, struct bytes frames)
{
	const u64 id_bits = 0x0001000100010001ULL;

	for (size_t at = 0; at + sizeof(u64) <= frames.size; at += sizeof(u64)) {
		u64 slots;

		memcpy(&slots, frames.data + at, sizeof(slots));
		for (u64 ids = le64toh(slots) & id_bits; ids; ids &= ids - 1)
			sink->has_id[frames.data[at + __ffs64(ids) / 8] >> 1] = true;
	}
}

static void add_source(struct capture *capture, struct trace_source source, unsigned int trace_id,
		       struct sink *sink)
{
	const struct trace_source like = source;

	source.registers = (typeof(source.registers)){};
	list_for_each(reg, &like.registers)
		source_add_register(&source, reg->name, reg->value);
	source_add_register(&source, family_of(&source)->trace_id_register, trace_id);
	source.buffer = &sink->buffer;
	list_append(&capture->sources, source);
}

/* Where the kernel announces IDs, a unit that got none did not trace, and another may have its. */
static bool has_announced_ids(const struct perf_data *perf)
{
	list_for_each(unit, &perf->units)
		if (unit->has_announced_id)
			return true;
	return false;
}

/* An older perf does not ask for the CPU when it follows a thread, and a TRBE has no IDs. */
static void add_unknown_cpu(const struct perf_data *perf, struct sink *sink)
{
	const struct perf_unit *first = perf->units.at;
	struct trace_source source = first->source;

	source.name = "ete";
	source.has_cpu = false;
	list_for_each(unit, &perf->units)
		source.cpu = max_t(unsigned int, source.cpu, unit->source.cpu + 1);
	add_source(perf->capture, source, first->trace_id, sink);
}

void perf_add_sources(struct perf_data *perf, const struct aux_fragments *fragments)
{
	bool needs_announcement = has_announced_ids(perf);
	struct sinks sinks = {};
	struct sink *sink;

	list_for_each(each, fragments) {
		sink = sink_for(perf, &sinks, each);
		buffer_add_fragment(&sink->buffer, each->fragment);
		if (each->is_framed)
			note_ids(sink, each->fragment.bytes);
	}
	list_for_each(unit, &perf->units) {
		sink = find_sink(&sinks, false, unit->source.cpu);
		if (!sink && (unit->has_announced_id || !needs_announcement))
			sink = find_sink(&sinks, true, unit->sink);
		if (sink && (!sink->buffer.framed || sink->has_id[unit->trace_id]))
			add_source(perf->capture, unit->source, unit->trace_id, sink);
	}
	sink = find_sink(&sinks, false, UNNAMED);
	if (sink)
		add_unknown_cpu(perf, sink);
}
