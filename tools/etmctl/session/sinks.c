// SPDX-License-Identifier: GPL-2.0
/* The table of sinks, and what follows from a sink's size. */
#include "config/back-end.h"
#include "sink.h"

#define SYNCS_IN_A_RING 64

const struct sink_type *const sink_types[] = {
	&etb_sink, &etf_sink, &etr_sink, &smb_sink, &trbe_sink, NULL,
};

u64 fixed_sink_size(const struct node *sink)
{
	const struct sink_ops *ops = sink->type->ops;

	return ops->fixed_size ? ops->fixed_size(sink) : 0;
}

void shorten_sync_period(const struct session *session, struct traced_cpu *cpu)
{
	const struct etmx_caps *caps = &cpu->unit->caps;
	u64 size = fixed_sink_size(cpu->sink);

	if (size)
		back_end_of(caps)->limit_sync_period(caps, &cpu->image,
						     size / session->count / SYNCS_IN_A_RING);
}
