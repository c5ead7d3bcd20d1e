// SPDX-License-Identifier: GPL-2.0
/* Why trace cannot work here. It reads only what the kernel exposes: probing hangs real boards. */
#include <sys/stat.h>

#include "unit.h"

#define CLAIM_EXTERNAL	  BIT(0)
#define CLAIM_SELF_HOSTED BIT(1)
/* The kernel gives it this inode on every machine. */
#define INITIAL_PID_NAMESPACE 0xeffffffcU

/* The devices that firmware describes as @compatible, and that have a driver or not. */
static struct strings described(const char *compatible, bool unbound_only)
{
	static const char *const buses[] = { "amba", "platform" };
	struct strings names = {};

	for (size_t i = 0; i < ARRAY_SIZE(buses); i++) {
		const char *devices = sys_path(format("bus/%s/devices", buses[i]));
		struct strings all = attr_links(devices);

		list_for_each(name, &all) {
			const char *dir = format("%s/%s", devices, *name);

			if (starts_with(attr_read(dir, "of_node/compatible") ?: "", compatible) &&
			    !(unbound_only && attr_exists(dir, "driver")))
				list_append(&names, *name);
		}
	}
	return names;
}

const char *why_no_units(void)
{
	if (!described("arm,coresight-etm4x", false).count &&
	    !described("arm,coresight-etm3x", false).count &&
	    !described("arm,embedded-trace-extension", false).count &&
	    !find_files(sys_path("bus/acpi/devices/ARMHC500*")).count)
		return "firmware describes no trace unit: there is no ETM node in the device tree or ACPI; add the SoC's CoreSight nodes, or try 'make demo' for a virtual board";
	if (!attr_exists(sys_path("bus"), "coresight"))
		return "the CoreSight core is not loaded; run 'modprobe coresight-etmx', on a kernel with CONFIG_CORESIGHT";
	if (!attr_exists(sys_path("bus/amba/drivers"), "coresight-etmx") &&
	    !attr_exists(sys_path("bus/amba/drivers"), "coresight-etm4x") &&
	    !attr_exists(sys_path("bus/amba/drivers"), "coresight-etm3x"))
		return "no ETM driver is loaded; run 'modprobe coresight-etmx'";
	return "an ETM driver is loaded, but took no unit; dmesg says why";
}

const char *why_no_buffer(const struct unit *unit)
{
	static const struct {
		const char *compatible;
		const char *module;
	} drivers[] = {
		{ "arm,coresight-dynamic-funnel", "coresight-funnel" },
		{ "arm,coresight-static-funnel", "coresight-funnel" },
		{ "arm,coresight-dynamic-replicator", "coresight-replicator" },
		{ "arm,coresight-static-replicator", "coresight-replicator" },
		{ "arm,coresight-tmc", "coresight-tmc" },
		{ "arm,coresight-etb10", "coresight-etb10" },
	};
	struct nodes sinks = node_sinks(unit->node);
	const struct node *end = unit->node;

	list_for_each(sink, &sinks)
		if (is_buffer(*sink))
			return NULL;

	for (size_t i = 0; i < ARRAY_SIZE(drivers); i++) {
		struct strings unbound = described(drivers[i].compatible, true);

		if (unbound.count)
			return format(
				"no sink can be reached, because %s has no driver; run 'modprobe %s'",
				unbound.at[0], drivers[i].module);
	}
	if (sinks.count)
		return format(
			"there is no on-chip sink: trace goes only to %s, which needs an external probe; describe the SoC's ETR, ETF or ETB in the device tree",
			nodes_join(&sinks, " and "));

	for (int hops = 0; end->outputs.count && hops < 32; hops++)
		end = end->outputs.at[0];
	return format(
		"no sink can be reached: the path is broken after %s; check its out-ports in the device tree",
		end->name);
}

const char *cpu_dir(unsigned int cpu)
{
	return sys_path(format("devices/system/cpu/cpu%u", cpu));
}

static bool is_in_pid_namespace(void)
{
	struct stat namespace;

	return !stat("/proc/self/ns/pid", &namespace) && namespace.st_ino != INITIAL_PID_NAMESPACE;
}

bool cpu_is_online(unsigned int cpu)
{
	return attr_number_or(cpu_dir(cpu), "online", 1);
}

const char *why_unusable(const struct unit *unit)
{
	u64 auth;

	if (!cpu_is_online(unit->cpu))
		return format("it is offline; run 'echo 1 > %s/online'", cpu_dir(unit->cpu));

	if (!unit->driver->works_in_pid_namespace && is_in_pid_namespace())
		return format("%s works only outside a PID namespace; load coresight-etmx",
			      unit->driver->name);

	auth = management_register(unit, "authstatus");
	if (FIELD_GET(AUTHSTATUS_NSNID, auth) == AUTHSTATUS_DISABLED)
		return "trace is forbidden by authentication (NIDEN is low); firmware or a fuse must allow non-invasive debug";
	if (management_register(unit, "claimclr") & CLAIM_EXTERNAL)
		return "a debugger has claimed its unit; detach the debugger";
	return NULL;
}

const char *why_busy(const struct unit *unit)
{
	if (unit_is_tracing(unit) || !(management_register(unit, "claimclr") & CLAIM_SELF_HOSTED))
		return NULL;
	return "perf or other software has claimed its unit; end that, or reload the driver if it has ended";
}

const char *why_no_thread_ids(const struct unit *unit)
{
	if (is_in_pid_namespace())
		return "etmctl is in a PID namespace, whose thread IDs are not those in the trace";
	if (!attr_number_or(unit->dir, "has_thread_ids", 1))
		return "this kernel lacks CONFIG_PID_IN_CONTEXTIDR, so the trace has no thread IDs";
	return NULL;
}

const char *why_at_risk(const struct unit *unit)
{
	struct strings states = find_files(format("%s/cpuidle/state[1-9]*", cpu_dir(unit->cpu)));
	const char *remedy = unit->driver->how_to_save(unit);

	if (!remedy)
		return NULL;
	list_for_each(state, &states)
		if (!attr_number_or(*state, "disable", 0))
			return format(
				"deep idle can power its unit down, and the driver will not save it, which ends the trace; %s",
				remedy);
	return NULL;
}

struct strings why_features_are_off(void)
{
	static const struct {
		const char *key;
		const char *text;
	} features[] = {
		{ "filters", "perf's --filter is off" },
		{ "configurations",
		  "named configurations are off, and with them cs_etm/etmctl/, and filters and triggers on a TRBE" },
	}, causes[] = {
		{ "absent", "they need Linux 6.1 or later" },
		{ "different",
		  "this kernel's CoreSight core lays out its structures differently, as dmesg shows; update coresight-etmx" },
		{ "unchecked",
		  "the kernel has no BTF to check its CoreSight core against; set CONFIG_DEBUG_INFO_BTF_MODULES, build the driver against the kernel's whole source, or at your own risk load it with trust_layouts=1" },
	};
	const char *verdicts = attr_read(sys_path(DRIVER_DIR), "layouts") ?: "";
	struct strings reasons = {};

	for (size_t i = 0; i < ARRAY_SIZE(features); i++)
		for (size_t j = 0; j < ARRAY_SIZE(causes); j++)
			if (strstr(verdicts, format("%s=%s", features[i].key, causes[j].key)))
				list_append(&reasons,
					    format("%s: %s", features[i].text, causes[j].text));
	return reasons;
}

static const char *reader_of(const struct node *sink)
{
	struct strings files = find_files("/proc/[0-9]*/fd/*");
	struct stat device, open_file;

	if (stat(format("/dev/%s", sink->name), &device))
		return NULL;
	list_for_each(file, &files)
		if (!stat(*file, &open_file) && S_ISCHR(open_file.st_mode) &&
		    open_file.st_rdev == device.st_rdev)
			return format("%ld", strtol(*file + strlen("/proc/"), NULL, 10));
	return NULL;
}

struct strings why_in_use(const struct board *board, const struct node *sink)
{
	const char *reader = reader_of(sink);
	struct strings reasons = {};
	bool sysfs_run = false;

	if (reader)
		list_append(&reasons, format("process %s is reading it; end that process", reader));

	/* An ETF that only passes trace on is enabled too, in another mode. */
	if (!attr_number_or(sink->dir, "mgmt/ctl", 0) || attr_number_or(sink->dir, "mgmt/mode", 0))
		return reasons;
	list_for_each(unit, &board->units)
		sysfs_run |= unit_is_tracing(*unit) && node_running_sink((*unit)->node) == sink;
	list_append(
		&reasons,
		sysfs_run ?
			"CPUs are tracing into it; 'etmctl stop' ends that" :
			"perf, a debugger or another source holds it; end that, or if there is none, reboot");
	return reasons;
}
