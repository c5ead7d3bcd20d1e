// SPDX-License-Identifier: GPL-2.0
/* Each figure beside its baseline, from one boot of the virtual board. */
#include <time.h>

#include "lib/board.h"

#define CPU	    1
#define POWER_DOWNS 200
#define ROUNDS	    21

/* All that mainline's files can reach, and the input selector by way of a selector. */
static const char every_resource[] =
	"mode=8201870; cyc_threshold=40; event_ts=2; bb_ctrl=1; event=85848382; event_vinst=81;"
	"addr_idx=0; addr_range=1000 2000; addr_idx=2; addr_range=3000 4000; addr_idx=4; addr_start=5000;"
	"addr_idx=5; addr_stop=6000; addr_idx=6; addr_start=7000; addr_idx=7; addr_stop=8000;"
	"cntr_idx=0; cntr_ctrl=86; cntr_idx=1; cntr_ctrl=87; seq_event=2; sshot_ctrl=10;"
	"res_idx=2; res_ctrl=1; res_idx=3; res_ctrl=60001; res_idx=4; res_ctrl=70001";

/* Likewise for a PTM or an ETMv3. */
static const char every_etm3_resource[] =
	"mode=1a; addr_range=1000 2000; addr_idx=2; addr_range=3000 4000; addr_idx=4; addr_start=5000;"
	"addr_idx=5; addr_stop=6000; addr_idx=6; addr_start=7000; addr_idx=7; addr_stop=8000;"
	"cntr_idx=0; cntr_event=58; cntr_idx=1; cntr_event=68; seq_12_event=5b";

static void fresh(const char *driver)
{
	allow_deep_idle(false);
	load_driver(driver);
	activate_a_sink();
}

static u64 enable_cost(const char *driver)
{
	u64 before;

	fresh(driver);
	before = model_count(CPU, "accesses");
	set_files(CPU, "enable_source=1");
	return model_count(CPU, "accesses") - before;
}

/* Both counts are read with the CPU awake, so that no power-down is half done. */
static double power_down_cost(const char *driver, const char *script)
{
	u64 accesses, power_downs;
	const char *after;

	fresh(driver);
	set_files(CPU, "%s", script);
	after = sh("taskset %x vboard-stat %d", 1 << CPU, CPU);
	allow_deep_idle(true);
	accesses = number_after(after, "accesses=");
	power_downs = number_after(after, "power_downs=");
	power_down(CPU, POWER_DOWNS);
	after = sh("taskset %x vboard-stat %d", 1 << CPU, CPU);
	return (double)(number_after(after, "accesses=") - accesses) /
	       (double)(number_after(after, "power_downs=") - power_downs);
}

static void print_accesses(void)
{
	const char *const cases[][2] = {
		{ "one power-down, trace everything", "enable_source=1" },
		{ "one power-down, every resource in use",
		  format("%s; enable_source=1", every_resource) },
		{ "one power-down, not tracing", "" },
	};
	u64 mainline = enable_cost(MAINLINE);

	printf("%-46s %9s %9s\n", "Register accesses, Cortex-A53", "mainline", "etmx");
	printf("%-46s %9llu %9llu\n", "enable, trace everything", mainline, enable_cost(OURS));
	for (size_t i = 0; i < ARRAY_SIZE(cases); i++) {
		double theirs = power_down_cost(MAINLINE " pm_save_enable=2", cases[i][1]);

		printf("%-46s %9.1f %9.1f\n", cases[i][0], theirs,
		       power_down_cost(OURS, cases[i][1]));
	}
}

/* Mainline saves nothing, so it has no figure for a power-down. */
static void print_etm3_accesses(void)
{
	const char *const cases[][2] = {
		{ "one power-down, trace everything", "enable_source=1" },
		{ "one power-down, every resource in use",
		  format("%s; enable_source=1", every_etm3_resource) },
		{ "one power-down, not tracing", "" },
	};
	const char *core = json_at(sh("etmctl list --json"), "/cpus/0/core");
	u64 mainline = enable_cost(MAINLINE);

	printf("%-46s %9s %9s\n", format("Register accesses, %s", core), "mainline", "etmx");
	printf("%-46s %9llu %9llu\n", "enable, trace everything", mainline, enable_cost(OURS));
	for (size_t i = 0; i < ARRAY_SIZE(cases); i++)
		printf("%-46s %9s %9.1f\n", cases[i][0], "-", power_down_cost(OURS, cases[i][1]));
}

static double milliseconds(const char *command)
{
	struct timespec start, end;

	clock_gettime(CLOCK_MONOTONIC, &start);
	sh("exec %s", command);
	clock_gettime(CLOCK_MONOTONIC, &end);
	return (double)(end.tv_sec - start.tv_sec) * 1e3 +
	       (double)(end.tv_nsec - start.tv_nsec) / 1e6;
}

static int ascending(const void *a, const void *b)
{
	return (*(const double *)a > *(const double *)b) -
	       (*(const double *)a < *(const double *)b);
}

/* Around each CPU's echo lines, it reads what etmctl must: IDs, the old image and the new. */
static void write_checked_script(const char *options)
{
	const char *script = "exec 9< /run/etmctl; flock 9\n";

	for (int cpu = 0; cpu < cpu_count(); cpu++)
		script =
			format("%1$sunit=" DEVICES "/etm%2$d\n"
			       "for n in 0 1 2 3 4 5; do read -r id < $unit/trcidr/trcidr$n; done\n"
			       "old=$(cat $unit/image)\n%3$s\nnew=$(cat $unit/image)\n",
			       script, cpu, sh("etmctl set -C %d --dry-run %s", cpu, options));
	write_file("checked", script);
}

static void print_set_time(const char *options)
{
	const char *commands[3] = { "sh bare-lines", "sh checked",
				    format("etmctl set %s", options) };
	double times[ARRAY_SIZE(commands)][ROUNDS];

	sh("etmctl reset; etmctl set --dry-run %s > bare-lines", options);
	write_checked_script(options);
	for (int round = 0; round < ROUNDS; round++)
		for (size_t i = 0; i < ARRAY_SIZE(commands); i++)
			times[i][round] = milliseconds(commands[i]);

	printf("%-46s", options);
	for (size_t i = 0; i < ARRAY_SIZE(commands); i++) {
		qsort(times[i], ROUNDS, sizeof(*times[i]), ascending);
		printf(" %9.0f", times[i][ROUNDS / 2]);
	}
	putchar('\n');
}

int main(void)
{
	struct baseline baseline = {};

	board_prepare(&baseline);
	if (is_armv7()) {
		print_etm3_accesses();
		board_finish(&baseline);
		return 0;
	}
	print_accesses();
	load_driver(OURS);
	printf("\n%-46s %9s %9s %9s\n", format("Median ms to configure %d CPUs", cpu_count()),
	       "echo", "checked", "etmctl");
	print_set_time("--preset timing");
	print_set_time("--user --function target@workload --nth 100");
	board_finish(&baseline);
	return 0;
}
