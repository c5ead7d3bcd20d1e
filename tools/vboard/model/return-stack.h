/* SPDX-License-Identifier: GPL-2.0 */
/* A unit's stack of return addresses, each with its instruction set. A match saves an address. */
#ifndef MODEL_RETURN_STACK_H
#define MODEL_RETURN_STACK_H

#include <string.h>

#include "bits.h"

struct return_stack {
	uint64_t at[8];
	unsigned int count;
};

static inline void push_return(struct return_stack *stack, uint64_t address)
{
	if (stack->count == COUNT_OF(stack->at)) {
		stack->count--;
		memmove(stack->at, stack->at + 1, stack->count * sizeof(address));
	}
	stack->at[stack->count++] = address;
}

static inline bool pop_return(struct return_stack *stack, uint64_t target)
{
	if (!stack->count || stack->at[stack->count - 1] != target)
		return false;
	stack->count--;
	return true;
}

#endif
