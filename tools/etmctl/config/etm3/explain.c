// SPDX-License-Identifier: GPL-2.0
/* A sentence for each register of a PTM's or an ETMv3's image. As in Arm's manuals, numbers begin at 1. */
#include "etm3.h"

struct subject {
	const struct etmx_caps *caps;
	const struct etmx_image *image;
	const u64 *reg;
};

static const char *const level_names[] = {
	"no code",
	[ETM3_USER] = "user code",
	[ETM3_KERNEL] = "kernel code",
	[ETM3_BOTH] = "user and kernel code",
};

static const char *context(const u64 *reg, unsigned int n)
{
	u64 id = reg[ETMCIDCVR + n % ETM3_MAX_CONTEXTS], mask = reg[ETMCIDCMR];

	if (mask == BIT(ETM3_ASID_BITS) - 1)
		return format("thread %llu", id >> ETM3_ASID_BITS);
	return format("context 0x%llx%s", id, mask ? format(" (ignoring bits 0x%llx)", mask) : "");
}

static const char *qualifiers(const struct subject *subject, unsigned int n)
{
	u64 type = subject->reg[ETMACTR + n];
	unsigned int which = FIELD_GET(ETMACTR_CONTEXT, type);
	bool is_data = !etm3_is_ptm(subject->caps) && FIELD_GET(ETMACTR_ACCESS, type) > 3;

	return format("%s%s%s", which ? format(" in %s", context(subject->reg, which - 1)) : "",
		      type & ETMACTR_VMID ? format(" in VMID %llu", subject->reg[ETMVMIDCVR]) : "",
		      is_data ? " (as data)" : "");
}

static const char *address(const struct subject *subject, unsigned int n)
{
	return format("0x%llx%s", subject->reg[ETMACVR + n], qualifiers(subject, n));
}

static const char *range(const struct subject *subject, unsigned int n)
{
	const u64 *ends = &subject->reg[ETMACVR + 2 * n];
	unsigned int levels = etm3_levels_matched(subject->caps, subject->image, 2 * n, 2 * n + 1);
	bool reaches_bottom = !ends[0] || ends[0] == subject->caps->kernel_start;
	bool reaches_top = ends[1] == ETM3_LAST_ADDRESS || ends[1] == subject->caps->kernel_start;

	if (!levels || (reaches_bottom && reaches_top))
		return format("%s%s", level_names[levels], qualifiers(subject, 2 * n));
	return format("%s at 0x%llx-0x%llx%s", level_names[levels], ends[0], ends[1] - 1,
		      qualifiers(subject, 2 * n));
}

static const char *signal_name(const struct subject *subject, u8 signal)
{
	struct etm3_source source = etm3_source_of(subject->caps, signal);
	unsigned int n = source.instance;

	switch (source.resource) {
	case ETMX_ADDRESS:
		return format("%s runs", address(subject, n));
	case ETMX_RANGE:
		return format("%s runs", range(subject, n));
	case ETMX_COUNTER:
		return format("counter %u is at zero", n + 1);
	case ETMX_STATE:
		return format("the sequencer is in state %u", n + 1);
	case ETMX_CONTEXT_ID:
		return format("%s runs", context(subject->reg, n));
	case ETMX_VMID:
		return format("VMID %llu runs", subject->reg[ETMVMIDCVR]);
	case ETMX_START_STOP:
		return "it is between a start and a stop point";
	case ETMX_INPUT:
		return format("external input %llu is high",
			      subject->reg[ETMEXTINSELR] >> 8 * n & 0xff);
	default:
		return format("resource 0x%x is high", signal);
	}
}

static const char *when(const struct subject *subject, u32 event)
{
	static const struct {
		const char *lead;
		const char *link;
	} functions[] = {
		[ETM3_A] = { "when " },
		[ETM3_NOT_A] = { "unless " },
		[ETM3_A_AND_B] = { "when ", " and " },
		[ETM3_NOT_A_AND_B] = { "when ", ", unless " },
		[ETM3_NOT_A_AND_NOT_B] = { "unless ", " or " },
		[ETM3_A_OR_B] = { "when ", " or " },
		[ETM3_NOT_A_OR_B] = { "when ", ", and also unless " },
		[ETM3_NOT_A_OR_NOT_B] = { "unless ", " and " },
	};
	unsigned int function = FIELD_GET(ETM3_EVENT_FUNCTION, event);
	const char *a = signal_name(subject, FIELD_GET(ETM3_EVENT_A, event));
	const char *b = signal_name(subject, FIELD_GET(ETM3_EVENT_B, event));

	if (function <= ETM3_NOT_A && FIELD_GET(ETM3_EVENT_A, event) == ETM3_ALWAYS)
		return function == ETM3_A ? "in every cycle" : "never";
	if (function <= ETM3_NOT_A)
		return format("%s%s", functions[function].lead, a);
	if (function == ETM3_NOT_A_AND_B || function == ETM3_NOT_A_OR_B)
		swap(a, b);
	return format("%s%s%s%s", functions[function].lead, a, functions[function].link, b);
}

static void name_addresses(struct strings *names, const struct subject *subject, u32 comparators)
{
	for (; comparators; comparators &= comparators - 1)
		list_append(names, address(subject, __ffs64(comparators)));
}

static const char *filter(const struct subject *subject)
{
	u32 control = subject->reg[ETMTECR1];
	struct strings names = {};

	for (u32 ranges = control & ETMTECR1_RANGES; ranges; ranges &= ranges - 1)
		list_append(&names, range(subject, __ffs64(ranges)));
	name_addresses(&names, subject, subject->reg[ETMTECR2]);
	if (!names.count)
		return "traces user and kernel code";
	return format("traces %s %s", control & ETMTECR1_EXCLUDE ? "all but" : "only",
		      join(&names, ", ", ", and "));
}

static const char *start_stop(const struct subject *subject)
{
	struct strings starts = {}, stops = {}, parts = {};

	name_addresses(&starts, subject, FIELD_GET(ETMTSSCR_START, subject->reg[ETMTSSCR]));
	name_addresses(&stops, subject, FIELD_GET(ETMTSSCR_STOP, subject->reg[ETMTSSCR]));
	if (starts.count)
		list_append(&parts, format("starts at %s", join(&starts, ", ", " or ")));
	if (stops.count)
		list_append(&parts, format("stops at %s", join(&stops, ", ", " or ")));
	return parts.count ? join(&parts, "; ", "; ") : "has no start or stop point";
}

static const char *counter(const struct subject *subject, unsigned int n)
{
	const u64 *reg = subject->reg;

	return format("counter %u starts at %llu and counts down %s%s", n + 1, reg[ETMCNTVR + n],
		      when(subject, reg[ETMCNTENR + n]),
		      reg[ETMCNTRLDEVR + n] == ETM3_NEVER ?
			      "" :
			      format("; it goes back to %llu %s", reg[ETMCNTRLDVR + n],
				     when(subject, reg[ETMCNTRLDEVR + n])));
}

static const char *explain_resource(const struct subject *subject, enum etmx_reg first,
				    unsigned int n)
{
	/* A transition's name has its two states in it. */
	const char *states = etmx_bank_of(first)->name + strlen("ETMSQ");
	u64 value = subject->reg[first + n];

	switch (first) {
	case ETMACVR:
	case ETMACTR:
		return format("comparator %u holds %s", n + 1, address(subject, n));
	case ETMCNTRLDVR ... ETMCNTVR:
		return counter(subject, n);
	case ETMSQ12EVR ... ETMSQ13EVR:
		return format("the sequencer goes from state %c to %c %s", states[0], states[1],
			      when(subject, value));
	case ETMSQR:
		return format("the sequencer begins in state %llu", value + 1);
	case ETMEXTOUTEVR:
		return format("external output %u is high %s", n + 1, when(subject, value));
	case ETMCIDCVR:
		return format("context comparator %u holds %s", n + 1, context(subject->reg, n));
	case ETMCIDCMR:
		return "chooses the bits that context comparators ignore";
	case ETMVMIDCVR:
		return format("the VMID comparator holds %llu", value);
	default:
		return "chooses the external inputs";
	}
}

const char *etm3_explain_register(const struct etmx_caps *caps, const struct etmx_image *image,
				  enum etmx_reg which)
{
	const struct subject subject = { .caps = caps, .image = image, .reg = image->reg };
	enum etmx_reg first = etmx_bank_of(which)->first;
	u64 value = image->reg[which];

	switch (first) {
	case ETMCR:
		return explain_features(etm3_features, image->reg, which) ?:
			       "adds no optional packets";
	case ETMTRIGGER:
		return format("sends one trigger %s", when(&subject, value));
	case ETMTSSCR:
		return start_stop(&subject);
	case ETMSR:
		return value ? "does not wait for a start point" : "waits for a start point";
	case ETMTECR1:
	case ETMTECR2:
		return filter(&subject);
	case ETMTEEVR:
		return value == ETM3_NEVER ? "its enabling event is never true" :
					     format("trace is enabled %s", when(&subject, value));
	case ETMFFLR:
		return format("stalls once fewer than %llu bytes are free", value);
	case ETMSYNCFR:
		return value ? format("sends a sync point every %llu bytes", value) :
			       "sends no sync points after the first";
	case ETMTSEVR:
		return format("adds a timestamp %s", when(&subject, value));
	case ETMAUXCR:
		return format("sets the core's own controls to 0x%llx", value);
	default:
		return explain_resource(&subject, first, which - first);
	}
}

struct strings etm3_explain(const struct etmx_caps *caps, const struct etmx_image *image)
{
	/* The other registers appear inside the sentences of those that select them. */
	static const enum etmx_reg order[] = {
		ETMTECR1,   ETMTSSCR,	ETMSR,	    ETMTEEVR,	ETMSQR,	   ETMSQ12EVR, ETMSQ21EVR,
		ETMSQ23EVR, ETMSQ31EVR, ETMSQ32EVR, ETMSQ13EVR, ETMCNTENR, ETMTRIGGER, ETMEXTOUTEVR,
		ETMCR,	    ETMTSEVR,	ETMFFLR,    ETMSYNCFR,	ETMAUXCR,
	};
	struct strings sentences = {};
	struct etmx_image defaults;
	struct etmx_resources used;

	etmx_default_image(caps, &defaults);
	etmx_find_used(caps, image, &used);
	for (size_t i = 0; i < ARRAY_SIZE(order); i++) {
		const struct etmx_bank *bank = etmx_bank_of(order[i]);
		bool is_always_told =
			order[i] == ETMTECR1 || order[i] == ETMSYNCFR || order[i] == ETMCNTENR ||
			(order[i] == ETMSR && (image->reg[ETMTSSCR] & ETMTSSCR_START));

		for (enum etmx_reg reg = bank->first; reg < bank->first + bank->count; reg++)
			if (etmx_includes(&used, reg) &&
			    (is_always_told || image->reg[reg] != defaults.reg[reg]))
				list_append(&sentences, etm3_explain_register(caps, image, reg));
	}
	return sentences;
}
