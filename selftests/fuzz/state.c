// SPDX-License-Identifier: GPL-2.0
/* Saved state. What is read must be readable again once it is written. */
#include "fuzz.h"
#include "device/state.h"

void fuzz(struct bytes input)
{
	struct state state, again;

	save("state", input);
	if (state_read("state", &state))
		return;
	must(!state_write("again", &state, false) && !state_read("again", &again));
	must(again.cpus.count == state.cpus.count && again.sinks.count == state.sinks.count);
}
