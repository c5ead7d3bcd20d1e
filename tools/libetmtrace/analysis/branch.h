/* SPDX-License-Identifier: GPL-2.0 */
/* What the code itself says of a branch or a return address: whether it is to be believed. */
#ifndef ANALYSIS_BRANCH_H
#define ANALYSIS_BRANCH_H

#include "decode/event.h"

#define NR_RECENT_BRANCHES 32

/* One that was taken. */
struct taken_branch {
	u64 from;
	u64 to;
	enum ending ending;
};

/* A thread's latest, at one exception level. Number N is at N % NR_RECENT_BRANCHES. */
struct recent_branches {
	struct taken_branch at[NR_RECENT_BRANCHES];
	u64 count;
	/* Its target is not known yet. There is none if it falls through. */
	struct taken_branch pending;
};

/* Give it each of the thread's events at that level. */
void branches_follow(struct recent_branches *recent, const struct event *event);
void branches_forget(struct recent_branches *recent);
/*
 * The wild jump that led to a fault at @address; or NULL. @is_unfit says that
 * what is there could not be run at all.
 */
const struct taken_branch *find_wild_jump(const struct recent_branches *recent,
					  const struct space *space, u64 address, bool is_unfit);

bool has_code_at(const struct space *space, u64 address);
bool follows_call(const struct space *space, u64 address);
bool follows_system_call(const struct space *space, u64 address);
/* Whether it is the stub that a signal handler returns to. */
bool is_signal_return(const struct space *space, u64 address);
/* False if the call at @call cannot have led, even by tail calls, to the function at @address. */
bool call_may_lead_to(const struct space *space, u64 call, u64 address);

#endif
