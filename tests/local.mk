# CPULOAD_CRIU and CPULOAD_REQUIRE_ALL come from the caller; see docs/testing.md.
TEST_VARIABLES = \
	CPULOAD_SOURCE_DIR='$(abs_top_srcdir)' CPULOAD_BUILD_DIR='$(abs_top_builddir)' \
	PYTHON='$(PYTHON)' PYTHONPATH='$(abs_top_srcdir)/tests/support' PYTHONDONTWRITEBYTECODE=1
AM_TESTS_ENVIRONMENT = export $(TEST_VARIABLES);

TEST_EXTENSIONS = .py .sh
LOG_COMPILER = $(top_srcdir)/tests/support/run-test
PY_LOG_COMPILER = $(LOG_COMPILER)
SH_LOG_COMPILER = $(LOG_COMPILER)

# For a recipe: runs a program, a .py or a .sh file as `make check` would, and lets a skip pass.
RUN_TEST = $(TEST_VARIABLES) sh -c '"$$0" "$$@" || test $$? = 77' $(LOG_COMPILER)

# Phony targets. scripts/test runs the slow ones beside `make check`; the long ones run by hand.
SLOW_CHECKS =
LONG_CHECKS =

# What scripts/test runs again under sanitizers, with CPULOAD_SANITIZER set to asan or tsan.
ASAN_TESTS = $(filter tests/unit/% tests/stress/% tests/fuzz/% tests/live/% tests/cli/%,$(TESTS))
TSAN_TESTS = \
	$(foreach test,$(filter tests/stress/%,$(TESTS)),$(if $(findstring race,$(test)),$(test)))

EXTRA_DIST += .clang-format .clang-tidy scripts tests/support/run-test \
	tests/support/rig.py tests/support/rig_base.py tests/support/rig_cgroup.py \
	tests/support/rig_process.py

include tests/unit/local.mk
include tests/live/local.mk
include tests/stress/local.mk
include tests/fuzz/local.mk
include tests/criu/local.mk
include tests/guest/local.mk
include tests/cli/local.mk
include tests/java/local.mk
include tests/install/local.mk
include tests/bench/local.mk

check-slow: $(SLOW_CHECKS)
check-long: $(LONG_CHECKS)
.PHONY: check-slow check-long $(SLOW_CHECKS) $(LONG_CHECKS)

# For scripts/test and scripts/lint. Other projects' headers count as system headers.
ALL_C_FLAGS = $(foreach name,$(filter %_CPPFLAGS %_CFLAGS,$(.VARIABLES)),$($(name)))
TIDY_FLAGS = -I. -include config.h $(AM_CFLAGS) \
	$(patsubst -I/usr/%,-isystem/usr/%,$(sort $(filter -I% -D%,$(ALL_C_FLAGS))))
tidy: $(BUILT_SOURCES)
	printf '%s\n' $(FILES) | xargs -P "$$(nproc)" -I {} clang-tidy --quiet {} -- $(TIDY_FLAGS)
extra-programs: all
	$(MAKE) $(AM_MAKEFLAGS) $(EXTRA_PROGRAMS)
print-%:
	@echo $($*)
.PHONY: tidy extra-programs
