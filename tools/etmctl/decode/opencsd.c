// SPDX-License-Identifier: GPL-2.0
/* Trace bytes to events, by libopencsd. */
#include <opencsd/c_api/opencsd_c_api.h>

#include "event.h"

#define CHUNK_SIZE (1024 * 1024UL)

struct decoder {
	const struct capture *capture;
	struct consumer *consumer;
	struct context context;
	int ret;
};

static enum ending ending_of(const ocsd_generic_trace_elem *element)
{
	if (!element->last_instr_exec || (element->last_i_type != OCSD_INSTR_BR &&
					  element->last_i_type != OCSD_INSTR_BR_INDIRECT))
		return FALLS_THROUGH;

	switch (element->last_i_subtype) {
	case OCSD_S_INSTR_BR_LINK:
		return CALLS;
	case OCSD_S_INSTR_V8_RET:
	case OCSD_S_INSTR_V7_IMPLIED_RET:
		return RETURNS;
	case OCSD_S_INSTR_V8_ERET:
		return RETURNS_FROM_EXCEPTION;
	default:
		return JUMPS;
	}
}

static void update_context(struct context *context, const ocsd_pe_context *from)
{
	if (from->el_valid)
		context->level = from->exception_level;
	if (from->ctxt_id_valid) {
		context->thread = from->context_id;
		context->has_thread = true;
	}
	if (from->vmid_valid) {
		context->vmid = from->vmid;
		context->has_vmid = true;
	}
}

/* Returns false for elements that say nothing of use. */
static bool translate(const ocsd_generic_trace_elem *element, struct event *event)
{
	switch (element->elem_type) {
	case OCSD_GEN_TRC_ELEM_INSTR_RANGE:
		*event = (struct event){ EVENT_RANGE, .start = element->st_addr,
					 .end = element->en_addr, .value = element->num_instr_range,
					 .ending = ending_of(element) };
		return true;
	case OCSD_GEN_TRC_ELEM_EXCEPTION:
		*event = (struct event){ EVENT_EXCEPTION, .value = element->exception_number,
					 .start = element->excep_ret_addr ? element->en_addr : 0 };
		return true;
	case OCSD_GEN_TRC_ELEM_PE_CONTEXT:
		*event = (struct event){ EVENT_CONTEXT };
		return true;
	case OCSD_GEN_TRC_ELEM_TRACE_ON:
		*event = (struct event){ EVENT_GAP };
		return true;
	case OCSD_GEN_TRC_ELEM_NO_SYNC:
		*event = (struct event){ element->unsync_eot_info == UNSYNC_OVERFLOW ?
						 EVENT_OVERFLOW :
						 EVENT_BAD_PACKET };
		return element->unsync_eot_info == UNSYNC_OVERFLOW ||
		       element->unsync_eot_info == UNSYNC_BAD_PACKET;
	case OCSD_GEN_TRC_ELEM_ADDR_NACC:
		*event = (struct event){ EVENT_NO_CODE, .start = element->st_addr };
		return true;
	case OCSD_GEN_TRC_ELEM_TIMESTAMP:
		*event = (struct event){ EVENT_TIMESTAMP, .value = element->timestamp };
		return true;
	case OCSD_GEN_TRC_ELEM_CYCLE_COUNT:
		*event = (struct event){ EVENT_CYCLES, .value = element->cycle_count };
		return true;
	default:
		return false;
	}
}

static void emit(struct decoder *decoder, struct event *event)
{
	event->context = decoder->context;
	decoder->ret = decoder->ret ?: decoder->consumer->take(decoder->consumer, event);
}

static ocsd_datapath_resp_t take_element(const void *data, const ocsd_trc_index_t index,
					 const uint8_t id, const ocsd_generic_trace_elem *element)
{
	struct decoder *decoder = (struct decoder *)data;
	struct event event;

	if (element->elem_type == OCSD_GEN_TRC_ELEM_PE_CONTEXT) {
		struct context *context = &decoder->context;

		update_context(context, &element->context);
		context->is_a64 = element->context.bits64;
		context->task = history_thread(&decoder->capture->history, context->thread, 0);
		context->space = capture_space(decoder->capture,
					       context->has_thread ? context->thread : NO_THREAD,
					       0);
	}
	if (translate(element, &event))
		emit(decoder, &event);

	/* What libopencsd calls the event's number is a mask of them. */
	if (element->elem_type == OCSD_GEN_TRC_ELEM_EVENT &&
	    element->trace_event.ev_type == EVENT_NUMBERED) {
		for (u32 mask = element->trace_event.ev_number; mask; mask &= mask - 1) {
			event = (struct event){ EVENT_UNIT, .value = __ffs64(mask) };
			emit(decoder, &event);
		}
	}
	return decoder->ret ? OCSD_RESP_FATAL_SYS_ERR : OCSD_RESP_CONT;
}

static uint32_t read_code(const void *data, const ocsd_vaddr_t address,
			  const ocsd_mem_space_acc_t space, const uint32_t wanted, uint8_t *buffer)
{
	struct bytes bytes = space_code_at(((const struct decoder *)data)->context.space, address);
	size_t size = min_t(size_t, bytes.size, wanted);

	if (size)
		memcpy(buffer, bytes.data, size);
	return size;
}

/* Any core that is not known to be older decodes as the newest, which knows the most branches. */
static ocsd_arch_profile_t architecture_of(const struct trace_source *source)
{
	const char *type = source->core_type;
	ocsd_arch_profile_t core = { ARCH_AA64, profile_CortexA };

	if (source->protocol == PROTOCOL_ETM3 || source->protocol == PROTOCOL_PTM ||
	    starts_with(type, "ARMv7"))
		core.arch = ARCH_V7;
	if (starts_with(type, "Cortex-M") || strstr(type, "-M"))
		core.profile = profile_CortexM;
	else if (starts_with(type, "Cortex-R") || strstr(type, "-R"))
		core.profile = profile_CortexR;
	return core;
}

static ocsd_err_t create_decoder(dcd_tree_handle_t tree, const struct trace_source *source)
{
	static const char *const names[] = {
		[PROTOCOL_ETM4] = OCSD_BUILTIN_DCD_ETMV4I,
		[PROTOCOL_ETE] = OCSD_BUILTIN_DCD_ETE,
		[PROTOCOL_ETM3] = OCSD_BUILTIN_DCD_ETMV3,
		[PROTOCOL_PTM] = OCSD_BUILTIN_DCD_PTM,
	};
	ocsd_arch_profile_t core = architecture_of(source);
	const ocsd_etmv4_cfg etm4 = {
		.reg_idr0 = source_register(source, "TRCIDR0", 0),
		.reg_idr1 = source_register(source, "TRCIDR1", 0x4100f403),
		.reg_idr2 = source_register(source, "TRCIDR2", 0),
		.reg_idr8 = source_register(source, "TRCIDR8", 0),
		.reg_configr = source_register(source, "TRCCONFIGR", 0),
		.reg_traceidr = source_trace_id(source),
		.arch_ver = core.arch,
		.core_prof = core.profile,
	};
	const ocsd_ete_cfg ete = {
		etm4.reg_idr0,
		etm4.reg_idr1,
		etm4.reg_idr2,
		etm4.reg_idr8,
		source_register(source, "TRCDEVARCH", 0x47705a13),
		etm4.reg_configr,
		etm4.reg_traceidr,
		core.arch,
		core.profile,
	};
	const ocsd_etmv3_cfg etm3 = {
		source_register(source, "ETMIDR", 0),
		source_register(source, "ETMCR", 0),
		source_register(source, "ETMCCER", 0),
		etm4.reg_traceidr,
		core.arch,
		core.profile,
	};
	const ocsd_ptm_cfg ptm = {
		etm3.reg_idr,	 etm3.reg_ctrl, etm3.reg_ccer,
		etm3.reg_trc_id, core.arch,	core.profile,
	};
	const void *configs[] = { [PROTOCOL_ETM4] = &etm4,
				  [PROTOCOL_ETE] = &ete,
				  [PROTOCOL_ETM3] = &etm3,
				  [PROTOCOL_PTM] = &ptm };
	unsigned char id;

	return ocsd_dt_create_decoder(tree, names[source->protocol], OCSD_CREATE_FLG_FULL_DECODER,
				      configs[source->protocol], &id);
}

/* After bytes that it cannot take, the decoder starts afresh and looks for a sync point. */
static void feed(dcd_tree_handle_t tree, const struct trace_buffer *buffer, struct decoder *decoder)
{
	size_t step = buffer->framed ? FRAME_SIZE : 1;
	size_t size = buffer->bytes.size / step * step;

	for (size_t at = 0; at < size && !decoder->ret;) {
		struct event bad = { EVENT_BAD_PACKET };
		uint32_t done = 0;
		ocsd_datapath_resp_t response =
			ocsd_dt_process_data(tree, OCSD_OP_DATA, at,
					     min_t(size_t, size - at, CHUNK_SIZE),
					     buffer->bytes.data + at, &done);

		at += max_t(size_t, (done + step - 1) / step * step, step);
		if (OCSD_DATA_RESP_IS_FATAL(response)) {
			emit(decoder, &bad);
			ocsd_dt_process_data(tree, OCSD_OP_RESET, 0, 0, NULL, NULL);
		}
	}
	ocsd_dt_process_data(tree, OCSD_OP_EOT, 0, 0, NULL, NULL);
}

int decode_source(const struct trace_source *source, const struct capture *capture,
		  struct consumer *consumer)
{
	struct decoder decoder = { capture,
				   consumer,
				   { source, capture_space(capture, NO_THREAD, 0) } };
	dcd_tree_handle_t tree;
	ocsd_err_t error;
	char reason[256];

	tree = ocsd_create_dcd_tree(source->buffer->framed ? OCSD_TRC_SRC_FRAME_FORMATTED :
							     OCSD_TRC_SRC_SINGLE,
				    OCSD_DFRMTR_FRAME_MEM_ALIGN | OCSD_DFRMTR_RESET_ON_4X_FSYNC);
	if (!tree)
		return fail("libopencsd cannot create a decoder");

	error = create_decoder(tree, source);
	error = error ?: ocsd_dt_set_gen_elem_outfn(tree, take_element, &decoder);
	error = error ?:
			ocsd_dt_add_callback_mem_acc(tree, 0, ~0ULL, OCSD_MEM_SPACE_ANY, read_code,
						     &decoder);
	if (error) {
		ocsd_err_str(error, reason, sizeof(reason));
		decoder.ret = fail("libopencsd cannot decode %s: %s", source_title(source), reason);
	} else {
		feed(tree, source->buffer, &decoder);
	}
	ocsd_destroy_dcd_tree(tree);
	return decoder.ret;
}
