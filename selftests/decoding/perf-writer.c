// SPDX-License-Identifier: GPL-2.0
/* The layouts of a perf.data's header, records and features. */
#include <zstd.h>

#include "fake.h"
#include "perf-writer.h"

#define SAMPLE_TYPE	(PERF_SAMPLE_TID | PERF_SAMPLE_TIME | PERF_SAMPLE_CPU)
#define PAIR(low, high) ((u64)(u32)(low) | (u64)(high) << 32)

#define send_words(writer, ...)                                    \
	send_raw(writer, (const u8 *)(const u64[]){ __VA_ARGS__ }, \
		 sizeof((const u64[]){ __VA_ARGS__ }))

static void send_all(struct writer *writer, struct bytes bytes)
{
	send_raw(writer, bytes.data, bytes.size);
}

static void send_text(struct writer *body, const char *text)
{
	send_raw(body, (const u8 *)text, strlen(text) + 1);
	while (body->bytes.count % sizeof(u64))
		send_bytes(body, 0);
}

static void send_record(struct writer *to, u32 type, u16 misc, struct writer *body)
{
	send_words(to, PAIR(type, misc | (body->bytes.count + sizeof(u64)) << 16));
	send_all(to, writer_bytes(body));
}

static void send_kernel_record(struct perf_writer *perf, u32 type, u16 misc, struct writer *body,
			       u32 cpu)
{
	perf->time += 1000;
	send_words(body, PAIR(PERF_TID, PERF_TID), perf->time, cpu);
	send_record(&perf->records, type, misc, body);
}

static void send_unit(struct writer *body, const struct trace_source *source, u32 cpu,
		      unsigned int version)
{
	bool is_v3 = !family_of(source)->has_etm4_packets,
	     is_ete = source->protocol == PROTOCOL_ETE;
	struct strings names = split(
		is_v3 ? "ETMCR ETMTRACEIDR ETMCCER ETMIDR" :
			"TRCCONFIGR TRCTRACEIDR TRCIDR0 TRCIDR1 TRCIDR2 TRCIDR8 TRCAUTHSTATUS",
		" ");

	if (is_ete)
		list_append(&names, "TRCDEVARCH");
	/* The source of timestamps, and one that a later perf may add. */
	for (int i = 0; version == 2 && !is_v3 && i < 2; i++)
		list_append(&names, "other");
	send_words(body, (is_v3 ? 0x30 : is_ete ? 0x50 : 0x40) * 0x0101010101010101ULL, cpu);
	if (version)
		send_words(body, names.count);
	list_for_each(name, &names)
		send_words(body, source_register(source, *name, 0));
}

void perf_send_units(struct perf_writer *perf, const struct capture *capture, unsigned int version)
{
	struct writer body = {};

	send_words(&body, 3, version, PAIR(capture->sources.count, 9), 0);
	list_for_each(source, &capture->sources)
		send_unit(&body, source, source - capture->sources.at, version);
	send_record(&perf->records, 70, 0, &body);
}

void perf_send_trace_id(struct perf_writer *perf, u32 cpu, u8 id, u32 sink)
{
	struct writer body = {};

	send_words(&body, id | (u64)sink << 8 | BIT_ULL(56));
	send_kernel_record(perf, 21, 0, &body, cpu);
}

void perf_send_map(struct perf_writer *perf, const char *path, u64 address, u64 size, u64 offset)
{
	bool is_kernel = starts_with(path, "[kernel");
	struct writer body = {};

	send_words(&body, is_kernel ? ~0U : PAIR(PERF_TID, PERF_TID), address, size, offset);
	send_text(&body, path);
	send_kernel_record(perf, PERF_RECORD_MMAP,
			   is_kernel ? PERF_RECORD_MISC_KERNEL : PERF_RECORD_MISC_USER, &body, 0);
}

void perf_list_build_id(struct perf_writer *perf, const char *path, const char *id)
{
	struct writer body = {};

	send_bytes(&body, 0xff, 0xff, 0xff, 0xff);
	for (; *id; id += 2)
		send_bytes(&body, strtoul(format("%.2s", id), NULL, 16));
	while (body.bytes.count < 28)
		send_bytes(&body, 0);
	send_text(&body, path);
	send_record(&perf->build_ids, 0, PERF_RECORD_MISC_USER, &body);
}

void perf_send_write(struct perf_writer *perf, u32 cpu, u64 offset, u64 size, u64 flags)
{
	struct writer body = {};

	send_words(&body, offset, size, flags);
	send_kernel_record(perf, PERF_RECORD_AUX, 0, &body, cpu);
}

static struct bytes packed(struct bytes bytes)
{
	size_t room = ZSTD_compressBound(bytes.size);
	u8 *data = alloc(room);

	return (struct bytes){ .data = data,
			       .size = ZSTD_compress(data, room, bytes.data, bytes.size, 1) };
}

void perf_send_copy(struct perf_writer *perf, u32 cpu, u64 offset, struct bytes bytes)
{
	struct writer body = {};
	const u8 zeros[sizeof(u64)] = {};
	size_t padding;

	bytes = perf->packs_trace ? packed(bytes) : bytes;
	padding = -bytes.size % sizeof(u64);
	send_words(&body, bytes.size + padding, offset, 0,
		   PAIR(0, perf->is_system_wide ? ~0U : PERF_TID), perf->is_per_thread ? ~0U : cpu);
	send_record(&perf->records, 71, 0, &body);
	send_all(&perf->records, bytes);
	send_raw(&perf->records, zeros, padding);
}

void perf_send_trace(struct perf_writer *perf, u32 cpu, struct bytes bytes, u64 flags)
{
	u64 *head = &perf->heads[perf->is_per_thread ? 0 : cpu];

	perf_send_write(perf, cpu, *head, bytes.size, flags);
	perf_send_copy(perf, cpu, *head, bytes);
	*head += bytes.size;
}

void perf_send_lost(struct perf_writer *perf, u64 count)
{
	struct writer body = {};

	send_words(&body, 1, count);
	send_kernel_record(perf, PERF_RECORD_LOST, 0, &body, 0);
}

void perf_send_long(struct perf_writer *perf, size_t size)
{
	send_words(&perf->records, PAIR(32773, size >> 16 | (size & 0xffff) << 16));
	send_raw(&perf->records, memset(alloc(size), 0xee, size), size - sizeof(u64));
}

void perf_pack(struct writer *records)
{
	struct bytes all = packed(writer_bytes(records));
	struct writer first = {}, second = {};

	*records = (struct writer){};
	send_raw(&first, all.data, all.size / 2);
	send_record(records, 81, 0, &first);
	send_raw(&second, all.data + all.size / 2, all.size - all.size / 2);
	send_record(records, 81, 0, &second);
}

void perf_save(struct perf_writer *perf, const char *path)
{
	const struct perf_event_attr attr = {
		.type = 9, .size = sizeof(attr), .sample_type = SAMPLE_TYPE, .sample_id_all = 1
	};
	const u64 attrs = 104, attr_size = sizeof(attr) + 16, data = attrs + attr_size;
	const u64 ids = data + perf->records.bytes.count + 32;
	struct writer file = {};

	send_raw(&file, (const u8 *)"PERFILE2", 8);
	send_words(&file, attrs, attr_size, attrs, attr_size, data, perf->records.bytes.count, 0,
		   0);
	send_words(&file, BIT(2), 0, BIT(134 - 128), 0);
	send_raw(&file, (const u8 *)&attr, sizeof(attr));
	send_words(&file, 0, 0);
	send_all(&file, writer_bytes(&perf->records));
	send_words(&file, ids, perf->build_ids.bytes.count, ids + perf->build_ids.bytes.count,
		   perf->first_maps.bytes.count);
	send_all(&file, writer_bytes(&perf->build_ids));
	send_all(&file, writer_bytes(&perf->first_maps));
	save_bytes(path, writer_bytes(&file));
}
