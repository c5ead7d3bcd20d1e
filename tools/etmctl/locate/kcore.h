/* SPDX-License-Identifier: GPL-2.0 */
/* The running kernel's memory, through /proc/kcore; or where there is none, its text through our driver. */
#ifndef LOCATE_KCORE_H
#define LOCATE_KCORE_H

#include <elf.h>

#include "util/util.h"

struct kcore {
	int fd;
	bool is_text_only;
	LIST(Elf64_Phdr) parts;
};

/* Needs kcore_close() even if it fails. */
int kcore_open(struct kcore *kcore);
void kcore_close(const struct kcore *kcore);
#define __close_kcore ATTRIBUTE(cleanup(kcore_close))

/* Gives fewer than @size bytes where that part of the address space ends. */
int kcore_read(const struct kcore *kcore, u64 address, size_t size, struct bytes *bytes);
int kcore_read_physical(const struct kcore *kcore, u64 address, size_t size, struct bytes *bytes);
/* A number that the kernel publishes for dump tools, such as "SYMBOL(_stext)". */
bool kcore_vmcoreinfo(const struct kcore *kcore, const char *key, u64 *value);

/* KPTI's entry code, which runs at an alias that neither kallsyms nor /proc/kcore has. */
struct trampoline {
	u64 alias;
	/* Where it lies in the kernel's image. */
	u64 original;
	/* 0 without KPTI, or if it cannot be found. */
	u64 size;
};

/* trampoline.c */
struct trampoline find_trampoline(const struct kcore *kcore);

#endif
