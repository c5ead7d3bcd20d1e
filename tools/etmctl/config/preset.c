// SPDX-License-Identifier: GPL-2.0
/* Finds and reads presets: the user's, the system's and the built-in ones. */
#include "line.h"
#include "preset.h"
#include "util/ini-line.h"

#define SUFFIX ".preset"

static const struct {
	const char *name;
	const char *text;
} built_in[] = {
#include "built-in-presets.h"
};

static struct strings folders(void)
{
	const char *config = getenv("XDG_CONFIG_HOME"), *home = getenv("HOME");
	struct strings paths = {};

	if (config && *config)
		list_append(&paths, format("%s/etmctl/presets", config));
	else if (home)
		list_append(&paths, format("%s/.config/etmctl/presets", home));
	list_append(&paths, "/etc/etmctl/presets");
	return paths;
}

static int take_line(void *context, const struct ini_line *line)
{
	struct option_line option = option_line_split(line->text);
	struct preset *preset = context;

	if (*line->section)
		return fail("a preset has no sections; remove the line [%s] above", line->section);
	if (!same(option.name, "description"))
		return request_add_line(&preset->request, option);
	preset->description = option.value ?: "";
	return 0;
}

static int load_file(const char *path, struct preset *preset)
{
	FILE *file = open_text(path);

	preset->origin = path;
	return file ? read_ini_lines(file, path, take_line, preset) : FAILED;
}

static int load_built_in(const char *text, struct preset *preset)
{
	FILE *file = fmemopen((char *)text, strlen(text), "r");

	preset->origin = "built-in";
	return file ? read_ini_lines(file, preset->name, take_line, preset) : fail("%m");
}

static int load(const char *name, struct preset *preset)
{
	struct strings paths = folders(), names;

	*preset = (struct preset){ .name = name, .description = "" };
	if (strchr(name, '/'))
		return load_file(name, preset);
	list_for_each(folder, &paths) {
		const char *path = format("%s/%s" SUFFIX, *folder, name);

		if (!access(path, F_OK))
			return load_file(path, preset);
	}
	for (size_t i = 0; i < ARRAY_SIZE(built_in); i++)
		if (!strcasecmp(name, built_in[i].name))
			return load_built_in(built_in[i].text, preset);

	names = preset_names();
	return bad_usage(
		"there is no preset '%s' (see 'etmctl presets'; a file needs a slash, as in ./%s)%s",
		name, name, suggest(name, &names, ""));
}

int preset_load(const char *name, struct preset *preset)
{
	int ret = load(name, preset);

	list_for_each(setting, &preset->request)
		setting->preset = name;
	return ret;
}

static void add_name(struct strings *names, const char *name)
{
	list_for_each(known, names)
		if (same(*known, name))
			return;
	list_append(names, name);
}

static int by_name(const void *a, const void *b)
{
	return strcmp(*(const char *const *)a, *(const char *const *)b);
}

struct strings preset_names(void)
{
	struct strings paths = folders(), names = {};

	for (size_t i = 0; i < ARRAY_SIZE(built_in); i++)
		add_name(&names, built_in[i].name);
	list_for_each(folder, &paths) {
		struct strings files = find_files(format("%s/*" SUFFIX, *folder));

		list_for_each(path, &files) {
			const char *file = basename(*path);

			add_name(&names,
				 format("%.*s", (int)(strlen(file) - strlen(SUFFIX)), file));
		}
	}
	qsort(names.at, names.count, sizeof(*names.at), by_name);
	return names;
}
