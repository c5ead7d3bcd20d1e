// SPDX-License-Identifier: GPL-2.0
/*
 * Keeps speculative packets back until they are committed (Arm ARM D4.3.8 and K10.5.3).
 * Commit and cancel packets count P0 elements, the ones that say that instructions ran.
 */
#include "native.h"

#define N_ATOM 0x2
#define E_ATOM 0x3

static bool is_p0(const struct native *native, const struct packet *packet)
{
	switch (packet->type) {
	case PACKET_ATOMS:
	case PACKET_EXCEPTION:
	case PACKET_SOURCE_ADDRESS:
	case PACKET_Q:
		return true;
	case PACKET_TRANSACTION_START:
		return native->caps.counts_transactions;
	default:
		return false;
	}
}

static void pass_oldest(struct native *native)
{
	struct backlog *backlog = &native->speculation.backlog;

	native->speculation.holds_atom = false;
	transaction_take(native, &backlog->at[backlog->first++]);
}

/* Passes on what lies before the oldest speculative element. */
static void pass_certain(struct native *native)
{
	const struct backlog *backlog = &native->speculation.backlog;

	if (native->speculation.holds_atom)
		pass_oldest(native);
	while (backlog->first < backlog->end && !is_p0(native, &backlog->at[backlog->first]))
		pass_oldest(native);
}

static bool commit(struct native *native, u64 count)
{
	struct speculation *speculation = &native->speculation;
	const struct backlog *backlog = &speculation->backlog;
	u64 unseen = min_t(u64, count, speculation->unseen);

	if (count > speculation->depth)
		return false;
	speculation->depth -= count;
	speculation->unseen -= unseen;
	for (count -= unseen; count; count--) {
		pass_certain(native);
		speculation->has_committed = true;
		if (backlog->at[backlog->first].type == PACKET_ATOMS)
			speculation->holds_atom = true;
		else
			pass_oldest(native);
	}
	return true;
}

static bool add(struct native *native, const struct packet *packet)
{
	struct speculation *speculation = &native->speculation;

	if (!backlog_add(&speculation->backlog, packet)) {
		/* Timestamps and events can go on while no instruction is traced. */
		pass_certain(native);
		if (!backlog_add(&speculation->backlog, packet))
			return false;
	}
	speculation->depth += is_p0(native, packet);
	return speculation->depth <= native->caps.max_depth || commit(native, 1);
}

/* One at a time, since each is an element. */
static bool add_atoms(struct native *native, const struct packet *packet)
{
	struct packet atom = { .offset = packet->offset, .type = PACKET_ATOMS };

	for (u64 atoms = packet->value; atoms != NO_ATOMS; atoms >>= 1) {
		atom.value = atoms & 1 ? E_ATOM : N_ATOM;
		atom.was_not_taken = atom.value == N_ATOM;
		if (!add(native, &atom))
			return false;
	}
	return true;
}

/* The address is the target of the branch before, and stays so if the exception is cancelled. */
static bool add_exception_at_target(struct native *native, const struct packet *packet)
{
	struct packet target = *packet, exception = *packet;

	target.type = PACKET_ADDRESS;
	exception.has_context = false;
	return add(native, &target) && add(native, &exception);
}

/* Removes what rests on the packets from @from on having run. */
static void cancel_from(struct backlog *backlog, size_t from)
{
	size_t end = backlog->end;

	backlog->end = from;
	for (size_t i = from; i < end; i++)
		if (is_independent_of_path(&backlog->at[i]) ||
		    backlog->at[i].type == PACKET_TRACE_INFO)
			backlog->at[backlog->end++] = backlog->at[i];
}

static bool cancel(struct native *native, u64 count)
{
	struct speculation *speculation = &native->speculation;
	struct backlog *backlog = &speculation->backlog;
	size_t from = backlog->end;

	if (count > speculation->depth)
		return false;
	speculation->depth -= count;
	while (count && from > backlog->first)
		count -= is_p0(native, &backlog->at[--from]);
	speculation->unseen -= count;
	cancel_from(backlog, from);
	return true;
}

/* The addresses since the last atom were where it was thought to lead. */
static bool mispredict(struct native *native)
{
	struct backlog *backlog = &native->speculation.backlog;

	for (size_t i = backlog->end; i > backlog->first; i--) {
		struct packet *packet = &backlog->at[i - 1];

		if (is_p0(native, packet)) {
			if (packet->type != PACKET_ATOMS)
				return false;
			packet->value ^= E_ATOM ^ N_ATOM;
			return true;
		}
		if (packet->type == PACKET_ADDRESS)
			packet->type = packet->has_context ? PACKET_CONTEXT : PACKET_NOTHING;
	}
	/* An atom from before the sync point has had no effect that needs undoing. */
	return !native->speculation.has_committed;
}

static bool take_trace_info(struct native *native, const struct packet *packet)
{
	struct speculation *speculation = &native->speculation;

	if (!speculation->has_begun && packet->count <= native->caps.max_depth) {
		speculation->depth = packet->count;
		speculation->unseen = packet->count;
		speculation->has_begun = true;
	}
	return packet->count == speculation->depth && add(native, packet);
}

bool speculation_take(struct native *native, const struct packet *packet)
{
	switch (packet->type) {
	case PACKET_TRACE_INFO:
		return take_trace_info(native, packet);
	case PACKET_ATOMS:
		return add_atoms(native, packet);
	case PACKET_COMMIT:
		return commit(native, packet->count);
	case PACKET_CYCLES:
		return commit(native, packet->count) && add(native, packet);
	case PACKET_CANCEL:
		return add_atoms(native, packet) && cancel(native, packet->count) &&
		       (!packet->mispredicts || mispredict(native));
	case PACKET_EXCEPTION:
		return packet->is_at_target ? add_exception_at_target(native, packet) :
					      add(native, packet);
	default:
		return add(native, packet);
	}
}

u64 speculation_end(struct native *native)
{
	struct speculation *speculation = &native->speculation;
	struct backlog *backlog = &speculation->backlog;
	u64 uncommitted = speculation->depth - speculation->unseen;

	pass_certain(native);
	cancel_from(backlog, backlog->first);
	pass_certain(native);
	*speculation = (struct speculation){ .backlog = *backlog };
	return uncommitted;
}
