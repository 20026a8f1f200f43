if HAVE_CHECK
UNIT_CPPFLAGS = $(AM_CPPFLAGS) -I$(top_srcdir)/src/lib -I$(top_srcdir)/tests/unit $(CHECK_CFLAGS)
UNIT_LIBS = tests/unit/libsupport.la libcpuload-core.la $(CHECK_LIBS) -lm
# Routes the library's system calls through tests/unit/support/seam.c.
WRAPPED_CALLS = openat read getdents close stat fstat statfs clock_gettime getrusage getaffinity realloc
SEAM_WRAP = -Wl,--wrap=cl_sys_
SEAM_FLAGS = $(addprefix $(SEAM_WRAP),$(WRAPPED_CALLS))

check_LTLIBRARIES += tests/unit/libsupport.la
tests_unit_libsupport_la_CPPFLAGS = $(UNIT_CPPFLAGS)
tests_unit_libsupport_la_LIBTOOLFLAGS = --tag=disable-shared
tests_unit_libsupport_la_SOURCES = \
	tests/unit/support/cgroups.c tests/unit/support/cgroups.h \
	tests/unit/support/heap.c tests/unit/support/heap.h \
	tests/unit/support/live.c tests/unit/support/live.h \
	tests/unit/support/promises.c tests/unit/support/promises.h \
	tests/unit/support/readings.c tests/unit/support/readings.h \
	tests/unit/support/recording.c tests/unit/support/recording.h \
	tests/unit/support/seam.c tests/unit/support/seam.h \
	tests/unit/support/suite.c tests/unit/support/suite.h \
	tests/unit/support/tasks.c tests/unit/support/tasks.h

check_PROGRAMS += tests/unit/log-subject
tests_unit_log_subject_SOURCES = tests/unit/support/log_subject.c
tests_unit_log_subject_LDADD = libcpuload-core.la

check_PROGRAMS += tests/unit/suites
TESTS += tests/unit/suites
tests_unit_suites_CPPFLAGS = $(UNIT_CPPFLAGS)
tests_unit_suites_LDFLAGS = $(SEAM_FLAGS)
tests_unit_suites_LDADD = $(UNIT_LIBS)
tests_unit_suites_SOURCES = \
	tests/unit/arguments.c \
	tests/unit/capacity.c \
	tests/unit/cgroup.c \
	tests/unit/cpus.c \
	tests/unit/descendants.c \
	tests/unit/follow.c \
	tests/unit/footprint.c \
	tests/unit/fork.c \
	tests/unit/hooks.c \
	tests/unit/lists.c \
	tests/unit/log.c \
	tests/unit/metrics.c \
	tests/unit/mounts.c \
	tests/unit/one_line.c \
	tests/unit/other.c \
	tests/unit/pressure.c \
	tests/unit/process.c \
	tests/unit/self.c \
	tests/unit/split.c \
	tests/unit/status.c \
	tests/unit/system.c \
	tests/unit/threads.c \
	tests/unit/throttling.c \
	tests/unit/tree.c \
	tests/unit/windows.c

if HAVE_PROC2
tests_unit_suites_CPPFLAGS += $(PROC2_CFLAGS)
tests_unit_suites_LDADD += $(PROC2_LIBS)
tests_unit_suites_SOURCES += tests/unit/libproc2.c
endif
endif
