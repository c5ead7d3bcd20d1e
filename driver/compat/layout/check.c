// SPDX-License-Identifier: GPL-2.0
/*
 * Holds each mirror against the running kernel's BTF. Without that, it goes by what the build
 * found in the kernel's source. A mirror that is wrong would corrupt the core's memory.
 */
#include <linux/err.h>
#include <linux/moduleparam.h>
#include <linux/sysfs.h>

#include "btf.h"
#include "check.h"
#include "configs.h"
#include "filters.h"

static bool trust_layouts;
module_param(trust_layouts, bool, 0444);
MODULE_PARM_DESC(trust_layouts,
		 "Use the CoreSight core's private structures even if they cannot be checked");

/* The size of a structure, the place of a member, or the value of a name in an enum. */
struct fact {
	const char *type;
	const char *member;
	bool is_enum;
	long value;
};

#define STRUCT(theirs, ours) { .type = #theirs, .value = sizeof(struct ours) },
#define MEMBER(theirs, their_member, ours, our_member) \
	{ .type = #theirs,                             \
	  .member = #their_member,                     \
	  .value = 8 * offsetof(struct ours, our_member) },
#define BIT_FIELD(theirs, name, first, width) \
	{ .type = #theirs, .member = #name, .value = (first) + ETMX_BTF_WIDTH(width) },
#define VALUE(theirs, name, ours) \
	{ .type = #theirs, .member = #name, .is_enum = true, .value = (ours) },
#define CSCFG_STRUCT(name)	   STRUCT(cscfg_##name, cscfg_##name)
#define CSCFG_MEMBER(name, member) MEMBER(cscfg_##name, member, cscfg_##name, member)

static const struct fact filter_facts[] = {
#include "filters-list.h"
	{}
};

static const struct fact config_facts[] = {
#include "configs-list.h"
	{}
};

static const struct layout {
	const char *name;
	const char *feature;
	const struct fact *facts;
	bool exists;
	bool agrees_with_source;
} layouts[ETMX_NR_LAYOUTS] = {
	[ETMX_LAYOUT_FILTERS] = {
		.name = "filters",
		.feature = "perf's address filters",
		.facts = filter_facts,
		.exists = true,
		.agrees_with_source = __is_defined(HAVE_FILTERS_IN_SOURCE),
	},
	[ETMX_LAYOUT_CONFIGS] = {
		.name = "configurations",
		.feature = "named configurations",
		.facts = config_facts,
		.exists = ETMX_CORE_HAS_CONFIGS,
		.agrees_with_source = __is_defined(HAVE_CONFIGS_IN_SOURCE),
	},
};

/* From TRUSTED on, it is used. */
enum verdict { ABSENT, DIFFERENT, UNCHECKED, TRUSTED, SOURCE, BTF };

static const char *const verdict_names[] = {
	[ABSENT] = "absent",   [DIFFERENT] = "different", [UNCHECKED] = "unchecked",
	[TRUSTED] = "trusted", [SOURCE] = "source",	  [BTF] = "btf",
};

static enum verdict verdicts[ETMX_NR_LAYOUTS] __ro_after_init;

static long __init look_up(const struct etmx_btf *btf, const struct fact *fact)
{
	if (fact->is_enum)
		return etmx_btf_enum_value(btf, fact->type, fact->member);
	if (fact->member)
		return etmx_btf_member_offset(btf, fact->type, fact->member);
	return etmx_btf_struct_size(btf, fact->type);
}

static enum verdict __init compare(const struct layout *layout, const struct etmx_btf *btf)
{
	const struct fact *fact;

	for (fact = layout->facts; fact->type; fact++) {
		if (look_up(btf, fact) == fact->value)
			continue;
		pr_warn("%s are off: this kernel's %s differs in its %s; update the driver\n",
			layout->feature, fact->type, fact->member ?: "size");
		return DIFFERENT;
	}
	return BTF;
}

static enum verdict __init judge(const struct layout *layout, const struct etmx_btf *btf)
{
	if (!layout->exists)
		return ABSENT;
	if (!IS_ERR(btf))
		return compare(layout, btf);
	if (layout->agrees_with_source)
		return SOURCE;
	if (trust_layouts)
		return TRUSTED;
	pr_notice("%s are off: there is no BTF to check them against; 'etmctl doctor' says more\n",
		  layout->feature);
	return UNCHECKED;
}

int __init etmx_check_layouts(void)
{
	struct etmx_btf *btf = etmx_btf_open();
	unsigned int i;

	if (btf == ERR_PTR(-ENOMEM))
		return -ENOMEM;
	for (i = 0; i < ETMX_NR_LAYOUTS; i++)
		verdicts[i] = judge(&layouts[i], btf);
	if (!IS_ERR(btf))
		etmx_btf_close(btf);
	return 0;
}

bool etmx_layout_is_usable(enum etmx_layout layout)
{
	return verdicts[layout] >= TRUSTED;
}

ssize_t etmx_show_layouts(char *text)
{
	unsigned int i;
	int size = 0;

	for (i = 0; i < ETMX_NR_LAYOUTS; i++)
		size += sysfs_emit_at(text, size, "%s=%s\n", layouts[i].name,
				      verdict_names[verdicts[i]]);
	return size;
}
