# SPDX-License-Identifier: GPL-2.0
#
#   make fuzz [FUZZ_TARGETS="decoder frames"] [FUZZ_SECONDS=600]

FUZZ_TARGETS ?= $(filter-out fuzz,$(basename $(notdir $(wildcard selftests/fuzz/*.c))))
FUZZ_SECONDS ?= 600
FUZZERS := $(addprefix $(O)/selftests/fuzz/,$(FUZZ_TARGETS))

.PHONY: fuzz fuzzers

fuzz:
	@selftests/fuzz/run $(FUZZ_SECONDS) $(FUZZ_TARGETS)

# selftests/fuzz/run asks for these, with clang and its flags.
fuzzers: $(FUZZERS)

# The functions that a fuzzer has stand-ins for.
WRAPPED := map_file open_text
$(O)/selftests/fuzz/sideband: WRAPPED += generated_take_area area_file area_program

# Only with ASan's own operator new can known-leaks tell who called it.
$(FUZZERS): $(O)/%: $(O)/obj/%.o $(O)/obj/selftests/fuzz/fuzz.o $(O)/decoding.a
	@mkdir -p $(@D)
	@$(CC) $(CFLAGS) -fsanitize=fuzzer -fsanitize-link-c++-runtime \
		$(WRAPPED:%=-Wl,--wrap=%) -o $@ $^ $(ETMCTL_LIBS)
