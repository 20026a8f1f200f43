# CPULOAD_CLI: the command is built when its libraries are found.
AC_DEFUN([CPULOAD_CLI], [
	AC_ARG_ENABLE([cli],
		[AS_HELP_STRING([--enable-cli], [require the command (default: build it if possible)])])
	have_cli=no
	AS_IF([test "x$enable_cli" != xno],
		[PKG_CHECK_MODULES([CLI], [json-c libproc2], [have_cli=yes], [
			AS_IF([test "x$enable_cli" = xyes],
				[AC_MSG_ERROR([the command needs json-c and libproc2])],
				[AC_MSG_WARN([no json-c or libproc2: the command will not be built])])])])
	AM_CONDITIONAL([HAVE_CLI], [test "$have_cli" = yes])
])
