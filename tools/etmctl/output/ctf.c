// SPDX-License-Identifier: GPL-2.0
/* The Common Trace Format, version 1.8: one stream of packed records, and its description. */
#include <endian.h>

#include "analysis/stack.h"
#include "output.h"

#define CTF_MAGIC 0xc1fc1fc1

/* As in the metadata. */
enum record { FUNC_ENTRY, FUNC_EXIT, EXCEPTION_ENTRY, EXCEPTION_EXIT, MARK, UNIT_EVENT, GAP };

static const char metadata[] =
	"/* CTF 1.8 */\n"
	"typealias integer { size = 8; align = 8; signed = false; } := u8;\n"
	"typealias integer { size = 32; align = 8; signed = false; } := u32;\n"
	"typealias integer { size = 64; align = 8; signed = true; } := s64;\n"
	"typealias integer { size = 64; align = 8; signed = false; base = 16; } := address;\n"
	"trace { major = 1; minor = 8; byte_order = le; packet.header := struct { u32 magic; }; };\n"
	"env { tracer_name = \"etmctl\"; };\n"
	"clock { name = elapsed; freq = 1000000000; };\n"
	"typealias integer { size = 64; align = 8; signed = false; map = clock.elapsed.value; } := time;\n"
	"stream {\n"
	"\tevent.header := struct { u8 id; time timestamp; };\n"
	"\tevent.context := struct { u32 cpu; u32 pid; u32 tid; };\n"
	"};\n"
	"event { id = 0; name = func_entry; fields := struct { string name; u32 depth; }; };\n"
	"event { id = 1; name = func_exit; fields := struct { string name; u32 depth; }; };\n"
	"event { id = 2; name = exception_entry; fields := struct { string name; address from; }; };\n"
	"event { id = 3; name = exception_exit; fields := struct { string name; address from; }; };\n"
	"event { id = 4; name = mark; fields := struct { string name; s64 a; s64 b; }; };\n"
	"event { id = 5; name = unit_event; fields := struct { string name; u8 number; }; };\n"
	"event { id = 6; name = gap; fields := struct { string cause; }; };\n";

struct ctf {
	struct stacks stacks;
	u64 instructions;
	/* Of the last record: readers refuse a stream whose time goes back. */
	u64 time;
};

static void write_integer(struct writer *out, u64 value, size_t size)
{
	value = htole64(value);
	write_bytes(out, &value, size);
}

/* Every record's first field is a string. */
static void begin_record(struct ctf *ctf, enum record record, const struct context *context,
			 u64 time, const char *text)
{
	struct writer *out = &output_of(ctf->stacks.analysis)->writer;
	const struct trace_source *source = context->source;

	/* They also refuse what does not fit in a signed number, as a damaged timestamp may not. */
	ctf->time = max_t(u64, ctf->time, min_t(u64, time, BIT(62)));
	write_integer(out, record, sizeof(u8));
	write_integer(out, ctf->time, sizeof(u64));
	write_integer(out,
		      source->has_cpu ?
			      source->cpu :
			      (u32)(source - output_of(ctf->stacks.analysis)->capture->sources.at),
		      sizeof(u32));
	write_integer(out, context->task ? context->task->process->pid : 0, sizeof(u32));
	write_integer(out, thread_of(context), sizeof(u32));
	write_bytes(out, text, strlen(text) + 1);
}

static void write_frame(struct stacks *stacks, const struct stack *stack, const struct frame *frame,
			enum record as_function, enum record as_exception)
{
	struct writer *out = &output_of(stacks->analysis)->writer;
	bool is_exception = frame_is_interruption(frame);

	begin_record((struct ctf *)stacks, is_exception ? as_exception : as_function,
		     &stack->context, stack->time, frame->function->name);
	if (is_exception)
		write_integer(out, frame->return_address, sizeof(u64));
	else
		write_integer(out, stack->depth - 1, sizeof(u32));
}

static void entered(struct stacks *stacks, struct stack *stack, struct frame *frame)
{
	if (excerpt_enter(&output_of(stacks->analysis)->excerpt, frame, stack->depth))
		write_frame(stacks, stack, frame, FUNC_ENTRY, EXCEPTION_ENTRY);
}

static void leaving(struct stacks *stacks, struct stack *stack, struct frame *frame)
{
	if (!frame->is_left_out)
		write_frame(stacks, stack, frame, FUNC_EXIT, EXCEPTION_EXIT);
}

static int take(struct consumer *self, const struct event *untimed)
{
	static const char *const causes[NR_EVENT_TYPES] = {
		[EVENT_GAP] = "not traced",
		[EVENT_OVERFLOW] = "overflow",
		[EVENT_BAD_PACKET] = "bad packet",
		[EVENT_NO_CODE] = "no code",
		[EVENT_UNTRACED] = "Q element",
		[EVENT_TRANSACTION_FAILED] = "transaction failed",
		[EVENT_UNCOMMITTED] = "speculation not resolved",
	};
	struct ctf *ctf = (struct ctf *)self;
	struct output *output = output_of(ctf->stacks.analysis);
	struct writer *out = &output->writer;
	struct event event = timed_event(output, untimed, &ctf->instructions);
	const struct stack *stack = stacks_follow(&ctf->stacks, &event);

	if ((event.type != EVENT_MARK && event.type != EVENT_UNIT && !causes[event.type]) ||
	    !excerpt_has_event(&output->excerpt, stack, untimed))
		return write_result(out);
	if (is_hold(output, &event)) {
		begin_record(ctf, GAP, &event.context, event.time, "held");
	} else if (event.type == EVENT_MARK) {
		const struct history_entry *mark = mark_of(output, &event);

		begin_record(ctf, MARK, &event.context, event.time, escape(mark->name, ""));
		write_integer(out, mark->values[0], sizeof(s64));
		write_integer(out, mark->values[1], sizeof(s64));
	} else if (event.type == EVENT_UNIT) {
		begin_record(ctf, UNIT_EVENT, &event.context, event.time,
			     unit_event_name(output, &event) ?: "");
		write_integer(out, event.value, sizeof(u8));
	} else {
		begin_record(ctf, GAP, &event.context, event.time, causes[event.type]);
	}
	return write_result(out);
}

static struct consumer *begin(struct output *output)
{
	struct ctf *ctf = alloc(sizeof(*ctf));

	ctf->stacks = (struct stacks){
		.consumer.take = take,
		.analysis = &output->analysis,
		.entered = entered,
		.leaving = leaving,
	};
	output->job.detail = JOINED_RANGES;
	if (excerpt_measure(&output->excerpt, &output->analysis, false))
		return NULL;
	note_time_unit(output);
	write_integer(&output->writer, CTF_MAGIC, sizeof(u32));
	return &ctf->stacks.consumer;
}

static int end(struct consumer *self)
{
	stacks_finish((struct stacks *)self);
	return 0;
}

const struct output_format ctf_format = {
	.name = "ctf",
	.begin = begin,
	.end = end,
	.is_timeline = true,
	.keeps_linkage_names = true,
	.metadata = metadata,
};
