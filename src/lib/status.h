#pragma once

#include <cpuload.h>
#include <stdbool.h>

enum { STATUS_COUNT = CPULOAD_INVALID_ARGUMENT + 1 };

/* Whether counters were read, whatever became of the window. */
static inline bool was_sampled(int status)
{
	return status < CPULOAD_CHECKPOINTING;
}

static inline bool discards_window(int status)
{
	return status > CPULOAD_NOT_YET;
}
