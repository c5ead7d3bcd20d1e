// SPDX-License-Identifier: GPL-2.0
/* A preset file, all the way to registers. */
#include "fuzz.h"
#include "plan.h"
#include "config/preset.h"

void fuzz(struct bytes input)
{
	struct request request;
	struct preset preset;

	save("preset", input);
	if (preset_load("./preset", &preset))
		return;
	request = request_over(&preset.request, &(struct request){});
	if (!request_check(&request))
		plan(&request);
}
