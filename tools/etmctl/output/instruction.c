// SPDX-License-Identifier: GPL-2.0
/* Disassembles by capstone, and finds source lines. */
#include <capstone/capstone.h>

#include "instruction.h"

static csh handles[NR_INSTRUCTION_SETS];

unsigned int instruction_size(const struct context *context, u64 address)
{
	return instruction_size_at(context->space, instruction_set_of(context), address);
}

int disassembler_load(void)
{
	if (cs_open(CS_ARCH_ARM64, CS_MODE_ARM, &handles[A64]) ||
	    cs_open(CS_ARCH_ARM, CS_MODE_ARM, &handles[A32]) ||
	    cs_open(CS_ARCH_ARM, CS_MODE_THUMB, &handles[T32]))
		return fail("cannot disassemble: this libcapstone was built without Arm");
	return 0;
}

const char *instruction_text(const struct context *context, u64 address)
{
	struct bytes code = space_code_at(context->space, address);
	unsigned int size = instruction_size(context, address);
	cs_insn *instruction;
	const char *text;
	u32 word = 0;

	if (code.size < size)
		return "(no code)";
	if (!cs_disasm(handles[instruction_set_of(context)], code.data, size, address, 1,
		       &instruction)) {
		memcpy(&word, code.data, size);
		return format(".inst 0x%0*x", 2 * size, word);
	}
	text = format("%s%s%s", instruction->mnemonic, *instruction->op_str ? " " : "",
		      instruction->op_str);
	cs_free(instruction, 1);
	return text;
}

const char *format_line(const struct line *line, bool in_full)
{
	return format("%s:%u", escape(in_full ? line_path(line) : basename(line->file), ""),
		      line->number);
}

const char *exact_line_text(const struct place *place)
{
	struct source_frames sources = source_frames_at(place->program, place->address);

	return sources.count && sources.at[0].line.file ? format_line(&sources.at[0].line, true) :
							  NULL;
}

const char *line_text(const struct place *place)
{
	struct line line;

	if (!place->program || !line_at(place->program, place->address, &line))
		return NULL;
	return format_line(&line, false);
}
