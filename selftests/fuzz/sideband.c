// SPDX-License-Identifier: GPL-2.0
/* perf's records, and the history that they make. */
#include "fuzz.h"
#include "process/sideband.h"

/* The kernel promises a record's fixed fields, a 0 after its text, and the trailer. */
#define FIXED_SIZE   32
#define TRAILER_SIZE 24

struct choice {
	u8 type;
	u8 is_exec;
	u8 text_size;
	u8 time;
};

/* These three stand in for the files and processes of this machine. */
typeof(generated_take_area) __wrap_generated_take_area;
typeof(area_file) __wrap_area_file;
typeof(area_program) __wrap_area_program;

bool __wrap_generated_take_area(struct sideband *sideband, const struct history_entry *entry,
				const struct area *area)
{
	return false;
}

struct mapped_file *__wrap_area_file(struct mapped_files *files, pid_t pid, const struct area *area,
				     u64 time)
{
	return NULL;
}

struct program *__wrap_area_program(struct mapped_files *files, struct mapped_file *file,
				    const struct area *area, u64 *bias)
{
	static const u8 bytes[0x1000];
	struct code code = {};

	list_append(&code.segments,
		    (struct segment){
			    .address = 0,
			    .bytes = { .data = bytes, .size = area->size % sizeof(bytes) } });
	*bias = area->address;
	return area->path[0] == '/' ? program_of_code("", &code) : NULL;
}

void fuzz(struct bytes input)
{
	struct capture capture = {};
	struct sideband sideband = { .capture = &capture, .shares_trace = true };
	struct choice choice;

	sideband_init(&sideband, input.size % 2);
	sideband_follow(&sideband, 0);
	while (input.size > sizeof(choice)) {
		struct perf_event_header *record;
		size_t given, size;

		memcpy(&choice, input.data, sizeof(choice));
		given = min_t(size_t, FIXED_SIZE + choice.text_size, input.size - sizeof(choice));
		size = sizeof(*record) + FIXED_SIZE + (choice.text_size / 8 + 1) * 8 + TRAILER_SIZE;
		record = alloc(size);
		*record = (struct perf_event_header){
			choice.type, choice.is_exec ? PERF_RECORD_MISC_COMM_EXEC : 0, size
		};
		memcpy(record + 1, input.data + sizeof(choice), given);
		((u8 *)record)[size - TRAILER_SIZE + 2 * sizeof(u32)] = choice.time;
		sideband_take(&sideband, record);
		input.data += sizeof(choice) + given;
		input.size -= sizeof(choice) + given;
	}
	capture_assemble(&capture);
	use_capture(&capture);
	arena_release(&sideband.history);
}
