include_HEADERS = include/cpuload.h

pkgconfigdir = $(libdir)/pkgconfig
pkgconfig_DATA = src/lib/cpuload.pc

# The objects alone, for the library, the JNI binding and the tests that reach inside.
noinst_LTLIBRARIES += libcpuload-core.la
libcpuload_core_la_CPPFLAGS = $(AM_CPPFLAGS) -I$(top_srcdir)/src/lib
libcpuload_core_la_CFLAGS = $(AM_CFLAGS) -fvisibility=hidden -fno-plt
libcpuload_core_la_SOURCES = \
	src/lib/status.c

lib_LTLIBRARIES = libcpuload.la
libcpuload_la_SOURCES =
libcpuload_la_LIBADD = libcpuload-core.la
libcpuload_la_LDFLAGS = -version-info 0:0:0 -no-undefined \
	-Wl,--version-script=$(top_srcdir)/src/lib/libcpuload.map
EXTRA_libcpuload_la_DEPENDENCIES = src/lib/libcpuload.map
EXTRA_DIST += src/lib/libcpuload.map
