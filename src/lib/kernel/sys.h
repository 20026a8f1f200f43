/*
 * The seam: every system call that a sample makes, and every allocation, goes through here, so
 * that a test can wrap them at link time to fail one, or to place a checkpoint before it.
 * They return what their libc namesakes do, with errno.
 */
#pragma once

#include <stddef.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/statfs.h>
#include <sys/types.h>
#include <time.h>

int cl_sys_openat(int directory, const char *path, int flags);
ssize_t cl_sys_read(int descriptor, void *buffer, size_t size);
ssize_t cl_sys_getdents(int descriptor, void *buffer, size_t size);
void cl_sys_close(int descriptor);
int cl_sys_stat(const char *path, struct stat *result);
int cl_sys_fstat(int descriptor, struct stat *result);
int cl_sys_statfs(const char *path, struct statfs *result);
int cl_sys_clock_gettime(clockid_t clock, struct timespec *result);
int cl_sys_getrusage(int who, struct rusage *result);
/* Returns how many bytes of the mask the kernel filled in. */
long cl_sys_getaffinity(pid_t thread, size_t size, void *mask);
/* What it returns is released with free(). */
void *cl_sys_realloc(void *memory, size_t size);
