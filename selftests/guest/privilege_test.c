// SPDX-License-Identifier: GPL-2.0
/* What a user other than root can do with our files. */
#include "lib/board-test.h"

#define KERNEL_ADDRESS "ffff8000dead"
#define OUR_FILES                                                                      \
	"$(find " PMU "/cpu0/ /sys/kernel/coresight-etmx /sys/module/coresight_etmx/ " \
	"/sys/bus/*/drivers/" OURS                                                     \
	" /sys/kernel/config/cs-syscfg/configurations/etmctl -type f 2>/dev/null)"

#define LIST_WRITABLE \
	"for file in " OUR_FILES "; do true 2> /dev/null >> $file && echo $file || :; done"

static const char *read_by_nobody(void)
{
	return as_nobody("cat " OUR_FILES " 2>&1 | tr -d '\\0'").out;
}

CASE(the_unprivileged_can_change_nothing)
{
	const char *files, *last_error;

	sh("etmctl set --user --function target@workload --nth 3; etmctl start -C 0");
	files = all_files(0);
	EXPECT_EQ(EINVAL, set_file(0, "mode", "junk"));
	last_error = get_file(0, "last_error");

	EXPECT_HAS(sh(LIST_WRITABLE), "/freeze_on");
	EXPECT_STREQ("", as_nobody(LIST_WRITABLE).out);
	read_by_nobody();
	EXPECT_NE(0, as_nobody("etmctl stop --discard").status);
	EXPECT_STREQ(last_error, get_file(0, "last_error"));
	EXPECT_STREQ(files, all_files(0));
}

CASE(the_unprivileged_can_read_no_kernel_address)
{
	const char *probe = format("%llx", kernel_symbol("ksys_sync"));

	set_files(0, "addr_range=" KERNEL_ADDRESS "0000 " KERNEL_ADDRESS "beec");
	set_files(0, "addr_idx=2; addr_start=" KERNEL_ADDRESS "f00c");
	sh("etmctl start -C 0; echo kernel 0 %s > " FREEZE_ON "; sync", probe);
	EXPECT_EQ(EINVAL, set_file(0, "addr_start", KERNEL_ADDRESS "f00cz"));
	EXPECT_HAS(sh("cat " FROZEN), probe);

	for (int n = 0; n <= 2; n += 2) {
		const char *seen;

		set_files(0, "addr_idx=%d", n);
		seen = format("%s%s", read_by_nobody(),
			      as_nobody("etmctl list; etmctl status").out);
		EXPECT_LACKS(seen, "ffff8000");
		EXPECT_LACKS(seen, "dead");
		EXPECT_LACKS(seen, probe + strlen("ffff"));
		EXPECT_HAS(seen, "0x8000000");
		EXPECT_HAS(seen, "Permission denied");
	}
	sh("echo none > " FREEZE_ON);
}

CASE(the_unprivileged_can_read_no_registers_or_stack)
{
	sh("echo none > " FREEZE_ON "; echo crash 0 > " FREEZE_ON "; ! ./faults segv");
	EXPECT_HAS(sh("cat " FROZEN "_details"), "sp=0x");
	EXPECT_STRNE("", sh("od " FROZEN "_stack | tail -n +2"));
	EXPECT_HAS(as_nobody("cat " FROZEN "_details").err, "Permission denied");
	EXPECT_HAS(as_nobody("cat " FROZEN "_stack").err, "Permission denied");
	sh("echo none > " FREEZE_ON);
}

CASE(captures_and_saved_state_are_private_whatever_the_umask)
{
	sh("umask 0; mkdir mine; etmctl record --range ksys_write -o capture -- echo hello\n"
	   "etmctl set --range ksys_write; etmctl start -C 0; taskset 1 echo hello; etmctl stop -o mine --save state");
	EXPECT_HAS(sh("ls capture mine"), "symbols.txt");
	EXPECT_STREQ(
		"",
		sh("find capture mine/* state /run/etmctl -maxdepth 0 -perm /077; find capture -perm /077"));
}

TEST_HARNESS_MAIN
