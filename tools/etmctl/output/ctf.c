// SPDX-License-Identifier: GPL-2.0
/* The Common Trace Format, version 1.8: one stream of packed records, and its description. */
#include <endian.h>

#include "stack.h"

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

static void put_integer(u64 value, size_t size)
{
	value = htole64(value);
	put_bytes(&value, size);
}

/* Every record's first field is a string. */
static void begin_record(struct ctf *ctf, enum record record, const struct context *context,
			 u64 time, const char *text)
{
	const struct trace_source *source = context->source;

	/* They also refuse what does not fit in a signed number, as a damaged timestamp may not. */
	ctf->time = max_t(u64, ctf->time, min_t(u64, time, BIT(62)));
	put_integer(record, sizeof(u8));
	put_integer(ctf->time, sizeof(u64));
	put_integer(source->has_cpu ? source->cpu :
				      source - ctf->stacks.output->capture->sources.at,
		    sizeof(u32));
	put_integer(context->task ? context->task->process->pid : 0, sizeof(u32));
	put_integer(thread_of(context), sizeof(u32));
	put_bytes(text, strlen(text) + 1);
}

static void put_frame(struct stacks *stacks, const struct stack *stack, const struct frame *frame,
		      enum record as_function, enum record as_exception)
{
	bool is_exception = frame_is_interruption(frame);

	begin_record((struct ctf *)stacks, is_exception ? as_exception : as_function,
		     &stack->context, stack->time, frame->function->name);
	if (is_exception)
		put_integer(frame->return_address, sizeof(u64));
	else
		put_integer(stack->depth - 1, sizeof(u32));
}

static void entered(struct stacks *stacks, struct stack *stack, struct frame *frame)
{
	put_frame(stacks, stack, frame, FUNC_ENTRY, EXCEPTION_ENTRY);
}

static void leaving(struct stacks *stacks, struct stack *stack, struct frame *frame)
{
	put_frame(stacks, stack, frame, FUNC_EXIT, EXCEPTION_EXIT);
}

static int take(struct consumer *self, const struct event *untimed)
{
	static const char *const causes[NR_EVENT_TYPES] = {
		[EVENT_GAP] = "not traced",
		[EVENT_OVERFLOW] = "overflow",
		[EVENT_BAD_PACKET] = "bad packet",
		[EVENT_NO_CODE] = "no code",
	};
	struct ctf *ctf = (struct ctf *)self;
	const struct output *output = ctf->stacks.output;
	struct event event = timed_event(output, untimed, &ctf->instructions);

	stacks_follow(&ctf->stacks, &event);
	if (event.type == EVENT_MARK) {
		const struct deed *mark = mark_of(output, &event);

		begin_record(ctf, MARK, &event.context, event.time, escape(mark->name, ""));
		put_integer(mark->values[0], sizeof(s64));
		put_integer(mark->values[1], sizeof(s64));
	} else if (event.type == EVENT_UNIT) {
		begin_record(ctf, UNIT_EVENT, &event.context, event.time,
			     unit_event_name(&event) ?: "");
		put_integer(event.value, sizeof(u8));
	} else if (causes[event.type]) {
		begin_record(ctf, GAP, &event.context, event.time, causes[event.type]);
	}
	return put_result();
}

static struct consumer *begin(struct output *output)
{
	struct ctf *ctf = alloc(sizeof(*ctf));

	ctf->stacks = (struct stacks){ { take }, output, entered, leaving };
	note_time_unit(output);
	put_integer(CTF_MAGIC, sizeof(u32));
	return &ctf->stacks.consumer;
}

static int end(struct consumer *self)
{
	stacks_finish((struct stacks *)self);
	return 0;
}

const struct output_format ctf_format = { "ctf", begin, end, .is_timeline = true,
					  .metadata = metadata };
