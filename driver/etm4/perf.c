// SPDX-License-Identifier: GPL-2.0
/* A cs_etm event on an ETMv4 or an ETE: its options, its filters, and the state that it keeps. */
#include <linux/pid_namespace.h>

#include <asm/insn.h>

#include "../family.h"

static const struct {
	u32 option;
	u32 configr;
} features[] = {
	{ BIT(ETM_OPT_BRANCH_BROADCAST), CONFIGR_BB },
	{ BIT(ETM_OPT_CYCACC), CONFIGR_CCI },
	{ BIT(ETM_OPT_CTXTID), CONFIGR_CID },
	{ BIT(ETM_OPT_CTXTID2), CONFIGR_VMID | CONFIGR_VMIDOPT },
	{ BIT(ETM_OPT_TS), CONFIGR_TS },
	{ BIT(ETM_OPT_RETSTK), CONFIGR_RS },
};

static u32 format_of(const struct etmx_caps *caps, const struct perf_event *event)
{
	u32 configr = 0;
	unsigned int i;

	for (i = 0; i < ARRAY_SIZE(features); i++)
		if (etmx_perf_options(&event->attr) & features[i].option)
			configr |= features[i].configr;
	/* The return stack only saves bytes, so a unit without one need not fail. */
	if (!(caps->idr[0] & IDR0_RETSTACK))
		configr &= ~CONFIGR_RS;
	/* These would show another namespace the PIDs of the initial one. */
	if (event->ns != &init_pid_ns)
		configr &= ~(CONFIGR_CID | CONFIGR_VMID);
	return configr;
}

static int add_features(const struct etmx_caps *caps, const struct perf_event *event,
			struct etmx_image *image, struct etmx_problem *problem)
{
	const struct perf_event_attr *attr = &event->attr;
	u32 threshold = etmx_perf_config3(attr) & CCCTLR_THRESHOLD;
	u16 cycles = etmx_perf_timestamp_cycles(attr);
	u64 *reg = image->reg;
	bool has_own_period = reg[TRCTSCTLR] || (reg[TRCCONFIGR] & CONFIGR_TS);

	if ((attr->config & BIT(ETM_OPT_CTXTID2)) && caps->kernel_el != 2)
		return etmx_refuse(problem, "contextid2 needs a kernel at EL2; use contextid");
	etm4_compare_pids_in_vmid(caps, image);
	reg[TRCCONFIGR] = format_of(caps, event) | (reg[TRCCONFIGR] & CONFIGR_VMIDOPT);
	if (threshold)
		reg[TRCCCCTLR] = max_t(u32, threshold, FIELD_GET(IDR3_CCITMIN, caps->idr[3]));

	/* perf orders CPUs by their timestamps, so it wants more than sync points would give it. */
	if (!(reg[TRCCONFIGR] & CONFIGR_TS) || has_own_period || !cycles ||
	    etm4_add_timestamp_counter(caps, image, cycles))
		return 0;
	/* perf gives every per-CPU event timestamps, unasked. Those of sync points must do. */
	if (event->cpu >= 0)
		return 0;
	return etmx_refuse(problem,
			   "no counter or selector is left for timestamps; leave that option out");
}

static int add_levels(const struct etmx_caps *caps, const struct perf_event_attr *attr,
		      struct etmx_image *image, struct etmx_problem *problem)
{
	u32 user = VICTLR_EXCLUDE_EL(0), kernel = VICTLR_EXCLUDE_EL(caps->kernel_el);
	u32 excluded = (attr->exclude_user ? user : 0) | (attr->exclude_kernel ? kernel : 0);
	u32 wanted = (user | kernel) & ~excluded;

	if (wanted && !(wanted & ~image->reg[TRCVICTLR]))
		return etmx_refuse(
			problem,
			"the configuration excludes all the code that the event asks for; check its u and k");
	image->reg[TRCVICTLR] |= excluded;
	return 0;
}

/* Nobody can read an event's sequencer, so one that selects nothing, as autofdo's, is a waste. */
static void drop_idle_sequencer(const struct etmx_caps *caps, struct etmx_image *image)
{
	struct etmx_resources used;
	enum etmx_reg reg;

	etmx_find_used(caps, image, &used);
	if (used.of[ETMX_STATE])
		return;
	for (reg = TRCSEQEVR; reg <= TRCSEQSTR; reg++)
		image->reg[reg] = 0;
}

int etmx_perf_add_options(const struct etmx_caps *caps, const struct perf_event *event,
			  struct etmx_image *image, struct etmx_problem *problem)
{
	if (add_levels(caps, &event->attr, image, problem))
		return -EINVAL;
	drop_idle_sequencer(caps, image);
	return add_features(caps, event, image, problem);
}

/* A filter matches only where the event may trace, or it could be used to find the kernel. */
static void set_comparator(u64 *reg, unsigned int n, u64 address)
{
	reg[TRCACVR + n] = address;
	reg[TRCACATR + n] = FIELD_PREP(ACATR_EXLEVEL, FIELD_GET(VICTLR_EXLEVEL, reg[TRCVICTLR]));
}

static void add_filter(const struct etmx_perf_filter *filter, unsigned int n, u64 *reg)
{
	if (filter->type == ETMX_PERF_RANGE) {
		/* perf's ranges end before their stop address; the hardware's include it. */
		set_comparator(reg, n, filter->start);
		set_comparator(reg, n + 1, max(filter->stop, filter->start + 1) - 1);
		reg[TRCVIIECTLR] |= BIT(n / 2);
	} else if (filter->type == ETMX_PERF_START) {
		set_comparator(reg, n, filter->start);
		reg[TRCVISSCTLR] |= BIT(n);
		reg[TRCVICTLR] &= ~VICTLR_SSSTATUS;
	} else {
		/* Until its file is mapped every point is at 0, which a start and a stop cannot share. */
		set_comparator(reg, n, filter->stop ?: AARCH64_INSN_SIZE);
		reg[TRCVISSCTLR] |= FIELD_PREP(VISSCTLR_STOP, BIT(n));
	}
}

int etmx_perf_add_filters(const struct etmx_caps *caps, const struct perf_event *event,
			  const struct etmx_perf_filters *filters, struct etmx_image *image,
			  struct etmx_problem *problem)
{
	/* The core never mixes ranges with start and stop points. */
	bool ranges = filters->filter[0].type == ETMX_PERF_RANGE;
	struct etmx_resources used;
	unsigned int i;
	u32 spare;

	if (!filters->count)
		return 0;

	etmx_find_used(caps, image, &used);
	if (ranges ? image->reg[TRCVIIECTLR] & VIIECTLR_INCLUDE : used.of[ETMX_START_STOP])
		return etmx_refuse(problem,
				   "both --filter and the configuration set %s; use only one",
				   ranges ? "ranges" : "start or stop points");

	spare = caps->has.of[ETMX_ADDRESS] & ~used.of[ETMX_ADDRESS];
	for (i = 0; i < filters->count; i++) {
		int n = etmx_take_comparators(&spare, ranges ? 2 : 1);

		if (n < 0)
			return etmx_refuse(
				problem,
				"there are address comparators for only %u of the %u filters", i,
				filters->count);
		add_filter(&filters->filter[i], n, image->reg);
	}
	return 0;
}

/* It fits in two words that the cs_etm PMU has no use for. */
#define kept_counters(event) ((event)->hw.config_base)
#define kept_flags(event)    ((event)->hw.event_base)
#define KEPT_COUNTER(n)	     (CNTVR_VALUE << 16 * (n))
#define KEPT_FIRED(n)	     BIT(n)
#define KEPT_STATE	     GENMASK(9, 8)
#define KEPT_ANYTHING	     BIT(10)

bool etmx_perf_keep_state(struct perf_event *event, const struct etmx_run *run)
{
	const u64 *live = run->live.reg;
	unsigned int n;

	kept_flags(event) = KEPT_ANYTHING | FIELD_PREP(KEPT_STATE, live[TRCSEQSTR] & SEQSTR_STATE);
	for (n = 0; n < ETMX_MAX_SINGLE_SHOTS; n++)
		if (live[TRCSSCSR + n] & SSCSR_STATUS)
			kept_flags(event) |= KEPT_FIRED(n);
	for (n = 0; n < ETMX_MAX_COUNTERS; n++)
		kept_counters(event) = etmx_replace(KEPT_COUNTER(n), kept_counters(event),
						    live[TRCCNTVR + n]);
	return live[TRCVICTLR] & VICTLR_SSSTATUS;
}

void etmx_perf_resume_state(const struct perf_event *event, bool started, struct etmx_run *run)
{
	u64 *live = run->live.reg;
	unsigned int n;

	/* This much a new thread inherits. */
	if (started)
		live[TRCVICTLR] |= VICTLR_SSSTATUS;
	if (!(kept_flags(event) & KEPT_ANYTHING))
		return;

	if (!started)
		live[TRCVICTLR] &= ~VICTLR_SSSTATUS;
	live[TRCSEQSTR] = FIELD_GET(KEPT_STATE, kept_flags(event));
	for (n = 0; n < ETMX_MAX_SINGLE_SHOTS; n++)
		live[TRCSSCSR + n] = kept_flags(event) & KEPT_FIRED(n) ? SSCSR_STATUS : 0;
	for (n = 0; n < ETMX_MAX_COUNTERS; n++)
		live[TRCCNTVR + n] = etmx_get(KEPT_COUNTER(n), kept_counters(event));
}
