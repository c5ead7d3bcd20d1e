/* SPDX-License-Identifier: GPL-2.0 */
/* What each plugin exports. */
#ifndef PLUGIN_H
#define PLUGIN_H

int enter(int n);

#endif
