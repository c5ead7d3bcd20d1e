// SPDX-License-Identifier: GPL-2.0
/* `etmctl presets`: prints each preset and its options. */
#include "cmd.h"
#include "config/preset.h"

static int run(struct arguments *arguments)
{
	struct strings names = preset_names();
	unsigned int broken = 0;

	list_for_each(name, &names) {
		struct request none = {}, request;
		struct preset preset;

		if (preset_load(*name, &preset)) {
			note("%s", error_text());
			broken++;
			continue;
		}
		request = request_over(&none, &preset.request);
		puts(escape(format("%-10s %s", *name, preset.description), ""));
		puts(escape(format("%10s %s (%s)", "", request_text(&request), preset.origin), ""));
	}
	return broken ? fail("%u could not be read; mend or remove them", broken) : 0;
}

const struct command presets_command = {
	.name = "presets",
	.usage = "",
	.summary = "List the presets: yours, the system's and the built-in ones",
	.examples = "  etmctl presets\n",
	.run = run,
};
