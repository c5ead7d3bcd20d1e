// SPDX-License-Identifier: GPL-2.0
/* The Trace Buffer Extension: each CPU's own buffer in memory, which only perf events drive. */
#include <sys/ioctl.h>
#include <sys/mman.h>

#include "etm4/arch/regs.h"
#include "trbe.h"

#define RING_SIZE	    (256 * 1024UL)
#define DEFAULT_BUFFER_SIZE (16 << 20)
#define FIRST_TRACE_ID	    0x10
#define USUAL_TRACE_IDS	    0x60
/* Trace has no run of zeros this long, even where an erratum's workaround skips some bytes. */
#define GAUGE_SPAN 512

/* perf's own options, in attr.config. */
#define PERF_BRANCH_BROADCAST BIT(8)
#define PERF_CYCLES	      BIT(12)
#define PERF_CONTEXT_ID_EL1   BIT(14)
#define PERF_CONTEXT_ID_EL2   BIT(15)
#define PERF_TIMESTAMPS	      BIT(28)
#define PERF_RETURN_STACK     BIT(29)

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

static int cannot_open(void)
{
	if (errno == EBUSY)
		return fail("its unit or sink is busy; end the perf run that holds it");
	if (errno == EMFILE)
		return fail(
			"there are too many threads to open an event for each; raise ulimit -n");
	return fail("perf_event_open: %m; dmesg may say why");
}

static int map_buffer(struct trbe *trbe, u64 size)
{
	struct perf_event_mmap_page *page = trbe->ring.page;

	page->aux_offset = page->data_offset + page->data_size;
	page->aux_size = size;

	/* Writable, since Linux's errata workarounds break the mode that overwrites. */
	trbe->buffer = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_SHARED, trbe->ring.fd,
			    (off_t)page->aux_offset);
	if (trbe->buffer == MAP_FAILED)
		return fail(
			"there is no memory for the trace buffer: %m; ask for less with --buffer-size");
	return 0;
}

static int share_buffer(const struct trbe *trbe, int fd)
{
	if (ioctl(fd, PERF_EVENT_IOC_SET_OUTPUT, trbe->ring.fd))
		return fail("its threads cannot share a buffer: %m");
	return 0;
}

static int add_event(struct trbe *trbe, int fd, u64 size)
{
	list_append(&trbe->events, fd);
	if (trbe->events.count > 1)
		return share_buffer(trbe, fd);
	return ring_map(&trbe->ring, fd, RING_SIZE) ?: map_buffer(trbe, size);
}

void trbe_tell_events(const struct trbe *trbe, unsigned long request)
{
	list_for_each(fd, &trbe->events)
		ioctl(*fd, request, 0);
}

/* The kernel's buffer has to last only until etmctl wakes, however little is kept. */
static u64 choose_sizes(struct trbe *trbe, const struct sink_choice *choice)
{
	u64 asked = max_t(u64, choice->buffer_size ?: DEFAULT_BUFFER_SIZE, 4ULL * getpagesize());
	u64 size = BIT(fls(asked - 1));

	if (!choice->keeps_end)
		return size;
	trbe->end = alloc(size);
	trbe->end_size = size;
	return choice->is_brief ? size : max_t(u64, size, DEFAULT_BUFFER_SIZE);
}

static int open_events(struct traced_cpu *cpu, const struct sink_choice *choice)
{
	struct trbe *trbe = alloc(sizeof(*trbe));
	struct perf_event_attr *attr = &trbe->attr;
	u64 type, size = choose_sizes(trbe, choice);

	trbe->is_cpu_wide = !choice->threads.count;
	trbe->seen = trbe->is_cpu_wide ? alloc(size) : NULL;
	*attr = (struct perf_event_attr){
		.sample_type = PERF_SAMPLE_TIME,
		.disabled = 1,
		.inherit = !trbe->is_cpu_wide,
		.sample_id_all = 1,
		.use_clockid = 1,
		.clockid = CLOCK_MONOTONIC,
		/* Otherwise it would stop half-way, and lose trace there. */
		.aux_watermark = choice->is_whole && !trbe->is_cpu_wide ? size : 0,
	};
	if (attr_read_number(sys_path(PMU_DIR), "type", &type) ||
	    choose_format(cpu, attr, &trbe->config) ||
	    cpu->unit->driver->set_perf_filters(cpu->unit, &cpu->image, attr))
		return FAILED;
	attr->type = type;

	for (size_t i = 0; i < (choice->threads.count ?: 1); i++) {
		pid_t thread = choice->threads.count ? (pid_t)choice->threads.at[i] : -1;
		int fd = open_perf_event(attr, thread, cpu->unit->cpu);

		if (fd < 0 && errno == ESRCH)
			continue;
		if (fd < 0)
			return cannot_open();
		if (add_event(trbe, fd, size))
			return FAILED;
	}
	if (!trbe->events.count)
		return fail("what was to be traced has ended");
	trbe_tell_events(trbe, PERF_EVENT_IOC_ENABLE);
	trbe->started_at = monotonic_time();
	cpu->sink_state = trbe;
	cpu->ring = &trbe->ring;
	cpu->streams = !trbe->end;
	return 0;
}

static int start(struct traced_cpu *cpu, const struct sink_choice *choice, struct change *change)
{
	return open_events(cpu, choice) ? fail_on(cpu->unit, FAILED) : 0;
}

/* Its stream carries no ID, so it gets the one that its CPU usually has, as a label. */
static int describe(struct traced_cpu *cpu, u64 *trace_id, u64 *config)
{
	*trace_id = FIRST_TRACE_ID + 2 * cpu->unit->cpu % USUAL_TRACE_IDS;
	*config = trbe_of(cpu)->config;
	return 0;
}

static void stop(const struct traced_cpu *cpu)
{
	struct trbe *trbe = trbe_of(cpu);

	trbe->stopped_at = monotonic_time();
	trbe_tell_events(trbe, PERF_EVENT_IOC_DISABLE);
}

/* An event that is bound to a thread leaves the TRBE off while the CPU idles. */
static const char *at_risk(const struct traced_cpu *cpu, bool has_threads)
{
	return has_threads ? NULL : "a TRBE";
}

/* Event 0 is a TRBE's trigger, and Linux's driver gives up on one that has been triggered. */
static int avoid_first_event(struct traced_cpu *cpu)
{
	u64 *reg = cpu->image.reg, enabled = FIELD_GET(EVENTCTL1R_INSTEN, reg[TRCEVENTCTL1R]);

	if (!(reg[TRCEVENTCTL0R] & EVENT_MASK))
		return 0;
	if (reg[TRCEVENTCTL0R] << 8 & ~etmx_reg_fields(&cpu->unit->caps, TRCEVENTCTL0R))
		return fail("a TRBE keeps one event for itself; leave out an --event");

	reg[TRCEVENTCTL0R] <<= 8;
	reg[TRCEVENTCTL1R] = etmx_replace(EVENTCTL1R_INSTEN, reg[TRCEVENTCTL1R], enabled << 1);
	cpu->first_event = 1;
	return 0;
}

static void went_offline(struct traced_cpu *cpu, struct capture_folder *folder)
{
	if (trbe_of(cpu)->is_cpu_wide && !trbe_of(cpu)->is_offline)
		trbe_recover(cpu, folder);
}

static int came_online(struct traced_cpu *cpu)
{
	struct trbe *trbe = trbe_of(cpu);
	int fd;

	if (!trbe->is_cpu_wide)
		return 0;
	fd = open_perf_event(&trbe->attr, -1, cpu->unit->cpu);
	if (fd < 0)
		return cannot_open();
	if (ring_change_event(&trbe->ring, fd))
		return FAILED;
	trbe->events.at[0] = fd;
	trbe->is_offline = false;
	trbe_tell_events(trbe, PERF_EVENT_IOC_ENABLE);
	return 0;
}

static void close_events(const struct traced_cpu *cpu)
{
	struct trbe *trbe = trbe_of(cpu);

	if (trbe->ring.page)
		munmap(trbe->buffer, trbe->ring.page->aux_size);
	ring_close(&trbe->ring);
	for (size_t i = 1; i < trbe->events.count; i++)
		close(trbe->events.at[i]);
}

/* With nothing held, to stop for a drain would lose more than streaming does. */
static int open_gauge(struct traced_cpu *cpu, u64 *size)
{
	*size = trbe_of(cpu)->is_cpu_wide ? 0 : trbe_of(cpu)->ring.page->aux_size;
	return 0;
}

/* The head moves only when a thread leaves the CPU. But the buffer began as zeros. */
static bool has_taken(const struct traced_cpu *cpu, u64 bytes)
{
	static const u8 zeros[GAUGE_SPAN];

	/*
	 * On 7.3 with the errata workarounds, a thread's event that had no room can go off
	 * again after the drain, with no record to say so. Enabling one that is on does nothing.
	 */
	if (__atomic_load_n(&cpu->source.truncations, __ATOMIC_RELAXED))
		trbe_tell_events(trbe_of(cpu), PERF_EVENT_IOC_ENABLE);
	return memcmp(trbe_of(cpu)->buffer + bytes, zeros, sizeof(zeros));
}

static int pause_events(struct traced_cpu *cpu)
{
	trbe_tell_events(trbe_of(cpu), PERF_EVENT_IOC_DISABLE);
	return 0;
}

/* A TRBE loses trace at its buffer's end, and only a new ring brings the head back. */
static int renew_buffer(struct traced_cpu *cpu)
{
	struct trbe *trbe = trbe_of(cpu);
	u64 size = trbe->ring.page->aux_size;

	munmap(trbe->buffer, size);
	if (ring_renew(&trbe->ring) || map_buffer(trbe, size))
		return FAILED;
	if (trbe->seen)
		memset(trbe->seen, 0, size);
	for (size_t i = 1; i < trbe->events.count; i++)
		if (share_buffer(trbe, trbe->events.at[i]))
			return FAILED;
	trbe_tell_events(trbe, PERF_EVENT_IOC_ENABLE);
	return 0;
}

static const struct sink_ops ops = {
	.needs_program = true,
	.keeps_to_threads = true,
	.start = start,
	.describe = describe,
	.stop = stop,
	.at_risk = at_risk,
	.drain = trbe_finish,
	.adapt_image = avoid_first_event,
	.keep_up = trbe_save,
	.went_offline = went_offline,
	.came_online = came_online,
	.close = close_events,
	.open_gauge = open_gauge,
	.has_taken = has_taken,
	.pause = pause_events,
	.save = trbe_save_paused,
	.resume = renew_buffer,
};

const struct sink_type trbe_sink = {
	.name = "trbe",
	.preference = 4,
	.is_per_cpu = true,
	.ops = &ops,
};
