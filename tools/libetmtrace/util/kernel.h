/* SPDX-License-Identifier: GPL-2.0 */
/* The few kernel idioms that we use, and that driver/arch needs in order to build here too. */
#ifndef UTIL_KERNEL_H
#define UTIL_KERNEL_H

#include <errno.h>
#include <stdarg.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdio.h>
#include <string.h>

#include <linux/types.h>

typedef __u8 u8;
typedef __u16 u16;
typedef __u32 u32;
typedef __u64 u64;
typedef __s64 s64;

/* checkpatch would have these spelt as the macros that they define. */
#define ATTRIBUTE(...)		__attribute__((__VA_ARGS__))
#define __printf(string, first) ATTRIBUTE(format(printf, string, first))

#define CACHE_LINE 64UL

#define ARRAY_SIZE(array)	(sizeof(array) / sizeof(*(array)))
#define BIT_ULL(n)		(1ULL << (n))
#define BIT(n)			BIT_ULL(n)
#define GENMASK_ULL(high, low)	((~0ULL >> (63 - (high))) & (~0ULL << (low)))
#define GENMASK(high, low)	GENMASK_ULL(high, low)
#define __ffs64(value)		((unsigned int)__builtin_ctzll(value))
#define FIELD_GET(mask, value)	(((value) & (mask)) >> __ffs64(mask))
#define FIELD_PREP(mask, value) (((u64)(value) << __ffs64(mask)) & (mask))
#define READ_ONCE(value)	(*(const __volatile__ typeof(value) *)&(value))
#define min_t(type, a, b)	((type)(a) < (type)(b) ? (type)(a) : (type)(b))
#define max_t(type, a, b)	((type)(a) > (type)(b) ? (type)(a) : (type)(b))

#define container_of(pointer, type, member) ((type *)((char *)(pointer)-offsetof(type, member)))

#define swap(a, b)                     \
	do {                           \
		typeof(a) first = (a); \
		(a) = (b);             \
		(b) = first;           \
	} while (0)

static inline unsigned int fls64(u64 value)
{
	return value ? 64 - __builtin_clzll(value) : 0;
}

static inline unsigned int fls(u32 value)
{
	return value ? 32 - __builtin_clz(value) : 0;
}

#endif
