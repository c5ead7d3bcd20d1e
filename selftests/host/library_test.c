// SPDX-License-Identifier: GPL-2.0
/* libetmtrace, through its public header. */
#include <fcntl.h>
#include <ini.h>
#include <pthread.h>
#include <sanitizer/lsan_interface.h>

#include "capture/folder.h"
#include "decoding/fake.h"
#include "include/etmtrace.h"
#include "lib/host-test.h"
#include "lib/shared-captures.h"

#define SAMPLES "$TOP/selftests/samples"
#define ROUNDS	100
#define NR_IDS	128

/* It is there only under AddressSanitizer. */
#pragma weak __lsan_do_recoverable_leak_check

/* The allocation at which it gets to 0 fails. */
static __thread long countdown = -1;

void *__real_calloc(size_t count, size_t size);
void *__real_reallocarray(void *old, size_t count, size_t size);

void *__wrap_calloc(size_t count, size_t size)
{
	return countdown-- ? __real_calloc(count, size) : NULL;
}

void *__wrap_reallocarray(void *old, size_t count, size_t size)
{
	return countdown-- ? __real_reallocarray(old, count, size) : NULL;
}

/* All that a program can learn of a capture. It needs no client, so any thread can make one. */
struct reading {
	const char *path;
	u64 digest;
	u64 events;
	size_t losses;
	char error[256];
};

static void mix(struct reading *reading, u64 value)
{
	reading->digest = (reading->digest ^ value) * 0x9e3779b97f4a7c15 + 1;
}

static void *read_all(void *data)
{
	struct reading *reading = data;
	const struct etmtrace_symbol *symbol;
	const struct etmtrace_event *event;
	struct etmtrace *trace;

	etmtrace_open(reading->path, &trace);
	for (; etmtrace_next(trace, &event) > 0; reading->events++) {
		mix(reading, event->start + event->end + event->time + event->tid + event->type);
		if (event->begins_call && etmtrace_symbol(trace, event->start, &symbol) > 0)
			mix(reading, strlen(symbol->name ?: symbol->file));
	}
	while (etmtrace_loss(trace, reading->losses))
		mix(reading, strlen(etmtrace_loss(trace, reading->losses++)));
	snprintf(reading->error, sizeof(reading->error), "%s", etmtrace_error(trace) ?: "");
	etmtrace_close(trace);
	return NULL;
}

static struct reading reading_of(const char *path)
{
	struct reading reading = { .path = path };

	read_all(&reading);
	return reading;
}

static struct strings folders(const char *patterns)
{
	return split(sh("for dir in %s; do test ! -e $dir/snapshot.ini || echo $dir; done",
			patterns),
		     "\n");
}

/* Writes the ranges of each trace ID to a file of that name, and the losses to "losses". */
static void write_ranges(const char *path)
{
	FILE *losses __close_file = fopen("losses", "w");
	const struct etmtrace_event *event;
	FILE *files[NR_IDS] = {};
	struct etmtrace *trace;

	etmtrace_open(path, &trace);
	while (etmtrace_next(trace, &event) > 0) {
		FILE **file = &files[event->trace_id];

		if (event->type != ETMTRACE_RANGE)
			continue;
		*file = *file ?: fopen(format("0x%x", event->trace_id), "w");
		fprintf(*file, "%llx %llx\n", (u64)event->start, (u64)event->end);
	}
	if (etmtrace_error(trace))
		fail_case("%s", etmtrace_error(trace));
	for (size_t i = 0; etmtrace_loss(trace, i); i++)
		fprintf(losses, "etmctl: %s\n", etmtrace_loss(trace, i));
	for (size_t id = 0; id < NR_IDS; id++)
		close_file(&files[id]);
	etmtrace_close(trace);
}

CASE(every_capture_has_the_ranges_and_losses_that_etmctl_shows)
{
	struct strings paths = folders(has_captures() ? SAMPLES "/* " CAPTURES "/*" : SAMPLES "/*");

	list_for_each(path, &paths) {
		write_ranges(*path);
		EXPECT_STREQ(
			"",
			run("ids=$(ls -d 0x*); for id in $ids; do etmctl decode --format ranges --id $id %s 2> /dev/null | cmp - $id; done 2>&1\n"
			    "etmctl decode %s 2>&1 > /dev/null | sort > theirs; sort losses | diff theirs -; rm $ids",
			    *path, *path)
				.out)
		TH_LOG("%s", *path);
	}
}

/* The sample is of workloads/bare.c, whose first call is on CPU 0 as thread 128. */
CASE(an_event_has_its_thread_its_time_and_its_function)
{
	const char *path = sh("echo " SAMPLES "/capture-v2");
	const struct etmtrace_symbol *symbol;
	const struct etmtrace_event *event;
	u64 instructions = 0, calls = 0, exceptions = 0;
	const char *listed = sh("etmctl decode --format calls %s", path);
	struct etmtrace *trace;
	s64 time = 0;

	ASSERT_EQ(0, etmtrace_open(path, &trace));
	while (etmtrace_next(trace, &event) > 0) {
		EXPECT_LE(time, event->time);
		time = event->time;
		instructions += event->instructions;
		exceptions += event->type == ETMTRACE_EXCEPTION;
		if (!event->begins_call)
			continue;
		calls++;
		EXPECT_EQ(128, event->tid);
		EXPECT_EQ(128, event->pid);
		EXPECT_EQ(0, event->cpu);
		EXPECT_EQ(0, event->exception_level);
		ASSERT_EQ(1, etmtrace_symbol(trace, event->start + 4, &symbol));
		EXPECT_EQ(4, symbol->offset);
		EXPECT_STREQ("bare", basename(symbol->file));
		EXPECT_HAS(listed, format("%lld.%09lld", time / (s64)NS_PER_SECOND,
					  time % (s64)NS_PER_SECOND));
		EXPECT_LT(0, count_lines(listed, symbol->name));
	}
	EXPECT_EQ(1077, instructions);
	EXPECT_EQ(number_after(sh("etmctl decode %s", path), "instructions, "), calls);
	EXPECT_EQ(number_after(sh("etmctl decode %s", path), "survived, "), exceptions);
	EXPECT_EQ(0, etmtrace_symbol(trace, 8, &symbol));
	EXPECT_EQ(0, etmtrace_next(trace, &event));
	EXPECT_EQ(NULL, etmtrace_error(trace));
	etmtrace_close(trace);
}

CASE(a_failure_stays_with_its_own_handle)
{
	const struct etmtrace_event *event;
	struct etmtrace *good, *bad;

	ini_max_line = 77;
	ASSERT_EQ(0, etmtrace_open(sh("echo " SAMPLES "/capture-v1"), &good));
	EXPECT_EQ(77, ini_max_line);
	EXPECT_EQ(-1, etmtrace_open("no\nwhere", &bad));
	EXPECT_EQ(-1, etmtrace_next(bad, &event));
	EXPECT_HAS(etmtrace_error(bad), "no\\x0awhere is not a capture");
	etmtrace_close(bad);

	EXPECT_EQ(1, etmtrace_next(good, &event));
	EXPECT_EQ(NULL, etmtrace_error(good));
	etmtrace_close(good);
	etmtrace_close(NULL);
}

/* Both decoders, beside themselves and each other. */
CASE(captures_decode_on_several_threads_as_they_do_alone)
{
	struct strings paths;
	struct reading *readings;
	pthread_t *threads;

	NEEDS_CAPTURES();
	paths = folders(SAMPLES "/* " CAPTURES "/TC2 " CAPTURES "/TC2 " CAPTURES
				"/Snowball " CAPTURES "/juno_r1_1");
	readings = alloc(paths.count * sizeof(*readings));
	threads = alloc(paths.count * sizeof(*threads));
	for (size_t i = 0; i < paths.count; i++) {
		readings[i].path = paths.at[i];
		ASSERT_EQ(0, pthread_create(&threads[i], NULL, read_all, &readings[i]));
	}
	for (size_t i = 0; i < paths.count; i++)
		pthread_join(threads[i], NULL);
	for (size_t i = 0; i < paths.count; i++) {
		EXPECT_STREQ("", readings[i].error);
		EXPECT_LT(100, readings[i].events);
		EXPECT_EQ(reading_of(paths.at[i]).digest, readings[i].digest);
	}
}

/* The descriptors that are open, and the files under the scratch folder that are mapped. */
static const char *resources(void)
{
	return sh("ls /proc/%d/fd; grep -c $PWD/ /proc/%d/maps || true", getpid(), getpid());
}

static bool has_leaks(void)
{
	return __lsan_do_recoverable_leak_check && __lsan_do_recoverable_leak_check();
}

/* Sends standard output and error to the file "printed", until it is called again. */
static void swap_output(void)
{
	static int others[] = { [STDOUT_FILENO] = -1, [STDERR_FILENO] = -1 };

	fflush(NULL);
	for (int fd = STDOUT_FILENO; fd <= STDERR_FILENO; fd++) {
		int old = dup(fd);

		if (others[fd] < 0)
			others[fd] = open("printed", O_WRONLY | O_CREAT | O_APPEND, 0600);
		dup2(others[fd], fd);
		close(others[fd]);
		others[fd] = old;
	}
}

/* Cuts one of the files short, or writes over some of its bytes. */
static void damage(const char *dir, unsigned int *seed)
{
	struct strings files = split(sh("find %s -type f -size +0 | sort", dir), "\n");
	int fd __close_fd = open(files.at[seeded(seed, files.count)], O_WRONLY);
	unsigned int size = lseek(fd, 0, SEEK_END), count = seeded(seed, 8);

	if (!count && ftruncate(fd, seeded(seed, size)))
		fail_case("cannot cut a file short: %m");
	while (count--)
		if (pwrite(fd, &(u8){ seeded(seed, 256) }, 1, seeded(seed, size)) < 0)
			fail_case("cannot damage a file: %m");
}

CASE(a_hundred_captures_whole_and_damaged_leak_nothing_and_print_nothing)
{
	struct strings paths = folders(has_captures() ? SAMPLES "/* " CAPTURES "/Snowball " CAPTURES
								"/src_addr" :
							SAMPLES "/*");
	unsigned int seed = 1, failed = 0, lossy = 0, decoded = 0;
	const char *before;

	swap_output();
	swap_output();
	before = resources();
	for (int round = 0; round < ROUNDS; round++) {
		const struct etmtrace_event *event;
		struct reading reading;
		struct etmtrace *trace;

		sh("rm -rf c; cp -r %s c; chmod -R u+w c", paths.at[seeded(&seed, paths.count)]);
		if (round % 4)
			damage("c", &seed);
		swap_output();
		reading = reading_of("c");
		/* And one that is closed half-way. */
		etmtrace_open("c", &trace);
		etmtrace_next(trace, &event);
		etmtrace_close(trace);
		swap_output();
		failed += !!*reading.error;
		lossy += !!reading.losses;
		decoded += !!reading.events;
	}
	EXPECT_LT(ROUNDS / 10, failed);
	EXPECT_LT(ROUNDS / 10, lossy);
	EXPECT_LT(ROUNDS / 3, decoded);
	EXPECT_STREQ("", sh("cat printed"));
	EXPECT_STREQ(before, resources());
	EXPECT_FALSE(has_leaks());
}

CASE(any_allocation_may_fail)
{
	struct strings paths = folders(has_captures() ? SAMPLES "/capture-v2 " CAPTURES
								"/Snowball" :
							SAMPLES "/capture-v2");
	const char *before = resources();

	list_for_each(path, &paths) {
		struct reading whole, reading;
		long nth = 0;

		sh("rm -rf c; cp -r %s c; chmod -R u+w c", *path);
		whole = reading_of("c");
		for (;; nth++) {
			countdown = nth;
			reading = reading_of("c");
			if (countdown >= 0)
				break;
			ASSERT_STREQ("out of memory", reading.error)
			TH_LOG("at allocation %ld of %s", nth, *path);
		}
		countdown = -1;
		EXPECT_LT(100, nth);
		EXPECT_EQ(whole.digest, reading.digest);
	}
	EXPECT_STREQ(before, resources());
	EXPECT_FALSE(has_leaks());
}

#define ENTRY	    0x1000
#define SECOND_LOOP (ENTRY + 8)
#define IRQ	    0xe

/* A thread begins at @start, and is interrupted at @end. */
static void send_turn(struct writer *writer, u32 tid, u64 start, const char *atoms, u64 end)
{
	send_trace_on(writer);
	send_context(writer, start, 0, tid);
	send_atoms(writer, atoms);
	send_exception(writer, IRQ, end, false);
}

CASE(a_loop_is_told_from_a_call_when_threads_take_turns)
{
	static const u32 loops[] = { NOP, B_NE(-1), NOP, B_NE(-1) };
	const struct etmtrace_event *event;
	struct capture capture = { .code = fake_program(ENTRY, loops, ARRAY_SIZE(loops))->code };
	struct capture_folder folder;
	struct writer writer = {};
	struct etmtrace *trace;
	int calls = 0;

	send_sync(&writer);
	/* One call, which goes on with its first loop after another thread's. */
	send_turn(&writer, 7, ENTRY, "E", ENTRY);
	send_turn(&writer, 8, ENTRY, "N", SECOND_LOOP);
	send_turn(&writer, 7, ENTRY, "NE", SECOND_LOOP);
	/* It has returned on another CPU, and was interrupted there in calling again. */
	send_turn(&writer, 7, ENTRY, "N", SECOND_LOOP);
	send_turn(&writer, 8, SECOND_LOOP, "E", SECOND_LOOP);
	send_turn(&writer, 8, ENTRY, "N", SECOND_LOOP);
	list_append(&capture.code.symbols,
		    (struct symbol){ .address = ENTRY, .size = sizeof(loops), .name = "loops" });
	fake_source(&capture, PROTOCOL_ETM4, CONFIGR_CID,
		    fake_buffer(writer_bytes(&writer), false));
	capture_assemble(&capture);
	ASSERT_EQ(0, capture_reserve("turns", &(struct strings){}, &folder));
	ASSERT_EQ(0, capture_write(&folder, &capture));

	EXPECT_HAS(sh("etmctl decode turns"), " 4 calls");
	ASSERT_EQ(0, etmtrace_open("turns", &trace));
	while (etmtrace_next(trace, &event) > 0)
		calls += event->begins_call;
	etmtrace_close(trace);
	EXPECT_EQ(4, calls);
}

TEST_HARNESS_MAIN
