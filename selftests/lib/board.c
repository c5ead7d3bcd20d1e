// SPDX-License-Identifier: GPL-2.0
/* A board's sysfs files, CPUs and drivers, and putting them back between cases. */
#include <fcntl.h>
#include <ftw.h>
#include <limits.h>
#include <sched.h>
#include <signal.h>
#include <sys/stat.h>

#include "board.h"
#include "guest/ask.h"

#define CPU_DIR "/sys/devices/system/cpu"

static struct baseline *current;

int write_path(const char *path, const char *value)
{
	int fd __close_fd = open(path, O_WRONLY | O_CLOEXEC);
	const char *line = format("%s\n", value);

	return fd < 0 || write(fd, line, strlen(line)) < 0 ? errno : 0;
}

static void write_each(const char *pattern, const char *value)
{
	struct strings paths = find_files(pattern);

	list_for_each(path, &paths)
		write_path(*path, value);
}

const char *unit_file(int cpu, const char *file)
{
	return format(PMU "/cpu%d/%s", cpu, file);
}

int set_file(int cpu, const char *file, const char *value)
{
	return write_path(unit_file(cpu, file), value);
}

const char *get_file(int cpu, const char *file)
{
	int fd __close_fd = open(unit_file(cpu, file), O_RDONLY | O_CLOEXEC);
	char text[4096];
	ssize_t size = fd < 0 ? -1 : read(fd, text, sizeof(text));

	if (size < 0)
		return strerrorname_np(errno) ?: "an errno";
	return format("%.*s", (int)size - (size && text[size - 1] == '\n'), text);
}

u64 get_number(int cpu, const char *file)
{
	u64 number;

	if (parse_number(get_file(cpu, file), 0, ~0ULL, &number))
		fail_case("%s: %s", file, error_text());
	return number;
}

void set_files(int cpu, const char *format, ...)
{
	struct strings writes;
	va_list args;

	va_start(args, format);
	writes = split(format_list(format, args), ";");
	va_end(args);
	list_for_each(write, &writes) {
		struct strings sides = split(*write, "=");
		int error = set_file(cpu, sides.at[0], sides.at[1]);

		if (error)
			fail_case("%s: %s: %s", *write, strerror(error),
				  get_file(cpu, "last_error"));
	}
}

const char *all_files(int cpu)
{
	static const char *const patterns[] = { "*", "regs/*", "live/*" };
	const char *dir = unit_file(cpu, ""), *index = get_file(cpu, "addr_idx");
	struct strings lines = {};

	for (size_t i = 0; i < ARRAY_SIZE(patterns); i++) {
		struct strings paths = find_files(format("%s%s", dir, patterns[i]));

		list_for_each(path, &paths)
			/* The second is the hardware's own, and is junk after a power-down. */
			if (!strstr(*path, "last_error") && !same(basename(*path), "etmsr"))
				list_append(&lines, format("%s=%s", *path + strlen(dir),
							   get_file(cpu, *path + strlen(dir))));
	}
	for (int n = 0; !set_file(cpu, "addr_idx", format("%x", n)); n++)
		list_append(&lines, get_file(cpu, "addr_cmp_view"));
	set_file(cpu, "addr_idx", index);
	return join(&lines, "\n", "\n");
}

bool on_model(void)
{
	return !access("/usr/bin/vboard-stat", X_OK);
}

bool has_device(const char *name)
{
	return !access(format(DEVICES "/%s", name), F_OK);
}

int cpu_count(void)
{
	return (int)sysconf(_SC_NPROCESSORS_CONF);
}

bool is_a53(int cpu)
{
	return same(get_file(cpu, "mgmt/trcpidr0"), "0x5d");
}

bool is_armv7(void)
{
	return !access(unit_file(0, "mgmt/etmidr"), F_OK);
}

void set_online(int cpu, bool online)
{
	if (write_path(format(CPU_DIR "/cpu%d/online", cpu), online ? "1" : "0"))
		fail_case("cannot hotplug CPU %d: %m", cpu);
}

bool going_offline_ends_a_run(void)
{
	return !run("exec grep -q coresight-core " CPU_DIR "/hotplug/states").status;
}

void allow_deep_idle(bool allow)
{
	write_each(CPU_DIR "/cpu*/cpuidle/state[1-9]/disable", allow ? "0" : "1");
	/* A CPU that is already down stays so until it is woken. */
	for (int cpu = 0; !allow && cpu < cpu_count(); cpu++)
		get_file(cpu, is_armv7() ? "stats/saves" : "mgmt/trclsr");
}

/* Not by the vboard-* commands: starting a program takes an emulated board a tenth of a second. */
static const char *ask_model(const char *command)
{
	const char *reply = vboard_ask(command);

	if (starts_with(reply, VBOARD_ERROR))
		fail_case("%s: %s", command, reply);
	return reply;
}

u64 model_count(int cpu, const char *counter)
{
	return number_after(ask_model(format("stat %d", cpu)), format("%s=", counter));
}

u64 model_register(int cpu, const char *name)
{
	return number_after(ask_model(format("regs %d", cpu)), format("%s=", name));
}

void keep_to(int cpu)
{
	cpu_set_t cpus;

	CPU_ZERO(&cpus);
	for (int each = 0; each < cpu_count(); each++)
		if (cpu == ANY_CPU || cpu == each)
			CPU_SET(each, &cpus);
	sched_setaffinity(0, sizeof(cpus), &cpus);
}

void power_down(int cpu, u64 times)
{
	u64 goal = model_count(cpu, "power_downs") + times, now;

	while ((now = model_count(cpu, "power_downs")) < goal) {
		keep_to(cpu);
		for (; now < goal; now++)
			usleep(2000);
		keep_to(cpu == 0 && cpu_count() > 1);
	}
}

/* If the alarm rings before a slow board is asleep, wakeup_count makes that attempt fail, not hang. */
void suspend(const char *how)
{
	sh("cd /sys/power; echo %s > mem_sleep; alarm=/sys/class/rtc/rtc0/wakealarm\n"
	   "for seconds in 2 4 8 16 32; do\n"
	   "	read -r count < wakeup_count; echo 0 > $alarm; echo +$seconds > $alarm\n"
	   "	echo $count > wakeup_count && echo mem > state && exit\n"
	   "done; exit 1",
	   how);
}

static bool is_loaded(const char *driver)
{
	return !access(format("/sys/bus/amba/drivers/%s", driver), F_OK);
}

void load_driver(const char *driver)
{
	write_each(DEVICES "/*/enable_source", "0");
	if (is_loaded(OURS) || is_loaded(MAINLINE))
		sh("exec /sbin/rmmod %s", is_loaded(OURS) ? OURS : MAINLINE);
	if (driver)
		sh("exec /sbin/modprobe %s", driver);
	if (driver && current)
		current->excused |= starts_with(driver, MAINLINE);
}

void activate_a_sink(void)
{
	sh("echo 1 > " DEVICES
	   "/$(etmctl list -C 0 | awk '/path/ { print $NF; exit }')/enable_sink");
}

void become(int cpu, const char *core)
{
	load_driver(NULL);
	ask_model(format("set %d core %s", cpu, core));
	load_driver(OURS);
}

static u64 total_violations(void)
{
	u64 total = 0;

	for (int cpu = 0; on_model() && cpu < cpu_count(); cpu++)
		total += model_count(cpu, "violations");
	return total;
}

void tidy_board(void)
{
	write_each(CPU_DIR "/cpu*/online", "1");
	write_each(DEVICES "/*/enable_source", "0");
	write_each(DEVICES "/*/enable_sink", "0");
	write_each(DEVICES "/tmc_etr*/buffer_size", "0x100000");
	write_each(DEVICES "/et[em]*/reset", "1");
	write_each("/sys/module/coresight_etmx/parameters/program_all", "0");
	allow_deep_idle(true);
}

static bool has_parameter(const char *name)
{
	FILE *file __close_file = fopen(format("/sys/module/coresight_etmx/parameters/%s", name),
					"re");

	return file && fgetc(file) != '0';
}

static void link_here(const char *dir)
{
	struct strings paths = find_files(format("%s/*", dir));

	list_for_each(path, &paths)
		if (symlink(*path, basename(*path)))
			fail_case("cannot link to %s: %m", *path);
}

void board_prepare(struct baseline *baseline)
{
	const char *warnings;
	char self[PATH_MAX];

	if (!realpath("/proc/self/exe", self))
		fail_case("cannot find the workloads: %m");
	*strrchr(self, '/') = '\0';
	current = baseline;
	snprintf(baseline->scratch, sizeof(baseline->scratch), "%s", enter_scratch());
	chmod(".", 0755);
	link_here(self);

	tidy_board();
	if (!is_loaded(OURS) || has_parameter("boot_enable") || has_parameter("pm_save_enable"))
		load_driver(OURS);
	baseline->violations = total_violations();

	/* What a real board's kernel said earlier need have nothing to do with us. */
	warnings = kernel_reports(ANY_REPORT);
	if (*warnings && on_model())
		fail_case("the kernel warned before this case began: %s", warnings);
}

static int remove_one(const char *path, const struct stat *status, int type, struct FTW *place)
{
	remove(path);
	return 0;
}

static void remove_tree(const char *path)
{
	nftw(path, remove_one, 16, FTW_DEPTH | FTW_PHYS);
}

static void kill_workloads(void)
{
	struct strings programs = find_files("/proc/[0-9]*/exe");

	list_for_each(program, &programs) {
		char path[PATH_MAX] = "";

		if (readlink(*program, path, sizeof(path) - 1) > 0 &&
		    same(basename(path), "workload"))
			kill((pid_t)number_after(*program, "/proc/"), SIGKILL);
	}
}

const char *board_finish(struct baseline *baseline)
{
	const char *warnings;

	remove_tree(baseline->scratch);
	remove_tree("/run/etmctl");
	kill_workloads();
	for (int cpu = 0; on_model() && cpu < cpu_count(); cpu++)
		ask_model(format("set %d defaults", cpu));
	tidy_board();
	warnings = kernel_reports(ANY_REPORT);
	if (baseline->excused)
		return "";
	if (*warnings)
		return warnings;
	if (total_violations() == baseline->violations)
		return "";
	return escape(sh("echo violations; for cpu in $(seq 0 %d); do vboard-violations $cpu; done",
			 cpu_count() - 1),
		      "");
}
