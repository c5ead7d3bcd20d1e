// SPDX-License-Identifier: GPL-2.0
/* Makes up captures in memory, and digests their events. */
#include "fake.h"

struct program *fake_program(u64 address, const u32 *code, size_t count)
{
	struct code segments = {};

	list_append(&segments.segments,
		    (struct segment){
			    .address = address,
			    .bytes = { .data = (const u8 *)code, .size = count * sizeof(*code) } });
	return program_of_code("fake", &segments);
}

void fake_exec(struct capture *capture, u64 time, u32 tid, struct program *program)
{
	list_append(&capture->history.entries,
		    (struct history_entry){
			    .kind = HISTORY_EXEC, .time = time, .pid = tid, .tid = tid });
	list_append(&capture->history.entries, (struct history_entry){ .kind = HISTORY_MAP,
								       .time = time,
								       .pid = tid,
								       .tid = tid,
								       .program = program });
}

struct trace_buffer *fake_buffer(struct bytes bytes, bool framed)
{
	struct trace_buffer *buffer = alloc(sizeof(*buffer));

	*buffer = (struct trace_buffer){ .name = "sink", .bytes = bytes, .framed = framed };
	return buffer;
}

struct trace_source *fake_source(struct capture *capture, enum protocol protocol, u64 config,
				 struct trace_buffer *buffer)
{
	unsigned int cpu = capture->sources.count;
	const struct named_value registers[] = {
		{ "TRCCONFIGR", config },
		{ "TRCTRACEIDR", FIRST_ID + cpu },
		{ "TRCIDR0", 0x28000ea1 },
		{ "TRCIDR1", protocol == PROTOCOL_ETE ? 0x4100fff0 : 0x4100f420 },
		/* Both IDs have 32 bits. On ETE, WFI is a waypoint. */
		{ "TRCIDR2", protocol == PROTOCOL_ETE ? 0xc0001088 : 0x20001088 },
	};
	struct trace_source *source = list_add(&capture->sources);

	*source = (struct trace_source){
		.name = "etm",
		.protocol = protocol,
		.core_type = "ARM-AA64",
		.buffer = buffer,
		.has_cpu = true,
		.cpu = cpu,
	};
	for (size_t i = 0; i < ARRAY_SIZE(registers); i++)
		list_append(&source->registers, registers[i]);
	return source;
}

struct decode_job *job_for(struct capture *capture)
{
	struct decode_job *job = alloc(sizeof(*job));

	capture_assemble(capture);
	job->capture = capture;
	list_for_each(source, &capture->sources)
		list_append(&job->sources, (struct source_stats){ .source = source });
	return job;
}

static u64 mixed(u64 digest, u64 value)
{
	digest = (digest ^ value) * 0x9e3779b97f4a7c15;
	return digest ^ digest >> 32;
}

void digest_range(u64 *digest, u64 start, u64 end, enum ending ending)
{
	*digest = mixed(mixed(*digest, start), end << 3 | ending);
}

static int take(struct consumer *self, const struct event *event)
{
	const struct context *context = &event->context;
	const u64 fields[] = {
		event->type | event->ending << 8 | context->level << 16 | context->is_a64 << 24 |
			context->has_thread << 25 | context->has_vmid << 26,
		event->start,
		event->end,
		event->value,
		event->time,
		(u64)context->thread << 32 | context->vmid,
		(size_t)context->space,
		(size_t)context->task,
	};
	struct digest *digest = (struct digest *)self;

	for (size_t i = 0; i < ARRAY_SIZE(fields); i++)
		digest->of_all = mixed(digest->of_all, fields[i]);
	if (event->type == EVENT_RANGE)
		digest_range(&digest->of_ranges, event->start, event->end, event->ending);
	digest->count++;
	return 0;
}

void digest_init(struct digest *digest)
{
	*digest = (struct digest){ .consumer = { .take = take } };
}

struct digest digest_of(struct decode_job *job, const struct decoder_ops *decoder,
			unsigned int jobs)
{
	struct digest digest;

	digest_init(&digest);
	job->decoder = decoder;
	job->jobs = jobs;
	if (decode(job, &digest.consumer))
		fail_case("%s", error_text());
	return digest;
}

void save_bytes(const char *path, struct bytes bytes)
{
	FILE *file = fopen(path, "we");

	if (!file || (bytes.size && !fwrite(bytes.data, bytes.size, 1, file)) || fclose(file))
		fail_case("cannot write %s: %m", path);
}

const char *save_code(const struct code *code)
{
	struct strings options = {};

	list_for_each(segment, &code->segments) {
		const char *name = format("code%zu", options.count);

		save_bytes(name, segment->bytes);
		list_append(&options, format("--image %s@0x%llx", name, segment->address));
	}
	return join(&options, " ", " ");
}
