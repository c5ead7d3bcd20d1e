// SPDX-License-Identifier: GPL-2.0
#include <limits.h>
#include <sys/auxv.h>

#include "child.h"

/* A line is "START-END PERMISSIONS OFFSET DEVICE INODE PATH". */
struct mappings mappings_of(pid_t pid)
{
	FILE *file __close_file = fopen(format("/proc/%d/maps", pid), "re");
	struct mappings mappings = {};
	char line[PATH_MAX + 128];

	while (file && fgets(line, sizeof(line), file)) {
		const char *path = strpbrk(line, "/[");
		struct mapping mapping;
		char *rest;

		mapping.address = strtoull(line, &rest, 16);
		mapping.size = strtoull(rest + 1, &rest, 16) - mapping.address;
		if (!path || rest[3] != 'x')
			continue;
		mapping.offset = strtoull(rest + 5, NULL, 16);
		mapping.path = format("%.*s", (int)strcspn(path, "\n"), path);
		list_append(&mappings, mapping);
	}
	return mappings;
}

static void add_mapping(struct code *code, const struct mapping *mapping)
{
	/* NOLINTNEXTLINE(performance-no-int-to-ptr): the kernel hands it over as a number */
	const u8 *vdso = (const u8 *)getauxval(AT_SYSINFO_EHDR);

	/* Every 64-bit process has the same vDSO as we do, and no other lies above 4 GiB. */
	if (same(mapping->path, "[vdso]") && vdso && mapping->address >> 32)
		list_append(&code->segments,
			    (struct segment){ mapping->address, { vdso, mapping->size } });
	else if (mapping->path[0] == '/' && mapping->path[1] != '/' &&
		 code_add_mapping(code, mapping->path, mapping->address, mapping->size,
				  mapping->offset))
		note("some code will be missing: %s", error_text());
}

static bool hides_earlier_code(const struct code *code, const struct segment *segment)
{
	for (const struct segment *old = code->segments.at; old < segment; old++)
		if (old->address < segment->address + segment->bytes.size &&
		    segment->address < old->address + old->bytes.size)
			return true;
	return false;
}

/* All of the command's processes share one address space in the capture. */
void code_add_mappings(struct code *code, const struct mappings *mappings)
{
	list_for_each(mapping, mappings) {
		size_t before = code->segments.count;
		bool repeated = false;

		for (const struct mapping *old = mappings->at; old < mapping; old++)
			repeated |= old->address == mapping->address &&
				    same(old->path, mapping->path);
		if (!repeated)
			add_mapping(code, mapping);
		if (code->segments.count > before &&
		    hides_earlier_code(code, &code->segments.at[before]))
			note("%s ran at the same addresses as other code, which will decode wrongly",
			     mapping->path);
	}
}
