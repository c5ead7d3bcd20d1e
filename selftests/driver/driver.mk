# SPDX-License-Identifier: GPL-2.0
#
# What the driver's suites need: a program that faults, and modules that misbehave.

.PHONY: install-test-modules

$(O)/selftests/driver/faults: selftests/driver/faults.c
	@mkdir -p $(@D)
	@$(CC) $(WORKLOAD_FLAGS) -static -o $@ $<

$(MODULE_O)-tests/oops.ko: $(wildcard selftests/driver/modules/*)
	@mkdir -p $(@D)
	@cp $^ $(@D)
	$(MAKE) -C $(KDIR) M=$(abspath $(@D)) modules

install-test-modules: $(MODULE_O)-tests/oops.ko
	install -D -m 644 -t $(LIBEXEC)/data $(<D)/*.ko

install-selftests: $(O)/selftests/driver/faults
guest-root: install-test-modules
