/* The CPUs that any live thread of a process may run on, from as few threads as will do. */
#pragma once

#include "groups.h"

struct affinity {
	const struct round *round;
	int32_t pid;
	int32_t skipped; /* the main thread, once it is in the mask or known to have ended */
	double enough;
	struct cpu_mask mask; /* empty if unknown */
};

/* Takes one thread's mask. `main_thread_lives` is false if the caller does not know. */
int cl_start_affinity(struct affinity *affinity, struct round *round, int32_t pid,
		      bool main_thread_lives);
/* False if `cores` is unknown, which is 0. */
bool cl_affinity_reaches(const struct affinity *affinity, double cores);
/* Adds other threads until it reaches `cores`: a main thread is often pinned, and workers free. */
int cl_widen_affinity(struct affinity *affinity, double cores);
