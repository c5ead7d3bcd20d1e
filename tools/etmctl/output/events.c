// SPDX-License-Identifier: GPL-2.0
/* Everything that the decoder reports, a line each. */
#include "output.h"

struct events {
	struct consumer consumer;
	struct output *output;
};

static void write_address(struct writer *out, u64 address)
{
	write_text(out, " 0x");
	write_hex(out, address);
}

static void write_number(struct writer *out, const char *label, u64 number)
{
	write_text(out, label);
	write_decimal(out, number);
}

static void write_range(struct output *output, const struct event *event)
{
	struct writer *out = &output->writer;
	struct site site = site_at(&output->analysis.functions, event->context.space, event->start);
	struct function *function = site.function;

	write_address(out, event->start);
	write_address(out, event->end);
	if (function->symbol) {
		function->label = function->label ?: escape(function->symbol->name, "");
		write_char(out, ' ');
		write_text(out, function->label);
		write_number(out, "+", event->start - site.bias - function->address);
	}
}

static void write_context(struct writer *out, const struct context *context)
{
	write_number(out, " el=", context->level);
	if (context->has_thread)
		write_number(out, " thread=", context->thread);
	if (context->has_vmid)
		write_number(out, " vmid=", context->vmid);
}

static int take(struct consumer *self, const struct event *event)
{
	static const char *const names[NR_EVENT_TYPES] = {
		[EVENT_RANGE] = "range",
		[EVENT_EXCEPTION] = "exception",
		[EVENT_CONTEXT] = "context",
		[EVENT_GAP] = "gap",
		[EVENT_OVERFLOW] = "overflow",
		[EVENT_BAD_PACKET] = "bad-packet",
		[EVENT_NO_CODE] = "no-code",
		[EVENT_TIMESTAMP] = "timestamp",
		[EVENT_CYCLES] = "cycles",
		[EVENT_UNIT] = "event",
		[EVENT_INSTRUMENTATION] = "instrumentation",
		[EVENT_UNTRACED] = "untraced",
		[EVENT_TRANSACTION_FAILED] = "transaction-failed",
		[EVENT_UNCOMMITTED] = "uncommitted",
	};
	struct output *output = ((struct events *)self)->output;
	struct writer *out = &output->writer;

	if (!names[event->type])
		return 0;
	write_headings_up_to(output, event->context.source);
	write_text(out, names[event->type]);
	switch (event->type) {
	case EVENT_RANGE:
		write_range(output, event);
		break;
	case EVENT_EXCEPTION:
	case EVENT_UNTRACED:
		write_number(out, " ", event->value);
		write_address(out, event->start);
		break;
	case EVENT_CONTEXT:
		write_context(out, &event->context);
		break;
	case EVENT_NO_CODE:
		write_address(out, event->start);
		break;
	case EVENT_INSTRUMENTATION:
		write_address(out, event->value);
		write_number(out, " el=", event->start);
		break;
	case EVENT_UNCOMMITTED:
	case EVENT_TIMESTAMP:
	case EVENT_CYCLES:
	case EVENT_UNIT:
		write_number(out, " ", event->value);
		break;
	default:
		break;
	}
	write_char(out, '\n');
	return write_result(out);
}

static struct consumer *begin(struct output *output)
{
	struct events *events = alloc(sizeof(*events));

	*events = (struct events){ .consumer.take = take, .output = output };
	return &events->consumer;
}

static int end(struct consumer *self)
{
	write_headings_up_to(((struct events *)self)->output, NULL);
	return 0;
}

const struct output_format events_format = {
	.name = "events",
	.begin = begin,
	.end = end,
	.takes_idle_id = true,
	.keeps_linkage_names = true,
};
