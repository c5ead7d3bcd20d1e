// SPDX-License-Identifier: GPL-2.0
/* The back door behind the guest's vboard-* commands. Looking disturbs nothing. */
#include <inttypes.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "control.h"
#include "etm.h"

static char command[128];
static size_t command_used;
static char reply[8192];
static size_t reply_read;

static const char *const cpu_registers[CPU_REGISTER_COUNT] = {
	"TRFCR_EL1", "TRFCR_EL2", "TRBLIMITR", "TRBPTR", "TRBBASER",
	"TRBSR",     "TRBMAR",	  "TRBTRG",    "TRBIDR",
};

static void print_name(FILE *out, const struct etm *etm, uint32_t offset)
{
	const struct etm_bank *bank = etm_find_bank(etm, offset);

	if (offset >= CPU_REGISTER_OFFSET)
		fputs(cpu_registers[offset - CPU_REGISTER_OFFSET], out);
	else if (!bank)
		fprintf(out, "0x%03x", offset);
	else if (bank->numbered)
		fprintf(out, "TRC%s%u", bank->name, (offset - bank->offset) / bank->size);
	else
		fprintf(out, "TRC%s", bank->name);
}

static void print_stat(FILE *out, const struct etm *etm)
{
	unsigned long violations = 0;

	for (int kind = 0; kind < VIOLATION_COUNT; kind++)
		violations += etm->violations[kind];
	fprintf(out, "accesses=%lu power_downs=%lu violations=%lu\n", etm->accesses,
		etm->power_downs, violations);
}

static void print_violations(FILE *out, const struct etm *etm)
{
	static const char *const names[VIOLATION_COUNT] = {
		"unpowered", "absent", "locked",   "os-locked", "unsynchronised",
		"not-idle",  "junk",   "reserved", "unordered", "range-halves",
	};

	for (int kind = 0; kind < VIOLATION_COUNT; kind++) {
		if (!etm->violations[kind])
			continue;
		fprintf(out, "%s=%lu last=", names[kind], etm->violations[kind]);
		print_name(out, etm, etm->last_violation[kind]);
		fputc('\n', out);
	}
}

static void print_cpu_registers(FILE *out, const struct etm *etm)
{
	enum cpu_register last = etm->trbe ? TRBIDR : TRFCR_EL2;

	for (enum cpu_register reg = 0; reg <= last; reg++)
		fprintf(out, "%s=0x%" PRIx64 "\n", cpu_registers[reg], etm_cpu_register(etm, reg));
}

static void print_registers(FILE *out, const struct etm *etm, bool only_needed)
{
	const uint32_t *regs = only_needed ? etm->at_enable : etm->regs;

	if (!only_needed)
		fprintf(out, "TRCPRGCTLR=0x%x\nTRCPDCR=0x%x\nTRCCLAIMCLR=0x%x\n",
			etm_reg(etm, PRGCTLR), etm_reg(etm, PDCR), etm->component.claim);
	if (!only_needed && etm->has_system_registers)
		print_cpu_registers(out, etm);

	for (unsigned int i = 0; i < etm->bank_count; i++) {
		const struct etm_bank *bank = &etm->banks[i];

		for (unsigned int n = bank->first; n < bank->end; n++) {
			uint32_t offset = bank->offset + n * bank->size;
			uint64_t value = 0;

			if (only_needed && !etm->needed[offset / 4])
				continue;
			print_name(out, etm, offset);
			memcpy(&value, &regs[offset / 4], bank->size);
			fprintf(out, "=0x%" PRIx64 "\n", value);
		}
	}
}

static void set_number(FILE *out, struct etm_options *options, const char *name, const char *text)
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

static void set(FILE *out, struct etm *etm, const char *name, const char *value)
{
	if (!strcmp(name, "lose-power")) {
		etm_wipe(etm);
	} else if (!strcmp(name, "abandon")) {
		etm_abandon(etm);
	} else if (!strcmp(name, "defaults")) {
		etm->options = (struct etm_options){};
	} else if (strcmp(name, "core") != 0) {
		set_number(out, &etm->options, name, value);
	} else if (etm_find_core(value)) {
		etm_set_core(etm, etm_find_core(value));
		etm_wipe(etm);
	} else {
		fprintf(out,
			"error: the cores are a53, a57, minimal, maximal, bare, erratum and ete\n");
	}
}

static void run_command(FILE *out)
{
	char verb[16], cpu[16], word[32] = "", value[32] = "";
	struct etm *etm = NULL;

	if (sscanf(command, "%15s %15s %31s %31s", verb, cpu, word, value) >= 2 && !cpu[1])
		etm = board_etm(cpu[0] - '0');
	if (!etm) {
		fprintf(out, "error: the first argument is the number of a CPU on this board\n");
		return;
	}

	pthread_mutex_lock(&etm->lock);
	if (!strcmp(verb, "stat"))
		print_stat(out, etm);
	else if (!strcmp(verb, "violations"))
		print_violations(out, etm);
	else if (!strcmp(verb, "regs"))
		print_registers(out, etm, !strcmp(word, "used"));
	else if (!strcmp(verb, "set"))
		set(out, etm, word, value);
	else
		fprintf(out, "error: no command '%s'\n", verb);
	pthread_mutex_unlock(&etm->lock);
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
