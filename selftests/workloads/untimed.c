// SPDX-License-Identifier: GPL-2.0
/* untimed: has functions that --slower-than must refuse, and calls none of them. */

#define FUNCTION(name, body) \
	asm(".text; .type " #name ", %function; " #name ": " body "; .size " #name ", . - " #name)

FUNCTION(loops, "subs x0, x0, #1; b.ne loops; ret");
FUNCTION(authenticates, "hint #25; .inst 0xd65f0bff");
FUNCTION(only_returns, "ret");

int main(void)
{
	return 0;
}
