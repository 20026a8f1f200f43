if HAVE_PEERS
EXTRA_PROGRAMS += tests/bench/speed tests/bench/accuracy
tests_bench_speed_SOURCES = \
	tests/bench/contenders.c \
	tests/bench/floor.c \
	tests/bench/scene.h \
	tests/bench/speed.c \
	tests/bench/stage.c \
	tests/bench/stage.h
tests_bench_speed_CFLAGS = $(AM_CFLAGS) $(GTOP_CFLAGS) $(PROC2_CFLAGS)
tests_bench_speed_LDADD = libcpuload.la $(GTOP_LIBS) $(PROC2_LIBS)
tests_bench_accuracy_SOURCES = tests/bench/accuracy.c tests/bench/stage.c
tests_bench_accuracy_LDADD = libcpuload.la
CLEANFILES += tests/bench/speed tests/bench/accuracy

bench-library: tests/bench/speed tests/bench/accuracy
	tests/bench/accuracy
	tests/bench/speed 25
	tests/bench/speed 1100
else
bench-library:
	@echo "The benchmarks need libgtop and libproc2; scripts/bench installs them." >&2; exit 1
endif

BENCHMARKS += bench-library

# One after another, even under -j, so that they do not disturb each other.
bench: all
	for benchmark in $(BENCHMARKS); do $(MAKE) $(AM_MAKEFLAGS) $$benchmark || exit 1; done
.PHONY: bench bench-library
