// SPDX-License-Identifier: GPL-2.0
/* The workload's functions. They have a section to themselves, so that it can be decoded alone. */
#include "session/trial.h"
#include "workload.h"

/* No step is longer, so a range of this size holds just one. */
#define SLOT_SIZE      64
#define PADDING_BLOCKS 40
#define SPIN_BLOCKS    10000
#define NAP_US	       10000

#define IN_WORKLOAD ATTRIBUTE(section("etmctl_workload"), aligned(SLOT_SIZE), noinline)

/* The comments differ, which keeps the compiler from making them one function. */
#define DEFINE_STEP(letter)                            \
	IN_WORKLOAD static void step_##letter(void)    \
	{                                              \
		asm volatile("nop /* " #letter " */"); \
	}

DEFINE_STEP(a)
DEFINE_STEP(b)
DEFINE_STEP(c)
DEFINE_STEP(d)
DEFINE_STEP(X)
DEFINE_STEP(Y)
DEFINE_STEP(Z)

static const char letters[] = "abcdXYZ";
static void (*const steps[])(void) = { step_a, step_b, step_c, step_d, step_X, step_Y, step_Z };

/* Each turn is one block, long enough that its trace is light. */
IN_WORKLOAD static void spin(unsigned int blocks)
{
	while (blocks--)
		asm volatile(".rept 16\n\tnop\n\t.endr");
}

IN_WORKLOAD static void follow(const char *script, bool is_padded, int (*nap)(useconds_t time))
{
	for (; *script; script++) {
		/* Only the atoms tell which of the first two ran. The others need an address. */
		if (*script == 'a')
			step_a();
		else if (*script == 'b')
			step_b();
		else if (*script == '.')
			nap(NAP_US);
		else if (*script == '-')
			spin(SPIN_BLOCKS);
		else
			steps[*script >= 'a' ? *script - 'a' : *script - 'X' + 4]();
		if (is_padded)
			spin(PADDING_BLOCKS);
	}
}

void workload_run(const char *script, bool is_padded)
{
	typeof(follow) *entry = follow;

	/* Through a register, since the trace gives no address for a direct call. */
	asm volatile("" : "+r"(entry));
	entry(script, is_padded, usleep);
}

struct segment workload_code(void)
{
	return (struct segment){
		.address = (uintptr_t)__start_etmctl_workload,
		.bytes = { .data = __start_etmctl_workload,
			   .size = (uintptr_t)__stop_etmctl_workload -
				   (uintptr_t)__start_etmctl_workload },
	};
}

struct location workload_location(char letter)
{
	struct segment all = workload_code();
	u64 address;

	if (letter == '*')
		return (struct location){ .low = all.address,
					  .high = all.address + all.bytes.size - 1 };
	address = (uintptr_t)code_of(steps[strchr(letters, letter) - letters]);
	return (struct location){ .low = address, .high = address + SLOT_SIZE - 1 };
}

char workload_step_at(u64 address)
{
	for (size_t i = 0; letters[i] >= 'a'; i++)
		if (address == (uintptr_t)code_of(steps[i]))
			return letters[i];
	return 0;
}
