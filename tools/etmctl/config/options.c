// SPDX-License-Identifier: GPL-2.0
/* The one table of options behind `set`, `record`, presets and their help. Its limits are ETMv4's. */
#include <stdint.h>

#include "etm4/arch/regs.h"
#include "request.h"

const struct trace_option trace_options[NR_OPTIONS] = {
	[OPT_TIMESTAMPS] = { "timestamps", TAKES_NOTHING, NULL, "timestamps" },
	[OPT_CYCLES] = { "cycles", TAKES_OPTIONAL_NUMBER, "THRESHOLD", "cycle counts", 1,
			 CCCTLR_THRESHOLD },
	[OPT_BRANCH_BROADCAST] = { "branch-broadcast", TAKES_NOTHING, NULL,
				   "an address for every taken branch" },
	[OPT_RETURN_STACK] = { "return-stack", TAKES_NOTHING, NULL,
			       "a return stack, which makes trace smaller" },
	[OPT_CONTEXT_ID] = { "context-id", TAKES_NOTHING, NULL, "thread IDs" },
	[OPT_VMID] = { "vmid", TAKES_NOTHING, NULL, "virtual machine IDs" },
	[OPT_STALL] = { "stall", TAKES_NUMBER, "LEVEL", "stalling of the CPU to avoid overflow", 0,
			STALLCTLR_LEVEL },
	[OPT_SYNC] = { "sync", TAKES_SIZE, "BYTES", "sync points this far apart; 0 for none",
		       .most = BIT(SYNCPR_MAX) },
	[OPT_LOADS] = { "loads", TAKES_NOTHING, NULL, "loads as waypoints" },
	[OPT_STORES] = { "stores", TAKES_NOTHING, NULL, "stores as waypoints" },
	[OPT_CONDITIONAL] = { "conditional", TAKES_WORD, "loads|stores|both|all",
			      "conditional instructions" },
	[OPT_Q_ELEMENTS] = { "q-elements", TAKES_WORD, "counted|all",
			     "Q elements, which leave out the path" },
	[OPT_ATB_TRIGGER] = { "atb-trigger", TAKES_NOTHING, NULL,
			      "a trigger to the sink at the first --event" },
	[OPT_LOW_POWER_OVERRIDE] = { "low-power-override", TAKES_NOTHING, NULL,
				     "resources that run on in WFI" },
	[OPT_INSTRUCTION_PRIORITY] = { "instruction-priority", TAKES_NOTHING, NULL,
				       "priority for instruction trace" },
	[OPT_NO_OVERFLOW] = { "no-overflow", TAKES_NOTHING, NULL,
			      "overflow prevention, at any cost in speed" },
	[OPT_TRACE_RESET] = { "trace-reset", TAKES_NOTHING, NULL,
			      "resets, whatever the filters say" },
	[OPT_TRACE_ERRORS] = { "trace-errors", TAKES_NOTHING, NULL,
			       "system errors, whatever the filters say" },

	[OPT_USER] = { "user", TAKES_NOTHING, NULL, "only user code" },
	[OPT_KERNEL] = { "kernel", TAKES_NOTHING, NULL, "only kernel code" },
	[OPT_TID] = { "tid", TAKES_NUMBER, "TID", "only this thread", .least = 1,
		      .most = INT32_MAX },
	[OPT_RANGE] = { "range", TAKES_SPAN, "SPAN", "only this code; repeatable" },
	[OPT_EXCLUDE] = { "exclude", TAKES_SPAN, "SPAN", "not this code; repeatable" },
	[OPT_START] = { "start", TAKES_POINT, "LOC", "start here, each time; repeatable" },
	[OPT_STOP] = { "stop", TAKES_POINT, "LOC", "stop here, each time; repeatable" },
	[OPT_STARTED] = { "started", TAKES_NOTHING, NULL, "do not wait for the first --start" },

	[OPT_FUNCTION] = { "function", TAKES_FUNCTION, "F", "calls of F, with their callees" },
	[OPT_NTH] = { "nth", TAKES_NUMBER, "N",
		      "only the Nth call of the --function, or else of a --stop-on", .least = 1,
		      .most = CNTVR_VALUE * (CNTVR_VALUE + 1) + 1 },
	[OPT_AFTER] = { "after", TAKES_POINT, "LOC", "only after this; repeatable, in order" },
	[OPT_ONCE] = { "once", TAKES_NOTHING, NULL, "only the first call, or start to stop" },
	[OPT_EVENT] = { "event", TAKES_POINT, "LOC", "mark the trace here; repeatable" },
	[OPT_STROBE] = { "strobe", TAKES_STROBE, "WINDOW:PERIOD",
			 "one WINDOW of cycles in every PERIOD windows", .least = 2,
			 .most = CNTVR_VALUE + 1 },
};

enum option_id option_find(const char *name, bool *off)
{
	for (enum option_id id = 0; id < NR_OPTIONS; id++) {
		*off = starts_with(name, "no-") && same(name + 3, trace_options[id].name);
		if (*off || same(name, trace_options[id].name))
			return id;
	}
	return NR_OPTIONS;
}

void option_names(struct strings *names)
{
	for (enum option_id id = 0; id < NR_OPTIONS; id++)
		list_append(names, trace_options[id].name);
}
