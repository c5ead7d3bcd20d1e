/* SPDX-License-Identifier: GPL-2.0 */
/* Questions and orders for the model, from inside the guest. */
#ifndef VBOARD_GUEST_ASK_H
#define VBOARD_GUEST_ASK_H

#define VBOARD_ERROR "error: "

/*
 * @command is as in "stat 0". The reply lasts until the next call, and begins with
 * VBOARD_ERROR if the model refused. Exits if there is no model to be reached.
 */
const char *vboard_ask(const char *command);

#endif
