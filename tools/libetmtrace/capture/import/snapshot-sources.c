// SPDX-License-Identifier: GPL-2.0
/* A snapshot's trace sources, each with the core and the buffer that it is linked to. */
#include <ctype.h>

#include "dstream.h"
#include "snapshot.h"
#include "util/blank.h"

#define MAX_SOURCES 1024

struct device {
	const struct sections *file;
	/* NULL if it has none. */
	const struct pair *name;
	const char *type;
	/* Its first line under [core_trace_sources], and the core named there; or NULL. */
	const struct pair *core_link;
	const struct device *core;
	bool has_buffer_link;
};

/* Each list of names is in the order of the list above it. */
struct linker {
	const struct snapshot *snapshot;
	LIST(struct device) devices;
	struct names device_names;
	/* One for each section of the trace file; NULL until a source needs it. */
	LIST(struct trace_buffer *) buffers;
	struct names buffer_names;
};

/* Whether @type is of @family and has @version, as ETM4.1, ETMv4 and "etm v4" do. */
static bool is_type(const char *type, const char *family, const char *version)
{
	if (strncasecmp(type, family, strlen(family)) != 0)
		return false;
	type += strlen(family);
	return starts_with(type + strspn(type, " -_vV"), version);
}

static bool find_protocol(const char *type, enum protocol *protocol)
{
	for (*protocol = 0; *protocol < NR_PROTOCOLS; (*protocol)++) {
		const struct trace_family *family = trace_families[*protocol];

		for (size_t i = 0; i < ARRAY_SIZE(family->types) && family->types[i].name; i++)
			if (is_type(type, family->types[i].name, family->types[i].version))
				return true;
	}
	return false;
}

static bool traces_instructions(const struct device *device)
{
	enum protocol protocol;

	return find_protocol(device->type, &protocol);
}

/* As Arm spells it, which is how the decoders tell one profile from another. */
static const char *core_type(const struct device *core)
{
	static const char *const prefixes[] = { "Cortex-", "ARMv" };
	char *type = copy(core->type);

	for (size_t i = 0; i < ARRAY_SIZE(prefixes); i++)
		if (!strncasecmp(type, prefixes[i], strlen(prefixes[i])))
			for (char *c = mempcpy(type, prefixes[i], strlen(prefixes[i])); *c; c++)
				*c = (char)toupper((u8)*c);
	return type;
}

/* Only a core's type is used, so it does not matter which of two such is meant. */
static bool repeats_a_core(const struct linker *linker, const struct device *device)
{
	if (!device->name || traces_instructions(device))
		return false;
	list_for_each(other, &linker->devices)
		if (other->name && same(other->name->value, device->name->value) &&
		    same(other->type, device->type))
			return true;
	return false;
}

static void gather_names(struct linker *linker)
{
	list_for_each(file, &linker->snapshot->devices) {
		const struct section *section = section_named(file, "device");
		const struct pair *type = section_get(section, "type");
		struct device device = {
			.file = file,
			.name = section_get(section, "name"),
			.type = type ? type->short_value : "",
		};

		if (repeats_a_core(linker, &device))
			continue;
		list_append(&linker->devices, device);
		list_append(&linker->device_names, device.name);
	}
	list_for_each(section, &linker->snapshot->trace.list) {
		list_append(&linker->buffers, NULL);
		list_append(&linker->buffer_names, section_get(section, "name"));
	}
}

static int load_buffer(const struct snapshot *snapshot, const struct section *section,
		       struct trace_buffer *buffer)
{
	const struct pair *file, *layout;
	const char *path;
	bool is_port;

	if (section_require(section, "file", &file) || section_require(section, "format", &layout))
		return FAILED;
	is_port = !strcasecmp(layout->short_value, "dstream_coresight");
	buffer->framed = is_port || !strcasecmp(layout->short_value, "coresight");
	if (!buffer->framed && strcasecmp(layout->short_value, "source_data") != 0)
		return fail(
			"%s: buffer format '%s' is not supported; coresight, source_data and dstream_coresight are",
			pair_place(layout), layout->short_value);

	if (snapshot_file(snapshot, file, &path))
		return FAILED;
	if (!path && !is_port) {
		const char *name = format("%s" COMPRESSED_SUFFIX, file->short_value);

		buffer->is_compressed = !access(format("%s/%s", snapshot->dir, name), F_OK);
		if (buffer->is_compressed && capture_path(snapshot->dir, name, &path))
			return FAILED;
	}
	if (!path) {
		note("%s; going on without that buffer", snapshot_lacks(snapshot, file));
		snapshot_cut_short(snapshot, format("%s is missing", file->value));
		return 0;
	}
	if (buffer_map(buffer, path))
		return FAILED;
	if (is_port)
		buffer->bytes = dstream_frames(buffer->bytes);
	return 0;
}

static int find_buffer(struct linker *linker, const struct pair *link, struct trace_buffer **buffer)
{
	ssize_t n;

	if (name_in_value(&linker->buffer_names, link, &n))
		return FAILED;
	if (n < 0)
		return fail("%s: no buffer is called '%s'%s", pair_place(link), link->value,
			    name_hint(&linker->buffer_names, link->value,
				      "; give one that name in this file"));
	*buffer = linker->buffers.at[n];
	if (*buffer)
		return 0;

	*buffer = alloc(sizeof(**buffer));
	(*buffer)->name = linker->buffer_names.at[n]->value;
	linker->buffers.at[n] = *buffer;
	return load_buffer(linker->snapshot, &linker->snapshot->trace.list.at[n], *buffer);
}

static int read_registers(const struct device *device, struct trace_source *source)
{
	const struct trace_family *family = family_of(source);
	const struct section *regs = section_named(device->file, "regs");
	const struct pair *found;

	for (size_t i = 0; i < ARRAY_SIZE(family->required_registers); i++)
		if (section_require(regs, family->required_registers[i], &found))
			return FAILED;
	list_for_each(pair, &regs->pairs) {
		struct named_value reg = {
			.name = format("%.*s", (int)word_span(pair->key, "("), pair->key),
		};

		if (pair_number(pair, &reg.value))
			return FAILED;
		list_append(&source->registers, reg);
	}
	return 0;
}

static struct device *device_or_null(const struct linker *linker, ssize_t index)
{
	return index < 0 ? NULL : &linker->devices.at[index];
}

/* A core can have a line for each of several sources. */
static int link_core(struct linker *linker, const struct pair *link)
{
	struct device *device;
	ssize_t source, core;

	if (name_in_value(&linker->device_names, link, &source))
		return FAILED;
	device = device_or_null(linker, source);
	if (!device || device->core_link)
		return 0;
	if (name_in_key(&linker->device_names, link, &core))
		return FAILED;
	device->core_link = link;
	device->core = device_or_null(linker, core);
	return 0;
}

static void note_unknown_device(const struct linker *linker, const struct pair *link,
				const char *source)
{
	note("%s: going on without %s, as no device is called '%s'%s", pair_place(link), source,
	     link->key,
	     name_hint(&linker->device_names, link->key,
		       "; list a file with that name in it under [device_list]"));
}

/* Says why not, unless it is a source of software messages. */
static bool can_decode(const struct linker *linker, const struct device *device)
{
	const char *name = device->name->value;

	if (is_type(device->type, "STM", "") || is_type(device->type, "ITM", ""))
		return false;
	if (!traces_instructions(device))
		note("%s: going on without %s, as its type is '%s'; ETM4, ETE, ETM3 and PTM can be decoded",
		     device->file->path, name, device->type);
	else if (!device->core_link)
		note("%s: going on without %s, as it has no core; add CORE=%s under [core_trace_sources]",
		     linker->snapshot->trace.path, name, name);
	else if (!device->core)
		note_unknown_device(linker, device->core_link, name);
	else
		return true;
	return false;
}

static int link_buffer(struct linker *linker, const struct pair *link)
{
	struct capture *capture = linker->snapshot->capture;
	struct trace_source source = {};
	struct device *device;
	ssize_t n;

	if (name_in_key(&linker->device_names, link, &n))
		return FAILED;
	device = device_or_null(linker, n);
	if (!device) {
		note_unknown_device(linker, link, "this source");
		return 0;
	}
	device->has_buffer_link = true;
	if (!can_decode(linker, device))
		return 0;

	/* The device's spelling, unless a comment follows it there. */
	source.name = strcasecmp(link->key, device->name->value) != 0 ? link->key :
									device->name->value;
	source.core_type = core_type(device->core);
	find_protocol(device->type, &source.protocol);
	if (read_registers(device, &source) || find_buffer(linker, link, &source.buffer))
		return FAILED;
	list_for_each(other, &capture->sources)
		if (same(other->name, source.name) && other->buffer == source.buffer)
			return 0;
	list_append(&capture->sources, source);
	return 0;
}

static int link_all(struct linker *linker, const char *heading,
		    int (*link_one)(struct linker *linker, const struct pair *link))
{
	const struct section *links = section_named(&linker->snapshot->trace, heading);

	if (links->pairs.count > MAX_SOURCES)
		return fail("%s: a snapshot can have %d sources", links->path, MAX_SOURCES);
	list_for_each(link, &links->pairs)
		if (link_one(linker, link))
			return FAILED;
	return 0;
}

static void note_if_unlinked(const struct linker *linker, const struct device *device)
{
	if (!device->name)
		note("%s has no 'name' under [device], so nothing can be linked to it; add one",
		     device->file->path);
	else if (traces_instructions(device) && !device->has_buffer_link)
		note("%s: going on without %s, as it has no buffer; add %s=BUFFER under [source_buffers]",
		     linker->snapshot->trace.path, device->name->value, device->name->value);
}

int snapshot_add_sources(const struct snapshot *snapshot)
{
	struct linker linker = { .snapshot = snapshot };

	gather_names(&linker);
	if (link_all(&linker, "core_trace_sources", link_core) ||
	    link_all(&linker, "source_buffers", link_buffer))
		return FAILED;
	list_for_each(device, &linker.devices)
		note_if_unlinked(&linker, device);
	if (!snapshot->capture->sources.count)
		return fail("%s links no ETM, ETE or PTM to both a core and a buffer",
			    snapshot->trace.path);
	return 0;
}
