// SPDX-License-Identifier: GPL-2.0
/* Trace bytes to events, by libopencsd. */
#include "opencsd.h"

#define TRACE_ON_PACKET 0x04

static int ignore(struct consumer *self, const struct event *event)
{
	return 0;
}

static struct emitter *emitter_at(struct opencsd *opencsd, u64 offset)
{
	static struct consumer nobody = { .take = ignore };

	opencsd->emitter.consumer = offset < opencsd->from ? &nobody : opencsd->consumer;
	opencsd->emitter.audit = offset < opencsd->from ? NULL : opencsd->audit;
	return &opencsd->emitter;
}

static void release_held(struct opencsd *opencsd)
{
	const ocsd_generic_trace_elem *held = etm3_release(&opencsd->etm3, opencsd->space);
	u64 offset = opencsd->etm3.held_offset;

	if (held)
		translate_element(emitter_at(opencsd, offset), offset, held);
}

static uint32_t read_code(const void *data, const ocsd_vaddr_t address,
			  const ocsd_mem_space_acc_t space, const uint32_t wanted, uint8_t *buffer)
{
	struct bytes bytes = space_code_at(((const struct opencsd *)data)->space, address);
	size_t size = min_t(size_t, bytes.size, wanted);

	if (size)
		memcpy(buffer, bytes.data, size);
	return size;
}

static ocsd_err_t add_reader(struct opencsd *opencsd)
{
	return ocsd_dt_add_callback_mem_acc(opencsd->tree.handle, 0, ~0ULL, OCSD_MEM_SPACE_ANY,
					    read_code, opencsd);
}

/* It reads code before it reports a gap, and empties its cache only for a context. */
static void change_space(struct opencsd *opencsd, const struct space *space)
{
	if (space == opencsd->space || !opencsd->emitter.capture->history.processes.count)
		return;
	opencsd->space = space;
	ocsd_dt_remove_mem_acc(opencsd->tree.handle, 0, OCSD_MEM_SPACE_ANY);
	add_reader(opencsd);
}

static ocsd_datapath_resp_t take_element(const void *data, const ocsd_trc_index_t index,
					 const uint8_t id, const ocsd_generic_trace_elem *element)
{
	struct opencsd *opencsd = (struct opencsd *)data;
	u64 offset = tree_offset_of(&opencsd->tree, index);
	bool is_context = element->elem_type == OCSD_GEN_TRC_ELEM_PE_CONTEXT;

	release_held(opencsd);
	if (opencsd->tree.packets == OCSD_PROTOCOL_ETMV3)
		element = etm3_take(&opencsd->etm3, offset, element);
	if (element)
		translate_element(emitter_at(opencsd, offset), offset, element);
	if (opencsd->tree.packets != OCSD_PROTOCOL_ETMV4I)
		change_space(opencsd, opencsd->emitter.event.context.space);
	else if (is_context)
		opencsd->space = opencsd->emitter.event.context.space;
	return opencsd->emitter.ret ? OCSD_RESP_FATAL_SYS_ERR : OCSD_RESP_CONT;
}

/* Sees each ETMv4 or ETE packet just before the decoder does. */
static void watch_packet(const void *data, const ocsd_datapath_op_t operation,
			 const ocsd_trc_index_t index, const void *packet, const uint32_t size,
			 const uint8_t *bytes)
{
	struct opencsd *opencsd = (struct opencsd *)data;
	u64 offset = tree_offset_of(&opencsd->tree, index);
	bool ends_exception = opencsd->guard.awaits_address;
	ocsd_etmv4_i_pkt_type type;

	if (operation == OCSD_OP_RESET)
		guard_reset(&opencsd->guard);
	if (operation != OCSD_OP_DATA)
		return;
	type = ((const ocsd_etmv4_i_pkt *)packet)->type;
	check_known_packet_faults(emitter_at(opencsd, offset), &opencsd->guard.caps, packet, bytes);
	if (!guard_admits(&opencsd->guard, packet)) {
		emit(emitter_at(opencsd, offset), EVENT_BAD_PACKET, 0, 0);
		tree_signal(&opencsd->tree, OCSD_OP_RESET);
		type = ETM4_PKT_I_NOTSYNC;
	}
	if (opencsd->emitter.lookahead && (type == ETM4_PKT_I_TRACE_ON || opencsd->took_exception))
		change_space(opencsd, emitter_foresee_space(&opencsd->emitter, offset));
	opencsd->took_exception = ends_exception;
}

static void watch_etm3_packet(const void *data, const ocsd_datapath_op_t operation,
			      const ocsd_trc_index_t index, const void *packet, const uint32_t size,
			      const uint8_t *bytes)
{
	struct opencsd *opencsd = (struct opencsd *)data;

	if (operation == OCSD_OP_DATA)
		etm3_watch(&opencsd->etm3, tree_offset_of(&opencsd->tree, index), packet);
}

static void flatten(const struct space *space, struct space *flat)
{
	if (space->below)
		flatten(space->below, flat);
	list_for_each(mapping, &space->mappings)
		space_add(flat, mapping);
}

/* libopencsd is quicker with buffers, but has one address space, and wants whole halfwords. */
static ocsd_err_t add_code(struct opencsd *opencsd)
{
	const struct capture *capture = opencsd->emitter.capture;
	dcd_tree_handle_t handle = opencsd->tree.handle;
	ocsd_err_t error = OCSD_OK;

	if (capture->history.processes.count || !opencsd->flat.mappings.count)
		return add_reader(opencsd);

	list_for_each(mapping, &opencsd->flat.mappings) {
		size_t skip = mapping->address % 2;
		u32 size = min_t(size_t, mapping->bytes.size - skip, ~0U) & ~1U;

		if (size && !error)
			error = ocsd_dt_add_buffer_mem_acc(handle, mapping->address + skip,
							   OCSD_MEM_SPACE_ANY,
							   mapping->bytes.data + skip, size);
	}
	return error;
}

static ocsd_err_t attach(void *data)
{
	struct opencsd *opencsd = data;
	const struct trace_source *source = opencsd->emitter.event.context.source;
	const struct tree *tree = &opencsd->tree;
	ocsd_err_t error = ocsd_dt_set_gen_elem_outfn(tree->handle, take_element, opencsd);

	if (!error && family_of(source)->has_etm4_packets)
		error = ocsd_dt_attach_packet_callback(tree->handle, tree->channel,
						       OCSD_C_API_CB_PKT_MON, watch_packet,
						       opencsd);
	if (!error && tree->packets == OCSD_PROTOCOL_ETMV3)
		error = ocsd_dt_attach_packet_callback(tree->handle, tree->channel,
						       OCSD_C_API_CB_PKT_MON, watch_etm3_packet,
						       opencsd);
	return error ?: add_code(opencsd);
}

int opencsd_init(struct opencsd *opencsd, const struct emitter *emitter, u64 from)
{
	const struct trace_source *source = emitter->event.context.source;
	/* If 1.3.3 recovers from damage by itself, it goes on to use what it has freed. */
	int flags = OCSD_CREATE_FLG_FULL_DECODER |
		    (family_of(source)->has_etm4_packets ? OCSD_OPFLG_PKTDEC_HALT_BAD_PKTS : 0);

	*opencsd = (struct opencsd){ .emitter = *emitter,
				     .from = from,
				     .consumer = emitter->consumer,
				     .audit = emitter->audit,
				     .space = emitter->event.context.space,
				     .guard.caps = packet_caps_of(source) };
	flatten(&emitter->capture->shared, &opencsd->flat);
	return tree_create(&opencsd->tree, source, flags, attach, opencsd);
}

/* It reports an overflow or a bad packet only at the next packet, so it gets a harmless one. */
static void finish(struct opencsd *opencsd, u64 offset)
{
	u8 trace_on = TRACE_ON_PACKET;
	size_t done = 0;

	tree_signal(&opencsd->tree, OCSD_OP_EOT);
	if (family_of(opencsd->emitter.event.context.source)->has_etm4_packets)
		tree_feed(&opencsd->tree,
			  &(struct piece){
				  .data = &trace_on, .size = 1, .reach = 1, .offset = offset },
			  &done);
	tree_signal(&opencsd->tree, OCSD_OP_RESET);
	release_held(opencsd);
}

int opencsd_decode(struct opencsd *opencsd, const struct piece *piece)
{
	if (piece->begins_fragment || piece->follows_barrier)
		release_held(opencsd);
	emitter_enter(emitter_at(opencsd, piece->offset), piece);
	if (piece->begins_fragment)
		change_space(opencsd, opencsd->emitter.event.context.space);
	for (size_t done = 0; done < piece->size && !opencsd->emitter.ret;) {
		if (!tree_feed(&opencsd->tree, piece, &done)) {
			release_held(opencsd);
			emit(emitter_at(opencsd, piece->offset + done - 1), EVENT_BAD_PACKET, 0, 0);
		}
	}
	if (piece->is_last)
		finish(opencsd, piece->offset + piece->size - 1);
	return opencsd->emitter.ret;
}
