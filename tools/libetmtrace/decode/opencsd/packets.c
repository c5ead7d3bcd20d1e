// SPDX-License-Identifier: GPL-2.0
/* Lists packets, with libopencsd's packet processor alone. */
#include "decode/packets.h"
#include "opencsd.h"
#include "decode/stages.h"

#define PIECE_SIZE 4096

struct listing {
	struct tree tree;
	const struct trace_source *source;
	const struct numbers *threads;
	struct packet_listener *listener;
	int ret;
	bool thread_is_vmid;
	bool is_unwanted;
	struct packet_caps caps;
	bool met_instrumentation;
};

static void follow_thread(struct listing *listing, const ocsd_etmv4_i_pkt *packet)
{
	const etmv4_context_t *context = &packet->context;

	if (context->updated && (listing->thread_is_vmid ? context->updated_v : context->updated_c))
		listing->is_unwanted = !numbers_have(listing->threads, listing->thread_is_vmid ?
									       context->VMID :
									       context->ctxtID);
}

static void pass(struct listing *listing, const struct listed_packet *packet)
{
	listing->ret = listing->ret ?: listing->listener->take(listing->listener, packet);
}

static void pass_remark(struct listing *listing, u64 offset, const char *text)
{
	pass(listing, &(struct listed_packet){ .offset = offset, .is_remark = true, .text = text });
}

static void take_packet(const void *data, const ocsd_datapath_op_t operation,
			const ocsd_trc_index_t index, const void *packet, const uint32_t size,
			const uint8_t *bytes)
{
	struct listing *listing = (struct listing *)data;
	char text[512] = "";

	if (operation != OCSD_OP_DATA)
		return;
	if (listing->source->protocol == PROTOCOL_ETE)
		listing->met_instrumentation |= is_unknown_instrumentation(&listing->caps, packet,
									   bytes);
	if (listing->threads->count && family_of(listing->source)->has_etm4_packets)
		follow_thread(listing, packet);
	if (listing->is_unwanted)
		return;

	ocsd_pkt_str(listing->tree.packets, packet, text, sizeof(text));
	pass(listing, &(struct listed_packet){ .offset = tree_offset_of(&listing->tree, index),
					       .bytes = { .data = bytes, .size = size },
					       .text = text });
}

static ocsd_err_t attach(void *data)
{
	const struct listing *listing = data;

	return ocsd_dt_attach_packet_callback(listing->tree.handle, listing->tree.channel,
					      OCSD_C_API_CB_PKT_MON, take_packet, listing);
}

static void list_piece(struct listing *listing, const struct piece *piece)
{
	if (piece->follows_barrier)
		pass_remark(listing, piece->offset, "barrier: trace was lost");
	if (piece->begins_fragment && piece->fragment->thread && listing->threads->count)
		listing->is_unwanted = !numbers_have(listing->threads, piece->fragment->thread);
	if (piece->begins_fragment && piece->offset && !listing->is_unwanted)
		pass_remark(listing, piece->offset, "next fragment");
	for (size_t done = 0; done < piece->size;)
		if (!tree_feed(&listing->tree, piece, &done))
			pass_remark(listing, piece->offset + done - 1, "bad packet");
	if (piece->is_last) {
		tree_signal(&listing->tree, OCSD_OP_EOT);
		tree_signal(&listing->tree, OCSD_OP_RESET);
	}
}

static int list_source(struct decode_job *job, struct source_stats *stats,
		       struct packet_listener *listener)
{
	const struct trace_source *source = stats->source;
	struct listing listing = { .source = source,
				   .threads = &job->threads,
				   .listener = listener,
				   .thread_is_vmid = source_thread_is_vmid(source),
				   .caps = packet_caps_of(source) };
	struct tree *tree = &listing.tree;
	u8 room[PIECE_ROOM(PIECE_SIZE)];
	struct piece piece = { .data = room };
	struct stream stream;

	if (tree_create(tree, source, OCSD_CREATE_FLG_PACKET_PROC, attach, &listing))
		return FAILED;

	listener->begin_source(listener, source);
	stream_open(&stream, source->buffer, source_trace_id(source));
	while (!listing.ret && stream_read(&stream, &piece, PIECE_SIZE))
		list_piece(&listing, &piece);
	stats_count_bytes(stats, job->capture, &stream);
	tree_destroy(tree);
	if (listing.met_instrumentation)
		list_append(
			&job->findings,
			format("%s: libopencsd %s lists an instrumentation packet as reserved, and what follows it wrongly; --format events shows it",
			       source_title(source), ocsd_get_version_str()));
	return listing.ret;
}

int list_packets(struct decode_job *job, struct packet_listener *listener)
{
	list_for_each(stats, &job->sources)
		if (list_source(job, stats, listener))
			return FAILED;
	return 0;
}
