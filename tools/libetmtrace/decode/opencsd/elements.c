// SPDX-License-Identifier: GPL-2.0
/* libopencsd's trace elements, as events. */
#include "code/aarch32.h"
#include "code/instructions.h"
#include "etm3/arch/regs.h"
#include "opencsd.h"

#define ETMCCER_BINARY_TIME BIT(28)

/* Code in a 32-bit kernel's page of vectors, which programs call. */
#define USER_HELPERS	  0xffff0f00
#define USER_HELPERS_SIZE 0x100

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

/* libopencsd knows only some of the ways in which 32-bit code calls and returns. */
static enum ending aarch32_ending_of(const struct context *context,
				     const ocsd_generic_trace_elem *element)
{
	u64 last = element->en_addr - element->last_instr_sz;
	struct bytes code = space_code_at(context->space, last), before;
	enum ending ending;

	if (code.size < element->last_instr_sz || code.size < THUMB_SIZE)
		return JUMPS;
	code.size = element->last_instr_sz;
	ending = aarch32_classify(code, instruction_set_of(context)).ending ?: JUMPS;
	before = space_code_at(context->space, last - INSTRUCTION_SIZE);
	if (context->is_thumb || before.size < INSTRUCTION_SIZE)
		return ending;
	return a32_ending_after(before.data, ending);
}

/* These units' trace has no levels. But under Linux, the address tells. */
static void follow_level(struct emitter *emitter, u64 offset, u64 address)
{
	const struct context *context = &emitter->event.context;
	u64 kernel_start = context->source->kernel_start;
	u8 level = address >= kernel_start && address - USER_HELPERS >= USER_HELPERS_SIZE;

	if (kernel_start && level != context->level)
		emit_context(emitter, offset,
			     &(struct packet_context){ .flags = FIELD_PREP(CONTEXT_LEVEL, level) });
}

static void translate_range(struct emitter *emitter, const ocsd_generic_trace_elem *element)
{
	struct context *context = &emitter->event.context;
	enum ending ending = ending_of(element);

	context->is_a64 = element->isa == ocsd_isa_aarch64;
	context->is_thumb = element->isa == ocsd_isa_thumb2;
	if (!context->is_a64 && ending != FALLS_THROUGH &&
	    element->last_i_type == OCSD_INSTR_BR_INDIRECT)
		ending = aarch32_ending_of(context, element);
	emit_range(emitter, element->st_addr, element->en_addr, element->num_instr_range, ending);
	if (context->is_a64)
		check_known_range_faults(emitter, element);
}

/* Older PTMs and ETMs count in Gray code, which libopencsd passes on as it is. */
u64 timestamp_value(const struct trace_source *source, u64 timestamp)
{
	if (family_of(source)->has_etm4_packets ||
	    source_register(source, "ETMCCER", 0) & ETMCCER_BINARY_TIME)
		return timestamp;
	for (unsigned int shift = 1; shift < 64; shift *= 2)
		timestamp ^= timestamp >> shift;
	return timestamp;
}

static struct packet_context context_of(const struct emitter *emitter, const ocsd_pe_context *from)
{
	struct packet_context context = { .id = from->context_id, .vmid = from->vmid };

	if (emitter->event.context.source->kernel_start)
		context.id >>= ETM3_ASID_BITS;
	context.flags = FIELD_PREP(CONTEXT_LEVEL, from->el_valid ? (u8)from->exception_level :
								   emitter->event.context.level) |
			FIELD_PREP(CONTEXT_A64, from->bits64) |
			FIELD_PREP(CONTEXT_HAS_VMID, from->vmid_valid) |
			FIELD_PREP(CONTEXT_HAS_ID, from->ctxt_id_valid);
	return context;
}

/* The older units trace an undefined instruction as if it had run. ETMv4 stops before it. */
static u64 return_address_of(const struct context *context, const ocsd_generic_trace_elem *element)
{
	if (!element->excep_ret_addr)
		return 0;
	if (family_of(context->source)->has_etm4_packets ||
	    exception_kind(context->source, element->exception_number) != EXCEPTION_TRAP)
		return element->en_addr;
	return instruction_before(context->space, instruction_set_of(context), element->en_addr);
}

/* The older units count cycles in their other packets. Those before a gap's end were not traced. */
static bool carries_cycles(const struct trace_source *source,
			   const ocsd_generic_trace_elem *element)
{
	return element->has_cc && element->cycle_count && !family_of(source)->has_etm4_packets &&
	       element->elem_type != OCSD_GEN_TRC_ELEM_CYCLE_COUNT &&
	       element->elem_type != OCSD_GEN_TRC_ELEM_TRACE_ON;
}

void translate_element(struct emitter *emitter, u64 offset, const ocsd_generic_trace_elem *element)
{
	const struct trace_source *source = emitter->event.context.source;
	struct packet_context context;

	switch (element->elem_type) {
	case OCSD_GEN_TRC_ELEM_INSTR_RANGE:
		follow_level(emitter, offset, element->st_addr);
		translate_range(emitter, element);
		break;
	case OCSD_GEN_TRC_ELEM_I_RANGE_NOPATH:
		emit_untraced(emitter, element->st_addr, element->num_instr_range);
		break;
	case OCSD_GEN_TRC_ELEM_EXCEPTION:
		if (element->excep_ret_addr)
			follow_level(emitter, offset, element->en_addr);
		emit_exception(emitter, offset, element->exception_number,
			       return_address_of(&emitter->event.context, element));
		break;
	case OCSD_GEN_TRC_ELEM_PE_CONTEXT:
		context = context_of(emitter, &element->context);
		emit_context(emitter, offset, &context);
		break;
	case OCSD_GEN_TRC_ELEM_TRACE_ON:
		/* The older units have no packet for an overflow, and tell of it only here. */
		if (element->trace_on_reason == TRACE_ON_OVERFLOW &&
		    !family_of(source)->has_etm4_packets)
			emit(emitter, EVENT_OVERFLOW, 0, 0);
		emit_gap(emitter, offset);
		break;
	case OCSD_GEN_TRC_ELEM_NO_SYNC:
		if (element->unsync_eot_info == UNSYNC_OVERFLOW)
			emit(emitter, EVENT_OVERFLOW, 0, 0);
		else if (element->unsync_eot_info == UNSYNC_BAD_PACKET)
			emit(emitter, EVENT_BAD_PACKET, 0, 0);
		break;
	case OCSD_GEN_TRC_ELEM_ADDR_NACC:
		follow_level(emitter, offset, element->st_addr);
		emit_no_code(emitter, element->st_addr);
		break;
	case OCSD_GEN_TRC_ELEM_TIMESTAMP:
		emit(emitter, EVENT_TIMESTAMP, 0, timestamp_value(source, element->timestamp));
		break;
	case OCSD_GEN_TRC_ELEM_CYCLE_COUNT:
		emit(emitter, EVENT_CYCLES, 0, element->cycle_count);
		break;
	case OCSD_GEN_TRC_ELEM_EVENT:
		/* What libopencsd calls the event's number is a mask of them. */
		if (element->trace_event.ev_type == EVENT_NUMBERED)
			emit_units(emitter, element->trace_event.ev_number);
		break;
	default:
		break;
	}
	if (carries_cycles(source, element))
		emit(emitter, EVENT_CYCLES, 0, element->cycle_count);
}
