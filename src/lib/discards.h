/* Counts of the windows that gave no figure. */
#pragma once

#include "status.h"

#include <stdatomic.h>

struct discards {
	_Atomic uint64_t windows[STATUS_COUNT];
	_Atomic uint64_t lost_ns;
};

/* Also counts it for the whole process. */
void cl_discard_window(struct discards *discards, int status, int64_t window_ns);
/* NULL stands for the whole process. */
uint64_t cl_discarded_windows(const struct discards *discards, int status);
uint64_t cl_discarded_ns(const struct discards *discards);
