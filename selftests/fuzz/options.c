// SPDX-License-Identifier: GPL-2.0
/* record's command line, a word to a line: options, locations, numbers and lists. */
#include "cmd/cmd.h"
#include "fuzz.h"
#include "plan.h"

void fuzz(struct bytes input)
{
	const struct command command = {
		.name = "record",
		.flags = BIT(NR_FLAGS) - 1,
		.takes_trace_options = true,
		.operands = ANY_OPERANDS,
	};
	char *rest = memcpy(alloc(input.size + 1), input.data, input.size);
	struct arguments arguments;
	LIST(char *) words = {};
	u64 number;

	while (rest)
		list_append(&words, strsep(&rest, "\n"));
	list_append(&words, NULL);
	if (parse_arguments(&command, words.at, &arguments) || arguments.help)
		return;
	parse_cpus(arguments.flag[FLAG_CPUS] ?: "", &(struct numbers){});
	parse_size(arguments.flag[FLAG_BUFFER_SIZE] ?: "", 0, ~0ULL, &number);
	space_add_files(&(struct space){}, &arguments.code_files);
	plan(&arguments.request);
}
