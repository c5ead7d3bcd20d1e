// SPDX-License-Identifier: GPL-2.0
/* Reads an Arm snapshot folder, ours or anyone's. */
#include <ctype.h>

#include "capture.h"

struct pair {
	const char *section;
	const char *key;
	const char *value;
};

struct ini {
	const char *path;
	LIST(struct pair) pairs;
};

struct snapshot {
	const char *dir;
	LIST(struct ini) devices;
	struct ini trace;
	LIST(const char *) dumps_seen;
};

static const char *trimmed(const char *text, size_t length)
{
	while (length && isspace((u8)text[length - 1]))
		length--;
	for (; length && isspace((u8)*text); length--)
		text++;
	return format("%.*s", (int)length, text);
}

static int take_pair(void *context, const char *section, const char *key, const char *value)
{
	struct ini *ini = context;

	/* inih also splits at a colon, which a key such as TRCIDR0(id:0x78) has. */
	if (value && strchr(key, '(') && !strchr(key, ')') && strchr(value, '='))
		value = strchr(value, '=') + 1;
	if (value)
		list_append(&ini->pairs,
			    (struct pair){ copy(section), trimmed(key, strcspn(key, "(")),
					   trimmed(value, strcspn(value, ";#")) });
	return 0;
}

static const char *get(const struct ini *ini, const char *section, const char *key)
{
	list_for_each(pair, &ini->pairs)
		if (!strcasecmp(pair->section, section) && !strcasecmp(pair->key, key))
			return pair->value;
	return NULL;
}

static int require(const struct ini *ini, const char *section, const char *key, const char **value)
{
	*value = get(ini, section, key);
	return *value ? 0 : fail("%s has no '%s' under [%s]", ini->path, key, section);
}

static int load(const struct snapshot *snapshot, const char *name, struct ini *ini)
{
	*ini = (struct ini){};
	return capture_path(snapshot->dir, name, &ini->path) ?: read_ini(ini->path, take_pair, ini);
}

static int c_number(const struct ini *ini, const char *text, u64 *number)
{
	char *end;

	errno = 0;
	*number = strtoull(text, &end, 0);
	return end == text || *end || errno ? fail("%s: '%s' is not a number", ini->path, text) : 0;
}

static int add_dump(struct snapshot *snapshot, const struct ini *core, const char *section,
		    struct code *code)
{
	const char *file, *address, *path, *identity;
	const char *offset = get(core, section, "offset") ?: "0";
	const char *length = get(core, section, "length") ?: "0";
	struct segment segment;
	u64 skip, size;

	if (require(core, section, "file", &file) || require(core, section, "address", &address) ||
	    c_number(core, address, &segment.address) || c_number(core, offset, &skip) ||
	    c_number(core, length, &size))
		return FAILED;

	/* Every core repeats the same images. */
	identity = format("%s %llx %llx %llx", file, segment.address, skip, size);
	list_for_each(seen, &snapshot->dumps_seen)
		if (same(*seen, identity))
			return 0;
	list_append(&snapshot->dumps_seen, identity);

	if (capture_path(snapshot->dir, file, &path) || map_file(path, &segment.bytes)) {
		note("%s; the code there will be missing", error_text());
		return 0;
	}
	if (skip < segment.bytes.size) {
		segment.bytes.data += skip;
		segment.bytes.size = min_t(u64, segment.bytes.size - skip, size ?: ~0ULL);
		list_append(&code->segments, segment);
	}
	return 0;
}

static const struct ini *find_device(const struct snapshot *snapshot, const char *name)
{
	list_for_each(device, &snapshot->devices)
		if (same(get(device, "device", "name") ?: "", name))
			return device;
	return NULL;
}

static const char *core_type_of(const struct snapshot *snapshot, const char *source)
{
	list_for_each(link, &snapshot->trace.pairs)
		if (!strcasecmp(link->section, "core_trace_sources") && same(link->value, source) &&
		    find_device(snapshot, link->key))
			return get(find_device(snapshot, link->key), "device", "type");
	return NULL;
}

static int load_buffer(const struct snapshot *snapshot, const char *name,
		       struct trace_buffer *buffer)
{
	const struct ini *trace = &snapshot->trace;
	const char *file, *layout, *path;

	list_for_each(pair, &trace->pairs) {
		if (strcasecmp(pair->key, "name") != 0 || !same(pair->value, name))
			continue;
		if (require(trace, pair->section, "file", &file) ||
		    require(trace, pair->section, "format", &layout))
			return FAILED;
		buffer->name = name;
		buffer->framed = !strcasecmp(layout, "coresight");
		if (!buffer->framed && strcasecmp(layout, "source_data") != 0)
			return fail(
				"%s: buffer format '%s' is not supported; coresight and source_data are",
				trace->path, layout);
		return capture_path(snapshot->dir, file, &path) ?: map_file(path, &buffer->bytes);
	}
	return fail("%s describes no buffer called %s", trace->path, name);
}

/* Returns false for sources that are not instruction trace, such as an STM. */
static bool find_protocol(const char *type, enum protocol *protocol)
{
	static const struct {
		const char *prefix;
		enum protocol protocol;
	} types[] = { { "ETM4", PROTOCOL_ETM4 },
		      { "ETE", PROTOCOL_ETE },
		      { "ETM3", PROTOCOL_ETM3 },
		      { "PTM", PROTOCOL_PTM },
		      { "PFT", PROTOCOL_PTM } };

	for (size_t i = 0; i < ARRAY_SIZE(types); i++) {
		*protocol = types[i].protocol;
		if (!strncasecmp(type, types[i].prefix, strlen(types[i].prefix)))
			return true;
	}
	return false;
}

static int read_registers(const struct ini *device, struct trace_source *source)
{
	static const char *const needed[][4] = {
		{ "TRCCONFIGR", "TRCTRACEIDR", "TRCIDR0", "TRCIDR2" },
		{ "ETMCR", "ETMTRACEIDR", "ETMIDR", "ETMCCER" },
	};
	const char *text;

	for (size_t i = 0; i < ARRAY_SIZE(needed[0]); i++)
		if (require(device, "regs", needed[source->protocol >= PROTOCOL_ETM3][i], &text))
			return FAILED;
	list_for_each(pair, &device->pairs) {
		struct named_value reg = { pair->key };

		if (strcasecmp(pair->section, "regs") != 0)
			continue;
		if (c_number(device, pair->value, &reg.value))
			return FAILED;
		list_append(&source->registers, reg);
	}
	return 0;
}

static int add_source(const struct snapshot *snapshot, const struct pair *link,
		      struct capture *capture)
{
	const struct ini *device = find_device(snapshot, link->key);
	struct trace_buffer *buffer = alloc(sizeof(*buffer));
	struct trace_source source = { .name = link->key, .buffer = buffer };

	source.core_type = core_type_of(snapshot, link->key);
	if (!device || !source.core_type ||
	    !find_protocol(get(device, "device", "type") ?: "", &source.protocol))
		return 0;
	if (read_registers(device, &source) || load_buffer(snapshot, link->value, buffer))
		return FAILED;
	list_append(&capture->sources, source);
	return 0;
}

static int load_files(struct snapshot *snapshot)
{
	const char *metadata;
	struct ini top;

	if (access(format("%s/" SNAPSHOT_FILE, snapshot->dir), F_OK) &&
	    !access(format("%s/" INCOMPLETE_FILE, snapshot->dir), F_OK))
		return fail(
			"%s was cut short before any trace was saved, by a kill or a full disk; if the units still trace, 'etmctl stop -o %s' saves what they have",
			snapshot->dir, snapshot->dir);
	if (access(format("%s/" SNAPSHOT_FILE, snapshot->dir), F_OK))
		return fail("%s is not a capture: " SNAPSHOT_FILE
			    ": %m; name a folder that record or stop made",
			    snapshot->dir);
	if (load(snapshot, SNAPSHOT_FILE, &top) || require(&top, "trace", "metadata", &metadata))
		return FAILED;
	list_for_each(pair, &top.pairs)
		if (!strcasecmp(pair->section, "device_list") &&
		    load(snapshot, pair->value, list_add(&snapshot->devices)))
			return FAILED;
	return load(snapshot, metadata, &snapshot->trace);
}

int capture_read(const char *dir, struct capture *capture)
{
	struct snapshot snapshot = { .dir = dir };

	*capture = (struct capture){};
	if (load_files(&snapshot))
		return FAILED;

	list_for_each(device, &snapshot.devices)
		list_for_each(pair, &device->pairs)
			if (!strncasecmp(pair->section, "dump", 4) &&
			    !starts_with(pair->section, PROCESS_DUMP) &&
			    !strcasecmp(pair->key, "file") &&
			    add_dump(&snapshot, device, pair->section, &capture->code))
				return FAILED;
	list_for_each(link, &snapshot.trace.pairs)
		if (!strcasecmp(link->section, "source_buffers") &&
		    add_source(&snapshot, link, capture))
			return FAILED;
	if (!capture->sources.count)
		return fail("%s links no ETM, ETE or PTM to both a core and a buffer",
			    snapshot.trace.path);

	if (extras_read(dir, capture))
		return FAILED;
	capture_assemble(capture);
	return 0;
}
