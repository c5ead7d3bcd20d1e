/* SPDX-License-Identifier: GPL-2.0 */
/* More timestamps than a unit gives by itself, which is one for each exception and sync point. */
#ifndef CONFIG_TIMESTAMPS_H
#define CONFIG_TIMESTAMPS_H

#include "arch/image.h"

/* Uses what @image has left over. If that is too little, it stays as it is. */
void request_timestamps(const struct etmx_caps *caps, struct etmx_image *image);

#endif
