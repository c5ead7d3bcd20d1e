/* SPDX-License-Identifier: GPL-2.0 */
/* For the suites that run on a board, real or virtual. */
#ifndef SELFTESTS_BOARD_H
#define SELFTESTS_BOARD_H

#include "shell.h"

#define DEVICES	  "/sys/bus/coresight/devices"
#define PMU	  "/sys/bus/event_source/devices/cs_etm"
#define DEBUGFS	  "/sys/kernel/debug"
#define FREEZE_ON "/sys/kernel/coresight-etmx/freeze_on"
#define FROZEN	  "/sys/kernel/coresight-etmx/frozen"
#define OURS	  "coresight-etmx"
#ifdef __arm__
#define MAINLINE "coresight-etm3x"
#else
#define MAINLINE "coresight-etm4x"
#endif

/* What a case is judged against when it ends. */
struct baseline {
	char scratch[64];
	u64 violations;
	/* Something that is not ours is known to warn, or to commit violations. */
	bool excused;
};

/* Loads our driver if it is not loaded, and undoes what any earlier case did. */
void board_prepare(struct baseline *baseline);
/* Returns the violations and kernel warnings since then; "" if none, or if excused. */
const char *board_finish(struct baseline *baseline);
/* The allocator itself reports some failures, with a call trace. */
enum reports { ANY_REPORT, BUT_FAILED_ALLOCATIONS };

/* Empties the kernel's log. Returns it if it had a report of a fault, and otherwise "". */
const char *kernel_reports(enum reports which);
/* Brings every CPU online, ends every run, and resets every unit. */
void tidy_board(void);
/* Afresh, even if it is loaded. @driver may be followed by parameters, or be NULL for none. */
void load_driver(const char *driver);
/* Reloads our driver on another of the model's cores. */
void become(int cpu, const char *core);
void activate_a_sink(void);

bool on_model(void);
bool has_device(const char *name);
int cpu_count(void);
bool is_a53(int cpu);
/* Its units are PTMs or ETMv3s. */
bool is_armv7(void);
#define ANY_CPU (-1)
/* Keeps this process, and those that it starts, on @cpu. */
void keep_to(int cpu);
void set_online(int cpu, bool online);
/* It does where the CoreSight core follows hotplug, as in 7.3. */
bool going_offline_ends_a_run(void);
void allow_deep_idle(bool allow);
/* Sleeps on @cpu until its unit has lost power @times more. Needs the model. */
void power_down(int cpu, u64 times);
/* "s2idle" or "deep", for a second. */
void suspend(const char *how);

/* Returns 0 or the errno. */
int write_path(const char *path, const char *value);
/* The path of a file of @cpu's unit, whatever the unit is called. */
const char *unit_file(int cpu, const char *file);
/* A file of @cpu's unit, or the name of the errno. */
const char *get_file(int cpu, const char *file);
u64 get_number(int cpu, const char *file);
int set_file(int cpu, const char *file, const char *value);
/* "file=value; file=value". All must succeed. */
__printf(2, 3) void set_files(int cpu, const char *format, ...);
/* Every readable file, at every index. */
const char *all_files(int cpu);

u64 model_count(int cpu, const char *counter);
u64 model_register(int cpu, const char *name);

u64 kernel_symbol(const char *name);
/* In the static workload, which is at ./workload. */
u64 address_of(const char *function);
u64 end_of(const char *function);
/* Traces the workload on @cpu with the staged configuration, and returns its calls. */
const char *trace(int cpu, const char *arguments);
void begin_trace(int cpu);
void run_on(int cpu, const char *arguments);
const char *end_trace(void);
/* The last capture, in another format. */
const char *decoded(const char *format);
/* How often it says that @function was called. */
u64 calls_of(const char *function);
/* Records the workload on any CPU, with @options, and returns its calls. */
const char *record(const char *options, const char *arguments);
/* What was called, in order, with spaces between. */
const char *names_in(const char *calls);
/* The letters of the step_*() calls in @calls. */
const char *steps_in(const char *calls);

#endif
