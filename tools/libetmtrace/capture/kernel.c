// SPDX-License-Identifier: GPL-2.0
/*
 * Joins a vmlinux to a copy of the kernel's memory. The bytes stay those of the memory, since
 * Linux patches itself. The file gives the addresses as linked, the symbols and the lines.
 */
#include "capture.h"

#define FIRST_SYMBOL "_stext"

static u64 address_in_memory(const struct code *memory, const char *name)
{
	list_for_each(symbol, &memory->symbols)
		if (same(symbol->name, name))
			return symbol->address;
	return 0;
}

/* A snapshot has no build ID, but in another build few functions would begin where these do. */
static bool has_same_functions(const struct code *memory, struct program *file, u64 bias)
{
	const struct code *code = program_code(file);
	size_t found = 0, inside = 0;

	list_for_each(symbol, &code->symbols) {
		const struct symbol *there = code_symbol_at(memory, symbol->address + bias);

		inside += there != NULL;
		found += there && there->address == symbol->address + bias;
	}
	return found && found >= inside - inside / 100;
}

static bool has_same_id(const struct history *history, const struct program *program)
{
	list_for_each(file, &history->files)
		if (starts_with(file->path, KERNEL_FILE) && file->build_id && program->build_id)
			return same(file->build_id, program->build_id);
	return true;
}

static void add_overlap(struct space *space, const struct segment *memory,
			const struct segment *linked, struct program *file, u64 bias)
{
	u64 start = max_t(u64, memory->address, linked->address + bias);
	u64 end = min_t(u64, memory->address + memory->bytes.size,
			linked->address + bias + linked->bytes.size);

	if (start < end)
		space_add(space,
			  &(struct mapping){
				  .address = start,
				  .bytes = { .data = memory->bytes.data + (start - memory->address),
					     .size = end - start },
				  .bias = bias,
				  .program = file,
			  });
}

bool capture_take_vmlinux(struct capture *capture, struct program *file)
{
	u64 linked = program_address_of(file, FIRST_SYMBOL);
	u64 loaded = address_in_memory(&capture->code, FIRST_SYMBOL);

	if (!(is_kernel_address(linked) || (linked && file->is_32_bit)) || !loaded)
		return false;
	if (!has_same_id(&capture->history, file) ||
	    !has_same_functions(&capture->code, file, loaded - linked)) {
		note("%s is not the build of the kernel that was traced, so it is not used",
		     file->path);
		return true;
	}
	list_for_each(memory, &capture->code.segments)
		list_for_each(segment, &file->code.segments)
			add_overlap(&capture->shared, memory, segment, file, loaded - linked);
	return true;
}
