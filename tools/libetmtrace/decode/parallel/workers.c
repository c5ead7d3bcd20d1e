// SPDX-License-Identifier: GPL-2.0
/*
 * The threads that decode chunks ahead. The caller reads pieces into a ring of chunks, and
 * uses them in order; it decodes one itself while the one that it needs is not ready.
 * Workers have no client, so they must never allocate or fail.
 */
#include <pthread.h>

#include "parallel.h"

/* Besides one for each thread. */
#define SPARE_CHUNKS 4

struct slot {
	struct chunk *chunk;
	bool is_being_decoded;
};

struct worker {
	struct workers *workers;
	struct blocks *blocks;
	pthread_t thread;
};

struct workers {
	LIST(struct worker) workers;
	size_t nr_running;
	LIST(struct slot) slots;
	size_t piece_size;
	struct native *native;
	struct native fresh;
	struct stream *stream;

	pthread_mutex_t lock;
	pthread_cond_t has_work;
	pthread_cond_t has_result;
	/* Counts of pieces: passed on by the caller, taken up by any thread, and in the ring. */
	u64 used;
	u64 claimed;
	u64 read;
	bool is_over;
};

struct workers *workers_create(unsigned int jobs, size_t piece_size, size_t trace_size,
			       enum detail detail)
{
	struct workers *workers = alloc(sizeof(*workers));

	*workers = (struct workers){ .piece_size = piece_size,
				     .lock = PTHREAD_MUTEX_INITIALIZER,
				     .has_work = PTHREAD_COND_INITIALIZER,
				     .has_result = PTHREAD_COND_INITIALIZER };
	while (workers->workers.count < jobs - 1)
		list_append(&workers->workers,
			    (struct worker){ .workers = workers,
					     .blocks = blocks_create(trace_size, detail) });
	while (workers->slots.count < jobs + SPARE_CHUNKS)
		list_append(&workers->slots, (struct slot){ .chunk = chunk_create(piece_size) });
	return workers;
}

static struct slot *slot_of(const struct workers *workers, u64 piece)
{
	return &workers->slots.at[piece % workers->slots.count];
}

/* Called with the lock, which it lets go meanwhile. */
static void decode_next(struct workers *workers, struct blocks *blocks)
{
	struct slot *slot = slot_of(workers, workers->claimed++);

	slot->is_being_decoded = true;
	pthread_mutex_unlock(&workers->lock);
	chunk_decode(slot->chunk, &workers->fresh, blocks);
	pthread_mutex_lock(&workers->lock);
	slot->is_being_decoded = false;
	pthread_cond_signal(&workers->has_result);
}

static void *work(void *data)
{
	struct worker *worker = data;
	struct workers *workers = worker->workers;

	pthread_mutex_lock(&workers->lock);
	while (!workers->is_over) {
		if (workers->claimed < workers->read)
			decode_next(workers, worker->blocks);
		else
			pthread_cond_wait(&workers->has_work, &workers->lock);
	}
	pthread_mutex_unlock(&workers->lock);
	return NULL;
}

void workers_begin(struct workers *workers, struct native *native, struct stream *stream)
{
	workers->native = native;
	workers->fresh = *native;
	workers->stream = stream;
	workers->used = workers->claimed = workers->read = 0;
	workers->is_over = false;
}

static void read_ahead(struct workers *workers)
{
	while (workers->read - workers->used < workers->slots.count &&
	       chunk_read(slot_of(workers, workers->read)->chunk, workers->stream,
			  workers->piece_size)) {
		struct worker *worker = &workers->workers.at[workers->nr_running];

		pthread_mutex_lock(&workers->lock);
		/* The caller's state at the first piece is known, so no worker need guess it. */
		if (!workers->read)
			workers->claimed++;
		workers->read++;
		pthread_cond_signal(&workers->has_work);
		pthread_mutex_unlock(&workers->lock);

		/* Without a worker, the caller does the work. */
		if (workers->read > 1 && workers->nr_running < workers->workers.count &&
		    !pthread_create(&worker->thread, NULL, work, worker))
			workers->nr_running++;
	}
}

bool workers_step(struct workers *workers)
{
	struct slot *slot = slot_of(workers, workers->used);

	read_ahead(workers);
	if (workers->used == workers->read)
		return false;

	pthread_mutex_lock(&workers->lock);
	/* Nobody has begun it, and decoding it in earnest is quicker than guessing first. */
	if (workers->claimed == workers->used)
		workers->claimed++;
	while (slot->is_being_decoded) {
		if (workers->claimed < workers->read)
			decode_next(workers, workers->native->blocks);
		else
			pthread_cond_wait(&workers->has_result, &workers->lock);
	}
	pthread_mutex_unlock(&workers->lock);

	chunk_use(slot->chunk, workers->native);
	workers->used++;
	return true;
}

void workers_end(struct workers *workers)
{
	pthread_mutex_lock(&workers->lock);
	workers->is_over = true;
	pthread_cond_broadcast(&workers->has_work);
	pthread_mutex_unlock(&workers->lock);
	while (workers->nr_running)
		pthread_join(workers->workers.at[--workers->nr_running].thread, NULL);
}
