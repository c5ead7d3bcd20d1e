// SPDX-License-Identifier: GPL-2.0
/* throws: leaves a call as a C++ exception would, and then sleeps for 0.6 s outside it. */
#include <setjmp.h>
#include <unistd.h>

static jmp_buf catcher;

void __cxa_begin_catch(void)
{
	asm volatile("nop");
}

void refuse(int should_throw)
{
	if (should_throw)
		longjmp(catcher, 1);
}

int main(int argc, char **argv)
{
	if (setjmp(catcher))
		__cxa_begin_catch();
	else
		refuse(argc);
	return usleep(600000);
}
