// SPDX-License-Identifier: GPL-2.0
/* Gathers what decoding will need. */
#include <fcntl.h>

#include "config/explain.h"
#include "session.h"

#define OSLSR_LOCKED BIT(1)
#define ETE_DEVARCH  0x5a13
#define READ_SIZE    (1024 * 1024UL)

static int add_register(struct traced_cpu *cpu, const char *name, const char *file)
{
	struct named_value *reg = list_add(&cpu->source.registers);

	reg->name = name;
	return attr_read_number(cpu->unit->dir, file, &reg->value);
}

static void add_points(struct numbers *points, const struct etmx_image *image, u32 comparators)
{
	for (; comparators; comparators &= comparators - 1)
		list_append(points, image->reg[TRCACVR + __ffs64(comparators)]);
}

static int describe_cpu(struct traced_cpu *cpu)
{
	const struct unit *unit = cpu->unit;
	struct trace_source *source = &cpu->source;
	u64 config;

	*source = (struct trace_source){ format("etm%u", unit->cpu), PROTOCOL_ETM4, "ARM-AA64",
					 .has_cpu = true, .cpu = unit->cpu };
	if (unit_read_image(unit, &cpu->image) ||
	    attr_read_number(unit->dir, "mgmt/trcconfig", &config) ||
	    add_register(cpu, "TRCTRACEIDR", "mgmt/trctraceid") ||
	    add_register(cpu, "TRCIDR8", "trcidr/trcidr8"))
		return FAILED;
	for (unsigned int n = 0; n <= 2; n++)
		list_append(&source->registers,
			    (struct named_value){ format("TRCIDR%u", n), unit->caps.idr[n] });
	if ((attr_number_or(unit->dir, "mgmt/trcdevarch", 0) & 0xffff) == ETE_DEVARCH) {
		source->protocol = PROTOCOL_ETE;
		add_register(cpu, "TRCDEVARCH", "mgmt/trcdevarch");
	}

	/* Mainline shows the hardware's register, which is junk if the unit came back locked. */
	if (!unit->ours && (attr_number_or(unit->dir, "mgmt/trcoslsr", 0) & OSLSR_LOCKED)) {
		note("CPU %u: its unit lost power, which ended the trace; coresight-etmx would have restored it",
		     unit->cpu);
		config = cpu->image.reg[TRCCONFIGR];
	}
	list_append(&source->registers, (struct named_value){ "TRCCONFIGR", config });

	/* With writes pending, the staged points may not be the ones in force. */
	cpu->pending = attr_number_or(unit->dir, "pending", 0);
	if (!cpu->pending) {
		u32 points = cpu->image.reg[TRCVISSCTLR];

		add_points(&source->stops, &cpu->image, FIELD_GET(VISSCTLR_STOP, points));
		add_points(&source->starts, &cpu->image, FIELD_GET(VISSCTLR_START, points));
	}
	return 0;
}

int session_describe(struct session *session)
{
	list_for_each(cpu, session) {
		if (!cpu->sink || !is_buffer(cpu->sink))
			return fail(
				"CPU %u is not tracing into an on-chip sink, so there is nothing to save; use 'etmctl stop --discard'",
				cpu->unit->cpu);
		if (describe_cpu(cpu))
			return fail_on(cpu->unit, FAILED);
	}
	return 0;
}

static bool session_traces_kernel(const struct session *session)
{
	list_for_each(cpu, session)
		if (cpu->pending || can_trace_kernel(&cpu->unit->caps, &cpu->image))
			return true;
	return false;
}

static bool is_padding(const u8 *frame)
{
	static const u8 zeros[FRAME_SIZE];

	return !memcmp(frame, zeros, sizeof(zeros));
}

static int drain(const struct node *sink, struct trace_buffer *buffer)
{
	const char *path = format("/dev/%s", sink->name);
	int fd __close_fd = open(path, O_RDONLY | O_CLOEXEC);
	size_t capacity = READ_SIZE, size = 0;
	u8 *data = alloc(capacity);
	ssize_t got = -1;

	while (fd >= 0 && (got = read(fd, data + size, capacity - size)) > 0) {
		size += got;
		if (size == capacity) {
			capacity *= 4;
			data = memcpy(alloc(capacity), data, size);
		}
	}
	if (got < 0)
		return fail("cannot read the trace from %s: %m; 'etmctl doctor' may say why", path);

	/* An ETB gives its whole RAM, used or not. */
	while (size >= FRAME_SIZE && is_padding(data + size - FRAME_SIZE))
		size -= FRAME_SIZE;
	*buffer = (struct trace_buffer){ sink->name, { data, size }, true };
	return 0;
}

static int attach_buffer(const struct session *session, struct traced_cpu *cpu)
{
	struct trace_buffer *buffer = alloc(sizeof(*buffer));

	for (const struct traced_cpu *other = session->at; other < cpu; other++) {
		if (other->sink == cpu->sink) {
			cpu->source.buffer = other->source.buffer;
			return 0;
		}
	}
	cpu->source.buffer = buffer;
	if (drain(cpu->sink, buffer))
		return FAILED;

	if (!buffer->bytes.size)
		note("%s is empty: nothing that passes the filters ran; 'etmctl show' explains them",
		     buffer->name);
	else if (buffer_has_wrapped(buffer))
		note("%s filled up, so it holds only the last %zu bytes; add a filter%s",
		     buffer->name, buffer->bytes.size,
		     cpu->sink->kind == NODE_ETR ? ", or raise --buffer-size" : "");
	else
		note("%s holds %zu bytes of trace", buffer->name, buffer->bytes.size);
	return 0;
}

static void add_kernel(struct code *kernel, struct code *code)
{
	if ((!kernel->symbols.count && code_add_kernel_symbols(kernel)) ||
	    (!kernel->segments.count && code_add_kernel_text(kernel)))
		note("kernel trace will not decode: %s", error_text());
	list_for_each(segment, &kernel->segments)
		list_append(&code->segments, *segment);
	list_for_each(symbol, &kernel->symbols)
		list_append(&code->symbols, *symbol);
}

int session_collect(struct session *session, struct code *kernel, struct capture *capture,
		    const struct capture_folder *folder)
{
	list_for_each(cpu, session) {
		struct trace_source *source = &cpu->source;

		if (attach_buffer(session, cpu))
			return FAILED;
		request_for_each(event, &cpu->words, OPT_EVENT)
			list_append(&source->events, event->text);
		source->has_power_downs = cpu->unit->ours;
		source->power_downs = power_downs_survived(cpu);
		source->power_losses = attr_number_or(cpu->unit->dir, "stats/power_losses", 0) -
				       cpu->power_losses;
		list_append(&capture->sources, *source);
	}

	code_index(&capture->code);
	if (session_traces_kernel(session))
		add_kernel(kernel, &capture->code);
	return capture_write(folder, capture);
}
