#include "seam.h"

#include "kernel/sys.h"

#include <errno.h>
#include <fcntl.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define WRAPPED(name) __typeof__(name) __real_##name, __wrap_##name

WRAPPED(cl_sys_openat);
WRAPPED(cl_sys_read);
WRAPPED(cl_sys_getdents);
WRAPPED(cl_sys_close);
WRAPPED(cl_sys_stat);
WRAPPED(cl_sys_fstat);
WRAPPED(cl_sys_statfs);
WRAPPED(cl_sys_clock_gettime);
WRAPPED(cl_sys_getrusage);
WRAPPED(cl_sys_getaffinity);
WRAPPED(cl_sys_realloc);

enum { PATH_SIZE = 512, MAX_DESCRIPTORS = 64 };

static interceptor current;
static long skipped_ms;
static atomic_long opened;
static atomic_int open_now;
static _Thread_local char paths[MAX_DESCRIPTORS][PATH_SIZE];

static struct {
	enum call_kind kind;
	const char *part;
	int error;
} failing;

void intercept(interceptor function)
{
	current = function;
}

static int fail_matching(enum call_kind kind, const char *path)
{
	return kind == failing.kind && strstr(path, failing.part) ? failing.error : 0;
}

void fail_calls(enum call_kind kind, const char *part, int error)
{
	failing.kind = kind;
	failing.part = part;
	failing.error = error;
	intercept(fail_matching);
}

void skip_ms(long milliseconds)
{
	skipped_ms += milliseconds;
}

/* Relaxed, so that counting orders nothing and hides no race from ThreadSanitizer. */
long files_opened(void)
{
	return atomic_load_explicit(&opened, memory_order_relaxed);
}

int files_open_now(void)
{
	return atomic_load_explicit(&open_now, memory_order_relaxed);
}

static char *path_of(int descriptor)
{
	return paths[(unsigned)descriptor % MAX_DESCRIPTORS];
}

static int injected(enum call_kind kind, const char *path)
{
	int error = current ? current(kind, path) : 0;

	if (error > 0)
		errno = error;
	return error;
}

int __wrap_cl_sys_openat(int directory, const char *path, int flags)
{
	bool relative = directory != AT_FDCWD && path[0] != '/';
	char whole[PATH_SIZE];

	snprintf(whole, sizeof(whole), "%.250s%s%.250s", relative ? path_of(directory) : "",
		 relative ? "/" : "", path);
	if (injected(CALL_OPEN, whole) > 0)
		return -1;

	int descriptor = __real_cl_sys_openat(directory, path, flags);

	atomic_fetch_add_explicit(&opened, 1, memory_order_relaxed);
	if (descriptor < 0)
		return descriptor;
	/* Another thread's exec would inherit it. */
	if (!(fcntl(descriptor, F_GETFD) & FD_CLOEXEC))
		abort();
	atomic_fetch_add_explicit(&open_now, 1, memory_order_relaxed);
	memcpy(path_of(descriptor), whole, sizeof(whole));
	return descriptor;
}

void __wrap_cl_sys_close(int descriptor)
{
	__real_cl_sys_close(descriptor);
	atomic_fetch_sub_explicit(&open_now, 1, memory_order_relaxed);
}

ssize_t __wrap_cl_sys_read(int descriptor, void *buffer, size_t size)
{
	int error = injected(CALL_READ, path_of(descriptor));

	if (error > 0)
		return -1;
	return __real_cl_sys_read(descriptor, buffer, error == SHORT_READ && size ? 1 : size);
}

ssize_t __wrap_cl_sys_getdents(int descriptor, void *buffer, size_t size)
{
	if (injected(CALL_LIST, path_of(descriptor)) > 0)
		return -1;
	return __real_cl_sys_getdents(descriptor, buffer, size);
}

int __wrap_cl_sys_stat(const char *path, struct stat *result)
{
	return injected(CALL_STAT, path) > 0 ? -1 : __real_cl_sys_stat(path, result);
}

int __wrap_cl_sys_fstat(int descriptor, struct stat *result)
{
	if (injected(CALL_STAT, path_of(descriptor)) > 0)
		return -1;
	return __real_cl_sys_fstat(descriptor, result);
}

int __wrap_cl_sys_statfs(const char *path, struct statfs *result)
{
	return injected(CALL_STAT, path) > 0 ? -1 : __real_cl_sys_statfs(path, result);
}

int __wrap_cl_sys_clock_gettime(clockid_t clock, struct timespec *result)
{
	if (injected(CALL_CLOCK, "") > 0 || __real_cl_sys_clock_gettime(clock, result) != 0)
		return -1;
	if (clock == CLOCK_MONOTONIC || clock == CLOCK_BOOTTIME) {
		long nanoseconds = result->tv_nsec + skipped_ms % 1000 * 1000000;

		result->tv_sec += skipped_ms / 1000 + nanoseconds / 1000000000;
		result->tv_nsec = nanoseconds % 1000000000;
	}
	return 0;
}

int __wrap_cl_sys_getrusage(int who, struct rusage *result)
{
	return injected(CALL_OTHER, "") > 0 ? -1 : __real_cl_sys_getrusage(who, result);
}

long __wrap_cl_sys_getaffinity(pid_t thread, size_t size, void *mask)
{
	return injected(CALL_OTHER, "") > 0 ? -1 : __real_cl_sys_getaffinity(thread, size, mask);
}

void *__wrap_cl_sys_realloc(void *memory, size_t size)
{
	return injected(CALL_ALLOCATE, "") > 0 ? NULL : __real_cl_sys_realloc(memory, size);
}
