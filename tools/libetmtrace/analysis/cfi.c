// SPDX-License-Identifier: GPL-2.0
/* Unwinds with libdw, from the capture alone, and checks each frame against the code. */
#include <elfutils/libdwfl.h>
#include <endian.h>

#include "branch.h"
#include "cfi.h"
#include "stack.h"

/* Where struct rt_sigframe has x0. The other registers follow in the same order as ours. */
#define SIGNAL_FRAME_REGISTERS 312
#define THE_THREAD	       1

#define DAMAGED "is damaged"

struct unwinder {
	const struct freeze *freeze;
	const struct space *space;
	Dwfl *dwfl;
	/* Where libdw is to begin: at the freeze, and then where each signal came. */
	u64 registers[NR_USER_REGISTERS];
	bool is_first_frame;
	bool begins_again;
	/* Of the latest frame. */
	u64 sp;
	bool left_copy;
	struct unwound_stack stack;
};

static int find_elf(Dwfl_Module *module, void **data, const char *name, Dwarf_Addr base,
		    char **path, Elf **elf)
{
	const struct program *program = *data;
	/* libelf writes to the section headers when it uncompresses. */
	char *copied = memcpy(alloc(program->file.size), program->file.data, program->file.size);

	*elf = elf_memory(copied, program->file.size);
	return -1;
}

/* This machine's files are not the board's. */
static int find_no_debuginfo(Dwfl_Module *module, void **data, const char *name, Dwarf_Addr base,
			     const char *path, const char *link, GElf_Word crc, char **debug_path)
{
	return -1;
}

/* libdw takes a module to start with its first segment, code or not. */
static u64 first_address(const struct program *program)
{
	Elf *elf = elf_memory((char *)program->file.data, program->file.size);
	GElf_Phdr part;
	u64 address = 0;

	for (int i = 0; elf && gelf_getphdr(elf, i, &part); i++) {
		if (part.p_type == PT_LOAD) {
			address = part.p_vaddr & -part.p_align;
			break;
		}
	}
	elf_end(elf);
	return address;
}

static bool is_same_load(const struct mapping *a, const struct mapping *b)
{
	return a->program == b->program && a->bias == b->bias;
}

static void report_programs(Dwfl *dwfl, const struct space *space)
{
	list_for_each(mapping, &space->mappings) {
		bool is_last = mapping == &space->mappings.at[space->mappings.count - 1];
		struct program *program = mapping->program;
		Dwfl_Module *module;
		void **data;

		if (!program->file.size || (!is_last && is_same_load(mapping, mapping + 1)))
			continue;
		module = dwfl_report_module(dwfl, program->path,
					    mapping->bias + first_address(program),
					    mapping->address + mapping->bytes.size);
		if (dwfl_module_info(module, &data, NULL, NULL, NULL, NULL, NULL, NULL))
			*data = program;
	}
}

static pid_t next_thread(Dwfl *dwfl, void *unwinder, void **thread)
{
	if (*thread)
		return 0;
	*thread = unwinder;
	return THE_THREAD;
}

/* Only return addresses and frame pointers matter, so every word can lose its signature. */
static bool read_word(struct unwinder *unwinder, u64 address, u64 *word)
{
	const struct freeze *freeze = unwinder->freeze;
	u64 offset = address - freeze->registers[USER_SP];

	if (freeze->stack.size < sizeof(*word) || offset > freeze->stack.size - sizeof(*word)) {
		unwinder->left_copy = true;
		return false;
	}
	memcpy(word, freeze->stack.data + offset, sizeof(*word));
	*word = le64toh(*word) & ~freeze->pac_mask;
	return true;
}

static bool read_memory(Dwfl *dwfl, Dwarf_Addr address, Dwarf_Word *result, void *unwinder)
{
	u64 word;

	if (!read_word(unwinder, address, &word))
		return false;
	*result = word;
	return true;
}

static bool set_registers(Dwfl_Thread *thread, void *data)
{
	const struct unwinder *unwinder = data;
	Dwarf_Word registers[USER_SP + 1];

	for (size_t i = 0; i < ARRAY_SIZE(registers); i++)
		registers[i] = unwinder->registers[i];
	registers[USER_LR] &= ~unwinder->freeze->pac_mask;
	dwfl_thread_state_register_pc(thread, unwinder->registers[USER_PC]);
	return dwfl_thread_state_registers(thread, 0, ARRAY_SIZE(registers), registers);
}

enum caller { CALLER_UNKNOWN, CALLER_NONE, CALLER_DESCRIBED };

static enum caller caller_in(Dwarf_CFI *cfi, u64 address)
{
	Dwarf_Op room[3], *rule = NULL;
	Dwarf_Frame *frame;
	size_t length = 0;
	int ret;

	if (!cfi || dwarf_cfi_addrframe(cfi, address, &frame))
		return CALLER_UNKNOWN;
	ret = dwarf_frame_register(frame, dwarf_frame_info(frame, NULL, NULL, NULL), room, &rule,
				   &length);
	free(frame);
	if (ret)
		return CALLER_UNKNOWN;
	/* An empty rule says that the return address is undefined. */
	return rule && !length ? CALLER_NONE : CALLER_DESCRIBED;
}

static enum caller caller_at(const struct unwinder *unwinder, u64 address)
{
	const struct symbol *function = space_place_of(unwinder->space, address).function;
	Dwfl_Module *module = dwfl_addrmodule(unwinder->dwfl, address);
	enum caller caller;
	Dwarf_Addr bias = 0;
	Dwarf_CFI *cfi;

	if (function && same(function->name, "_start"))
		return CALLER_NONE;
	cfi = dwfl_module_eh_cfi(module, &bias);
	caller = caller_in(cfi, address - bias);
	if (caller != CALLER_UNKNOWN)
		return caller;
	cfi = dwfl_module_dwarf_cfi(module, &bias);
	return caller_in(cfi, address - bias);
}

static int stop(struct unwinder *unwinder, const char *problem)
{
	unwinder->stack.problem = problem;
	return DWARF_CB_ABORT;
}

/* The vDSO's stub has no call frame information, but the kernel's frame is ABI. */
static int take_signal(struct unwinder *unwinder)
{
	for (size_t i = 0; i < NR_USER_REGISTERS; i++)
		if (!read_word(unwinder, unwinder->sp + SIGNAL_FRAME_REGISTERS + i * sizeof(u64),
			       &unwinder->registers[i]))
			return stop(unwinder, DAMAGED);
	list_append(&unwinder->stack.frames, (struct unwound_frame){ .is_signal = true });
	unwinder->begins_again = true;
	return DWARF_CB_ABORT;
}

static bool is_return_address(const struct unwinder *unwinder, u64 address)
{
	const struct unwound_stack *stack = &unwinder->stack;

	return follows_call(unwinder->space, address) &&
	       call_may_lead_to(unwinder->space, address - INSTRUCTION_SIZE,
				stack->frames.at[stack->frames.count - 1].position);
}

static bool is_in_system_call(const struct unwinder *unwinder, u64 pc)
{
	bool is_hit_itself = pc == unwinder->freeze->pc && !unwinder->freeze->at_delivery;

	return !is_hit_itself && follows_system_call(unwinder->space, pc);
}

static int take_frame(Dwfl_Frame *state, void *data)
{
	struct unwinder *unwinder = data;
	struct unwound_frame frame = { .is_interrupted = unwinder->is_first_frame };
	struct unwound_stack *stack = &unwinder->stack;
	Dwarf_Addr pc;
	Dwarf_Word sp;

	if (!dwfl_frame_pc(state, &pc, NULL) || dwfl_frame_reg(state, USER_SP, &sp) ||
	    sp < unwinder->sp || stack->frames.count >= MAX_CALL_DEPTH)
		return stop(unwinder, DAMAGED);
	unwinder->sp = sp;
	unwinder->is_first_frame = false;

	if (frame.is_interrupted && !has_code_at(unwinder->space, pc))
		return stop(unwinder,
			    format("cannot be unwound from 0x%llx, which has no code", (u64)pc));
	if (!frame.is_interrupted && is_signal_return(unwinder->space, pc))
		return take_signal(unwinder);
	if (!frame.is_interrupted && !is_return_address(unwinder, pc))
		return stop(unwinder,
			    format(DAMAGED
				   ", or leads to code that was not captured: it returns to 0x%llx",
				   (u64)pc));

	frame.position = pc;
	if (!frame.is_interrupted || is_in_system_call(unwinder, pc))
		frame.position -= INSTRUCTION_SIZE;
	list_append(&stack->frames, frame);
	switch (caller_at(unwinder, frame.is_interrupted ? pc : frame.position)) {
	case CALLER_NONE:
		return stop(unwinder, NULL);
	case CALLER_UNKNOWN:
		/* libdw would go on by guessing that there are frame pointers. */
		return stop(
			unwinder,
			format("cannot be unwound from 0x%llx, which has no call frame information",
			       frame.position));
	default:
		return DWARF_CB_OK;
	}
}

static void unwind(struct unwinder *unwinder)
{
	do {
		unwinder->is_first_frame = true;
		unwinder->begins_again = false;
		/* libdw also ends quietly at a return address that is 0, or that it cannot read. */
		unwinder->stack.problem = DAMAGED;
		dwfl_getthread_frames(unwinder->dwfl, THE_THREAD, take_frame, unwinder);
	} while (unwinder->begins_again);

	if (unwinder->left_copy && unwinder->stack.problem &&
	    same(unwinder->stack.problem, DAMAGED))
		unwinder->stack.problem = format("leads outside the %zu bytes that were copied",
						 unwinder->freeze->stack.size);
}

struct unwound_stack cfi_unwind(const struct freeze *freeze, const struct space *space, u64 pc)
{
	static const Dwfl_Callbacks files = { find_elf, find_no_debuginfo };
	static const Dwfl_Thread_Callbacks thread = {
		.next_thread = next_thread,
		.memory_read = read_memory,
		.set_initial_registers = set_registers,
	};
	struct unwinder unwinder = { .freeze = freeze, .space = space, .dwfl = dwfl_begin(&files) };

	memcpy(unwinder.registers, freeze->registers, sizeof(unwinder.registers));
	unwinder.registers[USER_PC] = pc;
	for (const struct space *layer = space; layer && unwinder.dwfl; layer = layer->below)
		report_programs(unwinder.dwfl, layer);

	if (unwinder.dwfl && !dwfl_report_end(unwinder.dwfl, NULL, NULL) &&
	    dwfl_attach_state(unwinder.dwfl, NULL, THE_THREAD, &thread, &unwinder))
		unwind(&unwinder);
	else
		unwinder.stack.problem = format("cannot be unwound: %s", dwfl_errmsg(-1));
	dwfl_end(unwinder.dwfl);
	return unwinder.stack;
}
