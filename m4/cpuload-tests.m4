# CPULOAD_TESTS: what the tests and benchmarks use. Building and installing need none of it.
AC_DEFUN([CPULOAD_TESTS], [
	PKG_CHECK_MODULES([CHECK], [check], [have_check=yes], [have_check=no])
	AM_CONDITIONAL([HAVE_CHECK], [test "$have_check" = yes])
	PKG_CHECK_MODULES([PROC2], [libproc2], [have_proc2=yes], [have_proc2=no])
	AM_CONDITIONAL([HAVE_PROC2], [test "$have_proc2" = yes])
	PKG_CHECK_MODULES([GTOP], [libgtop-2.0], [have_gtop=yes], [have_gtop=no])
	AM_CONDITIONAL([HAVE_PEERS], [test "$have_gtop$have_proc2" = yesyes])
	PKG_CHECK_MODULES([LIBCRIU], [criu libprotobuf-c], [have_libcriu=yes], [have_libcriu=no])
	AM_CONDITIONAL([HAVE_LIBCRIU], [test "$have_libcriu" = yes])
	AC_PATH_PROG([PYTHON], [python3])
])
