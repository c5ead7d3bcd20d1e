// SPDX-License-Identifier: GPL-2.0
/* Everything that the decoder reports, a line each. */
#include "output.h"

struct events {
	struct consumer consumer;
	const struct code *code;
};

static void print_range(const struct code *code, const struct event *event)
{
	const struct symbol *function = code_symbol_at(code, event->start);

	printf("range 0x%llx 0x%llx", event->start, event->end);
	if (function)
		printf(" %s+%llu", escape(function->name, ""), event->start - function->address);
}

static void print_context(const struct context *context)
{
	printf("context el=%u", context->level);
	if (context->has_thread)
		printf(" thread=%u", context->thread);
	if (context->has_vmid)
		printf(" vmid=%u", context->vmid);
}

static int take(struct consumer *self, const struct event *event)
{
	static const char *const names[NR_EVENT_TYPES] = {
		[EVENT_GAP] = "gap",
		[EVENT_OVERFLOW] = "overflow",
		[EVENT_BAD_PACKET] = "bad-packet",
		[EVENT_TIMESTAMP] = "timestamp",
		[EVENT_CYCLES] = "cycles",
		[EVENT_UNIT] = "event",
	};

	switch (event->type) {
	case EVENT_RANGE:
		print_range(((struct events *)self)->code, event);
		break;
	case EVENT_EXCEPTION:
		printf("exception %llu 0x%llx", event->value, event->start);
		break;
	case EVENT_CONTEXT:
		print_context(&event->context);
		break;
	case EVENT_NO_CODE:
		printf("no-code 0x%llx", event->start);
		break;
	case EVENT_TIMESTAMP:
	case EVENT_CYCLES:
	case EVENT_UNIT:
		printf("%s %llu", names[event->type], event->value);
		break;
	default:
		fputs(names[event->type], stdout);
	}
	putchar('\n');
	return 0;
}

static struct consumer *begin(const struct trace_source *source, const struct code *code)
{
	struct events *events = alloc(sizeof(*events));

	*events = (struct events){ { take }, code };
	printf("%s:\n", source_title(source));
	return &events->consumer;
}

const struct output_format events_format = { "events", begin };
