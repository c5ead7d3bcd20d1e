/* SPDX-License-Identifier: GPL-2.0 */
/* A mirror of the named configurations in the core's coresight-config.h and coresight-syscfg.h. */
#ifndef ETMX_LAYOUT_CONFIGS_H
#define ETMX_LAYOUT_CONFIGS_H

#include <linux/coresight.h>
#include <linux/spinlock.h>

#ifdef HAVE_CSCFG_RAW_LOCK
#define etmx_cscfg_lock_t    raw_spinlock_t
#define etmx_cscfg_lock_init raw_spin_lock_init
#else
#define etmx_cscfg_lock_t    spinlock_t
#define etmx_cscfg_lock_init spin_lock_init
#endif

#define CS_CFG_REG_TYPE_VAL_SAVE  0x01
#define CS_CFG_REG_TYPE_VAL_64BIT 0x02
#define CS_CFG_REG_TYPE_VAL_MASK  0x04
#define CS_CFG_REG_TYPE_VAL_PARAM 0x08
#define CS_CFG_REG_TYPE_RESOURCE  0x40
#define CS_CFG_REG_TYPE_STD	  0x80

#define CS_CFG_MATCH_CLASS_SRC_ALL  0x0001
#define CS_CFG_MATCH_CLASS_SRC_ETM4 0x0002

struct cscfg_parameter_csdev;
struct cscfg_parameter_desc;

struct cscfg_regval_desc {
	struct {
		u32 type : 8;
		u32 offset : 12;
		u32 hw_info : 12;
	};
	union {
		u64 val64;
		struct {
			u32 val32;
			u32 mask32;
		};
		u32 param_idx;
	};
};

struct cscfg_feature_desc {
	const char *name;
	const char *description;
	struct list_head item;
	u32 match_flags;
	int nr_params;
	struct cscfg_parameter_desc *params_desc;
	int nr_regs;
	struct cscfg_regval_desc *regs_desc;
	void *load_owner;
	struct config_group *fs_group;
};

struct cscfg_config_desc {
	const char *name;
	const char *description;
	struct list_head item;
	int nr_feat_refs;
	const char **feat_ref_names;
	int nr_presets;
	int nr_total_params;
	const u64 *presets;
	struct dev_ext_attribute *event_ea;
	atomic_t active_cnt;
	void *load_owner;
	struct config_group *fs_group;
	bool available;
};

struct cscfg_regval_csdev {
	struct cscfg_regval_desc reg_desc;
	void *driver_regval;
};

struct cscfg_feature_csdev {
	const struct cscfg_feature_desc *feat_desc;
	struct coresight_device *csdev;
	struct list_head node;
	etmx_cscfg_lock_t *drv_spinlock;
	int nr_params;
	struct cscfg_parameter_csdev *params_csdev;
	int nr_regs;
	struct cscfg_regval_csdev *regs_csdev;
};

struct cscfg_csdev_feat_ops {
	int (*load_feat)(struct coresight_device *csdev, struct cscfg_feature_csdev *feat_csdev);
};

enum cscfg_load_owner_type {
	CSCFG_OWNER_PRELOAD,
	CSCFG_OWNER_MODULE,
};

struct cscfg_load_owner_info {
	struct list_head item;
	int type;
	void *owner_handle;
};

#endif
