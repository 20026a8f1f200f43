#pragma once

#include <cpuload.h>
#include <inttypes.h>

/* Changes only while the gate is closed, and is read only inside it. */
extern int cl_log_level;

/* Formats take no floating point, which would follow the locale. */
__attribute__((format(printf, 2, 3), cold)) void cl_log(int level, const char *format, ...);

#define LOG(level, ...)                                                                            \
	do {                                                                                       \
		if (__builtin_expect(cl_log_level >= (level), 0))                                  \
			cl_log(level, __VA_ARGS__);                                                \
	} while (0)
