// SPDX-License-Identifier: GPL-2.0
/* symbols.txt. */
#include "fuzz.h"

void fuzz(struct bytes input)
{
	struct capture capture = {};

	save(SYMBOLS_FILE, input);
	if (extras_read(".", &capture))
		return;
	code_index(&capture.code);
	list_for_each(symbol, &capture.code.symbols) {
		const struct symbol *found = code_symbol_at(&capture.code, symbol->address);

		must(!found || found->address == symbol->address);
		escape(symbol->name, "");
	}
}
