// SPDX-License-Identifier: GPL-2.0
/* Reads /tmp/perf-PID.map, in which a compiler names the code that it has generated. */
#include "generated.h"
#include "util/blank.h"

static void add_line(struct code *names, char *line)
{
	char *size, *name;
	struct symbol symbol = { .address = strtoull(line, &size, 16) };

	symbol.size = strtoull(size, &name, 16);
	if (!symbol.size || !blank_span(name))
		return;
	symbol.name = copy(name + blank_span(name));
	list_append(&names->symbols, symbol);
}

/* The file has no times, so it cannot say which of two at one address ran. */
static void join_reused(struct code *names)
{
	struct symbol *last = NULL;
	size_t kept = 0, joined = 0;

	list_for_each(symbol, &names->symbols) {
		if (!last || symbol->address - last->address >= last->size) {
			last = &names->symbols.at[kept++];
			*last = *symbol;
			joined = 0;
			continue;
		}
		last->size = max_t(u64, last->size, symbol->address - last->address + symbol->size);
		if (!strstr(last->name, symbol->name) && joined++ < 2)
			last->name = format("%s or %s", last->name,
					    joined == 1 ? symbol->name : "others");
	}
	names->symbols.count = kept;
}

static void name_program(struct program *program, const struct code *names)
{
	struct code own = {};

	list_for_each(segment, &program->code.segments) {
		u64 end = segment->address + segment->bytes.size;

		for (size_t i = code_symbols_up_to(names, segment->address - 1);
		     i < names->symbols.count && names->symbols.at[i].address < end; i++)
			list_append(&own.symbols, names->symbols.at[i]);
	}
	if (own.symbols.count)
		program->debug_file = elf_of_code(&own);
}

void perf_map_read(FILE *file, const struct generator *generator)
{
	struct code names = {};
	char *line = NULL;
	size_t room = 0;

	while (getline(&line, &room, file) > 0)
		add_line(&names, trim(line));
	free(line);
	code_index(&names);
	join_reused(&names);
	list_for_each(program, &generator->programs)
		name_program(*program, &names);
}
