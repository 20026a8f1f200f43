/* One cgroup, by name or as that of a process. The environment builds on it. */
#pragma once

#include "extras.h"
#include "target.h"

struct cgroup {
	/* Found once in each generation of limits. The paths are in limits->membership. */
	struct capacity capacity;
	enum hierarchy accounting;
	bool is_limited;
	bool is_mismatched;

	struct cgroup_usage now;
	int64_t wall_ns;
	uint64_t path_hash;

	uint64_t last_path_hash;
	uint64_t last_identity;
	bool was_absent;
	struct track track;
	struct extras extras;
};

/* The two halves of a read: where the cgroup is and what limits it, then what it has used. */
int cl_cgroup_find(struct cgroup *cgroup, struct round *round);
int cl_cgroup_read_usage(struct cgroup *cgroup, struct round *round);
