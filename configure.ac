AC_PREREQ([2.69])
AC_INIT([cpuload], [0.1.0])
AC_CONFIG_SRCDIR([include/cpuload.h])
AC_CONFIG_AUX_DIR([build-aux])
AC_CONFIG_MACRO_DIRS([m4])
AC_CONFIG_HEADERS([config.h])
AM_INIT_AUTOMAKE([1.14 foreign subdir-objects tar-ustar -Wall -Wno-portability])
AM_SILENT_RULES([yes])

AC_PROG_CC
AC_USE_SYSTEM_EXTENSIONS
AC_SYS_LARGEFILE
AM_PROG_AR
LT_INIT
PKG_PROG_PKG_CONFIG
AC_SEARCH_LIBS([pthread_atfork], [pthread])

AC_ARG_ENABLE([werror],
	[AS_HELP_STRING([--enable-werror], [treat compiler warnings as errors])])
WARNING_CFLAGS="-Wall -Wextra -Wshadow -Wformat=2 -Wstrict-prototypes -Wmissing-prototypes -Wvla"
AS_IF([test "x$enable_werror" = xyes], [WARNING_CFLAGS="$WARNING_CFLAGS -Werror"])
AC_SUBST([WARNING_CFLAGS])

CPULOAD_CLI
CPULOAD_JAVA
CPULOAD_TESTS

AC_CONFIG_FILES([Makefile src/lib/cpuload.pc])
AC_OUTPUT

AC_MSG_NOTICE([library: yes; command: $have_cli; Java: $have_java; C tests: $have_check])
