// SPDX-License-Identifier: GPL-2.0
/* Keeps, for each instruction, the inlined function that the DWARF puts it in. */
#include "dwarf-unit.h"
#include "inlines.h"
#include "util/table.h"

#define PAGE_INSTRUCTIONS 256

struct inlines {
	/* By address / its alignment / PAGE_INSTRUCTIONS: an array of struct inlined *. */
	struct table pages;
	/* By offset in the DWARF. */
	struct table units_read;
};

static const struct inlined **slot_for(struct program *program, u64 address)
{
	u64 index = address / program_alignment(program);
	struct inlines *inlines = program->inlines;
	struct table_entry *page = table_get(&inlines->pages, inlines, index / PAGE_INSTRUCTIONS);

	page->item = page->item ?: alloc(PAGE_INSTRUCTIONS * sizeof(struct inlined *));
	return (const struct inlined **)page->item + index % PAGE_INSTRUCTIONS;
}

static const struct inlined *add_inlined(struct program *program, Dwarf_Die *die,
					 const struct inlined *outer)
{
	struct inlined *inlined = alloc(sizeof(*inlined));
	Dwarf_Addr base, start, end;

	*inlined = (struct inlined){ .linkage_name = linkage_name_of(die), .outer = outer };
	for (ptrdiff_t at = 0; (at = dwarf_ranges(die, at, &base, &start, &end)) > 0;) {
		if (end - start > code_at(&program->code, start).size)
			continue;
		for (; start < end; start += program_alignment(program))
			*slot_for(program, start) = inlined;
	}
	return inlined;
}

/* Inner ones come later, and so overwrite those around them. */
static void add_children(struct program *program, Dwarf_Die *parent, const struct inlined *outer,
			 unsigned int depth)
{
	Dwarf_Die child;

	if (depth > MAX_NESTING || dwarf_child(parent, &child))
		return;
	do {
		int tag = dwarf_tag(&child);
		const struct inlined *around = tag == DW_TAG_subprogram ? NULL : outer;
		Dwarf_Addr start;

		/* The linker leaves what it threw away at address 0. */
		if (tag == DW_TAG_subprogram && !dwarf_lowpc(&child, &start) && !start)
			continue;
		if (tag == DW_TAG_inlined_subroutine)
			around = add_inlined(program, &child, outer);
		add_children(program, &child, around, depth + 1);
	} while (!dwarf_siblingof(&child, &child));
}

const struct inlined *inlined_at(struct program *program, u64 address)
{
	Dwarf_Die *unit = unit_at(program, address);

	if (!unit)
		return NULL;
	program->inlines = program->inlines ?: alloc(sizeof(*program->inlines));
	if (!table_get(&program->inlines->units_read, program, dwarf_dieoffset(unit))->count++)
		add_children(program, unit, NULL, 0);
	return *slot_for(program, address);
}
