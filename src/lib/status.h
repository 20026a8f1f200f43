#pragma once

#include <cpuload.h>
#include <stdbool.h>

enum { STATUS_COUNT = CPULOAD_INVALID_ARGUMENT + 1 };

static inline bool discards_window(int status)
{
	return status > CPULOAD_NOT_YET;
}
