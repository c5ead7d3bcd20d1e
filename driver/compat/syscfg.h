/* SPDX-License-Identifier: GPL-2.0 */
/* The core's configfs configurations, which it exports but does not declare in public. */
#ifndef ETMX_COMPAT_SYSCFG_H
#define ETMX_COMPAT_SYSCFG_H

#include "layout/configs.h"

int cscfg_load_config_sets(struct cscfg_config_desc **configs, struct cscfg_feature_desc **features,
			   struct cscfg_load_owner_info *owner);
int cscfg_unload_config_sets(struct cscfg_load_owner_info *owner);
int cscfg_register_csdev(struct coresight_device *csdev, u32 match_flags,
			 struct cscfg_csdev_feat_ops *ops);
void cscfg_unregister_csdev(struct coresight_device *csdev);
void cscfg_csdev_reset_feats(struct coresight_device *csdev);
int cscfg_csdev_enable_active_config(struct coresight_device *csdev, unsigned long hash,
				     int preset);
void cscfg_csdev_disable_active_config(struct coresight_device *csdev);
void cscfg_config_sysfs_get_active_cfg(unsigned long *hash, int *preset);

#endif
