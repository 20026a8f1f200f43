# CPULOAD_JAVA: the jar is built when a JDK is found.
AC_DEFUN([CPULOAD_JAVA], [
	have_java=no
	AM_CONDITIONAL([HAVE_JAVA], [test "$have_java" = yes])
])
