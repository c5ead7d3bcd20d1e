/* SPDX-License-Identifier: GPL-2.0 */
/* Global, so that the compiler keeps each of them whole and under its own name. */
#ifndef WORKLOAD_H
#define WORKLOAD_H

void burst(void);
void filler(void);
void wanted(void);
void unwanted(void);
void step_a(void);
void step_b(void);
void step_c(void);
void step_d(void);
void step_e(void);
void step_f(void);
void step_g(void);
void step_h(void);
int fib(int n);
void ping(int n);
void pong(int n);

/* In returns.S: calls wanted() or unwanted(), and leaves by one of three returns. */
void target(long is_wanted, long exit);

#endif
