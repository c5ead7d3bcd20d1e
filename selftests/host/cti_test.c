// SPDX-License-Identifier: GPL-2.0
/* Stopping a sink in hardware, on a board whose device tree has its CTIs. */
#include "lib/host-test.h"

/* Much more runs after that, so a sink that ran on would end in other code. */
#define SET_HOST_NAME \
	"taskset 2 sh -c 'echo name > /proc/sys/kernel/hostname; ls -R /proc/sys > /dev/null'"

static struct result on_board(const char *driver, const char *script)
{
	write_file(
		"script",
		format("set -e; /sbin/modprobe coresight-cti; cd /mnt; D=/sys/bus/coresight/devices\n%s",
		       script));
	return run(
		"$TOP/tools/vboard/run --fast --driver %s --overlay $TOP/dts/vboard-cti.dtso --share . -- sh /mnt/script",
		driver);
}

CASE(mainlines_drivers_stop_the_models_etf_at_an_event)
{
	struct result result;

	SKIP_UNLESS(board_kernel_is("7.3"), "only 7.3 has stop_on_flush");
	result = on_board(
		"mainline",
		"exec 3> /dev/cpu_dma_latency; echo 0x00000000 >&3\n"
		"etmctl set --kernel --sync 256 --event proc_do_uts_string\n"
		"echo 3 4 > $D/cti_cpu1/channels/trigin_attach; echo 3 0 > $D/cti_sys0/channels/trigout_attach\n"
		"echo 1 > $D/tmc_etf0/stop_on_flush; etmctl start -C 1 --sink tmc_etf0\n"
		"cat $D/tmc_etf0/mgmt/ffsr; " SET_HOST_NAME
		"; cat $D/tmc_etf0/mgmt/ffsr; etmctl stop -o capture");
	EXPECT_STREQ("0x0\n0x2", result.out) TH_LOG("%s", result.err);
	EXPECT_HAS(sh("etmctl decode --format calls capture | tail -n 3"), "proc_do_uts_string");
}

CASE(a_place_in_the_kernel_stops_the_sink_with_no_probe)
{
	struct result result;
	const char *last;

	SKIP_UNLESS(board_kernel_is("7.3"), "only 7.3 has stop_on_flush");
	result = on_board(
		"etmx",
		"etmctl record --kernel --buffer-size 1M --stop-on proc_do_uts_string -o capture 2> log &\n"
		"until grep -qs Ctrl-C log; do kill -0 $!; sleep 0.1; done\n"
		"cat /sys/kernel/debug/kprobes/list /sys/kernel/coresight-etmx/freeze_on; sleep 1\n" SET_HOST_NAME
		"; wait $!; cat $D/tmc_etr0/stop_on_flush $D/cti*/channels/chan_inuse | xargs");
	EXPECT_STREQ("none\n0x0", result.out) TH_LOG("%s %s", result.err, sh("cat log"));
	EXPECT_LACKS(sh("cat log"), "missed");
	last = sh("etmctl decode --last 3 capture");
	EXPECT_HAS(last, "on CPU 1, reached proc_do_uts_string.");
	EXPECT_HAS(last, "innermost first:\n  proc_do_uts_string\n");
}

TEST_HARNESS_MAIN
