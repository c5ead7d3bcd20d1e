/* SPDX-License-Identifier: GPL-2.0 */
/* Bit fields, for the model alone. */
#ifndef MODEL_BITS_H
#define MODEL_BITS_H

#include <stdbool.h>
#include <stdint.h>

#define COUNT_OF(array) (sizeof(array) / sizeof(*(array)))

static inline uint64_t ones(unsigned int count)
{
	return count >= 64 ? UINT64_MAX : (UINT64_C(1) << count) - 1;
}

static inline uint32_t bits(uint64_t value, unsigned int high, unsigned int low)
{
	return (value >> low) & ones(high - low + 1);
}

static inline bool bit(uint64_t value, unsigned int n)
{
	return (value >> n) & 1;
}

#endif
