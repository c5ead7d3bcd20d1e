// SPDX-License-Identifier: GPL-2.0
/* An ELF file: its segments, its symbols, and where its functions return. */
#include "fuzz.h"
#include "locate/locate.h"

void fuzz(struct bytes input)
{
	struct capture capture = {};
	struct program *program;
	const struct code *code;
	u64 bias;

	/* libelf may write to the memory that it is given. */
	input.data = memcpy(alloc(input.size), input.data, input.size);
	if (program_parse("program", input, &program))
		return;
	code = program_code(program);
	list_for_each(symbol, &code->symbols) {
		find_returns(code, symbol, program->is_32_bit ? A32 : A64, &(struct location){});
		program_offset_of(program, symbol->address);
	}
	if (program_bias_of(program, 0x400000, 0x10000, 0, &bias))
		space_add_program(&capture.shared, program, bias);
	use_capture(&capture);
}
