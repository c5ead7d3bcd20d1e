// SPDX-License-Identifier: GPL-2.0
/* ETMv4's features and its precise filters: levels, ranges, and start and stop points. */
#include "etm4.h"

const struct feature etm4_features[NR_OPTIONS] = {
	[OPT_TIMESTAMPS] = { TRCCONFIGR, CONFIGR_TS },
	[OPT_CYCLES] = { TRCCONFIGR, CONFIGR_CCI },
	[OPT_BRANCH_BROADCAST] = { TRCCONFIGR, CONFIGR_BB },
	[OPT_RETURN_STACK] = { TRCCONFIGR, CONFIGR_RS },
	[OPT_CONTEXT_ID] = { TRCCONFIGR, CONFIGR_CID },
	[OPT_VMID] = { TRCCONFIGR, CONFIGR_VMID },
	[OPT_STALL] = { TRCSTALLCTLR, STALLCTLR_ISTALL },
	[OPT_LOADS] = { TRCCONFIGR, BIT(1) },
	[OPT_STORES] = { TRCCONFIGR, BIT(2) },
	[OPT_CONDITIONAL] = { TRCCONFIGR, CONFIGR_COND },
	[OPT_Q_ELEMENTS] = { TRCCONFIGR, CONFIGR_QE },
	[OPT_ATB_TRIGGER] = { TRCEVENTCTL1R, EVENTCTL1R_ATB },
	[OPT_LOW_POWER_OVERRIDE] = { TRCEVENTCTL1R, EVENTCTL1R_LPOVERRIDE },
	[OPT_INSTRUCTION_PRIORITY] = { TRCSTALLCTLR, STALLCTLR_INSTPRIORITY },
	[OPT_NO_OVERFLOW] = { TRCSTALLCTLR, STALLCTLR_NOOVERFLOW },
	[OPT_TRACE_RESET] = { TRCVICTLR, VICTLR_TRCRESET },
	[OPT_TRACE_ERRORS] = { TRCVICTLR, VICTLR_TRCERR },
};

/* What goes in the option's field. */
static u64 field_value(const struct setting *setting)
{
	static const u8 conditionals[] = { 0, 1, 2, 3, 7 }, q_elements[] = { 0, 1, 3 };

	if (setting->id == OPT_CONDITIONAL)
		return conditionals[setting->number];
	return setting->id == OPT_Q_ELEMENTS ? q_elements[setting->number] : 1;
}

int etm4_add_feature(const struct etmx_caps *caps, const struct setting *setting, u64 *reg)
{
	const struct feature *option = &etm4_features[setting->id];
	u64 least_threshold = FIELD_GET(IDR3_CCITMIN, caps->idr[3]);

	if (setting->id == OPT_SYNC) {
		if (!caps->has.of[ETMX_SYNC_PERIOD])
			return fail(
				"its sync period is fixed; leave out --sync, or choose other CPUs with -C");
		reg[TRCSYNCPR] = setting->number ? __ffs64(setting->number) : 0;
		return 0;
	}

	reg[option->reg] = etmx_replace(option->mask, reg[option->reg], field_value(setting));
	if (setting->id == OPT_STALL)
		reg[TRCSTALLCTLR] = etmx_replace(STALLCTLR_LEVEL, reg[TRCSTALLCTLR],
						 setting->number);
	if (setting->id == OPT_CYCLES) {
		if (setting->number && setting->number < least_threshold)
			return fail("its least cycle threshold is %llu; raise --cycles",
				    least_threshold);
		reg[TRCCCCTLR] = setting->number;
	}
	return 0;
}

static void add_levels(const struct etmx_caps *caps, const struct request *request, u64 *reg)
{
	bool user = request_find(request, OPT_USER), kernel = request_find(request, OPT_KERNEL);

	if (!user && !kernel)
		return;
	reg[TRCVICTLR] = etmx_replace(VICTLR_EXCLUDE_EL(0), reg[TRCVICTLR], !user);
	reg[TRCVICTLR] = etmx_replace(VICTLR_EXCLUDE_EL(caps->kernel_el), reg[TRCVICTLR], !kernel);
}

/* Attached to an address comparator, a context comparator is precise. */
static u64 only_thread(struct compiler *compiler, u32 thread, const char *by)
{
	if (!thread)
		return 0;
	if (!compiler->reg[TRCCIDCVR])
		budget_take(&compiler->budget, ETMX_CONTEXT_ID, by);
	compiler->reg[TRCCIDCVR] = thread;
	return ACATR_CID;
}

static void add_range(struct compiler *compiler, const struct location *span, u32 list, u64 type,
		      const char *by)
{
	unsigned int n = budget_take_pair(&compiler->budget, ETMX_ADDRESS, by);

	compiler->reg[TRCACVR + n] = span->low;
	compiler->reg[TRCACVR + n + 1] = span->high;
	compiler->reg[TRCACATR + n] = type;
	compiler->reg[TRCACATR + n + 1] = type;
	compiler->reg[TRCVIIECTLR] |= etmx_replace(list, 0, BIT(n / 2));
}

static void add_ranges(struct compiler *compiler)
{
	static const struct location everywhere = { .high = ~0ULL };
	const struct setting *tid = request_find(compiler->request, OPT_TID);
	u64 type = only_thread(compiler, tid ? tid->number : 0, "--tid");

	request_for_each(range, compiler->request, OPT_RANGE)
		add_range(compiler, &range->location, VIIECTLR_INCLUDE, type, "--range");
	if (tid && !request_find(compiler->request, OPT_RANGE))
		add_range(compiler, &everywhere, VIIECTLR_INCLUDE, type, "--tid");
	request_for_each(range, compiler->request, OPT_EXCLUDE)
		add_range(compiler, &range->location, VIIECTLR_EXCLUDE, 0, "--exclude");
}

u16 compile_point(struct compiler *compiler, u64 address, const char *by)
{
	unsigned int n;

	for (n = 0; n < ETMX_MAX_ADDRESSES; n++)
		if ((compiler->points & BIT(n)) && compiler->reg[TRCACVR + n] == address)
			return BIT(n);

	n = budget_take(&compiler->budget, ETMX_ADDRESS, by);
	compiler->reg[TRCACVR + n] = address;
	compiler->reg[TRCACATR + n] = only_thread(compiler, compiler->thread, by);
	compiler->points |= BIT(n);
	return BIT(n);
}

static void add_start_stop(struct compiler *compiler)
{
	u32 points = compile_start_stop(compiler, compile_point);

	compiler->reg[TRCVISSCTLR] |= points;
	if ((points & VISSCTLR_START) && !request_find(compiler->request, OPT_STARTED))
		compiler->reg[TRCVICTLR] &= ~VICTLR_SSSTATUS;
}

int etm4_add_filters(struct compiler *compiler, struct etmx_image *image)
{
	add_levels(compiler->budget.caps, compiler->request, image->reg);
	if (!request_has_filters(compiler->request))
		return 0;

	/* Ranges come first, because they need aligned pairs of comparators. */
	add_ranges(compiler);
	add_start_stop(compiler);
	compile_events(compiler);
	compile_gate(compiler);
	return 0;
}
