// SPDX-License-Identifier: GPL-2.0
/* Joins the traced and the unwound frames of a call stack. */
#include "backtrace.h"
#include "branch.h"

static void add_step(struct backtrace *backtrace, enum step_kind kind, const char *name,
		     u64 position)
{
	list_append(&backtrace->steps,
		    (struct step){ .kind = kind, .name = name, .position = position });
}

static struct function *function_at(const struct backtrace *backtrace, u64 address)
{
	return site_look_up(&backtrace->analysis->functions, backtrace->space, address).function;
}

static const char *name_at(const struct backtrace *backtrace, u64 address)
{
	struct place place = space_place_of(backtrace->space, address);

	return place.function ? function_at(backtrace, address)->name :
				place_text(&backtrace->analysis->functions, &place);
}

/* Whether it came between a branch and the first instruction at that branch's target. */
static bool came_after_branch(const struct frame *interruption)
{
	enum ending ending = interruption->interrupted.ending;

	return ending == JUMPS || ending == CALLS || ending == RETURNS;
}

static u64 start_before(const struct space *space, u64 end)
{
	return instruction_before(space, instruction_set_at(space, end - THUMB_SIZE, A64), end);
}

/* The instruction that the frame below @above has got to; or 0. */
static u64 position_below(const struct space *space, const struct frame *above)
{
	if (!frame_is_interruption(above) || above->number == EXCEPTION_CALL)
		return above->return_address ? start_before(space, above->return_address) : 0;
	if (came_after_branch(above))
		return start_before(space, above->interrupted.end);
	return above->return_address;
}

static void add_function(struct backtrace *backtrace, const struct frame *frame, u64 position)
{
	/* After a gap, the place may be in a function that has no frame. */
	if (position && function_at(backtrace, position) != frame->running)
		position = 0;
	add_step(backtrace, frame->level ? STEP_KERNEL : STEP_USER, frame->function->name,
		 position);
}

static void add_missing(struct backtrace *backtrace)
{
	const char *name = "[no code]";
	size_t count = backtrace->steps.count;

	if (count && same(backtrace->steps.at[count - 1].name, name))
		backtrace->steps.count--;
	add_step(backtrace, STEP_UNKNOWN, name, 0);
}

static void add_interruption(struct backtrace *backtrace, const struct frame *frame, bool is_shown)
{
	if (is_shown)
		add_step(backtrace, frame->kind == FRAME_SIGNAL ? STEP_SIGNAL : STEP_REMARK,
			 frame->function->name, 0);
	if (frame->number == EXCEPTION_ALIGNMENT && came_after_branch(frame))
		add_step(backtrace, STEP_REMARK, "[misaligned address]", 0);
	else if (!space_code_at(backtrace->space, frame->return_address).size)
		add_step(backtrace, STEP_REMARK, "[no code]", 0);
}

void backtrace_add_traced(struct backtrace *backtrace, const struct frame *frames, size_t depth,
			  u64 address, bool shows_top)
{
	for (size_t i = depth; i--;) {
		const struct frame *frame = &frames[i];
		bool is_top = i + 1 == depth;

		/* As in the stack in memory, a function that has made a tail call is gone. */
		if (!is_top && frame[1].is_attached)
			continue;
		if (frame_is_interruption(frame))
			add_interruption(backtrace, frame, shows_top || !is_top);
		else if (frame->running && frame->running->is_missing)
			add_missing(backtrace);
		else if (frame->running)
			add_function(backtrace, frame,
				     is_top ? address :
					      position_below(backtrace->space, frame + 1));
		else
			add_step(backtrace, STEP_UNKNOWN, frame->function->name, 0);
	}
	backtrace->traced = backtrace->steps.count;
}

/* Whether the trace cannot tell how this frame and the one before it are joined. */
static bool is_unknown(const struct step *step)
{
	return step->kind == STEP_UNKNOWN || (step->kind == STEP_USER && !step->position);
}

bool backtrace_is_whole(const struct backtrace *backtrace)
{
	list_for_each(step, &backtrace->steps)
		if (is_unknown(step))
			return false;
	return backtrace->steps.count && !backtrace->why_short;
}

static bool agree(const struct step *step, const struct unwound_frame *frame)
{
	if (step->kind == STEP_SIGNAL || frame->is_signal)
		return step->kind == STEP_SIGNAL && frame->is_signal;
	/* The registers do not tell a system call from an interrupt just after it. */
	return step->position == frame->position ||
	       (frame->is_interrupted && step->position == frame->position + INSTRUCTION_SIZE);
}

static void add_reason(struct backtrace *backtrace, const char *problem)
{
	const char *reason = format("the thread's stack in memory %s", problem);

	backtrace->why_short = backtrace->why_short ?
				       format("%s; and %s", backtrace->why_short, reason) :
				       reason;
}

static void add_unwound_frame(struct backtrace *backtrace, const struct unwound_frame *frame)
{
	if (frame->is_signal)
		add_step(backtrace, STEP_SIGNAL, "[signal]", 0);
	else
		add_step(backtrace, STEP_USER, name_at(backtrace, frame->position),
			 frame->position);
}

void backtrace_add_unwound(struct backtrace *backtrace, const struct unwound_stack *unwound)
{
	const struct step *steps = backtrace->steps.at;
	size_t count = backtrace->steps.count, kept = 0, agreed = 0;
	const char *problem = NULL;

	while (kept < count && steps[kept].kind != STEP_USER)
		kept++;
	for (; kept < count && !is_unknown(&steps[kept]) && !problem; kept++, agreed++) {
		if (agreed == unwound->frames.count)
			problem = unwound->problem ?: "disagrees with the trace";
		else if (!agree(&steps[kept], &unwound->frames.at[agreed]))
			problem = "disagrees with the trace";
	}
	/* What the trace has beyond a gap is given up only for a whole stack. */
	if (kept < count || agreed == unwound->frames.count)
		problem = problem ?: unwound->problem;
	if (problem) {
		if (backtrace->why_short || !count)
			add_reason(backtrace, problem);
		return;
	}

	backtrace->steps.count = kept;
	/* The trace has only the kernel's side, and not all the way from its entry. */
	if (!agreed && kept && steps[kept - 1].kind == STEP_KERNEL)
		add_step(backtrace, STEP_UNKNOWN, "[unknown]", 0);
	backtrace->traced = backtrace->steps.count;
	for (size_t i = agreed; i < unwound->frames.count; i++)
		add_unwound_frame(backtrace, &unwound->frames.at[i]);

	backtrace->is_unconfirmed = unwound->problem;
	if (unwound->problem)
		add_reason(backtrace, unwound->problem);
	else
		backtrace->why_short = NULL;
}
