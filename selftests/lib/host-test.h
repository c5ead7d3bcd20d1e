/* SPDX-License-Identifier: GPL-2.0 */
/* The fixture for suites that run on the host: a scratch folder, and $TOP for the checkout. */
#ifndef SELFTESTS_HOST_TEST_H
#define SELFTESTS_HOST_TEST_H

#include "test.h"

FIXTURE(host)
{
	char scratch[64];
};

FIXTURE_SETUP(host)
{
	if (!getenv("TOP"))
		fail_case("run this through selftests/run-all");
	snprintf(self->scratch, sizeof(self->scratch), "%s", enter_scratch());
	setenv("XDG_CONFIG_HOME", self->scratch, true);
}

FIXTURE_TEARDOWN_PARENT(host)
{
	run("rm -rf %s", self->scratch);
}

#define CASE(name) TEST_F_TIMEOUT(host, name, CASE_TIMEOUT)

static inline bool board_kernel_is(const char *name)
{
	return same(getenv("VBOARD_KERNEL") ?: "", name);
}

/* The number of the line that has @text, in the checkout's file @path. */
static inline unsigned int line_in(const char *path, const char *text)
{
	setenv("WANTED", text, true);
	return number_after(sh("echo line $(grep -nF \"$WANTED\" $TOP/%s)", path), "line ");
}

/*
 * The cases share the captures in $RECORDED. If that is not set, the script @setup makes them,
 * once for all the suites that run-sanitized was given.
 */
static inline int run_with_captures(int argc, char **argv, const char *setup)
{
	if (!getenv("RECORDED")) {
		setenv("RECORDED", format("%s/%s", sh("echo ${RECORDINGS:?}"), setup), true);
		sh("test ! -e $RECORDED.done || exit 0\n"
		   "rm -rf $RECORDED; mkdir -p $RECORDED; cd $RECORDED\n"
		   "$TOP/selftests/%s $RECORDED; touch $RECORDED.done",
		   setup);
	}
	return test_harness_run(argc, argv);
}

/* Links them into the case's own folder. */
static inline void use_captures(void)
{
	sh("ln -s $RECORDED/* .");
}

#endif
