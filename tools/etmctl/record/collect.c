// SPDX-License-Identifier: GPL-2.0
/* Gathers what decoding will need. */
#include <fcntl.h>

#include "config/explain.h"
#include "session.h"

#define OSLSR_LOCKED BIT(1)
#define FIRST_ETE    0x47705a13
#define FIRST_ID     0x10
#define USUAL_IDS    0x60
#define READ_SIZE    (1024 * 1024UL)

static int add_register(struct traced_cpu *cpu, const char *name, const char *file)
{
	struct named_value *reg = list_add(&cpu->source.registers);

	reg->name = name;
	return attr_read_number(cpu->unit->dir, file, &reg->value);
}

/* A TRBE's stream carries no ID, so it gets the one that its CPU usually has, as a label. */
static int add_trace_id(struct traced_cpu *cpu)
{
	if (!cpu->trbe)
		return add_register(cpu, "TRCTRACEIDR", "mgmt/trctraceid");
	list_append(&cpu->source.registers,
		    (struct named_value){ "TRCTRACEIDR",
					  FIRST_ID + 2 * cpu->unit->cpu % USUAL_IDS });
	return 0;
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
	    add_register(cpu, "TRCIDR8", "trcidr/trcidr8") || add_trace_id(cpu))
		return FAILED;
	for (unsigned int n = 0; n <= 2; n++)
		list_append(&source->registers,
			    (struct named_value){ format("TRCIDR%u", n), unit->caps.idr[n] });
	if (etmx_is_ete(&unit->caps)) {
		/* It cannot be read while the CPU is offline. */
		u64 version = attr_number_or(unit->dir, "mgmt/trcdevarch", FIRST_ETE);

		source->protocol = PROTOCOL_ETE;
		list_append(&source->registers, (struct named_value){ "TRCDEVARCH", version });
	}

	if (cpu->trbe) {
		config = cpu->trbe->config;
	} else if (!unit->ours && (attr_number_or(unit->dir, "mgmt/trcoslsr", 0) & OSLSR_LOCKED)) {
		/* Mainline shows the hardware's register, which is junk if it came back locked. */
		note("CPU %u: its unit lost power, which ended the trace; coresight-etmx would have restored it",
		     unit->cpu);
		config = cpu->image.reg[TRCCONFIGR];
	}
	list_append(&source->registers, (struct named_value){ "TRCCONFIGR", config });

	/* With writes pending, the staged points may not be the ones in force. */
	cpu->pending = !cpu->trbe && attr_number_or(unit->dir, "pending", 0);
	if (!cpu->pending) {
		u32 points = cpu->image.reg[TRCVISSCTLR];

		add_points(&source->stops, &cpu->image, FIELD_GET(VISSCTLR_STOP, points));
		add_points(&source->starts, &cpu->image, FIELD_GET(VISSCTLR_START, points));
	}
	return 0;
}

const struct traced_cpu *first_on_sink(const struct session *session, const struct traced_cpu *cpu)
{
	const struct traced_cpu *first = session->at;

	while (first->sink != cpu->sink)
		first++;
	return first;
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

		cpu->source.buffer = first_on_sink(session, cpu)->source.buffer;
		if (!cpu->source.buffer) {
			cpu->source.buffer = alloc(sizeof(struct trace_buffer));
			cpu->source.buffer->name = cpu->sink->name;
			cpu->source.buffer->framed = !cpu->trbe;
		}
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
	size_t capacity = READ_SIZE + attr_number_or(sink->dir, "buffer_size", 0), size = 0;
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
	buffer->bytes = (struct bytes){ data, size };
	return 0;
}

static int drain_trbe(struct traced_cpu *cpu, struct capture_folder *folder)
{
	struct trace_buffer *buffer = cpu->source.buffer;

	if (cpu->trbe->keeps_end) {
		trbe_read_end(cpu->trbe, buffer);
		return 0;
	}
	if (trbe_save(cpu, folder))
		return FAILED;
	if (!folder_has(folder, buffer_file(buffer)))
		return 0;
	return map_file(format("%s/%s", folder->dir, buffer_file(buffer)), &buffer->bytes);
}

int session_drain(struct session *session, struct capture_folder *folder)
{
	list_for_each(cpu, session) {
		struct trace_source *source = &cpu->source;

		if (first_on_sink(session, cpu) == cpu &&
		    (cpu->trbe ? drain_trbe(cpu, folder) : drain(cpu->sink, source->buffer)))
			return FAILED;
		source->has_power_downs = cpu->unit->ours;
		source->power_downs = power_downs_survived(cpu);
		source->power_losses = attr_number_or(cpu->unit->dir, "stats/power_losses", 0) -
				       cpu->power_losses;
	}
	return 0;
}

void session_list_sources(const struct session *session, struct capture *capture)
{
	capture->sources.count = 0;
	list_for_each(cpu, session) {
		struct trace_source source = cpu->source;

		for (unsigned int n = 0; n < cpu->first_event; n++)
			list_append(&source.events, "");
		request_for_each(event, &cpu->words, OPT_EVENT)
			list_append(&source.events, event->text);
		list_append(&capture->sources, source);
	}
}

/* Read afresh, since the run may have loaded modules or flipped static branches. */
void session_add_kernel(const struct session *session, struct capture *capture)
{
	if (!session_traces_kernel(session))
		return;
	if (code_add_kernel_symbols(&capture->code) || code_add_kernel_text(&capture->code))
		capture_warn(capture, format("kernel trace will not decode: %s", error_text()));
}
