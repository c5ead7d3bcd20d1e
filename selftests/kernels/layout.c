// SPDX-License-Identifier: GPL-2.0
/*
 * Compiles only if all that driver/compat repeats from the core's private headers agrees with
 * this kernel's own. A prototype or a macro that differs is an error by being declared twice.
 */
#include <linux/coresight-pmu.h>
#include <linux/perf_event.h>

#include "coresight-etm-perf.h"
#include "coresight-syscfg.h"
#if __has_include("coresight-trace-id.h")
#include "coresight-trace-id.h"
#endif

/* Our copies, under other names. */
#define cscfg_regval_desc     our_regval_desc
#define cscfg_feature_desc    our_feature_desc
#define cscfg_config_desc     our_config_desc
#define cscfg_regval_csdev    our_regval_csdev
#define cscfg_feature_csdev   our_feature_csdev
#define cscfg_config_csdev    our_config_csdev
#define cscfg_csdev_feat_ops  our_csdev_feat_ops
#define cscfg_load_owner_type our_load_owner_type
#define cscfg_load_owner_info our_load_owner_info
#define CSCFG_OWNER_PRELOAD   OUR_OWNER_PRELOAD
#define CSCFG_OWNER_MODULE    OUR_OWNER_MODULE
#include "compat/syscfg-types.h"
#undef cscfg_regval_desc
#undef cscfg_feature_desc
#undef cscfg_config_desc
#undef cscfg_regval_csdev
#undef cscfg_feature_csdev
#undef cscfg_config_csdev
#undef cscfg_csdev_feat_ops
#undef cscfg_load_owner_info
#undef CSCFG_OWNER_MODULE

#include "compat/coresight.h"
#include "compat/perf.h"
#include "compat/syscfg.h"

#define SAME_VALUE(theirs, ours) static_assert((long)(theirs) == (long)(ours))
#define SAME_SIZE(theirs, ours)	 SAME_VALUE(sizeof(struct theirs), sizeof(struct ours))
#define SAME_OFFSET(theirs, their_member, ours, our_member) \
	SAME_VALUE(offsetof(struct theirs, their_member), offsetof(struct ours, our_member))
#define PLACE(type, member) \
	(offsetof(struct type, member) << 16 | sizeof_field(struct type, member))
#define SAME_PLACE(theirs, their_member, ours, our_member) \
	SAME_VALUE(PLACE(theirs, their_member), PLACE(ours, our_member))

SAME_SIZE(etm_filter, etmx_perf_filter);
SAME_PLACE(etm_filter, start_addr, etmx_perf_filter, start);
SAME_PLACE(etm_filter, stop_addr, etmx_perf_filter, stop);
SAME_PLACE(etm_filter, type, etmx_perf_filter, type);
SAME_SIZE(etm_filters, etmx_perf_filters);
SAME_PLACE(etm_filters, etm_filter, etmx_perf_filters, filter);
SAME_PLACE(etm_filters, nr_filters, etmx_perf_filters, count);
SAME_PLACE(etm_filters, ssstatus, etmx_perf_filters, started);
SAME_VALUE(ETM_ADDR_TYPE_RANGE, ETMX_PERF_RANGE);
SAME_VALUE(ETM_ADDR_TYPE_START, ETMX_PERF_START);
SAME_VALUE(ETM_ADDR_TYPE_STOP, ETMX_PERF_STOP);

#ifndef HAVE_CORESIGHT_MODE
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

#define STRUCT(name)	     SAME_SIZE(cscfg_##name, our_##name)
#define MEMBER(name, member) SAME_PLACE(cscfg_##name, member, our_##name, member)

STRUCT(regval_desc);
MEMBER(regval_desc, val64);
MEMBER(regval_desc, val32);
MEMBER(regval_desc, mask32);
MEMBER(regval_desc, param_idx);

STRUCT(feature_desc);
MEMBER(feature_desc, name);
MEMBER(feature_desc, description);
MEMBER(feature_desc, match_flags);
MEMBER(feature_desc, nr_params);
MEMBER(feature_desc, params_desc);
MEMBER(feature_desc, nr_regs);
MEMBER(feature_desc, regs_desc);
MEMBER(feature_desc, load_owner);

STRUCT(config_desc);
MEMBER(config_desc, name);
MEMBER(config_desc, description);
MEMBER(config_desc, nr_feat_refs);
MEMBER(config_desc, feat_ref_names);
MEMBER(config_desc, nr_presets);
MEMBER(config_desc, nr_total_params);
MEMBER(config_desc, presets);
MEMBER(config_desc, event_ea);
MEMBER(config_desc, active_cnt);
MEMBER(config_desc, load_owner);
MEMBER(config_desc, available);

STRUCT(regval_csdev);
MEMBER(regval_csdev, reg_desc);
MEMBER(regval_csdev, driver_regval);

STRUCT(feature_csdev);
MEMBER(feature_csdev, feat_desc);
MEMBER(feature_csdev, csdev);
MEMBER(feature_csdev, node);
MEMBER(feature_csdev, drv_spinlock);
MEMBER(feature_csdev, nr_params);
MEMBER(feature_csdev, params_csdev);
MEMBER(feature_csdev, nr_regs);
MEMBER(feature_csdev, regs_csdev);
static_assert(__same_type(((struct cscfg_feature_csdev *)0)->drv_spinlock, etmx_cscfg_lock_t *));

STRUCT(config_csdev);
MEMBER(config_csdev, config_desc);
MEMBER(config_csdev, csdev);
MEMBER(config_csdev, enabled);
MEMBER(config_csdev, node);
MEMBER(config_csdev, nr_feat);
SAME_OFFSET(cscfg_config_csdev, feats_csdev, our_config_csdev, feats_csdev);

STRUCT(csdev_feat_ops);
static_assert(__same_type(((struct cscfg_csdev_feat_ops *)0)->load_feat,
			  int (*)(struct coresight_device *, struct cscfg_feature_csdev *)));

STRUCT(load_owner_info);
MEMBER(load_owner_info, type);
MEMBER(load_owner_info, owner_handle);
SAME_VALUE(CSCFG_OWNER_MODULE, OUR_OWNER_MODULE);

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
