// SPDX-License-Identifier: GPL-2.0
/* Keeps a transaction back until it commits. If it fails, its instructions never ran (D4.3.11). */
#include "native.h"

static void set_open(struct native *native, bool is_open)
{
	native->transaction.is_open = is_open;
	native->defers = is_open || native->caps.max_depth;
}

static void begin(struct native *native, const struct packet *packet)
{
	if (native->is_worker)
		native_stop_at(native, packet, "transactions");
	else
		set_open(native, true);
}

static void commit(struct native *native)
{
	struct backlog *backlog = &native->transaction.backlog;

	while (backlog->first < backlog->end)
		native_follow(native, &backlog->at[backlog->first++]);
}

/* The context cannot change inside a transaction, but it may be announced there. */
static void undo(struct native *native, u64 offset)
{
	struct backlog *backlog = &native->transaction.backlog;

	while (backlog->first < backlog->end) {
		struct packet *packet = &backlog->at[backlog->first++];

		if (packet->has_context)
			packet->type = PACKET_CONTEXT;
		if (packet->has_context || packet->type == PACKET_TRACE_ON ||
		    is_independent_of_path(packet))
			native_follow(native, packet);
	}
	native_follow(native,
		      &(struct packet){ .offset = offset, .type = PACKET_TRANSACTION_FAILURE });
}

void transaction_end(struct native *native)
{
	if (native->transaction.is_open)
		undo(native, native->path.parser.position);
	set_open(native, false);
}

static bool is_reset(const struct packet *packet)
{
	return packet->type == PACKET_EXCEPTION && packet->exception == EXCEPTION_RESET;
}

void transaction_take(struct native *native, const struct packet *packet)
{
	struct transaction *transaction = &native->transaction;

	if (packet->type == PACKET_TRANSACTION_START ||
	    (packet->type == PACKET_TRACE_INFO && packet->is_in_transaction))
		begin(native, packet);

	if (!transaction->is_open) {
		native_follow(native, packet);
	} else if (packet->type == PACKET_TRANSACTION_COMMIT) {
		commit(native);
		set_open(native, false);
	} else if (packet->type == PACKET_TRANSACTION_FAILURE) {
		transaction_end(native);
	} else if (is_reset(packet)) {
		transaction_end(native);
		native_follow(native, packet);
	} else if (!backlog_add(&transaction->backlog, packet)) {
		/* It is too long to keep, so the part until here is given up. */
		undo(native, packet->offset);
		backlog_add(&transaction->backlog, packet);
	}
}
