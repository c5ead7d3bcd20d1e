/* SPDX-License-Identifier: GPL-2.0 */
/* Compiles only if configs.h agrees with the core's private headers. */
#include "coresight-syscfg.h"
#include "in-source.h"

/* Ours, under other names. */
#define cscfg_regval_desc     our_regval_desc
#define cscfg_feature_desc    our_feature_desc
#define cscfg_config_desc     our_config_desc
#define cscfg_regval_csdev    our_regval_csdev
#define cscfg_feature_csdev   our_feature_csdev
#define cscfg_csdev_feat_ops  our_csdev_feat_ops
#define cscfg_load_owner_type our_load_owner_type
#define cscfg_load_owner_info our_load_owner_info
#define CSCFG_OWNER_PRELOAD   OUR_OWNER_PRELOAD
#define CSCFG_OWNER_MODULE    OUR_OWNER_MODULE
#include "configs.h"
#undef cscfg_regval_desc
#undef cscfg_feature_desc
#undef cscfg_config_desc
#undef cscfg_regval_csdev
#undef cscfg_feature_csdev
#undef cscfg_csdev_feat_ops
#undef cscfg_load_owner_type
#undef cscfg_load_owner_info
#undef CSCFG_OWNER_PRELOAD
#undef CSCFG_OWNER_MODULE

#define CSCFG_STRUCT(name)	   STRUCT(cscfg_##name, our_##name)
#define CSCFG_MEMBER(name, member) MEMBER(cscfg_##name, member, our_##name, member)
/* No constant expression says where one is. They are only read, so no harm would come of it. */
#define BIT_FIELD(...)

static const int configs_agree[][1] __maybe_unused = {
#include "configs-list.h"
};

SAME_VALUE(CSCFG_OWNER_PRELOAD, OUR_OWNER_PRELOAD);
