// SPDX-License-Identifier: GPL-2.0
/* Everything that the decoder reports, a line each. */
#include "output.h"

struct events {
	struct consumer consumer;
	struct output *output;
};

static void put_address(u64 address)
{
	put_text(" 0x");
	put_hex(address);
}

static void put_number(const char *label, u64 number)
{
	put_text(label);
	put_decimal(number);
}

static void put_range(struct output *output, const struct event *event)
{
	struct site site = site_at(&output->functions, event->context.space, event->start);

	put_address(event->start);
	put_address(event->end);
	if (site.function->symbol) {
		put_char(' ');
		put_text(site.function->name);
		put_number("+", event->start - site.bias - site.function->address);
	}
}

static void put_context(const struct context *context)
{
	put_number(" el=", context->level);
	if (context->has_thread)
		put_number(" thread=", context->thread);
	if (context->has_vmid)
		put_number(" vmid=", context->vmid);
}

static int take(struct consumer *self, const struct event *event)
{
	static const char *const names[NR_EVENT_TYPES] = {
		[EVENT_RANGE] = "range",       [EVENT_EXCEPTION] = "exception",
		[EVENT_CONTEXT] = "context",   [EVENT_GAP] = "gap",
		[EVENT_OVERFLOW] = "overflow", [EVENT_BAD_PACKET] = "bad-packet",
		[EVENT_NO_CODE] = "no-code",   [EVENT_TIMESTAMP] = "timestamp",
		[EVENT_CYCLES] = "cycles",     [EVENT_UNIT] = "event",
	};
	struct output *output = ((struct events *)self)->output;

	if (!names[event->type])
		return 0;
	put_headings_up_to(output, event->context.source);
	put_text(names[event->type]);
	switch (event->type) {
	case EVENT_RANGE:
		put_range(output, event);
		break;
	case EVENT_EXCEPTION:
		put_number(" ", event->value);
		put_address(event->start);
		break;
	case EVENT_CONTEXT:
		put_context(&event->context);
		break;
	case EVENT_NO_CODE:
		put_address(event->start);
		break;
	case EVENT_TIMESTAMP:
	case EVENT_CYCLES:
	case EVENT_UNIT:
		put_number(" ", event->value);
		break;
	default:
		break;
	}
	put_char('\n');
	return put_result();
}

static struct consumer *begin(struct output *output)
{
	struct events *events = alloc(sizeof(*events));

	*events = (struct events){ { take }, output };
	return &events->consumer;
}

static int end(struct consumer *self)
{
	put_headings_up_to(((struct events *)self)->output, NULL);
	return 0;
}

const struct output_format events_format = { "events", begin, end };
