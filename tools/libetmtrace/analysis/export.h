/* SPDX-License-Identifier: GPL-2.0 */
/* Saving a capture that was read from a perf.data. */
#ifndef ANALYSIS_EXPORT_H
#define ANALYSIS_EXPORT_H

#include "capture/capture.h"

/*
 * Writes it to @dir with the programs that ran, or else writes nothing. The capture then
 * only names the others. *@losses is what decoding it will report.
 */
int capture_export(struct capture *capture, const char *dir, struct strings *losses);

#endif
