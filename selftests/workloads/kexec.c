// SPDX-License-Identifier: GPL-2.0
/*
 * kexec IMAGE INITRD: loads a kernel, on the virtual board. It is given this boot's device
 * tree, so INITRD goes where this boot's was, and must be no larger.
 * kexec: boots that kernel.
 */
#include <err.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/reboot.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <linux/kexec.h>

#define MIB (1UL << 20)
/* In the board's RAM, well above the initrd. */
#define ENTRY  0x60000000UL
#define TREE   (ENTRY + 2 * MIB)
#define IMAGE  (ENTRY + 4 * MIB)
#define CHOSEN "/proc/device-tree/chosen/"

/* Takes @room bytes at @address, and the rest of the last page. What the file leaves is zeroed. */
static struct kexec_segment load(const char *path, uintptr_t address, size_t room)
{
	size_t page = sysconf(_SC_PAGESIZE), size;
	FILE *file = fopen(path, "re");
	void *data = room ? malloc(room) : NULL;

	if (!file || !data)
		err(1, "%s", path);
	size = fread(data, 1, room, file);
	if (fgetc(file) != EOF)
		errx(1, "%s is too large", path);
	fclose(file);
	/* NOLINTNEXTLINE(performance-no-int-to-ptr): the kernel takes a physical address so */
	return (struct kexec_segment){ data, size, (void *)address, (room + page - 1) & -page };
}

/* It has one cell or two. */
static uint64_t read_property(const char *path)
{
	FILE *file = fopen(path, "re");
	uint64_t value = 0;
	int byte;

	if (!file)
		err(1, "%s", path);
	while ((byte = fgetc(file)) != EOF)
		value = value << 8 | byte;
	fclose(file);
	return value;
}

/* With the memory that it needs beyond its file. */
static size_t size_in_memory(const char *image)
{
	FILE *file = fopen(image, "re");
	uint64_t header[3];

	if (!file || fread(header, sizeof(header), 1, file) != 1)
		err(1, "%s", image);
	fclose(file);
	return header[2];
}

static void load_kernel(const char *image, const char *initrd)
{
	static const struct {
		uint32_t code[4];
		uint64_t tree;
		uint64_t image;
	} entry = { /* ldr x0, tree; ldr x4, image; br x4 */
		    { 0x58000080, 0x580000a4, 0xd61f0080 },
		    TREE,
		    IMAGE
	};
	uint64_t start = read_property(CHOSEN "linux,initrd-start");
	const struct kexec_segment segments[] = {
		/* NOLINTNEXTLINE(performance-no-int-to-ptr): likewise */
		{ &entry, sizeof(entry), (void *)ENTRY, sysconf(_SC_PAGESIZE) },
		load("/sys/firmware/fdt", TREE, 2 * MIB),
		load(image, IMAGE, size_in_memory(image)),
		load(initrd, start, read_property(CHOSEN "linux,initrd-end") - start),
	};

	if (syscall(SYS_kexec_load, ENTRY, sizeof(segments) / sizeof(*segments), segments, 0))
		err(1, "kexec_load");
}

int main(int argc, char **argv)
{
	if (argc == 1 && reboot(RB_KEXEC))
		err(1, "reboot");
	if (argc != 3)
		errx(2, "usage: kexec [IMAGE INITRD]");
	load_kernel(argv[1], argv[2]);
	return 0;
}
