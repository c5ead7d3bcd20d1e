# SPDX-License-Identifier: GPL-2.0
# From 6.1. There is no branch broadcast, and a configuration cannot be unloaded.
/ETM_OPT_BRANCH_BROADCAST/d
/cscfg_unload_config_sets/d
