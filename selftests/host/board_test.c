// SPDX-License-Identifier: GPL-2.0
/* The virtual board from outside: `run` itself, other people's software on it, and reboots. */
#include "lib/host-test.h"

#define RUN	 "$TOP/tools/vboard/run --timeout 800 "
#define IN_GUEST "/usr/libexec/etmctl"
/* Mainline would lose its trace at a power-down. */
#define STAY_AWAKE "echo 1 | tee /sys/devices/system/cpu/cpu*/cpuidle/state1/disable > /dev/null\n"

/* On a loaded host the alarm may ring too early; wakeup_count then makes the suspend fail. */
#define SUSPEND                                                                 \
	"cd /sys/power; until cat wakeup_count > wakeup_count; echo 0 > " ALARM \
	"; echo +3 > " ALARM "; echo mem > state; do :; done"
#define ALARM "/sys/class/rtc/rtc0/wakealarm"

/* Boots with the scratch folder as the working directory. */
static const char *boot(const char *options, const char *script)
{
	write_file("script", script);
	return sh(RUN "--fast %s --share . -- sh -ec 'cd /mnt; . ./script'", options);
}

/* The address of each instruction that ./bare runs under qemu-user. */
static void log_with_qemu_user(void)
{
	sh("qemu-aarch64 -singlestep -d exec,nochain -D log $WORKLOADS/bare; sed -E 's,^[^/]*/0*([^/]*)/.*,\\1,' log > expected; test $(wc -l < expected) -gt 50000");
}

/* Leaves what perf decodes in a file named after the sink. */
static const char *perf_flow_on(int cpu, const char *sink)
{
	return format(
		"taskset -c %2$d perf record -q -e cs_etm/@%1$s/u --per-thread -o /tmp/%1$s -- " IN_GUEST
		"/bare\n"
		"perf script -i /tmp/%1$s --itrace=i1i -F ip | tr -d ' ' > %1$s\n",
		sink, cpu);
}

static const char *perf_flow(const char *sink)
{
	return perf_flow_on(0, sink);
}

CASE(run_gives_the_commands_output_and_status_alone)
{
	struct result result = run(
		RUN
		"--fast --cpus 1 --driver none --share . -- sh -c 'echo \"$1\"; nproc; echo oops >&2; " SUSPEND
		"; echo kept > /mnt/file; sleep 1000 & exit 7' sh \"it's  \\$HOME\"");

	EXPECT_EQ(7, result.status);
	EXPECT_STREQ("it's  $HOME\n1", result.out);
	EXPECT_HAS(result.err, "oops");
	EXPECT_STREQ("kept", sh("cat file"));
}

CASE(board_a53_has_kpti_unless_it_is_to_be_fast)
{
	const char *count = "sh -c 'dmesg | grep -c \"detected: Kernel page table isolation\"'";

	EXPECT_STREQ("1", run(RUN "--cpus 1 --driver none -- %s", count).out);
	EXPECT_STREQ("0", run(RUN "--cpus 1 --driver none --fast -- %s", count).out);
}

CASE(code_that_is_patched_while_another_cpu_runs_it_takes_effect)
{
	EXPECT_STREQ("0 stale", boot("--driver none", IN_GUEST "/patching"));
}

CASE(a_panic_a_hang_and_bad_usage_are_failures)
{
	EXPECT_REFUSAL(125, "Kernel panic",
		       RUN "--fast --driver none -- sh -c 'echo c > /proc/sysrq-trigger'");
	EXPECT_REFUSAL(125, "timed out after 2 s", RUN "--timeout 2 -- sleep 1000");
	EXPECT_REFUSAL(2, "--cpus takes 1 to 8", RUN "--cpus 9 -- true");
	EXPECT_REFUSAL(2, "no board 'pi'", RUN "--board pi -- true");
	EXPECT_REFUSAL(2, "no overlay file 'typo'", RUN "--overlay typo -- true");
	write_file("overlay", "/dts-v1/; /plugin/; &no_such_label { status = \"okay\"; };");
	EXPECT_REFUSAL(125, "cannot apply overlay", RUN "--overlay overlay -- true");
}

CASE(an_interrupted_step_is_done_again_and_a_finished_one_is_not)
{
	write_file("steps",
		   ". $TOP/tools/vboard/lib/all.sh\n"
		   "build() { echo ran >> $OLDPWD/log; touch $1/half; $ENDING; touch $1/whole; }\n"
		   "cd .; ls $(cached thing $KEY building build)");
	setenv("VBOARD_CACHE", format("%s/cache", self->scratch), true);
	EXPECT_REFUSAL(0, "failed", "KEY=1 ENDING=false bash steps");
	EXPECT_STREQ("half\nwhole", sh("KEY=1 ENDING=true bash steps"));
	sh("KEY=1 ENDING=false bash steps; KEY=2 ENDING=true bash steps");
	EXPECT_EQ(3, count_lines(sh("cat log"), "ran"));
}

/*
 * At probe, mainline writes the OS lock before it has opened the software lock. So it then reads
 * the ID registers with the OS lock still set.
 */
static const char *mainlines_probe(const char *violations)
{
	const char *absent = "";

	/* Its driver writes TRCSSPCICR0 whether or not the unit has one. */
	if (board_kernel_is("5.10"))
		absent = format("absent=%llu last=0x2c0\n", number_after(violations, "absent="));
	return format("%slocked=1 last=0x300\nos-locked=%llu last=0x180", absent,
		      number_after(violations, "os-locked="));
}

CASE(mainline_and_perf_agree_with_qemu_user_through_the_etf_and_etr)
{
	const char *violations = boot("--driver mainline",
				      format(STAY_AWAKE "%s%svboard-violations 0",
					     perf_flow("tmc_etf0"), perf_flow("tmc_etr0")));

	log_with_qemu_user();
	EXPECT_EQ(0, run("cmp expected tmc_etf0").status);
	EXPECT_EQ(0, run("cmp expected tmc_etr0").status);
	EXPECT_STREQ(mainlines_probe(violations), violations);
}

CASE(mainline_and_perf_agree_with_qemu_user_through_the_etb)
{
	boot("--board etb --driver mainline", format(STAY_AWAKE "%s", perf_flow("etb0")));
	log_with_qemu_user();
	EXPECT_EQ(0, run("cmp expected etb0").status);
}

CASE(mainline_and_perf_agree_with_qemu_user_on_an_ete_at_el2)
{
	const char *small_buffer =
		"taskset 1 perf record -q -e cs_etm/contextid/k -m,2 --per-thread -o /tmp/small -- " IN_GUEST
		"/bare\n"
		"perf report -D -i /tmp/small | grep -m2 -E 'AUXTRACE size|VMID=' > context\n"
		"grep arm_trbe /proc/interrupts | cut -d: -f2 > interrupts\n"
		"grep -w kvm_tracing_set_el1_configuration /proc/kallsyms | cat > tells-kvm\n";
	const char *violations, *context, *expected = "";

	SKIP_UNLESS(!board_kernel_is("5.10"), "5.10 has no driver for an ETE");
	violations = boot("--board ete-etr --driver mainline",
			  format("%s%s%svboard-violations 0", perf_flow("trbe0"),
				 perf_flow("tmc_etr0"), small_buffer));
	context = sh("cat context");
	log_with_qemu_user();
	EXPECT_EQ(0, run("cmp expected trbe0").status);
	EXPECT_EQ(0, run("cmp expected tmc_etr0").status);
	EXPECT_HAS(context, format("EL2, NS; VMID=0x%04lx;", (long)number_after(context, "tid: ")));
	EXPECT_LT(0, strtol(sh("cat interrupts"), NULL, 10));

	/* When it prohibits trace, a driver that tells KVM leaves CX set, which EL1 does not have. */
	if (*sh("cat tells-kvm"))
		expected = format("reserved=%llu last=TRFCR_EL1",
				  number_after(violations, "reserved="));
	EXPECT_STREQ(expected, violations);
}

CASE(perf_agrees_with_qemu_user_on_a_trbe_whose_errata_the_kernel_works_around)
{
	const char *errata;

	SKIP_UNLESS(!board_kernel_is("5.10"), "5.10 has no driver for a TRBE");
	errata = boot("--board ete-n2", format("%svboard-violations 0 > violations\n"
					       "dmesg | grep -oE 'ARM erratum.*'",
					       perf_flow("trbe0")));
	log_with_qemu_user();
	EXPECT_EQ(0, run("cmp expected trbe0").status);
	EXPECT_STREQ("", sh("cat violations"));
	/* Trace overwritten in fill mode, and a write beyond the buffer. */
	EXPECT_HAS(errata, "2139208");
	EXPECT_HAS(errata, "2253138");
}

CASE(mainline_and_perf_agree_with_qemu_user_by_system_registers_and_without_power_control)
{
	const char *violations;

	SKIP_UNLESS(!board_kernel_is("5.10"), "5.10's driver cannot use system registers");
	violations = boot("--board quirks --driver mainline",
			  format(STAY_AWAKE "%s%svboard-violations 0; vboard-violations 1",
				 perf_flow_on(0, "tmc_etf0"), perf_flow_on(1, "tmc_etr0")));
	log_with_qemu_user();
	EXPECT_EQ(0, run("cmp expected tmc_etf0").status);
	EXPECT_EQ(0, run("cmp expected tmc_etr0").status);
	/* Only CPU 1's unit has a software lock to trip over. */
	EXPECT_STREQ(mainlines_probe(violations), violations);
}

CASE(our_captures_agree_with_qemu_user_and_open_in_trc_pkt_lister)
{
	static const char *const packets[] = {
		"I_ATOM_F1",	  "I_ATOM_F2",		 "I_ATOM_F3",
		"I_ATOM_F4",	  "I_ATOM_F5",		 "I_ATOM_F6",
		"I_ADDR_MATCH",	  "I_ADDR_S_IS0",	 "I_ADDR_L_32IS0",
		"I_ADDR_L_64IS0", "I_ADDR_CTXT_L_64IS0", "I_CTXT",
		"I_EXCEPT",	  "I_EXCEPT_RTN",	 "I_ASYNC",
		"I_TRACE_INFO",	  "I_TRACE_ON",		 "I_TIMESTAMP",
		"I_CCNT_F1",	  "I_CCNT_F2",		 "I_CCNT_F3",
	};
	struct strings captures = split("plain stack broadcast all", " ");
	const char *kinds;

	boot("--cpus 8",
	     format("record() { name=$1; shift; etmctl record -o $name \"$@\" -- " IN_GUEST
		    "/bare; }\n"
		    "etmctl record --user -o far -- " IN_GUEST "/workload-pie fib 1\n"
		    "record plain -C 7 --user; record stack -C 4 --user --return-stack --sync 256\n"
		    "record broadcast -C 5 --user --branch-broadcast; record all -C 6 --timestamps --cycles=4\n%s",
		    perf_flow("tmc_etr0")));
	log_with_qemu_user();
	EXPECT_EQ(0, run("cmp expected tmc_etr0").status);
	list_for_each(name, &captures) {
		EXPECT_EQ(
			0,
			run("etmctl decode --format ranges %s | perl -nale 'next if length $F[0] > 8; for ($a = hex $F[0]; $a < hex $F[1]; $a += 4) { printf \"%%x\\n\", $a }' | cmp - expected",
			    *name)
				.status)
		TH_LOG("%s", *name);
	}

	sh("for name in plain all far; do trc_pkt_lister -ss_dir $name -decode -logfilename $name.txt > /dev/null; done");
	kinds = sh("cat *.txt | grep -oE '\\b(I|OCSD_GEN_TRC_ELEM)_[A-Z0-9_]+' | sort -u");
	for (size_t i = 0; i < ARRAY_SIZE(packets); i++) {
		EXPECT_EQ(1, count_lines(kinds, packets[i]))
		TH_LOG("%s", packets[i]);
	}
	EXPECT_HAS(kinds, "OCSD_GEN_TRC_ELEM_INSTR_RANGE");
	EXPECT_LACKS(kinds, "BAD");
	/* The lister also sees other processes, such as etmctl, whose code is not captured. */
	EXPECT_STREQ("", run("for name in plain all far; do etmctl decode $name; done").err);
}

CASE(a_kernel_trigger_goes_on_after_a_reboot_moves_the_kernel)
{
	/* It goes first, because it takes half a minute while a unit watches. */
	const char *where = "grep -m1 ' ksys_sync$' /proc/kallsyms\n";
	const char *first = boot(
		"",
		format("%setmctl set -C 0 --kernel --function ksys_sync --nth 3; etmctl start -C 0\n"
		       "taskset 1 sync; etmctl save state",
		       where));
	const char *second =
		boot("", format("%setmctl restore state; taskset 1 sync; etmctl status > status\n"
				"taskset 1 sync; taskset 1 sync; etmctl stop -o capture",
				where));

	EXPECT_STRNE(first, second);
	EXPECT_HAS(sh("cat status"), "counter 1 is at 0");
	EXPECT_EQ(1, count_lines(sh("etmctl decode --format calls capture"), "ksys_sync"));
}

/* Boots, runs @before, and goes on by kexec into a boot without a driver, which runs @after. */
static const char *across_kexec(const char *before, const char *after)
{
	sh("mkdir -p next/vboard; echo none > next/vboard/driver");
	write_file("next/vboard/command", after);
	sh("bash -c '. $TOP/tools/vboard/lib/all.sh; cp $(kernel_dir)/Image .\n"
	   "pack next | cat $(userland_dir)/root.cpio $(guest_dir)/guest.cpio - > initrd'");
	return boot("", format(IN_GUEST "/kexec Image initrd\n"
					"vboard-set 0 keep-power 1\n%s\n" IN_GUEST "/kexec",
			       before));
}

#define UNIT_STATE "vboard-regs 0 | head -n 3\n"
#define RELEASED   "TRCPRGCTLR=0x0\nTRCPDCR=0x0\nTRCCLAIMCLR=0x0"

CASE(kexec_in_a_sysfs_run_leaves_the_whole_path_free_for_the_next_kernel)
{
	EXPECT_STREQ(RELEASED "\n1973",
		     across_kexec("etmctl set --user; etmctl start", UNIT_STATE
				  "/sbin/modprobe coresight-etmx\n"
				  "etmctl record -C 0 --user -o capture -- " IN_GUEST
				  "/workload fib 15 > /dev/null\n"
				  "etmctl decode --format calls capture | grep -c ' fib$'"));
}

CASE(kexec_in_a_perf_run_stops_the_unit)
{
	EXPECT_STREQ(
		RELEASED,
		across_kexec(
			"perf record -q -e cs_etm//u -C 0 -o /tmp/data &\n"
			"until taskset 1 vboard-regs 0 | grep -q TRCPRGCTLR=0x1; do sleep 0.1; done",
			UNIT_STATE));
}

CASE(the_demo_shows_both_cores_calls_and_power_downs_a_slow_request_and_a_crash)
{
	const char *output = sh("make -s -C $TOP demo");

	EXPECT_EQ(1, count_lines(output, "300 CPU 0 fib"));
	EXPECT_EQ(1, count_lines(output, "300 CPU 1 fib"));
	EXPECT_LT(0, number_after(strstr(output, "CPU 1 (trace ID") ?: "", "calls, "));
	EXPECT_HAS(output, "handle:912 had not returned");
	EXPECT_HAS(output, "mostly in wait_for_disk");
	EXPECT_HAS(output, "read_value at crash.c:");
	EXPECT_HAS(sh("cat $TOP/build/demo/timeline.json"), "\"name\":\"answer_query\"");
}

TEST_HARNESS_MAIN
