# SPDX-License-Identifier: GPL-2.0
#
# Included by the top Makefile. KSELFTEST is the folder that holds kselftest_harness.h.

KSELFTEST ?= $(shell . tools/vboard/lib/all.sh && kernel_tools_dir)/tools/testing/selftests
SHELL := /bin/bash
LIBEXEC := $(DESTDIR)/usr/libexec/etmctl

TEST_FLAGS = $(ETMCTL_FLAGS) -Iselftests -Itools/vboard -isystem $(KSELFTEST)
programs_in = $(patsubst %.c,$(O)/%,$(wildcard selftests/$(1)/*.c))
objects_in = $(patsubst %.c,$(O)/obj/%.o,$(wildcard $(1)))

GUEST_TESTS := $(call programs_in,guest) $(call programs_in,bench)
HOST_TESTS := $(call programs_in,host)
WORKLOADS := $(call programs_in,workloads)
TEST_OBJECTS := $(call objects_in,selftests/lib/*.c)
MODEL_OBJECTS := $(call objects_in,tools/vboard/model/*.c)
CONFIG_OBJECTS := $(call objects_in,tools/etmctl/util/*.c tools/etmctl/config/*.c driver/arch/*.c)

.PHONY: host-tests install-selftests guest-root

$(O)/obj/selftests/%.o: selftests/%.c Makefile
	@echo "  CC      $<"
	@mkdir -p $(@D)
	@$(CC) $(TEST_FLAGS) $(CPPFLAGS) $(CFLAGS) -O0 -MMD -MP -c -o $@ $<

$(GUEST_TESTS) $(HOST_TESTS): $(O)/%: $(O)/obj/%.o $(TEST_OBJECTS) $(CONFIG_OBJECTS)
	@mkdir -p $(@D)
	@$(CC) $(CFLAGS) $(LDFLAGS) -o $@ $^ -linih -ljson-c

$(HOST_TESTS): $(MODEL_OBJECTS)

# Tests count these programs' calls, so their flags are not the user's to change.
WORKLOAD_FLAGS := $(BASE_FLAGS) -O1 -g -fno-inline -fno-optimize-sibling-calls -fno-ipa-icf
$(O)/selftests/workloads/%: selftests/workloads/%.c selftests/Makefile.inc
	@mkdir -p $(@D)
	@$(CC) $(WORKLOAD_FLAGS) -static $(if $(filter bare,$*),-nostdlib -Wl$(comma)-e$(comma)begin) -o $@ $<
comma := ,

$(O)/selftests/workloads/workload-pie: selftests/workloads/workload.c selftests/Makefile.inc
	@mkdir -p $(@D)
	@$(CC) $(WORKLOAD_FLAGS) -o $@ $<

$(O)/vboard-control: tools/vboard/guest/vboard-control.c
	@$(CC) $(BASE_FLAGS) $(CFLAGS) -static -o $@ $<

host-tests: $(O)/etmctl $(HOST_TESTS)

install-selftests: $(GUEST_TESTS) $(WORKLOADS) $(O)/selftests/workloads/workload-pie
	install -D -t $(LIBEXEC) $^ selftests/run selftests/demo
	install -D -m 644 -t $(LIBEXEC)/data Documentation/ABI/* Documentation/*.rst \
		selftests/samples/*.state

# What the virtual board has, besides Debian's packages.
guest-root: PREFIX := /usr
guest-root: install install-selftests module $(O)/vboard-control
	install -D -m 644 -t $(MODULE_DIR) $(O)/coresight-etmx.ko
	$(CROSS_COMPILE)strip --strip-debug $(MODULE_DIR)/coresight-etmx.ko \
		$(addprefix $(LIBEXEC)/,$(notdir $(GUEST_TESTS)))
	install tools/vboard/guest/init $(DESTDIR)/init
	install $(O)/vboard-control $(DESTDIR)/usr/bin/vboard-stat
	for name in regs set violations; do ln -sf vboard-stat $(DESTDIR)/usr/bin/vboard-$$name; done

-include $(wildcard $(O)/obj/selftests/*/*.d) $(MODEL_OBJECTS:.o=.d)
