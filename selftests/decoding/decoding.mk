# SPDX-License-Identifier: GPL-2.0
#
# For programs that call the decoder themselves.

DECODING_TESTS := $(addprefix $(O)/selftests/host/,decoders_test elements_test events_test threads_test \
	stacks_test library_test routes_test snapshots_test perf_data_test dumps_test)
DECODING_BENCH := $(addprefix $(O)/selftests/decoding/,bench bench-formats)

# An archive, so that each program takes only what it uses.
$(O)/decoding.a: $(filter-out %/main.o,$(ETMCTL_OBJECTS)) $(LIBRARY_OBJECTS) \
	$(call objects_in,$(addprefix selftests/decoding/,writer.c fake.c walk.c perf-writer.c) selftests/lib/shell.c)
	@rm -f $@
	@$(AR) rcT $@ $^

$(DECODING_TESTS): $(O)/decoding.a
$(DECODING_TESTS): private LDFLAGS += -Wl,--no-as-needed $(ETMCTL_LIBS)
$(O)/selftests/host/library_test: private LDFLAGS += -Wl,--wrap=calloc,--wrap=reallocarray

$(DECODING_BENCH): $(O)/%: $(O)/obj/%.o $(O)/obj/selftests/decoding/measure.o $(O)/decoding.a
	@mkdir -p $(@D)
	@$(CC) $(CFLAGS) $(LDFLAGS) -o $@ $^ $(ETMCTL_LIBS)

$(O)/selftests/workloads/churn: WORKLOAD_FLAGS += -static
