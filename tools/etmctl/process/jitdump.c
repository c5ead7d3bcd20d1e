// SPDX-License-Identifier: GPL-2.0
/*
 * Reads a jitdump file, as perf's jitdump-specification.txt describes it. Functions are gathered
 * into one program until one comes that takes the place of another.
 */
#include "sideband.h"
#include "util/table.h"

#define JITDUMP_MAGIC	    0x4a695444
#define HAS_ARCH_TIMESTAMPS BIT(0)
/* Each program costs the decoder a copy of the process's address map. */
#define MAX_PROGRAMS 1024

enum { CODE_LOAD, CODE_MOVE };

struct dump_header {
	u32 magic, version, size, machine, unused, pid;
	u64 time, flags;
};

struct record_header {
	u32 kind, size;
	u64 time;
};

/* The name follows it, and then the code. */
struct code_load {
	struct record_header header;
	u32 pid, tid;
	u64 mapped_at, address, size, index;
};

struct code_move {
	struct record_header header;
	u32 pid, tid;
	u64 mapped_at, old_address, address, size, index;
};

struct dumped_function {
	const char *name;
	struct bytes bytes;
};

struct reader {
	struct sideband *sideband;
	struct history_entry entry;
	/* What goes in the next program. */
	struct code code;
	size_t programs;
	/* Wherever there has been code. */
	struct space used;
	/* By index. */
	struct table functions;
};

static void end_program(struct reader *reader)
{
	if (!reader->code.segments.count)
		return;
	reader->entry.program = keep_generated(reader->sideband->files, &reader->code);
	if (reader->entry.program)
		sideband_add(reader->sideband, reader->entry);
	reader->code = (struct code){};
	reader->programs++;
}

static int add_function(struct reader *reader, const struct dumped_function *function, u64 address,
			u64 time)
{
	const struct mapping mapping = { .address = address, .bytes = function->bytes };

	if (!function->bytes.size)
		return 0;
	if (space_overlaps(&reader->used, &mapping) ||
	    reader->code.segments.count == MAX_ELF_SEGMENTS)
		end_program(reader);
	if (reader->programs == MAX_PROGRAMS)
		return fail("it replaces code more than %d times", MAX_PROGRAMS);
	/* Entries with one time have no order. */
	if (!reader->code.segments.count)
		reader->entry.time = max_t(u64, reader->entry.time + 1, time);

	space_add(&reader->used, &mapping);
	list_append(&reader->code.segments,
		    (struct segment){ .address = address, .bytes = function->bytes });
	list_append(&reader->code.symbols, (struct symbol){ .address = address,
							    .size = function->bytes.size,
							    .name = function->name });
	return 0;
}

static int take_load(struct reader *reader, struct bytes record)
{
	struct dumped_function *function = alloc(sizeof(*function));
	struct code_load load;
	const u8 *end_of_name;

	end_of_name = record.size > sizeof(load) ?
			      memchr(record.data + sizeof(load), 0, record.size - sizeof(load)) :
			      NULL;
	if (!end_of_name)
		return fail("a function in it has no name");
	memcpy(&load, record.data, sizeof(load));
	if (load.size >= (size_t)(record.data + record.size - end_of_name))
		return fail("a function in it lacks its code");

	*function = (struct dumped_function){
		.name = (const char *)record.data + sizeof(load),
		.bytes = { .data = end_of_name + 1, .size = load.size },
	};
	table_get(&reader->functions, reader, load.index)->item = function;
	return add_function(reader, function, load.address, load.header.time);
}

static int take_move(struct reader *reader, struct bytes record)
{
	const struct dumped_function *function;
	struct code_move move = {};

	memcpy(&move, record.data, min_t(size_t, record.size, sizeof(move)));
	function = table_get(&reader->functions, reader, move.index)->item;
	if (!function || record.size < sizeof(move))
		return fail("it moves a function that it does not have");
	return add_function(reader, function, move.address, move.header.time);
}

static int take_records(struct reader *reader, struct bytes file)
{
	struct dump_header header = {};
	struct record_header next;
	int ret = 0;

	memcpy(&header, file.data, min_t(size_t, file.size, sizeof(header)));
	if (header.magic != JITDUMP_MAGIC || header.size < sizeof(header) ||
	    header.size > file.size)
		return fail("it does not begin as one should");
	if (header.flags & HAS_ARCH_TIMESTAMPS)
		return fail("its times are not by CLOCK_MONOTONIC");

	for (size_t at = header.size; at < file.size && !ret; at += next.size) {
		struct bytes record = { .data = file.data + at, .size = file.size - at };

		next = (struct record_header){};
		memcpy(&next, record.data, min_t(size_t, record.size, sizeof(next)));
		if (next.size < sizeof(next) || next.size > record.size)
			return fail("it is cut short");
		record.size = next.size;
		if (next.kind == CODE_LOAD)
			ret = take_load(reader, record);
		else if (next.kind == CODE_MOVE)
			ret = take_move(reader, record);
	}
	return ret;
}

void jitdump_read(struct sideband *sideband, const struct generator *generator, struct bytes file)
{
	struct reader reader = {
		.sideband = sideband,
		.entry = { .kind = HISTORY_MAP,
			   .time = generator->dump_time,
			   .pid = generator->pid,
			   .tid = generator->pid },
	};

	if (take_records(&reader, file))
		add_problem(
			sideband->files,
			"the jitdump file of process %u was not read to its end, so its generated code may be missing or wrong: %s",
			generator->pid, error_text());
	end_program(&reader);
}
