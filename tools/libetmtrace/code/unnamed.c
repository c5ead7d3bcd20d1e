// SPDX-License-Identifier: GPL-2.0
/* Finds the functions that stripping has left without a symbol. */
#include <dwarf.h>
#include <elfutils/libdw.h>

#include "a64.h"
#include "elf-file.h"

/* How every AArch64 compiler writes the address and size of a function. */
#define USUAL_ENCODING (DW_EH_PE_pcrel | DW_EH_PE_sdata4)

/* The encoding is the last thing in its data, since the letters after R have none. */
static bool has_usual_encoding(const Dwarf_CIE *cie)
{
	return strchr(cie->augmentation, 'R') && cie->augmentation_data_size &&
	       cie->augmentation_data[cie->augmentation_data_size - 1] == USUAL_ENCODING;
}

/* @address is where the FDE's own fields are loaded. */
static void add_fde(struct program *program, const Dwarf_FDE *fde, u64 address)
{
	struct {
		int offset;
		u32 size;
	} fields;

	if ((size_t)(fde->end - fde->start) < sizeof(fields))
		return;
	memcpy(&fields, fde->start, sizeof(fields));
	address += fields.offset;
	if (fields.size && fields.size <= code_at(&program->code, address).size &&
	    !code_symbol_at(&program->code, address))
		list_append(&program->unnamed.symbols,
			    (struct symbol){ .address = address, .size = fields.size, .name = "" });
}

/* Exceptions need .eh_frame, so it is never stripped. */
static void add_unwindable(struct program *program, Elf *elf)
{
	const unsigned char *ident = (const unsigned char *)elf_getident(elf, NULL);
	GElf_Shdr header = {};
	Elf_Data *data = elf_rawdata(find_section(elf, ".eh_frame", &header), NULL);
	Dwarf_CFI_Entry entry, cie;
	Dwarf_Off next, unused;

	if (!data || !data->d_buf)
		return;
	for (Dwarf_Off at = 0; !dwarf_next_cfi(ident, data, true, at, &next, &entry); at = next)
		if (!dwarf_cfi_cie_p(&entry) && entry.fde.CIE_pointer < at &&
		    !dwarf_next_cfi(ident, data, true, entry.fde.CIE_pointer, &unused, &cie) &&
		    dwarf_cfi_cie_p(&cie) && has_usual_encoding(&cie.cie))
			add_fde(program, &entry.fde,
				header.sh_addr + (entry.fde.start - (const u8 *)data->d_buf));
}

/* The stubs for a file's own indirect functions have no relocation that names them. */
static void add_stub_section(struct program *program, Elf *elf, const char *name)
{
	GElf_Shdr header;

	if (find_section(elf, name, &header) && header.sh_size)
		*list_add(&program->unnamed.symbols) = (struct symbol){
			.address = header.sh_addr,
			.size = header.sh_size,
			.name = "",
			.is_stub = true,
		};
}

struct numbers resolver_choices(const struct program *program, const struct symbol *resolver)
{
	struct bytes code = code_at(&program->code, resolver->address);
	u64 pages[A64_NR_REGISTERS] = {};
	struct numbers choices = {};

	for (u64 at = 0; at + INSTRUCTION_SIZE <= min_t(u64, code.size, resolver->size);
	     at += INSTRUCTION_SIZE) {
		u64 address = a64_address_formed(code.data + at, resolver->address + at, pages);

		if (address)
			list_append(&choices, address);
	}
	return choices;
}

/* Only memcpy's resolver has a symbol. The functions that it chooses among are memcpy. */
static void name_choices(struct program *program, const struct symbol *resolver)
{
	struct numbers choices = resolver_choices(program, resolver);

	list_for_each(address, &choices) {
		size_t count = code_symbols_up_to(&program->unnamed, *address);

		if (count && program->unnamed.symbols.at[count - 1].address == *address)
			program->unnamed.symbols.at[count - 1].name = resolver->name;
	}
}

void add_unnamed(struct program *program)
{
	struct cleanup *cleanup __run_cleanup = NULL;
	Elf *elf = begin_elf(program->file, &cleanup);

	add_unwindable(program, elf);
	add_stub_section(program, elf, ".plt");
	add_stub_section(program, elf, ".iplt");
	code_index(&program->unnamed);
	list_for_each(symbol, &program->code.symbols)
		if (symbol->is_resolver && !program->is_32_bit)
			name_choices(program, symbol);
}
