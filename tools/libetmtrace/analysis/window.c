// SPDX-License-Identifier: GPL-2.0
/* Notes the steps at which a wanted call begins and ends. */
#include "decode/stages.h"
#include "outer-calls.h"
#include "window.h"

/* Where the function begins, as linked. One such as memcpy is several. */
struct wanted {
	const struct program *program;
	struct numbers entries;
};

struct window {
	struct outer_calls calls;
	const struct capture *capture;
	/* Only for choosing threads: every thread's steps are decoded, so that all are numbered. */
	struct decode_job recorded;
	struct cuts *cuts;
	/* Cuts that are already made, and so hide calls; or NULL. */
	const struct cuts *within;
	/* For each source: the steps so far, and how many edges of @within those have passed. */
	u64 *steps;
	size_t *passed;
	/* By space. */
	struct table wanted;
	u64 nth;
	/* Trace was lost before call @nth, so another may be taken for it. */
	bool has_lost_count;
};

static struct wanted *find_wanted(struct window *window, const struct space *space)
{
	struct site site = site_look_up(&window->calls.stacks.analysis->functions, space,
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

static bool is_at_the_address(struct outer_calls *calls, const struct stack *stack,
			      const struct frame *frame)
{
	struct window *window = (struct window *)calls;
	struct table_entry *entry = table_get(&window->wanted, stack->context.space, 0);
	const struct wanted *wanted;

	if (!entry->item)
		entry->item = find_wanted(window, stack->context.space);
	wanted = entry->item;
	return frame->function->program == wanted->program && frame->function->size &&
	       numbers_have(&wanted->entries, frame->function->address);
}

/* Gives the stacks what a decode with those cuts would. */
static bool is_visible(struct window *window, const struct event *event, size_t source)
{
	const struct numbers *edges = window->within ? &window->within->edges[source] : NULL;
	struct event gap = { .type = EVENT_GAP, .time = event->time, .context = event->context };
	size_t *passed = &window->passed[source];

	if (edges && is_step(event) && *passed < edges->count &&
	    edges->at[*passed] == window->steps[source] && ++*passed % 2)
		stacks_follow(&window->calls.stacks, &gap);
	return !edges || *passed % 2;
}

static int take(struct consumer *self, const struct event *event)
{
	struct window *window = (struct window *)self;
	size_t source = event->context.source - window->capture->sources.at;
	bool is_loss = event->type == EVENT_OVERFLOW || event->type == EVENT_BAD_PACKET;
	struct numbers *edges = &window->cuts->edges[source];
	const struct outer_call *call = NULL;
	struct stack *stack = NULL;

	window->has_lost_count |= is_loss && window->calls.count < window->nth;
	if (is_loss ||
	    (is_visible(window, event, source) && job_wants(&window->recorded, &event->context)))
		stack = stacks_follow(&window->calls.stacks, event);
	if (!is_step(event))
		return 0;
	if (stack)
		call = outer_call_running(&window->calls, stack);
	if ((call && (!window->nth || call->number == window->nth)) != edges->count % 2)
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

static bool decodes(const struct decode_job *job, const struct trace_source *source)
{
	list_for_each(stats, &job->sources)
		if (stats->source == source)
			return true;
	return false;
}

/* With a @view and a @name, it looks only at what @like decodes. Returns NULL if it fails. */
static struct window *search(const struct decode_job *like, const struct view *view,
			     const char *name, u64 nth)
{
	const struct capture *capture = like->capture;
	struct analysis *analysis = alloc(sizeof(*analysis));
	struct window *window = alloc(sizeof(*window));
	struct decode_job *job = alloc(sizeof(*job));

	*job = (struct decode_job){ .capture = capture,
				    .decoder = like->decoder,
				    .jobs = like->jobs };
	list_for_each(source, &capture->sources) {
		if (name && !decodes(like, source))
			continue;
		list_append(&job->sources, (struct source_stats){ .source = source });
		job->in_time_order |= source_has_order(source);
	}
	analysis->job = job;
	if (view)
		analysis->functions.view = (struct view){ .demangle = view->demangle,
							  .is_name_of = view->is_name_of };
	*window = (struct window){
		.calls = { .stacks = { .consumer.take = take, .analysis = analysis },
			   .is_the_function = is_at_the_address },
		.capture = capture,
		.recorded = { .capture = capture,
			      .threads = name ? like->threads : capture->threads,
			      .pid = name ? like->pid : 0 },
		.within = name ? like->cuts : NULL,
		.cuts = alloc(sizeof(*window->cuts)),
		.steps = alloc(capture->sources.count * sizeof(*window->steps)),
		.passed = alloc(capture->sources.count * sizeof(*window->passed)),
		.nth = nth,
	};
	window->cuts->edges = alloc(capture->sources.count * sizeof(*window->cuts->edges));
	outer_calls_init(&window->calls, name);
	return decode(job, &window->calls.stacks.consumer) ? NULL : window;
}

int window_find_cuts(struct decode_job *job)
{
	const struct call_window *wanted = &job->capture->window;
	struct window *window = NULL;
	bool can_count = !wanted->nth || !has_wrapped(job->capture);

	if (!wanted->options)
		return 0;
	if (can_count) {
		window = search(job, NULL, NULL, wanted->nth);
		can_count = !window || !window->has_lost_count;
	}
	if (!can_count)
		window = search(job, NULL, NULL, 0);
	if (!window)
		return FAILED;
	if (!can_count)
		window->cuts->doubt = format(
			"trace was lost before call %llu, so there is no telling which that is, and all the calls that are left are shown; raise --buffer-size",
			wanted->nth);
	job->cuts = window->cuts;
	return 0;
}

int window_cut_to_call(struct analysis *analysis, const struct chosen_call *call)
{
	struct window *window = search(analysis->job, &analysis->functions.view, call->function,
				       call->number);

	if (!window || outer_calls_check(&window->calls, call->number))
		return FAILED;
	analysis->job->cuts = window->cuts;
	return 0;
}
