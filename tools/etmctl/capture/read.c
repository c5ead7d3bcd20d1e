// SPDX-License-Identifier: GPL-2.0
/* Reads an Arm snapshot folder, ours or anyone's. */
#include <sys/stat.h>

#include "capture.h"
#include "dstream.h"
#include "sections.h"

#define MAX_DEVICES 2048
#define MAX_SOURCES 1024
#define MAX_DUMPS   4096
/* These are in MiB. */
#define MAX_DUMP_SIZE 4096
#define MAX_TEXT_SIZE 256

struct device {
	const char *name;
	const char *type;
	struct sections file;
};

struct dump {
	const char *file;
	u64 address;
	u64 offset;
	/* 0 for the rest of the file. */
	u64 length;
};

struct snapshot {
	const char *dir;
	struct capture *capture;
	/* Our own captures are whole when written, so whatever is missing was cut off. */
	bool is_ours;
	LIST(struct device) devices;
	struct sections trace;
	LIST(struct dump) dumps;
	LIST(struct trace_buffer *) buffers;
};

static bool has_file(const struct snapshot *snapshot, const char *name)
{
	return !access(format("%s/%s", snapshot->dir, name), F_OK) || errno != ENOENT;
}

static int load(const struct snapshot *snapshot, const char *name, struct sections *file)
{
	const char *path;

	return capture_path(snapshot->dir, name, &path) ?: sections_read(path, file);
}

static int map(const struct snapshot *snapshot, const char *name, struct bytes *bytes)
{
	const char *path;

	return capture_path(snapshot->dir, name, &path) ?: map_file(path, bytes);
}

static void cut_short(const struct snapshot *snapshot, const char *how)
{
	snapshot->capture->cut_short = snapshot->capture->cut_short ?: how;
}

static int add_code(const struct snapshot *snapshot, const struct dump *dump)
{
	struct bytes bytes;

	if (map(snapshot, dump->file, &bytes)) {
		note("%s; the code there will be missing", error_text());
		if (snapshot->is_ours)
			cut_short(snapshot, format("%s is missing", dump->file));
		return 0;
	}
	if (snapshot->is_ours && bytes.size < dump->offset + dump->length)
		cut_short(snapshot, format("%s has %zu of its %llu bytes", dump->file, bytes.size,
					   dump->offset + dump->length));
	if (dump->offset >= bytes.size)
		return 0;
	bytes.data += dump->offset;
	bytes.size = min_t(u64, bytes.size - dump->offset, dump->length ?: ~0ULL);
	if (bytes.size > (u64)MAX_DUMP_SIZE << 20)
		return fail(
			"%s/%s: an image can have %d MiB; give the offset and length of the code in it",
			snapshot->dir, dump->file, MAX_DUMP_SIZE);
	list_append(&snapshot->capture->code.segments, (struct segment){ dump->address, bytes });
	return 0;
}

static int add_dump(struct snapshot *snapshot, const struct section *section)
{
	struct dump dump = { section_get(section, "file") };
	const char *address;

	if (!dump.file)
		return 0;
	if (section_require(section, "address", &address) ||
	    section_number(section, address, &dump.address) ||
	    section_number(section, section_get(section, "offset"), &dump.offset) ||
	    section_number(section, section_get(section, "length"), &dump.length))
		return FAILED;

	/* Every core repeats the same images. */
	list_for_each(seen, &snapshot->dumps)
		if (seen->address == dump.address && seen->offset == dump.offset &&
		    seen->length == dump.length && same(seen->file, dump.file))
			return 0;
	if (snapshot->dumps.count == MAX_DUMPS)
		return fail("%s: a snapshot can have %d images", section->path, MAX_DUMPS);
	list_append(&snapshot->dumps, dump);
	return add_code(snapshot, &dump);
}

static int add_dumps(struct snapshot *snapshot)
{
	list_for_each(device, &snapshot->devices)
		list_for_each(section, &device->file.list)
			if (!strncasecmp(section->name, "dump", strlen("dump")) &&
			    !starts_with(section->name, PROCESS_DUMP) &&
			    add_dump(snapshot, section))
				return FAILED;
	return 0;
}

static int load_buffer(const struct snapshot *snapshot, const struct section *section,
		       struct trace_buffer *buffer)
{
	const char *file, *layout;
	bool is_port;

	if (section_require(section, "file", &file) || section_require(section, "format", &layout))
		return FAILED;
	is_port = !strcasecmp(layout, "dstream_coresight");
	buffer->framed = is_port || !strcasecmp(layout, "coresight");
	if (!buffer->framed && strcasecmp(layout, "source_data") != 0)
		return fail(
			"%s: buffer format '%s' is not supported; coresight, source_data and dstream_coresight are",
			section->path, layout);

	if (!has_file(snapshot, file)) {
		cut_short(snapshot, format("%s is missing", file));
		return 0;
	}
	if (map(snapshot, file, &buffer->bytes))
		return FAILED;
	if (is_port)
		buffer->bytes = dstream_frames(buffer->bytes);
	return 0;
}

static int find_buffer(struct snapshot *snapshot, const char *name, struct trace_buffer **buffer)
{
	list_for_each(loaded, &snapshot->buffers) {
		*buffer = *loaded;
		if (same((*buffer)->name, name))
			return 0;
	}
	list_for_each(section, &snapshot->trace.list) {
		if (!same(section_get(section, "name") ?: "", name))
			continue;
		*buffer = alloc(sizeof(**buffer));
		(*buffer)->name = name;
		list_append(&snapshot->buffers, *buffer);
		return load_buffer(snapshot, section, *buffer);
	}
	return fail("%s describes no buffer called %s", snapshot->trace.path, name);
}

static const struct device *find_device(const struct snapshot *snapshot, const char *name)
{
	list_for_each(device, &snapshot->devices)
		if (same(device->name, name))
			return device;
	return NULL;
}

/* A core can have a line for each of several sources. */
static const struct device *core_traced_by(const struct snapshot *snapshot, const char *source)
{
	const struct section *links = section_named(&snapshot->trace, "core_trace_sources");

	list_for_each(link, &links->pairs)
		if (same(link->value, source))
			return find_device(snapshot, link->key);
	return NULL;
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

static int read_registers(const struct device *device, struct trace_source *source)
{
	static const char *const needed[][4] = {
		{ "TRCCONFIGR", "TRCTRACEIDR", "TRCIDR0", "TRCIDR2" },
		{ "ETMCR", "ETMTRACEIDR", "ETMIDR", "ETMCCER" },
	};
	const struct section *regs = section_named(&device->file, "regs");
	const char *text;

	for (size_t i = 0; i < ARRAY_SIZE(needed[0]); i++)
		if (section_require(regs, needed[source->protocol >= PROTOCOL_ETM3][i], &text))
			return FAILED;
	list_for_each(pair, &regs->pairs) {
		struct named_value reg = { format("%.*s", (int)strcspn(pair->key, " \t("),
						  pair->key) };

		if (section_number(regs, pair->value, &reg.value))
			return FAILED;
		list_append(&source->registers, reg);
	}
	return 0;
}

static int add_source(struct snapshot *snapshot, const struct pair *link)
{
	const struct device *device = find_device(snapshot, link->key);
	const struct device *core = core_traced_by(snapshot, link->key);
	struct trace_source source = { link->key };

	if (!device || !core || !find_protocol(device->type, &source.protocol))
		return 0;
	source.core_type = core->type;
	if (read_registers(device, &source) || find_buffer(snapshot, link->value, &source.buffer))
		return FAILED;
	list_append(&snapshot->capture->sources, source);
	return 0;
}

static int add_sources(struct snapshot *snapshot)
{
	const struct section *links = section_named(&snapshot->trace, "source_buffers");

	if (links->pairs.count > MAX_SOURCES)
		return fail("%s: a snapshot can have %d sources", links->path, MAX_SOURCES);
	list_for_each(link, &links->pairs)
		if (add_source(snapshot, link))
			return FAILED;
	if (!snapshot->capture->sources.count)
		return fail("%s links no ETM, ETE or PTM to both a core and a buffer", links->path);
	return 0;
}

static int add_device(struct snapshot *snapshot, const char *name)
{
	const struct section *section;
	struct device device;

	if (!snapshot->is_ours && !has_file(snapshot, name)) {
		note("%s/%s is missing; going on without that device", snapshot->dir, name);
		return 0;
	}
	if (load(snapshot, name, &device.file))
		return FAILED;
	section = section_named(&device.file, "device");
	device.name = section_get(section, "name") ?: "";
	device.type = section_get(section, "type") ?: "";
	list_append(&snapshot->devices, device);
	return 0;
}

static int check_folder(const struct snapshot *snapshot)
{
	const char *dir = snapshot->dir;

	if (!access(format("%s/" SNAPSHOT_FILE, dir), F_OK))
		return 0;
	if (errno == ENOTDIR)
		return fail(
			"%s is not a capture: it is a file; for a bare dump of a sink, add --core and --image",
			dir);
	if (errno == ENOENT && has_file(snapshot, INCOMPLETE_FILE))
		return fail(
			"%s was cut short before any trace was saved, by a kill or a full disk; if the units still trace, 'etmctl stop -o %s' saves what they have",
			dir, dir);
	return fail("%s is not a capture: " SNAPSHOT_FILE
		    ": %m; name a folder that record or stop made",
		    dir);
}

/* These are read into memory. A pipe would never end. */
static int check_text_file(const struct snapshot *snapshot, const char *name)
{
	const char *path = format("%s/%s", snapshot->dir, name);
	struct stat status;

	if (stat(path, &status))
		return 0;
	if (!S_ISREG(status.st_mode))
		return fail("cannot read %s: it is not a plain file", path);
	if (status.st_size > (s64)MAX_TEXT_SIZE << 20)
		return fail("%s has %lld bytes; it can have %d MiB", path, (s64)status.st_size,
			    MAX_TEXT_SIZE);
	return 0;
}

static int load_files(struct snapshot *snapshot)
{
	const struct section *devices;
	const char *metadata;
	struct sections top;

	if (check_folder(snapshot) || load(snapshot, SNAPSHOT_FILE, &top) ||
	    section_require(section_named(&top, "trace"), "metadata", &metadata))
		return FAILED;
	devices = section_named(&top, "device_list");
	if (devices->pairs.count > MAX_DEVICES)
		return fail("%s: a snapshot can have %d devices", top.path, MAX_DEVICES);
	list_for_each(pair, &devices->pairs)
		if (add_device(snapshot, pair->value))
			return FAILED;
	return load(snapshot, metadata, &snapshot->trace);
}

int capture_read(const char *dir, struct capture *capture)
{
	struct snapshot snapshot = { dir, capture };
	const struct section *clock;

	*capture = (struct capture){};
	snapshot.is_ours = has_file(&snapshot, EXTRAS_FILE);
	if (load_files(&snapshot) || check_text_file(&snapshot, EXTRAS_FILE) ||
	    check_text_file(&snapshot, SYMBOLS_FILE))
		return FAILED;
	clock = section_named(&snapshot.trace, "timestamp");
	if (section_number(clock, section_get(clock, "frequency"), &capture->clock.rate) ||
	    add_sources(&snapshot) || add_dumps(&snapshot) || extras_read(dir, capture))
		return FAILED;
	capture_assemble(capture);
	return 0;
}
