/* SPDX-License-Identifier: GPL-2.0 */
/* Whether our mirrors of the core's private structures are safe to use on the running kernel. */
#ifndef ETMX_LAYOUT_CHECK_H
#define ETMX_LAYOUT_CHECK_H

#include <linux/types.h>

/* 5.15 has some, but a module that gave it one could never be unloaded. */
#define ETMX_CORE_HAS_CONFIGS __is_defined(HAVE_CSCFG_UNLOAD)

enum etmx_layout {
	ETMX_LAYOUT_FILTERS,
	ETMX_LAYOUT_CONFIGS,
	ETMX_NR_LAYOUTS,
};

/* At load, before any other use of them. It fails only for lack of memory. */
int etmx_check_layouts(void);
bool etmx_layout_is_usable(enum etmx_layout layout);
ssize_t etmx_show_layouts(char *text);

/* A constant on a kernel that lacks the calls, so that the compiler drops them. */
static __always_inline bool etmx_has_configs(void)
{
	return ETMX_CORE_HAS_CONFIGS && etmx_layout_is_usable(ETMX_LAYOUT_CONFIGS);
}

#endif
