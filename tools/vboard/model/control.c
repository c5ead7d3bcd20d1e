// SPDX-License-Identifier: GPL-2.0
/* The back door behind the guest's vboard-* commands. Looking disturbs nothing. */
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "control.h"
#include "unit.h"

static char command[128];
static size_t command_used;
static char reply[8192];
static size_t reply_read;

static void print_stat(FILE *out, const struct unit *unit)
{
	unsigned long violations = 0;

	for (int kind = 0; kind < VIOLATION_COUNT; kind++)
		violations += unit->violations[kind];
	fprintf(out, "accesses=%lu power_downs=%lu violations=%lu\n", unit->accesses,
		unit->power_downs, violations);
}

static void print_violations(FILE *out, const struct unit *unit)
{
	static const char *const names[VIOLATION_COUNT] = {
		"unpowered", "absent", "locked",   "os-locked", "unsynchronised",
		"not-idle",  "junk",   "reserved", "unordered", "range-halves",
	};

	for (int kind = 0; kind < VIOLATION_COUNT; kind++) {
		if (!unit->violations[kind])
			continue;
		fprintf(out, "%s=%lu last=", names[kind], unit->violations[kind]);
		unit->ops->print_name(out, unit, unit->last_violation[kind]);
		fputc('\n', out);
	}
}

static void set_number(FILE *out, struct unit_options *options, const char *name, const char *text)
{
	const struct {
		const char *name;
		unsigned int *value;
		unsigned int max;
	} table[] = {
		{ "delay", &options->delay, MAX_DELAY },
		{ "never-idle", &options->never_idle, 1 },
		{ "debugger", &options->debugger, 1 },
		{ "forbidden", &options->forbidden, 1 },
		{ "keep-power", &options->keep_power, 1 },
		{ "refuse-suspend", &options->refuse_suspend, 1 },
		{ "eager_timestamps", &options->eager_timestamps, 1 },
		{ "overflow", &options->overflow, UINT_MAX },
		{ "input", &options->input, 255 },
		{ "vmid", &options->vmid, UINT_MAX },
		{ "speculation", &options->speculation, MAX_SPECULATION },
		{ "port-rate", &options->port_rate, UINT16_MAX },
		{ "timestamp-step", &options->timestamp_step, UINT_MAX },
		{ "timestamps-stopped", &options->timestamps_stopped, 1 },
		{ "late-writes", &options->late_writes, 1 },
	};
	char *end;
	unsigned long value = strtoul(text, &end, 0);

	for (unsigned int i = 0; i < COUNT_OF(table); i++) {
		if (strcmp(table[i].name, name) != 0)
			continue;
		if (end == text || *end || value > table[i].max)
			fprintf(out, "error: %s takes a number from 0 to %u\n", name, table[i].max);
		else
			*table[i].value = value;
		return;
	}

	fprintf(out, "error: no setting '%s'; there are: core lose-power abandon defaults", name);
	for (unsigned int i = 0; i < COUNT_OF(table); i++)
		fprintf(out, " %s", table[i].name);
	fputc('\n', out);
}

static void set_core(FILE *out, struct unit *unit, const char *name)
{
	if (unit->ops->set_core(unit, name))
		unit_wipe(unit);
	else
		fprintf(out, "error: the cores are %s\n", unit->ops->core_names);
}

static void set(FILE *out, struct unit *unit, const char *name, const char *value)
{
	if (!strcmp(name, "lose-power"))
		unit_wipe(unit);
	else if (!strcmp(name, "abandon"))
		unit->ops->abandon(unit);
	else if (!strcmp(name, "defaults"))
		unit->options = (struct unit_options){};
	else if (!strcmp(name, "core"))
		set_core(out, unit, value);
	else
		set_number(out, &unit->options, name, value);
}

static void run_command(FILE *out)
{
	char verb[16], cpu[16], word[32] = "", value[32] = "";
	struct unit *unit = NULL;

	if (sscanf(command, "%15s %15s %31s %31s", verb, cpu, word, value) >= 2 && !cpu[1])
		unit = board_unit(cpu[0] - '0');
	if (!unit) {
		fprintf(out, "error: the first argument is the number of a CPU on this board\n");
		return;
	}

	pthread_mutex_lock(&unit->lock);
	if (!strcmp(verb, "stat"))
		print_stat(out, unit);
	else if (!strcmp(verb, "violations"))
		print_violations(out, unit);
	else if (!strcmp(verb, "regs"))
		unit->ops->print_registers(out, unit, !strcmp(word, "used"));
	else if (!strcmp(verb, "set"))
		set(out, unit, word, value);
	else
		fprintf(out, "error: no command '%s'\n", verb);
	pthread_mutex_unlock(&unit->lock);
}

void control_write(char c)
{
	FILE *out;

	if (c != '\n') {
		if (command_used < sizeof(command) - 1)
			command[command_used++] = c;
		return;
	}

	command[command_used] = '\0';
	command_used = 0;
	reply[0] = '\0';
	reply_read = 0;
	out = fmemopen(reply, sizeof(reply) - 1, "w");
	if (!out)
		abort();
	run_command(out);
	fclose(out);
}

char control_read(void)
{
	if (!reply[reply_read])
		return '\0';
	return reply[reply_read++];
}
