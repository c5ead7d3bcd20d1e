// SPDX-License-Identifier: GPL-2.0
/* It knows what it made each instruction do, so it shares no classifier with a decoder. */
#include "fake.h"

#define KERNEL	    0xffff800080000000
#define NOWHERE	    0x7f0000000000
#define CODE_LENGTH 3000
#define MAX_RETURNS 16

enum { FIRST_PROCESS, SECOND_PROCESS, THE_KERNEL, NR_IMAGES };
enum kind { PLAIN, WAIT, BARRIER, CONDITIONAL, ALWAYS, COMPUTED };

static const struct form {
	u32 opcode;
	enum kind kind;
	enum ending ending;
	u8 shift, width;
} forms[] = {
	{ RET, COMPUTED, RETURNS },
	{ 0xd65f0fff, COMPUTED, RETURNS }, /* retab */
	{ 0xd61f0220, COMPUTED, JUMPS }, /* br x17 */
	{ 0xd71f0822, COMPUTED, JUMPS }, /* braa x1, x2 */
	{ 0xd61f0c3f, COMPUTED, JUMPS }, /* brabz x1 */
	{ 0xd63f0020, COMPUTED, CALLS }, /* blr x1 */
	{ 0xd73f0c22, COMPUTED, CALLS }, /* blrab x1, x2 */
	{ 0xd63f083f, COMPUTED, CALLS }, /* blraaz x1 */
	{ 0xd69f03e0, COMPUTED, RETURNS_FROM_EXCEPTION }, /* eret */
	{ 0xd69f0bff, COMPUTED, RETURNS_FROM_EXCEPTION }, /* eretaa */
	{ 0x14000000, ALWAYS, JUMPS, 0, 26 }, /* b */
	{ 0x94000000, ALWAYS, CALLS, 0, 26 }, /* bl */
	{ 0xd5033fdf, BARRIER }, /* isb */
	{ WFI, WAIT },
	{ 0xd503205f, WAIT }, /* wfe */
	{ 0xd5033bbf, PLAIN }, /* dmb ish */
	{ 0xd4000001, PLAIN }, /* svc #0 */
#define FIRST_COMMON_FORM 17
	{ 0x5400000b, CONDITIONAL, JUMPS, 5, 19 }, /* b.lt */
	{ 0xb5000003, CONDITIONAL, JUMPS, 5, 19 }, /* cbnz x3 */
	{ 0x36180000, CONDITIONAL, JUMPS, 5, 14 }, /* tbz w0, #3 */
	{ NOP, PLAIN },
	{ 0x91000400, PLAIN }, /* add x0, x0, #1 */
	{ 0xf9400020, PLAIN }, /* ldr x0, [x1] */
	{ 0xd503233f, PLAIN }, /* paciasp */
};

static struct image {
	u32 code[CODE_LENGTH];
	const struct form *forms[CODE_LENGTH];
	int targets[CODE_LENGTH];
} images[NR_IMAGES];

struct walker {
	struct writer out;
	const struct walk_plan *plan;
	u64 *ranges;
	unsigned int process;
	u64 at;
	u64 time;
	size_t last_sync;
	u64 returns[MAX_RETURNS];
	size_t nr_returns;
};

static void make_images(void)
{
	unsigned int seed = 1;

	if (images[0].forms[0])
		return;
	for (struct image *image = images; image < images + NR_IMAGES; image++) {
		for (int i = 0; i < CODE_LENGTH; i++) {
			size_t first = seeded(&seed, 4) ? FIRST_COMMON_FORM : 0;
			const struct form *form =
				&forms[first + seeded(&seed, ARRAY_SIZE(forms) - first)];

			image->forms[i] = form = i == CODE_LENGTH - 1 ? &forms[0] : form;
			image->targets[i] = seeded(&seed, CODE_LENGTH);
			image->code[i] = form->opcode |
					 ((image->targets[i] - i) & (BIT(form->width) - 1))
						 << form->shift;
		}
	}
}

void walk_add_code(struct capture *capture)
{
	make_images();
	for (int i = FIRST_PROCESS; i <= SECOND_PROCESS; i++)
		fake_exec(capture, 0, WALK_TID + i,
			  fake_program(WALK_USER, images[i].code, CODE_LENGTH));
	space_add_program(&capture->shared,
			  fake_program(KERNEL, images[THE_KERNEL].code, CODE_LENGTH), 0);
}

static bool one_in(struct walker *walker, unsigned int n)
{
	return !seeded(&walker->out.seed, n);
}

static bool has(const struct walker *walker, u64 feature)
{
	return walker->plan->config & feature;
}

static u64 base_of(u64 address)
{
	return address >= KERNEL ? KERNEL : WALK_USER;
}

static const struct image *image_at(const struct walker *walker, u64 address)
{
	return &images[address >= KERNEL ? THE_KERNEL : walker->process];
}

static const struct form *form_at(const struct walker *walker, u64 address)
{
	return image_at(walker, address)->forms[(address - base_of(address)) / INSTRUCTION_SIZE];
}

static u64 next_waypoint(const struct walker *walker, u64 at)
{
	enum kind least = walker->plan->protocol == PROTOCOL_ETE ? WAIT : BARRIER;

	while (form_at(walker, at)->kind < least)
		at += INSTRUCTION_SIZE;
	return at;
}

static u64 anywhere(struct walker *walker, u64 base)
{
	return base + INSTRUCTION_SIZE * (u64)seeded(&walker->out.seed, CODE_LENGTH);
}

static void announce(struct walker *walker)
{
	send_context(&walker->out, walker->at, walker->at >= KERNEL, WALK_TID + walker->process);
}

static void switch_context(struct walker *walker)
{
	walker->process = seeded(&walker->out.seed, 2);
	walker->at = anywhere(walker, one_in(walker, 2) ? KERNEL : WALK_USER);
	announce(walker);
}

static void synchronise(struct walker *walker)
{
	send_sync(&walker->out);
	walker->last_sync = walker->out.bytes.count;
	walker->nr_returns = 0;
}

static void push_return(struct walker *walker, u64 address)
{
	if (walker->nr_returns == MAX_RETURNS)
		memmove(walker->returns, walker->returns + 1,
			--walker->nr_returns * sizeof(address));
	walker->returns[walker->nr_returns++] = address;
}

/* Returns false if the target is left for the return stack to supply. */
static bool go_to_computed_target(struct walker *walker, const struct form *form)
{
	bool has_stack = has(walker, CONFIGR_RS);

	if (has_stack && form->ending == RETURNS && walker->nr_returns && !one_in(walker, 4)) {
		walker->at = walker->returns[--walker->nr_returns];
		return false;
	}
	if (form->ending == RETURNS_FROM_EXCEPTION) {
		if (walker->plan->protocol == PROTOCOL_ETM4)
			send_bytes(&walker->out, 0x07);
		switch_context(walker);
		return true;
	}

	walker->at = anywhere(walker, base_of(walker->at));
	if (!has_stack && one_in(walker, 20)) {
		send_exception(&walker->out, EXCEPTION_IRQ, walker->at, true);
		switch_context(walker);
		return true;
	}
	if (one_in(walker, 20)) {
		send_address(&walker->out, NOWHERE);
		send_atoms(&walker->out, "ENE");
	}
	send_address(&walker->out, walker->at);
	return true;
}

/* Returns false if the decoder will know the address only at the next atom. */
static bool run_block(struct walker *walker)
{
	bool by_source = walker->plan->protocol == PROTOCOL_ETE && !has(walker, CONFIGR_RS) &&
			 one_in(walker, 8);
	u64 last = next_waypoint(walker, walker->at), base = base_of(last);
	const struct form *form;
	bool taken;

	while (by_source && form_at(walker, last)->kind == CONDITIONAL && one_in(walker, 2))
		last = next_waypoint(walker, last + INSTRUCTION_SIZE);
	form = form_at(walker, last);
	by_source &= form->kind >= CONDITIONAL || last != next_waypoint(walker, walker->at);
	taken = by_source || form->kind != CONDITIONAL || one_in(walker, 2);

	if (by_source)
		send_source_address(&walker->out, last);
	else
		send_atoms(&walker->out, taken ? "E" : "N");
	digest_range(walker->ranges, walker->at, last + INSTRUCTION_SIZE,
		     taken ? form->ending : FALLS_THROUGH);
	if (form->ending == CALLS)
		push_return(walker, last + INSTRUCTION_SIZE);
	if (form->kind == COMPUTED)
		return go_to_computed_target(walker, form);

	walker->at = last + INSTRUCTION_SIZE;
	if (taken && form->width)
		walker->at = base +
			     INSTRUCTION_SIZE * (u64)image_at(walker, last)
							->targets[(last - base) / INSTRUCTION_SIZE];
	if (taken && form->width && has(walker, CONFIGR_BB))
		send_address(&walker->out, walker->at);
	return true;
}

static void take_exception(struct walker *walker)
{
	u64 room = (next_waypoint(walker, walker->at) - walker->at) / INSTRUCTION_SIZE;
	u64 end = walker->at + INSTRUCTION_SIZE * (u64)seeded(&walker->out.seed, room + 1);

	if (end != walker->at)
		digest_range(walker->ranges, walker->at, end, FALLS_THROUGH);
	send_exception(&walker->out, one_in(walker, 2) ? EXCEPTION_CALL : EXCEPTION_IRQ, end,
		       false);
	switch_context(walker);
}

static void break_off(struct walker *walker)
{
	if (one_in(walker, 4)) {
		send_overflow(&walker->out);
		synchronise(walker);
	}
	send_trace_on(&walker->out);
	walker->nr_returns = 0;
	switch_context(walker);
}

static void send_extras(struct walker *walker)
{
	unsigned int *seed = &walker->out.seed;

	if (has(walker, CONFIGR_TS) && one_in(walker, 30))
		send_timestamp(&walker->out, walker->time += 1ULL << seeded(seed, 44));
	if (has(walker, CONFIGR_CCI) && one_in(walker, 10))
		send_cycles(&walker->out, CYCLE_THRESHOLD + seeded(seed, 1 << seeded(seed, 12)));
	if (one_in(walker, 100))
		send_bytes(&walker->out, 0x71 + seeded(seed, 15));
	if (walker->plan->protocol == PROTOCOL_ETE && one_in(walker, 100))
		send_bytes(&walker->out, 0x70, 0x70);
}

struct bytes walk(const struct walk_plan *plan, u64 *ranges)
{
	struct walker walker = {
		.out = { .seed = plan->seed },
		.plan = plan,
		.ranges = ranges,
		.time = BIT(60),
	};

	make_images();
	synchronise(&walker);
	send_trace_on(&walker.out);
	switch_context(&walker);
	while (walker.out.bytes.count < plan->size) {
		bool is_settled = run_block(&walker);

		send_extras(&walker);
		if (one_in(&walker, 60)) {
			take_exception(&walker);
		} else if (one_in(&walker, 300)) {
			break_off(&walker);
		} else if (is_settled &&
			   walker.out.bytes.count - walker.last_sync > plan->sync_period) {
			synchronise(&walker);
			announce(&walker);
		}
	}
	return writer_bytes(&walker.out);
}
