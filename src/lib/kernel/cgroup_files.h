/* The files in a cgroup's folder, v1 and v2 alike, and pressure files. */
#pragma once

#include "counters.h"
#include "file.h"
#include "mounts.h"

struct cgroup_usage {
	uint64_t identity; /* changes when the cgroup is made anew; 0 in a recording */
	uint64_t used;
	int64_t unit_ns;
	struct split_counters split; /* on v1, only from cl_read_cgroup_split() */
};

int cl_cgroup_exists(const struct source *source, const struct place *place);
/* A cgroup that is gone is CPULOAD_EXITED. */
int cl_read_cgroup_usage(const struct source *source, const struct place *place,
			 struct cgroup_usage *usage);
int cl_read_cgroup_split(const struct source *source, const struct place *place,
			 struct cgroup_usage *usage);
/* The group's own quota, and the CPUs that its cpuset leaves it, in cores; 0 for none. */
int cl_read_cgroup_quota(const struct source *source, const struct place *place, double *cores);
int cl_read_cgroup_cpuset(const struct source *source, const struct place *place, double *cores);
int cl_read_cgroup_throttling(const struct source *source, const struct place *place,
			      struct throttling_counters *throttling);
/* Visits the threads in the group itself, with inode 0. */
int cl_list_cgroup_threads(const struct source *source, const struct place *place, id_visitor visit,
			   void *state);
/* Of a v2 cgroup, or of the machine if `place` is NULL. */
int cl_read_pressure(const struct source *source, const struct place *place,
		     struct pressure_counters *pressure);
