/* SPDX-License-Identifier: GPL-2.0 */
/* The tables of a PTM's or an ETMv3's files. Each ends with an empty row. */
#ifndef ETM3_SYSFS_FILES_H
#define ETM3_SYSFS_FILES_H

#include "../../sysfs/file.h"

extern struct etmx_file etm3_address_files[];
extern struct etmx_file etm3_count_files[];
extern struct etmx_file etm3_mgmt_files[];
extern struct etmx_file etm3_mode_files[];
extern struct etmx_file etm3_resource_files[];

#endif
