// SPDX-License-Identifier: GPL-2.0
/* The table of sinks. */
#include "sink.h"

const struct sink_type *const sink_types[] = {
	&etb_sink, &etf_sink, &etr_sink, &trbe_sink, NULL,
};

u64 fixed_sink_size(const struct node *sink)
{
	const struct sink_ops *ops = sink->type->ops;

	return ops->fixed_size ? ops->fixed_size(sink) : 0;
}
