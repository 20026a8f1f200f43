# CPULOAD_JAVA: the jar is built when a JDK is found, in JAVA_HOME or else through the PATH.
AC_DEFUN([CPULOAD_JAVA], [
	AC_ARG_ENABLE([java],
		[AS_HELP_STRING([--enable-java], [require the jar (default: build it if possible)])])
	AC_ARG_VAR([JAVA_HOME], [the JDK to build the jar with, 17 or later])
	have_java=no
	AS_IF([test "x$enable_java" != xno && test "x$enable_shared" = xyes], [
		AC_MSG_CHECKING([for a JDK, 17 or later])
		AS_IF([test -z "$JAVA_HOME" && javac_path=`command -v javac`],
			[JAVA_HOME=`readlink -f "$javac_path" | sed 's,/bin/javac$,,'`])
		AS_IF([test -f "$JAVA_HOME/include/linux/jni_md.h" &&
			"$JAVA_HOME/bin/javac" --release 17 --version >&AS_MESSAGE_LOG_FD 2>&1],
			[have_java=yes
			AC_MSG_RESULT([$JAVA_HOME])],
			[AC_MSG_RESULT([no])])])
	AS_IF([test "x$enable_java$have_java" = xyesno],
		[AC_MSG_ERROR([the jar needs shared libraries and a JDK, 17 or later: set JAVA_HOME])])

	dnl The processor as the JVM's os.arch spells it.
	AS_CASE([$host_cpu],
		[x86_64], [JAVA_ARCH=amd64],
		[i?86], [JAVA_ARCH=i386],
		[arm*], [JAVA_ARCH=arm],
		[powerpc*], [JAVA_ARCH=ppc${host_cpu@%:@powerpc}],
		[JAVA_ARCH=$host_cpu])
	AC_SUBST([JAVA_ARCH])
	AC_SUBST([JAVA_WARNINGS], [-Xlint:all])
	AS_IF([test "x$enable_werror" = xyes], [JAVA_WARNINGS="$JAVA_WARNINGS -Werror"])
	AM_CONDITIONAL([HAVE_JAVA], [test "$have_java" = yes])
])
