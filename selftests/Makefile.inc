# SPDX-License-Identifier: GPL-2.0
#
# Included by the top Makefile. KSELFTEST is the folder that holds kselftest_harness.h.

KSELFTEST ?= $(shell . tools/vboard/lib/all.sh && kernel_tools_dir)/tools/testing/selftests
SHELL := /bin/bash
LIBEXEC := $(DESTDIR)/usr/libexec/etmctl

TEST_FLAGS = $(ETMCTL_FLAGS) -Iselftests -Itools/vboard -Itools/etmctl/include -isystem $(KSELFTEST) \
	-Wno-missing-prototypes -Wno-sign-compare
programs_in = $(patsubst %.c,$(O)/%,$(wildcard selftests/$(1)/*.c))
objects_in = $(patsubst %.c,$(O)/obj/%.o,$(wildcard $(1)))

GUEST_TESTS := $(call programs_in,guest) $(call programs_in,bench)
HOST_TESTS := $(filter %_test,$(call programs_in,host))
PLUGINS := $(patsubst %.c,$(O)/%.so,$(wildcard selftests/workloads/plugin-*.c))
WORKLOADS := $(filter-out $(PLUGINS:.so=),$(call programs_in,workloads)) \
	$(O)/selftests/workloads/workload-pie $(O)/selftests/workloads/workload-threads $(PLUGINS)
ifeq ($(ARCH),arm)
# That one has A64 code in it. The rest are Thumb code, but for one more build of the workload.
WORKLOADS := $(filter-out %/faulty %/untimed,$(WORKLOADS)) $(O)/selftests/workloads/workload-arm
endif
TEST_OBJECTS := $(call objects_in,selftests/lib/*.c tools/vboard/guest/ask.c)
MODEL_OBJECTS := $(call objects_in,tools/vboard/model/*.c selftests/host/rig.c)
CONFIG_OBJECTS := $(call objects_in,tools/libetmtrace/util/*.c tools/etmctl/config/*.c \
	tools/etmctl/config/*/*.c $(ARCH_SOURCES))

.PHONY: workloads host-tests install-selftests guest-root type-check tidy

$(O)/obj/selftests/%.o: selftests/%.c Makefile
	@echo "  CC      $<"
	@mkdir -p $(@D)
	@$(CC) $(TEST_FLAGS) $(CPPFLAGS) $(CFLAGS) -O0 -MMD -MP -c -o $@ $<

$(GUEST_TESTS) $(HOST_TESTS): $(O)/%: $(O)/obj/%.o $(TEST_OBJECTS) $(CONFIG_OBJECTS)
	@mkdir -p $(@D)
	@$(CC) $(CFLAGS) $(LDFLAGS) -o $@ $^ -linih -ljson-c

$(HOST_TESTS): $(MODEL_OBJECTS)

# Tests count these programs' calls, so their flags are not the user's to change.
WORKLOAD_FLAGS := $(BASE_FLAGS) -O1 -g -fno-inline -fno-optimize-sibling-calls -fno-ipa-icf \
	-Wno-missing-prototypes
$(O)/selftests/workloads/bare: WORKLOAD_FLAGS += -static -nostdlib -Wl,-e,main
$(O)/selftests/workloads/workload: WORKLOAD_FLAGS += -static
$(O)/selftests/workloads/workload-arm: WORKLOAD_FLAGS += -static -marm
$(O)/selftests/workloads/workload-threads: WORKLOAD_FLAGS += -static -DWITH_THREADS
$(addprefix $(O)/selftests/workloads/,workload workload-arm workload-pie workload-threads): \
	$(addprefix selftests/workloads/,workload.c workload.h returns.S)
$(filter $(WORKLOADS),$(call programs_in,workloads)): $(O)/%: %.c
$(PLUGINS): WORKLOAD_FLAGS += -shared -fPIC
$(PLUGINS): $(O)/%.so: %.c
$(WORKLOADS): selftests/Makefile.inc $(wildcard tools/etmctl/include/*.h)
	@mkdir -p $(@D)
	@$(CC) $(WORKLOAD_FLAGS) -Itools/etmctl/include -o $@ $(filter %.c %.S,$^)

# Position-independent, or it would run at the workload's addresses and set off its triggers.
CONTROL_FLAGS = $(if $(filter arm,$(ARCH)),-pie,-static-pie)
$(O)/vboard-control: $(wildcard tools/vboard/guest/*.[ch]) selftests/Makefile.inc
	@$(CC) $(BASE_FLAGS) $(CFLAGS) $(CONTROL_FLAGS) -o $@ $(filter %.c,$^)

# The suites start etmctl thousands of times, and emulated, linking is most of each run. This
# copy is moved for the same reason as vboard-control.
$(O)/etmctl-static: $(ETMCTL_OBJECTS) $(O)/libetmtrace.a
	@$(CC) $(CFLAGS) $(LDFLAGS) -s -static -Wl,-Ttext-segment=0x20000000 -o $@ $^ $(ETMCTL_LIBS) \
		-lopencsd -L$(SYSROOT)/usr/lib/gcc/$(shell $(CC) -dumpmachine)/12 -lstdc++ -lz -llzma -lbz2 -lm

workloads: $(WORKLOADS)
host-tests: $(O)/etmctl $(HOST_TESTS)

install-selftests: $(GUEST_TESTS) $(WORKLOADS)
	install -D -t $(LIBEXEC) $^ selftests/run selftests/demo/demo
	install -D -m 644 -t $(LIBEXEC)/data Documentation/ABI/* Documentation/*.rst \
		selftests/samples/*.state

# What the virtual boards have, besides Debian's packages.
guest-root: PREFIX := /usr
guest-root: install-etmctl $(O)/vboard-control install-selftests module $(O)/etmctl-static
	install tools/vboard/guest/init $(DESTDIR)/init
	install $(O)/vboard-control $(DESTDIR)/usr/bin/vboard-stat
	for name in regs set violations; do ln -sf vboard-stat $(DESTDIR)/usr/bin/vboard-$$name; done
	$(CROSS_COMPILE)strip --strip-debug $(MODULE_DIR)/coresight-etmx.ko \
		$(addprefix $(LIBEXEC)/,$(notdir $(GUEST_TESTS)))
	install -D $(O)/etmctl-static $(LIBEXEC)/static/etmctl

# For selftests/lint. A stamp for each file lets make run them side by side.
CHECKED := $(ETMCTL_SOURCES) $(LIBRARY_SOURCES) $(wildcard tools/vboard/model/*.c tools/vboard/guest/*.c)

type-check: $(O)/etmctl $(O)/$(SONAME) $(MODEL_OBJECTS) $(CHECKED:%.c=$(O)/obj/%.sparse)
tidy: $(patsubst %.c,$(O)/obj/%.tidy,$(CHECKED) \
	$(filter-out selftests/kernels/%,$(wildcard selftests/*/*.c)))

$(O)/obj/%.sparse: $(O)/obj/%.o
	sparse -Wsparse-error -Wno-declaration-after-statement -Wno-non-pointer-null \
		-gcc-base-dir $(shell $(CC) -print-file-name=) $(ETMCTL_FLAGS) $*.c
	@touch $@

$(O)/obj/%.tidy: %.c .clang-tidy $(wildcard */*/*.h */*/*/*.h */*/*/*/*.h) | $(O)/built-in-presets.h
	@mkdir -p $(@D)
	clang-tidy --quiet $< -- -w $(TEST_FLAGS) \
		$(if $(findstring workloads,$<)$(findstring selftests/programs,$<),--target=aarch64-linux-gnu) 2>/dev/null
	@touch $@

-include $(wildcard $(O)/obj/selftests/*/*.d) $(MODEL_OBJECTS:.o=.d)
