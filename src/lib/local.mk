include_HEADERS = include/cpuload.h

pkgconfigdir = $(libdir)/pkgconfig
pkgconfig_DATA = src/lib/cpuload.pc

# The objects alone, for the library, the JNI binding and the tests that reach inside.
noinst_LTLIBRARIES += libcpuload-core.la
libcpuload_core_la_CPPFLAGS = $(AM_CPPFLAGS) -I$(top_srcdir)/src/lib
libcpuload_core_la_CFLAGS = $(AM_CFLAGS) -fvisibility=hidden -fno-plt
libcpuload_core_la_SOURCES = \
	src/lib/affinity.c \
	src/lib/affinity.h \
	src/lib/array.c \
	src/lib/array.h \
	src/lib/bounds.h \
	src/lib/cancellation.h \
	src/lib/capacity.c \
	src/lib/capacity.h \
	src/lib/compare.c \
	src/lib/compare.h \
	src/lib/counters.h \
	src/lib/discards.c \
	src/lib/discards.h \
	src/lib/extras.c \
	src/lib/extras.h \
	src/lib/gate.c \
	src/lib/gate.h \
	src/lib/groups.c \
	src/lib/groups.h \
	src/lib/hot.h \
	src/lib/log.c \
	src/lib/log.h \
	src/lib/metrics.c \
	src/lib/metrics.h \
	src/lib/one_line.c \
	src/lib/recent.c \
	src/lib/recent.h \
	src/lib/report.c \
	src/lib/report.h \
	src/lib/round.c \
	src/lib/round.h \
	src/lib/sample.c \
	src/lib/sampler.c \
	src/lib/sampler.h \
	src/lib/self.c \
	src/lib/self.h \
	src/lib/status.c \
	src/lib/status.h \
	src/lib/units.h \
	src/lib/watch.c \
	src/lib/watch.h \
	src/lib/kernel/cgroup_files.c \
	src/lib/kernel/cgroup_files.h \
	src/lib/kernel/clock.c \
	src/lib/kernel/clock.h \
	src/lib/kernel/cpu_mask.c \
	src/lib/kernel/cpu_mask.h \
	src/lib/kernel/file.c \
	src/lib/kernel/file.h \
	src/lib/kernel/machine.c \
	src/lib/kernel/machine.h \
	src/lib/kernel/membership.c \
	src/lib/kernel/membership.h \
	src/lib/kernel/mounts.c \
	src/lib/kernel/mounts.h \
	src/lib/kernel/path.c \
	src/lib/kernel/path.h \
	src/lib/kernel/proc_stat.c \
	src/lib/kernel/proc_stat.h \
	src/lib/kernel/scan.h \
	src/lib/kernel/sys.c \
	src/lib/kernel/sys.h \
	src/lib/kernel/task.c \
	src/lib/kernel/task.h \
	src/lib/kernel/task_resources.c \
	src/lib/kernel/task_resources.h \
	src/lib/targets/cgroup.c \
	src/lib/targets/cgroup.h \
	src/lib/targets/cpus.c \
	src/lib/targets/environment.c \
	src/lib/targets/family.c \
	src/lib/targets/family.h \
	src/lib/targets/process.c \
	src/lib/targets/process.h \
	src/lib/targets/processes.c \
	src/lib/targets/row_details.c \
	src/lib/targets/rows.c \
	src/lib/targets/rows.h \
	src/lib/targets/system.c \
	src/lib/targets/system.h \
	src/lib/targets/target.h \
	src/lib/targets/threads.c \
	src/lib/targets/tree.c

lib_LTLIBRARIES = libcpuload.la
libcpuload_la_SOURCES =
libcpuload_la_LIBADD = libcpuload-core.la
libcpuload_la_LDFLAGS = -version-info 0:0:0 -no-undefined \
	-Wl,--version-script=$(top_srcdir)/src/lib/libcpuload.map
EXTRA_libcpuload_la_DEPENDENCIES = src/lib/libcpuload.map
EXTRA_DIST += src/lib/libcpuload.map
