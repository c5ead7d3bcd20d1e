// SPDX-License-Identifier: GPL-2.0
/* Trace of a panic, recovered after the reboot and decoded away from the board. */
#include "lib/host-test.h"

#define LOAD_MODULE "/sbin/insmod /usr/libexec/etmctl/data/oops.ko; "
#define OOPS	    "taskset 2 cat /proc/etmctl-oops"

/* The board runs it at each boot. The shared folder stands in for its disk. */
static const char *panic_and_recover(const char *board, const char *before, const char *after)
{
	write_file("script",
		   format("mkdir -p /var/lib /mnt/disk; ln -s /mnt/disk /var/lib/etmctl; cd /mnt\n"
			  "if mkdir first-boot; then\n"
			  "	set -e; %s; exit 1\n"
			  "fi 2>>said\n"
			  "etmctl recover -o capture && { %s; } 2>&1",
			  before, after));
	return sh(
		"$TOP/tools/vboard/run %s --reboot --share . -- sh /mnt/script || { cat said >&2; false; }",
		board);
}

static void expect_oops(struct __test_metadata *_metadata)
{
	struct result last = run("etmctl decode --last 20 capture");

	EXPECT_HAS(last.out, "on CPU 1, caused an oops for address 0x48.");
	EXPECT_HAS(last.out, "innermost first:\n  oops_on_purpose\n");
	EXPECT_HAS(last.out, "Faulting instruction:");
	EXPECT_HAS(last.err, "the kernel's code is as it was at ");
}

CASE(an_etf_keeps_an_oops_in_a_module_that_was_loaded_later)
{
	const char *after = panic_and_recover(
		"--fast",
		"etmctl set --kernel; etmctl start --stop-on panic; " LOAD_MODULE
		"etmctl recover --prepare; " OOPS,
		"etmctl start --stop-on panic; etmctl start --stop-on panic --sink tmc_etr0; etmctl stop --discard; "
		"etmctl start --stop-on panic --sink tmc_etr0; ls disk/panic; etmctl recover -o again; true");

	expect_oops(_metadata);
	EXPECT_HAS(after, "tmc_etr0 would lose its trace in the reboot");
	EXPECT_HAS(after, "nothing was waiting for a panic");
}

CASE(an_etb_keeps_a_panic_with_no_oops)
{
	const char *last;

	panic_and_recover(
		"--board etb",
		"etmctl set --kernel; etmctl start --stop-on panic; taskset 2 sh -c 'echo c > /proc/sysrq-trigger'",
		"true");
	last = sh("etmctl decode --last 20 capture");
	EXPECT_HAS(last, "on CPU 1, made the kernel panic.");
	EXPECT_HAS(last, "  sysrq_handle_crash\n");
	EXPECT_LACKS(last, "Missed");
}

CASE(an_etr_keeps_an_oops_in_reserved_memory)
{
	SKIP_UNLESS(board_kernel_is("7.3"), "only 7.3 has such memory");
	panic_and_recover("--fast --overlay $TOP/dts/vboard-reserved.dtso",
			  LOAD_MODULE "etmctl set --kernel; etmctl start --stop-on panic; " OOPS,
			  "cat /dev/crash_tmc_etr0 > by-kernel");
	expect_oops(_metadata);
	sh("cmp by-kernel capture/tmc_etr0.bin");
}

TEST_HARNESS_MAIN
