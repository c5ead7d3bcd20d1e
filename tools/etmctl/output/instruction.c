// SPDX-License-Identifier: GPL-2.0
#include <capstone/capstone.h>
#include <dlfcn.h>

#include "image/lines.h"
#include "instruction.h"

/* In the first half of a T32 instruction: from this value up, there is a second. */
#define THUMB_WIDE 0xe8

enum instruction_set { A64, A32, T32, NR_INSTRUCTION_SETS };

static typeof(cs_disasm) *disassemble;
static typeof(cs_free) *release;
static csh handles[NR_INSTRUCTION_SETS];

static enum instruction_set set_of(const struct context *context)
{
	return context->is_a64 ? A64 : context->is_thumb ? T32 : A32;
}

unsigned int instruction_size(const struct context *context, u64 address)
{
	struct bytes code;

	if (set_of(context) != T32)
		return INSTRUCTION_SIZE;
	code = space_code_at(context->space, address);
	return code.size > 1 && code.data[1] >= THUMB_WIDE ? INSTRUCTION_SIZE : THUMB_SIZE;
}

/* Linked in, its tables would be relocated at the start of every command. */
int disassembler_load(void)
{
	void *library = dlopen(format("libcapstone.so.%d", CS_API_MAJOR), RTLD_NOW);
	typeof(cs_open) *begin;

	if (!library)
		return fail("cannot disassemble: %s; install libcapstone%d", dlerror(),
			    CS_API_MAJOR);
	begin = dlsym(library, "cs_open");
	disassemble = dlsym(library, "cs_disasm");
	release = dlsym(library, "cs_free");
	if (begin(CS_ARCH_ARM64, CS_MODE_ARM, &handles[A64]) ||
	    begin(CS_ARCH_ARM, CS_MODE_ARM, &handles[A32]) ||
	    begin(CS_ARCH_ARM, CS_MODE_THUMB, &handles[T32]))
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
	if (!disassemble(handles[set_of(context)], code.data, size, address, 1, &instruction)) {
		memcpy(&word, code.data, size);
		return format(".inst 0x%0*x", 2 * size, word);
	}
	text = format("%s%s%s", instruction->mnemonic, *instruction->op_str ? " " : "",
		      instruction->op_str);
	release(instruction, 1);
	return text;
}

const char *place_text(const struct place *place)
{
	if (place->function)
		return format("%s+0x%llx", escape(place->function->name, ""),
			      place->address - place->function->address);
	if (place->program && place->program->file.size)
		return format("%s+0x%llx", program_name(place->program), place->address);
	return "?";
}

const char *line_text(const struct place *place, bool in_full)
{
	struct line line;

	if (!place->program || !line_at(place->program, place->address, &line))
		return NULL;
	return format("%s:%u", escape(in_full ? line_path(&line) : basename(line.file), ""),
		      line.number);
}
