/* The whole machine. The list of CPUs and the environment build on it. */
#pragma once

#include "extras.h"
#include "kernel/proc_stat.h"
#include "target.h"

struct system {
	struct machine_ticks now;
	int64_t wall_ns;
	uint64_t last_cpu_set_hash;
	struct machine_track machine;
	struct extras extras;
};

/* The visitor may be NULL. It sees a CPU again if the file has to be read again. */
int cl_system_read(struct system *system, struct round *round, cpu_visitor visit, void *state);
/* For the machine or one CPU, without the counter. */
struct snapshot cl_system_snapshot(const struct system *system, const struct round *round,
				   uint32_t cpus, bool cpus_changed);
