// SPDX-License-Identifier: GPL-2.0
/* Keeps the durations in a temporary file, since a long run has more calls than memory holds. */
#include "durations.h"

/* Nearly every call ends while it is among the latest so many. */
#define BATCH 65536

struct start {
	u64 time;
	u64 cycles;
	u64 losses;
};

struct thread_starts {
	u64 cycles;
	/* By depth. It never shrinks. */
	LIST(struct start) starts;
};

struct durations {
	struct stacks stacks;
	FILE *file;
	int error;
	/* The calls from number @first on, which are not yet in the file. */
	struct duration batch[BATCH];
	u64 first;
	u64 count;
};

static struct thread_starts *starts_of(struct stack *stack)
{
	stack->data = stack->data ?: alloc(sizeof(struct thread_starts));
	return stack->data;
}

static void store(struct durations *durations, const struct duration *from, u64 count, u64 number)
{
	ssize_t size = count * sizeof(*from);

	errno = ENOSPC;
	if (pwrite(fileno(durations->file), from, size, number * sizeof(*from)) != size)
		durations->error = errno;
}

static void store_batch(struct durations *durations)
{
	store(durations, durations->batch, durations->count - durations->first, durations->first);
	durations->first = durations->count;
}

static void entered(struct stacks *stacks, struct stack *stack, struct frame *frame)
{
	struct durations *durations = (struct durations *)stacks;
	struct thread_starts *thread = starts_of(stack);

	if (thread->starts.count < stack->depth)
		list_append(&thread->starts, (struct start){});
	thread->starts.at[stack->depth - 1] = (struct start){
		.time = stack->time,
		.cycles = thread->cycles,
		.losses = stack->losses,
	};
	if (durations->count - durations->first == BATCH)
		store_batch(durations);
	frame->tag = durations->count++;
}

static void leaving(struct stacks *stacks, struct stack *stack, struct frame *frame)
{
	struct durations *durations = (struct durations *)stacks;
	const struct thread_starts *thread = starts_of(stack);
	const struct start *start = &thread->starts.at[stack->depth - 1];
	struct duration duration = {
		.began = start->time,
		.ended = stack->time,
		.cycles = thread->cycles - start->cycles,
		.is_whole = !stack_is_cut_short(stack),
		.spans_loss = stack->losses != start->losses,
	};

	if (frame->tag >= durations->first)
		durations->batch[frame->tag - durations->first] = duration;
	else
		store(durations, &duration, 1, frame->tag);
}

static int take(struct consumer *self, const struct event *event)
{
	struct stack *stack = stacks_follow((struct stacks *)self, event);

	if (event->type == EVENT_CYCLES && !stack->last_branch.is_broken)
		starts_of(stack)->cycles += event->value;
	return 0;
}

static void close_temporary(void *file)
{
	fclose(file);
}

struct durations *durations_measure(const struct analysis *analysis)
{
	struct durations *durations = alloc(sizeof(*durations));
	struct analysis *own = alloc(sizeof(*own));
	struct decode_job *job = alloc(sizeof(*job));

	*job = *analysis->job;
	own->job = job;
	own->functions.view = analysis->functions.view;
	durations->stacks = (struct stacks){
		.consumer.take = take,
		.analysis = own,
		.entered = entered,
		.leaving = leaving,
	};
	durations->file = tmpfile();
	durations->error = durations->file ? 0 : errno;
	if (durations->file) {
		cleanup_add(close_temporary, durations->file);
		if (decode(job, split_at_inlines(own, &durations->stacks.consumer)))
			return NULL;
		stacks_finish(&durations->stacks);
		store_batch(durations);
	}
	if (!durations->error)
		return durations;
	error_set("cannot keep the durations in " P_tmpdir
		  ": %s; make room there, or choose less with --tid",
		  strerror(durations->error));
	return NULL;
}

struct duration durations_next(struct durations *durations)
{
	struct duration duration;

	return fread(&duration, sizeof(duration), 1, durations->file) ? duration :
									(struct duration){};
}
