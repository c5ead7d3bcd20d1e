// SPDX-License-Identifier: GPL-2.0
/* A line for each packet: its offset, its bytes and its meaning. */
#include "decode/packets.h"
#include "output.h"

#define OFFSET_WIDTH 10
/* Wide enough for the bytes of most packets. */
#define BYTES_WIDTH 18

struct packets {
	struct packet_listener listener;
	struct writer *out;
};

static void begin_source(struct packet_listener *self, const struct trace_source *source)
{
	write_format(((struct packets *)self)->out, "%s:\n", source_title(source));
}

static void write_packet_bytes(struct writer *out, struct bytes bytes)
{
	for (size_t i = 0; i < bytes.size; i++) {
		write_text(out, bytes.data[i] < 0x10 ? " 0" : " ");
		write_hex(out, bytes.data[i]);
	}
	write_spaces(out, BYTES_WIDTH - min_t(size_t, 3 * bytes.size, BYTES_WIDTH));
}

static int take(struct packet_listener *self, const struct listed_packet *packet)
{
	struct writer *out = ((struct packets *)self)->out;

	write_padded(out, packet->offset, OFFSET_WIDTH, ' ');
	write_char(out, ' ');
	if (!packet->is_remark)
		write_packet_bytes(out, packet->bytes);
	write_text(out, packet->is_remark ? " [" : "  ");
	write_text(out, packet->text);
	write_text(out, packet->is_remark ? "]\n" : "\n");
	return write_result(out);
}

/* They are chosen by ETMv4's context packets. */
static void warn_if_unfiltered(struct output *output)
{
	list_for_each(stats, &output->job.sources)
		if (!family_of(stats->source)->has_etm4_packets ||
		    source_follows_switches(output->capture, stats->source))
			list_append(
				&output->losses,
				format("%s: its packets cannot be chosen by thread, so all are shown",
				       source_title(stats->source)));
}

static int write_all(struct output *output)
{
	struct packets packets = {
		.listener = { .begin_source = begin_source, .take = take },
		.out = &output->writer,
	};
	const char *reason;

	/* The other formats keep to the recorded command even when nobody asks. */
	if (output->selection.pid == ANY && output->selection.tid == ANY)
		output->job.threads.count = 0;
	if (list_packets(&output->job, &packets.listener))
		return FAILED;
	output->losses = all_losses(&output->job);
	if (output->job.threads.count)
		warn_if_unfiltered(output);
	reason = why_no_trace(&output->job);
	return reason ? fail("%s", reason) : 0;
}

const struct output_format packets_format = { .name = "packets", .write_all = write_all };
