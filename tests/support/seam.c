#include "seam.h"

#include "kernel/sys.h"

static long calls_left;
static void (*on_pause)(const char *call);

void seam_pause_at(long count, void (*paused)(const char *call))
{
	calls_left = count;
	on_pause = paused;
}

/* Each needs its --wrap in tests/live/local.mk. */
#define WRAP(type, name, parameters, ...)                                                          \
	__typeof__(cl_sys_##name) __real_cl_sys_##name, __wrap_cl_sys_##name;                      \
	type __wrap_cl_sys_##name parameters                                                       \
	{                                                                                          \
		if (calls_left > 0 && --calls_left == 0)                                           \
			on_pause(#name);                                                           \
		return __real_cl_sys_##name(__VA_ARGS__);                                          \
	}

WRAP(int, openat, (int directory, const char *path, int flags), directory, path, flags)
WRAP(ssize_t, read, (int file, void *buffer, size_t size), file, buffer, size)
WRAP(ssize_t, getdents, (int file, void *buffer, size_t size), file, buffer, size)
WRAP(int, stat, (const char *path, struct stat *result), path, result)
WRAP(int, fstat, (int file, struct stat *result), file, result)
WRAP(int, statfs, (const char *path, struct statfs *result), path, result)
WRAP(int, clock_gettime, (clockid_t clock, struct timespec *result), clock, result)
WRAP(int, getrusage, (int who, struct rusage *result), who, result)
WRAP(long, getaffinity, (pid_t thread, size_t size, void *mask), thread, size, mask)
