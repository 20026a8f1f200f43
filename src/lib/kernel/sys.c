#include "sys.h"

#include "hot.h"

#include <fcntl.h>
#include <stdlib.h>
#include <sys/syscall.h>
#include <unistd.h>

HOT int cl_sys_openat(int directory, const char *path, int flags)
{
	return openat(directory, path, flags);
}

HOT ssize_t cl_sys_read(int descriptor, void *buffer, size_t size)
{
	return read(descriptor, buffer, size);
}

/* opendir() would allocate 32 KB for each listing. */
ssize_t cl_sys_getdents(int descriptor, void *buffer, size_t size)
{
	return syscall(SYS_getdents64, descriptor, buffer, size);
}

HOT void cl_sys_close(int descriptor)
{
	close(descriptor);
}

HOT int cl_sys_stat(const char *path, struct stat *result)
{
	return stat(path, result);
}

int cl_sys_fstat(int descriptor, struct stat *result)
{
	return fstat(descriptor, result);
}

int cl_sys_statfs(const char *path, struct statfs *result)
{
	return statfs(path, result);
}

HOT int cl_sys_clock_gettime(clockid_t clock, struct timespec *result)
{
	return clock_gettime(clock, result);
}

int cl_sys_getrusage(int who, struct rusage *result)
{
	return getrusage(who, result);
}

long cl_sys_getaffinity(pid_t thread, size_t size, void *mask)
{
	return syscall(SYS_sched_getaffinity, thread, size, mask);
}

void *cl_sys_realloc(void *memory, size_t size)
{
	return realloc(memory, size);
}
