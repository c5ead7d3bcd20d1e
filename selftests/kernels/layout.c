// SPDX-License-Identifier: GPL-2.0
/*
 * Compiles only if all that driver/compat repeats from the core's private headers agrees with
 * this kernel's own. A prototype or a macro that differs is an error by being declared twice.
 */
#include <linux/coresight-pmu.h>
#include <linux/coresight.h>
#include <linux/perf_event.h>

#if __has_include("coresight-trace-id.h")
#include "coresight-trace-id.h"
#endif

#include "compat/layout/filters-in-source.h"
#ifdef HAVE_CSCFG_UNLOAD
#include "compat/layout/configs-in-source.h"
#include "compat/syscfg.h"
#endif

#include "compat/coresight.h"
#include "compat/perf.h"

#ifndef HAVE_CS_MODE
SAME_VALUE(CS_MODE_DISABLED, ETMX_CS_MODE_DISABLED);
SAME_VALUE(CS_MODE_SYSFS, ETMX_CS_MODE_SYSFS);
SAME_VALUE(CS_MODE_PERF, ETMX_CS_MODE_PERF);
#endif

#ifndef HAVE_PERF_OPTION_BITS
#define OPTION(name) GENMASK_ULL(ATTR_CFG_FLD_##name##_HI, ATTR_CFG_FLD_##name##_LO)
SAME_VALUE(OPTION(branch_broadcast), BIT(ETM_OPT_BRANCH_BROADCAST));
SAME_VALUE(OPTION(cycacc), BIT(ETM_OPT_CYCACC));
SAME_VALUE(OPTION(contextid1), BIT(ETM_OPT_CTXTID));
SAME_VALUE(OPTION(contextid2), BIT(ETM_OPT_CTXTID2));
SAME_VALUE(OPTION(deprecated_timestamp), BIT(ETM_OPT_TS));
SAME_VALUE(OPTION(retstack), BIT(ETM_OPT_RETSTK));
SAME_VALUE(OPTION(timestamp), ETMX_PERF_TIMESTAMP_LEVEL);
#endif

#ifdef HAVE_CSCFG_UNLOAD
static_assert(__same_type(((struct cscfg_feature_csdev *)0)->drv_spinlock, etmx_cscfg_lock_t *));
static_assert(__same_type(((struct cscfg_csdev_feat_ops *)0)->load_feat,
			  int (*)(struct coresight_device *, struct cscfg_feature_csdev *)));

/* Bit-fields have no offset, but the optimiser can tell where a value lands. */
static void __used compare_bit_fields(void)
{
	const union {
		struct cscfg_regval_desc theirs;
		struct our_regval_desc ours;
		/* NOLINTNEXTLINE(clang-analyzer-deadcode.DeadStores): the optimiser reads it */
	} desc = { .theirs = { .type = 0xa5, .offset = 0xbc7, .hw_info = 0xde9 } };

	BUILD_BUG_ON(desc.ours.type != 0xa5);
	BUILD_BUG_ON(desc.ours.offset != 0xbc7);
	BUILD_BUG_ON(desc.ours.hw_info != 0xde9);
}
#endif
