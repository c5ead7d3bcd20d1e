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
		{ CONFIGR_CID | (at_el2 ? CONFIGR_VMID : 0),
		  at_el2 ? PERF_CONTEXT_ID_EL2 : PERF_CONTEXT_ID_EL1,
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

static int map_buffer(struct trbe *trbe, int fd, u64 size)
{
	struct perf_event_mmap_page *page;

	if (ring_map(&trbe->ring, fd, RING_SIZE))
		return FAILED;
	page = trbe->ring.page;
	page->aux_offset = page->data_offset + page->data_size;
	page->aux_size = size;

	/* If we cannot write the tail back, the kernel overwrites the oldest trace. */
	trbe->buffer = mmap(NULL, size, trbe->keeps_end ? PROT_READ : PROT_READ | PROT_WRITE,
			    MAP_SHARED, fd, (off_t)page->aux_offset);
	if (trbe->buffer == MAP_FAILED)
		return fail(
			"there is no memory for the trace buffer: %m; ask for less with --buffer-size");
	return 0;
}

static int add_event(struct trbe *trbe, int fd, u64 size)
{
	list_append(&trbe->events, fd);
	if (trbe->events.count == 1)
		return map_buffer(trbe, fd, size);
	if (ioctl(fd, PERF_EVENT_IOC_SET_OUTPUT, trbe->ring.fd))
		return fail("its threads cannot share a buffer: %m");
	return 0;
}

static void tell_events(const struct trbe *trbe, unsigned long request)
{
	list_for_each(fd, &trbe->events)
		ioctl(*fd, request, 0);
}

int trbe_start(struct traced_cpu *cpu, const struct sink_choice *choice)
{
	u64 asked = max_t(u64, choice->buffer_size ?: DEFAULT_BUFFER_SIZE, 4ULL * getpagesize());
	struct perf_event_attr attr = { .disabled = 1, .inherit = choice->threads.count > 0 };
	struct trbe *trbe = alloc(sizeof(*trbe));
	u64 type, size = BIT(fls(asked - 1));

	trbe->keeps_end = choice->keeps_end;
	if (attr_read_number(sys_path(PMU_DIR), "type", &type) ||
	    choose_format(cpu, &attr, &trbe->config) || choose_filters(cpu, &attr))
		return FAILED;
	attr.type = type;

	for (size_t i = 0; i < (choice->threads.count ?: 1); i++) {
		pid_t thread = choice->threads.count ? (pid_t)choice->threads.at[i] : -1;
		int fd = open_perf_event(&attr, thread, cpu->unit->cpu);

		if (fd < 0 && errno == ESRCH)
			continue;
		if (fd < 0)
			return cannot_open();
		if (add_event(trbe, fd, size))
			return FAILED;
	}
	if (!trbe->events.count)
		return fail("what was to be traced has ended");
	tell_events(trbe, PERF_EVENT_IOC_ENABLE);
	cpu->trbe = trbe;
	return 0;
}

void trbe_stop(struct trbe *trbe)
{
	trbe->is_stopped = true;
	tell_events(trbe, PERF_EVENT_IOC_DISABLE);
}

void trbe_close(struct trbe *trbe)
{
	munmap((void *)trbe->buffer, trbe->ring.page->aux_size);
	ring_close(&trbe->ring);
	for (size_t i = 1; i < trbe->events.count; i++)
		close(trbe->events.at[i]);
}

static u64 head_of(const struct trbe *trbe)
{
	return __atomic_load_n(&trbe->ring.page->aux_head, __ATOMIC_ACQUIRE);
}

/* What lies from @from up to @to, or to the buffer's end if that comes first. */
static struct bytes piece(const struct trbe *trbe, u64 from, u64 to)
{
	u64 size = trbe->ring.page->aux_size, at = from % size;

	return (struct bytes){ trbe->buffer + at, min_t(u64, to - from, size - at) };
}

static int save_up_to(struct trbe *trbe, struct capture_folder *folder, u64 end)
{
	struct perf_event_mmap_page *page = trbe->ring.page;

	while (page->aux_tail < end) {
		struct bytes bytes = piece(trbe, page->aux_tail, end);

		if (folder_append(folder, trbe->file, bytes))
			return FAILED;
		trbe->saved += bytes.size;
		__atomic_store_n(&page->aux_tail, page->aux_tail + bytes.size, __ATOMIC_RELEASE);
	}
	return 0;
}

/* Ignore packets, to finish any packet that was cut, then an Overflow to say what happened. */
static int save_seam(const struct trbe *trbe, struct capture_folder *folder)
{
	static const u8 seam[] = { [0 ... 17] = 0x70, 0x00, 0x05 };

	return folder_append(folder, trbe->file, (struct bytes){ seam, sizeof(seam) });
}

int trbe_save(struct traced_cpu *cpu, struct capture_folder *folder)
{
	struct trbe *trbe = cpu->trbe;
	const struct perf_event_header *record;
	u64 head = head_of(trbe);
	bool ran_out = false;

	trbe->file = trbe->file ?: buffer_file(cpu->source.buffer);
	while ((record = ring_peek(&trbe->ring))) {
		const struct aux_record *aux = (const void *)record;
		u64 flags = record->type == PERF_RECORD_AUX ? aux->flags : 0;

		/* At each half of the buffer, a TRBE drops trace until its interrupt is taken. */
		if (flags & (PERF_AUX_FLAG_TRUNCATED | PERF_AUX_FLAG_COLLISION)) {
			if (save_up_to(trbe, folder, aux->offset + aux->size) ||
			    save_seam(trbe, folder))
				return FAILED;
			cpu->source.truncations++;
		}
		ran_out |= (flags & PERF_AUX_FLAG_TRUNCATED) || record->type == PERF_RECORD_LOST;
		ring_pop(&trbe->ring, record);
	}
	if (save_up_to(trbe, folder, head))
		return FAILED;

	/* The kernel disables an event that has no room. */
	if (ran_out && !trbe->is_stopped)
		tell_events(trbe, PERF_EVENT_IOC_ENABLE);
	return 0;
}

void trbe_read_end(const struct trbe *trbe, struct trace_buffer *buffer)
{
	u64 head = head_of(trbe), size = min_t(u64, head, trbe->ring.page->aux_size);
	struct bytes older = piece(trbe, head - size, head);
	u8 *data = alloc(size);

	memcpy(mempcpy(data, older.data, older.size), trbe->buffer, size - older.size);
	buffer->bytes = (struct bytes){ data, size };
	buffer->wrapped = head > size;
}
