// SPDX-License-Identifier: GPL-2.0
/* A second reader of a PTM's or an ETMv3's packets, ahead of the decoder. */
#include "opencsd.h"

#define PIECE_SIZE 512

struct reader {
	struct lookahead lookahead;
	const struct trace_source *source;
	struct tree tree;
	struct stream stream;
	u8 room[PIECE_ROOM(PIECE_SIZE)];
	/* Those of the latest piece. None is shorter than two bytes. */
	struct {
		u64 offset;
		u64 value;
		u64 last_gap;
	} stamps[PIECE_SIZE];
	size_t count;
	size_t next;
	u64 last_gap;
};

static bool is_gap(bool is_ptm, const void *packet)
{
	const ocsd_etmv3_pkt *etm = packet;
	const ocsd_ptm_pkt *ptm = packet;

	if (is_ptm)
		return ptm->type == PTM_PKT_I_SYNC && ptm->i_sync_reason != iSync_Periodic;
	return (etm->type == ETM3_PKT_I_SYNC || etm->type == ETM3_PKT_I_SYNC_CYCLE) &&
	       etm->isync_info.reason != iSync_Periodic;
}

static void take_packet(const void *data, const ocsd_datapath_op_t operation,
			const ocsd_trc_index_t index, const void *packet, const uint32_t size,
			const uint8_t *bytes)
{
	struct reader *reader = (struct reader *)data;
	bool is_ptm = reader->tree.packets == OCSD_PROTOCOL_PTM;
	const ocsd_etmv3_pkt *etm = packet;
	const ocsd_ptm_pkt *ptm = packet;

	if (operation != OCSD_OP_DATA)
		return;
	if (is_gap(is_ptm, packet))
		reader->last_gap = tree_offset_of(&reader->tree, index);
	if (reader->count == ARRAY_SIZE(reader->stamps) ||
	    (is_ptm ? ptm->type != PTM_PKT_TIMESTAMP : etm->type != ETM3_PKT_TIMESTAMP))
		return;
	reader->stamps[reader->count].offset = tree_offset_of(&reader->tree, index);
	reader->stamps[reader->count].last_gap = reader->last_gap;
	reader->stamps[reader->count++].value = is_ptm ? ptm->timestamp : etm->timestamp;
}

/* Returns false at the end. */
static bool read_piece(struct reader *reader)
{
	struct piece piece = { .data = reader->room };

	reader->count = 0;
	reader->next = 0;
	if (!stream_read(&reader->stream, &piece, PIECE_SIZE))
		return false;
	for (size_t done = 0; done < piece.size;)
		tree_feed(&reader->tree, &piece, &done);
	if (piece.is_last) {
		tree_signal(&reader->tree, OCSD_OP_EOT);
		tree_signal(&reader->tree, OCSD_OP_RESET);
	}
	return true;
}

static bool next_timestamp(struct lookahead *self, u64 offset, u64 *timestamp)
{
	struct reader *reader = (struct reader *)self;

	do {
		for (; reader->next < reader->count; reader->next++) {
			if (reader->stamps[reader->next].offset < offset)
				continue;
			*timestamp = timestamp_value(reader->source,
						     reader->stamps[reader->next].value);
			self->last_gap = reader->stamps[reader->next].last_gap;
			return true;
		}
	} while (read_piece(reader));
	return false;
}

static ocsd_err_t attach(void *data)
{
	const struct reader *reader = data;

	return ocsd_dt_attach_packet_callback(reader->tree.handle, reader->tree.channel,
					      OCSD_C_API_CB_PKT_MON, take_packet, reader);
}

static void destroy(void *tree)
{
	tree_destroy(tree);
}

struct lookahead *etm3_lookahead_create(const struct trace_source *source)
{
	struct reader *reader = alloc(sizeof(*reader));

	reader->lookahead.next_timestamp = next_timestamp;
	reader->source = source;
	stream_open_source(&reader->stream, source);
	cleanup_add(destroy, &reader->tree);
	if (tree_create(&reader->tree, source, OCSD_CREATE_FLG_PACKET_PROC, attach, reader))
		return NULL;
	return &reader->lookahead;
}
