/* Wall clocks and CPU clocks. */
#pragma once

#include "path.h"

#include <time.h>

/* For the clocks that cannot fail: CLOCK_MONOTONIC, CLOCK_BOOTTIME and CLOCK_REALTIME. */
int64_t cl_clock_ns(clockid_t clock);

/* These give false if there is no such task. Process 0 is the caller. */
bool cl_process_clock(int32_t pid, uint64_t *cpu_ns);
bool cl_own_thread_clock(int32_t thread, uint64_t *cpu_ns);

struct own_usage {
	uint64_t user_ns;
	uint64_t system_ns;
	uint64_t voluntary_switches;
	uint64_t involuntary_switches;
};

/* Finer than /proc, and counts threads that have ended. */
struct own_usage cl_own_usage(void);
uint64_t cl_own_reaped_ns(void);

int cl_read_uptime(const struct source *source, int64_t *uptime_ns);
