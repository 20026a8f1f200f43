ACLOCAL_AMFLAGS = -I m4

AM_CPPFLAGS = -include config.h -I$(top_srcdir)/include
AM_CFLAGS = -std=gnu11 $(WARNING_CFLAGS)

# Each folder's local.mk adds to these.
BENCHMARKS =
BUILT_SOURCES =
CLEANFILES =
EXTRA_DIST = COPYING NEWS README.md docs
EXTRA_PROGRAMS =
TESTS =
bin_PROGRAMS =
check_LTLIBRARIES =
check_PROGRAMS =
dist_man_MANS =
noinst_LTLIBRARIES =

include src/lib/local.mk
include src/cli/local.mk
include src/java/local.mk
include man/local.mk
include examples/local.mk
include tests/local.mk
