// SPDX-License-Identifier: GPL-2.0
/* Features and the precise filters: levels, ranges, and start and stop points. */
#include "compile.h"
#include "compiler.h"

/* What goes in the option's field. */
static u64 field_value(const struct setting *setting)
{
	static const u8 conditionals[] = { 0, 1, 2, 3, 7 }, q_elements[] = { 0, 1, 3 };

	if (setting->id == OPT_CONDITIONAL)
		return conditionals[setting->number];
	return setting->id == OPT_Q_ELEMENTS ? q_elements[setting->number] : 1;
}

static int add_feature(const struct etmx_caps *caps, const struct setting *setting, u64 *reg)
{
	const struct trace_option *option = &trace_options[setting->id];
	u64 least_threshold = FIELD_GET(IDR3_CCITMIN, caps->idr[3]);

	if (setting->id == OPT_SYNC) {
		if (!caps->has.of[ETMX_SYNC_PERIOD])
			return fail(
				"its sync period is fixed; leave out --sync, or choose other CPUs with -C");
		reg[TRCSYNCPR] = setting->number ? __ffs64(setting->number) : 0;
	}
	if (!option->mask)
		return 0;

	reg[option->reg] = etmx_replace(option->mask, reg[option->reg], field_value(setting));
	if (reg[option->reg] & ~etmx_reg_fields(caps, option->reg))
		return fail("it cannot do %s; leave that out, or choose other CPUs with -C",
			    setting_text(setting));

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
	const struct request *request = compiler->request;
	u64 starts = 0, stops = 0;

	request_for_each(start, request, after_is_a_start(request) ? OPT_AFTER : OPT_START)
		starts |= compile_point(compiler, start->location.low,
					start->id == OPT_AFTER ? "--after" : "--start");
	request_for_each(stop, request, OPT_STOP)
		stops |= compile_point(compiler, stop->location.low, "--stop");
	request_for_each(function, request, OPT_FUNCTION) {
		const char *by = format("the entry and returns of %s", function->text);

		starts |= compile_point(compiler, function->location.low, by);
		list_for_each(address, &function->location.returns)
			stops |= compile_point(compiler, *address, by);
	}

	compiler->reg[TRCVISSCTLR] |= FIELD_PREP(VISSCTLR_START, starts) |
				      FIELD_PREP(VISSCTLR_STOP, stops);
	if (starts && !request_find(request, OPT_STARTED))
		compiler->reg[TRCVICTLR] &= ~VICTLR_SSSTATUS;
}

static int check_points(const struct request *request)
{
	request_for_each(start, request, OPT_START)
		request_for_each(stop, request, OPT_STOP)
			if (start->location.low == stop->location.low)
				return fail("%s and %s are the same instruction; move one",
					    setting_text(start), setting_text(stop));
	request_for_each(after, request, OPT_AFTER) {
		const struct setting *next = request_next(request, OPT_AFTER, after);

		if (next && next->location.low == after->location.low)
			return fail(
				"%s comes twice in a row, and one visit would count as both; to count calls, use --function with --nth",
				setting_text(after));
	}
	return 0;
}

int compile(const struct request *request, const struct etmx_caps *caps, u32 owner,
	    struct etmx_image *image)
{
	const struct setting *tid = request_find(request, OPT_TID);
	struct compiler compiler = {
		.request = request,
		.reg = image->reg,
		.budget.caps = caps,
		.thread = tid ? tid->number : owner,
	};
	struct etmx_resources used;
	struct etmx_problem problem;
	struct etmx_image active;

	if (check_points(request))
		return FAILED;
	list_for_each(setting, request)
		if (add_feature(caps, setting, image->reg))
			return FAILED;
	add_levels(caps, request, image->reg);

	if (request_has_filters(request)) {
		/* Ranges come first, because they need aligned pairs of comparators. */
		add_ranges(&compiler);
		add_start_stop(&compiler);
		compile_events(&compiler);
		compile_gate(&compiler);
		if (budget_check(&compiler.budget))
			return FAILED;
	}

	active = *image;
	return etmx_activate_image(caps, &active, &used, &problem) ? fail("%s", problem.text) : 0;
}
