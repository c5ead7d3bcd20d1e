// SPDX-License-Identifier: GPL-2.0
/* How it ended: the last calls, the call stack and the instruction that faulted. */
#include "analysis/last.h"
#include "backtrace.h"
#include "decode/freeze-event.h"
#include "instruction.h"
#include "listing.h"

static struct consumer *begin(struct output *output)
{
	return disassembler_load() ?
		       NULL :
		       &last_create(&output->analysis, output->options.last)->stacks.consumer;
}

static void write_calls(struct output *output, const struct scene *scene)
{
	struct writer *out = &output->writer;

	/* Unlike in `calls`, a CPU with no line gets no heading. */
	struct listing listing = { .output = output, .names_threads = true, .skips_sources = true };
	size_t least = MAX_CALL_DEPTH;

	for (size_t i = 0; i < scene->call_count; i++)
		least = min_t(size_t, least, scene->calls[i].depth);
	write_format(out, "Last %zu call%s:\n", scene->call_count,
		     scene->call_count == 1 ? "" : "s");
	for (const struct call *call = scene->calls; call < scene->calls + scene->call_count;
	     call++) {
		listing_turn_to(&listing, &call->context, call->time);
		listing_begin_line(&listing, call->time, call->depth - least);
		write_text(out, call->function->name);
		write_char(out, '\n');
	}
}

static void write_instruction(struct output *output, const char *title,
			      const struct context *traced, u64 address)
{
	/* The branch that led there may have changed it. */
	enum instruction_set set = instruction_set_at(traced->space, address,
						      instruction_set_of(traced));
	struct context context = { .space = traced->space,
				   .is_a64 = set == A64,
				   .is_thumb = set == T32 };
	struct place place = space_place_of(traced->space, address);
	bool is_misaligned = set == A64 && address % INSTRUCTION_SIZE;

	write_format(&output->writer, "%s:\n  %llx  %s  %s\n  %s\n", title, address,
		     place_text(&output->analysis.functions, &place),
		     is_misaligned ? "(misaligned)" : instruction_text(&context, address),
		     (is_misaligned ? NULL : exact_line_text(&place)) ?: "(no source line)");
}

static void write_jump(struct output *output, const struct scene *scene,
		       const struct taken_branch *jump, u64 address)
{
	struct place target = space_place_of(scene->context.space, jump->to);

	write_char(&output->writer, '\n');
	write_instruction(output,
			  (jump->to ^ address) & TRACED_ADDRESS_BITS ?
				  format("Branch before that, which went to %llx (%s)", jump->to,
					 place_text(&output->analysis.functions, &target)) :
				  "Branch that went there",
			  &scene->context, jump->from);
}

static const char *title_of_instruction(const struct last *last)
{
	if (!last->is_hit)
		return final_fault(last) ? "The trace ends in a fault at" :
					   "Last instruction traced";
	if (freeze_is_fault(last->freeze))
		return "Faulting instruction";
	return last->freeze->at_delivery ? "The signal came at" : "Instruction reached";
}

static void write_scene(const struct last *last)
{
	struct output *output = output_of(last->stacks.analysis);
	struct writer *out = &output->writer;
	const struct scene *scene = &last->scene;
	const struct frame *fault = final_fault(last);
	u64 address = fault && !last->is_hit ? fault->return_address : scene->address;
	const struct taken_branch *jump = fault ? wild_jump_to(scene, fault, address) : NULL;
	struct backtrace backtrace = last_backtrace(last, jump);

	write_calls(output, scene);
	write_text(out, "\nCall stack, innermost first:\n");
	write_backtrace(&backtrace);
	write_char(out, '\n');
	write_instruction(output, title_of_instruction(last), &scene->context, address);
	if (jump)
		write_jump(output, scene, jump, address);
}

static void write_miss(const struct last *last)
{
	struct writer *out = &output_of(last->stacks.analysis)->writer;
	struct output *output = output_of(last->stacks.analysis);
	const struct freeze *freeze = last->freeze;
	struct context context = {
		.space = capture_space(output->capture, freeze->tid, freeze->time), .is_a64 = true
	};
	struct backtrace backtrace;

	if (last->scene.depth)
		write_char(out, '\n');
	write_instruction(output, "Missed; it happened at", &context, freeze->pc);
	list_append(
		&output->analysis.notes,
		"a miss: the instruction that stopped the recording is not in the trace; it was overwritten, or left out by a filter, --cpu or --pid");
	if (!freeze_has_registers(freeze))
		return;

	backtrace = last_backtrace_of_miss(last);
	write_text(out, "\nIts user call stack then, innermost first:\n");
	write_backtrace(&backtrace);
}

static void write_cause(const struct last *last)
{
	struct writer *out = &output_of(last->stacks.analysis)->writer;
	const struct capture *capture = output_of(last->stacks.analysis)->capture;
	const struct freeze *freeze = last->freeze;

	if (freeze)
		write_format(out, "Thread %llu, on CPU %llu, %s.\n\n", freeze->tid, freeze->cpu,
			     freeze_text(freeze));
	else if (capture->ending && strstr(capture->ending, "signal"))
		write_format(
			out,
			"The command %s. This is the end of the trace, which may be another thread's; --stop-on crash finds the one that took the signal.\n\n",
			escape(capture->ending, ""));
}

static int end(struct consumer *self)
{
	struct last *last = (struct last *)self;
	struct output *output = output_of(last->stacks.analysis);
	const char *awaited = output->capture->freeze.awaited;
	size_t busy = 0;

	last_finish(last);
	write_cause(last);
	if (last->scene.depth)
		write_scene(last);
	if (last->freeze && freeze_is_exact(last->freeze) && !last->is_hit)
		write_miss(last);

	if (awaited && !last->freeze)
		list_append(&output->analysis.notes,
			    format("%s never happened, so this is just the end of the trace",
				   awaited));
	list_for_each(stats, &output->job.sources)
		busy += stats->instructions > 0;
	if (busy > 1 && !output->job.in_time_order && !last->is_hit &&
	    !(last->freeze && !freeze_is_exact(last->freeze)))
		list_append(
			&output->analysis.notes,
			"without timestamps there is no telling which CPU ran last; choose one with --cpu or --id");
	return 0;
}

const struct output_format last_format = {
	.name = "last",
	.begin = begin,
	.end = end,
	.is_report = true,
	.is_timeline = true,
};
