# libFuzzer comes with clang, whatever compiler builds the rest. An input that fails is saved in
# tests/fuzz/ of the build folder; give it to its fuzzer to repeat the failure.
FUZZERS = machine task cgroup sampler
FUZZ_SUPPORT = tests/fuzz/support/files.c tests/fuzz/support/rest.c tests/unit/support/promises.c
FUZZ_LIBRARY = $(filter-out %/sys.c %.h,$(libcpuload_core_la_SOURCES))
FUZZ_OBJECTS = $(patsubst %.c,%.fuzz.o,$(FUZZ_SUPPORT) $(FUZZ_LIBRARY))
FUZZ_CPPFLAGS = $(AM_CPPFLAGS) -I. -I$(top_srcdir)/src/lib
FUZZ_CC = clang $(AM_CFLAGS) -O1 -g -fsanitize=fuzzer,address,undefined -fno-sanitize-recover=all

FUZZ_HEADER_PATTERNS = include/*.h src/lib/*.h src/lib/*/*.h tests/fuzz/*/*.h

%.fuzz.o: %.c $(wildcard $(addprefix $(top_srcdir)/,$(FUZZ_HEADER_PATTERNS)))
	$(AM_V_CC)$(MKDIR_P) $(@D) && $(FUZZ_CC) $(FUZZ_CPPFLAGS) -c -o $@ $<

tests/fuzz/%.fuzzer: tests/fuzz/%.fuzz.o $(FUZZ_OBJECTS)
	$(AM_V_CCLD)$(FUZZ_CC) -o $@ $^

.PRECIOUS: %.fuzz.o tests/fuzz/%.fuzzer

# $(call run_fuzzer,NAME,OPTIONS)
run_fuzzer = rm -rf tests/fuzz/$1.corpus && mkdir tests/fuzz/$1.corpus && \
	tests/fuzz/$1.fuzzer $2 -max_len=2048 -timeout=60 -print_final_stats=1 \
	-artifact_prefix=tests/fuzz/$1- tests/fuzz/$1.corpus $(top_srcdir)/tests/fuzz/seeds/$1

fuzz-briefly-%: tests/fuzz/%.fuzzer
	$(call run_fuzzer,$*,-seed=1 -runs=10000 -verbosity=0)

fuzz-ten-minutes-%: tests/fuzz/%.fuzzer
	$(call run_fuzzer,$*,-max_total_time=600)

check-fuzz: $(addprefix fuzz-briefly-,$(FUZZERS))
check-fuzz-long: $(addprefix fuzz-ten-minutes-,$(FUZZERS))
SLOW_CHECKS += check-fuzz
LONG_CHECKS += check-fuzz-long

CLEANFILES += $(FUZZ_OBJECTS) tests/fuzz/*.fuzz.o tests/fuzz/*.fuzzer tests/fuzz/*.corpus/*
EXTRA_DIST += $(patsubst %,tests/fuzz/%.c,$(FUZZERS)) tests/fuzz/seeds \
	$(FUZZ_SUPPORT) tests/fuzz/support/fuzz.h
