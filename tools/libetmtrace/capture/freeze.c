// SPDX-License-Identifier: GPL-2.0
/* What ended a flight recording: its meaning, and the [freeze] section of etmctl.ini. */
#include "extras.h"

static const struct number_key freeze_keys[] = {
	{ "watch", offsetof(struct freeze, watch) },
	{ "cpu", offsetof(struct freeze, cpu) },
	{ "pid", offsetof(struct freeze, pid) },
	{ "tid", offsetof(struct freeze, tid) },
	{ "pc", offsetof(struct freeze, pc), true },
	{ "signal", offsetof(struct freeze, signal) },
	{ "at_delivery", offsetof(struct freeze, at_delivery) },
	{ "time", offsetof(struct freeze, time) },
	{ "pac_mask", offsetof(struct freeze, pac_mask), true },
	{},
};

void freeze_add_watch(struct freeze *freeze, const char *text)
{
	list_append(&freeze->watches, text);
	freeze->awaited = join(&freeze->watches, ", ", " or ");
}

bool freeze_is_fault(const struct freeze *freeze)
{
	return (same(freeze->cause, "signal") || same(freeze->cause, "oops")) &&
	       !freeze->at_delivery;
}

const char *freeze_text(const struct freeze *freeze)
{
	const char *address = freeze->has_address ? format(" for address 0x%llx", freeze->address) :
						    "";
	const char *watch = freeze->watch < freeze->watches.count ?
				    escape(freeze->watches.at[freeze->watch], "") :
				    "what was awaited";

	if (same(freeze->cause, "location") || same(freeze->cause, "trigger") ||
	    same(freeze->cause, "mark"))
		return format("reached %s", watch);
	if (same(freeze->cause, "slow"))
		return format("was %.3f ms into %s", (double)(freeze->time - freeze->began) / 1e6,
			      watch);
	if (same(freeze->cause, "panic"))
		return "made the kernel panic";
	if (same(freeze->cause, "oops"))
		return format("caused an oops%s", address);
	return format("got signal %llu (%s)%s", freeze->signal, strsignal((int)freeze->signal),
		      address);
}

static const char *register_key(unsigned int index)
{
	if (index <= USER_LR)
		return format("x%u", index);
	return index == USER_SP ? "sp" : "user_pc";
}

static int take_register(struct freeze *freeze, const char *key, const char *value)
{
	for (unsigned int i = 0; i < NR_USER_REGISTERS; i++) {
		if (is(key, register_key(i))) {
			freeze->known_registers |= BIT(i);
			return parse_number(value, 0, ~0ULL, &freeze->registers[i]);
		}
	}
	return unknown_key(key);
}

static int take_cause(struct freeze *freeze, const char *value)
{
	static const char *const causes[] = { "signal", "oops", "location", "trigger",
					      "panic",	"mark", "slow" };

	for (size_t i = 0; i < ARRAY_SIZE(causes); i++) {
		if (is(value, causes[i])) {
			freeze->cause = causes[i];
			return 0;
		}
	}
	return fail("the cause is signal, oops, location, trigger, panic, mark or slow, not '%s'",
		    value);
}

int freeze_take_line(struct freeze *freeze, const char *key, const char *value)
{
	int ret = 0;

	if (is(key, "awaited")) {
		freeze_add_watch(freeze, unescape(value));
	} else if (is(key, "cause")) {
		ret = take_cause(freeze, value);
	} else if (is(key, "address")) {
		freeze->has_address = true;
		ret = parse_number(value, 0, ~0ULL, &freeze->address);
	} else if (is(key, "began")) {
		ret = parse_number(value, 0, ~0ULL, &freeze->began);
	} else if (!take_number(freeze_keys, freeze, key, value, &ret)) {
		ret = take_register(freeze, key, value);
	}
	return ret;
}

void freeze_write(FILE *file, const struct freeze *freeze)
{
	if (!freeze->awaited)
		return;
	fputs("\n[freeze]\n", file);
	list_for_each(watch, &freeze->watches)
		write_text_key(file, "awaited", *watch);
	if (!freeze->cause)
		return;

	write_text_key(file, "cause", freeze->cause);
	write_keys(file, freeze_keys, freeze);
	if (freeze->has_address)
		fprintf(file, "address=0x%llx\n", freeze->address);
	if (freeze->began)
		fprintf(file, "began=%llu\n", freeze->began);
	for (unsigned int i = 0; i < NR_USER_REGISTERS; i++)
		if (freeze->known_registers & BIT(i))
			fprintf(file, "%s=0x%llx\n", register_key(i), freeze->registers[i]);
}
