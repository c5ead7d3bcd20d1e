# SPDX-License-Identifier: GPL-2.0
#
#   make          etmctl and libetmtrace, and the module if KDIR is an Arm kernel with CoreSight
#   make install  all three; also `make install-dkms` and `make uninstall`
#   make demo     trace a program on the virtual board
#   make check    the quick tests, which need no board
#   make test     the tests that CI runs; Documentation/testing.rst has the slower ones

O ?= build
MODULE_O ?= $(O)/driver
KDIR ?= /lib/modules/$(shell uname -r)/build
CFLAGS ?= -O2 -g
PKG_CONFIG ?= pkg-config

# Kbuild must not be given O, even empty: Debian's 7.3 would then not find its configuration.
MAKEOVERRIDES := $(filter-out O=%,$(MAKEOVERRIDES))

# CROSS_COMPILE alone is for the module. etmctl needs the board's libraries too.
ifdef SYSROOT
CC := $(CROSS_COMPILE)gcc --sysroot=$(SYSROOT)
PKG_CONFIG := PKG_CONFIG_SYSROOT_DIR=$(SYSROOT) \
	PKG_CONFIG_LIBDIR=$(SYSROOT)/usr/lib/$(shell $(CC) -dumpmachine)/pkgconfig $(PKG_CONFIG)
endif

WARNINGS := -Wall -Wextra -Wshadow -Wmissing-prototypes -Wno-unused-parameter \
	-Wno-missing-field-initializers
BASE_FLAGS := -std=gnu11 -D_GNU_SOURCE -D_FILE_OFFSET_BITS=64 $(WARNINGS)

.DEFAULT_GOAL := all
include tools/libetmtrace/library.mk

ETMCTL_FLAGS = $(BASE_FLAGS) -Itools/etmctl -Itools/libetmtrace -Idriver -I$(O) \
	$(patsubst -I%,-isystem %,$(shell $(PKG_CONFIG) --cflags json-c))
ETMCTL_LIBS := -lsysfs -ljson-c -lcapstone -liberty $(LIBRARY_LIBS)

ARCH_SOURCES := driver/arch/*.c driver/*/arch/*.c
ETMCTL_SOURCES := $(wildcard tools/etmctl/*.c tools/etmctl/*/*.c tools/etmctl/*/*/*.c $(ARCH_SOURCES))
ETMCTL_OBJECTS := $(ETMCTL_SOURCES:%.c=$(O)/obj/%.o)
PRESETS := $(wildcard tools/etmctl/config/presets/*.preset)
HAS_CORESIGHT := $(shell grep -scE '^CONFIG_(ARM|ARM64|CORESIGHT)=[ym]' $(KDIR)/.config)

.PHONY: all module demo check test test-long lint bench clean
.DELETE_ON_ERROR:

ifeq ($(HAS_CORESIGHT),2)
all: $(O)/etmctl $(O)/$(SONAME) module
else
all: $(O)/etmctl $(O)/$(SONAME)
	@echo "Left the module out: $(KDIR) has no headers for an arm64 or armhf kernel with CoreSight. Set KDIR."
endif

$(O)/etmctl: $(ETMCTL_OBJECTS) $(O)/libetmtrace.a
	@echo "  LD      $@"
	@$(CC) $(CFLAGS) $(LDFLAGS) -o $@ $^ $(ETMCTL_LIBS)

$(O)/obj/%.o: %.c Makefile | $(O)/built-in-presets.h
	@echo "  CC      $<"
	@mkdir -p $(@D)
	@$(CC) $(ETMCTL_FLAGS) $(CPPFLAGS) $(CFLAGS) -MMD -MP -c -o $@ $<

$(O)/obj/tools/etmctl/replay/gdb.o: tools/etmctl/replay/unwinder.py

$(O)/built-in-presets.h: $(PRESETS)
	@mkdir -p $(@D)
	@for file in $^; do \
		echo "{ \"$$(basename $$file .preset)\","; \
		sed 's/["\\]/\\&/g; s/.*/"&\\n"/' $$file; \
		echo "},"; \
	done >$@

# Kbuild writes beside its sources, so it gets a tree of links to them.
module:
	@mkdir -p $(MODULE_O)
	@find $(MODULE_O) -xtype l -delete
	@cp -rsf $(CURDIR)/driver/. $(MODULE_O)
	$(MAKE) -C $(KDIR) M=$(abspath $(MODULE_O)) modules
	@cp $(MODULE_O)/coresight-etmx.ko $(O)/

demo:
	@selftests/demo/run $(O)

check:
	@selftests/run-all quick

test:
	@selftests/run-all

test-long:
	@selftests/run-all long

lint:
	@selftests/lint

# One at a time, so that none disturbs another. C programs run on the board, and scripts here.
bench:
	@for program in $(sort $(wildcard selftests/bench/*)); do \
		if [[ $$program == *.c ]]; then \
			tools/vboard/run --cpus 8 -- /usr/libexec/etmctl/$$(basename $$program .c); \
		elif [[ -f $$program && -x $$program ]]; then \
			$$program; \
		fi || exit; \
	done

clean:
	rm -rf $(O)

include tools/etmctl/system/install.mk selftests/Makefile.inc $(wildcard selftests/*/*.mk)
-include $(ETMCTL_OBJECTS:.o=.d)
