// SPDX-License-Identifier: GPL-2.0
#include <dwarf.h>
#include <elfutils/libdw.h>

#include "lines.h"

/* One of a compilation unit's runs of addresses. */
struct span {
	u64 start;
	u64 end;
	Dwarf_Die unit;
};

struct lines {
	const struct program *program;
	/* NULL if it has none. */
	Dwarf *dwarf;
	LIST(Dwarf_Die) units;
	/* In order. libdw's own index is .debug_aranges, which clang leaves out. */
	LIST(struct span) spans;
};

static Dwarf *begin_dwarf(struct bytes file)
{
	Dwarf *dwarf;
	char *image;
	Elf *elf;

	if (!file.size)
		return NULL;
	/* libelf writes to the section headers when it uncompresses. */
	image = memcpy(alloc(file.size), file.data, file.size);
	elf_version(EV_CURRENT);
	elf = elf_memory(image, file.size);
	dwarf = dwarf_begin_elf(elf, DWARF_C_READ, NULL);
	if (!dwarf)
		elf_end(elf);
	return dwarf;
}

static void add_unit(struct lines *lines, Dwarf_Die *unit)
{
	Dwarf_Addr base, start, end;

	list_append(&lines->units, *unit);
	/* The linker leaves what it threw away at address 0. */
	for (ptrdiff_t at = 0; (at = dwarf_ranges(unit, at, &base, &start, &end)) > 0;)
		if (start)
			list_append(&lines->spans, (struct span){ start, end, *unit });
}

static void add_units(struct lines *lines, Dwarf *dwarf)
{
	size_t header_size;
	Dwarf_Die unit;

	for (Dwarf_Off at = 0, next;
	     !dwarf_nextcu(dwarf, at, &next, &header_size, NULL, NULL, NULL); at = next)
		if (dwarf_offdie(dwarf, at + header_size, &unit) &&
		    dwarf_tag(&unit) != DW_TAG_partial_unit)
			add_unit(lines, &unit);
}

static int by_start(const void *left, const void *right)
{
	const struct span *a = left, *b = right;

	return (a->start > b->start) - (a->start < b->start);
}

static const struct lines *lines_of(const struct program *program)
{
	static LIST(struct lines) all;
	struct lines *lines;

	list_for_each(known, &all)
		if (known->program == program)
			return known;

	lines = list_add(&all);
	lines->program = program;
	lines->dwarf = begin_dwarf(program->debug_file) ?: begin_dwarf(program->file);
	add_units(lines, lines->dwarf);
	if (lines->spans.count)
		qsort(lines->spans.at, lines->spans.count, sizeof(struct span), by_start);
	return lines;
}

/* Line 0 is for code that the compiler made up. */
static bool read_row(Dwarf_Die *unit, Dwarf_Line *row, struct line *line)
{
	Dwarf_Attribute folder;
	int number;

	if (dwarf_lineno(row, &number) || number <= 0)
		return false;
	*line = (struct line){ dwarf_formstring(dwarf_attr(unit, DW_AT_comp_dir, &folder)),
			       dwarf_linesrc(row, NULL, NULL), number };
	return line->file;
}

static int compare_with_span(const void *key, const void *item)
{
	const struct span *span = item;
	u64 address = *(const u64 *)key;

	return (address >= span->end) - (address < span->start);
}

static struct span *span_at(const struct lines *lines, u64 address)
{
	if (!lines->spans.count)
		return NULL;
	return bsearch(&address, lines->spans.at, lines->spans.count, sizeof(struct span),
		       compare_with_span);
}

static Dwarf_Addr address_of(Dwarf_Line *row)
{
	Dwarf_Addr address = ~0ULL;

	dwarf_lineaddr(row, &address);
	return address;
}

/* Of several rows for one address libdw gives the last, which is often just a closing brace. */
static Dwarf_Line *statement_at(Dwarf_Die *unit, u64 address)
{
	Dwarf_Line *last = dwarf_getsrc_die(unit, address);
	size_t low = 0, high;
	Dwarf_Lines *rows;

	if (!last || dwarf_getsrclines(unit, &rows, &high))
		return NULL;
	while (low < high) {
		size_t middle = low + (high - low) / 2;

		if (address_of(dwarf_onesrcline(rows, middle)) <= address)
			low = middle + 1;
		else
			high = middle;
	}

	while (low-- && address_of(dwarf_onesrcline(rows, low)) == address_of(last)) {
		Dwarf_Line *row = dwarf_onesrcline(rows, low);
		bool is_end, is_statement;

		if (!dwarf_lineendsequence(row, &is_end) && !is_end &&
		    !dwarf_linebeginstatement(row, &is_statement) && is_statement)
			return row;
	}
	return last;
}

bool line_at(const struct program *program, u64 address, struct line *line)
{
	struct span *span = span_at(lines_of(program), address);

	return span && read_row(&span->unit, statement_at(&span->unit, address), line);
}

const char *line_path(const struct line *line)
{
	if (line->file[0] == '/' || !line->folder)
		return line->file;
	return format("%s/%s", line->folder, line->file);
}

static void visit_unit(const struct lines *lines, Dwarf_Die *unit, line_fn *visit, void *context)
{
	Dwarf_Lines *rows;
	size_t count;

	if (dwarf_getsrclines(unit, &rows, &count))
		return;
	for (size_t i = 0; i + 1 < count; i++) {
		Dwarf_Line *row = dwarf_onesrcline(rows, i);
		bool is_end, is_statement;
		Dwarf_Addr start, end;
		struct line line;

		if (dwarf_lineendsequence(row, &is_end) ||
		    dwarf_linebeginstatement(row, &is_statement) || dwarf_lineaddr(row, &start) ||
		    dwarf_lineaddr(dwarf_onesrcline(rows, i + 1), &end))
			return;
		if (!is_end && is_statement && span_at(lines, start) && read_row(unit, row, &line))
			visit(context, &line, start, max_t(u64, end, start + INSTRUCTION_SIZE));
	}
}

void lines_for_each(const struct program *program, line_fn *visit, void *context)
{
	const struct lines *lines = lines_of(program);

	list_for_each(unit, &lines->units)
		visit_unit(lines, unit, visit, context);
}
