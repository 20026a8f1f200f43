# `make check` runs these briefly, from the seed in CPULOAD_TEST_SEED or else 1.
if HAVE_CHECK
STRESS_TESTS = tests/stress/suites tests/stress/race tests/stress/eviction
check_PROGRAMS += $(STRESS_TESTS)
TESTS += $(STRESS_TESTS)

tests_stress_suites_CPPFLAGS = $(UNIT_CPPFLAGS)
tests_stress_suites_LDFLAGS = $(SEAM_FLAGS)
tests_stress_suites_LDADD = $(UNIT_LIBS)
tests_stress_suites_SOURCES = \
	tests/stress/bounds.c \
	tests/stress/churn.c \
	tests/stress/compare.c \
	tests/stress/endurance.c \
	tests/stress/faults.c \
	tests/stress/histories.c

tests_stress_race_CPPFLAGS = $(UNIT_CPPFLAGS)
tests_stress_race_LDFLAGS = $(SEAM_FLAGS)
tests_stress_race_LDADD = $(UNIT_LIBS)

tests_stress_eviction_CPPFLAGS = $(UNIT_CPPFLAGS)
tests_stress_eviction_LDADD = $(UNIT_LIBS)

check-stress-long: $(STRESS_TESTS)
	for test in $^; do CPULOAD_TEST_LONG=1 $(RUN_TEST) $$test || exit; done
LONG_CHECKS += check-stress-long
endif
