// SPDX-License-Identifier: GPL-2.0
/* Follows each thread's call stack, and notes the steps at which a wanted call begins and ends. */
#include "decode/stages.h"
#include "stack.h"
#include "window.h"

/* A thread's outermost call of the function. */
struct outer_call {
	bool is_running;
	bool is_wanted;
	/* How many frames are left when it has returned. */
	size_t floor;
	u64 losses;
};

/* Where the function begins, as linked. One such as memcpy is several. */
struct wanted {
	const struct program *program;
	struct numbers entries;
};

struct window {
	struct stacks stacks;
	const struct capture *capture;
	/* Only for choosing threads: every thread's steps are decoded, so that all are numbered. */
	struct decode_job recorded;
	struct cuts *cuts;
	/* For each source. */
	u64 *steps;
	/* By space. */
	struct table wanted;
	u64 nth;
	u64 calls;
	/* Trace was lost before call @nth, so another may be taken for it. */
	bool has_lost_count;
};

static struct outer_call *call_of(struct stack *stack)
{
	stack->data = stack->data ?: alloc(sizeof(struct outer_call));
	return stack->data;
}

static struct wanted *find_wanted(struct window *window, const struct space *space)
{
	struct site site = site_look_up(&window->stacks.analysis->functions, space,
					window->capture->window.address);
	const struct symbol *symbol = site.function->symbol;
	struct wanted *wanted = alloc(sizeof(*wanted));

	wanted->program = site.function->program;
	if (site.is_entry && symbol && symbol->is_resolver)
		wanted->entries = resolver_choices(wanted->program, symbol);
	else if (site.is_entry)
		list_append(&wanted->entries, site.function->address);
	return wanted;
}

static bool is_the_function(struct window *window, const struct stack *stack,
			    const struct frame *frame)
{
	struct table_entry *entry = table_get(&window->wanted, stack->context.space, 0);
	const struct wanted *wanted;

	if (!entry->item)
		entry->item = find_wanted(window, stack->context.space);
	wanted = entry->item;
	return frame->function->program == wanted->program && frame->function->size &&
	       numbers_have(&wanted->entries, frame->function->address);
}

/* One that is only found running has no number. */
static void begin_call(struct window *window, struct stack *stack, bool is_new)
{
	window->calls += is_new;
	*call_of(stack) = (struct outer_call){
		.is_running = true,
		.is_wanted = !window->nth || (is_new && window->calls == window->nth),
		.floor = depth_after_return(stack->frames, stack->depth),
		.losses = stack->losses,
	};
}

static void entered(struct stacks *stacks, struct stack *stack, struct frame *frame)
{
	struct window *window = (struct window *)stacks;
	struct outer_call *call = call_of(stack);

	/* It may have returned meanwhile. */
	call->is_running &= call->losses == stack->losses;
	if (!call->is_running && is_the_function(window, stack, frame))
		begin_call(window, stack, frame->kind == FRAME_CALL);
}

/* A tail call may take the frame's place, and the call then goes on. */
static void leaving(struct stacks *stacks, struct stack *stack, struct frame *frame)
{
	struct outer_call *call = call_of(stack);
	bool is_jump = stack->last_branch.ending == JUMPS && !stack->last_branch.is_broken;

	if (stack->depth <= call->floor + !is_jump)
		call->is_running = false;
}

static bool is_in_wanted_call(struct window *window, struct stack *stack)
{
	struct outer_call *call = call_of(stack);

	call->is_running &= stack->depth > call->floor && call->losses == stack->losses;
	if (!call->is_running && stack->losses && stack->depth &&
	    is_the_function(window, stack, stack_top(stack)))
		begin_call(window, stack, false);
	return call->is_running && call->is_wanted;
}

static int take(struct consumer *self, const struct event *event)
{
	struct window *window = (struct window *)self;
	size_t source = event->context.source - window->capture->sources.at;
	bool is_loss = event->type == EVENT_OVERFLOW || event->type == EVENT_BAD_PACKET;
	struct numbers *edges = &window->cuts->edges[source];
	struct stack *stack = NULL;

	window->has_lost_count |= is_loss && window->calls < window->nth;
	if (is_loss || job_wants(&window->recorded, &event->context))
		stack = stacks_follow(&window->stacks, event);
	if (!is_step(event))
		return 0;
	if ((stack && is_in_wanted_call(window, stack)) != edges->count % 2)
		list_append(edges, window->steps[source]);
	window->steps[source]++;
	return 0;
}

static bool has_wrapped(const struct capture *capture)
{
	list_for_each(source, &capture->sources)
		if (buffer_has_wrapped(source->buffer))
			return true;
	return false;
}

/* Returns NULL if it fails. */
static struct window *search(const struct decode_job *like, u64 nth)
{
	const struct capture *capture = like->capture;
	struct analysis *analysis = alloc(sizeof(*analysis));
	struct window *window = alloc(sizeof(*window));
	struct decode_job *job = alloc(sizeof(*job));

	*job = (struct decode_job){ .capture = capture,
				    .decoder = like->decoder,
				    .jobs = like->jobs };
	list_for_each(source, &capture->sources) {
		list_append(&job->sources, (struct source_stats){ .source = source });
		job->in_time_order |= source_has_order(source);
	}
	analysis->job = job;
	*window = (struct window){
		.stacks = { .consumer.take = take,
			    .analysis = analysis,
			    .entered = entered,
			    .leaving = leaving },
		.capture = capture,
		.recorded = { .capture = capture, .threads = capture->threads },
		.cuts = alloc(sizeof(*window->cuts)),
		.steps = alloc(capture->sources.count * sizeof(*window->steps)),
		.nth = nth,
	};
	window->cuts->edges = alloc(capture->sources.count * sizeof(*window->cuts->edges));
	return decode(job, &window->stacks.consumer) ? NULL : window;
}

int window_find_cuts(struct decode_job *job)
{
	const struct call_window *wanted = &job->capture->window;
	struct window *window = NULL;
	bool can_count = !wanted->nth || !has_wrapped(job->capture);

	if (!wanted->options)
		return 0;
	if (can_count) {
		window = search(job, wanted->nth);
		can_count = !window || !window->has_lost_count;
	}
	if (!can_count)
		window = search(job, 0);
	if (!window)
		return FAILED;
	if (!can_count)
		window->cuts->doubt = format(
			"trace was lost before call %llu, so there is no telling which that is, and all the calls that are left are shown; raise --buffer-size",
			wanted->nth);
	job->cuts = window->cuts;
	return 0;
}
