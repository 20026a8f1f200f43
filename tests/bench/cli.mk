EXTRA_DIST += tests/bench/cli.py

if HAVE_CLI
BENCHMARKS += bench-cli
endif

.PHONY: bench-cli
bench-cli: cpuload$(EXEEXT)
	$(RUN_TEST) $(top_srcdir)/tests/bench/cli.py $(BENCH_CLI_PARTS)
