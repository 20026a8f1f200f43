/* How many cores a target may use, and what sets that. */
#pragma once

#include "groups.h"

struct capacity {
	double cores;
	struct group *own;           /* where its quota is looked up; NULL if nowhere */
	const struct group *binding; /* if the limit is a quota or a cpuset */
	uint32_t generation;
	uint8_t limit;
	uint8_t status;
};

static inline bool is_current(const struct capacity *capacity, const struct limits *limits)
{
	return capacity->generation == limits->generation;
}

static inline const struct group *tightest_quota(const struct capacity *capacity)
{
	return capacity->own ? capacity->own->binding : NULL;
}

/* `known` is the task's cgroup, if the caller has that already; otherwise NULL. */
int cl_read_process_capacity(struct round *round, int32_t pid, struct group *known,
			     struct capacity *capacity);
int cl_read_thread_capacity(struct round *round, struct task task, struct group *known,
			    struct capacity *capacity);
/* Of limits->membership. `cpuset` is set if one keeps the cgroup from some CPUs. */
int cl_read_cgroup_capacity(struct round *round, struct capacity *capacity,
			    const struct group **cpuset);
