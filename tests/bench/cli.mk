EXTRA_DIST += tests/bench/cli.py

EXTRA_PROGRAMS += tests/bench/cli-floor
tests_bench_cli_floor_SOURCES = tests/bench/cli_floor.c
CLEANFILES += tests/bench/cli-floor$(EXEEXT)

if HAVE_CLI
BENCHMARKS += bench-cli
endif

.PHONY: bench-cli
bench-cli: cpuload$(EXEEXT) tests/bench/cli-floor$(EXEEXT)
	$(RUN_TEST) $(top_srcdir)/tests/bench/cli.py $(BENCH_CLI_PARTS)
