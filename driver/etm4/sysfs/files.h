/* SPDX-License-Identifier: GPL-2.0 */
/* The tables of an ETMv4's or an ETE's files. Each ends with an empty row. */
#ifndef ETM4_SYSFS_FILES_H
#define ETM4_SYSFS_FILES_H

#include "../../sysfs/file.h"

extern struct etmx_file etm4_address_files[];
extern struct etmx_file etm4_context_files[];
extern struct etmx_file etm4_control_files[];
extern struct etmx_file etm4_count_files[];
extern struct etmx_file etm4_counter_files[];
extern struct etmx_file etm4_mgmt_files[];
extern struct etmx_file etm4_mode_files[];
extern struct etmx_file etm4_selector_files[];
extern struct etmx_file etm4_sequencer_files[];
extern struct etmx_file etm4_single_shot_files[];
extern struct etmx_file etm4_trcidr_files[];

#endif
