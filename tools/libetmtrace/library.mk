# SPDX-License-Identifier: GPL-2.0
#
# Included by the top Makefile. etmctl links the archive, whose inner functions it uses too.

LIBRARY := tools/libetmtrace
SONAME := libetmtrace.so.1
LIBRARY_SOURCES := $(wildcard $(LIBRARY)/*.c $(LIBRARY)/*/*.c $(LIBRARY)/*/*/*.c)
LIBRARY_OBJECTS := $(LIBRARY_SOURCES:%.c=$(O)/obj/%.o)
# Of the driver it needs only the registers' bits. It cannot see etmctl's headers.
LIBRARY_FLAGS := $(BASE_FLAGS) -I$(LIBRARY) -Idriver -fPIC -fno-semantic-interposition
LIBRARY_LIBS := -linih -ldw -lelf -lopencsd_c_api -lzstd -pthread

$(LIBRARY_OBJECTS): $(O)/obj/%.o: %.c Makefile $(LIBRARY)/library.mk
	@echo "  CC      $<"
	@mkdir -p $(@D)
	@$(CC) $(LIBRARY_FLAGS) $(CPPFLAGS) $(CFLAGS) -MMD -MP -c -o $@ $<

# Thin, since two of its objects may have one name.
$(O)/libetmtrace.a: $(LIBRARY_OBJECTS)
	@rm -f $@
	@$(AR) rcT $@ $^

$(O)/$(SONAME): $(O)/obj/$(LIBRARY)/etmtrace.o $(O)/libetmtrace.a $(LIBRARY)/etmtrace.map
	@echo "  LD      $@"
	@$(CC) $(CFLAGS) $(LDFLAGS) -shared -Wl,-soname,$(SONAME),-z,defs \
		-Wl,--version-script,$(filter %.map,$^) -o $@ $(filter-out %.map,$^) $(LIBRARY_LIBS)

-include $(LIBRARY_OBJECTS:.o=.d)
