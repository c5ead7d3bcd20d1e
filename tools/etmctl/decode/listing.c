// SPDX-License-Identifier: GPL-2.0
/* A line for each packet, in libopencsd's words. It needs no code. */
#include "opencsd.h"
#include "stages.h"

#define PIECE_SIZE 4096
/* Wide enough for the bytes of most packets. */
#define BYTES_WIDTH 18

struct listing {
	struct tree tree;
	const struct trace_source *source;
	const struct numbers *threads;
	FILE *out;
	bool thread_is_vmid;
	bool is_unwanted;
};

static void follow_thread(struct listing *listing, const ocsd_etmv4_i_pkt *packet)
{
	const etmv4_context_t *context = &packet->context;

	if (context->updated && (listing->thread_is_vmid ? context->updated_v : context->updated_c))
		listing->is_unwanted = !numbers_have(listing->threads, listing->thread_is_vmid ?
									       context->VMID :
									       context->ctxtID);
}

static void print_packet(const void *data, const ocsd_datapath_op_t operation,
			 const ocsd_trc_index_t index, const void *packet, const uint32_t size,
			 const uint8_t *bytes)
{
	static const ocsd_trace_protocol_t protocols[] = { [PROTOCOL_ETM4] = OCSD_PROTOCOL_ETMV4I,
							   [PROTOCOL_ETE] = OCSD_PROTOCOL_ETMV4I,
							   [PROTOCOL_ETM3] = OCSD_PROTOCOL_ETMV3,
							   [PROTOCOL_PTM] = OCSD_PROTOCOL_PTM };
	struct listing *listing = (struct listing *)data;
	char words[512] = "";

	if (operation != OCSD_OP_DATA)
		return;
	if (listing->threads->count && listing->source->protocol < PROTOCOL_ETM3)
		follow_thread(listing, packet);
	if (listing->is_unwanted)
		return;

	ocsd_pkt_str(protocols[listing->source->protocol], packet, words, sizeof(words));
	fprintf(listing->out, "%10llu ", tree_offset_of(&listing->tree, index));
	for (u32 i = 0; i < size; i++)
		fprintf(listing->out, " %02x", bytes[i]);
	fprintf(listing->out, "%*s  %s\n", max_t(int, BYTES_WIDTH - 3 * (s64)size, 0), "", words);
}

static void list_piece(struct listing *listing, const struct piece *piece)
{
	if (piece->follows_barrier)
		fprintf(listing->out, "%10llu  [barrier: trace was lost]\n", piece->offset);
	for (size_t done = 0; done < piece->size;)
		if (!tree_feed(&listing->tree, piece, &done))
			fprintf(listing->out, "%10llu  [bad packet]\n", piece->offset + done - 1);
	if (piece->is_last) {
		tree_signal(&listing->tree, OCSD_OP_EOT);
		tree_signal(&listing->tree, OCSD_OP_RESET);
	}
}

static int list_source(const struct decode_job *job, struct census *census, FILE *out)
{
	const struct trace_source *source = census->source;
	struct listing listing = { .source = source,
				   .threads = &job->threads,
				   .out = out,
				   .thread_is_vmid = source_thread_is_vmid(source) };
	struct tree *tree = &listing.tree;
	u8 room[PIECE_ROOM(PIECE_SIZE)];
	struct piece piece = { room };
	struct stream stream;

	if (tree_create(tree, source, OCSD_CREATE_FLG_PACKET_PROC) ||
	    tree_check(tree, source,
		       ocsd_dt_attach_packet_callback(tree->handle, tree->channel,
						      OCSD_C_API_CB_PKT_MON, print_packet,
						      &listing)))
		return FAILED;

	fprintf(out, "%s:\n", source_title(source));
	stream_open(&stream, source->buffer, source_trace_id(source));
	while (!ferror(out) && stream_read(&stream, &piece, PIECE_SIZE))
		list_piece(&listing, &piece);
	census_count_bytes(census, job->capture, &stream);
	tree_destroy(tree);
	return ferror(out) ? fail("cannot write the output: %m") : 0;
}

int list_packets(struct decode_job *job, FILE *out)
{
	list_for_each(census, &job->sources)
		if (list_source(job, census, out))
			return FAILED;
	return 0;
}
