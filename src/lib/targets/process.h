/* One process. Trees and thread lists build on it. */
#pragma once

#include "extras.h"
#include "metrics.h"
#include "target.h"
#include "watch.h"

struct process {
	struct watch watch;
	struct capacity capacity;
	struct track track;
	double caller_total_ns; /* above 0 if the process is the caller */
	struct metrics *metrics;
	struct extras extras;
};

/* The part of a read that follows cl_watch_read(): the capacity of `pid`, and its throttling. */
int cl_process_read_limits(struct process *process, struct round *round, int32_t pid);
/* The part of a commit that a tree shares, with a counter of its own. */
void cl_process_advance(struct process *process, const struct round *round, uint64_t busy,
			int64_t unit_ns, struct report *report);
