// SPDX-License-Identifier: GPL-2.0
/* A run into a TRBE, which only perf events can drive. */
#include <sys/ioctl.h>
#include <sys/mman.h>

#include "config/explain.h"
#include "session.h"

#define PMU_DIR		    "bus/event_source/devices/cs_etm"
#define RING_SIZE	    (256 * 1024UL)
#define DEFAULT_BUFFER_SIZE (16 << 20)

/* perf's own options, in attr.config. */
#define PERF_BRANCH_BROADCAST BIT(8)
#define PERF_CYCLES	      BIT(12)
#define PERF_CONTEXT_ID_EL1   BIT(14)
#define PERF_CONTEXT_ID_EL2   BIT(15)
#define PERF_TIMESTAMPS	      BIT(28)
#define PERF_RETURN_STACK     BIT(29)

struct aux_record {
	struct perf_event_header header;
	u64 offset, size, flags;
};

/* Finds the options for the image's packet format, and the TRCCONFIGR that they lead to. */
static int choose_format(const struct traced_cpu *cpu, struct perf_event_attr *attr, u64 *config)
{
	bool at_el2 = cpu->unit->caps.kernel_el == 2;
	const struct {
		u64 wanted, option, result;
	} features[] = {
		{ CONFIGR_BB, PERF_BRANCH_BROADCAST, CONFIGR_BB },
		{ CONFIGR_CCI, PERF_CYCLES, CONFIGR_CCI },
		{ CONFIGR_TS, PERF_TIMESTAMPS, CONFIGR_TS },
		{ CONFIGR_RS, PERF_RETURN_STACK, CONFIGR_RS },
		{ CONFIGR_CID | (at_el2 ? CONFIGR_VMID : 0), at_el2 ? PERF_CONTEXT_ID_EL2 : PERF_CONTEXT_ID_EL1,
		  at_el2 ? CONFIGR_VMID | CONFIGR_VMIDOPT : CONFIGR_CID },
	};
	u64 wanted = cpu->image.reg[TRCCONFIGR];

	for (size_t i = 0; i < ARRAY_SIZE(features); i++) {
		if (wanted & features[i].wanted) {
			attr->config |= features[i].option;
			*config |= features[i].result;
		}
		wanted &= ~features[i].wanted;
	}
	if (wanted & ~*config & ~CONFIGR_VMIDOPT)
		return fail(
			"a TRBE takes only the packet formats that perf has; leave out --vmid, --loads, --stores, --conditional and --q-elements");
	return 0;
}

/* Our driver's `etmctl` configuration gives the event the filters and triggers in sysfs. */
static int choose_filters(const struct traced_cpu *cpu, struct perf_event_attr *attr)
{
	const u64 *reg = cpu->image.reg;
	const char *alias;

	if (!cpu->unit->ours) {
		attr->exclude_user = !!(reg[TRCVICTLR] & VICTLR_EXCLUDE_EL(0));
		attr->exclude_kernel = !can_trace_kernel(&cpu->unit->caps, &cpu->image);
		if (reg[TRCVIIECTLR] || reg[TRCVISSCTLR] || reg[TRCEVENTCTL0R] ||
		    (reg[TRCVICTLR] & EVENT_MASK) != EVENT_ALWAYS)
			return fail(
				"filters and triggers on a TRBE need coresight-etmx; run 'rmmod coresight-etm4x; modprobe coresight-etmx'");
		return 0;
	}

	alias = attr_read(sys_path(PMU_DIR), "events/etmctl");
	if (!alias || !starts_with(alias, "configid="))
		return fail("the driver has no 'etmctl' configuration for perf; dmesg says why");
	attr->config2 = strtoull(strchr(alias, '=') + 1, NULL, 0) << 32;
	return 0;
}

static int cannot_open(void)
{
	if (errno == EBUSY)
		return fail("its unit or sink is busy; end the perf run that holds it");
	if (errno == EMFILE)
		return fail(
			"there are too many threads to open an event for each; raise ulimit -n");
	return fail("perf_event_open: %m; dmesg may say why");
}

static int map_buffer(struct stream *stream, int fd, u64 size)
{
	struct perf_event_mmap_page *page;

	if (ring_map(&stream->ring, fd, RING_SIZE))
		return FAILED;
	page = stream->ring.page;
	page->aux_offset = page->data_offset + page->data_size;
	page->aux_size = size;

	/* If we cannot write the tail back, the kernel overwrites the oldest trace. */
	stream->buffer = mmap(NULL, size, stream->keeps_end ? PROT_READ : PROT_READ | PROT_WRITE,
			      MAP_SHARED, fd, (off_t)page->aux_offset);
	if (stream->buffer == MAP_FAILED)
		return fail(
			"there is no memory for the trace buffer: %m; ask for less with --buffer-size");
	return 0;
}

static int add_event(struct stream *stream, int fd, u64 size)
{
	list_append(&stream->events, fd);
	if (stream->events.count == 1)
		return map_buffer(stream, fd, size);
	if (ioctl(fd, PERF_EVENT_IOC_SET_OUTPUT, stream->ring.fd))
		return fail("its threads cannot share a buffer: %m");
	return 0;
}

static void tell_events(const struct stream *stream, unsigned long request)
{
	list_for_each(fd, &stream->events)
		ioctl(*fd, request, 0);
}

int stream_start(struct traced_cpu *cpu, const struct sink_choice *choice)
{
	u64 asked = max_t(u64, choice->buffer_size ?: DEFAULT_BUFFER_SIZE, 4ULL * getpagesize());
	struct perf_event_attr attr = { .disabled = 1, .inherit = choice->threads.count > 0 };
	struct stream *stream = alloc(sizeof(*stream));
	u64 type, size = BIT(fls(asked - 1));

	stream->keeps_end = choice->keeps_end;
	if (attr_read_number(sys_path(PMU_DIR), "type", &type) ||
	    choose_format(cpu, &attr, &stream->config) || choose_filters(cpu, &attr))
		return FAILED;
	attr.type = type;

	for (size_t i = 0; i < (choice->threads.count ?: 1); i++) {
		pid_t thread = choice->threads.count ? (pid_t)choice->threads.at[i] : -1;
		int fd = open_perf_event(&attr, thread, cpu->unit->cpu);

		if (fd < 0 && errno == ESRCH)
			continue;
		if (fd < 0 ? cannot_open() : add_event(stream, fd, size))
			return FAILED;
	}
	if (!stream->events.count)
		return fail("what was to be traced has ended");
	tell_events(stream, PERF_EVENT_IOC_ENABLE);
	cpu->stream = stream;
	return 0;
}

void stream_stop(struct stream *stream)
{
	stream->is_stopped = true;
	tell_events(stream, PERF_EVENT_IOC_DISABLE);
}

void stream_close(struct stream *stream)
{
	munmap((void *)stream->buffer, stream->ring.page->aux_size);
	ring_close(&stream->ring);
	for (size_t i = 1; i < stream->events.count; i++)
		close(stream->events.at[i]);
}

static u64 head_of(const struct stream *stream)
{
	return __atomic_load_n(&stream->ring.page->aux_head, __ATOMIC_ACQUIRE);
}

/* What lies from @from up to @to, or to the buffer's end if that comes first. */
static struct bytes piece(const struct stream *stream, u64 from, u64 to)
{
	u64 size = stream->ring.page->aux_size, at = from % size;

	return (struct bytes){ stream->buffer + at, min_t(u64, to - from, size - at) };
}

static int save_up_to(struct stream *stream, struct capture_folder *folder, u64 end)
{
	struct perf_event_mmap_page *page = stream->ring.page;

	while (page->aux_tail < end) {
		struct bytes bytes = piece(stream, page->aux_tail, end);

		if (folder_append(folder, stream->file, bytes))
			return FAILED;
		stream->saved += bytes.size;
		__atomic_store_n(&page->aux_tail, page->aux_tail + bytes.size, __ATOMIC_RELEASE);
	}
	return 0;
}

/* Ignore packets, to finish any packet that was cut, then an Overflow to say what happened. */
static int save_seam(const struct stream *stream, struct capture_folder *folder)
{
	static const u8 seam[] = { [0 ... 17] = 0x70, 0x00, 0x05 };

	return folder_append(folder, stream->file, (struct bytes){ seam, sizeof(seam) });
}

int stream_save(struct traced_cpu *cpu, struct capture_folder *folder)
{
	struct stream *stream = cpu->stream;
	const struct perf_event_header *record;
	u64 head = head_of(stream);
	bool ran_out = false;

	stream->file = stream->file ?: buffer_file(cpu->source.buffer);
	while ((record = ring_peek(&stream->ring))) {
		const struct aux_record *aux = (const void *)record;
		u64 flags = record->type == PERF_RECORD_AUX ? aux->flags : 0;

		/* At each half of the buffer, a TRBE drops trace until its interrupt is taken. */
		if (flags & (PERF_AUX_FLAG_TRUNCATED | PERF_AUX_FLAG_COLLISION)) {
			if (save_up_to(stream, folder, aux->offset + aux->size) ||
			    save_seam(stream, folder))
				return FAILED;
			cpu->source.truncations++;
		}
		ran_out |= (flags & PERF_AUX_FLAG_TRUNCATED) || record->type == PERF_RECORD_LOST;
		ring_pop(&stream->ring, record);
	}
	if (save_up_to(stream, folder, head))
		return FAILED;

	/* The kernel disables an event that has no room. */
	if (ran_out && !stream->is_stopped)
		tell_events(stream, PERF_EVENT_IOC_ENABLE);
	return 0;
}

void stream_read_end(const struct stream *stream, struct trace_buffer *buffer)
{
	u64 head = head_of(stream), size = min_t(u64, head, stream->ring.page->aux_size);
	struct bytes older = piece(stream, head - size, head);
	u8 *data = alloc(size);

	memcpy(mempcpy(data, older.data, older.size), stream->buffer, size - older.size);
	buffer->bytes = (struct bytes){ data, size };
	buffer->wrapped = head > size;
}
