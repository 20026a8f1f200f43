/*
 * What a sampler knows about limits: cgroup mounts, quotas, cpusets and the online CPUs. Each is
 * read at most once in a generation, which lasts under a second, however many rows need it.
 */
#pragma once

#include "kernel/cgroup_files.h"
#include "kernel/cpu_mask.h"
#include "round.h"

enum group_limit { GROUP_QUOTA, GROUP_CPUSET };

/* A cgroup and one kind of limit on it. Pointers to it hold until the generation ends. */
struct group {
	const struct group *binding; /* this group or an ancestor; NULL if there is no limit */
	double cores;                /* its own limit, or 0 */
	uint32_t generation;
	uint32_t listed_in; /* the attempt in which a list last went through its threads */
	uint16_t length;    /* as in struct place */
	uint8_t limit;
	uint8_t hierarchy;
	uint8_t status; /* CPULOAD_OK, or why a limit on it or above it could not be read */
	char path[];
};

struct limits {
	uint32_t generation;
	int64_t expiry_ns;
	bool is_valid;
	bool has_mounts;
	bool wants_mounts; /* a cgroup was not where they said */
	int mounts_status;
	uint32_t online_generation;
	uint32_t online_cpus;     /* 0 if unknown */
	struct array online_mask; /* one cpu_mask, kept only when reading by files */
	struct mounts mounts;
	struct array groups;          /* pointers, in order */
	struct membership membership; /* of the task or cgroup that was last looked up */
	struct failure failure;       /* behind the latest status that was not CPULOAD_OK */
};

/* Starts a generation if it is time to. */
void cl_limits_begin(struct round *round);
/* Makes the next cl_limits_begin() start one. */
void cl_limits_expire(struct limits *limits, bool mounts_too);
void cl_limits_free(struct limits *limits);

/*
 * These fail only if the failure is transient. Limits that cannot be read at all are no failure:
 * the reason goes to mounts_status or the group's status.
 */
int cl_need_online_cpus(struct round *round);
int cl_need_mounts(struct round *round);
/* Of limits->membership. *found is NULL if that has no such hierarchy. */
int cl_find_group(struct round *round, enum group_limit limit, struct group **found);
/* Notes the failure behind `status` in *lasting, and returns CPULOAD_OK, unless it is transient. */
int cl_do_without_limit(struct round *round, int status, uint8_t *lasting);
