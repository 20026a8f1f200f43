# CPULOAD_LIBPROC2_SONAME: the command loads libproc2 only for --name, by the name that linking
# it would have recorded.
AC_DEFUN([CPULOAD_LIBPROC2_SONAME], [
	cpuload_saved_LIBS=$LIBS
	AC_CACHE_CHECK([for the run-time name of libproc2], [cpuload_cv_libproc2_soname], [
		LIBS="$LIBPROC2_LIBS $LIBS"
		AC_LINK_IFELSE([AC_LANG_CALL([], [procps_pids_new])],
			[cpuload_cv_libproc2_soname=`$OBJDUMP -p conftest$EXEEXT |
				$SED -n 's/^ *NEEDED *\(libproc2.*\)/\1/p'`])])
	LIBS=
	AC_SEARCH_LIBS([dlopen], [dl])
	AC_SUBST([DLOPEN_LIBS], [$LIBS])
	LIBS=$cpuload_saved_LIBS
	AC_DEFINE_UNQUOTED([LIBPROC2_SONAME], ["$cpuload_cv_libproc2_soname"],
		[The name under which the dynamic loader finds libproc2.])
])

# CPULOAD_CLI: the command is built when its libraries are found.
AC_DEFUN([CPULOAD_CLI], [
	AC_ARG_ENABLE([cli],
		[AS_HELP_STRING([--enable-cli], [require the command (default: build it if possible)])])
	have_cli=no
	AS_IF([test "x$enable_cli" != xno], [
		PKG_CHECK_MODULES([JSON_C], [json-c],
			[PKG_CHECK_MODULES([LIBPROC2], [libproc2], [CPULOAD_LIBPROC2_SONAME], [:])], [:])
		AS_IF([test -n "$cpuload_cv_libproc2_soname"], [have_cli=yes],
			[test "x$enable_cli" = xyes],
			[AC_MSG_ERROR([the command needs json-c and libproc2])],
			[AC_MSG_WARN([no json-c or libproc2: the command will not be built])])])
	AM_CONDITIONAL([HAVE_CLI], [test "$have_cli" = yes])
])
