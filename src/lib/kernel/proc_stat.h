/* /proc/stat */
#pragma once

#include "counters.h"
#include "path.h"

struct machine_ticks {
	struct cpu_ticks total;
	uint32_t cpus;
	uint64_t cpu_set_hash; /* changes with the set of cpuN lines */
};

/* Returns a status. Numbers are below MAX_CPUS. */
typedef int (*cpu_visitor)(void *state, uint32_t number, const struct cpu_ticks *ticks);

/* Without a visitor, the columns of the cpuN lines are not parsed. */
int cl_read_proc_stat(const struct source *source, struct machine_ticks *machine, cpu_visitor visit,
		      void *state);
