/* SPDX-License-Identifier: GPL-2.0 */
/* In assembly, because a compiler would choose the number of returns, and the tail call. */

#ifdef __thumb__
	.thumb
#endif
	.global	target, tail_caller

	.type	target, %function
#ifdef __arm__
	.syntax	unified
target:
	push	{r1, lr}
	cmp	r0, #0
	beq	1f
	bl	wanted
	b	2f
1:	bl	unwanted
2:	pop	{r1, lr}
	cmp	r1, #1
	bhi	4f
	beq	3f
	bx	lr
3:	bx	lr
4:	bx	lr
#else
target:
	stp	x1, x30, [sp, -16]!
	cbz	x0, 1f
	bl	wanted
	b	2f
1:	bl	unwanted
2:	ldp	x1, x30, [sp], 16
	cbnz	x1, 3f
	ret
3:	tbz	x1, 0, 4f
	ret
4:	ret
#endif
	.size	target, . - target

	.type	tail_caller, %function
tail_caller:
	nop
	b	wanted
	.size	tail_caller, . - tail_caller

	.section .note.GNU-stack, "", %progbits
