// SPDX-License-Identifier: GPL-2.0
/*
 * Runs a whole decode on a second thread, a little ahead of its consumer. Following call stacks
 * takes about as long as decoding, and cannot be split, so this is how the two share two cores.
 */
#include <pthread.h>
#include <setjmp.h>

#include "decode/queue.h"
#include "parallel.h"
#include "util/client.h"

#define NR_QUEUES 4
/* In bytes: enough to be worth waking a thread for. */
#define QUEUE_SIZE (256 * 1024UL)

struct ahead {
	struct consumer consumer;
	/* The second thread's. */
	struct client client;
	jmp_buf on_out_of_memory;
	struct decoding *decoding;
	int ret;
	struct queue *filling;
	/* Each is allocated apart, so that the two threads do not share a cache line. */
	struct queue *queues[NR_QUEUES];

	pthread_t thread;
	pthread_mutex_t lock;
	pthread_cond_t has_changed;
	/* Counts of queues. */
	u64 filled;
	u64 emptied;
	bool has_ended;
	bool is_unwanted;
};

/* Returns false if the consumer has stopped. */
static bool hand_over(struct ahead *ahead, bool is_last)
{
	bool is_wanted;

	pthread_mutex_lock(&ahead->lock);
	ahead->filled++;
	ahead->has_ended = is_last;
	pthread_cond_signal(&ahead->has_changed);
	while (!is_last && !ahead->is_unwanted && ahead->filled - ahead->emptied >= NR_QUEUES)
		pthread_cond_wait(&ahead->has_changed, &ahead->lock);
	is_wanted = !ahead->is_unwanted;
	pthread_mutex_unlock(&ahead->lock);

	if (is_last || !is_wanted)
		return is_wanted;
	ahead->filling = ahead->queues[ahead->filled % NR_QUEUES];
	queue_remove(ahead->filling, ahead->filling->count);
	return true;
}

static int keep(struct consumer *self, const struct event *event)
{
	struct ahead *ahead = (struct ahead *)self;
	struct queue *queue = ahead->filling;

	if (queue_add_any(queue, event))
		return FAILED;
	if (queue->count * sizeof(*queue->at) + queue->nr_ranges * sizeof(*queue->ranges) <
	    QUEUE_SIZE)
		return 0;
	return hand_over(ahead, false) ? 0 : FAILED;
}

static void give_up(struct client *client, size_t size)
{
	longjmp(container_of(client, struct ahead, client)->on_out_of_memory, 1);
}

static void *work(void *data)
{
	struct ahead *ahead = data;

	client_enter(&ahead->client);
	if (setjmp(ahead->on_out_of_memory))
		ahead->ret = fail_for_memory();
	else
		ahead->ret = decode_steps(ahead->decoding);
	hand_over(ahead, true);
	return NULL;
}

static void stop(void *data)
{
	struct ahead *ahead = data;

	pthread_mutex_lock(&ahead->lock);
	ahead->is_unwanted = true;
	pthread_cond_signal(&ahead->has_changed);
	pthread_mutex_unlock(&ahead->lock);
	pthread_join(ahead->thread, NULL);
}

/* Having passed on @emptied queues. Returns NULL at the end. */
static const struct queue *next_queue(struct ahead *ahead, u64 emptied)
{
	bool has_more;

	pthread_mutex_lock(&ahead->lock);
	ahead->emptied = emptied;
	pthread_cond_signal(&ahead->has_changed);
	while (ahead->filled == emptied && !ahead->has_ended)
		pthread_cond_wait(&ahead->has_changed, &ahead->lock);
	has_more = ahead->filled > emptied;
	pthread_mutex_unlock(&ahead->lock);
	return has_more ? ahead->queues[emptied % NR_QUEUES] : NULL;
}

static int pass_all(struct ahead *ahead, struct consumer *consumer)
{
	const struct queue *queue;

	for (u64 emptied = 0; (queue = next_queue(ahead, emptied)); emptied++)
		list_for_each(event, queue)
			if (consumer->take(consumer, event))
				return FAILED;
	if (ahead->ret)
		error_set("%s", ahead->client.error);
	return ahead->ret;
}

static void release(void *data)
{
	struct ahead *ahead = data;

	arena_release(&ahead->client.arena);
	for (size_t i = 0; i < NR_QUEUES; i++)
		queue_free(ahead->queues[i]);
}

struct ahead *ahead_create(void)
{
	struct ahead *ahead = alloc(sizeof(*ahead));

	*ahead = (struct ahead){
		.consumer.take = keep,
		.client = { .note = current_client()->note, .out_of_memory = give_up },
		.lock = PTHREAD_MUTEX_INITIALIZER,
		.has_changed = PTHREAD_COND_INITIALIZER,
	};
	for (size_t i = 0; i < NR_QUEUES; i++)
		ahead->queues[i] = alloc(sizeof(struct queue) + CACHE_LINE);
	ahead->filling = ahead->queues[0];
	cleanup_add(release, ahead);
	return ahead;
}

struct consumer *ahead_consumer(struct ahead *ahead)
{
	return &ahead->consumer;
}

int ahead_run(struct ahead *ahead, struct decoding *decoding, struct consumer *consumer)
{
	struct cleanup *stopping __run_cleanup = NULL;
	int error;

	ahead->decoding = decoding;
	error = pthread_create(&ahead->thread, NULL, work, ahead);
	if (error)
		return fail("cannot start a thread: %s; use --jobs 1", strerror(error));
	stopping = cleanup_add(stop, ahead);
	return pass_all(ahead, consumer);
}
