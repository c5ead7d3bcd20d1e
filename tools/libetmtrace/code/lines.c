// SPDX-License-Identifier: GPL-2.0
/* Source lines and inlined functions, by libdw. */
#include "dwarf-unit.h"
#include "lines.h"

/* One of a compilation unit's runs of addresses. */
struct span {
	u64 start;
	u64 end;
	Dwarf_Die unit;
};

struct lines {
	/* NULL if it has none. */
	Dwarf *dwarf;
	LIST(Dwarf_Die) units;
	/* In order. libdw's own index is .debug_aranges, which clang leaves out. */
	LIST(struct span) spans;
};

static void end_dwarf(void *dwarf)
{
	Elf *elf = dwarf_getelf(dwarf);

	dwarf_end(dwarf);
	elf_end(elf);
}

static Dwarf *begin_dwarf(struct bytes file)
{
	Dwarf *dwarf;
	char *copied;
	Elf *elf;

	if (!file.size)
		return NULL;
	/* libelf writes to the section headers when it uncompresses. */
	copied = memcpy(alloc(file.size), file.data, file.size);
	elf_version(EV_CURRENT);
	elf = elf_memory(copied, file.size);
	dwarf = dwarf_begin_elf(elf, DWARF_C_READ, NULL);
	if (dwarf)
		cleanup_add(end_dwarf, dwarf);
	else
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
			list_append(&lines->spans,
				    (struct span){ .start = start, .end = end, .unit = *unit });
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

static const struct lines *lines_of(struct program *program)
{
	struct lines *lines = program->lines;

	if (lines)
		return lines;
	lines = alloc(sizeof(*lines));
	program->lines = lines;
	/* That may find a debug file. */
	program_code(program);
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
	*line = (struct line){
		.folder = dwarf_formstring(dwarf_attr(unit, DW_AT_comp_dir, &folder)),
		.file = dwarf_linesrc(row, NULL, NULL),
		.number = number,
	};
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

Dwarf_Die *unit_at(struct program *program, u64 address)
{
	struct span *span = span_at(lines_of(program), address);

	return span ? &span->unit : NULL;
}

const char *linkage_name_of(Dwarf_Die *function)
{
	Dwarf_Attribute name;

	return dwarf_formstring(dwarf_attr_integrate(function, DW_AT_linkage_name, &name)) ?:
		       dwarf_diename(function)						   ?:
											     "?";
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

bool line_at(struct program *program, u64 address, struct line *line)
{
	struct span *span = span_at(lines_of(program), address);

	return span && read_row(&span->unit, statement_at(&span->unit, address), line);
}

struct scopes {
	Dwarf_Die *at;
	size_t count;
};

/* Adds the functions under @parent that hold @address, the innermost first. */
static bool add_scopes(Dwarf_Die *parent, u64 address, unsigned int depth, struct scopes *scopes)
{
	Dwarf_Die child;

	if (depth > MAX_NESTING || dwarf_child(parent, &child))
		return false;
	do {
		int tag = dwarf_tag(&child);
		/* A nested function or a lambda has no code in common with what is around it. */
		bool is_inside = add_scopes(&child, address, depth + 1, scopes);

		if (is_inside && dwarf_tag(&scopes->at[scopes->count - 1]) == DW_TAG_subprogram)
			return true;
		if ((tag == DW_TAG_subprogram || tag == DW_TAG_inlined_subroutine) &&
		    dwarf_haspc(&child, address) > 0) {
			list_append(scopes, child);
			return true;
		}
		if (is_inside)
			return true;
	} while (!dwarf_siblingof(&child, &child));
	return false;
}

/*
 * Of the rows for an address, the last is the instruction's own. But GCC gives
 * the work of a return statement to the function's closing brace.
 */
static struct line line_within(Dwarf_Die *unit, Dwarf_Die *function, u64 address)
{
	Dwarf_Line *last = dwarf_getsrc_die(unit, address);
	struct line own = {}, statement;
	int column, first;

	if (!read_row(unit, last, &own))
		return (struct line){};
	if (function && !dwarf_linecol(last, &column) && column <= 1 &&
	    !dwarf_decl_line(function, &first) &&
	    read_row(unit, statement_at(unit, address), &statement) &&
	    same(statement.file, own.file) && statement.number >= (unsigned int)first &&
	    statement.number < own.number)
		return statement;
	return own;
}

static struct line line_of_call(Dwarf_Die *unit, Dwarf_Die *inlined)
{
	Dwarf_Attribute attribute;
	Dwarf_Word file, number;
	Dwarf_Files *files;

	if (dwarf_formudata(dwarf_attr(inlined, DW_AT_call_file, &attribute), &file) ||
	    dwarf_formudata(dwarf_attr(inlined, DW_AT_call_line, &attribute), &number) || !number ||
	    dwarf_getsrcfiles(unit, &files, NULL))
		return (struct line){};
	return (struct line){
		.folder = dwarf_formstring(dwarf_attr(unit, DW_AT_comp_dir, &attribute)),
		.file = dwarf_filesrc(files, file, NULL, NULL),
		.number = (unsigned int)number,
	};
}

struct source_frames source_frames_at(struct program *program, u64 address)
{
	struct span *span = program ? span_at(lines_of(program), address) : NULL;
	struct source_frames frames = {};
	struct scopes scopes = {};
	struct line line;

	if (!span)
		return frames;

	add_scopes(&span->unit, address, 0, &scopes);
	line = line_within(&span->unit, scopes.at, address);
	list_for_each(scope, &scopes) {
		if (dwarf_tag(scope) != DW_TAG_inlined_subroutine)
			break;
		list_append(&frames, (struct source_frame){ .inlined = linkage_name_of(scope),
							    .line = line });
		line = line_of_call(&span->unit, scope);
	}
	list_append(&frames, (struct source_frame){ .inlined = NULL, .line = line });
	return frames;
}

const char *line_path(const struct line *line)
{
	if (line->file[0] == '/' || !line->folder)
		return line->file;
	return format("%s/%s", line->folder, line->file);
}

static void visit_unit(const struct lines *lines, Dwarf_Die *unit, bool only_statements,
		       line_fn *visit, void *context)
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
		if (!is_end && (only_statements ? is_statement : end > start) &&
		    span_at(lines, start) && read_row(unit, row, &line))
			visit(context, &line, start, max_t(u64, end, start + 1));
	}
}

void lines_visit(struct program *program, line_fn *visit, void *context)
{
	const struct lines *lines = lines_of(program);

	list_for_each(unit, &lines->units)
		visit_unit(lines, unit, false, visit, context);
}

void lines_visit_statements(struct program *program, line_fn *visit, void *context)
{
	const struct lines *lines = lines_of(program);

	list_for_each(unit, &lines->units)
		visit_unit(lines, unit, true, visit, context);
}
