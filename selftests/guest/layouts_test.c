// SPDX-License-Identifier: GPL-2.0
/* The check of the core's private structures, shown another kernel's BTF by a mount. */
#include <linux/btf.h>
#include <sys/mount.h>

#include "lib/board-test.h"

#define BTF_DIR	 "/sys/kernel/btf"
#define CORE_BTF BTF_DIR "/coresight"
#define LAYOUTS	 "/sys/kernel/coresight-etmx/layouts"
#define FILTERED \
	"perf record -q -N -B --no-bpf-event -o data --per-thread -e cs_etm//u --filter 'filter fib @ workload' -- ./workload fib 5"

#define NEEDS_BTF() SKIP_UNLESS(!access(CORE_BTF, R_OK), "this kernel has no BTF")

static struct btf_header *read_btf(const char *path, size_t most)
{
	FILE *file __close_file = fopen(path, "re");
	void *data = alloc(most);

	if (!file || !fread(data, 1, most, file))
		fail_case("cannot read %s: %m", path);
	return data;
}

/* Finds the type by the offset of its name, and so needs to know no other kind of record. */
static void load_with_moved_member(const char *type, unsigned int member)
{
	struct btf_header *core = read_btf(CORE_BTF, BIT(20));
	char *names = (char *)core + core->hdr_len + core->str_off;
	u32 name = read_btf(BTF_DIR "/vmlinux", sizeof(*core))->str_len;
	u32 *word = (u32 *)((char *)core + core->hdr_len + core->type_off);
	FILE *file = fopen("btf", "we");

	for (char *at = names; !same(at, type); at += strlen(at) + 1)
		name += strlen(at) + 1;
	while (word[0] != name || BTF_INFO_KIND(word[1]) != BTF_KIND_STRUCT)
		word++;
	((struct btf_member *)((struct btf_type *)word + 1))[member].offset += 64;
	fwrite(core, 1, names + core->str_len - (char *)core, file);
	fclose(file);

	sh("mount -o bind btf " CORE_BTF);
	load_driver(OURS);
	umount(CORE_BTF);
}

static void load_without_btf(const char *driver)
{
	sh("mount -t tmpfs none " BTF_DIR);
	load_driver(driver);
	umount(BTF_DIR);
}

static bool perf_can_filter(void)
{
	sh("dmesg -c; " FILTERED);
	return !strstr(sh("dmesg -c"), "for perf: address filters are off");
}

CASE(the_mirrors_agree_with_this_kernel)
{
	const char *how = access(CORE_BTF, R_OK) ? "source" : "btf";

	EXPECT_STREQ(format("filters=%s\nconfigurations=%s", how,
			    has_configurations() ? how : "absent"),
		     sh("cat " LAYOUTS));
	EXPECT_TRUE(perf_can_filter());
	EXPECT_LACKS(sh("etmctl doctor"), "--filter");
}

CASE(a_moved_field_turns_off_only_the_feature_that_needs_it)
{
	NEEDS_BTF();
	load_with_moved_member("etm_filters", 1);
	EXPECT_STREQ("filters=different\nconfigurations=btf", sh("cat " LAYOUTS));
	EXPECT_HAS(sh("dmesg"), "etm_filters differs in its nr_filters");
	EXPECT_HAS(sh("etmctl doctor"), "perf's --filter is off: this kernel's CoreSight core");
	EXPECT_FALSE(perf_can_filter());

	load_with_moved_member("cscfg_config_desc", 7);
	EXPECT_STREQ("filters=btf\nconfigurations=different", sh("cat " LAYOUTS));
	EXPECT_HAS(sh("dmesg"), "cscfg_config_desc differs in its presets");
	EXPECT_HAS(sh("etmctl doctor"), "named configurations are off");
	EXPECT_NE(0, access(PMU "/events/etmctl", F_OK));
	EXPECT_TRUE(perf_can_filter());
	load_driver(OURS);
}

CASE(without_btf_it_still_records_and_the_user_may_vouch_for_the_rest)
{
	NEEDS_BTF();
	load_without_btf(OURS);
	EXPECT_STREQ("filters=unchecked\nconfigurations=unchecked", sh("cat " LAYOUTS));
	EXPECT_HAS(sh("etmctl doctor"), "trust_layouts=1");
	EXPECT_EQ(FIB_15_CALLS, count_lines(record("--user", "fib 15"), "fib"));
	if (has_device("trbe0"))
		EXPECT_REFUSAL(1, "need named configurations",
			       "etmctl record --user --range fib -o ranged -- ./workload fib 5");

	load_without_btf(OURS " trust_layouts=1");
	EXPECT_STREQ("filters=trusted\nconfigurations=trusted", sh("cat " LAYOUTS));
	EXPECT_TRUE(perf_can_filter());
	load_driver(OURS);
}

TEST_HARNESS_MAIN
