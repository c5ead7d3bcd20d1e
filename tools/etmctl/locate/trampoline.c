// SPDX-License-Identifier: GPL-2.0
/*
 * Finds KPTI's trampoline. Its alias differs between kernels and configurations, and without
 * CONFIG_KALLSYMS_ALL even the original has no symbol. But it is all that the kernel's page
 * table for user mode, tramp_pg_dir, maps. Without KPTI that table is empty.
 */
#include "kcore.h"

/* Since Linux 5.11, tramp_pg_dir is this far before swapper_pg_dir. */
#define PAGES_BEFORE_SWAPPER 2

#define DESCRIPTOR_TYPE	     GENMASK_ULL(1, 0)
#define TABLE_OR_PAGE	     3
#define DESCRIPTOR_ADDRESS   GENMASK_ULL(47, 12)
#define DESCRIPTOR_SIZE_LOG2 3

/* The first vector for a lower level begins by saving a register: msr tpidrro_el0, x30. */
#define LOWER_LEVEL_VECTORS 0x400
#define SAVE_X30	    0xd51bd07e

struct walk {
	const struct kcore *kcore;
	size_t page_size;
	unsigned int page_shift;
	/* The first page that is mapped, and how much follows it in both address spaces. */
	u64 virtual;
	u64 physical;
	u64 size;
};

static unsigned int bits_per_level(const struct walk *walk)
{
	return walk->page_shift - DESCRIPTOR_SIZE_LOG2;
}

static bool add_page(struct walk *walk, u64 virtual, u64 physical)
{
	if (!walk->size) {
		walk->virtual = virtual;
		walk->physical = physical;
	}
	if (virtual != walk->virtual + walk->size || physical != walk->physical + walk->size)
		return false;
	walk->size += walk->page_size;
	return true;
}

/* Each entry of @table covers 1 << @shift bytes. Fails unless they map one run of pages. */
static bool walk_table(struct walk *walk, u64 table, u64 base, unsigned int shift)
{
	struct bytes page;

	if (kcore_read_physical(walk->kcore, table, walk->page_size, &page))
		return false;

	for (u64 i = 0; i < page.size >> DESCRIPTOR_SIZE_LOG2; i++) {
		u64 descriptor = ((const u64 *)page.data)[i];
		u64 next = descriptor & DESCRIPTOR_ADDRESS & -walk->page_size;
		u64 virtual = base | i << shift;

		if (!descriptor)
			continue;
		if (FIELD_GET(DESCRIPTOR_TYPE, descriptor) != TABLE_OR_PAGE)
			return false;
		if (shift == walk->page_shift ?
			    !add_page(walk, virtual, next) :
			    !walk_table(walk, next, virtual, shift - bits_per_level(walk)))
			return false;
	}
	return true;
}

/* A kernel that is built without KPTI has something else in that table's place. */
static bool is_trampoline(const struct kcore *kcore, u64 address)
{
	struct bytes first;

	return !kcore_read(kcore, address + LOWER_LEVEL_VECTORS, sizeof(u32), &first) &&
	       first.size == sizeof(u32) && *(const u32 *)first.data == SAVE_X30;
}

struct trampoline find_trampoline(const struct kcore *kcore)
{
	struct walk walk = { .kcore = kcore, .page_size = sysconf(_SC_PAGESIZE) };
	u64 swapper, image_offset, unused_bits;
	unsigned int shift, address_bits;

	if (!kcore_vmcoreinfo(kcore, "SYMBOL(swapper_pg_dir)", &swapper) ||
	    !kcore_vmcoreinfo(kcore, "NUMBER(kimage_voffset)", &image_offset) ||
	    !kcore_vmcoreinfo(kcore, "NUMBER(TCR_EL1_T1SZ)", &unused_bits))
		return (struct trampoline){};

	address_bits = 64 - unused_bits;
	walk.page_shift = __ffs64(walk.page_size);
	shift = walk.page_shift;
	while (shift + bits_per_level(&walk) < address_bits)
		shift += bits_per_level(&walk);

	if (!walk_table(&walk, swapper - PAGES_BEFORE_SWAPPER * walk.page_size - image_offset,
			GENMASK_ULL(63, address_bits), shift) ||
	    !walk.size || !is_trampoline(kcore, walk.physical + image_offset))
		return (struct trampoline){};
	return (struct trampoline){
		.alias = walk.virtual,
		.original = walk.physical + image_offset,
		.size = walk.size,
	};
}
