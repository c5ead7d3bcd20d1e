# SPDX-License-Identifier: GPL-2.0
#
# Included by the top Makefile. See Documentation/install.rst.

PREFIX ?= /usr/local
# For the files that systemd and modprobe would not find under PREFIX.
SYSLIBDIR ?= /lib

SYSTEM := tools/etmctl/system
MODULE := $(O)/coresight-etmx.ko
MODULE_RELEASE = $(firstword $(shell PATH="$$PATH:/sbin" modinfo -F vermagic $(MODULE)))
DKMS_VERSION = $(shell sed -n 's/^PACKAGE_VERSION="\(.*\)"/\1/p' driver/dkms.conf)
DKMS_SOURCE = /usr/src/coresight-etmx-$(DKMS_VERSION)

# Escaped, not quoted, so that the shell still expands a leading ~.
staged = $(subst $() ,\ ,$(DESTDIR)$(1))

# $(call LIST,put) installs the files of a list, and $(call LIST,remove) removes them.
put = install -D -m $(1) $(2) $(call staged,$(3))
remove = rm -f $(call staged,$(3))

define etmctl_files
$(call $(1),755,$(O)/etmctl,$(PREFIX)/bin/etmctl)
$(call $(1),644,Documentation/etmctl.1,$(PREFIX)/share/man/man1/etmctl.1)
$(call $(1),644,$(SYSTEM)/completion.bash,$(PREFIX)/share/bash-completion/completions/etmctl)
$(foreach header,$(wildcard tools/etmctl/include/*.h),
$(call $(1),644,$(header),$(PREFIX)/include/$(notdir $(header))))
$(call $(1),644,$(SYSTEM)/etmctl-restore.service,$(PREFIX)/lib/systemd/system/etmctl-restore.service)
$(call $(1),755,$(SYSTEM)/sleep-hook,$(SYSLIBDIR)/systemd/system-sleep/etmctl)
endef

modprobe_rule = $(call $(1),644,$(SYSTEM)/coresight-etmx.conf,$(SYSLIBDIR)/modprobe.d/coresight-etmx.conf)

# A staging folder has no kernel in it, and so no index to bring up to date.
depmod = [ ! -e $(call staged,$(SYSLIBDIR))/modules/$(1)/modules.order ] || \
	PATH="$$PATH:/sbin" depmod -b $(call staged,$(SYSLIBDIR))/.. $(1)

define remove_dkms
$(if $(DESTDIR),,[ ! -e /var/lib/dkms/coresight-etmx/$(DKMS_VERSION) ] || \
	dkms remove coresight-etmx/$(DKMS_VERSION) --all)
rm -rf $(call staged,$(DKMS_SOURCE))
endef

.PHONY: install install-etmctl install-module install-dkms uninstall

install: install-etmctl $(if $(wildcard $(MODULE)),install-module)

install-etmctl: $(O)/etmctl
	$(call etmctl_files,put)

# The rule comes last: without our module it would leave a board with no driver.
install-module:
	$(if $(MODULE_RELEASE),,$(error cannot read $(MODULE); run 'make module' first))
	$(call put,644,$(MODULE),$(SYSLIBDIR)/modules/$(MODULE_RELEASE)/updates/$(notdir $(MODULE)))
	$(call depmod,$(MODULE_RELEASE))
	$(call modprobe_rule,put)

install-dkms:
	$(remove_dkms)
	install -d $(call staged,$(DKMS_SOURCE))
	cp -r driver/* $(call staged,$(DKMS_SOURCE))
	chmod -R u=rwX,go=rX $(call staged,$(DKMS_SOURCE))
	$(if $(DESTDIR),,dkms install coresight-etmx/$(DKMS_VERSION))
	$(call modprobe_rule,put)

uninstall:
	$(call etmctl_files,remove)
	$(call modprobe_rule,remove)
	$(remove_dkms)
	for module in $(call staged,$(SYSLIBDIR))/modules/*/updates/$(notdir $(MODULE)); do \
		[ -e "$$module" ] || continue; \
		release=$$(basename "$${module%/updates/*}"); \
		rm "$$module" && { $(call depmod,$$release); } || exit; \
	done
