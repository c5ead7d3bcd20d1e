// SPDX-License-Identifier: GPL-2.0
/* Chrome's trace JSON, which Perfetto opens: a track for each thread, and a slice for each frame. */
#include "stack.h"

/* Tracks for CPUs, where no thread is known, have IDs above any that Linux gives. */
#define CPUS_PID (4 * 1024 * 1024)
/* Readers round what a double cannot hold. */
#define MAX_EXACT_INTEGER ((s64)BIT(53))
#define NS_PER_US	  1000

struct perfetto {
	struct stacks stacks;
	u64 instructions;
	struct table named_processes;
};

/* @text has been through escape(), so it is UTF-8 with no control characters. */
static void put_string(const char *text)
{
	put_char('"');
	for (; *text; text++) {
		if (*text == '"' || *text == '\\')
			put_char('\\');
		put_char(*text);
	}
	put_char('"');
}

static void put_name(const char *kind, const char *track, const char *name)
{
	put_format(
		",\n{\"ph\":\"M\",\"cat\":\"__metadata\",\"name\":\"%s_name\"%s0,\"args\":{\"name\":",
		kind, track);
	put_string(name);
	put_text("}}");
}

/* Returns the fields that put an event on it, up to the time's value. */
static const char *begin_track(struct perfetto *perfetto, const struct context *context)
{
	const struct capture *capture = perfetto->stacks.output->capture;
	const struct thread *task = context->task, *leader;
	u32 tid = thread_of(context), pid = task ? task->process->pid : tid;
	const char *track, *name, *process;

	if (tid) {
		leader = task ? history_thread(&capture->history, pid, task->since) : NULL;
		name = task && *task->name ? escape(task->name, "") : thread_title(context);
		process = leader && *leader->name ? escape(leader->name, "") : name;
	} else {
		pid = CPUS_PID;
		tid = CPUS_PID + 1 + (context->source - capture->sources.at);
		name = source_title(context->source);
		process = "CPUs";
	}

	track = format(",\"pid\":%u,\"tid\":%u,\"ts\":", pid, tid);
	if (!table_entry(&perfetto->named_processes, perfetto, pid)->count++)
		put_name("process", track, process);
	put_name("thread", track, name);
	return track;
}

/* No two times on a track are equal, since readers could not then tell which slice is inside. */
static u64 next_time(struct stack *stack, u64 time)
{
	stack->tag = max_t(u64, stack->tag, time) + 1;
	return stack->tag - 1;
}

static void put_microseconds(u64 time)
{
	put_decimal(time / NS_PER_US);
	put_char('.');
	put_padded(time % NS_PER_US, 3, '0');
}

/* Leaves the object open. */
static void put_event(struct perfetto *perfetto, struct stack *stack, const char *category,
		      const char *name, u64 time)
{
	stack->label = stack->label ?: begin_track(perfetto, &stack->context);
	put_text(",\n{\"cat\":\"");
	put_text(category);
	put_text("\",\"name\":");
	put_string(name);
	put_text(stack->label);
	put_microseconds(time);
}

static void entered(struct stacks *stacks, struct stack *stack, struct frame *frame)
{
	frame->tag = next_time(stack, stack->time);
}

/* One event, not a pair: Chrome's parser would match one thread's end with another's beginning. */
static void leaving(struct stacks *stacks, struct stack *stack, struct frame *frame)
{
	const char *category = frame->level ? "kernel" : "user";

	if (!frame->running)
		category = frame->kind == FRAME_UNKNOWN ? "gap" : "exception";
	put_event((struct perfetto *)stacks, stack, category, frame->function->name, frame->tag);
	put_text(",\"ph\":\"X\",\"dur\":");
	put_microseconds(next_time(stack, stack->time) - frame->tag);
	put_char('}');
}

/* Leaves its arguments open. */
static void put_instant(struct perfetto *perfetto, struct stack *stack, const struct event *event,
			const char *category, const char *name)
{
	put_event(perfetto, stack, category, name, next_time(stack, event->time));
	put_text(",\"ph\":\"I\",\"s\":\"t\",\"args\":{");
}

static void put_integer(const char *key, s64 value)
{
	const char *quote = value > MAX_EXACT_INTEGER || value < -MAX_EXACT_INTEGER ? "\"" : "";

	put_format("\"%s\":%s%lld%s", key, quote, value, quote);
}

/* The time in an exception's untraced handler is a slice already. */
static bool is_plain_gap(const struct stack *stack, const struct event *event)
{
	return event->type == EVENT_GAP && stack->context.source == event->context.source &&
	       stack->depth && stack_top(stack)->kind != FRAME_EXCEPTION;
}

static int take(struct consumer *self, const struct event *untimed)
{
	struct perfetto *perfetto = (struct perfetto *)self;
	const struct output *output = perfetto->stacks.output;
	struct event event = timed_event(output, untimed, &perfetto->instructions);
	struct stack *stack = stacks_follow(&perfetto->stacks, &event);

	if (event.type == EVENT_MARK) {
		const struct deed *mark = mark_of(output, &event);

		put_instant(perfetto, stack, &event, "mark", escape(mark->name, ""));
		put_integer("a", mark->values[0]);
		put_char(',');
		put_integer("b", mark->values[1]);
	} else if (event.type == EVENT_UNIT) {
		put_instant(perfetto, stack, &event, "event", unit_event_name(&event) ?: "event");
		put_text("\"number\":");
		put_decimal(event.value);
	} else if (event.type == EVENT_NO_CODE) {
		put_instant(perfetto, stack, &event, "gap", "[no code]");
		put_text("\"address\":\"0x");
		put_hex(event.start);
		put_char('"');
	} else if (event.type == EVENT_OVERFLOW || event.type == EVENT_BAD_PACKET) {
		put_instant(perfetto, stack, &event, "gap", "[trace lost]");
	} else if (is_plain_gap(stack, &event)) {
		/* Where it began. */
		event.time = stack->time;
		put_instant(perfetto, stack, &event, "gap", "[gap]");
	} else {
		return put_result();
	}
	put_text("}}");
	return put_result();
}

static struct consumer *begin(struct output *output)
{
	struct perfetto *perfetto = alloc(sizeof(*perfetto));

	perfetto->stacks = (struct stacks){ { take }, output, entered, leaving };
	note_time_unit(output);
	/* Every later event then begins with a comma. */
	put_format(
		"{\"displayTimeUnit\":\"ns\",\"traceEvents\":[\n"
		"{\"ph\":\"M\",\"cat\":\"__metadata\",\"name\":\"process_sort_index\",\"pid\":%u,\"tid\":%u,\"ts\":0,\"args\":{\"sort_index\":1}}",
		CPUS_PID, CPUS_PID);
	return &perfetto->stacks.consumer;
}

static int end(struct consumer *self)
{
	stacks_finish((struct stacks *)self);
	put_text("\n]}\n");
	return 0;
}

const struct output_format perfetto_format = { "perfetto", begin, end, .is_timeline = true };
