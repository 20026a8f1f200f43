check_PROGRAMS += tests/support/subject
tests_support_subject_SOURCES = \
	tests/support/loop.c tests/support/seam.c tests/support/subject.c tests/support/work.c \
	tests/support/loop.h tests/support/seam.h tests/support/work.h
tests_support_subject_CPPFLAGS = $(AM_CPPFLAGS) -I$(top_srcdir)/src/lib
tests_support_subject_LDADD = libcpuload-core.la
tests_support_subject_LDFLAGS = -pthread $(SEAM_CALLS:%=-Wl,--wrap=cl_sys_%)
SEAM_CALLS = openat read getdents stat fstat statfs clock_gettime getrusage getaffinity

LIVE_TESTS = tests/live/test_cgroups.py tests/live/test_namespaces.py
TESTS += $(LIVE_TESTS)
EXTRA_DIST += $(LIVE_TESTS) tests/support/subject.py tests/support/truth.py
