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

$(FUZZERS): $(O)/%: $(O)/obj/%.o $(O)/obj/selftests/fuzz/fuzz.o $(O)/decoding.a
	@mkdir -p $(@D)
	@$(CC) $(CFLAGS) -fsanitize=fuzzer -Wl,--wrap=map_file,--wrap=read_ini -o $@ $^ $(ETMCTL_LIBS)
