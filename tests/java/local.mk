java_tests = \
	tests/java/test_api.py \
	tests/java/test_jar.py \
	tests/java/test_restore.py
java_test_files = \
	tests/bench/java/CallCost.java \
	tests/bench/restore/HalfBusy.java \
	tests/java/ApiCases.java \
	tests/java/FirstCalls.java \
	tests/java/Subject.java \
	tests/java/TwoLoaders.java
EXTRA_DIST += $(java_tests) $(java_test_files) tests/java/declarations tests/java/jvm.py \
	tests/bench/java/call_cost.py tests/bench/restore/compare_peers.py

# The installation tests and the benchmark start JVMs too.
TEST_VARIABLES += JAVA_HOME='$(JAVA_HOME)'

if HAVE_JAVA
TESTS += $(java_tests)
check_SCRIPTS = java-tests.jar
CLEANFILES += java-tests.jar

java-tests.jar: $(java_test_files) cpuload.jar
	$(AM_V_GEN)rm -rf $@.tmp
	$(AM_V_at)$(java_compile) -cp cpuload.jar -d $@.tmp $(filter %.java,$^)
	$(AM_V_at)$(java_archive) -C $@.tmp . && rm -rf $@.tmp

BENCHMARKS += bench-java
bench-java: java-tests.jar
	@$(RUN_TEST) $(top_srcdir)/tests/bench/java/call_cost.py
compare-peers: java-tests.jar $(bin_PROGRAMS)
	@$(RUN_TEST) $(top_srcdir)/tests/bench/restore/compare_peers.py
endif
.PHONY: bench-java compare-peers
