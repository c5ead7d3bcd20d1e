// SPDX-License-Identifier: GPL-2.0
/* A PTM's or an ETMv3's features, and its start and stop points. */
#include "etm3.h"

const struct feature etm3_features[NR_OPTIONS] = {
	[OPT_TIMESTAMPS] = { ETMCR, ETMCR_TIMESTAMPS },
	[OPT_CYCLES] = { ETMCR, ETMCR_CYCLES },
	[OPT_BRANCH_BROADCAST] = { ETMCR, ETMCR_BROADCAST },
	[OPT_RETURN_STACK] = { ETMCR, ETMCR_RETURN_STACK },
	[OPT_CONTEXT_ID] = { ETMCR, ETMCR_CONTEXT_ID },
	[OPT_VMID] = { ETMCR, ETMCR_VMID },
	[OPT_STALL] = { ETMCR, ETMCR_STALL },
};

/* A level counts the FIFO's free bytes, in fours. */
#define BYTES_PER_STALL_LEVEL 4

int etm3_add_feature(const struct etmx_caps *caps, const struct setting *setting, u64 *reg)
{
	if (setting->id == OPT_SYNC) {
		if (setting->number > LONGEST_SYNC_PERIOD && !setting->preset)
			return fail("its sync points are at most %d bytes apart; lower --sync",
				    LONGEST_SYNC_PERIOD);
		reg[ETMSYNCFR] = min_t(u64, setting->number, LONGEST_SYNC_PERIOD);
	}
	if (setting->id == OPT_CYCLES && setting->number > 1)
		return fail("it counts every cycle, and has no threshold; write --cycles alone");
	if (setting->id == OPT_STALL)
		reg[ETMFFLR] = (setting->number + 1) * BYTES_PER_STALL_LEVEL;
	reg[ETMCR] |= etm3_features[setting->id].mask;
	return 0;
}

unsigned int comparator_at(struct compiler *compiler, u64 address, u32 extra, const char *by)
{
	u32 type = etm3_instruction_type(compiler->budget.caps) | extra |
		   tie_to_thread(compiler, compiler->thread, by);
	unsigned int n;

	for (n = 0; n < ETMX_MAX_ADDRESSES; n++)
		if ((compiler->points & BIT(n)) && compiler->reg[ETMACVR + n] == address &&
		    compiler->reg[ETMACTR + n] == type)
			return n;

	n = budget_take(&compiler->budget, ETMX_ADDRESS, by);
	compiler->reg[ETMACVR + n] = address;
	compiler->reg[ETMACTR + n] = type;
	compiler->points |= BIT(n);
	return n;
}

static u16 add_point(struct compiler *compiler, u64 address, const char *by)
{
	return BIT(comparator_at(compiler, address, 0, by));
}

static void add_start_stop(struct compiler *compiler)
{
	u32 points = compile_start_stop(compiler, add_point);

	if (!points)
		return;
	budget_take(&compiler->budget, ETMX_START_STOP, "start and stop points");
	compiler->reg[ETMTSSCR] = points;
	compiler->reg[ETMTECR1] |= ETMTECR1_START_STOP;
	if (!(points & ETMTSSCR_START) || request_find(compiler->request, OPT_STARTED))
		compiler->reg[ETMSR] = ETMSR_STARTED;
}

int etm3_add_filters(struct compiler *compiler, struct etmx_image *image)
{
	list_for_each(setting, compiler->request) {
		if (setting->location.high > ETM3_LAST_ADDRESS)
			return fail("%s: its addresses have 32 bits; check the address",
				    setting_text(setting));
		if (setting->id == OPT_EVENT)
			return fail(
				"this needs %s (for --event), but the unit has 0; use 'etmctl mark', or --start and --stop",
				counted(request_count(compiler->request, OPT_EVENT), "event",
					"events"));
	}

	/* Ranges come first, because they need aligned pairs of comparators. */
	if (compile_ranges(compiler, image))
		return FAILED;
	if (!request_has_filters(compiler->request))
		return 0;
	add_start_stop(compiler);
	return compile_trace_enable(compiler);
}
