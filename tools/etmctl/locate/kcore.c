// SPDX-License-Identifier: GPL-2.0
/* Reads /proc/kcore, an ELF core file that the kernel makes up as it is read. */
#include <fcntl.h>

#include "kcore.h"

#define KCORE		    "/proc/kcore"
#define KERNEL_TEXT	    "/sys/kernel/coresight-etmx/kernel_text"
#define NO_PHYSICAL_ADDRESS (~0ULL)

static bool read_at(const struct kcore *kcore, u64 offset, void *data, size_t size)
{
	return pread(kcore->fd, data, size, (off_t)offset) == (ssize_t)size;
}

static int open_text_file(struct kcore *kcore)
{
	*kcore = (struct kcore){ .fd = open(KERNEL_TEXT, O_RDONLY | O_CLOEXEC),
				 .is_text_only = true };
	if (kcore->fd >= 0)
		return 0;
	if (errno != ENOENT)
		return fail("cannot read the kernel's code from " KERNEL_TEXT ": %m");
	return fail(
		"there is no " KCORE
		" to read the kernel's code from; on a 32-bit kernel, load coresight-etmx, or decode with --image vmlinux");
}

/* It gives a page at a time, and nothing where the code ends. */
static int read_text(const struct kcore *kcore, u64 address, size_t size, struct bytes *bytes)
{
	u8 *data = alloc(size);
	size_t done = 0;
	ssize_t got;

	while ((got = pread(kcore->fd, data + done, size - done, (off_t)(address + done))) > 0)
		done += got;
	*bytes = (struct bytes){ .data = data, .size = done };
	if (!done && got < 0)
		return fail("cannot read the kernel's code at 0x%llx from " KERNEL_TEXT ": %m",
			    address);
	return 0;
}

int kcore_open(struct kcore *kcore)
{
	Elf64_Ehdr header;

	*kcore = (struct kcore){ .fd = open(KCORE, O_RDONLY | O_CLOEXEC) };
	if (kcore->fd < 0 && errno == ENOENT)
		return open_text_file(kcore);
	if (kcore->fd < 0 || !read_at(kcore, 0, &header, sizeof(header)))
		return fail("cannot read the kernel's code from " KCORE ": %m");

	for (size_t i = 0; i < header.e_phnum; i++)
		if (!read_at(kcore, header.e_phoff + i * sizeof(Elf64_Phdr),
			     list_add(&kcore->parts), sizeof(Elf64_Phdr)))
			return fail("cannot read " KCORE ": %m");
	return 0;
}

void kcore_close(const struct kcore *kcore)
{
	close_fd(&kcore->fd);
}

int kcore_read(const struct kcore *kcore, u64 address, size_t size, struct bytes *bytes)
{
	if (kcore->is_text_only)
		return read_text(kcore, address, size, bytes);
	list_for_each(part, &kcore->parts) {
		u64 offset = address - part->p_vaddr;
		u8 *data;

		if (part->p_type != PT_LOAD || offset >= part->p_memsz)
			continue;

		size = min_t(u64, size, part->p_memsz - offset);
		data = alloc(size);
		if (!read_at(kcore, part->p_offset + offset, data, size))
			break;
		*bytes = (struct bytes){ .data = data, .size = size };
		return 0;
	}
	return fail("cannot read the kernel's memory at 0x%llx from " KCORE, address);
}

int kcore_read_physical(const struct kcore *kcore, u64 address, size_t size, struct bytes *bytes)
{
	list_for_each(part, &kcore->parts)
		if (part->p_type == PT_LOAD && part->p_paddr != NO_PHYSICAL_ADDRESS &&
		    address - part->p_paddr < part->p_memsz)
			return kcore_read(kcore, address - part->p_paddr + part->p_vaddr, size,
					  bytes);
	return fail(KCORE " lacks physical address 0x%llx", address);
}

/* The notes end with lines of KEY=VALUE. A symbol's value is hexadecimal, without 0x. */
bool kcore_vmcoreinfo(const struct kcore *kcore, const char *key, u64 *value)
{
	const char *start = format("\n%s=", key), *line;

	list_for_each(part, &kcore->parts) {
		char *notes;

		if (part->p_type != PT_NOTE)
			continue;
		notes = alloc(part->p_filesz + 1);
		if (!read_at(kcore, part->p_offset, notes, part->p_filesz))
			break;
		line = memmem(notes, part->p_filesz, start, strlen(start));
		if (!line)
			continue;
		*value = strtoull(line + strlen(start), NULL, starts_with(key, "SYMBOL(") ? 16 : 0);
		return true;
	}
	return false;
}
