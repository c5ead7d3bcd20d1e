// SPDX-License-Identifier: GPL-2.0
/* The one table of options behind `set`, `record`, presets and their help. */
#include <stdint.h>

#include "request.h"

#define FEATURE(name, help, reg, mask)                     \
	{                                                  \
		name, TAKES_NOTHING, NULL, help, reg, mask \
	}

const struct trace_option trace_options[NR_OPTIONS] = {
	[OPT_TIMESTAMPS] = FEATURE("timestamps", "timestamps", TRCCONFIGR, CONFIGR_TS),
	[OPT_CYCLES] = { "cycles", TAKES_OPTIONAL_NUMBER, "THRESHOLD", "cycle counts", TRCCONFIGR,
			 CONFIGR_CCI, 1, CCCTLR_THRESHOLD },
	[OPT_BRANCH_BROADCAST] = FEATURE("branch-broadcast", "an address for every taken branch",
					 TRCCONFIGR, CONFIGR_BB),
	[OPT_RETURN_STACK] = FEATURE("return-stack", "a return stack, which makes trace smaller",
				     TRCCONFIGR, CONFIGR_RS),
	[OPT_CONTEXT_ID] = FEATURE("context-id", "thread IDs", TRCCONFIGR, CONFIGR_CID),
	[OPT_VMID] = FEATURE("vmid", "virtual machine IDs", TRCCONFIGR, CONFIGR_VMID),
	[OPT_STALL] = { "stall", TAKES_NUMBER, "LEVEL", "stalling of the CPU to avoid overflow",
			TRCSTALLCTLR, STALLCTLR_ISTALL, 0, STALLCTLR_LEVEL },
	[OPT_SYNC] = { "sync", TAKES_SIZE, "BYTES", "sync points this far apart; 0 for none",
		       .most = BIT(SYNCPR_MAX) },
	[OPT_LOADS] = FEATURE("loads", "loads as waypoints", TRCCONFIGR, BIT(1)),
	[OPT_STORES] = FEATURE("stores", "stores as waypoints", TRCCONFIGR, BIT(2)),
	[OPT_CONDITIONAL] = { "conditional", TAKES_WORD, "loads|stores|both|all",
			      "conditional instructions", TRCCONFIGR, CONFIGR_COND },
	[OPT_Q_ELEMENTS] = { "q-elements", TAKES_WORD, "counted|all",
			     "Q elements, which leave out the path", TRCCONFIGR, CONFIGR_QE },
	[OPT_ATB_TRIGGER] = FEATURE("atb-trigger", "a trigger to the sink at the first --event",
				    TRCEVENTCTL1R, EVENTCTL1R_ATB),
	[OPT_LOW_POWER_OVERRIDE] = FEATURE("low-power-override", "resources that run on in WFI",
					   TRCEVENTCTL1R, EVENTCTL1R_LPOVERRIDE),
	[OPT_INSTRUCTION_PRIORITY] = FEATURE("instruction-priority",
					     "priority for instruction trace", TRCSTALLCTLR,
					     STALLCTLR_INSTPRIORITY),
	[OPT_NO_OVERFLOW] = FEATURE("no-overflow", "overflow prevention, at any cost in speed",
				    TRCSTALLCTLR, STALLCTLR_NOOVERFLOW),
	[OPT_TRACE_RESET] = FEATURE("trace-reset", "resets, whatever the filters say", TRCVICTLR,
				    VICTLR_TRCRESET),
	[OPT_TRACE_ERRORS] = FEATURE("trace-errors", "system errors, whatever the filters say",
				     TRCVICTLR, VICTLR_TRCERR),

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
	[OPT_NTH] = { "nth", TAKES_NUMBER, "N", "only the Nth call of the --function", .least = 1,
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
