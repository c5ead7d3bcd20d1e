// SPDX-License-Identifier: GPL-2.0
/* A sentence for each register of an ETMv4's image. */
#include "etm4.h"

/* Names instance @n of some resource. */
typedef const char *name_fn(const u64 *reg, unsigned int n);

static void name_each(struct strings *names, const u64 *reg, u32 instances, name_fn *name)
{
	for (; instances; instances &= instances - 1)
		list_append(names, name(reg, __ffs64(instances)));
}

static const char *either(const u64 *reg, u32 instances, name_fn *name)
{
	struct strings names = {};

	name_each(&names, reg, instances, name);
	return join(&names, ", ", " or ");
}

static const char *level(const u64 *reg, unsigned int n)
{
	static const char *const names[] = { "Secure EL0", "Secure EL1",      "Secure EL2",
					     "EL3",	   "user code (EL0)", "kernel code (EL1)",
					     "EL2" };

	return names[n];
}

static const char *masked(u64 masks, unsigned int n)
{
	u8 bytes = masks >> 8 * (n % 4);

	return bytes ? format(" (ignoring the bytes in mask 0x%x)", bytes) : "";
}

static const char *thread(const u64 *reg, unsigned int n)
{
	return format("thread %llu%s", reg[TRCCIDCVR + n], masked(reg[TRCCIDCCTLR + n / 4], n));
}

static const char *machine(const u64 *reg, unsigned int n)
{
	return format("VMID %llu%s", reg[TRCVMIDCVR + n], masked(reg[TRCVMIDCCTLR + n / 4], n));
}

static const char *qualifiers(const u64 *reg, unsigned int n)
{
	u64 type = reg[TRCACATR + n];
	unsigned int context = FIELD_GET(ACATR_CONTEXT, type);
	const char *levels = either(reg, FIELD_GET(ACATR_EXLEVEL, type), level);

	return format("%s%s%s", type & ACATR_CID ? format(" in %s", thread(reg, context)) : "",
		      type & ACATR_VMID ? format(" in %s", machine(reg, context)) : "",
		      *levels ? format(" (not in %s)", levels) : "");
}

static const char *address(const u64 *reg, unsigned int n)
{
	return format("0x%llx%s", reg[TRCACVR + n], qualifiers(reg, n));
}

static const char *range(const u64 *reg, unsigned int n)
{
	n = 2 * (n % (ETMX_MAX_ADDRESSES / 2));
	if (!reg[TRCACVR + n] && reg[TRCACVR + n + 1] == ~0ULL)
		return format("any address%s", qualifiers(reg, n));
	return format("0x%llx-0x%llx%s", reg[TRCACVR + n], reg[TRCACVR + n + 1],
		      qualifiers(reg, n));
}

static const char *watchpoint(const u64 *reg, unsigned int n)
{
	return format("PE comparator %u", n);
}

static const char *signal_name(const u64 *reg, enum etm4_group group, unsigned int n)
{
	switch (group) {
	case GROUP_INPUTS:
		if (reg[TRCEXTINSELRN + n % ETMX_MAX_INPUTS])
			return format("PMU event 0x%llx happens",
				      reg[TRCEXTINSELRN + n % ETMX_MAX_INPUTS]);
		return format("external input %llu is high",
			      (reg[TRCEXTINSELR] >> 8 * (n % 4)) & 0xff);
	case GROUP_PE_COMPARATORS:
		return format("%s matches", watchpoint(reg, n));
	case GROUP_COUNTERS_STATES:
		if (n >= ETMX_MAX_COUNTERS)
			return format("the sequencer is in state %u", n - ETMX_MAX_COUNTERS);
		return format("counter %u %s", n,
			      reg[TRCCNTCTLR + n] & CNTCTLR_RLDSELF ? "wraps" : "is at zero");
	case GROUP_SINGLE_SHOTS:
		return format("single-shot %u fires", n);
	case GROUP_ADDRESSES:
		return format("%s runs", address(reg, n));
	case GROUP_RANGES:
		return format("code at %s runs", range(reg, n));
	case GROUP_CONTEXT_IDS:
		return format("%s runs", thread(reg, n % ETMX_MAX_CONTEXTS));
	case GROUP_VMIDS:
		return format("%s runs", machine(reg, n % ETMX_MAX_CONTEXTS));
	default:
		return "a reserved resource is active";
	}
}

static const char *selector(const u64 *reg, unsigned int n)
{
	u64 control = reg[TRCRSCTLR + n];
	struct strings names = {};
	const char *any;

	for (u32 select = FIELD_GET(RSCTLR_SELECT, control); select; select &= select - 1)
		list_append(&names,
			    signal_name(reg, FIELD_GET(RSCTLR_GROUP, control), __ffs64(select)));
	any = names.count ? join(&names, ", ", " or ") : format("empty selector %u is true", n);
	if (control & RSCTLR_INV)
		return format("not (%s)", any);
	return names.count > 1 ? format("(%s)", any) : any;
}

static const char *when(const u64 *reg, u8 event)
{
	unsigned int a = 2 * (event & 0xf);

	if (event == EVENT_NEVER)
		return "never";
	if (event == EVENT_ALWAYS)
		return "in every cycle";
	if (!(event & EVENT_PAIR))
		return format("when %s", selector(reg, event & EVENT_NUMBER));
	return format("%s %s and %s", reg[TRCRSCTLR + a] & RSCTLR_PAIRINV ? "unless" : "when",
		      selector(reg, a), selector(reg, a + 1));
}

static const char *clauses(const struct strings *parts, const char *if_none)
{
	return parts->count ? join(parts, "; ", "; ") : if_none;
}

static const char *features(const u64 *reg, enum etmx_reg which)
{
	return explain_features(etm4_features, reg, which);
}

static const char *view(const struct etmx_caps *caps, const u64 *reg)
{
	u64 control = reg[TRCVICTLR];
	struct strings levels = {}, parts = {};

	name_each(&levels, reg,
		  FIELD_GET(VICTLR_EXLEVEL, etmx_reg_fields(caps, TRCVICTLR) & ~control), level);
	list_append(&parts, format("traces %s", levels.count ? join(&levels, ", ", " and ") :
							       "no exception level"));
	if ((control & EVENT_MASK) == EVENT_NEVER)
		list_append(&parts, "but its enabling event is never true");
	else if ((control & EVENT_MASK) != EVENT_ALWAYS)
		list_append(&parts, format("but only %s", when(reg, control)));
	if (!(control & VICTLR_SSSTATUS) &&
	    ((reg[TRCVISSCTLR] | reg[TRCVIPCSSCTLR]) & VISSCTLR_START))
		list_append(&parts, "it waits for a start point");
	if (features(reg, TRCVICTLR))
		list_append(&parts, format("it %s", features(reg, TRCVICTLR)));
	return clauses(&parts, "");
}

/* For the registers that hold one list in each half. */
static const char *two_lists(const u64 *reg, u32 value, const char *low, const char *high,
			     name_fn *name)
{
	struct strings parts = {};

	if (value & 0xffff)
		list_append(&parts, format("%s %s", low, either(reg, value & 0xffff, name)));
	if (value >> 16)
		list_append(&parts, format("%s %s", high, either(reg, value >> 16, name)));
	return clauses(&parts, "filters nothing");
}

static const char *events(const u64 *reg)
{
	struct strings parts = {};

	for (unsigned int n = 0; n < ETMX_MAX_EVENTS; n++) {
		u8 event = reg[TRCEVENTCTL0R] >> 8 * n;

		if (event)
			list_append(&parts, format("event %u %s %s", n,
						   reg[TRCEVENTCTL1R] & BIT(n) ? "marks the trace" :
										 "is signalled",
						   when(reg, event)));
	}
	return clauses(&parts, "no events");
}

static const char *regions(const u64 *reg, const char *what, u32 control)
{
	const char *ranges = either(reg, control & BBCTLR_RANGE, range);

	if (!*ranges)
		return format("%s applies everywhere", what);
	return format("%s applies %s %s", what, control & BBCTLR_INCLUDE ? "only to" : "except to",
		      ranges);
}

static const char *transition(const u64 *reg, unsigned int n)
{
	u8 back = FIELD_GET(SEQEVR_BACK, reg[TRCSEQEVR + n]);

	return format("the sequencer goes from state %u to %u %s%s", n, n + 1,
		      when(reg, reg[TRCSEQEVR + n]),
		      back ? format(", and back %s", when(reg, back)) : "");
}

static const char *counter(const u64 *reg, unsigned int n)
{
	u64 control = reg[TRCCNTCTLR + n];
	u8 reload = FIELD_GET(CNTCTLR_RLDEVENT, control);
	struct strings steps = {}, reloads = {};

	if (control & CNTCTLR_CHAIN)
		list_append(&steps, format("when counter %u reloads", n & ~1));
	if ((control & CNTCTLR_CNTEVENT) || !steps.count)
		list_append(&steps, when(reg, control));
	if (control & CNTCTLR_RLDSELF)
		list_append(&reloads, "after zero");
	if (reload)
		list_append(&reloads, when(reg, reload));
	return format("counter %u starts at %llu and counts down %s%s", n, reg[TRCCNTVR + n],
		      join(&steps, "", " and "),
		      reloads.count ? format("; it goes back to %llu %s", reg[TRCCNTRLDVR + n],
					     join(&reloads, "", " and ")) :
				      "");
}

static const char *single_shot(const u64 *reg, unsigned int n)
{
	u64 control = reg[TRCSSCCR + n];
	struct strings places = {};

	name_each(&places, reg, FIELD_GET(SSCCR_SAC, control), address);
	name_each(&places, reg, FIELD_GET(SSCCR_ARC, control), range);
	name_each(&places, reg, reg[TRCSSPCICR + n], watchpoint);
	return format("single-shot %u fires %s at %s", n,
		      control & SSCCR_RST ? "each time" : "once",
		      places.count ? join(&places, ", ", " or ") : "nothing");
}

static const char *explain_resource(const u64 *reg, enum etmx_reg first, unsigned int n)
{
	u64 value = reg[first + n];

	switch (first) {
	case TRCSEQEVR:
		return transition(reg, n);
	case TRCSEQRSTEVR:
		return format("the sequencer goes back to state 0 %s", when(reg, value));
	case TRCSEQSTR:
		return format("the sequencer begins in state %llu", value);
	case TRCEXTINSELR:
		return "chooses the external inputs";
	case TRCEXTINSELRN:
		return format("input %u is PMU event 0x%llx", n, value);
	case TRCCNTRLDVR:
		return format("counter %u reloads with %llu", n, value);
	case TRCCNTCTLR:
		return counter(reg, n);
	case TRCCNTVR:
		return format("counter %u starts at %llu", n, value);
	case TRCRSCTLR:
		return format("selector %u is true when %s", n, selector(reg, n));
	case TRCSSCCR:
	case TRCSSPCICR:
		return single_shot(reg, n);
	case TRCSSCSR:
		return format("single-shot %u begins as %s", n, value ? "fired" : "armed");
	case TRCACVR:
	case TRCACATR:
		return format("comparator %u holds %s", n, address(reg, n));
	case TRCCIDCVR:
		return format("context comparator %u holds %s", n, thread(reg, n));
	case TRCVMIDCVR:
		return format("VMID comparator %u holds %s", n, machine(reg, n));
	default:
		return "chooses the bytes that context comparators ignore";
	}
}

const char *etm4_explain_register(const struct etmx_caps *caps, const struct etmx_image *image,
				  enum etmx_reg which)
{
	enum etmx_reg first = etmx_bank_of(which)->first;
	const u64 *reg = image->reg;
	u64 value = reg[which];

	switch (first) {
	case TRCPROCSELR:
		return format("traces CPU %llu of those that share the unit", value);
	case TRCCONFIGR:
		return features(reg, which) ?: "adds no optional packets";
	case TRCAUXCTLR:
		return format("sets the core's own controls to 0x%llx", value);
	case TRCEVENTCTL0R:
		return events(reg);
	case TRCEVENTCTL1R:
		return features(reg, which) ?: "chooses the events that mark the trace";
	case TRCSTALLCTLR:
		return format("%s, at level %llu", features(reg, which) ?: "would stall",
			      value & STALLCTLR_LEVEL);
	case TRCTSCTLR:
		return format("adds a timestamp %s", when(reg, value));
	case TRCSYNCPR:
		return value ? format("sends a sync point every %llu bytes", BIT(value)) :
			       "sends no sync points after the first";
	case TRCCCCTLR:
		return format("reports cycles in lots of %llu or more", value);
	case TRCBBCTLR:
		return regions(reg, "branch broadcast", value);
	case TRCQCTLR:
		return regions(reg, "the use of Q elements", value);
	case TRCVICTLR:
		return view(caps, reg);
	case TRCVIIECTLR:
		return two_lists(reg, value, "traces only", "leaves out", range);
	case TRCVISSCTLR:
		return two_lists(reg, value, "starts at", "stops at", address);
	case TRCVIPCSSCTLR:
		return two_lists(reg, value, "starts at", "stops at", watchpoint);
	default:
		return explain_resource(reg, first, which - first);
	}
}

struct strings etm4_explain(const struct etmx_caps *caps, const struct etmx_image *image)
{
	/* The other registers appear inside the sentences of those that select them. */
	static const enum etmx_reg order[] = {
		TRCVIIECTLR,  TRCVISSCTLR, TRCVIPCSSCTLR, TRCSEQSTR,  TRCSEQEVR,
		TRCSEQRSTEVR, TRCCNTCTLR,  TRCSSCCR,	  TRCSSCSR,   TRCEVENTCTL0R,
		TRCCONFIGR,   TRCTSCTLR,   TRCCCCTLR,	  TRCBBCTLR,  TRCQCTLR,
		TRCSTALLCTLR, TRCSYNCPR,   TRCPROCSELR,	  TRCAUXCTLR,
	};
	struct strings sentences = {};
	struct etmx_resources used;

	etmx_find_used(caps, image, &used);
	list_append(&sentences, view(caps, image->reg));
	for (size_t i = 0; i < ARRAY_SIZE(order); i++) {
		const struct etmx_bank *bank = etmx_bank_of(order[i]);
		bool zero_matters = bank->first == TRCSYNCPR || bank->first == TRCCNTCTLR;

		for (enum etmx_reg reg = bank->first; reg < bank->first + bank->count; reg++)
			if (etmx_includes(&used, reg) && (image->reg[reg] || zero_matters))
				list_append(&sentences, etm4_explain_register(caps, image, reg));
	}
	if (features(image->reg, TRCEVENTCTL1R))
		list_append(&sentences, features(image->reg, TRCEVENTCTL1R));
	return sentences;
}
