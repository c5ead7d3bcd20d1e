// SPDX-License-Identifier: GPL-2.0
/* save and restore, within one boot. host/board_test.c covers a reboot. */
#include "lib/board-test.h"

#define SLEEP_HOOK "/lib/systemd/system-sleep/etmctl"

/* Four of the seven calls that the trigger waits for. */
static void begin_half_way(void)
{
	sh("etmctl set --user --function target@workload --nth 7");
	begin_trace(0);
	run_on(0, "calls 4 0");
}

static void finish(struct __test_metadata *_metadata)
{
	run_on(0, "calls 5 3");
	EXPECT_STREQ("\n  target\n    wanted", strchrnul(end_trace(), '\n'));
}

CASE(a_trigger_goes_on_after_a_module_reload)
{
	const char *before;

	begin_half_way();
	before = get_file(0, "image");
	sh("etmctl save state");
	load_driver(OURS);
	sh("etmctl restore state");
	EXPECT_STREQ(before, get_file(0, "image"));
	EXPECT_STREQ("0", get_file(0, "pending"));
	EXPECT_STREQ("0", get_file(1, "enable_source"));
	finish(_metadata);

	/* The progress was for that run only. */
	EXPECT_EQ(1, count_lines(trace(0, "calls 9 7"), "wanted"));
}

CASE(the_sleep_hook_carries_a_trigger_across_a_sleep_that_wipes_the_sink)
{
	NEEDS_MODEL();
	begin_half_way();
	sh(SLEEP_HOOK " pre suspend");
	suspend("deep");
	sh(SLEEP_HOOK " post suspend");
	finish(_metadata);
	EXPECT_REFUSAL(1, "--nth 7'; loosen that", "etmctl decode /var/lib/etmctl/before-sleep");
}

CASE(without_the_hook_that_sleep_ends_the_trace)
{
	NEEDS_MODEL();
	/* The funnel's and the sink's drivers warn when they find their claim gone. */
	self->baseline.excused = true;
	begin_half_way();
	suspend("deep");
	run_on(0, "calls 5 3");
	EXPECT_EQ(
		0,
		count_lines(
			run("etmctl stop -o capture --image workload; etmctl decode --format calls capture")
				.out,
			"wanted"));
	EXPECT_HAS(sh("cat capture/etmctl.ini"), "was reset during the run");
}

CASE(the_boot_unit_restores_its_file)
{
	NEEDS_MODEL();
	begin_half_way();
	sh("mkdir -p /etc/etmctl; etmctl stop --discard --save /etc/etmctl/boot.state; etmctl reset");
	sh("$(sed -n 's/^ExecStart=//p' /usr/lib/systemd/system/etmctl-restore.service); rm -r /etc/etmctl");
	finish(_metadata);
}

CASE(seeded_images_come_back_whole)
{
	struct strings files = find_files(DEVICES "/etm0/regs/*");
	unsigned int seed = 1;

	for (int round = 0; round < 12; round++) {
		const char *before[2];

		for (int cpu = 0; cpu < 2; cpu++) {
			list_for_each(file, &files)
				for (int i = 0; i < 4; i++)
					set_file(cpu, format("regs/%s", basename(*file)),
						 format("%llx",
							(u64)seeded(&seed, 1 << 24)
									<< seeded(&seed, 40) >>
								seeded(&seed, 32)));
			before[cpu] = get_file(cpu, "image");
		}
		sh("etmctl save state; etmctl reset");
		EXPECT_STRNE(before[0], get_file(0, "image"));
		sh("etmctl restore state");
		EXPECT_STREQ(before[0], get_file(0, "image"));
		EXPECT_STREQ(before[1], get_file(1, "image"));
	}
}

CASE(an_edited_state_restores_like_a_clean_one)
{
	const char *saved;

	begin_half_way();
	saved = sh("etmctl stop --discard --save state; etmctl reset; cat state");
	sh("awk '{ sub(/cpu /, \"cpu\"); sub(/= user/, \"= User\"); print /@/ ? $0 : toupper($0) }' state > edited");
	sh("etmctl restore edited; etmctl save again");
	EXPECT_STREQ(saved, sh("cat again"));
	finish(_metadata);
}

CASE(sinks_are_restored)
{
	const char *look = "cd " DEVICES "; cat tmc_etr0/buffer_size tmc_et[fr]0/enable_sink";

	NEEDS_DEVICE("tmc_etr0");
	sh("cd " DEVICES "; echo 0x20000 > tmc_etr0/buffer_size; echo 1 > tmc_etf0/enable_sink");
	sh("etmctl save state; etmctl start; etmctl stop --discard");
	sh("echo 0x40000 > " DEVICES "/tmc_etr0/buffer_size; etmctl restore state");
	EXPECT_STREQ("0x20000\n1\n0", sh("%s", look));
}

CASE(different_hardware_is_refused_with_the_difference)
{
	const char *before;

	NEEDS_MODEL();
	sh("etmctl set --user; etmctl save state");
	become(1, "a57");
	before = all_files(0);
	EXPECT_REFUSAL(
		1,
		"CPU 1: the state is from different hardware: TRCIDR1 was 0x4100f403 there, and is 0x4100f400 here",
		"etmctl restore state");
	EXPECT_STREQ(before, all_files(0));
	become(1, "a53");
	EXPECT_REFUSAL(1, "it has CPU 9",
		       "sed 's/cpu 1/cpu 9/' state > other; etmctl restore other");
}

CASE(what_only_held_for_an_earlier_boot_is_refused)
{
	const char *restore =
		"etmctl save state; sed -i 's/^boot_id.*/boot_id = old/' state; etmctl restore state";

	sh("etmctl set --tid 1");
	EXPECT_REFUSAL(1, "a thread or virtual machine of an earlier boot", "%s", restore);
	sh("etmctl set --start 0xffff800080010000");
	EXPECT_REFUSAL(1, "is a kernel address of an earlier boot", "%s", restore);
	set_files(0, "addr_start=ffff800080020000");
	EXPECT_REFUSAL(1, "kernel addresses of an earlier boot, and not their names", "%s",
		       restore);
}

CASE(a_failed_save_leaves_the_old_file)
{
	NEEDS_MODEL();
	sh("mkdir small; unshare -m sh -ec 'mount -t tmpfs -o size=4k none small; etmctl save small/state; cp small/state old; etmctl set --user; ! etmctl save small/state 2> why; cmp old small/state; ls small > left'");
	EXPECT_HAS(sh("cat why"), "No space left");
	EXPECT_STREQ("state", sh("cat left"));
}

CASE(the_version_1_sample_restores)
{
	NEEDS_MODEL();
	sh("etmctl restore data/v1.state");
	EXPECT_STREQ("1", get_file(0, "enable_source"));
	finish(_metadata);
}

CASE(a_state_file_as_windows_would_save_it)
{
	sh("etmctl set --user --cycles=99; etmctl save state; etmctl reset");
	sh("{ printf '\\357\\273\\277'; sed 's/^trc[a-z]*/ &/; s/trcccctlr/TRCCCCTLR/; s/$/\\r/' state; } > dos; etmctl restore dos");
	EXPECT_EQ(99, get_number(0, "cyc_threshold"));
}

TEST_HARNESS_MAIN
