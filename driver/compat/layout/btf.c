// SPDX-License-Identifier: GPL-2.0
/*
 * Reads /sys/kernel/btf. A module's BTF continues the kernel's: its types are numbered on from
 * there, and its names' offsets too.
 */
#include <linux/err.h>
#include <linux/fs.h>
#include <linux/mm.h>
#include <linux/slab.h>
#include <linux/string.h>
#include <uapi/linux/btf.h>

#include "btf.h"

/* By number, since older headers lack the later kinds. */
#define KIND(type)    (((type)->info >> 24) & 0x1f)
#define KIND_DECL_TAG 17
#define KIND_ENUM64   19
#define MAX_NESTING   4

struct btf_file {
	struct btf_header *header;
	const void *types;
	const char *names;
};

struct etmx_btf {
	struct btf_file kernel;
	/* Empty if the core is built in. */
	struct btf_file core;
	/* By ID. The first stands for void, and is NULL. */
	const struct btf_type **types;
	unsigned int nr_types;
};

static int read_contents(struct file *file, struct btf_file *to)
{
	loff_t size = i_size_read(file_inode(file)), at = 0;
	struct btf_header *header;
	const void *body;

	if (size < (loff_t)sizeof(*header))
		return -ENODATA;
	/* With a zero at the end, so that every name has one. */
	header = kvzalloc(size + 1, GFP_KERNEL);
	if (!header)
		return -ENOMEM;
	to->header = header;

	while (at < size) {
		ssize_t got = kernel_read(file, (void *)header + at, size - at, &at);

		if (got <= 0)
			return got ?: -ENODATA;
	}
	if (header->magic != BTF_MAGIC || header->version != BTF_VERSION ||
	    (loff_t)header->hdr_len + header->type_off + header->type_len > size ||
	    (loff_t)header->hdr_len + header->str_off + header->str_len > size)
		return -ENODATA;
	body = (void *)header + header->hdr_len;
	to->types = body + header->type_off;
	to->names = body + header->str_off;
	return 0;
}

static int read_file(const char *path, struct btf_file *to)
{
	struct file *file = filp_open(path, O_RDONLY, 0);
	int ret;

	if (IS_ERR(file))
		return PTR_ERR(file);
	ret = read_contents(file, to);
	filp_close(file, NULL);
	return ret;
}

/* With what follows it; 0 for a kind that is not known. */
static size_t record_size(const struct btf_type *type)
{
	size_t count = BTF_INFO_VLEN(type->info);

	switch (KIND(type)) {
	case BTF_KIND_INT:
	case BTF_KIND_VAR:
	case KIND_DECL_TAG:
		return sizeof(*type) + sizeof(u32);
	case BTF_KIND_ARRAY:
		return sizeof(*type) + sizeof(struct btf_array);
	case BTF_KIND_ENUM:
	case BTF_KIND_FUNC_PROTO:
		return sizeof(*type) + count * 2 * sizeof(u32);
	case BTF_KIND_STRUCT:
	case BTF_KIND_UNION:
	case BTF_KIND_DATASEC:
	case KIND_ENUM64:
		return sizeof(*type) + count * 3 * sizeof(u32);
	default:
		return KIND(type) < KIND_ENUM64 ? sizeof(*type) : 0;
	}
}

static size_t types_size(const struct btf_file *file)
{
	return file->header ? file->header->type_len : 0;
}

static int add_types(struct etmx_btf *btf, const struct btf_file *file)
{
	size_t at, size;

	for (at = 0; at < types_size(file); at += size) {
		const struct btf_type *type = file->types + at;
		size_t left = types_size(file) - at;

		size = left < sizeof(*type) ? 0 : record_size(type);
		if (!size || size > left)
			return -ENODATA;
		btf->types[btf->nr_types++] = type;
	}
	return 0;
}

static int read_types(struct etmx_btf *btf)
{
	/* The smaller first, since a kernel may have BTF for itself alone. */
	int ret = IS_MODULE(CONFIG_CORESIGHT) ? read_file("/sys/kernel/btf/coresight", &btf->core) :
						0;
	size_t most;

	ret = ret ?: read_file("/sys/kernel/btf/vmlinux", &btf->kernel);
	if (ret)
		return ret;

	most = (types_size(&btf->kernel) + types_size(&btf->core)) / sizeof(struct btf_type);
	btf->nr_types = 1;
	btf->types = kvcalloc(btf->nr_types + most, sizeof(*btf->types), GFP_KERNEL);
	if (!btf->types)
		return -ENOMEM;
	return add_types(btf, &btf->kernel) ?: add_types(btf, &btf->core);
}

struct etmx_btf *etmx_btf_open(void)
{
	struct etmx_btf *btf;
	int ret;

	if (!IS_ENABLED(CONFIG_DEBUG_INFO_BTF))
		return ERR_PTR(-ENOENT);
	btf = kzalloc(sizeof(*btf), GFP_KERNEL);
	if (!btf)
		return ERR_PTR(-ENOMEM);
	ret = read_types(btf);
	if (ret)
		etmx_btf_close(btf);
	return ret ? ERR_PTR(ret) : btf;
}

void etmx_btf_close(struct etmx_btf *btf)
{
	kvfree(btf->types);
	kvfree(btf->core.header);
	kvfree(btf->kernel.header);
	kfree(btf);
}

static bool is_named(const struct etmx_btf *btf, u32 offset, const char *name)
{
	const struct btf_file *file = &btf->kernel;

	if (offset >= file->header->str_len) {
		offset -= file->header->str_len;
		file = &btf->core;
	}
	return file->header && offset < file->header->str_len &&
	       !strcmp(file->names + offset, name);
}

/* From the end, where the core's own are. */
static const struct btf_type *find_type(const struct etmx_btf *btf, unsigned int kind,
					const char *name)
{
	unsigned int id;

	for (id = btf->nr_types - 1; id; id--)
		if (KIND(btf->types[id]) == kind && is_named(btf, btf->types[id]->name_off, name))
			return btf->types[id];
	return NULL;
}

long etmx_btf_struct_size(const struct etmx_btf *btf, const char *type)
{
	const struct btf_type *found = find_type(btf, BTF_KIND_STRUCT, type);

	return found ? (long)found->size : -ENOENT;
}

/* NOLINTNEXTLINE(misc-no-recursion): into members that have no name, as deep as MAX_NESTING */
static long find_member(const struct etmx_btf *btf, const struct btf_type *type, const char *name,
			unsigned int depth)
{
	const struct btf_member *member;
	unsigned int i;

	if (!type || (KIND(type) != BTF_KIND_STRUCT && KIND(type) != BTF_KIND_UNION))
		return -ENOENT;

	member = (const void *)(type + 1);
	for (i = 0; i < BTF_INFO_VLEN(type->info); i++, member++) {
		long inner;

		if (is_named(btf, member->name_off, name))
			return member->offset;
		if (member->name_off || member->type >= btf->nr_types || depth == MAX_NESTING)
			continue;
		inner = find_member(btf, btf->types[member->type], name, depth + 1);
		if (inner >= 0)
			return (long)member->offset + inner;
	}
	return -ENOENT;
}

long etmx_btf_member_offset(const struct etmx_btf *btf, const char *type, const char *member)
{
	return find_member(btf, find_type(btf, BTF_KIND_STRUCT, type), member, 0);
}

long etmx_btf_enum_value(const struct etmx_btf *btf, const char *type, const char *name)
{
	const struct btf_type *found = find_type(btf, BTF_KIND_ENUM, type);
	unsigned int i;

	for (i = 0; found && i < BTF_INFO_VLEN(found->info); i++) {
		const struct btf_enum *value = (const struct btf_enum *)(found + 1) + i;

		if (is_named(btf, value->name_off, name))
			return value->val;
	}
	return -ENOENT;
}
