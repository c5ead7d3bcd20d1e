// SPDX-License-Identifier: GPL-2.0
/*
 * `make install`, the Debian packages and DKMS, from a clone of the latest commit.
 * Everything is installed into scratch folders, never on this machine.
 */
#include "lib/host-test.h"

#define MAKE   "make -s -C $BUILT/etmctl "
#define SAMPLE "$TOP/selftests/samples/capture-v1"

/* Once for all cases, on what looks like a machine with no cross tools and no QEMU. */
static void build_packages(void)
{
	if (!run("test -e $BUILT/done").status)
		return;
	sh("cd $BUILT; rm -rf etmctl bin; git clone -q $TOP etmctl\n"
	   "mkdir bin; ln -s /usr/bin/* bin; rm -f bin/qemu-*\n"
	   "[ $(uname -m) = aarch64 ] || rm -f bin/aarch64-*\n"
	   "cd etmctl; PATH=$BUILT/bin VBOARD_CACHE=$BUILT/cache DEB_CFLAGS_STRIP=-g DEB_BUILD_OPTIONS='noopt noautodbgsym' dpkg-buildpackage --no-sign\n"
	   "test ! -e $BUILT/cache; touch $BUILT/done");
}

static void expect_to_decode(struct __test_metadata *_metadata, const char *etmctl)
{
	EXPECT_HAS(sh("%s decode " SAMPLE, etmctl), " 53360 instructions");
	EXPECT_EQ(0, strcmp(sh("etmctl decode --format calls " SAMPLE),
			    sh("%s decode --format calls " SAMPLE, etmctl)));
}

/* Sets $KERNEL to the folder of one of the virtual board's kernels, and $RELEASE to its release. */
static void find_kernel(const char *name)
{
	setenv("KERNEL",
	       sh("bash -c '. $TOP/tools/vboard/lib/all.sh; select_kernel %s; kernel_dir'", name),
	       true);
	setenv("RELEASE", sh("ls $KERNEL/lib/modules"), true);
}

/* One device for each alias of mainline's driver, as the kernel would announce it to udev. */
static struct strings mainlines_devices(void)
{
	return split(
		sh("/sbin/modinfo -b root -k $RELEASE -F alias coresight-etm4x | sed -E 's/\\[(.)[^]]*\\]/\\1/g; s/\\?/0/g; s/\\*//g'"),
		"\n");
}

/* Were ./root to boot, udev would load @driver for each of them, and no other ETM driver. */
static void expect_at_boot(struct __test_metadata *_metadata, const char *driver)
{
	struct strings devices = mainlines_devices();

	EXPECT_LT(0, devices.count);
	list_for_each(device, &devices) {
		EXPECT_STREQ(
			driver,
			sh("/sbin/modprobe -d root -S $RELEASE -C root/lib/modprobe.d -b -D %s | grep -o 'coresight-etm[^.]*' | sort -u",
			   *device))
		TH_LOG("for %s", *device);
	}
}

CASE(make_install_from_a_clone_decodes_and_uninstall_leaves_nothing)
{
	const char *where = "DESTDIR=\"$PWD/my root\" PREFIX=/opt/arm";

	build_packages();
	sh(MAKE "install %s", where);
	expect_to_decode(_metadata, "'my root/opt/arm/bin/etmctl'");
	sh("cd 'my root'; test -x lib/systemd/system-sleep/etmctl; cd opt/arm\n"
	   "ls share/man/man1/etmctl.1 share/bash-completion/completions/etmctl lib/systemd/system/etmctl-restore.service");
	write_file("mark.c",
		   "#include <etmctl-mark.h>\nint main(void) { return etmctl_mark(\"m\", 1, 2); }");
	sh("cc -I'my root/opt/arm/include' mark.c; ./a.out");
	/* With no module of ours, mainline's must go on loading. */
	EXPECT_LACKS(sh("find 'my root'"), "modprobe.d");
	EXPECT_REFUSAL(2, "run 'make module' first", MAKE "install-module %s", where);

	sh(MAKE "install-dkms %s; touch 'my root/opt/arm/bin/other'", where);
	sh(MAKE "uninstall %s", where);
	EXPECT_STREQ("my root/opt/arm/bin/other", sh("find 'my root' ! -type d"));

	sh("HOME=$PWD " MAKE "install 'DESTDIR=~/stage' SYSLIBDIR=/usr/lib");
	sh("ls stage/usr/local/bin/etmctl stage/usr/lib/systemd/system-sleep/etmctl");
}

/* The manual's program, against the library under @root, whose pkg-config file is in @libdir. */
static void expect_to_count_calls(struct __test_metadata *_metadata, const char *root,
				  const char *libdir)
{
	const char *counts;

	sh("sed -n '/^    #include <etmtrace/,/^[^ ]/s/^    //p' $TOP/Documentation/library.rst > count.c\n"
	   "export PKG_CONFIG_SYSROOT_DIR=$PWD/%s PKG_CONFIG_LIBDIR=$(echo %s/%s/pkgconfig)\n"
	   "cc -std=c11 -D_XOPEN_SOURCE=700 -Wall -Wextra -Wpedantic -Werror count.c -o count $(pkg-config --cflags --libs etmtrace)",
	   root, root, libdir);
	setenv("LD_LIBRARY_PATH", sh("echo $PWD/%s/%s", root, libdir), true);
	counts = sh("./count " SAMPLE);
	EXPECT_EQ(1, count_lines(counts, "1279 recurse"))
	TH_LOG("%s", counts);
	EXPECT_REFUSAL(1, "nowhere is not a capture", "./count nowhere");
}

CASE(the_manuals_program_builds_against_the_installed_library)
{
	build_packages();
	sh(MAKE "install DESTDIR=$PWD/root PREFIX=/opt/arm");
	expect_to_count_calls(_metadata, "root", "opt/arm/lib");
	EXPECT_STREQ(
		"close error loss next open symbol",
		sh("echo $(nm -D --defined-only root/opt/arm/lib/libetmtrace.so | sed '/ A ETMTRACE_1$/d; s/.* T etmtrace_\\(.*\\)@@ETMTRACE_1$/\\1/')"));
}

CASE(the_manuals_program_builds_against_the_packaged_library)
{
	build_packages();
	sh("for package in $BUILT/libetmtrace*.deb; do dpkg-deb -x $package root; done");
	expect_to_count_calls(_metadata, "root", "usr/lib/*");
}

CASE(an_installed_module_takes_mainlines_place_until_it_is_uninstalled)
{
	build_packages();
	find_kernel("6.12");
	sh("mkdir -p root/lib; cp -r $KERNEL/lib/modules root/lib; /sbin/depmod -b root $RELEASE\n"
	   "cp -a $BUILT/etmctl .\n"
	   "cp $WORKLOADS/../../lib/modules/$RELEASE/updates/coresight-etmx.ko etmctl/build");
	expect_at_boot(_metadata, "coresight-etm4x");
	sh("make -C etmctl install DESTDIR=$PWD/root");
	expect_at_boot(_metadata, "coresight-etmx");
	sh("make -C etmctl clean uninstall DESTDIR=$PWD/root");
	expect_at_boot(_metadata, "coresight-etm4x");
}

CASE(the_packages_are_clean_under_lintian)
{
	build_packages();
	EXPECT_STREQ("", run("lintian $BUILT/*.changes || echo failed").out);
}

CASE(the_packaged_etmctl_decodes)
{
	build_packages();
	sh("dpkg-deb -x $BUILT/etmctl_*.deb root");
	expect_to_decode(_metadata, "root/usr/bin/etmctl");
	EXPECT_HAS(sh("dpkg-deb -f $BUILT/etmctl_*.deb Depends"),
		   sh("dpkg-query -Wf '${Depends}' libcapstone-dev | grep -o 'libcapstone[0-9]*'"));
}

static const char *dkms_for(const char *arch, const char *triplet, const char *machine)
{
	return format(
		"ARCH=%s CROSS_COMPILE=%s- MAKEFLAGS='CONFIG_DEBUG_INFO_BTF_MODULES= KCFLAGS=-g0' /usr/sbin/dkms --dkmstree $PWD/dkms --sourcetree $PWD/root/usr/src -a %s -m coresight-etmx -v $(dpkg-deb -f $BUILT/*-dkms_*.deb Version)",
		arch, triplet, machine);
}

/* Returns what modinfo says of the module. */
static const char *build_with(const char *dkms, const char *kernel)
{
	find_kernel(kernel);
	sh("%s build -k $RELEASE --kernelsourcedir $KERNEL/build || ! cat dkms/*/*/build/make.log >&2",
	   dkms);
	return sh("/sbin/modinfo dkms/*/*/$RELEASE/*/module/coresight-etmx.ko");
}

CASE(dkms_builds_the_packaged_source)
{
	const char *dkms = dkms_for("arm64", "aarch64-linux-gnu", "aarch64"), *module;

	build_packages();
	sh("mkdir dkms; dpkg-deb -x $BUILT/*-dkms_*.deb root; dpkg-deb -e $BUILT/*-dkms_*.deb");
	/* A conffile would outlive the package's removal, and leave the board with no driver. */
	sh("test ! -e DEBIAN/conffiles; grep ^blacklist root/lib/modprobe.d/coresight-etmx.conf");

	module = build_with(dkms, "6.12");
	EXPECT_HAS(module, format(" %s SMP ", getenv("RELEASE")));
	module = build_with(dkms_for("arm", "arm-linux-gnueabihf", "armv7l"), "armmp");
	EXPECT_HAS(module, format(" %s SMP ", getenv("RELEASE")));
	EXPECT_HAS(module, "PTM and ETMv3");

	/* 77 tells the package's scripts that a kernel is not for us, which is no failure. */
	sh("mkdir -p plain/include; echo CONFIG_ARM64=y > plain/.config");
	EXPECT_REFUSAL(77, "BUILD_EXCLUSIVE", "%s build -k 6.12.0 --kernelsourcedir $PWD/plain",
		       dkms);
}

int main(int argc, char **argv)
{
	int status;

	setenv("BUILT", enter_scratch(), true);
	unsetenv("MAKEFLAGS");
	status = test_harness_run(argc, argv);
	sh("rm -rf $BUILT");
	return status;
}
