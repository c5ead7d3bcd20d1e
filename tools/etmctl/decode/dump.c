// SPDX-License-Identifier: GPL-2.0
/* Makes a capture of a sink's bare contents, by working out what nobody wrote down. */
#include "config/compile.h"
#include "event.h"
#include "packet.h"

#define PIECE_SIZE (16 * 1024UL)
/* Enough to show whether the return stack was on. */
#define TRIAL_SIZE (1024 * 1024UL)

/* Packets announce these themselves, so it does no harm to expect them. */
#define ASSUMED_CONFIG (CONFIGR_CID | CONFIGR_VMID | CONFIGR_TS)

static bool has_sync(const struct trace_buffer *buffer, unsigned int id, struct stream *stream)
{
	u8 room[PIECE_ROOM(PIECE_SIZE)];
	struct piece piece = { room };

	stream_open(stream, buffer, id);
	while (stream_read(stream, &piece, PIECE_SIZE))
		if (find_sync(&piece, piece.data))
			return true;
	return false;
}

static void add_source(struct capture *capture, struct trace_buffer *buffer, unsigned int id,
		       const struct etmx_caps *caps)
{
	struct trace_source source = { buffer->name, PROTOCOL_ETM4, "ARM-AA64", .buffer = buffer };

	list_append(&source.registers, (struct named_value){ "TRCCONFIGR", ASSUMED_CONFIG });
	list_append(&source.registers, (struct named_value){ "TRCTRACEIDR", id });
	for (unsigned int i = 0; i < 3; i++)
		list_append(&source.registers,
			    (struct named_value){ format("TRCIDR%u", i), caps->idr[i] });
	list_append(&capture->sources, source);
}

/* Damage makes up IDs, but seldom a sync point under one. */
static void find_sources(struct capture *capture, struct trace_buffer *buffer,
			 const struct etmx_caps *caps)
{
	struct stream all, one;

	/* No frame has this ID, so the whole buffer is read. */
	has_sync(buffer, NR_TRACE_IDS, &all);
	for (unsigned int id = FIRST_SOURCE_ID; id <= LAST_SOURCE_ID; id++)
		if (all.bytes_by_id[id] && has_sync(buffer, id, &one))
			add_source(capture, buffer, id, caps);
}

static int ignore(struct consumer *self, const struct event *event)
{
	return 0;
}

static int count_instructions(const struct capture *capture, struct trace_source source, u64 *count)
{
	struct trace_buffer start = *source.buffer;
	struct decode_job job = { capture, .jobs = 1 };
	struct consumer consumer = { ignore };
	int ret;

	start.bytes.size = min_t(size_t, start.bytes.size, TRIAL_SIZE);
	source.buffer = &start;
	list_append(&job.sources, (struct census){ &source });
	ret = decode(&job, &consumer);
	*count = job.sources.at[0].instructions;
	return ret;
}

/*
 * No packet announces the return stack. A decoder that does not expect it loses
 * the path at each return, and one that wrongly does finds the stack empty.
 */
static int guess_return_stack(const struct capture *capture, struct trace_source *source)
{
	u64 *config = &source->registers.at[0].value;
	u64 without, with;

	if (count_instructions(capture, *source, &without))
		return FAILED;
	*config |= CONFIGR_RS;
	if (count_instructions(capture, *source, &with))
		return FAILED;
	if (with <= without)
		*config &= ~CONFIGR_RS;
	return 0;
}

int dump_read(const char *path, const char *core, const struct strings *images,
	      struct capture *capture)
{
	struct trace_buffer *buffer = alloc(sizeof(*buffer));
	struct etmx_caps caps;
	int ret;

	*capture = (struct capture){};
	*buffer = (struct trace_buffer){ basename(path), .framed = true };
	ret = core_caps(core, &caps) ?: map_file(path, &buffer->bytes);
	list_for_each(image, images)
		ret = ret ?: space_add_image(&capture->shared, *image);
	if (ret)
		return ret;

	find_sources(capture, buffer, &caps);
	if (!capture->sources.count)
		return fail(
			"%s has no sync point under any trace ID; it must be the binary formatter frames of an ETB, ETF or ETR",
			path);
	capture_assemble(capture);
	list_for_each(source, &capture->sources)
		ret = ret ?: guess_return_stack(capture, source);
	return ret;
}
