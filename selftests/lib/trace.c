// SPDX-License-Identifier: GPL-2.0
/* Tracing the workload, and reading what comes out. */
#include <link.h>

#include "board.h"

/* Read here, and not by etmctl's code, so that a fault in that cannot hide itself. */
static const ElfW(Sym) * find_symbol(const char *function)
{
	const ElfW(Shdr) * sections, *table;
	const ElfW(Sym) * symbols;
	const ElfW(Ehdr) * header;
	struct bytes file;

	if (map_file("workload", &file))
		fail_case("%s", error_text());
	header = (const void *)file.data;
	sections = (const void *)(file.data + header->e_shoff);
	for (table = sections; table < sections + header->e_shnum; table++) {
		const char *names = (const char *)file.data + sections[table->sh_link].sh_offset;

		symbols = (const void *)(file.data + table->sh_offset);
		for (size_t i = 0;
		     table->sh_type == SHT_SYMTAB && i < table->sh_size / sizeof(*symbols); i++)
			if (same(names + symbols[i].st_name, function))
				return &symbols[i];
	}
	fail_case("the workload has no %s", function);
}

u64 kernel_symbol(const char *name)
{
	return strtoull(sh("exec grep -m1 -w %s /proc/kallsyms", name), NULL, 16);
}

/* Without the bit that marks Thumb code. */
u64 address_of(const char *function)
{
	return find_symbol(function)->st_value & ~1ULL;
}

u64 end_of(const char *function)
{
	return address_of(function) + find_symbol(function)->st_size - 4;
}

/* The case moves off @cpu for the time being, so that its own work does not fill the trace. */
void begin_trace(int cpu)
{
	keep_to(cpu == 0 && cpu_count() > 1);
	sh("rm -rf capture; etmctl start -C %d", cpu);
}

void run_on(int cpu, const char *arguments)
{
	sh("taskset %x ./workload %s", 1 << cpu, arguments);
}

/* To etmctl an empty capture is an error. To a test of a filter it may be the right result. */
static const char *unless_empty(const char *command)
{
	struct result result = run("exec %s", command);

	if (result.status && !strstr(result.err, "the capture is empty"))
		fail_case("'%s' gave status %d: %s", command, result.status, result.err);
	return result.out;
}

const char *decoded(const char *name)
{
	return unless_empty(format("etmctl decode --format %s capture", name));
}

const char *end_trace(void)
{
	unless_empty("etmctl stop -o capture --image workload");
	keep_to(ANY_CPU);
	return decoded("calls");
}

const char *trace(int cpu, const char *arguments)
{
	begin_trace(cpu);
	run_on(cpu, arguments);
	return end_trace();
}

u64 calls_of(const char *function)
{
	return number_after(
		sh("etmctl decode --no-times --top 9999 capture | awk '$3 == \"%s\" { n += $2 } END { print n + 0 }'",
		   function),
		"");
}

const char *record(const char *options, const char *arguments)
{
	sh("rm -rf capture");
	/* Measuring the clock would double the cost of a short run. */
	unless_empty(format("etmctl record %s %s -o capture -- ./workload%s %s", options,
			    strstr(options, "timestamps") ? "" : "--no-timestamps",
			    starts_with(arguments, "thread") ? "-threads" : "", arguments));
	return decoded("calls");
}

const char *names_in(const char *calls)
{
	struct strings lines = split(calls, "\n"), names = {};

	list_for_each(line, &lines)
		if (!starts_with(*line, "CPU ") && !starts_with(without_time(*line), "[thread "))
			list_append(&names, without_time(*line));
	return join(&names, " ", " ");
}

const char *steps_in(const char *calls)
{
	struct strings lines = split(calls, "\n"), letters = {};

	list_for_each(line, &lines) {
		const char *name = without_time(*line);

		if (starts_with(name, "step_") && strlen(name) == strlen("step_a"))
			list_append(&letters, name + strlen("step_"));
	}
	return join(&letters, "", "");
}
