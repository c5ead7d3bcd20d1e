# SPDX-License-Identifier: GPL-2.0
#
# Included by the top Makefile. See Documentation/install.rst.

PREFIX ?= /usr/local
LIBDIR ?= $(PREFIX)/lib
# For the files that systemd, udev and modprobe would not find under PREFIX.
SYSLIBDIR ?= /lib

SYSTEM := tools/etmctl/system
MODULE := $(O)/coresight-etmx.ko
MODULE_RELEASE = $(firstword $(shell PATH="$$PATH:/sbin" modinfo -F vermagic $(MODULE)))
VERSION = $(shell sed -n 's/^PACKAGE_VERSION="\(.*\)"/\1/p' driver/dkms.conf)
DKMS_SOURCE = /usr/src/coresight-etmx-$(VERSION)

# Escaped, not quoted, so that the shell still expands a leading ~.
staged = $(subst $() ,\ ,$(DESTDIR)$(1))

# $(call LIST,install_file) installs the files of a list, and $(call LIST,remove_file) removes them.
install_file = install -D -m $(1) $(2) $(call staged,$(3))
remove_file = rm -f $(call staged,$(3))

define etmctl_files
$(call $(1),755,$(O)/etmctl,$(PREFIX)/bin/etmctl)
$(call $(1),644,Documentation/etmctl.1,$(PREFIX)/share/man/man1/etmctl.1)
$(call $(1),644,$(SYSTEM)/completion.bash,$(PREFIX)/share/bash-completion/completions/etmctl)
$(foreach header,$(wildcard tools/etmctl/include/*.h),
$(call $(1),644,$(header),$(PREFIX)/include/$(notdir $(header))))
$(call $(1),644,$(SYSTEM)/etmctl-restore.service,$(PREFIX)/lib/systemd/system/etmctl-restore.service)
$(call $(1),644,$(SYSTEM)/etmctl-panic.service,$(PREFIX)/lib/systemd/system/etmctl-panic.service)
$(call $(1),644,$(SYSTEM)/etmctl-panic.rules,$(SYSLIBDIR)/udev/rules.d/81-etmctl-panic.rules)
$(call $(1),755,$(SYSTEM)/sleep-hook,$(SYSLIBDIR)/systemd/system-sleep/etmctl)
endef

define library_files
$(call $(1),644,$(O)/$(SONAME),$(LIBDIR)/$(SONAME))
$(call $(1),644,$(LIBRARY)/include/etmtrace.h,$(PREFIX)/include/etmtrace.h)
$(call $(1),644,$(LIBRARY)/etmtrace.pc.in,$(LIBDIR)/pkgconfig/etmtrace.pc)
endef

# Only root's own system has a cache of libraries to bring up to date.
ldconfig = $(if $(DESTDIR),,[ ! -w /etc/ld.so.cache ] || PATH="$$PATH:/sbin" ldconfig)

define loading_rules
$(call $(1),644,$(SYSTEM)/coresight-etmx.rules,$(SYSLIBDIR)/udev/rules.d/81-coresight-etmx.rules)
$(call $(1),644,$(SYSTEM)/coresight-etmx.conf,$(SYSLIBDIR)/modprobe.d/coresight-etmx.conf)
endef

# A staging folder has no kernel in it, and so no index to bring up to date.
depmod = [ ! -e $(call staged,$(SYSLIBDIR))/modules/$(1)/modules.order ] || \
	PATH="$$PATH:/sbin" depmod -b $(call staged,$(SYSLIBDIR))/.. $(1)

define remove_dkms
$(if $(DESTDIR),,[ ! -e /var/lib/dkms/coresight-etmx/$(VERSION) ] || \
	dkms remove coresight-etmx/$(VERSION) --all)
rm -rf $(call staged,$(DKMS_SOURCE))
endef

.PHONY: install install-etmctl install-library install-module install-dkms uninstall

install: install-etmctl install-library $(if $(wildcard $(MODULE)),install-module)

install-etmctl: $(O)/etmctl
	$(call etmctl_files,install_file)

install-library: $(O)/$(SONAME)
	$(call library_files,install_file)
	sed -i 's|@PREFIX@|$(PREFIX)|; s|@LIBDIR@|$(LIBDIR)|; s|@VERSION@|$(VERSION)|' \
		$(call staged,$(LIBDIR)/pkgconfig/etmtrace.pc)
	ln -sf $(SONAME) $(call staged,$(LIBDIR)/libetmtrace.so)
	$(ldconfig)

install-module:
	$(if $(MODULE_RELEASE),,$(error cannot read $(MODULE); run 'make module' first))
	$(call install_file,644,$(MODULE),$(SYSLIBDIR)/modules/$(MODULE_RELEASE)/updates/$(notdir $(MODULE)))
	$(call depmod,$(MODULE_RELEASE))
	$(call loading_rules,install_file)

install-dkms:
	$(remove_dkms)
	install -d $(call staged,$(DKMS_SOURCE))
	cp -r driver/* $(call staged,$(DKMS_SOURCE))
	chmod -R u=rwX,go=rX $(call staged,$(DKMS_SOURCE))
	$(if $(DESTDIR),,dkms install coresight-etmx/$(VERSION))
	$(call loading_rules,install_file)

uninstall:
	$(call etmctl_files,remove_file)
	$(call library_files,remove_file)
	rm -f $(call staged,$(LIBDIR)/libetmtrace.so)
	$(ldconfig)
	$(call loading_rules,remove_file)
	$(remove_dkms)
	for module in $(call staged,$(SYSLIBDIR))/modules/*/updates/$(notdir $(MODULE)); do \
		[ -e "$$module" ] || continue; \
		release=$$(basename "$${module%/updates/*}"); \
		rm "$$module" && { $(call depmod,$$release); } || exit; \
	done
