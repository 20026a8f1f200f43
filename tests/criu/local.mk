if HAVE_LIBCRIU
check_PROGRAMS += examples/self-checkpoint
examples_self_checkpoint_CFLAGS = $(AM_CFLAGS) $(LIBCRIU_CFLAGS) -pthread
examples_self_checkpoint_LDADD = libcpuload.la $(LIBCRIU_LIBS)
examples_self_checkpoint_LDFLAGS = -no-install
endif

CRIU_TESTS = tests/criu/test_restore.py tests/criu/test_targets.py
TESTS += $(CRIU_TESTS)
EXTRA_DIST += $(CRIU_TESTS) tests/criu/test_every_moment.py tests/criu/storm.py \
	tests/criu/storm_oracle.py

SLOW_CHECKS += check-every-moment check-storm
LONG_CHECKS += check-long-every-moment check-long-storm

check-every-moment: tests/support/subject
	$(RUN_TEST) $(top_srcdir)/tests/criu/test_every_moment.py
check-long-every-moment: tests/support/subject
	CPULOAD_MOMENT_STEP=1 $(RUN_TEST) $(top_srcdir)/tests/criu/test_every_moment.py
check-storm: tests/support/subject
	$(RUN_TEST) $(top_srcdir)/tests/criu/storm.py
check-long-storm: tests/support/subject
	CPULOAD_STORM_RESTORES=1000 $(RUN_TEST) $(top_srcdir)/tests/criu/storm.py
