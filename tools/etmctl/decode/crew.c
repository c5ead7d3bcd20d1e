// SPDX-License-Identifier: GPL-2.0
/*
 * The caller reads pieces into a ring of drafts and uses them in order. Helpers
 * write the drafts, and so does the caller when the one that it needs is not ready.
 * Helpers never allocate or fail: util's functions are for one thread.
 */
#include <pthread.h>

#include "split.h"

/* Besides one for each thread. */
#define SPARE_DRAFTS 4

struct slot {
	struct draft *draft;
	bool is_being_written;
};

struct helper {
	struct crew *crew;
	struct blocks *blocks;
	pthread_t thread;
};

struct crew {
	LIST(struct helper) helpers;
	size_t nr_running;
	LIST(struct slot) slots;
	size_t piece_size;
	struct native *native;
	struct native fresh;
	struct stream *stream;

	pthread_mutex_t lock;
	pthread_cond_t has_work;
	pthread_cond_t has_result;
	/* How many pieces have come each far. */
	u64 used;
	u64 claimed;
	u64 read;
	bool is_over;
};

struct crew *crew_create(unsigned int jobs, size_t piece_size, size_t trace_size)
{
	struct crew *crew = alloc(sizeof(*crew));

	*crew = (struct crew){ .piece_size = piece_size,
			       .lock = PTHREAD_MUTEX_INITIALIZER,
			       .has_work = PTHREAD_COND_INITIALIZER,
			       .has_result = PTHREAD_COND_INITIALIZER };
	while (crew->helpers.count < jobs - 1)
		list_append(&crew->helpers, (struct helper){ crew, blocks_create(trace_size) });
	while (crew->slots.count < jobs + SPARE_DRAFTS)
		list_append(&crew->slots, (struct slot){ draft_create(piece_size) });
	return crew;
}

static struct slot *slot_of(const struct crew *crew, u64 piece)
{
	return &crew->slots.at[piece % crew->slots.count];
}

/* Called with the lock, which it lets go meanwhile. */
static void write_next(struct crew *crew, struct blocks *blocks)
{
	struct slot *slot = slot_of(crew, crew->claimed++);

	slot->is_being_written = true;
	pthread_mutex_unlock(&crew->lock);
	draft_write(slot->draft, &crew->fresh, blocks);
	pthread_mutex_lock(&crew->lock);
	slot->is_being_written = false;
	pthread_cond_signal(&crew->has_result);
}

static void *help(void *data)
{
	struct helper *helper = data;
	struct crew *crew = helper->crew;

	pthread_mutex_lock(&crew->lock);
	while (!crew->is_over) {
		if (crew->claimed < crew->read)
			write_next(crew, helper->blocks);
		else
			pthread_cond_wait(&crew->has_work, &crew->lock);
	}
	pthread_mutex_unlock(&crew->lock);
	return NULL;
}

void crew_begin(struct crew *crew, struct native *native, struct stream *stream)
{
	crew->native = native;
	crew->fresh = *native;
	crew->stream = stream;
	crew->used = crew->claimed = crew->read = 0;
	crew->is_over = false;
}

static void read_ahead(struct crew *crew)
{
	while (crew->read - crew->used < crew->slots.count &&
	       draft_read(slot_of(crew, crew->read)->draft, crew->stream, crew->piece_size)) {
		struct helper *helper = &crew->helpers.at[crew->nr_running];

		pthread_mutex_lock(&crew->lock);
		/* The first piece is the caller's: it needs no draft. */
		crew->claimed += !crew->read++;
		pthread_cond_signal(&crew->has_work);
		pthread_mutex_unlock(&crew->lock);

		/* Without a helper, the caller does the work. */
		if (crew->read > 1 && crew->nr_running < crew->helpers.count &&
		    !pthread_create(&helper->thread, NULL, help, helper))
			crew->nr_running++;
	}
}

bool crew_step(struct crew *crew)
{
	struct slot *slot = slot_of(crew, crew->used);

	read_ahead(crew);
	if (crew->used == crew->read)
		return false;

	pthread_mutex_lock(&crew->lock);
	if (crew->claimed == crew->used)
		crew->claimed++;
	while (slot->is_being_written) {
		if (crew->claimed < crew->read)
			write_next(crew, crew->native->blocks);
		else
			pthread_cond_wait(&crew->has_result, &crew->lock);
	}
	pthread_mutex_unlock(&crew->lock);

	draft_use(slot->draft, crew->native);
	crew->used++;
	return true;
}

void crew_end(struct crew *crew)
{
	pthread_mutex_lock(&crew->lock);
	crew->is_over = true;
	pthread_cond_broadcast(&crew->has_work);
	pthread_mutex_unlock(&crew->lock);
	while (crew->nr_running)
		pthread_join(crew->helpers.at[--crew->nr_running].thread, NULL);
}
