/* SPDX-License-Identifier: GPL-2.0 */
/* Turns a list of what must agree into assertions, for a compiler that sees both sides. */
#ifndef ETMX_LAYOUT_IN_SOURCE_H
#define ETMX_LAYOUT_IN_SOURCE_H

#include <linux/build_bug.h>
#include <linux/stddef.h>

#define SAME_VALUE(theirs, ours) static_assert((long)(theirs) == (long)(ours))
#define PLACE(type, member) \
	(offsetof(struct type, member) << 16 | sizeof_field(struct type, member))

/* A list then goes inside an array, as it does for the check at load. */
#define AGREE(theirs, ours)  BUILD_BUG_ON_ZERO((long)(theirs) != (long)(ours))
#define STRUCT(theirs, ours) { AGREE(sizeof(struct theirs), sizeof(struct ours)) },
#define MEMBER(theirs, their_member, ours, our_member) \
	{ AGREE(PLACE(theirs, their_member), PLACE(ours, our_member)) },
#define VALUE(type, theirs, ours) { AGREE((enum type)(theirs), ours) },

#endif
