/* SPDX-License-Identifier: GPL-2.0 */
/* The device through which the guest questions and steers the model. */
#ifndef MODEL_CONTROL_H
#define MODEL_CONTROL_H

/* The guest writes a command and a newline, then reads the reply up to a NUL. */
void control_write(char c);
char control_read(void);

#endif
