/* The system calls that deliver no text. Every path exists, and every clock stands still. */
#include "kernel/sys.h"

#include <stdlib.h>

int cl_sys_stat(const char *path, struct stat *result)
{
	(void)path;
	return cl_sys_fstat(0, result);
}

int cl_sys_fstat(int descriptor, struct stat *result)
{
	(void)descriptor;
	*result = (struct stat){.st_ino = 1, .st_nlink = 2, .st_mode = S_IFDIR};
	return 0;
}

int cl_sys_statfs(const char *path, struct statfs *result)
{
	(void)path;
	*result = (struct statfs){0};
	return 0;
}

int cl_sys_clock_gettime(clockid_t clock, struct timespec *result)
{
	(void)clock;
	*result = (struct timespec){.tv_sec = 1};
	return 0;
}

int cl_sys_getrusage(int who, struct rusage *result)
{
	(void)who;
	*result = (struct rusage){0};
	return 0;
}

long cl_sys_getaffinity(pid_t thread, size_t size, void *mask)
{
	(void)thread, (void)size;
	*(unsigned long *)mask = 1;
	return sizeof(unsigned long);
}

void *cl_sys_realloc(void *memory, size_t size)
{
	return realloc(memory, size);
}
