// SPDX-License-Identifier: GPL-2.0
/* Finds which signals of which CTIs lead to a device, and joins them by a channel. */
#include "cti.h"

#define CHANNELS 4

/* The CTI lists a connection's signals in one file, and their types in another. */
static bool find_in_connection(const char *dir, const char *type, unsigned int skip,
			       struct cti_signal *signal)
{
	const char *side = signal->is_output ? "out" : "in";
	const char *list = attr_read(dir, format("%s_signals", side));
	char *types = attr_read(dir, format("%s_types", side));
	struct numbers numbers = {};

	if (!list || parse_cpus(list, &numbers))
		return false;
	list_for_each(number, &numbers) {
		if (types && same(strsep(&types, " "), type) && !skip--) {
			signal->number = *number;
			return true;
		}
	}
	return false;
}

static bool add_signal(const struct board *board, const struct node *device, const char *type,
		       unsigned int skip, struct cti_signal signal, struct cross_trigger *trigger)
{
	list_for_each(node, &board->nodes) {
		struct strings connections = find_files(format("%s/triggers[0-9]*", (*node)->dir));

		signal.cti = *node;
		list_for_each(dir, &connections) {
			if (same(attr_read(*dir, "name") ?: "", device->name) &&
			    find_in_connection(*dir, type, skip, &signal)) {
				list_append(trigger, signal);
				return true;
			}
		}
	}
	return false;
}

bool cti_add_event(const struct board *board, const struct unit *unit, unsigned int event,
		   struct cross_trigger *trigger)
{
	return add_signal(board, unit->node, "etm_extout", event, (struct cti_signal){}, trigger);
}

bool cti_add_flush(const struct board *board, const struct node *sink,
		   struct cross_trigger *trigger)
{
	return add_signal(board, sink, "snk_flushin", 0, (struct cti_signal){ .is_output = true },
			  trigger);
}

static bool lists_channel(const struct node *cti, const char *file, u64 channel)
{
	const char *list = attr_read(cti->dir, file);
	struct numbers channels = {};

	return list && !parse_cpus(list, &channels) && numbers_have(&channels, channel);
}

/* On a channel that something else uses, a pulse could even halt a CPU. */
static bool can_use(const struct board *board, const struct cross_trigger *trigger, u64 channel)
{
	u64 matrix = attr_number_or(trigger->at[0].cti->dir, "ctmid", 0);

	list_for_each(node, &board->nodes)
		if (lists_channel(*node, "channels/chan_inuse", channel))
			return false;
	list_for_each(signal, trigger)
		if (attr_number_or(signal->cti->dir, "ctmid", 0) != matrix ||
		    !lists_channel(signal->cti, "channels/chan_gate_enable", channel))
			return false;
	return true;
}

/* From the top, since debuggers halt and restart CPUs by the first two. */
bool cti_choose_channel(const struct board *board, struct cross_trigger *trigger)
{
	for (trigger->channel = CHANNELS - 1; trigger->channel >= 2; trigger->channel--)
		if (can_use(board, trigger, trigger->channel))
			return true;
	return false;
}

int cti_connect(const struct cross_trigger *trigger, struct change *change)
{
	list_for_each(signal, trigger) {
		const char *file = signal->is_output ? "channels/trigout" : "channels/trigin";

		if (change_by_pair(change, signal->cti->dir, format("%s_attach", file),
				   format("%s_detach", file),
				   format("%llu %llu", trigger->channel, signal->number)))
			return FAILED;
	}
	return 0;
}
