/* SPDX-License-Identifier: GPL-2.0 */
/* Turns a list of what must agree into assertions, for a compiler that sees both sides. */
#ifndef ETMX_LAYOUT_IN_SOURCE_H
#define ETMX_LAYOUT_IN_SOURCE_H

#include <linux/build_bug.h>
#include <linux/stddef.h>

#define SAME_VALUE(theirs, ours) static_assert((long)(theirs) == (long)(ours))
#define PLACE(type, member) \
	(offsetof(struct type, member) << 16 | sizeof_field(struct type, member))

#define STRUCT(theirs, ours) SAME_VALUE(sizeof(struct theirs), sizeof(struct ours));
#define MEMBER(theirs, their_member, ours, our_member) \
	SAME_VALUE(PLACE(theirs, their_member), PLACE(ours, our_member));
#define VALUE(type, theirs, ours) SAME_VALUE(theirs, ours);

#endif
