# SPDX-License-Identifier: GPL-2.0
#
# What freeze_test needs: a program that faults, and a module that oopses.

.PHONY: install-oops

$(O)/selftests/freeze/faults: selftests/freeze/faults.c
	@mkdir -p $(@D)
	@$(CC) $(WORKLOAD_FLAGS) -static -o $@ $<

$(O)/oops/oops.ko: $(wildcard selftests/freeze/oops/*)
	@mkdir -p $(@D)
	@cp $^ $(@D)
	$(MAKE) -C $(KDIR) O= M=$(abspath $(@D)) modules

install-oops: $(O)/oops/oops.ko
	install -D -m 644 -t $(LIBEXEC)/data $<

install-selftests: $(O)/selftests/freeze/faults
guest-root: install-oops
